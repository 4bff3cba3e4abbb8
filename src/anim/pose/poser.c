#include "anim/pose/poser.h"

#include "math/geometry.h"

#include <assert.h>
#include <string.h>

static const int lane_counts[MARI_SIMD_COUNT] = {4, 4, 8, 16};

mari_poser_options mari_poser_defaults(void)
{
    return (mari_poser_options){0};
}

/* Without negative zeros, so that a kernel gets the same bits whether or not it adds a zero. */
static mari_transform resting_joint(const mari_poser *poser, int joint)
{
    if (joint >= poser->joint_count) return mari_transform_identity();
    mari_transform rest = poser->skeleton->rest[joint];
    rest.translation = mari_vec3_add(rest.translation, (mari_vec3){0});
    rest.scale = mari_vec3_add(rest.scale, (mari_vec3){0});
    return rest;
}

static void lay_out_rest(mari_poser *poser, int lanes)
{
    for (int joint = 0; joint < poser->block_count * lanes; joint++) {
        mari_transform rest = resting_joint(poser, joint);
        float q[4];
        mari_track_rest(q, poser->skeleton, MARI_PART_ROTATION, joint);
        mari_vec3 t = rest.translation, s = rest.scale;
        float channels[MARI_POSE_CHANNELS] = {q[0], q[1], q[2], q[3], t.x, t.y, t.z, s.x, s.y, s.z};
        float *lane = poser->rest + joint / lanes * lanes * MARI_POSE_CHANNELS + joint % lanes;
        for (int channel = 0; channel < MARI_POSE_CHANNELS; channel++) {
            lane[channel * lanes] = channels[channel];
        }
    }
}

static void lay_out_rest_matrices(mari_poser *poser, int lanes)
{
    for (int joint = 0; joint < poser->joint_count; joint++) {
        mari_transform rest = poser->skeleton->rest[joint];
        rest.rotation = mari_quat_normalize(rest.rotation);
        mari_mat34 matrix = mari_mat34_from_transform(rest);
        float *rows = poser->rest_matrices + mari_local_matrix_offset(joint, lanes);
        for (int row = 0; row < 3 * MARI_ABREAST; row++) {
            memcpy(rows + row * 4 * lanes, matrix.m[row % 3], sizeof matrix.m[0]);
        }
    }
}

static void choose_joints(mari_poser *poser, const bool *wanted, int lanes)
{
    for (int joint = poser->joint_count - 1; joint >= 0; joint--) {
        if (wanted && !wanted[joint] && !poser->kept[joint]) continue;
        int parent = poser->skeleton->parents[joint];
        poser->kept[joint] = -1;
        poser->kept_bands[joint / MARI_BAND] |= 1u << joint % MARI_BAND;
        poser->kept_count++;
        if (parent != MARI_NONE) poser->kept[parent] = -1;
    }
    for (int block = 0; block < poser->block_count; block++) {
        bool any = false;
        for (int lane = 0; lane < lanes; lane++) any = any || poser->kept[block * lanes + lane];
        if (any) poser->kept_blocks[poser->kept_block_count++] = block;
    }
}

/* What planning the walk knows of a joint. */
typedef struct link {
    int child_count, child; /* the last one */
    int slot;               /* that holds its matrix, once it has ended a chain */
} link;

/* The joint that carries on this one's chain, or MARI_NONE. */
static int next_in_chain(const mari_poser *poser, const link *links, int joint)
{
    bool goes_on = links[joint].child_count == 1;
    return goes_on && poser->kept[links[joint].child] == poser->kept[joint] ? links[joint].child
                                                                            : MARI_NONE;
}

static void add_chains(mari_poser *poser, link *links, bool kept, int lanes)
{
    int step = kept ? 0 : poser->kept_count;
    for (int first = 0; first < poser->joint_count; first++) {
        int parent = poser->skeleton->parents[first], last = first;
        if ((poser->kept[first] != 0) != kept) continue;
        if (parent != MARI_NONE && next_in_chain(poser, links, parent) == first) continue;
        for (int joint = first; joint != MARI_NONE; joint = next_in_chain(poser, links, joint)) {
            poser->steps[step++] = (mari_walk_step){mari_local_matrix_offset(joint, lanes),
                                                    joint * MARI_MATRIX_FLOATS};
            last = joint;
        }
        links[last].slot = links[last].child_count ? poser->slot_count++ : MARI_NONE;
        poser->chains[poser->chain_count++] =
            (mari_walk_chain){parent == MARI_NONE ? 0 : links[parent].slot, links[last].slot, step};
    }
}

static void plan_walk(mari_poser *poser, link *links, int lanes)
{
    for (int joint = 0; joint < poser->joint_count; joint++) {
        int parent = poser->skeleton->parents[joint];
        if (parent == MARI_NONE) continue;
        links[parent].child_count++;
        links[parent].child = joint;
    }
    poser->slot_count = 1;
    add_chains(poser, links, true, lanes);
    poser->kept_chain_count = poser->chain_count;
    add_chains(poser, links, false, lanes);
}

/* A slot is used again once its joint's last child is done, so that few of them fill the cache.
 * `spare` has room for a slot for each joint. */
static void plan_team_walk(mari_poser *poser, const link *links, uint32_t *spare, int lanes)
{
    uint32_t slot_bytes = (uint32_t)lanes * sizeof(mari_mat34), end = slot_bytes;
    int spare_count = 0;
    for (int joint = 0; joint < poser->joint_count; joint++) {
        int parent = poser->skeleton->parents[joint];
        uint32_t from = parent == MARI_NONE ? 0 : poser->team_steps[parent].to_byte;
        if (parent != MARI_NONE && links[parent].child == joint) spare[spare_count++] = from;
        uint32_t to = spare_count ? spare[--spare_count] : end;
        if (to == end) end += slot_bytes;
        if (links[joint].child_count == 0) spare[spare_count++] = to;
        mari_transform rest = resting_joint(poser, joint);
        poser->team_steps[joint] = (mari_team_step){from, to, rest.translation, rest.scale};
    }
}

mari_poser *mari_poser_create(const mari_skeleton *skeleton, const mari_poser_options *options,
                              mari_error *error)
{
    mari_poser_options settings = options ? *options : mari_poser_defaults();
    int count = skeleton->joint_count;
    if (count > MARI_CLIP_MOST_JOINTS || settings.scalar_count < 0 ||
        settings.scalar_count > MARI_CLIP_MOST_SCALARS) {
        mari_error_set(error, MARI_ERROR_LIMIT, "a poser takes up to %d joints and %d scalars",
                       MARI_CLIP_MOST_JOINTS, MARI_CLIP_MOST_SCALARS);
        return NULL;
    }
    mari_simd simd = mari_simd_choose();
    int lanes = lane_counts[simd], padded = mari_band_count(count) * MARI_BAND;
    mari_arena arena = mari_arena_begin(&settings.allocator, SIZE_MAX);
    mari_poser made = {.skeleton = skeleton,
                       .simd = simd,
                       .joint_count = count,
                       .scalar_count = settings.scalar_count,
                       .block_count = (count + lanes - 1) / lanes,
                       .band_count = mari_band_count(count),
                       .skip_dropped = settings.skip_dropped};
    made.rest = MARI_NEW(&arena, float, padded *MARI_POSE_CHANNELS);
    int matrix_floats = settings.kept_joints ? padded * MARI_MATRIX_FLOATS * MARI_ABREAST : 0;
    made.rest_matrices = MARI_NEW(&arena, float, matrix_floats);
    made.kept = MARI_NEW(&arena, int32_t, padded);
    made.kept_bands = MARI_NEW(&arena, uint32_t, made.band_count);
    made.kept_blocks = MARI_NEW(&arena, int, made.block_count);
    made.steps = MARI_NEW(&arena, mari_walk_step, count);
    made.chains = MARI_NEW(&arena, mari_walk_chain, count);
    made.team_steps = MARI_NEW(&arena, mari_team_step, count);
    link *links = MARI_NEW(&arena, link, count);
    uint32_t *spare_slots = MARI_NEW(&arena, uint32_t, count);
    mari_poser *poser = MARI_NEW(&arena, mari_poser, 1);
    if (!mari_arena_check(&arena, error)) {
        mari_arena_release(&arena);
        return NULL;
    }
    *poser = made;
    poser->arena = arena;
    lay_out_rest(poser, lanes);
    choose_joints(poser, settings.kept_joints, lanes);
    if (settings.kept_joints) lay_out_rest_matrices(poser, lanes);
    plan_walk(poser, links, lanes);
    plan_team_walk(poser, links, spare_slots, lanes);
    return poser;
}

void mari_poser_destroy(mari_poser *poser)
{
    if (poser) mari_arena_release(&poser->arena);
}

size_t mari_poser_scratch_size(const mari_poser *poser)
{
    int floats = mari_band_count(poser->joint_count) * MARI_BAND * MARI_SCRATCH_PER_JOINT +
                 mari_band_count(poser->scalar_count) * MARI_BAND * MARI_SCRATCH_PER_SCALAR +
                 MARI_ABREAST * MARI_MATRIX_SLOT;
    return (size_t)floats * sizeof(float) + MARI_SCRATCH_ALIGNMENT;
}

static float *align_scratch(void *scratch)
{
    assert(scratch);
    return (float *)((char *)scratch + ((0 - (uintptr_t)scratch) & (MARI_SCRATCH_ALIGNMENT - 1)));
}

void mari_pose_evaluate(const mari_poser *poser, const mari_pose_job *jobs, int count,
                        void *scratch)
{
    static mari_pose_jobs_function *const builds[] = MARI_KERNEL_TABLE(mari_pose_jobs);
    builds[poser->simd](poser, jobs, count, align_scratch(scratch));
}

void mari_pose_to_model(mari_mat34 *model, const mari_poser *poser, const mari_transform *local,
                        int count, void *scratch)
{
    static mari_pose_models_function *const builds[] = MARI_KERNEL_TABLE(mari_pose_models);
    builds[poser->simd](model, poser, local, count, align_scratch(scratch));
}

void mari_pose_mask_branch(float *mask, const mari_skeleton *skeleton, int joint, float weight)
{
    assert(joint >= 0 && joint < skeleton->joint_count);
    for (int i = joint; i < skeleton->joint_count;
         i = mari_skeleton_next_under(skeleton, i, joint)) {
        mask[i] = weight;
    }
}
