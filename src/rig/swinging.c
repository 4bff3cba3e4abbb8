#include "rig/swinging.h"

#include "anim/humanoid.h"
#include "body/figure.h"
#include "math/elementary.h"

enum { sectors = 72, sectors_a_chain = 6, skirt_rows = 6, skirt_columns = 12 };

/* In radii of the skull: hair is free beyond the first, and long if it then drops by the second. */
static const float free_hair_distance = 1.15f, least_hair_drop = 1.0f;

/* In lengths of the thigh: a skirt's hem is at least this far below the hip joints. */
static const float least_skirt_drop = 0.3f;

/* A tail is at least this many times as long as it is wide. */
static const float least_tail_slenderness = 1.5f;

typedef struct piece {
    mari_vec3 low, high;
    int count, top, root; /* `root` is its point nearest to the joint that holds it */
    bool taken;
} piece;

typedef struct finder {
    mari_swinging *w;
    const mari_shells *s;
    mari_arena *arena;
    bool *chosen;
    int *piece_of_point;
    piece *pieces;
    int piece_count;
    mari_vec3 hips; /* between the hip joints */
    float thigh;
} finder;

/* From 0 to a full turn, starting at the front. */
static float angle_round(mari_vec3 origin, mari_vec3 place)
{
    return MARI_PI + mari_atan2f(origin.x - place.x, origin.z - place.z);
}

static int sector_of(mari_vec3 origin, mari_vec3 place, int count)
{
    return (int)(mari_max(angle_round(origin, place), 0.0f) * (float)count / (2.0f * MARI_PI)) %
           count;
}

mari_vec2 mari_swing_locate(const mari_swing_part *part, mari_vec3 place)
{
    if (!part->is_curtain)
        return (mari_vec2){0.0f, mari_vec3_distance(place, part->origin) / part->length};
    float chains = (float)part->chain_count, turn = 2.0f * MARI_PI / part->angle_step;
    float across = (angle_round(part->origin, place) - part->first_angle) / part->angle_step;
    float seam = part->is_ring ? 0.0f : 0.5f * (chains - 1.0f - turn);
    across -= turn * floorf((across - seam) / turn);
    return (mari_vec2){mari_clamp(across, 0.0f, part->is_ring ? chains : chains - 1.0f),
                       (part->origin.y - place.y) / part->length};
}

float mari_swinging_girth(const mari_swinging *swinging, mari_bone bone, mari_vec3 from,
                          mari_vec3 to)
{
    const mari_shells *s = &swinging->shells;
    float sum = 0.0f, area = 0.0f;
    for (int p = 0; p < s->point_count; p++) {
        if (swinging->bone_of_point[p] != bone || swinging->part_of_point[p] != MARI_NONE) continue;
        mari_vec3 foot = mari_vec3_lerp(from, to, mari_segment_nearest(from, to, s->points[p]));
        sum += s->areas[p] * mari_vec3_distance(foot, s->points[p]);
        area += s->areas[p];
    }
    return area > 0.0f ? sum / area : 0.2f * mari_vec3_distance(from, to);
}

static bool is_open(const finder *f, int point)
{
    return f->w->marks[point] >= 0 && f->w->part_of_point[point] == MARI_NONE;
}

static float distance_to_joint(const finder *f, int point)
{
    return mari_vec3_distance(f->s->points[point], f->w->at[f->w->bone_of_point[point]]);
}

/* Splits the chosen points into pieces. */
static void cut_pieces(finder *f)
{
    f->piece_count = mari_shells_pieces(f->piece_of_point, f->s, f->chosen);
    for (int i = 0; i < f->piece_count; i++) f->pieces[i].count = 0;
    for (int p = 0; p < f->s->point_count; p++) {
        if (!f->chosen[p]) continue;
        piece *c = &f->pieces[f->piece_of_point[p]];
        mari_vec3 place = f->s->points[p];
        if (!c->count) *c = (piece){.low = place, .high = place, .top = p, .root = p};
        if (place.y > c->high.y) c->top = p;
        if (distance_to_joint(f, p) < distance_to_joint(f, c->root)) c->root = p;
        c->low = mari_vec3_min(c->low, place);
        c->high = mari_vec3_max(c->high, place);
        c->count++;
    }
}

static bool is_taken(const finder *f, int point)
{
    return f->chosen[point] && f->pieces[f->piece_of_point[point]].taken;
}

/* Marks the sectors that the taken pieces cover, below `origin`. */
static void cover_sectors(bool *covered, const finder *f, mari_vec3 origin)
{
    for (int e = 0; e < f->s->edge_count; e++) {
        int a = f->s->edges[e].a, b = f->s->edges[e].b;
        if (!is_taken(f, a) || !is_taken(f, b) ||
            mari_min(f->s->points[a].y, f->s->points[b].y) > origin.y)
            continue;
        int from = sector_of(origin, f->s->points[a], sectors);
        int span = (sector_of(origin, f->s->points[b], sectors) - from + sectors) % sectors;
        if (span > sectors / 2) from += span, span = sectors - span;
        for (int i = 0; i <= span; i++) covered[(from + i) % sectors] = true;
    }
}

/* Hangs the taken pieces as curtains: one for each run of sectors that they cover. */
static void add_curtains(finder *f, mari_swing_kind kind, mari_bone parent, mari_vec3 origin)
{
    const float sector = 2.0f * MARI_PI / sectors;
    mari_swinging *w = f->w;
    bool covered[sectors] = {false};
    int part_of_sector[sectors], gap = 0, first_part = w->part_count;
    cover_sectors(covered, f, origin);
    while (gap < sectors && covered[gap]) gap++;
    for (int i = 0; i < sectors; i++) part_of_sector[i] = MARI_NONE;
    for (int i = 0; i < sectors && w->part_count < MARI_MOST_SWING_PARTS; i++) {
        int start = i;
        for (; i < sectors && covered[(gap + i) % sectors]; i++)
            part_of_sector[(gap + i) % sectors] = w->part_count;
        if (i == start) continue;
        int chains = mari_max_int((i - start + sectors_a_chain / 2) / sectors_a_chain, 1);
        float step = (float)(i - start) * sector / (float)chains;
        w->parts[w->part_count++] =
            (mari_swing_part){.kind = kind,
                              .parent = parent,
                              .is_curtain = true,
                              .is_ring = gap == sectors,
                              .origin = {origin.x, f->s->low.y, origin.z},
                              .first_angle = (float)(gap + start) * sector + 0.5f * step,
                              .angle_step = step,
                              .chain_count = chains};
    }
    float bottoms[MARI_MOST_SWING_PARTS];
    for (int i = first_part; i < w->part_count; i++) bottoms[i] = origin.y;
    for (int p = 0; p < f->s->point_count; p++) {
        mari_vec3 place = f->s->points[p];
        int i = is_taken(f, p) ? part_of_sector[sector_of(origin, place, sectors)] : MARI_NONE;
        if (i == MARI_NONE) continue;
        w->part_of_point[p] = i;
        w->parts[i].origin.y = mari_clamp(place.y, w->parts[i].origin.y, origin.y);
        bottoms[i] = mari_min(bottoms[i], place.y);
    }
    for (int i = first_part; i < w->part_count; i++)
        w->parts[i].length = mari_max(w->parts[i].origin.y - bottoms[i], 1e-3f * f->s->height);
}

static void add_strand(finder *f, int index, mari_swing_kind kind, mari_bone parent, mari_vec3 root)
{
    mari_swinging *w = f->w;
    if (w->part_count == MARI_MOST_SWING_PARTS) return;
    float length = 1e-3f * f->s->height;
    for (int p = 0; p < f->s->point_count; p++) {
        if (f->piece_of_point[p] != index) continue;
        w->part_of_point[p] = w->part_count;
        length = mari_max(length, mari_vec3_distance(f->s->points[p], root));
    }
    w->parts[w->part_count++] = (mari_swing_part){
        .kind = kind, .parent = parent, .origin = root, .length = length, .chain_count = 1};
}

/* A ball fitted to the head above its joint. What lies far out counts less each round. */
static void fit_skull(mari_swinging *w)
{
    const int rounds = 4;
    const float outlier = 1.4f; /* radii */
    const mari_shells *s = &w->shells;
    mari_vec3 head = w->at[MARI_BONE_HEAD];
    w->skull_centre = head;
    w->skull_radius = s->height;
    for (int round = 0; round < rounds; round++) {
        mari_vec3 sum = MARI_VEC3_ZERO;
        float area = 0.0f, radius = 0.0f;
        for (int p = 0; p < s->point_count; p++) {
            float distance = mari_vec3_distance(s->points[p], w->skull_centre);
            if (w->bone_of_point[p] != MARI_BONE_HEAD || s->points[p].y < head.y ||
                distance > outlier * w->skull_radius)
                continue;
            sum = mari_vec3_add_scaled(sum, s->points[p], s->areas[p]);
            radius += s->areas[p] * distance;
            area += s->areas[p];
        }
        if (area <= 0.0f) return;
        w->skull_centre = mari_vec3_scale(sum, 1.0f / area);
        w->skull_radius = radius / area;
    }
}

static void find_hair(finder *f)
{
    const mari_swinging *w = f->w;
    float radius = w->skull_radius;
    mari_vec3 top = mari_vec3_add_scaled(w->skull_centre, MARI_AXIS_Y, 0.5f * radius);
    for (int p = 0; p < f->s->point_count; p++) {
        mari_vec3 place = f->s->points[p];
        f->chosen[p] = is_open(f, p) && w->bone_of_point[p] == MARI_BONE_HEAD && place.y < top.y &&
                       mari_vec3_distance(place, w->skull_centre) > free_hair_distance * radius;
    }
    cut_pieces(f);
    /* A jaw, a muzzle or a headset ends about where the head does. */
    float below_chin = mari_min(w->at[MARI_BONE_HEAD].y - 0.5f * radius, w->at[MARI_BONE_NECK].y);
    for (piece *c = f->pieces; c < f->pieces + f->piece_count; c++)
        c->taken = c->high.y - c->low.y > least_hair_drop * radius && c->low.y < below_chin;
    /* What runs on into the body is a large head, or hair that is modelled onto the back. */
    for (int e = 0; e < f->s->edge_count; e++) {
        mari_shell_edge edge = f->s->edges[e];
        if (f->chosen[edge.a] && w->bone_of_point[edge.b] != MARI_BONE_HEAD)
            f->pieces[f->piece_of_point[edge.a]].taken = false;
    }
    add_curtains(f, MARI_SWING_HAIR, MARI_BONE_HEAD, top);
}

static bool is_of_lower_body(mari_bone bone)
{
    return bone <= MARI_BONE_CHEST || mari_bone_region_of(bone) == MARI_REGION_LEG;
}

/* How far below the hip joints a piece has each of its features, in lengths of the thigh. */
typedef struct skirt_signs {
    float span;   /* the lowest place at which it crosses the midline */
    float crotch; /* the highest at which it does so between the legs, or 0 */
    float widest, width;
} skirt_signs;

static void gather_signs(skirt_signs *signs, const finder *f)
{
    mari_vec3 knee = f->w->at[MARI_BONE_LEFT_LOWER_LEG];
    float between = 0.4f * fabsf(f->w->at[MARI_BONE_LEFT_UPPER_LEG].x - f->hips.x);
    for (int e = 0; e < f->s->edge_count; e++) {
        int a = f->s->edges[e].a;
        if (!f->chosen[a]) continue;
        skirt_signs *sign = &signs[f->piece_of_point[a]];
        mari_vec3 place = f->s->points[a];
        if (place.y < f->hips.y + 0.5f * f->thigh && fabsf(place.x - f->hips.x) > sign->width) {
            sign->width = fabsf(place.x - f->hips.x);
            sign->widest = (f->hips.y - place.y) / f->thigh;
        }
        if (!mari_shells_crossing(&place, f->s, e, f->hips.x)) continue;
        float drop = (f->hips.y - place.y) / f->thigh;
        float out = fabsf(place.z - mari_lerp(f->hips.z, knee.z, mari_min(drop, 1.0f)));
        sign->span = mari_max(sign->span, drop);
        if (drop > 0.0f && out < between && (sign->crotch == 0.0f || drop < sign->crotch))
            sign->crotch = drop;
    }
}

/* Takes the pieces that span the gap between the legs. Trousers do so too, but have a crotch well
 * above their hem; a belly is closed underneath as some skirts are, but does not flare. */
static bool take_skirts(finder *f)
{
    const float near_hem = 0.7f; /* of the drop */
    skirt_signs *signs = MARI_NEW(f->arena, skirt_signs, f->piece_count);
    if (!signs) return false;
    gather_signs(signs, f);
    float half_hips = fabsf(f->w->at[MARI_BONE_LEFT_UPPER_LEG].x - f->hips.x);
    bool any = false;
    for (int i = 0; i < f->piece_count; i++) {
        piece *c = &f->pieces[i];
        float hem = (f->hips.y - c->low.y) / f->thigh;
        bool is_hollow = signs[i].crotch == 0.0f;
        bool flares = hem > 2.0f * least_skirt_drop &&
                      mari_min(signs[i].crotch, signs[i].widest) > near_hem * hem;
        c->taken = signs[i].span > least_skirt_drop && (is_hollow || flares) &&
                   c->low.x < f->hips.x - half_hips && c->high.x > f->hips.x + half_hips &&
                   c->high.y > f->hips.y - f->thigh &&
                   c->low.y < c->high.y - 0.5f * least_skirt_drop * f->thigh;
        any |= c->taken;
    }
    return any;
}

/* Takes the trims, bows and panels too: what lies no further in than the skirt does. */
static void take_trims(finder *f, float top)
{
    const mari_shells *s = f->s;
    float radii[skirt_rows][skirt_columns] = {{0.0f}}, areas[skirt_rows][skirt_columns] = {{0.0f}};
    float *outside = MARI_NEW(f->arena, float, f->piece_count), hem = f->hips.y;
    for (const piece *c = f->pieces; c < f->pieces + f->piece_count; c++)
        hem = c->taken ? mari_min(hem, c->low.y) : hem;
    for (int pass = 0; outside && pass < 2; pass++) {
        for (int p = 0; p < s->point_count; p++) {
            if (!f->chosen[p] || is_taken(f, p) != (pass == 0) || s->points[p].y > top) continue;
            mari_vec3 offset = mari_vec3_sub(s->points[p], f->hips);
            int row = (int)mari_clamp(skirt_rows * offset.y / (hem - f->hips.y), 0, skirt_rows - 1);
            int column = sector_of(f->hips, s->points[p], skirt_columns);
            float radius = mari_hypotf(offset.x, offset.z);
            if (pass == 0) {
                radii[row][column] += s->areas[p] * radius;
                areas[row][column] += s->areas[p];
            } else {
                bool out = radius * areas[row][column] > 0.95f * radii[row][column];
                outside[f->piece_of_point[p]] += out ? s->areas[p] : -2.0f * s->areas[p];
            }
        }
    }
    for (int i = 0; outside && i < f->piece_count; i++)
        f->pieces[i].taken |= outside[i] > 0.0f && f->pieces[i].low.y > hem - 0.25f * f->thigh;
}

static void find_skirt(finder *f)
{
    mari_vec3 top = mari_vec3_add_scaled(f->hips, MARI_AXIS_Y, 0.25f * f->thigh);
    /* Whole shells, so that a body's legs stay joined to its crotch. */
    for (int p = 0; p < f->s->point_count; p++)
        f->chosen[p] = is_open(f, p) && is_of_lower_body(f->w->bone_of_point[p]);
    cut_pieces(f);
    if (!take_skirts(f)) return;
    take_trims(f, top.y);
    add_curtains(f, MARI_SWING_SKIRT, MARI_BONE_HIPS, top);
}

/* A tail is slender, and leaves the back on the midline at about the level of the hips. This looks
 * for it behind the plane at `back`. */
static void find_tails_behind(finder *f, float back, float girth)
{
    for (int p = 0; p < f->s->point_count; p++)
        f->chosen[p] =
            is_open(f, p) && f->w->bone_of_point[p] != MARI_BONE_HEAD && f->s->points[p].z < back;
    cut_pieces(f);
    /* Here a piece's root is its point nearest to the hips. */
    for (int p = 0; p < f->s->point_count; p++) {
        if (!f->chosen[p]) continue;
        int *root = &f->pieces[f->piece_of_point[p]].root;
        if (mari_vec3_distance(f->s->points[p], f->hips) <
            mari_vec3_distance(f->s->points[*root], f->hips))
            *root = p;
    }
    for (int i = 0; i < f->piece_count; i++) {
        const piece *c = &f->pieces[i];
        mari_vec3 size = mari_vec3_sub(c->high, c->low), root = f->s->points[c->root];
        float length = mari_hypotf(size.y, size.z);
        if (size.z > 0.75f * girth && length > least_tail_slenderness * size.x &&
            fabsf(root.x - f->hips.x) < 0.5f * girth &&
            fabsf(root.y - f->hips.y) < f->hips.z - back && root.y > f->hips.y - f->thigh &&
            root.y < f->w->at[MARI_BONE_CHEST].y)
            add_strand(f, i, MARI_SWING_TAIL, MARI_BONE_HIPS, root);
    }
}

static void find_tails(finder *f)
{
    static const float backs[] = {1.1f, 1.5f, 2.0f}; /* in girths behind the hips */
    const mari_shells *s = f->s;
    /* From the front alone, which no tail makes larger. */
    float sum = 0.0f, area = 0.0f;
    for (int p = 0; p < s->point_count; p++) {
        mari_vec3 offset = mari_vec3_sub(s->points[p], f->hips);
        if (f->w->bone_of_point[p] > MARI_BONE_SPINE || offset.z < 0.0f) continue;
        sum += s->areas[p] * mari_hypotf(offset.x, offset.z);
        area += s->areas[p];
    }
    for (int i = 0; area > 0.0f && i < MARI_COUNT_OF(backs); i++)
        find_tails_behind(f, f->hips.z - backs[i] * sum / area, sum / area);
}

/* The bone from which a marked piece hangs as a curtain, or MARI_NONE for a strand. */
static int curtain_parent(const finder *f, const piece *c)
{
    mari_bone bone = f->w->bone_of_point[c->top];
    mari_vec3 size = mari_vec3_sub(c->high, c->low);
    if (bone == MARI_BONE_HEAD) return c->low.y < f->w->skull_centre.y ? (int)bone : MARI_NONE;
    if (size.z > mari_max(size.x, size.y)) return MARI_NONE;
    if (c->high.y < f->w->at[MARI_BONE_CHEST].y && c->high.y > f->hips.y - 0.5f * f->thigh)
        return is_of_lower_body(bone) ? MARI_BONE_HIPS : MARI_NONE;
    return bone <= MARI_BONE_NECK || mari_bone_region_of(bone) == MARI_REGION_SHOULDER
               ? MARI_BONE_CHEST
               : MARI_NONE;
}

/* What is marked and was not found. A shell that was found in part keeps its root still. */
static void add_marked(finder *f)
{
    static const struct {
        mari_bone parent;
        mari_swing_kind kind;
    } curtains[] = {{MARI_BONE_HEAD, MARI_SWING_HAIR},
                    {MARI_BONE_HIPS, MARI_SWING_SKIRT},
                    {MARI_BONE_CHEST, MARI_SWING_OTHER}};
    const mari_swinging *w = f->w;
    const mari_shells *s = f->s;
    bool *found = MARI_NEW(f->arena, bool, s->shell_count);
    if (!found) return;
    for (int p = 0; p < s->point_count; p++)
        found[s->shell_of_point[p]] |= w->part_of_point[p] != MARI_NONE;
    for (int p = 0; p < s->point_count; p++)
        f->chosen[p] = w->marks[p] > 0 && !found[s->shell_of_point[p]];
    cut_pieces(f);
    for (int k = 0; k < MARI_COUNT_OF(curtains); k++) {
        for (piece *c = f->pieces; c < f->pieces + f->piece_count; c++)
            c->taken = curtain_parent(f, c) == (int)curtains[k].parent;
        mari_vec3 origin = w->at[curtains[k].parent];
        origin.y = s->high.y;
        if (curtains[k].parent == MARI_BONE_HEAD)
            origin = mari_vec3_add_scaled(w->skull_centre, MARI_AXIS_Y, 0.5f * w->skull_radius);
        add_curtains(f, curtains[k].kind, curtains[k].parent, origin);
    }
    for (int i = 0; i < f->piece_count; i++) {
        int root = f->pieces[i].root;
        if (curtain_parent(f, &f->pieces[i]) == MARI_NONE)
            add_strand(f, i, MARI_SWING_OTHER, w->bone_of_point[root], s->points[root]);
    }
}

bool mari_swinging_find(mari_swinging *swinging, mari_arena *arena)
{
    const mari_vec3 *at = swinging->at;
    int count = swinging->shells.point_count;
    finder f = {.w = swinging,
                .s = &swinging->shells,
                .arena = arena,
                .chosen = MARI_NEW(arena, bool, count),
                .piece_of_point = MARI_NEW(arena, int, count),
                .pieces = MARI_NEW(arena, piece, count),
                .hips = mari_pelvis(at),
                .thigh =
                    mari_vec3_distance(at[MARI_BONE_LEFT_UPPER_LEG], at[MARI_BONE_LEFT_LOWER_LEG])};
    swinging->part_of_point = MARI_NEW(arena, int, count);
    if (!f.chosen || !f.piece_of_point || !f.pieces || !swinging->part_of_point) return false;
    for (int p = 0; p < count; p++) swinging->part_of_point[p] = MARI_NONE;
    fit_skull(swinging);
    find_hair(&f);
    find_skirt(&f);
    find_tails(&f);
    add_marked(&f);
    return !arena->failure;
}
