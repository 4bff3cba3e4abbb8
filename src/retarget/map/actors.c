/* Files with several skeletons: each clip plays on the one that it moves. */
#include "retarget/map/mapping.h"

/* A skeleton has at least the bones that VRM requires. */
enum { fewest_joints = 15 };

static bool is_moving_joint(const mari_track *track)
{
    return track->kind <= MARI_TRACK_SCALE && mari_track_moves(track);
}

/* Sets, for each joint, the top of the branch that holds it and stands apart from the mapped body;
 * or MARI_NONE for a joint of that body, above it, or hanging from it. */
static void find_branches(int *tops, const mari_skeleton *skeleton, const mari_humanoid *map)
{
    enum { carries_body = -2 };
    for (int joint = 0; joint < skeleton->joint_count; joint++) tops[joint] = joint;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        for (int joint = map->joints[bone]; joint != MARI_NONE; joint = skeleton->parents[joint])
            tops[joint] = carries_body;
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        if (joint == map->joints[MARI_BONE_HIPS]) {
            tops[joint] = MARI_NONE;
        } else if (parent != MARI_NONE && tops[parent] != carries_body) {
            tops[joint] = tops[parent];
        }
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (tops[joint] == carries_body) tops[joint] = MARI_NONE;
    }
}

/* Maps the branch under `top` as if the file held nothing else. */
static bool map_branch(mari_humanoid *map, const char **method, const mari_motion *motion,
                       const mari_motion_clip *clip, const int *tops, int top, mari_arena *arena,
                       mari_error *error)
{
    const mari_skeleton *whole = motion->skeleton;
    int total = whole->joint_count, count = 0;
    int *kept = MARI_NEW(arena, int, total), *places = MARI_NEW(arena, int, total);
    int *parents = MARI_NEW(arena, int, total);
    mari_transform *rest = MARI_NEW(arena, mari_transform, total);
    const char **names = MARI_NEW(arena, const char *, total);
    mari_motion_clip part = *clip;
    part.tracks = MARI_NEW(arena, mari_track, clip->track_count);
    if (!mari_arena_check(arena, error)) return false;
    for (int joint = 0; joint < total; joint++) {
        places[joint] = MARI_NONE;
        if (tops[joint] != top && !mari_skeleton_is_under(whole, top, joint)) continue;
        int parent = whole->parents[joint];
        parents[count] = parent == MARI_NONE ? MARI_NONE : places[parent];
        rest[count] = whole->rest[joint];
        names[count] = whole->names[joint];
        kept[count] = joint;
        places[joint] = count++;
    }
    *map = mari_humanoid_empty();
    if (count < fewest_joints) return true;
    part.track_count = 0;
    for (int i = 0; i < clip->track_count; i++) {
        mari_track track = clip->tracks[i];
        if (track.joint == MARI_NONE || places[track.joint] == MARI_NONE) continue;
        track.joint = places[track.joint];
        part.tracks[part.track_count++] = track;
    }
    mari_skeleton_desc desc = {count, parents, rest, names};
    mari_motion alone = {.format = motion->format,
                         .skeleton = mari_skeleton_create(&desc, &arena->allocator, error),
                         .states_units = motion->states_units,
                         .clip_count = 1,
                         .clips = &part};
    bool done = alone.skeleton &&
                mari_map_bones(map, method, alone.skeleton, &alone, &arena->allocator, error);
    mari_skeleton_destroy(alone.skeleton);
    for (int bone = 0; done && bone < MARI_BONE_COUNT; bone++) {
        if (map->joints[bone] != MARI_NONE) map->joints[bone] = kept[map->joints[bone]];
    }
    return done;
}

/* The branch with the most moving tracks, or MARI_NONE. `counts` is scratch for one a joint. */
static int busiest_branch(int *counts, const mari_motion_clip *clip, const int *tops, int total)
{
    int best = MARI_NONE;
    for (int joint = 0; joint < total; joint++) counts[joint] = 0;
    for (int i = 0; i < clip->track_count; i++) {
        int top = is_moving_joint(&clip->tracks[i]) ? tops[clip->tracks[i].joint] : MARI_NONE;
        if (top == MARI_NONE) continue;
        counts[top]++;
        if (best == MARI_NONE || counts[top] > counts[best]) best = top;
    }
    return best;
}

static bool moves_bones(const mari_motion_clip *clip, const mari_humanoid *map)
{
    for (int i = 0; i < clip->track_count; i++) {
        if (mari_humanoid_bone_of(map, clip->tracks[i].joint) != MARI_NONE &&
            is_moving_joint(&clip->tracks[i]))
            return true;
    }
    return false;
}

static bool map_each_clip(mari_motion *motion, mari_arena *arena, const mari_observer *observer,
                          mari_error *error)
{
    const mari_skeleton *skeleton = motion->skeleton;
    int total = skeleton->joint_count;
    int *tops = MARI_NEW(arena, int, total), *counts = MARI_NEW(arena, int, total);
    const mari_humanoid **maps = MARI_NEW(arena, const mari_humanoid *, total); /* by top */
    if (!mari_arena_check(arena, error)) return false;
    find_branches(tops, skeleton, &motion->humanoid);
    const mari_humanoid *other = NULL;
    const char *method = NULL;
    bool own_moves = false, warned = false;
    for (mari_motion_clip *clip = motion->clips; clip < motion->clips + motion->clip_count;
         clip++) {
        bool moves = moves_bones(clip, &motion->humanoid);
        own_moves |= moves;
        int top = busiest_branch(counts, clip, tops, total);
        if (top == MARI_NONE) continue;
        if (!maps[top]) {
            mari_humanoid *map = MARI_NEW(&motion->arena, mari_humanoid, 1);
            if (!map) return mari_arena_fail(&motion->arena, error);
            mari_arena scratch = mari_arena_begin(&arena->allocator, arena->budget);
            bool done =
                map_branch(map, other ? NULL : &method, motion, clip, tops, top, &scratch, error);
            mari_arena_release(&scratch);
            if (!done) return false;
            maps[top] = map;
        }
        if (!mari_humanoid_is_complete(maps[top]) || !moves_bones(clip, maps[top])) continue;
        if (!moves) {
            clip->humanoid = maps[top];
            if (!other) other = maps[top];
        } else if (!warned) {
            warned = true;
            mari_warn(observer,
                      "a clip moves more than one skeleton, and the skeleton with the joint \"%s\" "
                      "was used; to use the skeleton under \"%s\", set the option 'bone-map'",
                      skeleton->names[motion->humanoid.joints[MARI_BONE_HIPS]],
                      skeleton->names[top]);
        }
    }
    if (other && !own_moves) {
        motion->humanoid = *other;
        motion->mapped_by = method;
    }
    return true;
}

bool mari_map_clips(mari_motion *motion, const mari_observer *observer, mari_error *error)
{
    if (!mari_humanoid_is_complete(&motion->humanoid)) return true;
    mari_arena arena = mari_arena_begin(&motion->arena.allocator, SIZE_MAX);
    bool done = map_each_clip(motion, &arena, observer, error);
    mari_arena_release(&arena);
    return done;
}
