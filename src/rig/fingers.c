/* Fingers. A sphere about the wrist shrinks from the fingertips to the palm, and each piece of the
 * surface that stays apart for long outside it is a digit (Edelsbrunner, Letscher and Zomorodian,
 * "Topological persistence and simplification", 2002). Fingers that touch are told apart too, since
 * only the edges of triangles join pieces. */
#include "rig/finder.h"

#include "base/sort.h"

/* Shares of the hand's length. */
static const float least_digit = 0.09f, least_stub = 0.03f, widest_digit = 0.63f,
                   least_reach = 0.4f, palm_level = 0.2f;
static const float usual_knuckle = 0.52f;

/* A knuckle lies behind the web by this share of the finger that shows. */
static const float knuckle_behind_web = 0.25f;

/* A finger's joints from its knuckle to its tip, and a thumb's from the wrist to its tip. */
static const float finger_joints[MARI_FINGER_BONES] = {0.0f, 0.4f, 0.7f};
static const float thumb_joints[MARI_FINGER_BONES] = {0.22f, 0.52f, 0.76f};

enum { most_digits = 64, least_digits = 3 }; /* two are a mitten and its thumb */

typedef struct edge {
    int outer, inner;
    float level; /* of the inner end */
} edge;

/* A level is a distance from the wrist. */
typedef struct digit {
    mari_vec3 tip;
    float reach, base; /* levels */
    int label;
    bool loose; /* a shell of its own, which starts at the knuckle and not at a web */
} digit;

typedef struct hand {
    const mari_finder *finder;
    mari_vec3 wrist;
    float length, least; /* of the hand, and of a digit */
    edge *edges;
    int edge_count;
    /* By vertex. The root of a piece is its tip. */
    float *levels, *bases;
    int *parents, *labels;
    bool *branched;
    digit digits[most_digits];
    int digit_count;
} hand;

static int outermost_first(const void *a, const void *b)
{
    float x = ((const edge *)a)->level, y = ((const edge *)b)->level;
    return (x < y) - (x > y);
}

static void gather_edges(hand *h, const bool *in_arm, int shell, mari_vec3 along)
{
    const mari_rig_surface *surface = h->finder->surface;
    h->edge_count = h->digit_count = 0;
    for (int v = 0; v < surface->vertex_count; v++) {
        mari_vec3 out = mari_vec3_sub(surface->positions[v], h->wrist);
        bool ahead = mari_vec3_dot(out, along) > 0.0f;
        h->bases[v] = h->levels[v] = ahead ? mari_vec3_length(out) : 0.0f;
        h->parents[v] = v;
        h->labels[v] = MARI_NONE;
        h->branched[v] = false;
    }
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        int a = h->finder->welded[surface->indices[i]],
            b = h->finder->welded[surface->indices[mari_rig_next_corner(i)]];
        edge e =
            h->levels[a] >= h->levels[b] ? (edge){a, b, h->levels[b]} : (edge){b, a, h->levels[a]};
        if (in_arm[e.outer] && h->levels[e.outer] > palm_level * h->length &&
            (shell == MARI_NONE || h->finder->shells[a] == shell))
            h->edges[h->edge_count++] = e;
    }
    mari_sort(h->edges, (size_t)h->edge_count, sizeof(edge), outermost_first);
}

/* The piece is a digit down to `base`, unless it has branched or is too short. */
static void close_piece(hand *h, int tip, float base, bool loose)
{
    if (h->branched[tip] || h->digit_count == most_digits || h->levels[tip] - base < h->least ||
        h->levels[tip] < least_reach * h->length)
        return;
    h->branched[tip] = true;
    for (int i = 0; i < h->edge_count; i++) {
        int v = h->edges[i].outer;
        if (mari_rig_root(h->parents, v) == tip) h->labels[v] = tip;
    }
    h->digits[h->digit_count++] =
        (digit){h->finder->surface->positions[tip], h->levels[tip], base, tip, loose};
}

static void sweep(hand *h)
{
    for (int i = 0; i < h->edge_count && h->edges[i].level > palm_level * h->length; i++) {
        edge e = h->edges[i];
        int a = mari_rig_root(h->parents, e.outer), b = mari_rig_root(h->parents, e.inner);
        if (a == b) continue;
        int elder = h->levels[a] >= h->levels[b] ? a : b, younger = a + b - elder;
        if (h->levels[younger] - e.level >= h->least &&
            h->levels[younger] >= least_reach * h->length) {
            close_piece(h, elder, e.level, false);
            close_piece(h, younger, e.level, false);
        }
        h->parents[younger] = elder;
        h->bases[elder] = e.level;
    }
    for (int i = 0; i < h->edge_count; i++) { /* fingers that are shells of their own */
        int tip = mari_rig_root(h->parents, h->edges[i].outer);
        close_piece(h, tip, h->bases[tip], true);
    }
}

/* The middle of the digit at a level within it, and its width there. */
static mari_vec3 ring(float *width, const hand *h, const digit *d, float level)
{
    const mari_vec3 *positions = h->finder->surface->positions;
    mari_box box = MARI_BOX_EMPTY;
    for (int i = 0; i < h->edge_count; i++) {
        edge e = h->edges[i];
        if (h->labels[e.outer] != d->label || e.level >= level || h->levels[e.outer] < level)
            continue;
        mari_vec3 point = mari_vec3_lerp(positions[e.inner], positions[e.outer],
                                         (level - e.level) / (h->levels[e.outer] - e.level));
        mari_box_grow(&box, point);
    }
    bool found = box.low.x <= box.high.x;
    if (width) *width = found ? mari_vec3_distance(box.low, box.high) : 0.0f;
    return found ? mari_box_centre(box) : mari_vec3_lerp(h->wrist, d->tip, level / d->reach);
}

/* Its centre line at any level. Within the palm it leads towards the wrist by the share `bend`. */
static mari_vec3 centre_line(const hand *h, const digit *d, float level, float bend)
{
    float first = mari_lerp(d->base, d->reach, 0.15f), second = mari_lerp(d->base, d->reach, 0.7f);
    if (level >= first) return ring(NULL, h, d, level);
    mari_vec3 root = ring(NULL, h, d, first);
    mari_vec3 straight =
        mari_vec3_lerp(root, ring(NULL, h, d, second), (level - first) / (second - first));
    return mari_vec3_lerp(straight, mari_vec3_lerp(h->wrist, root, level / first), bend);
}

static int longest_first(const void *a, const void *b)
{
    float x = ((const digit *)a)->reach, y = ((const digit *)b)->reach;
    return (x < y) - (x > y);
}

/* Drops what is too wide for a digit. A nail, a glove or a loose link joins the one it lies on. */
static void sift(hand *h)
{
    mari_sort(h->digits, (size_t)h->digit_count, sizeof(digit), longest_first);
    int kept = 0;
    for (int i = 0; i < h->digit_count; i++) {
        digit d = h->digits[i];
        float width, level = 0.5f * (d.base + d.reach);
        mari_vec3 centre = ring(&width, h, &d, level);
        if (width > widest_digit * h->length) continue;
        int owner = 0;
        float other_width = 0.0f;
        for (; owner < kept; owner++) {
            const digit *other = &h->digits[owner];
            ring(&other_width, h, other, 0.5f * (other->base + other->reach));
            if (mari_vec3_distance(centre, centre_line(h, other, level, 0.0f)) <
                0.4f * mari_max(width, other_width))
                break;
        }
        if (owner == kept) {
            h->digits[kept++] = d;
            continue;
        }
        if (width > 2.0f * other_width) continue; /* the palm */
        h->digits[owner].base = mari_min(h->digits[owner].base, d.base);
        for (int e = 0; e < h->edge_count; e++) {
            int *label = &h->labels[h->edges[e].outer];
            if (*label == d.label) *label = h->digits[owner].label;
        }
    }
    h->digit_count = kept;
}

/* Takes the thumb out of the digits, if one of them starts and ends well short of the rest. Between
 * a thumb and a little finger, it is the one further `forwards`. */
static bool take_thumb(digit *thumb, hand *h, mari_vec3 forwards)
{
    int best = 0;
    float others = 0.0f, least = INFINITY;
    for (int i = 0; i < h->digit_count; i++) {
        const digit *d = &h->digits[i];
        others += d->base + d->reach;
        float rank = d->base + d->reach - mari_vec3_dot(mari_vec3_sub(d->tip, h->wrist), forwards);
        if (rank >= least) continue;
        least = rank;
        best = i;
    }
    *thumb = h->digits[best];
    others = (others - thumb->base - thumb->reach) / (float)(h->digit_count - 1);
    if (h->digit_count < MARI_FINGER_COUNT && thumb->base + thumb->reach > 0.85f * others)
        return false;
    h->digit_count--;
    for (int i = best; i < h->digit_count; i++) h->digits[i] = h->digits[i + 1];
    return true;
}

/* The four longest, from the thumb's side to the other. */
static void order_fingers(hand *h, mari_vec3 thumb_side)
{
    h->digit_count = mari_min_int(h->digit_count, MARI_FINGER_COUNT - 1);
    float places[MARI_FINGER_COUNT];
    for (int i = 0; i < h->digit_count; i++) {
        digit d = h->digits[i];
        float place =
            mari_vec3_dot(centre_line(h, &d, usual_knuckle * h->length, 0.0f), thumb_side);
        int k = i;
        for (; k > 0 && places[k - 1] < place; k--) {
            places[k] = places[k - 1];
            h->digits[k] = h->digits[k - 1];
        }
        places[k] = place;
        h->digits[k] = d;
    }
}

static void place_digit(mari_finder *finder, const hand *h, const digit *d, int side, int finger)
{
    bool thumb = finger == MARI_THUMB;
    float seen = d->base - knuckle_behind_web * (d->reach - d->base);
    float usual = usual_knuckle * mari_lerp(h->length, d->reach, 0.5f);
    float start = thumb ? 0.0f : mari_lerp(d->loose ? d->base : seen, usual, 0.5f);
    if (!thumb) start = mari_clamp(start, 0.7f * usual, mari_min(1.25f * usual, 0.8f * d->reach));
    for (int link = 0; link < MARI_FINGER_BONES; link++) {
        float level = mari_lerp(start, d->reach, (thumb ? thumb_joints : finger_joints)[link]);
        mari_finder_place(finder, mari_finger_bone(side, finger, link),
                          centre_line(h, d, level, thumb ? 0.7f : 0.3f));
    }
    finder->joints->end[mari_finger_bone(side, finger, MARI_FINGER_BONES - 1)] = d->tip;
}

static bool gives_fingers(const mari_finder *finder, int side, int count)
{
    int given = 0;
    for (int i = 0; i < MARI_FINGER_COUNT; i++)
        given += finder->given[mari_finger_bone(side, i, 1)];
    return given >= count;
}

static bool find_digits(hand *found, const mari_finder *finder, const bool *in_arm, mari_vec3 wrist,
                        int tip_vertex)
{
    const mari_rig_surface *surface = finder->surface;
    mari_arena *arena = finder->scratch;
    mari_vec3 tip = surface->positions[tip_vertex];
    int count = surface->vertex_count;
    size_t most_edges = 0;
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++)
        most_edges += in_arm[surface->indices[i]] ? 2 : 0;
    hand h = {.finder = finder,
              .wrist = wrist,
              .length = mari_vec3_distance(wrist, tip),
              .edges = MARI_NEW(arena, edge, most_edges),
              .levels = MARI_NEW(arena, float, count),
              .bases = MARI_NEW(arena, float, count),
              .parents = MARI_NEW(arena, int, count),
              .labels = MARI_NEW(arena, int, count),
              .branched = MARI_NEW(arena, bool, count)};
    if (arena->failure || !(h.length > 0.0f)) return false;
    mari_vec3 along = mari_vec3_normalize(mari_vec3_sub(tip, h.wrist), MARI_AXIS_X);
    /* The hand's own shell, then all shells, then the stubs of fingers that a scan has fused. */
    for (int pass = 0; pass < 3 && h.digit_count < least_digits; pass++) {
        h.least = (pass < 2 ? least_digit : least_stub) * h.length;
        gather_edges(&h, in_arm, pass != 1 ? finder->shells[tip_vertex] : MARI_NONE, along);
        sweep(&h);
        sift(&h);
        if (pass == 2 && h.digit_count <= least_digits) return false;
    }
    *found = h;
    return h.digit_count >= least_digits;
}

float mari_rig_measure_fingers(const mari_finder *finder, const bool *in_arm, mari_vec3 wrist,
                               int tip)
{
    hand h;
    if (!find_digits(&h, finder, in_arm, wrist, tip)) return 0.0f;
    float finger = h.digits[0].reach - h.digits[0].base;
    return finger >= least_digit * h.length ? finger : 0.0f;
}

void mari_rig_find_fingers(mari_finder *finder, int side, const bool *in_arm, int tip)
{
    hand h;
    if (!find_digits(&h, finder, in_arm, finder->joints->at[mari_arm_bones(side).end], tip) ||
        gives_fingers(finder, side, h.digit_count))
        return;
    mari_vec3 along = mari_vec3_normalize(mari_vec3_sub(h.digits[0].tip, h.wrist), MARI_AXIS_X);
    if (h.digit_count > MARI_FINGER_COUNT)
        finder->doubts[mari_finger_bone(side, MARI_INDEX_FINGER, 0)] =
            "the hand seems to have more than five fingertips";

    else if (h.least < least_digit * h.length)
        finder->doubts[mari_finger_bone(side, MARI_INDEX_FINGER, 0)] =
            "the fingers are joined together";

    digit thumb;
    mari_vec3 thumb_side = MARI_AXIS_Z;
    if (take_thumb(&thumb, &h, mari_vec3_reject(thumb_side, along))) {
        place_digit(finder, &h, &thumb, side, MARI_THUMB);
        thumb_side = mari_vec3_reject(mari_vec3_sub(thumb.tip, h.wrist), along);
    }
    order_fingers(&h, thumb_side);
    for (int i = 0; i < h.digit_count; i++)
        place_digit(finder, &h, &h.digits[i], side, MARI_INDEX_FINGER + i);
}
