/* Finds the bones that swing an avatar's hair and clothes, and which of them are a skirt. */
#include "anim/humanoid.h"
#include "body/parts.h"
#include "retarget/garments/probes.h"
#include "retarget/passes/hair_webs.h"
#include "sim/spring.h"

/* A chain of a skirt points at least this far down: the sine of its angle below the level. */
static const float least_droop = 0.3f;

/* A joint that weighs less on every vertex moves nothing that shows. */
static const float least_weight = 0.1f;

/* A frill ends above this share of the way from the hip to the knee. */
static const float frill_share = 0.2f;

/* Panels that share no cloth are a skirt when there are this many, before and behind the hips. */
enum { least_panels = 4 };

/* A link pulls at this many times its length at rest. */
static const float slack = 1.05f;

/* Metres on a person of ordinary size. A bone with less leverage is treated as having this. */
static const float least_lever = 0.02f;

/* What the bones below a bone add to its inertia, each, as a share of its length squared. */
static const float carried_share = 0.6f;

typedef struct builder {
    mari_garments *garments;
    const mari_avatar *avatar;
    mari_arena *arena;
    mari_garment_source source;
    int *slot_of_joint;
    mari_springs_desc springs; /* the avatar's, with webs */
} builder;

/* For each joint, the height of the lowest loose vertex that it or a joint below it moves. It is
 * INFINITY where there is none, and for a joint that carries a part of the body. */
static float *find_lowest_skin(const builder *build)
{
    const mari_avatar *avatar = build->avatar;
    const int *parents = avatar->skeleton->parents;
    float *lowest = MARI_NEW(build->arena, float, avatar->skeleton->joint_count);
    if (!lowest) return NULL;
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) lowest[joint] = INFINITY;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        size_t stride = (size_t)mesh->influence_count;
        for (int v = 0; v < mesh->vertex_count; v++) {
            if (build->source.parts[mesh->first_vertex + v] != MARI_PART_LOOSE) continue;
            for (size_t k = (size_t)v * stride;
                 k < (size_t)(v + 1) * stride && mesh->weights[k] > least_weight; k++) {
                float *least = &lowest[avatar->binds[mesh->binds[k]].joint];
                *least = mari_min(build->source.positions[mesh->first_vertex + v].y, *least);
            }
        }
    }
    for (int joint = avatar->skeleton->joint_count - 1; joint >= 0; joint--) {
        if (parents[joint] != MARI_NONE)
            lowest[parents[joint]] = mari_min(lowest[joint], lowest[parents[joint]]);
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_region_of(bone) == MARI_REGION_FACE) continue;
        for (int joint = avatar->humanoid.joints[bone]; joint != MARI_NONE; joint = parents[joint])
            lowest[joint] = INFINITY;
    }
    return lowest;
}

static bool droops(mari_vec3 reach)
{
    return -reach.y > least_droop * mari_vec3_length(reach);
}

/* A frill at the waist covers no leg, and is left to its springs. */
static bool is_frill(const mari_avatar *avatar, const mari_spring_chain *chain, const float *lowest)
{
    if (!mari_chain_hangs_low(chain, avatar)) return false;
    float hem = mari_lerp(mari_avatar_rest_place(avatar, MARI_BONE_LEFT_UPPER_LEG).y,
                          mari_avatar_rest_place(avatar, MARI_BONE_LEFT_LOWER_LEG).y, frill_share);
    mari_vec3 tip =
        mari_spring_bone_rest_tail(&chain->bones[chain->bone_count - 1], avatar->skeleton);
    return lowest[chain->bones[0].joint] > hem &&
           droops(mari_vec3_sub(tip,
                                mari_skeleton_rest_place(avatar->skeleton, chain->bones[0].joint)));
}

static void add_bone(builder *build, const mari_spring_bone *spring, int chain)
{
    mari_garments *garments = build->garments;
    mari_vec3 head = mari_skeleton_rest_place(build->avatar->skeleton, spring->joint);
    mari_vec3 reach =
        mari_vec3_sub(mari_spring_bone_rest_tail(spring, build->avatar->skeleton), head);
    build->slot_of_joint[spring->joint] = garments->bone_count;
    garments->joints[garments->bone_count] = spring->joint;
    garments->bones[garments->bone_count++] =
        (mari_garment_bone){.chain = chain,
                            .head = head,
                            .axis = mari_vec3_normalize(reach, mari_vec3_negate(MARI_AXIS_Y)),
                            .length = mari_vec3_length(reach),
                            .shin = MARI_NONE};
}

/* Chains come after those that they hang from. */
static bool list_bones(builder *build)
{
    const mari_avatar *avatar = build->avatar;
    const uint8_t *joint_parts = mari_avatar_joint_parts(build->arena, avatar);
    const float *lowest = find_lowest_skin(build);
    bool *swings = MARI_NEW(build->arena, bool, avatar->skeleton->joint_count);
    if (build->arena->failure) return false;
    build->source.swings = swings;
    for (int c = 0; c < avatar->springs.chain_count; c++) {
        const mari_spring_chain *chain = &avatar->springs.chains[c];
        bool is_low = mari_chain_hangs_low(chain, avatar);
        bool taken = !is_frill(avatar, chain, lowest);
        for (const mari_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count;
             bone++) {
            swings[bone->joint] = true;
            /* A tip of hair that has no skin is taken along, to be smoothed with the rest. */
            int parent = avatar->skeleton->parents[bone->joint];
            bool is_tip =
                !is_low && parent != MARI_NONE && build->slot_of_joint[parent] != MARI_NONE;
            if (taken && (is_tip || lowest[bone->joint] < INFINITY) &&
                joint_parts[bone->joint] == MARI_PART_LOOSE && parent != MARI_NONE &&
                build->slot_of_joint[bone->joint] == MARI_NONE) {
                add_bone(build, bone, c);
            }
        }
    }
    return true;
}

static int anchor(builder *build, int joint)
{
    if (build->slot_of_joint[joint] == MARI_NONE) {
        build->slot_of_joint[joint] = build->garments->slot_count;
        build->garments->joints[build->garments->slot_count++] = joint;
    }
    return build->slot_of_joint[joint];
}

static void anchor_loose_skin(builder *build)
{
    const mari_avatar *avatar = build->avatar;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        size_t stride = (size_t)mesh->influence_count;
        for (int v = 0; v < mesh->vertex_count; v++) {
            if (build->source.parts[mesh->first_vertex + v] != MARI_PART_LOOSE) continue;
            for (size_t k = (size_t)v * stride; k < (size_t)(v + 1) * stride; k++) {
                if (mesh->weights[k] > 0.0f) anchor(build, avatar->binds[mesh->binds[k]].joint);
            }
        }
    }
}

/* A joint that only rides on a swinging bone shares that bone's slot. */
static void list_anchors(builder *build)
{
    mari_garments *garments = build->garments;
    const mari_skeleton *skeleton = build->avatar->skeleton;
    const int *joints = build->avatar->humanoid.joints;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (build->slot_of_joint[joint] == MARI_NONE && skeleton->parents[joint] != MARI_NONE)
            build->slot_of_joint[joint] = build->slot_of_joint[skeleton->parents[joint]];
    }
    garments->slot_count = garments->bone_count;
    for (int i = 0; i < garments->bone_count; i++)
        garments->bones[i].parent = anchor(build, skeleton->parents[garments->joints[i]]);
    garments->hips = mari_avatar_rest_place(build->avatar, MARI_BONE_HIPS);
    garments->hips_slot = anchor(build, joints[MARI_BONE_HIPS]);
    for (int side = 0; side < 2; side++) {
        garments->thigh_slots[side] = anchor(build, joints[mari_leg_bones(side).upper]);
        garments->shin_slots[side] = anchor(build, joints[mari_leg_bones(side).lower]);
    }
    garments->turned_count = garments->slot_count;
    for (int i = 0; i < garments->hulls.count; i++)
        garments->hull_slots[i] = anchor(build, garments->hulls.of[i].joint);
    anchor_loose_skin(build);
}

static void anchor_hands(builder *build)
{
    const int *joints = build->avatar->humanoid.joints;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        mari_bone_region region = mari_bone_region_of(bone);
        if (joints[bone] != MARI_NONE &&
            (region == MARI_REGION_ARM || region == MARI_REGION_FINGERS)) {
            anchor(build, joints[bone]);
        }
    }
}

/* The bone after the last of the chain that `first` begins. */
static int end_of_chain(const mari_garments *garments, int first)
{
    int end = first;
    while (end < garments->bone_count && garments->bones[end].chain == garments->bones[first].chain)
        end++;
    return end;
}

static mari_vec3 rest_tail(const mari_garment_bone *bone)
{
    return mari_vec3_add_scaled(bone->head, bone->axis, bone->length);
}

static mari_vec3 chain_reach(const mari_garments *garments, int first)
{
    return mari_vec3_sub(rest_tail(&garments->bones[end_of_chain(garments, first) - 1]),
                         garments->bones[first].head);
}

/* It hangs down beside the legs, from the body or from a skirt. */
static bool could_be_skirt(const builder *build, int first)
{
    const mari_avatar *avatar = build->avatar;
    const mari_garment_bone *root = &build->garments->bones[first];
    mari_vec3 reach = chain_reach(build->garments, first);
    return mari_chain_hangs_low(&avatar->springs.chains[root->chain], avatar) && droops(reach) &&
           root->head.y + reach.y < mari_avatar_rest_place(avatar, MARI_BONE_LEFT_UPPER_LEG).y;
}

static void make_skirt(const builder *build, int first)
{
    mari_garments *garments = build->garments;
    const mari_avatar *avatar = build->avatar;
    float knee = mari_avatar_rest_place(avatar, MARI_BONE_LEFT_LOWER_LEG).y;
    mari_vec3 reach = chain_reach(garments, first);
    int thigh = MARI_NONE, shin = MARI_NONE;
    for (int side = 0; side < 2; side++) {
        if (mari_skeleton_is_under(avatar->skeleton, garments->joints[first],
                                   garments->joints[garments->thigh_slots[side]])) {
            thigh = side;
        }
        if (mari_skeleton_is_under(avatar->skeleton, garments->joints[first],
                                   garments->joints[garments->shin_slots[side]])) {
            shin = garments->shin_slots[side];
        }
    }
    for (int i = first; i < end_of_chain(garments, first); i++) {
        mari_garment_bone *bone = &garments->bones[i];
        float tail = rest_tail(bone).y;
        bone->is_skirt = true;
        bone->chain_root = garments->bones[first].head;
        bone->chain_reach = reach;
        bone->below_knee =
            mari_clamp((knee - tail) / mari_max(bone->head.y - tail, 1e-9f), 0.0f, 1.0f);
        bone->thigh = thigh;
        bone->shin = shin;
    }
}

static void find_skirts(const builder *build)
{
    const mari_garments *garments = build->garments;
    float middle = garments->hips.z;
    int before = 0, behind = 0;
    for (int first = 0; first < garments->bone_count; first = end_of_chain(garments, first)) {
        if (!could_be_skirt(build, first)) continue;
        *(garments->bones[first].head.z > middle ? &before : &behind) += 1;
    }
    bool has_panels = before > 0 && behind > 0 && before + behind >= least_panels;
    for (int first = 0; first < garments->bone_count; first = end_of_chain(garments, first)) {
        if (could_be_skirt(build, first) &&
            (has_panels || mari_chain_is_webbed(&build->springs, garments->bones[first].chain))) {
            make_skirt(build, first);
        }
    }
}

/* The skirt's bone in a chain whose tail is nearest to `point`, or MARI_NONE. */
static int nearest_bone(const mari_garments *garments, int chain, mari_vec3 point)
{
    int nearest = MARI_NONE;
    float least = INFINITY;
    for (int i = 0; i < garments->bone_count; i++) {
        if (garments->bones[i].chain != chain || !garments->bones[i].is_skirt) continue;
        float distance = mari_vec3_distance(rest_tail(&garments->bones[i]), point);
        if (!(distance < least)) continue;
        least = distance;
        nearest = i;
    }
    return nearest;
}

/* Across each web, links the tails that are each other's nearest. */
static bool link_skirts(const builder *build)
{
    mari_garments *garments = build->garments;
    int capacity = 0;
    for (int w = 0; w < build->springs.web_count; w++) {
        const int *chains = build->springs.webs[w].chains;
        for (int a = 0; a < garments->bone_count; a++) {
            if (garments->bones[a].chain != chains[0]) continue;
            mari_vec3 from = rest_tail(&garments->bones[a]);
            int b = nearest_bone(garments, chains[1], from);
            if (b == MARI_NONE) continue;
            mari_vec3 to = rest_tail(&garments->bones[b]);
            if (nearest_bone(garments, chains[0], to) != a) continue;
            garments->links = mari_arena_grow(build->arena, garments->links, garments->link_count,
                                              &capacity, sizeof *garments->links);
            if (!garments->links) return false;
            garments->links[garments->link_count++] =
                (mari_garment_link){{a, b}, slack * mari_vec3_distance(from, to)};
        }
    }
    return true;
}

static void weigh_bones(const mari_garments *garments)
{
    /* `mobility` holds the square of the lever until the last loop. */
    mari_garment_bone *bones = garments->bones;
    float least = least_lever * garments->hulls.size;
    for (int i = 0; i < garments->bone_count; i++)
        bones[i].mobility = mari_max(bones[i].length * bones[i].length, least * least);
    for (const mari_probe *probe = garments->probes;
         probe < garments->probes + garments->probe_count; probe++) {
        for (int k = 0; k < probe->slot_count; k++) {
            if (probe->slots[k] >= garments->bone_count) continue;
            mari_garment_bone *bone = &bones[probe->slots[k]];
            float lever = probe->weights[k] * mari_vec3_distance(probe->at, bone->head);
            bone->mobility = mari_max(lever * lever, bone->mobility);
        }
    }
    for (int i = 0; i < garments->bone_count; i++) {
        float carried = carried_share * (float)(end_of_chain(garments, i) - i - 1);
        bones[i].mobility =
            1.0f / sqrtf(bones[i].mobility + carried * bones[i].length * bones[i].length);
    }
}

static bool build_garments(builder *build)
{
    mari_garments *garments = build->garments;
    const mari_avatar *avatar = build->avatar;
    int joint_count = avatar->skeleton->joint_count;
    build->source.positions = mari_avatar_rest_positions(build->arena, avatar);
    build->source.slot_of_joint = build->slot_of_joint = MARI_NEW(build->arena, int, joint_count);
    garments->bones = MARI_NEW(build->arena, mari_garment_bone, joint_count);
    garments->joints = MARI_NEW(build->arena, int, joint_count);
    garments->joint_from_rest = MARI_NEW(build->arena, mari_mat34, joint_count);
    if (build->arena->failure) return false;
    for (int joint = 0; joint < joint_count; joint++) build->slot_of_joint[joint] = MARI_NONE;
    if (!mari_hulls_build(&garments->hulls, avatar, build->source.positions, build->source.parts,
                          build->arena) ||
        !list_bones(build)) {
        return false;
    }
    list_anchors(build);
    anchor_hands(build);
    for (int i = 0; i < garments->slot_count; i++) {
        garments->joint_from_rest[i] =
            mari_mat34_inverse(avatar->skeleton->rest_model[garments->joints[i]]);
    }
    for (int i = 0; i < garments->bone_count; i++) {
        mari_mat34 space = mari_mat34_inverse(
            avatar->skeleton->rest_model[avatar->skeleton->parents[garments->joints[i]]]);
        bool mirrors = mari_mat34_determinant(space) < 0.0f;
        for (int k = 0; mirrors && k < 12; k++) space.m[k / 4][k % 4] *= -1.0f;
        garments->bones[i].parent_from_rest = space;
    }
    find_skirts(build);
    if (!link_skirts(build) ||
        !mari_garments_scatter_probes(garments, &build->source, build->arena)) {
        return false;
    }
    weigh_bones(garments);
    return true;
}

bool mari_garments_build(mari_garments *garments, const mari_avatar *avatar, mari_arena *arena,
                         mari_error *error)
{
    *garments = (mari_garments){.avatar = avatar};
    if (!mari_humanoid_is_complete(&avatar->humanoid)) return true;
    builder build = {.garments = garments,
                     .avatar = avatar,
                     .arena = arena,
                     .source.parts = mari_avatar_vertex_parts(arena, avatar),
                     .springs = avatar->springs};
    if (!build.source.parts) return mari_arena_fail(arena, error);
    int first_loose = 0;
    while (first_loose < avatar->vertex_count && build.source.parts[first_loose] != MARI_PART_LOOSE)
        first_loose++;
    if (first_loose == avatar->vertex_count) return true;
    return mari_hair_find_webs(&build.springs, arena, avatar, error) &&
           (build_garments(&build) || mari_arena_fail(arena, error));
}
