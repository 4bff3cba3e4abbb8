/* Lengths are in leg lengths. */
#include "retarget/edit/contacts.h"

/* A foot below the first height stays where it is while the hips are edited. One above the second
 * goes with them, as in a jump. */
static const float held_height = 0.08f, carried_height = 0.3f;

/* A part that an edit lifts by this much, or turns by this many radians, is let go altogether. */
static const float letting_go_lift = 0.025f, letting_go_turn = 3.0f * MARI_RADIANS_PER_DEGREE;

/* Any less is the rounding of a pose that did not change. */
static const float least_shift = 1e-4f, least_turn = 2e-3f;

mari_contact *mari_limb_contacts(const mari_contacts *contacts, mari_limb limb)
{
    int side = mari_bone_side(mari_limb_bones_of(limb).end);
    return contacts
        ->of[(mari_limb_is_arm((int)limb) ? MARI_SUPPORT_HAND : MARI_SUPPORT_FOOT) + side];
}

void mari_limb_holds(float holds[MARI_LIMB_COUNT], const mari_contacts *contacts, int frame,
                     float leg_length)
{
    for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        const mari_contact *contact = &mari_limb_contacts(contacts, limb)[frame];
        float low = mari_smoothstep(carried_height, held_height, contact->clearance / leg_length);
        holds[limb] = mari_max(contact->height_weight, mari_limb_is_arm((int)limb) ? 0.0f : low);
    }
}

/* ---- Corrections ---- */

typedef struct correction {
    mari_performance *fitted;
    const mari_figure_pose *unfitted;
    mari_limb limb;
    mari_contact *contacts;
    mari_vec3 floor_velocity;
} correction;

static int wrapped(const correction *c, int frame)
{
    int period = mari_performance_period(c->fitted);
    return mari_wrap_int(frame, period);
}

/* The way that the part slides from a frame to the next: that of its ankle or its toes, whichever
 * moves less, since it may roll on that one. */
static mari_vec3 slide_from(const correction *c, int frame)
{
    const mari_figure_pose *pose = &c->fitted->poses[wrapped(c, frame)];
    mari_bone bone = mari_limb_bones_of(c->limb).end;
    mari_vec3 least = {INFINITY, 0.0f, 0.0f};
    for (int next = (int)bone; next != MARI_NONE; next = mari_bone_child((mari_bone)next)) {
        if (!mari_figure_has(&c->fitted->figure, (mari_bone)next)) continue;
        mari_vec3 way = mari_vec3_add_scaled(mari_vec3_sub(pose[1].at[next], pose[0].at[next]),
                                             c->floor_velocity, -1.0f / c->fitted->frame_rate);
        way.y = 0.0f;
        if (mari_vec3_length(way) < mari_vec3_length(least)) least = way;
    }
    return least;
}

/* Returns the shift that brings the part down to the floor. */
static float plant(const correction *c, int frame, float weight, bool was_held)
{
    mari_contact *contact = &c->contacts[frame];
    float height =
        mari_lerp(mari_max(contact->clearance, 0.0f), contact->height, contact->height_weight);
    contact->height = height * (1.0f - weight);
    contact->clearance *= 1.0f - weight;
    contact->height_weight = mari_max(contact->height_weight, weight);
    contact->planted |= was_held;
    contact->pin_weight = was_held ? 1.0f : contact->pin_weight * (1.0f - weight);
    if (was_held) {
        contact->velocity = c->floor_velocity;
        contact->slide = 0.0f;
    }
    return -height;
}

/* Returns the shift that takes the part back to the source's path. */
static mari_vec3 let_go(const correction *c, int frame, float weight)
{
    mari_contact *contact = &c->contacts[frame];
    const mari_figure_pose *pose = &c->fitted->poses[frame], *unfitted = &c->unfitted[frame];
    mari_bone end = mari_limb_bones_of(c->limb).end;
    mari_vec3 shift = mari_vec3_sub(mari_pose_segment(unfitted, MARI_BONE_HIPS, end),
                                    mari_pose_segment(pose, MARI_BONE_HIPS, end));
    shift.y = mari_max(contact->clearance - contact->height, 0.0f) * contact->height_weight;
    contact->height_weight *= 1.0f - weight;
    contact->flat_weight *= 1.0f - weight;
    contact->pin_weight *= 1.0f - weight;
    contact->planted &= weight < 1.0f;
    return shift;
}

/* A plant stays where the part is first planted already, or else where it is half way. */
static int anchor_frame(const correction *c, int first, int last)
{
    for (int frame = first; frame <= last; frame++) {
        if (c->contacts[wrapped(c, frame)].planted) return frame;
    }
    return first + (last - first) / 2;
}

static void close_seam(mari_contact *contacts, const mari_performance *performance)
{
    if (!performance->loops) return;
    mari_contact *last = &contacts[performance->frame_count - 1];
    *last = contacts[0];
}

void mari_contacts_correct(mari_contacts *contacts, mari_performance *fitted,
                           const mari_figure_pose *unfitted, const mari_edit *edit, bool *changed)
{
    mari_limb limb = (mari_limb)mari_limb_of(edit->bone);
    correction c = {fitted, unfitted, limb, mari_limb_contacts(contacts, limb),
                    contacts->floor_velocity};
    float rate = fitted->frame_rate;
    int period = mari_performance_period(fitted), first = 0, last = period - 1, from = 0, to = last;
    if (edit->timed) {
        first = mari_edit_frame(fitted, edit->start);
        last = mari_min_int(mari_edit_frame(fitted, edit->end), first + period - 1);
        /* In a loop the eases share what the hold leaves, so that no frame is done twice. */
        int spare = period - 1 - (last - first);
        from =
            first - (int)mari_min(edit->ease_in * rate, (float)(fitted->loops ? spare / 2 : first));
        to = last + (int)mari_min(edit->ease_out * rate,
                                  (float)(fitted->loops ? spare - spare / 2 : period - 1 - last));
    }
    mari_vec3 held = MARI_VEC3_ZERO; /* what undoes the slide since the anchor */
    for (int frame = first, anchor = anchor_frame(&c, first, last); frame < anchor; frame++)
        held = mari_vec3_add(held, slide_from(&c, frame));
    for (int frame = from; frame <= to; frame++) {
        int at = wrapped(&c, frame);
        bool holds = frame >= first && frame <= last;
        float weight = holds ? 1.0f : mari_edit_weight(edit, (float)frame / rate);
        mari_vec3 shift = held;
        if (holds && frame < last) held = mari_vec3_sub(held, slide_from(&c, frame));
        if (weight == 0.0f) continue;
        if (edit->planted) {
            shift.y = plant(&c, at, weight, holds && (frame > first || !edit->timed));
        } else {
            shift = let_go(&c, at, weight);
        }
        mari_figure_pose *pose = &fitted->poses[at];
        mari_pose_reach(pose, &fitted->figure, limb,
                        mari_vec3_add_scaled(pose->at[edit->bone], shift, weight));
        changed[at] = true;
    }
    if (changed[0]) close_seam(c.contacts, fitted);
}

/* ---- Following other edits ---- */

static mari_vec3 shift_at(const mari_performance *edited, const mari_figure_pose *before, int frame,
                          mari_bone bone)
{
    return mari_vec3_sub(edited->poses[frame].at[bone], before[frame].at[bone]);
}

static void follow(mari_contact *contact, const mari_performance *edited,
                   const mari_figure_pose *before, int frame, mari_support support)
{
    mari_bone bone = mari_support_bone(support);
    float leg = edited->figure.leg_length;
    /* The step to a loop's first frame is the one to its last. */
    int step = frame > 0 || !edited->loops ? frame : edited->frame_count - 1;
    mari_vec3 slid = mari_vec3_sub(shift_at(edited, before, step, bone),
                                   shift_at(edited, before, mari_max_int(step - 1, 0), bone));
    slid.y = 0.0f;
    float lift = shift_at(edited, before, frame, bone).y;
    float turn = mari_quat_angle_between(edited->poses[frame].turn[bone], before[frame].turn[bone]);
    float down = mari_smoothstep(letting_go_lift, least_shift, lift / leg),
          level = mari_smoothstep(letting_go_turn, least_turn, turn);
    if (mari_vec3_length(slid) > least_shift * leg) {
        contact->velocity = mari_vec3_add_scaled(contact->velocity, slid, edited->frame_rate);
        contact->slide += mari_vec3_length(slid) * edited->frame_rate;
    }
    if (lift > least_shift * leg) contact->height += lift;
    contact->height_weight *= down;
    contact->flat_weight *= down * level;
    contact->pin_weight *= down * level;
    contact->planted &= down > 0.0f;
}

void mari_contacts_follow(mari_contacts *contacts, const mari_performance *edited,
                          const mari_figure_pose *before)
{
    for (mari_support support = 0; support < MARI_SUPPORT_COUNT; support++) {
        for (int frame = 0; frame < edited->frame_count; frame++)
            follow(&contacts->of[support][frame], edited, before, frame, support);
    }
}
