/* Joining reels. Through a transition the turns are blended and the pelvis follows the blended
 * velocity. That would drag a planted foot from where one clip has it to where the other does. So
 * the drag is noted, a foot is held against it for as long as it is down, and it makes up the
 * difference while it is in the air. */
#include "math/elementary.h"
#include "retarget/compose/transition.h"
#include "retarget/edit/posing.h"

/* Where the two clips disagree, a foot leaves the floor as the one that lifts it gains these
 * weights. It rises ahead of that clip's weight, between the next two, by up to `most_lift` leg
 * lengths, so that it does not scuff. */
static const float lifting_from = 0.1f, lifted_at = 0.3f, rising_from = 0.05f, risen_at = 0.6f,
                   most_lift = 0.1f;

/* Leg lengths by which a foot rises in a step between two stances. */
static const float step_height = 0.06f;

enum { fewest_stepping_frames = 4 };

/* Seconds. A foot that is up for less has no time to go anywhere. */
static const float shortest_swing = 0.15f;

/* One foot in one frame. */
typedef struct footing {
    mari_vec3 goal;   /* of the ankle */
    mari_vec3 drag;   /* what the step into this frame lacks of that of a planted foot */
    mari_vec3 offset; /* from the goal, that undoes the drags */
    bool blended;
} footing;

typedef struct joiner {
    mari_reel *reel;
    footing *feet[2];
    bool steps; /* in the transition that is being written */
} joiner;

static mari_vec3 level(mari_vec3 v)
{
    return (mari_vec3){v.x, 0.0f, v.z};
}

static float weight_at(int k, int length)
{
    return mari_smoothstep(0.0f, (float)length, (float)k);
}

/* The places are left as they are. Feet are blended in model space, so a flat one stays so. */
static void blend_turns(mari_figure_pose *pose, const mari_figure *figure,
                        const mari_figure_pose *a, const mari_figure_pose *b, float weight)
{
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i], parent = (mari_bone)figure->parents[bone];
        if (i == 0 || mari_bone_on_left(bone) == MARI_BONE_LEFT_FOOT) {
            pose->turn[bone] = mari_quat_slerp(a->turn[bone], b->turn[bone], weight);
            continue;
        }
        pose->turn[bone] = mari_quat_normalize(mari_quat_mul(
            pose->turn[parent], mari_quat_slerp(mari_pose_relative(a, parent, bone),
                                                mari_pose_relative(b, parent, bone), weight)));
    }
}

/* A foot that only skims the floor has little say in where a planted one goes. */
static float firmness(const mari_contact *contact)
{
    const float skimming = 0.12f;
    return contact->pin_weight * (contact->planted ? 1.0f : skimming);
}

/* The share of the second contact in what a planted part does. */
static float planted_share(const mari_contact *a, const mari_contact *b, float weight)
{
    float of_a = (1.0f - weight) * firmness(a), of_b = weight * firmness(b);
    return of_a + of_b > 0.0f ? of_b / (of_a + of_b) : weight;
}

static mari_contact blend_contacts(const mari_contact *a, const mari_contact *b, float weight)
{
    bool a_is_firmer = a->pin_weight > b->pin_weight;
    float share = planted_share(a, b, weight),
          held = mari_smoothstep(lifted_at, lifting_from, a_is_firmer ? weight : 1.0f - weight);
    float pin = mari_lerp(mari_min(a->pin_weight, b->pin_weight),
                          mari_max(a->pin_weight, b->pin_weight), held);
    return (mari_contact){.clearance = mari_lerp(a->clearance, b->clearance, weight),
                          .height_weight = mari_lerp(a->height_weight, b->height_weight, weight),
                          .height = mari_lerp(a->height, b->height, weight),
                          .flat_weight = mari_lerp(a->flat_weight, b->flat_weight, weight),
                          .pin_weight = pin,
                          .velocity = mari_vec3_lerp(a->velocity, b->velocity, share),
                          .slide = mari_lerp(a->slide, b->slide, share),
                          .toe_share = mari_lerp(a->toe_share, b->toe_share, share),
                          .planted = pin > 0.5f && (share < 0.5f ? a : b)->planted};
}

static void lift_foot(joiner *j, int side, int frame, float lift)
{
    mari_contact *contact = &j->reel->contacts.of[MARI_SUPPORT_FOOT + side][frame];
    j->feet[side][frame].goal.y += lift;
    contact->clearance += lift;
    contact->height = mari_max(contact->height + lift, 0.0f);
}

/* How the point on which a foot pivots moves about its ankle, in the step into a pose. */
static mari_vec3 pivot_step(const mari_figure_pose *pose, mari_bone ankle, mari_vec3 pivot)
{
    return mari_vec3_sub(mari_quat_rotate(pose->turn[ankle], pivot),
                         mari_quat_rotate(pose[-1].turn[ankle], pivot));
}

/* `pair` holds the two clips' frames of the transition, each as it is to be turned. */
static void blend_foot(joiner *j, int side, int frame, const mari_reel pair[2], int k)
{
    mari_bone ankle = mari_leg_bones(side).end;
    float weight = weight_at(k, mari_reel_last(pair));
    const mari_figure *figure = &j->reel->performance.figure;
    mari_bone toes = mari_bone_on_side(MARI_BONE_LEFT_TOES, side);
    mari_vec3 pivot = MARI_VEC3_ZERO, from_pelvis[2], steps[2];
    if (mari_figure_has(figure, toes)) {
        pivot = mari_vec3_scale(mari_vec3_sub(figure->t_at[toes], figure->t_at[ankle]),
                                j->reel->contacts.of[MARI_SUPPORT_FOOT + side][frame].toe_share);
    }
    const mari_contact *contacts[2];
    for (int i = 0; i < 2; i++) {
        const mari_figure_pose *pose = &pair[i].performance.poses[k];
        from_pelvis[i] = mari_vec3_sub(pose->at[ankle], mari_pelvis(pose->at));
        steps[i] = mari_vec3_add(mari_vec3_sub(pose->at[ankle], pose[-1].at[ankle]),
                                 pivot_step(pose, ankle, pivot));
        contacts[i] = &pair[i].contacts.of[MARI_SUPPORT_FOOT + side][k];
    }
    const mari_figure_pose *pose = &j->reel->performance.poses[frame];
    footing *foot = &j->feet[side][frame];
    mari_vec3 before = k > 1 ? foot[-1].goal : pose[-1].at[ankle];
    foot->blended = true;
    foot->goal = mari_vec3_add(mari_pelvis(pose->at),
                               mari_vec3_lerp(from_pelvis[0], from_pelvis[1], weight));
    mari_vec3 planted_step =
        mari_vec3_lerp(steps[0], steps[1], planted_share(contacts[0], contacts[1], weight));
    mari_vec3 step =
        mari_vec3_add(mari_vec3_sub(foot->goal, before), pivot_step(pose, ankle, pivot));
    foot->drag = level(mari_vec3_sub(planted_step, step));

    float gap = contacts[1]->clearance - contacts[0]->clearance;
    float of_higher = gap > 0.0f ? weight : 1.0f - weight;
    lift_foot(j, side, frame,
              mari_min(fabsf(gap), most_lift * figure->leg_length) *
                  (mari_smoothstep(rising_from, risen_at, of_higher) - of_higher));
}

static void blend_frame(joiner *j, int frame, const mari_reel pair[2], int k)
{
    mari_reel *reel = j->reel;
    const mari_figure *figure = &reel->performance.figure;
    const mari_figure_pose *a = &pair[0].performance.poses[k], *b = &pair[1].performance.poses[k];
    mari_figure_pose *pose = &reel->performance.poses[frame];
    int length = mari_reel_last(pair);
    float weight = weight_at(k, length);
    mari_vec3 step = mari_vec3_lerp(mari_vec3_sub(mari_pelvis(a->at), mari_pelvis(a[-1].at)),
                                    mari_vec3_sub(mari_pelvis(b->at), mari_pelvis(b[-1].at)),
                                    0.5f * (weight + weight_at(k - 1, length)));
    mari_vec3 pelvis = mari_vec3_add(mari_pelvis(pose[-1].at), step);
    pelvis.y = mari_lerp(mari_pelvis(a->at).y, mari_pelvis(b->at).y, weight);
    *pose = *a;
    blend_turns(pose, figure, a, b, weight);
    for (int side = 0; j->steps && side < 2; side++) { /* a foot turns only in its step */
        mari_bone foot = mari_leg_bones(side).end;
        mari_quat turn = mari_quat_slerp(a->turn[foot], b->turn[foot],
                                         weight_at(k - side * (length / 2), length / 2));
        mari_figure_turn_to(pose, figure, foot, turn);
    }
    mari_figure_place(pose, figure);
    mari_transform onto = mari_transform_identity();
    onto.translation = mari_vec3_sub(pelvis, mari_pelvis(pose->at));
    mari_figure_move(pose, figure, onto);
    for (int i = 0; i < reel->face_width; i++) {
        mari_reel_face(reel, frame)[i] =
            mari_lerp(mari_reel_face(&pair[0], k)[i], mari_reel_face(&pair[1], k)[i], weight);
    }
    for (int i = 0; i < reel->keys.width; i++) {
        mari_keys_at(&reel->keys, frame)[i] =
            mari_keys_blend(reel->keys.list, i, mari_keys_at(&pair[0].keys, k)[i],
                            mari_keys_at(&pair[1].keys, k)[i], weight);
    }
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        reel->contacts.of[support][frame] = blend_contacts(
            &pair[0].contacts.of[support][k], &pair[1].contacts.of[support][k], weight);
    }
    for (int side = 0; side < 2; side++) blend_foot(j, side, frame, pair, k);
}

/* Moves the whole body over the feet that are down in both clips, which spares their legs. */
static void shift_over_feet(joiner *j, int start, const mari_reel pair[2])
{
    int length = mari_reel_last(pair);
    mari_vec3 shift = MARI_VEC3_ZERO;
    for (int k = 1; k <= length; k++) {
        float down[2];
        for (int side = 0; side < 2; side++) {
            down[side] = firmness(&pair[0].contacts.of[MARI_SUPPORT_FOOT + side][k]) *
                         firmness(&pair[1].contacts.of[MARI_SUPPORT_FOOT + side][k]);
        }
        for (int side = 0; side < 2; side++) {
            shift = mari_vec3_add_scaled(shift, j->feet[side][start + k].drag,
                                         down[side] / mari_max(down[0] + down[1], 1.0f));
        }
    }
    for (int k = 1; k <= length; k++) {
        mari_vec3 by = mari_vec3_scale(shift, weight_at(k, length));
        mari_figure_move(&j->reel->performance.poses[start + k], &j->reel->performance.figure,
                         mari_floor_move(0.0f, by));
        for (int side = 0; side < 2; side++) {
            footing *foot = &j->feet[side][start + k];
            foot->goal = mari_vec3_add(foot->goal, by);
            foot->drag = mari_vec3_add_scaled(foot->drag, shift,
                                              weight_at(k - 1, length) - weight_at(k, length));
        }
    }
}

/* The left foot steps in the first half of the transition, and the right in the second. */
static void take_steps(joiner *j, int start, int length)
{
    int half = length / 2;
    for (int side = 0; side < 2; side++) {
        for (int k = 1; k < half; k++) {
            int frame = start + side * half + k;
            float arc = mari_sinf(MARI_PI * (float)k / (float)half);
            lift_foot(j, side, frame,
                      step_height * j->reel->performance.figure.leg_length * arc * arc);
            mari_contact *contact = &j->reel->contacts.of[MARI_SUPPORT_FOOT + side][frame];
            contact->planted = false;
            contact->pin_weight = 0.0f;
            contact->flat_weight *= 1.0f - arc;
        }
    }
}

/* Writes the frames after `start`, and turns `placement` from the first clip's to the second's. */
static bool write_transition(joiner *j, int start, mari_transform *placement, const mari_reel *from,
                             const mari_reel *to, mari_crossfade t, float extra_turn,
                             mari_arena *arena)
{
    mari_transform turned = mari_floor_move(t.turn + extra_turn, MARI_VEC3_ZERO);
    turned.rotation = mari_quat_normalize(mari_quat_mul(turned.rotation, placement->rotation));
    mari_reel pair[2];
    if (!mari_reel_begin(&pair[0], from, t.length + 1, arena) ||
        !mari_reel_begin(&pair[1], to, t.length + 1, arena))
        return false;
    for (int k = 0; k <= t.length; k++) {
        mari_reel_copy_frame(&pair[0], k, from, t.leave + k, *placement);
        mari_reel_copy_frame(&pair[1], k, to, t.enter + k, turned);
    }
    j->steps = t.steps && t.length >= fewest_stepping_frames;
    for (int k = 1; k <= t.length; k++) blend_frame(j, start + k, pair, k);
    shift_over_feet(j, start, pair);
    if (j->steps) take_steps(j, start, t.length);
    *placement = turned;
    placement->translation =
        level(mari_vec3_sub(mari_pelvis(j->reel->performance.poses[start + t.length].at),
                            mari_pelvis(pair[1].performance.poses[t.length].at)));
    return true;
}

/* ---- Holding the feet ---- */

static bool is_down(const joiner *j, int side, int frame)
{
    return j->reel->contacts.of[MARI_SUPPORT_FOOT + side][frame].pin_weight > 0.5f;
}

/* The last frame of the stance in which the foot is down at `frame`. */
static int stance_end(const joiner *j, int side, int frame)
{
    int gap = (int)(shortest_swing * j->reel->performance.frame_rate), end = frame;
    for (; frame <= mari_reel_last(j->reel) && frame - end <= gap + 1; frame++) {
        if (is_down(j, side, frame)) end = frame;
    }
    return end;
}

/* The foot stands where it is for most of the stance, but the clip's own ends stay as they are. */
static void hold_stance(joiner *j, int side, int first, int last)
{
    footing *feet = j->feet[side];
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int frame = first + 1; frame <= last; frame++) {
        feet[frame].offset = mari_vec3_add(feet[frame - 1].offset, feet[frame].drag);
        sum = mari_vec3_add(sum, feet[frame].offset);
    }
    if (first == 0) return;
    mari_vec3 usual = last == mari_reel_last(j->reel)
                          ? feet[last].offset
                          : mari_vec3_scale(sum, 1.0f / (float)(last - first + 1));
    for (int frame = first; frame <= last; frame++)
        feet[frame].offset = mari_vec3_sub(feet[frame].offset, usual);
}

static void ease_swing(footing *feet, int left_at, int lands_at)
{
    for (int frame = left_at + 1; frame < lands_at; frame++) {
        feet[frame].offset = mari_vec3_lerp(feet[left_at].offset, feet[lands_at].offset,
                                            weight_at(frame - left_at, lands_at - left_at));
    }
}

static void hold_foot(joiner *j, int side)
{
    mari_performance *performance = &j->reel->performance;
    footing *feet = j->feet[side];
    int last = mari_reel_last(j->reel), left_at = 0;
    for (int frame = 1; frame <= last; frame++) {
        if (!is_down(j, side, frame)) continue;
        int end = stance_end(j, side, frame);
        hold_stance(j, side, frame - 1, end);
        ease_swing(feet, left_at, frame - 1);
        frame = left_at = end;
    }
    ease_swing(feet, left_at, last);
    for (int frame = 0; frame <= last; frame++) {
        const footing *foot = &feet[frame];
        if (!foot->blended && mari_vec3_length(foot->offset) == 0.0f) continue;
        mari_figure_pose *pose = &performance->poses[frame];
        mari_vec3 goal = foot->blended ? foot->goal : pose->at[mari_leg_bones(side).end];
        mari_pose_reach(pose, &performance->figure, (mari_limb)(MARI_LIMB_LEFT_LEG + side),
                        mari_vec3_add(goal, foot->offset));
    }
}

/* ---- The sequence ---- */

/* Seconds for which a single pose is held, for each of its cycles. */
static const float pose_seconds = 1.0f;

static bool begin_stretch(mari_stretch *stretch, mari_reel *reel, int cycles, float blend,
                          mari_arena *arena)
{
    float rate = reel->performance.frame_rate;
    int last = mari_reel_last(reel), period = last == 0 ? 1 : reel->repeats ? last : 0;
    int length = cycles * (last ? last : (int)ceilf(pose_seconds * rate));
    reel->repeats = period > 0;
    *stretch = (mari_stretch){.reel = reel, .period = period, .length = length};
    return !period ||
           mari_reel_unroll(reel, mari_stretch_frames(period, length, blend, rate), arena);
}

/* Each transition is the one out of its part. The last part's only says where that ends. */
static bool plan(mari_crossfade *transitions, mari_reel *reels, const mari_clip_part *parts,
                 const int *cycles, int count, mari_arena *arena)
{
    float longest_blend = 0.0f;
    for (int i = 1; i < count; i++) longest_blend = mari_max(longest_blend, parts[i].blend);
    mari_stretch from, to;
    if (!begin_stretch(&from, reels, cycles[0], longest_blend, arena)) return false;
    for (int i = 1; i < count; i++, from = to) {
        mari_crossfade *t = &transitions[i - 1];
        if (!begin_stretch(&to, &reels[i], cycles[i], longest_blend, arena) ||
            !mari_crossfade_choose(t, &from, &to, parts[i].blend, arena))
            return false;
        to.entry = t->enter + t->length / 2;
        to.free = t->enter + t->length;
    }
    transitions[count - 1].leave =
        from.period ? mari_max_int(from.entry + from.length, from.free) : mari_reel_last(from.reel);
    return true;
}

/* A clip that plays once keeps every mark, even one in a part of it that is skipped. */
static bool carry_marks(mari_reel *joined, const mari_reel *reel, mari_crossfade in,
                        mari_crossfade out, int shift, mari_arena *arena)
{
    int first = reel->repeats ? in.enter + in.length / 2 : 0;
    int end = reel->repeats ? out.leave + out.length / 2 : reel->performance.frame_count;
    return mari_reel_copy_marks(joined, reel, first, end, shift, arena);
}

bool mari_reels_join(mari_reel *joined, mari_reel *reels, const mari_clip_part *parts,
                     const int *cycles, int count, mari_arena *arena)
{
    mari_crossfade *transitions = MARI_NEW(arena, mari_crossfade, count), in = {0};
    if (!transitions || !plan(transitions, reels, parts, cycles, count, arena)) return false;
    int frame_count = 1;
    for (int i = 0; i < count; i++) frame_count += transitions[i].leave - transitions[i].enter;
    joiner j = {joined, .feet = {MARI_NEW(arena, footing, frame_count),
                                 MARI_NEW(arena, footing, frame_count)}};
    if (!mari_reel_begin(joined, reels, frame_count, arena)) return false;

    mari_transform placement = mari_transform_identity();
    mari_reel_copy_frame(joined, 0, reels, 0, placement);
    for (int i = 0, shift = 0; i < count; i++) { /* from a part's frames to those of the whole */
        mari_crossfade out = transitions[i];
        for (int frame = in.enter + in.length + 1; frame <= out.leave; frame++)
            mari_reel_copy_frame(joined, frame + shift, &reels[i], frame, placement);
        joined->has_gaze |= reels[i].has_gaze;
        if (!carry_marks(joined, &reels[i], in, out, shift, arena) ||
            (i + 1 < count && !write_transition(&j, out.leave + shift, &placement, &reels[i],
                                                &reels[i + 1], out, parts[i + 1].turn, arena)))
            return false;
        shift += out.leave - out.enter;
        in = out;
    }
    for (int side = 0; side < 2; side++) hold_foot(&j, side);
    return true;
}
