/* Checks a description of springs and lays it out in levels and rows. */
#include "base/sort.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include "sim/spring.h"
#include <string.h>

/* A bone shorter than this, in its parent's units, has no direction and stays rigid. */
static const float least_reach = 1e-7f;

typedef struct listed_bone {
    const mari_spring_bone *bone;
    const mari_spring_chain *chain;
    mari_vec3 tail; /* in the joint's space */
    int level, space;
    bool scalar_only;
} listed_bone;

typedef struct builder {
    mari_springs *springs;
    const mari_springs_desc *desc;
    const mari_skeleton *skeleton;
    mari_arena scratch;
    listed_bone *bones;
    bool *swings; /* for each joint */
    int *levels;  /* for each joint; MARI_NONE for one that the springs do not move */
} builder;

static bool is_joint(int joint, const mari_skeleton *skeleton)
{
    return joint >= 0 && joint < skeleton->joint_count;
}

static const char *find_bone_fault(const mari_spring_bone *bone, const mari_skeleton *skeleton)
{
    if (!is_joint(bone->joint, skeleton)) return "is on a joint that the skeleton lacks";
    if (bone->tail_joint != MARI_NONE &&
        (!is_joint(bone->tail_joint, skeleton) ||
         !mari_skeleton_is_under(skeleton, bone->tail_joint, bone->joint))) {
        return "has a tail that is not its descendant";
    }
    const mari_spring_limit *limit = &bone->limit;
    if ((unsigned)limit->kind > MARI_SPRING_LIMIT_SPHERICAL) return "has an unknown kind of limit";
    float sum = bone->stiffness + bone->drag + bone->gravity_power + bone->radius + limit->angle +
                limit->yaw + mari_quat_dot(limit->rotation, limit->rotation);
    if (!isfinite(sum) || !mari_vec3_is_finite(bone->tail) ||
        !mari_vec3_is_finite(bone->gravity_direction)) {
        return "has a number that is not finite";
    }
    return NULL;
}

static bool check_chain(const builder *build, int index, bool *taken, mari_error *error)
{
    const mari_spring_chain *chain = &build->desc->chains[index];
    if (chain->center_joint != MARI_NONE && !is_joint(chain->center_joint, build->skeleton)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the centre of spring chain %d is a joint that the skeleton lacks", index);
    }
    for (int i = 0; i < chain->collider_count; i++) {
        if (chain->colliders[i] < 0 || chain->colliders[i] >= build->desc->collider_count) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "spring chain %d uses collider %d, but there are only %d", index,
                             chain->colliders[i], build->desc->collider_count);
        }
    }
    for (int i = 0; i < chain->bone_count; i++) {
        const char *fault = find_bone_fault(&chain->bones[i], build->skeleton);
        if (!fault && taken[chain->bones[i].joint])
            fault = "is on a joint that is already a spring bone";
        if (fault) {
            return mari_fail(error, MARI_ERROR_INVALID, "bone %d of spring chain %d %s", i, index,
                             fault);
        }
        taken[chain->bones[i].joint] = true;
    }
    return true;
}

static bool check_desc(builder *build, mari_error *error)
{
    bool *taken = MARI_NEW(&build->scratch, bool, build->skeleton->joint_count);
    if (!taken) return mari_arena_fail(&build->scratch, error);
    for (int i = 0; i < build->desc->chain_count; i++) {
        if (!check_chain(build, i, taken, error)) return false;
    }
    return mari_colliders_check(build->desc->colliders, build->desc->collider_count,
                                build->skeleton, error);
}

mari_vec3 mari_spring_bone_tail(const mari_spring_bone *bone, const mari_skeleton *skeleton)
{
    if (bone->tail_joint == MARI_NONE) return bone->tail;
    mari_vec3 tail = MARI_VEC3_ZERO;
    for (int joint = bone->tail_joint; joint != bone->joint; joint = skeleton->parents[joint]) {
        tail = mari_transform_point(skeleton->rest[joint], tail);
    }
    return tail;
}

static mari_vec3 reach_in_parent(mari_transform rest, mari_vec3 tail)
{
    return mari_quat_rotate(rest.rotation, mari_vec3_mul(rest.scale, tail));
}

/* The place of `joint` in the list, to which it is added if need be. */
static int find_or_add(int *joints, int *count, int joint)
{
    int place = 0;
    while (place < *count && joints[place] != joint) place++;
    if (place == *count) joints[(*count)++] = joint;
    return place;
}

static void list_bones(builder *build)
{
    mari_springs *springs = build->springs;
    const mari_skeleton *skeleton = build->skeleton;
    for (int c = 0; c < build->desc->chain_count; c++) {
        const mari_spring_chain *chain = &build->desc->chains[c];
        int space = 0;
        if (chain->center_joint != MARI_NONE) {
            space = 1 + find_or_add(springs->centres, &springs->centre_count, chain->center_joint);
        }
        for (int i = 0; i < chain->bone_count; i++) {
            const mari_spring_bone *bone = &chain->bones[i];
            mari_vec3 tail = mari_spring_bone_tail(bone, skeleton);
            if (mari_vec3_length(reach_in_parent(skeleton->rest[bone->joint], tail)) <
                least_reach) {
                continue;
            }
            bool scalar_only = bone->limit.kind != MARI_SPRING_LIMIT_NONE ||
                               skeleton->parents[bone->joint] == MARI_NONE;
            build->bones[springs->bone_count++] =
                (listed_bone){bone, chain, tail, 0, space, scalar_only};
            build->swings[bone->joint] = true;
        }
    }
}

/* Gives every moved joint a level after its parent's, and none below the one it has. */
static void spread_levels(builder *build)
{
    for (int joint = 0; joint < build->skeleton->joint_count; joint++) {
        int parent = build->skeleton->parents[joint];
        if (parent == MARI_NONE || build->levels[parent] == MARI_NONE) continue;
        build->levels[joint] = mari_max_int(build->levels[joint], build->levels[parent] + 1);
    }
}

/* A bone also waits for the earlier chains that carry its colliders. */
static void assign_levels(builder *build)
{
    mari_springs *springs = build->springs;
    int *levels = build->levels;
    for (int joint = 0; joint < build->skeleton->joint_count; joint++) levels[joint] = MARI_NONE;
    for (int i = 0; i < springs->bone_count; i++) {
        const listed_bone *listed = &build->bones[i];
        int level = 0;
        if (i == 0 || listed->chain != listed[-1].chain) {
            spread_levels(build);
            for (int k = 0; k < listed->chain->collider_count; k++) {
                int carrier = build->desc->colliders[listed->chain->colliders[k]].joint;
                level = mari_max_int(level, levels[carrier] + 1);
            }
        }
        levels[listed->bone->joint] = mari_max_int(levels[listed->bone->joint], level);
    }
    spread_levels(build);
    for (int i = 0; i < springs->bone_count; i++) {
        build->bones[i].level = levels[build->bones[i].bone->joint];
    }
    for (int joint = 0; joint < build->skeleton->joint_count; joint++) {
        springs->level_count = mari_max_int(springs->level_count, levels[joint] + 1);
    }
}

static int compare_colliders(const mari_spring_chain *a, const mari_spring_chain *b)
{
    int difference = a->collider_count - b->collider_count;
    for (int i = 0; difference == 0 && i < a->collider_count; i++) {
        difference = a->colliders[i] - b->colliders[i];
    }
    return difference;
}

/* 0 for bones that may share a row. */
static int compare_rows(const listed_bone *a, const listed_bone *b)
{
    if (a->level != b->level) return a->level - b->level;
    return a->space != b->space ? a->space - b->space : a->scalar_only - b->scalar_only;
}

static int compare_bones(const void *left, const void *right)
{
    const listed_bone *a = left, *b = right;
    int difference = compare_rows(a, b);
    if (difference == 0) difference = compare_colliders(a->chain, b->chain);
    return difference != 0 ? difference : a->bone->joint - b->bone->joint;
}

static int row_length(const builder *build, int first)
{
    int count = 1;
    while (count < MARI_ROW_LANES && first + count < build->springs->bone_count &&
           compare_rows(&build->bones[first], &build->bones[first + count]) == 0) {
        count++;
    }
    return count;
}

/* Also fills the lanes after it. */
static void append_joint(mari_row_joints *row, int joint, const mari_skeleton *skeleton)
{
    for (int lane = row->count++; lane < MARI_ROW_LANES; lane++) {
        row->joints[lane] = joint;
        row->parents[lane] = skeleton->parents[joint];
        row->local_bytes[lane] = joint * (int)sizeof(mari_transform);
        row->model_bytes[lane] = joint * (int)sizeof(mari_mat34);
        row->parent_bytes[lane] = row->parents[lane] * (int)sizeof(mari_mat34);
    }
}

static mari_bone_limit make_limit(const listed_bone *listed, mari_quat rest)
{
    const mari_spring_limit *limit = &listed->bone->limit;
    mari_vec3 axis = mari_vec3_normalize(listed->tail, MARI_AXIS_Y);
    mari_quat onto_axis = axis.y < -0.999999f ? (mari_quat){1.0f, 0.0f, 0.0f, 0.0f}
                                              : mari_quat_between(MARI_AXIS_Y, axis);
    mari_quat frame = mari_quat_mul(onto_axis, mari_quat_normalize(limit->rotation));
    float angle = mari_clamp(limit->angle, 0.0f, MARI_PI);
    float yaw = mari_clamp(limit->yaw, 0.0f, 0.5f * MARI_PI);
    return (mari_bone_limit){limit->kind, mari_quat_mul(rest, frame), mari_cosf(angle),
                             mari_sinf(angle), mari_sinf(yaw)};
}

static void fill_lane(mari_spring_row *row, int lane, const listed_bone *listed,
                      const mari_skeleton *skeleton)
{
    const mari_spring_bone *bone = listed->bone;
    mari_transform rest = skeleton->rest[bone->joint];
    mari_vec3 reach = reach_in_parent(rest, listed->tail);
    mari_vec3 axis = mari_vec3_normalize(reach, MARI_AXIS_Y);
    mari_row_set_vec3(row->translation, lane, rest.translation);
    mari_row_set_vec3(row->rotation, lane, mari_quat_vector(rest.rotation));
    row->rotation[3][lane] = rest.rotation.w;
    mari_row_set_vec3(row->scale, lane, rest.scale);
    mari_row_set_vec3(row->reach, lane, reach);
    mari_row_set_vec3(row->axis, lane, axis);
    mari_row_set_vec3(row->across, lane, mari_vec3_perpendicular(axis));
    mari_row_set_vec3(row->gravity, lane,
                      mari_vec3_scale(bone->gravity_direction, bone->gravity_power));
    row->stiffness[lane] = bone->stiffness;
    row->drag[lane] = mari_clamp(bone->drag, 0.0f, 1.0f);
    row->radius[lane] = bone->radius;
    float rest_height = mari_mat34_point(skeleton->rest_model[bone->joint], listed->tail).y;
    row->floor_radius[lane] = mari_min(bone->radius, mari_max(rest_height, 0.0f));
}

static void fill_runs(mari_spring_row *row, const listed_bone *bones, mari_arena *arena)
{
    mari_collider_run runs[MARI_ROW_LANES];
    int count = 0;
    for (int lane = 0; lane < row->bones.count; lane++) {
        const mari_spring_chain *chain = bones[lane].chain;
        if (lane > 0 && compare_colliders(chain, bones[lane - 1].chain) == 0) continue;
        if (count > 0) runs[count - 1].end_lane = lane;
        runs[count++] =
            (mari_collider_run){lane, MARI_ROW_LANES, chain->collider_count,
                                MARI_COPY(arena, int, chain->colliders, chain->collider_count)};
    }
    row->run_count = count;
    row->runs = MARI_COPY(arena, mari_collider_run, runs, count);
}

static void fill_row(mari_spring_row *row, const builder *build, int first, int count)
{
    const mari_skeleton *skeleton = build->skeleton;
    const listed_bone *bones = &build->bones[first];
    mari_bone_limit limits[MARI_ROW_LANES];
    for (int lane = 0; lane < MARI_ROW_LANES; lane++) {
        const listed_bone *listed = &bones[mari_min_int(lane, count - 1)];
        if (lane < count) append_joint(&row->bones, listed->bone->joint, skeleton);
        fill_lane(row, lane, listed, skeleton);
        limits[lane] = make_limit(listed, skeleton->rest[listed->bone->joint].rotation);
    }
    row->space = bones->space;
    row->scalar_only = bones->scalar_only;
    if (row->scalar_only) {
        row->limits = MARI_COPY(&build->springs->arena, mari_bone_limit, limits, MARI_ROW_LANES);
    }
    fill_runs(row, bones, &build->springs->arena);
}

static void lay_out_rows(builder *build)
{
    mari_springs *springs = build->springs;
    mari_sort(build->bones, (size_t)springs->bone_count, sizeof *build->bones, compare_bones);
    for (int first = 0; first < springs->bone_count; first += row_length(build, first)) {
        springs->row_count++;
    }
    springs->rows = MARI_NEW(&springs->arena, mari_spring_row, springs->row_count);
    for (int row = 0, first = 0; springs->rows && row < springs->row_count; row++) {
        mari_spring_level *level = &springs->levels[build->bones[first].level];
        if (level->row_count++ == 0) level->first_row = row;
        int count = row_length(build, first);
        fill_row(&springs->rows[row], build, first, count);
        first += count;
    }
}

static void list_followers(mari_spring_level *level, int index, const builder *build)
{
    mari_springs *springs = build->springs;
    int riders = 0, moved = 0;
    for (int joint = 0; joint < build->skeleton->joint_count; joint++) {
        riders += build->levels[joint] == index && !build->swings[joint];
    }
    for (int i = 0; i < springs->collider_count; i++) {
        moved += build->levels[springs->colliders[i].joint] == index;
    }
    level->rider_row_count = (riders + MARI_ROW_LANES - 1) / MARI_ROW_LANES;
    level->riders = MARI_NEW(&springs->arena, mari_row_joints, level->rider_row_count);
    level->moved_colliders = MARI_NEW(&springs->arena, int, moved);
    if (!level->riders || !level->moved_colliders) return;
    for (int joint = 0, placed = 0; joint < build->skeleton->joint_count; joint++) {
        if (build->levels[joint] != index || build->swings[joint]) continue;
        append_joint(&level->riders[placed++ / MARI_ROW_LANES], joint, build->skeleton);
    }
    for (int i = 0; i < springs->collider_count; i++) {
        if (build->levels[springs->colliders[i].joint] != index) continue;
        level->moved_colliders[level->moved_count++] = i;
    }
}

static void add_anchor(const builder *build, int joint)
{
    if (joint == MARI_NONE || build->levels[joint] != MARI_NONE) return;
    find_or_add(build->springs->anchors, &build->springs->anchor_count, joint);
}

static void list_anchors(const builder *build)
{
    const mari_springs *springs = build->springs;
    const int *parents = build->skeleton->parents;
    int trunk = springs->bone_count > 0 ? parents[build->bones[0].bone->joint] : MARI_NONE;
    for (int i = 0; i < springs->bone_count; i++) {
        while (!mari_skeleton_is_under(build->skeleton, build->bones[i].bone->joint, trunk)) {
            trunk = parents[trunk];
        }
    }
    add_anchor(build, trunk);
    for (int i = 0; i < springs->bone_count; i++) {
        add_anchor(build, parents[build->bones[i].bone->joint]);
    }
    for (int i = 0; i < springs->collider_count; i++)
        add_anchor(build, springs->colliders[i].joint);
    for (int i = 0; i < springs->centre_count; i++) add_anchor(build, springs->centres[i]);
}

static bool lay_out(builder *build, mari_error *error)
{
    mari_springs *springs = build->springs;
    mari_arena *arena = &springs->arena;
    int joint_count = build->skeleton->joint_count;
    build->bones = MARI_NEW(&build->scratch, listed_bone, joint_count);
    build->swings = MARI_NEW(&build->scratch, bool, joint_count);
    build->levels = MARI_NEW(&build->scratch, int, joint_count);
    springs->collider_count = build->desc->collider_count;
    springs->colliders =
        MARI_COPY(arena, mari_collider, build->desc->colliders, springs->collider_count);
    springs->centres = MARI_NEW(arena, int, build->desc->chain_count);
    springs->anchors = MARI_NEW(arena, int, joint_count);
    if (!mari_arena_check(&build->scratch, error) || !mari_arena_check(arena, error)) return false;

    list_bones(build);
    assign_levels(build);
    list_anchors(build);
    springs->levels = MARI_NEW(arena, mari_spring_level, springs->level_count);
    if (!springs->levels) return mari_arena_fail(arena, error);
    lay_out_rows(build);
    for (int i = 0; i < springs->level_count; i++) list_followers(&springs->levels[i], i, build);
    return mari_arena_check(arena, error);
}

mari_springs *mari_springs_create(const mari_springs_desc *desc, const mari_skeleton *skeleton,
                                  const mari_allocator *allocator, mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_springs *springs = MARI_NEW(&arena, mari_springs, 1);
    if (!springs) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *springs = (mari_springs){
        .arena = arena, .simd = mari_simd_choose(), .joint_count = skeleton->joint_count};
    builder build = {.springs = springs,
                     .desc = desc,
                     .skeleton = skeleton,
                     .scratch = mari_arena_begin(allocator, SIZE_MAX)};
    bool built = check_desc(&build, error) && lay_out(&build, error) &&
                 mari_springs_add_webs(springs, desc, skeleton, error);
    mari_arena_release(&build.scratch);
    if (built) return springs;
    mari_springs_destroy(springs);
    return NULL;
}

void mari_springs_destroy(mari_springs *springs)
{
    if (springs) mari_arena_release(&springs->arena);
}

int mari_springs_bone_count(const mari_springs *springs)
{
    return springs->bone_count;
}
