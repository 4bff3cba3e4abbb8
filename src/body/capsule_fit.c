/* Capsules for the limbs. Each bone is cut across in a few places, and capsules run from cut to
 * cut. The cuts go through the avatar's own skin, or have the sizes of a slim adult. */
#include "body/capsules.h"

#include "body/parts.h"
#include <string.h>

enum { most_cuts = 4, most_strands = 3 };

/* A hand with no fingers is this share of the forearm from its wrist to its knuckles, and no hand
 * is less than this share of the leg, so that it can be divided by. */
static const float hand_over_forearm = 0.38f, min_hand_over_leg = 1e-3f;

/* An oval cut counts as a circle of its mean radius, but of at most this many times its least. A
 * hand gets capsules side by side instead. */
static const float max_roundness = 1.25f;

/* A layer that is this many times as wide as one inside it is a loose sleeve, which
 * would give way. So is what makes a forearm or shin this many times as thick as the middle of the
 * bone above, unless the hand is as broad. */
static const float loose_layer = 1.8f, max_flare = 1.2f;

/* No part of a hand is this many times as thick as another. */
static const float cuff_thickness = 3.0f;

/* Where a bone is cut, as shares of its length, and an adult's radius there, in leg lengths. A
 * thigh and an upper arm begin where they have left the trunk. */
typedef struct cut_plan {
    mari_bone bone; /* the left one */
    int count;
    float at[most_cuts], adult_radius[most_cuts];
    bool closed[2]; /* an end that its capsule must not reach past */
} cut_plan;

static const cut_plan section_plans[MARI_SECTIONS_A_SIDE] = {
    {MARI_BONE_LEFT_UPPER_ARM, 3, {0.3f, 0.65f, 0.98f}, {0.05f, 0.047f, 0.042f}, {false, false}},
    {MARI_BONE_LEFT_LOWER_ARM, 3, {0.02f, 0.45f, 0.9f}, {0.042f, 0.04f, 0.028f}, {false, true}},
    {MARI_BONE_LEFT_HAND, 2, {0.3f, 0.8f}, {0.02f, 0.016f}, {false, true}},
    {MARI_BONE_LEFT_UPPER_LEG, 3, {0.3f, 0.65f, 0.98f}, {0.095f, 0.08f, 0.062f}, {false, false}},
    {MARI_BONE_LEFT_LOWER_LEG,
     4,
     {0.02f, 0.3f, 0.65f, 0.95f},
     {0.06f, 0.062f, 0.047f, 0.038f},
     {false, false}},
    {MARI_BONE_LEFT_FOOT, 3, {0.15f, 0.55f, 0.88f}, {0.042f, 0.04f, 0.028f}, {true, true}},
};

static const cut_plan finger_plan = {
    .count = 2, .at = {0.15f, 0.85f}, .adult_radius = {0.011f, 0.01f}, .closed = {false, true}};

/* In leg lengths: half the breadth of an adult's palm, and how far a foot runs back and forward
 * from its ankle, at how much below it. */
static const float adult_palm_half_breadth = 0.047f, adult_heel = -0.07f, adult_toe = 0.22f,
                   adult_foot_drop = 0.05f;

/* The last bone of a finger is this share of the one before, and a hand with no fingers reaches
 * this many times as far as its knuckles. */
static const float finger_tip_share = 0.9f, mitten_length = 1.8f;

/* The cuts through one bone. Places are along `axes`, from its joint; the first axis is its own. */
typedef struct bone_cuts {
    const cut_plan *plan; /* NULL for a bone that is not cut */
    mari_vec3 axes[3];
    float start, end;
    bool spans_skin; /* it is as long as its skin, since no joint marks its end */
    float low[most_cuts][2], high[most_cuts][2]; /* the box around each cut */
    float inner[most_cuts][2][2]; /* from the bone to the first skin: down each axis, and up it */
} bone_cuts;

float mari_figure_hand_length(const mari_figure *figure, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side),
              knuckle = mari_bone_on_side(MARI_BONE_LEFT_MIDDLE_PROXIMAL, side);
    if (!mari_figure_has(figure, knuckle))
        knuckle = mari_bone_on_side(MARI_BONE_LEFT_INDEX_PROXIMAL, side);
    float length =
        mari_figure_has(figure, knuckle)
            ? mari_vec3_distance(figure->t_at[wrist], figure->t_at[knuckle])
            : hand_over_forearm *
                  mari_vec3_distance(figure->t_at[wrist], figure->t_at[mari_bone_before(wrist)]);
    return mari_max(length, min_hand_over_leg * figure->leg_length);
}

static int section_of(mari_bone bone)
{
    if (mari_bone_region_of(bone) == MARI_REGION_FINGERS) return MARI_SECTION_HAND;
    for (int kind = 0; kind < MARI_SECTIONS_A_SIDE; kind++) {
        if (section_plans[kind].bone == mari_bone_on_left(bone)) return kind;
    }
    return MARI_NONE;
}

static float cut_place(const bone_cuts *cuts, int cut)
{
    return mari_lerp(cuts->start, cuts->end, cuts->plan->at[cut]);
}

/* Sets a bone's axes and the length that an adult's would have, with nothing in any cut. */
static bone_cuts plan_cuts(const mari_figure *figure, mari_bone bone)
{
    int kind = mari_figure_has(figure, bone) ? section_of(bone) : MARI_NONE;
    if (kind == MARI_NONE) return (bone_cuts){0};
    int side = mari_bone_side(bone), child = mari_bone_child(bone);
    bool is_finger = mari_bone_region_of(bone) == MARI_REGION_FINGERS;
    bone_cuts cuts = {.plan = is_finger ? &finger_plan : &section_plans[kind], .spans_skin = true};
    mari_vec3 way;
    if (kind == MARI_SECTION_FOOT) {
        way = mari_vec3_scale(MARI_AXIS_Z, adult_toe * figure->leg_length);
        cuts.start = adult_heel * figure->leg_length;
    } else if (kind == MARI_SECTION_HAND && !is_finger) {
        bool has_fingers =
            mari_figure_has(figure, mari_bone_on_side(MARI_BONE_LEFT_INDEX_PROXIMAL, side));
        way = mari_vec3_scale(MARI_AXIS_X, mari_side_sign(side) *
                                               (has_fingers ? 1.0f : mitten_length) *
                                               mari_figure_hand_length(figure, side));
        cuts.spans_skin = !has_fingers;
    } else if (child != MARI_NONE && mari_figure_has(figure, (mari_bone)child)) {
        way = mari_vec3_sub(figure->t_at[child], figure->t_at[bone]);
        cuts.spans_skin = false;
    } else {
        way =
            mari_vec3_scale(mari_vec3_sub(figure->t_at[bone], figure->t_at[figure->parents[bone]]),
                            finger_tip_share);
    }
    cuts.end = mari_vec3_length(way);
    cuts.axes[0] = mari_vec3_normalize(way, MARI_AXIS_X);
    cuts.axes[1] = mari_vec3_normalize(
        mari_vec3_reject(kind == MARI_SECTION_FOOT ? MARI_AXIS_Y : MARI_AXIS_Z, cuts.axes[0]),
        mari_vec3_perpendicular(cuts.axes[0]));
    cuts.axes[2] = mari_vec3_cross(cuts.axes[0], cuts.axes[1]);
    for (int i = 0; i < 2 * most_cuts; i++) {
        cuts.low[i / 2][i % 2] = cuts.inner[i / 2][i % 2][0] = cuts.inner[i / 2][i % 2][1] =
            INFINITY;
        cuts.high[i / 2][i % 2] = -INFINITY;
    }
    return cuts;
}

static float half_width(const bone_cuts *cuts, int cut, int axis)
{
    return 0.5f * (cuts->high[cut][axis] - cuts->low[cut][axis]);
}

/* The sphere at a cut. `across` runs from -1 to 1 over a flat hand. */
static mari_vec4 sphere_at(const bone_cuts *cuts, int cut, bool is_flat, float across)
{
    float wide = half_width(cuts, cut, 0), thin = half_width(cuts, cut, 1);
    float least = mari_min(wide, thin),
          radius = is_flat ? least : mari_min(0.5f * (wide + thin), max_roundness * least);
    float along = cut_place(cuts, cut), middle = 0.5f * (cuts->start + cuts->end);
    if (cut == 0 && cuts->plan->closed[0]) along = mari_clamp(cuts->start + radius, along, middle);
    if (cut == cuts->plan->count - 1 && cuts->plan->closed[1])
        along = mari_clamp(cuts->end - radius, middle, along);
    mari_vec3 centre = mari_vec3_scale(cuts->axes[0], along);
    centre = mari_vec3_add_scaled(centre, cuts->axes[1],
                                  cuts->low[cut][0] + wide + across * (wide - radius));
    centre = mari_vec3_add_scaled(centre, cuts->axes[2], cuts->low[cut][1] + thin);
    return mari_vec4_make(centre, radius);
}

static void add_capsules(mari_section *section, const bone_cuts *cuts, mari_bone bone)
{
    int found[most_cuts], count = 0;
    for (int cut = 0; cut < cuts->plan->count; cut++) {
        if (half_width(cuts, cut, 0) > 0.0f && half_width(cuts, cut, 1) > 0.0f)
            found[count++] = cut;
    }
    if (count == 0) return;
    if (count == 1) found[count++] = found[0];
    int strands = 1, last = found[count - 1];
    if (cuts->plan == &section_plans[MARI_SECTION_HAND]) {
        strands = (int)mari_clamp(half_width(cuts, last, 0) / half_width(cuts, last, 1) + 0.7f,
                                  1.0f, most_strands);
    }
    for (int strand = 0; strand < strands; strand++) {
        float across = strands > 1 ? 2.0f * (float)strand / (float)(strands - 1) - 1.0f : 0.0f;
        for (int i = 1; i < count; i++) {
            mari_vec4 from = sphere_at(cuts, found[i - 1], strands > 1, across),
                      to = sphere_at(cuts, found[i], strands > 1, across);
            section->capsules[section->count++] =
                (mari_capsule){bone,
                               cuts->plan == &finger_plan &&
                                   mari_bone_on_left(bone) != MARI_BONE_LEFT_THUMB_METACARPAL,
                               {mari_vec4_xyz(from), mari_vec4_xyz(to)},
                               {from.w, to.w}};
        }
    }
}

/* A finger may curl any way about its knuckle. */
static void bound(mari_section *section, const mari_figure *figure)
{
    int own_count = 0;
    for (; own_count < section->count && section->capsules[own_count].bone == section->bone;
         own_count++)
        continue;
    if (own_count > 0) {
        const mari_capsule *last = &section->capsules[own_count - 1];
        section->centre = mari_vec3_lerp(section->capsules->ends[0], last->ends[1],
                                         own_count < section->count ? 1.0f : 0.5f);
    }
    mari_vec3 centre = mari_vec3_add(figure->t_at[section->bone], section->centre);
    for (int i = 0; i < 2 * section->count; i++) {
        const mari_capsule *capsule = &section->capsules[i / 2];
        float reach = capsule->radii[i % 2];
        mari_vec3 at = mari_vec3_add(figure->t_at[capsule->bone], capsule->ends[i % 2]);
        for (int bone = (int)capsule->bone; bone != (int)section->bone;
             bone = figure->parents[bone]) {
            reach += mari_vec3_distance(at, figure->t_at[bone]);
            at = figure->t_at[bone];
        }
        section->radius = mari_max(section->radius, reach + mari_vec3_distance(at, centre));
    }
}

static void make_sections(mari_capsules *capsules, const bone_cuts *cuts, const mari_figure *figure)
{
    for (int i = 0; i < MARI_SECTION_COUNT; i++) {
        capsules->of[i] =
            (mari_section){.bone = mari_bone_on_side(section_plans[i % MARI_SECTIONS_A_SIDE].bone,
                                                     i / MARI_SECTIONS_A_SIDE)};
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!cuts[bone].plan) continue;
        add_capsules(&capsules->of[mari_section_on((mari_section_kind)section_of(bone),
                                                   mari_bone_side(bone))],
                     &cuts[bone], bone);
    }
    for (int i = 0; i < MARI_SECTION_COUNT; i++) bound(&capsules->of[i], figure);
}

void mari_capsules_assume(mari_capsules *capsules, const mari_figure *figure)
{
    bone_cuts all[MARI_BONE_COUNT];
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        bone_cuts *cuts = &all[bone];
        *cuts = plan_cuts(figure, bone);
        bool is_palm = cuts->plan == &section_plans[MARI_SECTION_HAND],
             is_foot = cuts->plan == &section_plans[MARI_SECTION_FOOT];
        for (int cut = 0; cuts->plan && cut < cuts->plan->count; cut++) {
            float thin = cuts->plan->adult_radius[cut] * figure->leg_length,
                  wide = is_palm ? adult_palm_half_breadth * figure->leg_length : thin,
                  middle = is_foot ? -adult_foot_drop * figure->leg_length : 0.0f;
            cuts->low[cut][0] = middle - wide;
            cuts->high[cut][0] = middle + wide;
            cuts->low[cut][1] = -thin;
            cuts->high[cut][1] = thin;
        }
    }
    make_sections(capsules, all, figure);
}

/* Takes in the line along which a triangle meets a cut. */
static void add_to_cut(bone_cuts *cuts, int cut, const float *from, const float *to)
{
    for (int axis = 0; axis < 2; axis++) {
        cuts->low[cut][axis] = mari_min(mari_min(from[axis], to[axis]), cuts->low[cut][axis]);
        cuts->high[cut][axis] = mari_max(mari_max(from[axis], to[axis]), cuts->high[cut][axis]);
        float a = from[1 - axis], b = to[1 - axis];
        if ((a < 0.0f) == (b < 0.0f)) continue;
        float hit = mari_lerp(from[axis], to[axis], a / (a - b)),
              *inner = &cuts->inner[cut][axis][hit > 0.0f];
        *inner = mari_min(fabsf(hit), *inner);
    }
}

static void cut_triangle(bone_cuts *cuts, const mari_vec3 *corners, mari_vec3 joint)
{
    float along[3];
    for (int k = 0; k < 3; k++)
        along[k] = mari_vec3_dot(mari_vec3_sub(corners[k], joint), cuts->axes[0]);
    for (int cut = 0; cut < cuts->plan->count; cut++) {
        float place = cut_place(cuts, cut), ends[2][2];
        int count = 0; /* of the edges that cross it: none or two */
        for (int k = 0, before = 2; k < 3; before = k++) {
            if ((along[before] < place) == (along[k] < place)) continue;
            mari_vec3 at =
                mari_vec3_sub(mari_vec3_lerp(corners[before], corners[k],
                                             (place - along[before]) / (along[k] - along[before])),
                              joint);
            ends[count][0] = mari_vec3_dot(at, cuts->axes[1]);
            ends[count++][1] = mari_vec3_dot(at, cuts->axes[2]);
        }
        if (count == 2) add_to_cut(cuts, cut, ends[0], ends[1]);
    }
}

/* Leaves the innermost layer of each cut, where the outermost is loose. */
static void drop_loose_layers(bone_cuts *cuts)
{
    for (int cut = 0; cut < cuts->plan->count; cut++) {
        float(*inner)[2] = cuts->inner[cut];
        bool is_loose = true;
        for (int axis = 0; axis < 2; axis++)
            is_loose &= loose_layer * 0.5f * (inner[axis][0] + inner[axis][1]) <
                        half_width(cuts, cut, axis);
        for (int axis = 0; is_loose && axis < 2; axis++) {
            cuts->low[cut][axis] = -inner[axis][0];
            cuts->high[cut][axis] = inner[axis][1];
        }
    }
}

static float widest(const bone_cuts *cuts, int cut)
{
    return mari_max(half_width(cuts, cut, 0), half_width(cuts, cut, 1));
}

/* A ray may slip between a hand's layers, and then only its cuff is found. */
static void even_hand(bone_cuts *cuts)
{
    int thin = half_width(cuts, 1, 1) < half_width(cuts, 0, 1), thick = 1 - thin;
    if (!(half_width(cuts, thin, 1) > 0.0f &&
          half_width(cuts, thick, 1) > cuff_thickness * half_width(cuts, thin, 1)))
        return;
    memcpy(cuts->low[thick], cuts->low[thin], sizeof *cuts->low);
    memcpy(cuts->high[thick], cuts->high[thin], sizeof *cuts->high);
}

/* Narrows every cut to a half width of `most`, as near to the bone as it can lie. */
static void narrow(bone_cuts *cuts, float most)
{
    for (int i = 0; most > 0.0f && i < 2 * cuts->plan->count; i++) {
        int cut = i / 2, axis = i % 2;
        float half = half_width(cuts, cut, axis);
        if (!(half > most)) continue;
        float middle = mari_clamp(0.0f, cuts->low[cut][axis] + most, cuts->high[cut][axis] - most);
        cuts->low[cut][axis] = middle - most;
        cuts->high[cut][axis] = middle + most;
    }
}

/* The skin under a sleeve is often left out, so that the sleeve is the only layer. And a cuff may
 * be weighted to a thumb. */
static void leave_out_sleeves(bone_cuts *cuts, int side)
{
    mari_limb_bones arm = mari_arm_bones(side), leg = mari_leg_bones(side);
    drop_loose_layers(&cuts[arm.lower]);
    drop_loose_layers(&cuts[arm.end]);
    even_hand(&cuts[arm.end]);
    narrow(&cuts[arm.lower],
           mari_max(max_flare * widest(&cuts[arm.upper], 1), widest(&cuts[arm.end], 1)));
    narrow(&cuts[leg.lower], max_flare * widest(&cuts[leg.upper], 1));
    for (int i = 0; i < MARI_FINGER_COUNT * MARI_FINGER_BONES; i++) {
        bone_cuts *finger =
            &cuts[mari_finger_bone(side, i / MARI_FINGER_BONES, i % MARI_FINGER_BONES)];
        if (finger->plan) narrow(finger, half_width(&cuts[arm.end], 0, 1));
    }
}

/* The bone whose cuts go through a part's skin, or MARI_NONE. */
static int owner_of(const bone_cuts *cuts, const mari_figure *figure, int part)
{
    if (part == MARI_PART_LOOSE || !mari_figure_has(figure, (mari_bone)part)) return MARI_NONE;
    if (mari_bone_on_left((mari_bone)part) == MARI_BONE_LEFT_TOES) return figure->parents[part];
    return cuts[part].plan ? part : MARI_NONE;
}

static void span_skin(bone_cuts *cuts, const mari_figure *figure, const mari_surface *surface)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (cuts[bone].spans_skin) cuts[bone].start = cuts[bone].end = 0.0f;
    }
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        int bone = owner_of(cuts, figure, (int)patch->bone);
        if (bone == MARI_NONE || !cuts[bone].spans_skin) continue;
        for (int i = patch->first_point; i < patch->first_point + patch->point_count; i++) {
            float along = mari_vec3_dot(mari_vec3_sub(surface->points[i].t_at, figure->t_at[bone]),
                                        cuts[bone].axes[0]);
            if (cuts[bone].plan->closed[0]) cuts[bone].start = mari_min(along, cuts[bone].start);
            cuts[bone].end = mari_max(along, cuts[bone].end);
        }
    }
}

void mari_capsules_fit(mari_capsules *capsules, const mari_avatar *avatar,
                       const mari_figure *figure, const mari_surface *surface)
{
    bone_cuts cuts[MARI_BONE_COUNT];
    int owners[MARI_PART_LOOSE + 1];
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) cuts[bone] = plan_cuts(figure, bone);
    for (int part = 0; part <= MARI_PART_LOOSE; part++) owners[part] = owner_of(cuts, figure, part);
    span_skin(cuts, figure, surface);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->index_count; i += 3) {
            mari_vec3 corners[3];
            int first = MARI_BONE_COUNT, last = MARI_NONE;
            for (int k = 0; k < 3; k++) {
                int vertex = mesh->first_vertex + (int)mesh->indices[i + k],
                    owner = owners[surface->parts[vertex]];
                corners[k] = surface->vertices[vertex].t_at;
                first = mari_min_int(first, owner);
                last = mari_max_int(last, owner);
            }
            /* On a coarse mesh, a triangle may span a bone that owns none of its corners. */
            for (int bone = last; first != MARI_NONE && bone >= first && cuts[bone].plan;
                 bone = figure->parents[bone])
                cut_triangle(&cuts[bone], corners, figure->t_at[bone]);
        }
    }
    for (int side = 0; side < 2; side++) leave_out_sleeves(cuts, side);
    make_sections(capsules, cuts, figure);
}
