#include "retarget/compose/reel.h"

#include <string.h>

bool mari_reel_begin(mari_reel *reel, const mari_reel *like, int frame_count, mari_arena *arena)
{
    *reel = (mari_reel){.performance = like->performance,
                        .contacts = like->contacts,
                        .face_width = like->face_width,
                        .has_gaze = like->has_gaze};
    mari_performance *performance = &reel->performance;
    performance->frame_count = frame_count;
    performance->loops = false;
    performance->cycle = mari_transform_identity();
    performance->poses = MARI_NEW(arena, mari_figure_pose, frame_count);
    reel->face =
        mari_arena_alloc(arena, (size_t)frame_count, (size_t)like->face_width * sizeof(float));
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++)
        reel->contacts.of[support] = MARI_NEW(arena, mari_contact, frame_count);
    return mari_keys_begin(&reel->keys, like->keys.list, frame_count, arena) && !arena->failure;
}

void mari_reel_copy_frame(mari_reel *to, int frame, const mari_reel *from, int from_frame,
                          mari_transform by)
{
    to->performance.poses[frame] = from->performance.poses[from_frame];
    mari_figure_move(&to->performance.poses[frame], &to->performance.figure, by);
    memcpy(mari_reel_face(to, frame), mari_reel_face(from, from_frame),
           (size_t)to->face_width * sizeof(float));
    mari_keys_copy_frame(&to->keys, frame, &from->keys, from_frame);
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        mari_contact *contact = &to->contacts.of[support][frame];
        *contact = from->contacts.of[support][from_frame];
        contact->velocity = mari_quat_rotate(by.rotation, contact->velocity);
    }
}

bool mari_reel_add_mark(mari_reel *reel, mari_mark mark, mari_arena *arena)
{
    mari_mark *marks =
        mari_arena_grow(arena, reel->marks, reel->mark_count, &reel->mark_capacity, sizeof mark);
    if (!marks) return false;
    reel->marks = marks;
    marks[reel->mark_count++] = mark;
    return true;
}

bool mari_reel_copy_marks(mari_reel *to, const mari_reel *from, int first, int end, int shift,
                          mari_arena *arena)
{
    float rate = from->performance.frame_rate, seconds = mari_reel_seconds(from);
    float opens = (float)first / rate, closes = (float)end / rate, later = (float)shift / rate;
    for (int i = 0; i < from->mark_count; i++) {
        mari_mark mark = from->marks[i];
        mark.start = mark.whole ? 0.0f : mari_min(mark.start, seconds);
        mark.end = mark.whole ? seconds : mari_min(mark.end, seconds);
        mark.whole = false;
        if (mark.end < opens - 0.5f / rate || mark.start >= closes - 0.5f / rate) continue;
        mark.start = mari_clamp(mari_max(mark.start, opens) + later, 0.0f, mari_reel_seconds(to));
        mark.end =
            mari_clamp(mari_min(mark.end, closes) + later, mark.start, mari_reel_seconds(to));
        if (!mari_reel_add_mark(to, mark, arena)) return false;
    }
    return true;
}

static bool repeat_marks(mari_reel *reel, const mari_reel *once, mari_arena *arena)
{
    float seconds = mari_reel_seconds(once), total = mari_reel_seconds(reel);
    int period = mari_reel_last(once);
    int cycles = period ? (mari_reel_last(reel) + period - 1) / period : 1;
    for (int i = 0; i < once->mark_count; i++) {
        for (int cycle = 0; cycle < (once->marks[i].whole ? 1 : cycles); cycle++) {
            mari_mark mark = once->marks[i];
            mark.start += (float)cycle * seconds;
            mark.end += (float)cycle * seconds;
            bool is_cut_off = mark.start > total + 0.5f / reel->performance.frame_rate;
            if (!is_cut_off && !mari_reel_add_mark(reel, mark, arena)) return false;
        }
    }
    return true;
}

bool mari_reel_unroll(mari_reel *reel, int frame_count, mari_arena *arena)
{
    const mari_reel once = *reel;
    int period = mari_max_int(mari_reel_last(&once), 1);
    if (!mari_reel_begin(reel, &once, frame_count, arena)) return false;
    mari_transform moved = mari_transform_identity();
    for (int frame = 0; frame < frame_count; frame++) {
        if (frame && frame % period == 0) moved = mari_transform_mul(once.performance.cycle, moved);
        mari_reel_copy_frame(reel, frame, &once, frame % period, moved);
    }
    reel->repeats = once.repeats;
    reel->performance.loops = once.performance.loops && (frame_count - 1) % period == 0;
    if (reel->performance.loops) reel->performance.cycle = moved;
    return repeat_marks(reel, &once, arena);
}

bool mari_reel_crop(mari_reel *reel, int first, int last, mari_arena *arena)
{
    const mari_reel whole = *reel;
    if (!mari_reel_begin(reel, &whole, last - first + 1, arena)) return false;
    for (int frame = first; frame <= last; frame++)
        mari_reel_copy_frame(reel, frame - first, &whole, frame, mari_transform_identity());
    return mari_reel_copy_marks(reel, &whole, first, last + 1, -first, arena);
}

void mari_reel_set_walking(mari_reel *reel)
{
    mari_performance *performance = &reel->performance;
    mari_vec3 ground = mari_contacts_ground_velocity(&reel->contacts, performance);
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_vec3 way = mari_vec3_scale(ground, -(float)frame / performance->frame_rate);
        mari_figure_move(&performance->poses[frame], &performance->figure,
                         mari_floor_move(0.0f, way));
        for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
            mari_vec3 *velocity = &reel->contacts.of[support][frame].velocity;
            *velocity = mari_vec3_sub(*velocity, ground);
        }
    }
    if (performance->loops) {
        performance->cycle.translation =
            mari_vec3_add_scaled(performance->cycle.translation, ground, -mari_reel_seconds(reel));
    }
    reel->contacts.floor_velocity = MARI_VEC3_ZERO;
}

bool mari_reel_recast(mari_reel *reel, const mari_reel *other, mari_arena *arena)
{
    const mari_performance own = reel->performance;
    float lift = other->contacts.ankle_height - reel->contacts.ankle_height;
    reel->performance.figure = other->performance.figure;
    reel->contacts.ankle_height = other->contacts.ankle_height;
    return mari_performance_copy(&reel->performance, &own, lift, arena);
}

void mari_reel_add_fingers(mari_reel *reel, const mari_reel *other)
{
    mari_figure *figure = &reel->performance.figure;
    const mari_figure *donor = &other->performance.figure;
    for (int i = 0; i < donor->bone_count; i++) {
        mari_bone bone = donor->bones[i];
        if (mari_bone_region_of(bone) != MARI_REGION_FINGERS || mari_figure_has(figure, bone))
            continue;
        int parent = figure->parents[bone] = donor->parents[bone];
        mari_vec3 offset = mari_vec3_sub(donor->t_at[bone], donor->t_at[parent]);
        figure->map.joints[bone] = donor->map.joints[bone]; /* from here on, only a mark */
        figure->bones[figure->bone_count++] = bone;
        figure->t_at[bone] = mari_vec3_add(figure->t_at[parent], offset);
        figure->t_from_rest[bone] = figure->t_from_rest[parent];
        for (int frame = 0; frame < reel->performance.frame_count; frame++) {
            mari_figure_pose *pose = &reel->performance.poses[frame];
            pose->turn[bone] = pose->turn[parent];
            pose->at[bone] =
                mari_vec3_add(pose->at[parent], mari_quat_rotate(pose->turn[parent], offset));
        }
    }
}
