/* Simplification that no seam, border or loose part stops. A point collapses onto a neighbour at
 * the cost of its quadrics (Garland and Heckbert, "Surface simplification using quadric error
 * metrics", 1997). It has one for each of several poses, so that joints stay, and they weigh each
 * face and border by how much it shows in the pictures. */
#include "bake/far/far.h"

#include <string.h>

/* Every second pose has its quadrics. */
enum { pose_step = 2, quadric_count = MARI_FAR_POSES / pose_step };

/* A pixel on an outline weighs the square of its contrast, and that with the background is 1. These
 * are the weights of a pixel of a surface that is seen, and of one that is not. */
static const float seen_weight = 0.03f, unseen_weight = 0.0005f;

/* The contrast, squared, of a seam or border between two equal colours. */
static const float least_border_weight = 0.01f;

/* A share of each weight holds a point in all directions, which keeps faces compact. */
static const float point_share = 0.004f;

/* The cost of losing a pixel of visible area, times the root of the number of faces. Without it
 * limbs become ribbons. */
static const float area_weight = 30.0f;

/* A change of colour within a surface holds its points by this share of its contrast. */
static const float pattern_weight = 0.08f;

/* A round tries this share of the points, the cheapest first. */
static const float round_share = 0.35f;

/* Below this many faces, a point may also join one of another part. Strands of hair then grow
 * together, where each alone would vanish. */
enum { joining_faces = 600 };

/* How far off that point may be: pixels, times the root of the number of faces. */
static const float stranger_reach = 200.0f;

/* The faces around a point that are looked at, and the neighbours whose full cost is found. */
enum { most_faces = 64, most_targets = 6 };

/* Costs are sorted by the highest bits of their floats. */
enum { cost_bins = 1 << 11, cost_shift = 20 };

/* The weighted sum of squared distances to some planes: p A p + 2 b p + c. */
typedef struct quadric {
    mari_vec3 squares, products, linear; /* A's diagonal; its xy, yz and zx; b */
    float constant;
} quadric;

typedef struct node {
    quadric quadrics[quadric_count];
    float area, seen; /* in pixels: of its faces, and what the mean view shows of them */
    int target;
    float cost;
    bool settled; /* its target and cost still hold */
    bool locked;  /* for the rest of this round */
} node;

struct mari_far_collapser {
    const mari_far *far;
    mari_far_mesh mesh; /* between rounds it holds no dead face */
    node *nodes;
    int *starts, *around; /* the faces of point `i` are around[starts[i]] up to the next start */
    int *live, *order;
    int bins[cost_bins + 1];
};

/* ---- Quadrics ---- */

/* `held` weighs the distance to the point itself. */
static void add_plane(quadric *sum, mari_vec3 normal, mari_vec3 through, float weight, float held)
{
    float distance = -mari_vec3_dot(normal, through);
    held += point_share * weight;
    mari_vec3 scaled = mari_vec3_scale(normal, weight);
    sum->squares = mari_vec3_add(sum->squares, mari_vec3_mul(scaled, normal));
    sum->squares = mari_vec3_add(sum->squares, (mari_vec3){held, held, held});
    sum->products = mari_vec3_add(sum->products,
                                  mari_vec3_mul(scaled, (mari_vec3){normal.y, normal.z, normal.x}));
    sum->linear = mari_vec3_add_scaled(sum->linear, scaled, distance);
    sum->linear = mari_vec3_add_scaled(sum->linear, through, -held);
    sum->constant += weight * distance * distance + held * mari_vec3_dot(through, through);
}

static float evaluate(const quadric *q, mari_vec3 p)
{
    mari_vec3 mixed =
        mari_vec3_add(q->linear, mari_vec3_mul(q->products, (mari_vec3){p.y, p.z, p.x}));
    return mari_vec3_dot(p, mari_vec3_add_scaled(mari_vec3_mul(q->squares, p), mixed, 2.0f)) +
           q->constant;
}

static void absorb(node *kept, const node *lost)
{
    for (int i = 0; i < quadric_count; i++) {
        quadric *sum = &kept->quadrics[i];
        const quadric *added = &lost->quadrics[i];
        sum->squares = mari_vec3_add(sum->squares, added->squares);
        sum->products = mari_vec3_add(sum->products, added->products);
        sum->linear = mari_vec3_add(sum->linear, added->linear);
        sum->constant += added->constant;
    }
    kept->area += lost->area;
    kept->seen += lost->seen;
}

/* ---- Neighbours ---- */

static bool is_dead(const mari_far_face *face)
{
    return face->points[0] == MARI_NONE;
}

static int corner_of(const mari_far_face *face, int point)
{
    for (int k = 0; k < 3; k++) {
        if (face->points[k] == point) return k;
    }
    return MARI_NONE;
}

static void list_neighbours(mari_far_collapser *c)
{
    const mari_far_mesh *mesh = &c->mesh;
    int points = c->far->point_count;
    memset(c->starts, 0, (size_t)(points + 1) * sizeof *c->starts);
    for (int i = 0; i < 3 * mesh->face_count; i++) c->starts[mesh->faces[i / 3].points[i % 3]]++;
    c->mesh.point_count = 0;
    for (int i = 0; i < points; i++) {
        if (c->starts[i] > (i ? c->starts[i - 1] : 0)) c->live[c->mesh.point_count++] = i;
        c->starts[i + 1] += c->starts[i];
    }
    for (int i = 3 * mesh->face_count - 1; i >= 0; i--)
        c->around[--c->starts[mesh->faces[i / 3].points[i % 3]]] = i / 3;
}

/* The end of a point's list of faces, cut short for the hub of a large fan, whose cost would be the
 * square of its size. */
static int end_of_nearest(const mari_far_collapser *c, int point)
{
    return mari_min_int(c->starts[point + 1], c->starts[point] + most_faces);
}

/* Twice its area, along its normal. */
static mari_vec3 span_of(mari_vec3 a, mari_vec3 b, mari_vec3 c)
{
    return mari_vec3_cross(mari_vec3_sub(b, a), mari_vec3_sub(c, a));
}

/* ---- What shows ---- */

static float contrast(const mari_far *far, const mari_far_view *view, int a, int b)
{
    bool has_a = view->goal[a].face != MARI_NONE, has_b = view->goal[b].face != MARI_NONE;
    if (!has_a || !has_b) return has_a != has_b;
    mari_vec3 change = mari_vec3_sub(view->samples[a].color, view->samples[b].color);
    bool alike = mari_far_material(far, &far->fine.faces[view->goal[a].face]) ==
                 mari_far_material(far, &far->fine.faces[view->goal[b].face]);
    return mari_vec3_dot(change, change) + (alike ? 0.0f : MARI_FAR_MATERIAL_CONTRAST);
}

/* How a face shows in the pictures. */
typedef struct exposure {
    float pixels;
    float across, along; /* the weights of a move out of its plane, and of any move */
} exposure;

static void weigh_faces(exposure *faces, const mari_far *far, const mari_far_view *view)
{
    const int steps[] = {-1, 1, -view->width, view->width};
    for (int i = 0; i < view->width * view->height; i++) {
        const mari_far_hit *hit = &view->goal[i];
        if (hit->face == MARI_NONE) continue;
        exposure *shown = &faces[hit->face];
        shown->pixels += 1.0f;
        shown->across += seen_weight;
        for (int k = 0; k < MARI_COUNT_OF(steps); k++) {
            float farther = view->goal[i + steps[k]].depth - hit->depth;
            if (farther > MARI_FAR_GAP) {
                shown->across += contrast(far, view, i, i + steps[k]);
            } else if (farther > -MARI_FAR_GAP) {
                shown->along += pattern_weight * contrast(far, view, i, i + steps[k]);
            }
        }
    }
}

static float border_weight(const mari_far *far, int from, int to)
{
    float weight = 0.0f;
    for (const mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
        mari_vec3 a = mari_far_project(view, far->points[from].places[view->pose]);
        mari_vec3 b = mari_far_project(view, far->points[to].places[view->pose]);
        mari_vec3 middle = mari_vec3_lerp(a, b, 0.5f);
        int pixel = (int)middle.y * view->width + (int)middle.x;
        if (view->goal[pixel].depth < middle.z - 1.0f) continue;
        float wide = fabsf(b.x - a.x), tall = fabsf(b.y - a.y);
        int across = wide > tall ? view->width : 1;
        weight += mari_max(wide, tall) *
                  (least_border_weight + contrast(far, view, pixel - across, pixel + across));
    }
    return weight;
}

/* Whether no other face has the same looks along the edge that starts at the corner. */
static bool is_border(const mari_far_collapser *c, const mari_far_face *face, int corner)
{
    int point = face->points[corner], look = face->looks[corner];
    int next = face->looks[(corner + 1) % 3];
    for (int i = c->starts[point]; i < end_of_nearest(c, point); i++) {
        const mari_far_face *other = &c->mesh.faces[c->around[i]];
        int k = corner_of(other, point);
        if (other->looks[k] == look && other->looks[(k + 2) % 3] == next) return false;
    }
    return true;
}

static void add_face(mari_far_collapser *c, const mari_far_face *face, exposure shown)
{
    const mari_far *far = c->far;
    float area = 0.5f * mari_vec3_length(mari_far_span(far, face, 0)), borders[3];
    float weight = (shown.across + unseen_weight * MARI_FAR_VIEWS * area) / 3.0f;
    for (int k = 0; k < 3; k++) {
        c->nodes[face->points[k]].area += area;
        c->nodes[face->points[k]].seen += shown.pixels / MARI_FAR_VIEWS;
        borders[k] = is_border(c, face, k)
                         ? 0.5f * border_weight(far, face->points[k], face->points[(k + 1) % 3])
                         : 0.0f;
    }
    for (int i = 0; i < quadric_count; i++) {
        int pose = i * pose_step;
        mari_vec3 normal = mari_vec3_normalize(mari_far_span(far, face, pose), MARI_VEC3_ZERO);
        for (int k = 0; k < 3; k++) {
            int from = face->points[k], to = face->points[(k + 1) % 3];
            mari_vec3 a = far->points[from].places[pose], b = far->points[to].places[pose];
            add_plane(&c->nodes[from].quadrics[i], normal, a, weight, shown.along);
            if (borders[k] == 0.0f) continue;
            mari_vec3 outwards =
                mari_vec3_normalize(mari_vec3_cross(mari_vec3_sub(b, a), normal), MARI_VEC3_ZERO);
            add_plane(&c->nodes[from].quadrics[i], outwards, a, borders[k], 0.0f);
            add_plane(&c->nodes[to].quadrics[i], outwards, b, borders[k], 0.0f);
        }
    }
}

mari_far_collapser *mari_far_collapser_begin(mari_far *far)
{
    mari_arena *arena = &far->baker->scratch;
    int points = far->point_count, faces = far->fine.face_count;
    mari_far_collapser begun = {
        .far = far,
        .mesh = {.face_count = faces,
                 .faces = MARI_COPY(arena, mari_far_face, far->fine.faces, faces)},
        .nodes = MARI_NEW(arena, node, points),
        .starts = MARI_NEW(arena, int, points + 1),
        .around = MARI_NEW(arena, int, 3 * faces),
        .live = MARI_NEW(arena, int, points),
        .order = MARI_NEW(arena, int, points)};
    mari_far_collapser *c = MARI_COPY(arena, mari_far_collapser, &begun, 1);
    exposure *shown = MARI_NEW(arena, exposure, faces);
    if (!mari_baker_check(far->baker)) return NULL;
    list_neighbours(c);
    for (int i = 0; i < MARI_FAR_VIEWS; i++) weigh_faces(shown, far, &far->views[i]);
    for (int i = 0; i < faces; i++) add_face(c, &c->mesh.faces[i], shown[i]);
    return c;
}

/* ---- Choosing ---- */

static float quadric_cost(const mari_far_collapser *c, int from, int to)
{
    float cost = 0.0f;
    for (int i = 0; i < quadric_count; i++)
        cost += evaluate(&c->nodes[from].quadrics[i], c->far->points[to].places[i * pose_step]);
    return mari_max(cost, 0.0f) / quadric_count;
}

/* The area around a point if it lay at another's place. A face that turns over has none. */
static float area_at(const mari_far_collapser *c, int point, int other)
{
    const mari_far_point *points = c->far->points;
    float area = 0.0f;
    for (int i = c->starts[point]; i < end_of_nearest(c, point); i++) {
        const mari_far_face *face = &c->mesh.faces[c->around[i]];
        int k = corner_of(face, point), second = face->points[(k + 1) % 3],
            third = face->points[(k + 2) % 3];
        if (second == other || third == other) continue;
        mari_vec3 a = points[second].places[0], b = points[third].places[0];
        mari_vec3 span = span_of(points[other].places[0], a, b);
        if (other == point || mari_vec3_dot(span, span_of(points[point].places[0], a, b)) > 0.0f)
            area += 0.5f * mari_vec3_length(span);
    }
    return area;
}

/* Where a point may go, the cheapest first. */
typedef struct shortlist {
    int count, points[most_targets];
    float costs[most_targets];
} shortlist;

static void consider(shortlist *list, const mari_far_collapser *c, int from, int to)
{
    for (int i = 0; i < list->count; i++) {
        if (list->points[i] == to) return;
    }
    float cost = quadric_cost(c, from, to);
    if (list->count == most_targets && cost >= list->costs[most_targets - 1]) return;
    int at = list->count < most_targets ? list->count++ : most_targets - 1;
    for (; at > 0 && list->costs[at - 1] > cost; at--) {
        list->costs[at] = list->costs[at - 1];
        list->points[at] = list->points[at - 1];
    }
    list->costs[at] = cost;
    list->points[at] = to;
}

static int material_of(const mari_far_collapser *c, int point)
{
    return mari_far_material(c->far, &c->mesh.faces[c->around[c->starts[point]]]);
}

/* The nearest point of the same material that no edge leads to, or MARI_NONE. */
static int nearest_stranger(const mari_far_collapser *c, int point)
{
    const mari_far_point *points = c->far->points;
    float best = stranger_reach * stranger_reach / (float)c->mesh.face_count;
    int nearest = MARI_NONE;
    for (int i = 0; i < c->mesh.point_count; i++) {
        int other = c->live[i], k = c->starts[point];
        mari_vec3 way = mari_vec3_sub(points[other].places[0], points[point].places[0]);
        if (mari_vec3_dot(way, way) >= best || material_of(c, other) != material_of(c, point))
            continue;
        while (k < c->starts[point + 1] &&
               corner_of(&c->mesh.faces[c->around[k]], other) == MARI_NONE)
            k++;
        if (k < c->starts[point + 1]) continue;
        best = mari_vec3_dot(way, way);
        nearest = other;
    }
    return nearest;
}

static void choose_target(mari_far_collapser *c, int point)
{
    shortlist list = {0};
    for (int i = 2 * c->starts[point]; i < 2 * end_of_nearest(c, point); i++) {
        const mari_far_face *face = &c->mesh.faces[c->around[i / 2]];
        consider(&list, c, point, face->points[(corner_of(face, point) + 1 + i % 2) % 3]);
    }
    int stranger = c->mesh.face_count < joining_faces ? nearest_stranger(c, point) : MARI_NONE;
    if (stranger != MARI_NONE) consider(&list, c, point, stranger);
    node *chosen = &c->nodes[point];
    float area = area_at(c, point, point);
    float price = area_weight / sqrtf((float)c->mesh.face_count) * MARI_FAR_VIEWS * chosen->seen /
                  mari_max(chosen->area, 1e-6f);
    chosen->cost = INFINITY;
    for (int i = 0; i < list.count && list.costs[i] < chosen->cost; i++) {
        float cost =
            list.costs[i] + price * mari_max(area - area_at(c, point, list.points[i]), 0.0f);
        if (cost >= chosen->cost) continue;
        chosen->cost = cost;
        chosen->target = list.points[i];
    }
    chosen->settled = chosen->target != stranger;
}

static int bin_of(float cost)
{
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (int)(bits >> cost_shift) % cost_bins;
}

/* Gives each live point its cheapest target, and lists them in `order` by cost. */
static void choose_targets(mari_far_collapser *c)
{
    for (int i = 0; i < c->mesh.point_count; i++) {
        if (!c->nodes[c->live[i]].settled) choose_target(c, c->live[i]);
        c->nodes[c->live[i]].locked = false;
    }
    memset(c->bins, 0, sizeof c->bins);
    for (int i = 0; i < c->mesh.point_count; i++) c->bins[bin_of(c->nodes[c->live[i]].cost) + 1]++;
    for (int i = 0; i < cost_bins; i++) c->bins[i + 1] += c->bins[i];
    for (int i = 0; i < c->mesh.point_count; i++)
        c->order[c->bins[bin_of(c->nodes[c->live[i]].cost)]++] = c->live[i];
}

/* ---- Collapsing ---- */

static void unsettle(mari_far_collapser *c, const mari_far_face *face)
{
    for (int k = 0; !is_dead(face) && k < 3; k++) c->nodes[face->points[k]].settled = false;
}

static void replace_look(mari_far_collapser *c, int point, int look, int replacement)
{
    for (int i = c->starts[point]; i < c->starts[point + 1]; i++) {
        mari_far_face *face = &c->mesh.faces[c->around[i]];
        int k = is_dead(face) ? MARI_NONE : corner_of(face, point);
        if (k != MARI_NONE && face->looks[k] == look) face->looks[k] = replacement;
    }
}

/* A corner takes the UVs at the far end of the edge where a face joins the two. Across a seam it
 * keeps its own, so its texture stretches but never leaves its island. Returns the faces lost. */
static int collapse_point(mari_far_collapser *c, int from, int to)
{
    int lost = 0;
    for (int i = c->starts[from]; i < c->starts[from + 1]; i++)
        unsettle(c, &c->mesh.faces[c->around[i]]);
    for (int i = c->starts[from]; i < c->starts[from + 1]; i++) {
        mari_far_face *face = &c->mesh.faces[c->around[i]];
        if (is_dead(face) || corner_of(face, to) == MARI_NONE) continue;
        int look = face->looks[corner_of(face, from)],
            replacement = face->looks[corner_of(face, to)];
        face->points[0] = MARI_NONE;
        replace_look(c, from, look, replacement);
        lost++;
    }
    for (int i = c->starts[from]; i < c->starts[from + 1]; i++) {
        mari_far_face *face = &c->mesh.faces[c->around[i]];
        if (!is_dead(face)) face->points[corner_of(face, from)] = to;
    }
    absorb(&c->nodes[to], &c->nodes[from]);
    c->nodes[to].settled = false;
    c->nodes[from].locked = c->nodes[to].locked = true;
    return lost;
}

/* Whether an earlier face has the same points, and shows on the same sides. */
static bool is_repeated(const mari_far_collapser *c, int number)
{
    const mari_far_face *face = &c->mesh.faces[number];
    int point = face->points[0];
    if (!c->nodes[point].locked && !c->nodes[face->points[1]].locked &&
        !c->nodes[face->points[2]].locked)
        return false; /* it has not changed */
    for (int i = c->starts[point]; i < end_of_nearest(c, point) && c->around[i] < number; i++) {
        const mari_far_face *other = &c->mesh.faces[c->around[i]];
        if (is_dead(other) || mari_far_material(c->far, other) != mari_far_material(c->far, face))
            continue;
        int second = corner_of(other, face->points[1]), third = corner_of(other, face->points[2]);
        if (second == MARI_NONE || third == MARI_NONE) continue;
        if (third == (second + 1) % 3 || mari_far_surface(c->far, face)->double_sided) return true;
    }
    return false;
}

static void drop_dead_faces(mari_far_collapser *c)
{
    int kept = 0;
    for (int i = 0; i < c->mesh.face_count; i++) {
        if (!is_dead(&c->mesh.faces[i])) c->mesh.faces[kept++] = c->mesh.faces[i];
    }
    if (kept == c->mesh.face_count) return;
    c->mesh.face_count = kept;
    list_neighbours(c);
}

mari_far_mesh mari_far_collapse(mari_far_collapser *c, int face_count)
{
    while (c->mesh.face_count > face_count) {
        choose_targets(c);
        int left = c->mesh.face_count, tries = 1 + (int)(round_share * (float)c->mesh.point_count);
        for (int i = 0; i < tries && left > face_count; i++) {
            int from = c->order[i], to = c->nodes[from].target;
            if (!c->nodes[from].locked && !c->nodes[to].locked) left -= collapse_point(c, from, to);
        }
        drop_dead_faces(c);
        for (int i = 0; i < c->mesh.face_count; i++) {
            if (!is_repeated(c, i)) continue;
            unsettle(c, &c->mesh.faces[i]);
            c->mesh.faces[i].points[0] = MARI_NONE;
        }
        drop_dead_faces(c);
    }
    c->mesh.points = c->live;
    return c->mesh;
}
