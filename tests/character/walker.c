#include "walker.h"

enum { frames = 41, scalars = TEST_EXPRESSIONS + TEST_MORPHS, cells = TEST_SIDE - 1 };

static void add_joints(test_walker *w)
{
    test_rig *rig = &w->rig;
    test_rig_add_person(rig);
    int *joints = rig->humanoid.joints;
    w->prop = test_rig_add(rig, joints[MARI_BONE_RIGHT_HAND], -0.1f, 0, 0);
    w->follower = test_rig_add(rig, joints[MARI_BONE_CHEST], 0.2f, 0.2f, 0);
    w->hair = test_rig_add(rig, joints[MARI_BONE_HEAD], 0, 0.1f, -0.1f);
    w->eye = joints[MARI_BONE_LEFT_EYE] = test_rig_add(rig, joints[MARI_BONE_HEAD], 0, 0.1f, 0);
    joints[MARI_BONE_RIGHT_EYE] = test_rig_add(rig, joints[MARI_BONE_HEAD], 0, 0.1f, 0);
    test_rig_finish(rig);
}

static mari_clip *make_clip(const test_walker *w, bool walks)
{
    static const mari_event steps[] = {{"leftFootDown", 0.25f}, {"rightFootDown", 0.75f}};
    static mari_transform locals[frames * TEST_RIG_JOINTS], travel[frames];
    float weights[frames][scalars] = {{0}};
    for (int frame = 0; frame < frames; frame++) {
        float time = walks ? (float)frame / (frames - 1) : 0.0f;
        mari_transform *local = &locals[(ptrdiff_t)frame * w->rig.count];
        memcpy(local, w->rig.local, (size_t)w->rig.count * sizeof *local);
        local[w->prop].rotation = local[w->rig.humanoid.joints[MARI_BONE_LEFT_UPPER_ARM]].rotation =
            mari_quat_from_axis_angle(MARI_AXIS_Y, TEST_ARM_SWING * sinf(2.0f * MARI_PI * time));
        travel[frame] = mari_transform_identity();
        travel[frame].translation.z = TEST_WALK_SPEED * time;
        weights[frame][TEST_HAPPY] = walks ? 0.25f : 0.0f;
    }
    mari_clip_desc desc = {w->rig.skeleton,
                           walks ? "walk" : "stand",
                           frames,
                           frames - 1,
                           true,
                           locals,
                           scalars,
                           weights[0],
                           travel,
                           walks ? 2 : 0,
                           steps};
    mari_clip *clip = mari_clip_create(&desc, NULL, NULL);
    require(clip);
    return clip;
}

static void add_cape(test_walker *w)
{
    static mari_vec3 positions[TEST_VERTICES], normals[TEST_VERTICES];
    static mari_vec2 uvs[TEST_VERTICES];
    static float weights[TEST_VERTICES], freedom[TEST_VERTICES];
    static uint16_t binds[TEST_VERTICES];
    static uint32_t indices[cells * cells * 6];
    static mari_mat34 chest_from_mesh;
    static const uint32_t corner = 0;
    static const mari_vec3 lift = {0.0f, 0.1f, 0.0f};
    static const mari_morph morphs[] = {{1, &corner, .position_deltas = &lift},
                                        {1, &corner, &lift, .normal_deltas = &lift}};
    static const mari_package_part part = {0, 0, MARI_COUNT_OF(indices)};
    static const mari_package_material material = {"cape", {1, 0, 0, 1}, 0, .double_sided = true};
    static const mari_bytes image = {(const uint8_t *)"image", 5};
    const int *chest = &w->rig.humanoid.joints[MARI_BONE_CHEST];
    chest_from_mesh = mari_mat34_inverse(w->rig.model[*chest]);
    uint32_t *index = indices;
    for (uint32_t v = 0; v < TEST_VERTICES; v++) {
        uint32_t column = v % TEST_SIDE, row = v / TEST_SIDE;
        positions[v] = (mari_vec3){0.1f * (float)column, 1.4f - 0.1f * (float)row, -0.2f};
        normals[v] = MARI_AXIS_Z;
        weights[v] = 1.0f;
        freedom[v] = row ? INFINITY : 0.0f;
        if (column == cells || row == cells) continue;
        const uint32_t quad[] = {v, v + TEST_SIDE, v + 1, v + 1, v + TEST_SIDE, v + TEST_SIDE + 1};
        index = (uint32_t *)memcpy(index, quad, sizeof quad) + 6;
    }
    w->contents.info.mesh =
        (mari_package_mesh){{TEST_VERTICES, positions, normals, NULL, 1, binds, weights, 1, chest,
                             &chest_from_mesh, .morph_count = TEST_MORPHS, .morphs = morphs},
                            NULL,
                            uvs,
                            part.index_count,
                            1,
                            1,
                            1,
                            indices,
                            &part,
                            &material,
                            &image,
                            .appearance = {0}};
    w->contents.cloth =
        (mari_cloth_desc){TEST_VERTICES, positions, part.index_count,
                          indices,       freedom,   .fabric = mari_fabric_defaults()};
}

static void add_machine(test_walker *w)
{
    static const mari_parameter parameters[] = {{.name = "speed"}, {"nod", .is_trigger = true}};
    static const mari_condition asked = {.parameter = "nod"};
    static const mari_transition changes[] = {
        {"rest", "nod", 1, &asked, .seconds = 0.2f, .inertial = true},
        {"nod", "rest", .exit_time = 0.5f, .seconds = 0.2f}};
    static mari_blend_node gaits[2] = {[1].position.x = TEST_WALK_SPEED};
    static const mari_machine_state legs = {
        "move", .motion = {.child_count = 2, .children = gaits, .x = "speed"}};
    static mari_machine_state upper[] = {{.name = "rest"}, {.name = "nod"}};
    static float mask[TEST_RIG_JOINTS];
    static const mari_machine_layer layers[] = {{"legs", 1, .states = &legs},
                                                {"upper", 2, upper, 2, changes, .mask = mask}};
    gaits[0].clip = upper[1].motion.clip = w->clips[0];
    gaits[1].clip = w->clips[1];
    mari_pose_mask_branch(mask, w->rig.skeleton, w->rig.humanoid.joints[MARI_BONE_SPINE], 1.0f);
    w->contents.machine = (mari_machine_desc){
        .parameter_count = 2, .parameters = parameters, .layer_count = 2, .layers = layers};
}

static void add_parts(test_walker *w)
{
    static const mari_morph_bind smile = {TEST_SMILE, 0.8f};
    static const mari_expression happy = {"happy", .group = MARI_EXPRESSION_GROUP_NONE,
                                          .morph_bind_count = 1, .morph_binds = &smile};
    static mari_constraint copy;
    static mari_corrective bulge;
    static mari_spring_bone strand;
    static const int first = 0;
    static const mari_spring_chain chain = {"hair", 1, &strand, 1, &first, MARI_NONE};
    static const mari_collider ball = {MARI_COLLIDER_SPHERE, .radius = 0.1f};
    int arm = w->rig.humanoid.joints[MARI_BONE_LEFT_UPPER_ARM];
    copy = (mari_constraint){MARI_CONSTRAINT_ROTATION, w->follower, arm, MARI_AXIS_X, 1.0f};
    bulge =
        (mari_corrective){MARI_CORRECTIVE_HINGE, arm, TEST_BULGE, MARI_AXIS_Y, .full_angle = 1.0f};
    strand =
        (mari_spring_bone){w->hair, MARI_NONE, {0, -0.2f, 0}, 0.5f, 0.4f, .limit.rotation.w = 1.0f};
    mari_package_contents *contents = &w->contents;
    contents->info.credit = "A walker";
    contents->info.clip_count = 2;
    contents->info.clips = (const mari_clip *const *)w->clips;
    contents->info.character = (mari_character_desc){
        w->rig.skeleton,       .expression_count = 1, .expressions = &happy, .constraint_count = 1,
        .corrective_count = 1, .constraints = &copy,  .correctives = &bulge};
    contents->humanoid = w->rig.humanoid;
    contents->gaze =
        (mari_gaze_desc){MARI_GAZE_BONES, {0, 0.1f, 0}, {1, 1}, {1, 1}, {1, 1}, {1, 1}};
    contents->springs = (mari_springs_desc){1, &chain, 1, .colliders = &ball};
    contents->has_ragdoll = true;
    contents->ragdoll = mari_ragdoll_desc_defaults();
}

int test_walker_begin(void **state)
{
    static test_walker w;
    add_joints(&w);
    for (int i = 0; i < 2; i++) w.clips[i] = make_clip(&w, i);
    add_parts(&w);
    add_cape(&w);
    add_machine(&w);
    mari_error error;
    assert_done(mari_package_write(&w.file, &w.contents, &error), error);
    assert_done(w.package =
                    mari_package_from_bytes((mari_bytes){w.file.data, w.file.size}, NULL, &error),
                error);
    w.desc = mari_package_describe(w.package)->character;
    *state = &w;
    return 0;
}

int test_walker_end(void **state)
{
    test_walker *w = *state;
    mari_package_destroy(w->package);
    mari_buffer_release(&w->file);
    for (int i = 0; i < 2; i++) mari_clip_destroy(w->clips[i]);
    mari_skeleton_destroy(w->rig.skeleton);
    return 0;
}

bool test_cast_on_slope(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    *hit = (mari_ground_hit){0.2f * from.z,
                             mari_vec3_normalize((mari_vec3){0, 1, -0.2f}, MARI_AXIS_Y)};
    return hit->height <= from.y && hit->height >= from.y - distance;
}

void test_direct(mari_character *character, const mari_character_desc *desc, int index, int frame)
{
    int act = (frame / 10 + index) % 8;
    if (desc->machine && mari_machine_find_parameter(desc->machine, "nod") == TEST_NOD) {
        mari_machine_set(character->machine, desc->machine, TEST_SPEED, 0.3f * (float)act);
        mari_machine_set(character->machine, desc->machine, TEST_NOD, act == 1 ? 1.0f : 0.0f);
    }
    character->level = act / 3;
    character->hidden = act == 4;
    character->look_target = (mari_vec3){1.0f, 2.0f, 9.0f};
    character->head_weight = character->eye_weight = act % 2 ? 0.7f : 0.0f;
    character->can_fall = index % 2;
    character->limp = character->can_fall && act >= 6 ? 0.5f : 0.0f;
    character->surroundings.teleported = frame % 37 == 0;
}
