#include "rig/spring_chains.h"

#include "anim/humanoid.h"

/* Of the figure's height. */
static const float link_length = 0.065f, hit_radius = 0.01f, fade_length = 0.03f;

/* The settings below are for a figure of this many metres. */
static const float usual_height = 1.6f;

enum { least_links = 2, most_links = 6 };

/* clang-format off */
static const struct feel {
    const char *name;
    float stiffness[2]; /* at the root and at the tip */
    float drag, gravity;
} feels[MARI_SWING_KIND_COUNT] = {
    [MARI_SWING_HAIR]  = {"Hair",  {1.1f, 0.5f}, 0.4f, 0.1f},
    [MARI_SWING_SKIRT] = {"Skirt", {1.2f, 0.7f}, 0.25f, 0.05f},
    [MARI_SWING_TAIL]  = {"Tail",  {2.0f, 1.0f}, 0.35f, 0.0f},
    [MARI_SWING_OTHER] = {"Swing", {1.2f, 0.6f}, 0.35f, 0.05f},
};

enum { HAIR = 1 << MARI_SWING_HAIR, OTHER = 1 << MARI_SWING_OTHER,
       LOW = 1 << MARI_SWING_SKIRT | 1 << MARI_SWING_TAIL | OTHER };

/* Capsules from a joint to another, and the kinds of part that they stop. The head's is a ball. */
static const struct bumper {
    mari_bone bone, end;
    int kinds;
} bumpers[] = {
    {MARI_BONE_HEAD, MARI_BONE_HEAD, HAIR},
    {MARI_BONE_CHEST, MARI_BONE_NECK, HAIR | OTHER},
    {MARI_BONE_SPINE, MARI_BONE_CHEST, HAIR | OTHER},
    {MARI_BONE_HIPS, MARI_BONE_SPINE, HAIR | OTHER | 1 << MARI_SWING_TAIL},
    {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_LOWER_ARM, HAIR | OTHER},
    {MARI_BONE_RIGHT_UPPER_ARM, MARI_BONE_RIGHT_LOWER_ARM, HAIR | OTHER},
    {MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG, LOW},
    {MARI_BONE_RIGHT_UPPER_LEG, MARI_BONE_RIGHT_LOWER_LEG, LOW},
    {MARI_BONE_LEFT_LOWER_LEG, MARI_BONE_LEFT_FOOT, LOW},
    {MARI_BONE_RIGHT_LOWER_LEG, MARI_BONE_RIGHT_FOOT, LOW},
};
/* clang-format on */

enum { bumper_count = MARI_COUNT_OF(bumpers) };

typedef struct builder {
    mari_spring_rig *rig;
    mari_avatar *avatar;
    const mari_swinging *w;
    mari_arena *scratch;
    int links[MARI_MOST_SWING_PARTS], first_joints[MARI_MOST_SWING_PARTS + 1];
    int chain_count;
    mari_vec3 *places; /* of the new joints, in model space */
    int *colliders[MARI_SWING_KIND_COUNT], collider_counts[MARI_SWING_KIND_COUNT];
} builder;

/* The joint that plays the bone, or else the nearest above it. */
static int joint_for(const mari_avatar *avatar, mari_bone bone)
{
    return avatar->humanoid.joints[mari_humanoid_nearest(&avatar->humanoid, bone)];
}

/* The four joints round a place, between two chains and between links `down` and the next. */
static mari_chain_hold hold_at(const builder *b, int index, float across, float down, int last)
{
    const mari_swing_part *part = &b->w->parts[index];
    down = mari_clamp(down, 0.0f, (float)last);
    int chain = (int)across, link = mari_min_int((int)down, last - 1);
    float over = across - (float)chain, under = down - (float)link;
    mari_chain_hold hold = {.leaves_legs = part->kind == MARI_SWING_SKIRT};
    for (int k = 0; k < 4; k++) {
        hold.joints[k] = b->first_joints[index] + link + k / 2 +
                         (chain + k % 2) % part->chain_count * (b->links[index] + 1);
        hold.weights[k] = (k % 2 ? over : 1.0f - over) * (k / 2 ? under : 1.0f - under);
    }
    return hold;
}

/* Each joint goes to the middle of the surface round it. Edges are sampled, as they may be long. */
static void place_joints(builder *b, float *masses)
{
    enum { samples = 6 };
    const mari_shells *s = &b->w->shells;
    for (int e = 0; e < s->edge_count; e++) {
        int ends[2] = {s->edges[e].a, s->edges[e].b};
        int index = mari_max_int(b->w->part_of_point[ends[0]], b->w->part_of_point[ends[1]]);
        if (index == MARI_NONE) continue;
        float length = mari_vec3_distance(s->points[ends[0]], s->points[ends[1]]);
        for (int i = 0; i < samples; i++) {
            mari_vec3 place =
                mari_vec3_lerp(s->points[ends[0]], s->points[ends[1]], (float)i / samples);
            mari_vec2 at = mari_swing_locate(&b->w->parts[index], place);
            if (at.y < 0.0f) continue;
            mari_chain_hold hold =
                hold_at(b, index, at.x, at.y * (float)b->links[index], b->links[index]);
            for (int k = 0; k < 4; k++) {
                float mass = hold.weights[k] * hold.weights[k] * length * length;
                b->places[hold.joints[k]] =
                    mari_vec3_add_scaled(b->places[hold.joints[k]], place, mass);
                masses[hold.joints[k]] += mass;
            }
        }
    }
}

/* A joint with no surface near it goes in line with one that has. */
static void finish_chain(mari_vec3 *places, const float *masses, const mari_swing_part *part,
                         int links)
{
    mari_vec3 last = part->origin;
    for (int i = links; i >= 0; i--) {
        if (masses[i] > 0.0f) last = places[i] = mari_vec3_scale(places[i], 1.0f / masses[i]);
    }
    for (int i = 0; i <= links; i++) {
        float along = part->length * (float)i / (float)links;
        if (!(masses[i] > 0.0f))
            places[i] = mari_vec3_add_scaled(last, MARI_AXIS_Y, -part->length / (float)links);
        if (part->is_curtain) places[i].y = part->origin.y - along;
        last = places[i];
    }
}

/* How far each point is from where its part joins the rest of its shell, up to `most`. */
static void measure_freedom(float *distances, const mari_swinging *w, float most)
{
    const int most_rounds = 16;
    const mari_shells *s = &w->shells;
    for (int p = 0; p < s->point_count; p++)
        distances[p] = w->part_of_point[p] == MARI_NONE ? 0.0f : most;
    for (int round = 0; round < most_rounds; round++) {
        for (int i = 0; i < s->edge_count; i++) {
            mari_shell_edge e = s->edges[round % 2 ? s->edge_count - 1 - i : i];
            if (distances[e.a] == distances[e.b]) continue;
            float length = mari_vec3_distance(s->points[e.a], s->points[e.b]);
            distances[e.a] = mari_min(distances[e.a], distances[e.b] + length);
            distances[e.b] = mari_min(distances[e.b], distances[e.a] + length);
        }
    }
}

static void hold_points(builder *b, float *distances)
{
    const mari_shells *s = &b->w->shells;
    float fade = fade_length * s->height;
    measure_freedom(distances, b->w, fade);
    for (int p = 0; p < s->point_count; p++) {
        int index = b->w->part_of_point[p];
        if (index == MARI_NONE) continue;
        mari_vec2 at = mari_swing_locate(&b->w->parts[index], s->points[p]);
        float down = at.y * (float)b->links[index];
        float share = mari_smoothstep(0.0f, 0.5f, down) * mari_smoothstep(0.0f, fade, distances[p]);
        /* A link holds most at its middle, and the joint at the tip holds nothing. */
        b->rig->holds[p] = hold_at(b, index, at.x, down - 0.5f, b->links[index] - 1);
        for (int k = 0; k < 4; k++) b->rig->holds[p].weights[k] *= share;
    }
}

/* As thick as the flesh, but never touching a chain at rest. */
static float bumper_radius(const builder *b, const struct bumper *bumper, mari_vec3 from,
                           mari_vec3 to)
{
    const mari_swinging *w = b->w;
    float radius = bumper->bone == MARI_BONE_HEAD ? w->skull_radius
                                                  : mari_swinging_girth(w, bumper->bone, from, to);
    for (int index = 0; index < w->part_count; index++) {
        if (!(bumper->kinds >> w->parts[index].kind & 1)) continue;
        for (int j = b->first_joints[index]; j < b->first_joints[index + 1]; j++) {
            if ((j - b->first_joints[index]) % (b->links[index] + 1) == 0) continue;
            mari_vec3 foot = mari_vec3_lerp(from, to, mari_segment_nearest(from, to, b->places[j]));
            radius = mari_min(radius, mari_vec3_distance(foot, b->places[j]) -
                                          hit_radius * w->shells.height);
        }
    }
    return radius;
}

static void add_colliders(builder *b, mari_collider *colliders)
{
    const mari_swinging *w = b->w;
    int kinds = 0, *count = &b->rig->springs.collider_count;
    for (int index = 0; index < w->part_count; index++) kinds |= 1 << w->parts[index].kind;
    for (const struct bumper *bumper = bumpers; bumper < bumpers + bumper_count; bumper++) {
        if (!(bumper->kinds & kinds)) continue;
        bool is_ball = bumper->bone == MARI_BONE_HEAD;
        mari_vec3 from = is_ball ? w->skull_centre : w->at[bumper->bone];
        mari_vec3 to = is_ball ? from : w->at[bumper->end];
        /* The chest's round end stays under the shoulders. */
        if (bumper->end == MARI_BONE_NECK) to = mari_vec3_lerp(from, to, 0.6f);
        float radius = bumper_radius(b, bumper, from, to);
        if (!(radius > 0.0f)) continue;
        int joint = joint_for(b->avatar, bumper->bone);
        mari_mat34 inverse = mari_mat34_inverse(b->avatar->skeleton->rest_model[joint]);
        for (int kind = 0; kind < MARI_SWING_KIND_COUNT; kind++) {
            if (bumper->kinds >> kind & 1) b->colliders[kind][b->collider_counts[kind]++] = *count;
        }
        colliders[(*count)++] =
            (mari_collider){.shape = is_ball ? MARI_COLLIDER_SPHERE : MARI_COLLIDER_CAPSULE,
                            .joint = joint,
                            .offset = mari_mat34_point(inverse, from),
                            .tail = mari_mat34_point(inverse, to),
                            .radius = radius * mari_vec3_length(mari_mat34_column(inverse, 0))};
    }
}

typedef struct joint_list {
    int *parents;
    mari_transform *rest;
    const char **names;
} joint_list;

static mari_spring_chain make_chain(builder *b, joint_list *list, int index, int first)
{
    const mari_swing_part *part = &b->w->parts[index];
    const struct feel *feel = &feels[part->kind];
    mari_arena *arena = &b->avatar->arena;
    int links = b->links[index], old_count = b->avatar->skeleton->joint_count;
    int holder = joint_for(b->avatar, part->parent);
    float height = b->w->shells.height, size = height / usual_height;
    mari_mat34 inverse = mari_mat34_inverse(b->avatar->skeleton->rest_model[holder]);
    const char *name =
        mari_arena_format(arena, "%s%d", feel->name, b->rig->springs.chain_count + 1);
    mari_spring_bone *bones = MARI_NEW(arena, mari_spring_bone, links);
    for (int i = 0; name && bones && i <= links; i++) {
        int joint = old_count + first + i;
        const mari_vec3 *place = &b->places[first + i];
        b->rig->holders[first + i] = holder;
        list->parents[joint] = i ? joint - 1 : holder;
        list->names[joint] = mari_arena_format(b->scratch, "%s_%d", name, i + 1);
        list->rest[joint] = mari_transform_identity();
        list->rest[joint].translation =
            i ? mari_mat34_vector(inverse, mari_vec3_sub(*place, place[-1]))
              : mari_mat34_point(inverse, *place);
        if (i == links) break;
        float down = (float)i / (float)(links - 1);
        bones[i] = (mari_spring_bone){
            .joint = joint,
            .tail_joint = joint + 1,
            .stiffness = size * mari_lerp(feel->stiffness[0], feel->stiffness[1], down),
            .drag = feel->drag,
            .gravity_power = size * feel->gravity,
            .gravity_direction = {0.0f, -1.0f, 0.0f},
            .radius = hit_radius * height * mari_vec3_length(mari_mat34_column(inverse, 0)),
            .limit.rotation = mari_quat_identity()};
    }
    return (mari_spring_chain){.name = name,
                               .bone_count = links,
                               .bones = bones,
                               .collider_count = b->collider_counts[part->kind],
                               .colliders = b->colliders[part->kind],
                               .center_joint = MARI_NONE};
}

static bool add_chains(builder *b, mari_spring_chain *chains, mari_error *error)
{
    const mari_skeleton *old = b->avatar->skeleton;
    int count = old->joint_count + b->rig->joint_count;
    joint_list list = {MARI_NEW(b->scratch, int, count),
                       MARI_NEW(b->scratch, mari_transform, count),
                       MARI_NEW(b->scratch, const char *, count)};
    if (!mari_arena_check(b->scratch, error)) return false;
    for (int j = 0; j < old->joint_count; j++)
        list.parents[j] = old->parents[j], list.rest[j] = old->rest[j],
        list.names[j] = old->names[j];
    for (int index = 0; index < b->w->part_count; index++) {
        for (int j = b->first_joints[index]; j < b->first_joints[index + 1];
             j += b->links[index] + 1) {
            chains[b->rig->springs.chain_count] = make_chain(b, &list, index, j);
            b->rig->springs.chain_count++;
        }
    }
    if (!mari_arena_check(b->scratch, error) || !mari_arena_check(&b->avatar->arena, error))
        return false;
    b->rig->skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){count, list.parents, list.rest, list.names},
                             &b->avatar->arena.allocator, error);
    return b->rig->skeleton != NULL;
}

bool mari_spring_rig_build(mari_spring_rig *rig, mari_avatar *avatar, const mari_swinging *swinging,
                           mari_arena *scratch, mari_error *error)
{
    const mari_swinging *w = swinging;
    builder b = {.rig = rig, .avatar = avatar, .w = w, .scratch = scratch};
    for (int i = 0; i < w->part_count; i++) {
        float links = w->parts[i].length / (link_length * w->shells.height) + 0.5f;
        b.links[i] = (int)mari_clamp(links, least_links, most_links);
        b.first_joints[i + 1] = b.first_joints[i] + w->parts[i].chain_count * (b.links[i] + 1);
        b.chain_count += w->parts[i].chain_count;
    }
    int count = b.first_joints[w->part_count];
    mari_spring_chain *chains = MARI_NEW(&avatar->arena, mari_spring_chain, b.chain_count);
    mari_collider *colliders = MARI_NEW(&avatar->arena, mari_collider, bumper_count);
    for (int kind = 0; kind < MARI_SWING_KIND_COUNT; kind++)
        b.colliders[kind] = MARI_NEW(&avatar->arena, int, bumper_count);
    *rig = (mari_spring_rig){.joint_count = count,
                             .holders = MARI_NEW(scratch, int, count),
                             .springs = {.chains = chains, .colliders = colliders},
                             .holds = MARI_NEW(scratch, mari_chain_hold, w->shells.point_count)};
    b.places = MARI_NEW(scratch, mari_vec3, count);
    float *masses = MARI_NEW(scratch, float, count);
    float *distances = MARI_NEW(scratch, float, w->shells.point_count);
    if (!mari_arena_check(scratch, error) || !mari_arena_check(&avatar->arena, error)) return false;

    place_joints(&b, masses);
    for (int i = 0; i < w->part_count; i++) {
        for (int j = b.first_joints[i]; j < b.first_joints[i + 1]; j += b.links[i] + 1)
            finish_chain(b.places + j, masses + j, &w->parts[i], b.links[i]);
    }
    hold_points(&b, distances);
    add_colliders(&b, colliders);
    return add_chains(&b, chains, error);
}
