/* The colours and normals of a far level, from the pixels of the fine level that its faces cover.
 * A face keeps its texture unless one colour suits it better. Then its three corners get the UVs of
 * a texel of that colour, in the material that shows most there, which needs no new texture and
 * keeps an instance's own colours working. */
#include "bake/far/far.h"

#include <string.h>

/* A pixel in the wrong material counts as this squared difference of colour, since materials differ
 * in their shade and may be dyed. */
static const float wrong_material = 0.02f;

/* What a vertex is worth, as a share of the mean face's error. Faces that share a look share
 * vertices. */
static const float vertex_price = 0.4f;
enum { sharing_rounds = 3 };

/* Faces whose colours differ by less, squared, start with one look. */
static const float same_color = 0.002f;

/* A texel whose alpha is this far from 1 may be blended or cut out. */
static const float least_solid_alpha = 0.9f;

enum { most_votes = 4 };

/* What a face stands in front of. */
typedef struct backdrop {
    int pixels, back_pixels;
    mari_vec3 sum, squares;
    float textured_error; /* summed and squared */
    int materials[most_votes], votes[most_votes];

    int material; /* for a solid colour, or MARI_NONE */
    mari_vec3 mean, color;
    float distance; /* between the two, squared */
    float spread;   /* the pixels' squared differences from the mean */
    mari_far_look look;
    int textured[3], solid; /* its looks */
} backdrop;

typedef struct painter {
    mari_far *far;
    mari_far_mesh *mesh;
    backdrop *backdrops;
    int first_solid;     /* the looks from here on are this level's solid colours */
    mari_vec3 *colors;   /* of those */
    int *firsts, *nexts; /* lists of the corners at each point, each number plus one */
    float vertex_price;
} painter;

static float distance_squared(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_dot(mari_vec3_sub(a, b), mari_vec3_sub(a, b));
}

static bool lies_near(const mari_far_view *view, int pixel)
{
    return view->goal[pixel].face != MARI_NONE &&
           fabsf(view->goal[pixel].depth - view->drawn[pixel].depth) < MARI_FAR_GAP;
}

static void vote(backdrop *behind, int material)
{
    for (int i = 0; i < most_votes; i++) {
        if (behind->votes[i] > 0 && behind->materials[i] != material) continue;
        behind->materials[i] = material;
        behind->votes[i]++;
        return;
    }
}

static void survey_pixel(backdrop *behind, mari_vec3 normals[3], const mari_far *far,
                         const mari_far_view *view, const mari_far_face *face, int pixel)
{
    const mari_far_hit *hit = &view->drawn[pixel];
    mari_far_sample goal = view->samples[pixel];
    bool back = mari_far_is_back(far, view, face);
    behind->pixels++;
    behind->back_pixels += back;
    behind->sum = mari_vec3_add(behind->sum, goal.color);
    behind->squares = mari_vec3_add(behind->squares, mari_vec3_mul(goal.color, goal.color));
    behind->textured_error +=
        distance_squared(mari_vec4_xyz(mari_far_color(far, face, hit)), goal.color);
    vote(behind, mari_far_material(far, &far->fine.faces[view->goal[pixel].face]));
    for (int k = 0; k < 3; k++) {
        mari_vec3 normal = mari_far_unturn(far, face->points[k], view->pose, goal.normal);
        float share = mari_far_share(hit, k);
        normals[k] = mari_vec3_add_scaled(normals[k], normal, back ? -share : share);
    }
}

static int votes_for(const backdrop *behind, int material)
{
    for (int i = 0; i < most_votes; i++) {
        if (behind->materials[i] == material) return behind->votes[i];
    }
    return 0;
}

static bool can_lend_color(const mari_bake_material *material, const backdrop *behind)
{
    return !mari_material_moves_uvs(&material->surface) &&
           material->driven[MARI_MATERIAL_UV_TRANSFORM] == MARI_NONE &&
           (material->surface.double_sided || 8 * behind->back_pixels <= behind->pixels);
}

static void choose_material(backdrop *behind, const mari_far *far, const mari_far_face *face)
{
    behind->material = MARI_NONE;
    behind->distance = INFINITY;
    for (int i = 0, most = 0; !face->holed && i < most_votes; i++) {
        if (behind->votes[i] <= most ||
            !can_lend_color(&far->baker->bake->materials[behind->materials[i]], behind)) {
            continue;
        }
        most = behind->votes[i];
        behind->material = behind->materials[i];
    }
    if (behind->material == MARI_NONE) return;
    /* Light adds up, and colours are its roots. */
    mari_vec3 light = mari_vec3_scale(behind->squares, 1.0f / (float)behind->pixels);
    behind->mean = (mari_vec3){sqrtf(light.x), sqrtf(light.y), sqrtf(light.z)};
    behind->spread = 2.0f * (behind->squares.x + behind->squares.y + behind->squares.z -
                             mari_vec3_dot(behind->mean, behind->sum));
}

static void try_texel(backdrop *behind, const mari_far *far, const mari_far_view *view, int pixel)
{
    const mari_far_face *fine = &far->fine.faces[view->goal[pixel].face];
    if (mari_far_material(far, fine) != behind->material || behind->distance < 0.1f * same_color ||
        distance_squared(view->samples[pixel].color, behind->mean) >= behind->distance) {
        return;
    }
    mari_far_look look = mari_far_look_at(far, fine, &view->goal[pixel]);
    mari_vec4 color = mari_far_texel(far, &look);
    float distance = distance_squared(mari_vec4_xyz(color), behind->mean);
    if (distance >= behind->distance || (fine->holed && color.w < least_solid_alpha)) return;
    behind->distance = distance;
    behind->color = mari_vec4_xyz(color);
    behind->look = look;
}

static int add_solid_look(painter *p, const backdrop *behind)
{
    mari_far *far = p->far;
    for (int i = p->first_solid; i < far->look_count; i++) {
        float distance = distance_squared(p->colors[i - p->first_solid], behind->mean);
        if (far->looks[i].material == behind->material && distance < behind->distance + same_color)
            return i;
    }
    p->colors[far->look_count - p->first_solid] = behind->color;
    far->looks[far->look_count] = behind->look;
    return far->look_count++;
}

/* ---- Choosing ---- */

/* Of a face with these looks, summed over its pixels. */
static float error_with(const painter *p, const backdrop *behind, const int looks[3])
{
    int material = p->far->looks[looks[0]].material;
    float error = wrong_material * (float)(behind->pixels - votes_for(behind, material));
    if (looks[0] < p->first_solid) return error + behind->textured_error;
    mari_vec3 color = p->colors[looks[0] - p->first_solid];
    return error + (float)behind->pixels * distance_squared(color, behind->mean) + behind->spread;
}

static int look_of_corner(const painter *p, int corner)
{
    return p->mesh->faces[corner / 3].looks[corner % 3];
}

/* Gives the face the looks if they cost less than `best`, with the vertices that it would not
 * share. */
static void try_looks(painter *p, int number, const int looks[3], float *best)
{
    mari_far_face *face = &p->mesh->faces[number];
    float cost = error_with(p, &p->backdrops[number], looks);
    for (int k = 0; k < 3 && cost < *best; k++) {
        int users = 1;
        for (int at = p->firsts[face->points[k]]; at; at = p->nexts[at - 1])
            users += (at - 1) / 3 != number && look_of_corner(p, at - 1) == looks[k];
        cost += p->vertex_price / (float)users;
    }
    if (!(cost < *best)) return;
    *best = cost;
    for (int k = 0; k < 3; k++) face->looks[k] = looks[k];
}

static void try_solid(painter *p, int number, int look, float *best)
{
    const mari_bake_material *material =
        &p->far->baker->bake->materials[p->far->looks[look].material];
    if (can_lend_color(material, &p->backdrops[number]))
        try_looks(p, number, (const int[]){look, look, look}, best);
}

static void choose_looks(painter *p, int number, bool from_neighbours)
{
    const mari_far_face *face = &p->mesh->faces[number];
    const backdrop *behind = &p->backdrops[number];
    float best = INFINITY;
    if (behind->solid == MARI_NONE) return;
    if (!face->patched) try_looks(p, number, behind->textured, &best);
    try_solid(p, number, behind->solid, &best);
    for (int k = 0; from_neighbours && k < 3; k++) {
        for (int at = p->firsts[face->points[k]]; at; at = p->nexts[at - 1]) {
            int look = look_of_corner(p, at - 1);
            if (look >= p->first_solid) try_solid(p, number, look, &best);
        }
    }
}

static void share_looks(painter *p)
{
    float error = 0.0f;
    for (int i = 0; i < p->mesh->face_count; i++) {
        choose_looks(p, i, false);
        error += error_with(p, &p->backdrops[i], p->mesh->faces[i].looks);
    }
    p->vertex_price = vertex_price * error / (float)p->mesh->face_count;
    for (int i = 0; i < 3 * p->mesh->face_count; i++) {
        if (p->backdrops[i / 3].pixels == 0) continue;
        int *first = &p->firsts[p->mesh->faces[i / 3].points[i % 3]];
        p->nexts[i] = *first;
        *first = i + 1;
    }
    for (int round = 0; round < sharing_rounds; round++) {
        for (int i = 0; i < p->mesh->face_count; i++) choose_looks(p, i, true);
    }
}

bool mari_far_paint(mari_vec3 (*normals)[3], bool *shown, mari_far *far, mari_far_mesh *mesh)
{
    mari_arena *arena = &far->baker->scratch;
    painter p = {.far = far,
                 .mesh = mesh,
                 .backdrops = MARI_NEW(arena, backdrop, mesh->face_count),
                 .first_solid = far->look_count,
                 .colors = MARI_NEW(arena, mari_vec3, mesh->face_count),
                 .firsts = MARI_NEW(arena, int, far->point_count),
                 .nexts = MARI_NEW(arena, int, 3 * mesh->face_count)};
    if (!mari_baker_check(far->baker)) return false;
    for (const mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
        for (int i = 0; i < view->width * view->height; i++) {
            int face = view->drawn[i].face;
            if (face != MARI_NONE && lies_near(view, i))
                survey_pixel(&p.backdrops[face], normals[face], far, view, &mesh->faces[face], i);
        }
    }
    for (int i = 0; i < mesh->face_count; i++)
        choose_material(&p.backdrops[i], far, &mesh->faces[i]);
    for (const mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
        for (int i = 0; i < view->width * view->height; i++) {
            int face = view->drawn[i].face;
            if (face != MARI_NONE && p.backdrops[face].material != MARI_NONE && lies_near(view, i))
                try_texel(&p.backdrops[face], far, view, i);
        }
    }
    for (int i = 0; i < mesh->face_count; i++) {
        backdrop *behind = &p.backdrops[i];
        shown[i] = behind->pixels > 0;
        memcpy(behind->textured, mesh->faces[i].looks, sizeof behind->textured);
        behind->solid = behind->distance < INFINITY ? add_solid_look(&p, behind) : MARI_NONE;
    }
    share_looks(&p);
    return true;
}
