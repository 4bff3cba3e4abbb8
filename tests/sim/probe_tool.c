/* sim_probe AVATAR: shakes the avatar for a second, and prints as JSON the poses, expression
 * weights and gaze targets that went in and the tails, weights and eyes that came out. */
#include "asset/avatar.h"
#include "base/buffer.h"
#include "harness/json_parts.h"
#include "harness/random_maths.h"
#include "sim/spring.h"
#include "support/json.h"
#include <stdio.h>

enum { step_count = 61 };

typedef struct probe {
    const mari_avatar *avatar;
    mari_springs *springs;
    mari_spring_character character;
    float *weights;
    mari_random random;
} probe;

static json_t *rotation(mari_quat q)
{
    return mari_json_from_floats((const float[]){q.x, q.y, q.z, q.w}, 4);
}

/* From rest at time 0: every bone swings by up to 20 degrees, and the hips travel and bounce. */
static json_t *shake(const probe *run, float time)
{
    const mari_avatar *avatar = run->avatar;
    mari_random axes = {7};
    json_t *bones = json_object();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint == MARI_NONE) continue;
        mari_transform *local = &run->character.local[joint];
        *local = avatar->skeleton->rest[joint];
        float angle = 0.35f * sinf(mari_random_between(&axes, 4.0f, 12.0f) * time);
        local->rotation = mari_quat_mul(local->rotation,
                                        mari_quat_from_axis_angle(test_random_axis(&axes), angle));
        if (bone == MARI_BONE_HIPS) {
            mari_vec3 travel = {0.2f * sinf(5.0f * time), 0.1f * sinf(11.0f * time), time * time};
            local->translation = mari_vec3_add(local->translation, travel);
        }
        json_object_set_new(
            bones, mari_bone_name(bone),
            json_pack("[oo]", test_json_point(local->translation), rotation(local->rotation)));
    }
    mari_skeleton_to_model(run->character.model, avatar->skeleton, run->character.local);
    return bones;
}

static json_t *swing(const probe *run)
{
    const mari_avatar *avatar = run->avatar;
    mari_springs_update(&run->character, 1, run->springs, 1.0f / 60.0f);
    json_t *tails = json_object();
    for (int c = 0; c < avatar->springs.chain_count; c++) {
        for (int i = 0; i < avatar->springs.chains[c].bone_count; i++) {
            const mari_spring_bone *bone = &avatar->springs.chains[c].bones[i];
            json_object_set_new(
                tails, avatar->skeleton->names[bone->joint],
                test_json_point(mari_mat34_point(run->character.model[bone->joint],
                                                 mari_spring_bone_tail(bone, avatar->skeleton))));
        }
    }
    return tails;
}

static void make_face(json_t *step, probe *run)
{
    const mari_avatar *avatar = run->avatar;
    json_t *weights = json_object();
    for (int i = 0; i < avatar->expression_count; i++) {
        run->weights[i] = mari_max(mari_random_between(&run->random, -1.0f, 1.2f), 0.0f);
        json_object_set_new(weights, avatar->expressions[i].name, json_real(run->weights[i]));
    }
    mari_gaze gaze = mari_gaze_bind(&avatar->gaze, avatar->skeleton, &avatar->humanoid,
                                    avatar->expressions, avatar->expression_count);
    mari_vec3 target = test_random_vec3(&run->random, 3.0f);
    mari_gaze_angles angles;
    mari_gaze_find_angles(&angles, &gaze, run->character.model, &target, 1);
    mari_gaze_apply(run->character.local, run->weights, &gaze, &angles, 1);
    mari_expressions_resolve(run->weights, avatar->expressions, avatar->expression_count,
                             run->weights, 1);
    json_t *shown = json_object(), *eyes = json_object();
    for (int i = 0; i < avatar->expression_count; i++) {
        json_object_set_new(shown, avatar->expressions[i].name, json_real(run->weights[i]));
    }
    for (int side = 0; side < 2 && gaze.desc.kind == MARI_GAZE_BONES; side++) {
        if (gaze.eyes[side].joint == MARI_NONE) continue;
        json_object_set_new(eyes, side == 0 ? "leftEye" : "rightEye",
                            rotation(run->character.local[gaze.eyes[side].joint].rotation));
    }
    json_object_update_new(step,
                           json_pack("{so so so so sf sf}", "weights", weights, "shown", shown,
                                     "target", test_json_point(target), "eyes", eyes, "yaw",
                                     (double)angles.yaw, "pitch", (double)angles.pitch));
}

static bool print_steps(probe *run, mari_error *error)
{
    json_t *steps = json_array();
    for (int i = 0; i < step_count; i++) {
        json_t *step = json_object();
        json_object_set_new(step, "bones", shake(run, (float)i / 60.0f));
        json_object_set_new(step, "tails", swing(run));
        make_face(step, run);
        json_array_append_new(steps, step);
    }
    mari_buffer text = {0};
    bool done = mari_json_write(&text, steps, false, error);
    if (done) fwrite(text.data, 1, text.size, stdout);
    mari_buffer_release(&text);
    json_decref(steps);
    return done;
}

static bool examine(mari_avatar *avatar, mari_error *error)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    mari_arena *arena = &avatar->arena;
    probe run = {avatar, mari_springs_create(&avatar->springs, skeleton, NULL, error),
                 .weights = MARI_NEW(arena, float, avatar->expression_count)};
    if (!run.springs) return false;
    run.character = (mari_spring_character){
        mari_arena_alloc(arena, mari_springs_state_size(run.springs), 1),
        MARI_COPY(arena, mari_transform, skeleton->rest, skeleton->joint_count),
        MARI_NEW(arena, mari_mat34, skeleton->joint_count), mari_surroundings_defaults()};
    bool done = mari_arena_check(arena, error) && print_steps(&run, error);
    mari_springs_destroy(run.springs);
    return done;
}

int main(int count, char **words)
{
    mari_error error = {.message = "usage: sim_probe AVATAR"};
    mari_avatar *avatar = count == 2 ? mari_avatar_load(words[1], NULL, &error) : NULL;
    bool done = avatar && examine(avatar, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    mari_avatar_destroy(avatar);
    return done ? 0 : 1;
}
