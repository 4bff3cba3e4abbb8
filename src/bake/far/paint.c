/* The colours and normals of a far level, from the pixels of the fine level that its faces cover.
 * A face keeps its texture unless one colour suits it better. Then its three corners get the UVs of
 * a texel of that colour, in the material that shows most there, which needs no new texture and
 * keeps an instance's own colours working. */
#include "bake/far/far.h"

#include <string.h>

/* What a vertex is worth, as a share of the mean face's error. Faces that share a look share
 * vertices, and each is offered its neighbours' looks this many times. */
static const float vertex_price = 0.5f;
enum { sharing_rounds = 2 };

/* A colour that is in use already may be this much farther off, squared. */
static const float reuse_bonus = 0.002f;

/* How much more a wrong hue counts than a wrong brightness. */
static const float hue_weight = 2.0f;

/* A texel with less alpha may be blended or cut out. */
static const float least_solid_alpha = 0.9f;

/* A material lends one texel for each colour, in this many steps a channel. */
enum { color_steps = 32, color_bins = color_steps * color_steps * color_steps };

enum { most_votes = 4 };

/* What a face stands in front of. */
typedef struct backdrop {
    int pixels, back_pixels;
    mari_vec3 sum, squares, textured_sum;
    float textured_error; /* squared and summed, as is the next */
    float spread;         /* around the mean */
    mari_vec3 mean;
    int materials[most_votes], votes[most_votes];
    int textured[3], solid; /* the looks that it may have */
} backdrop;

typedef struct painter {
    mari_far *far;
    mari_far_mesh *mesh;
    backdrop *backdrops;
    int *firsts, *nexts; /* lists of the corners at each point, each number plus one */
    float vertex_price;
} painter;

static float distance_squared(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_dot(mari_vec3_sub(a, b), mari_vec3_sub(a, b));
}

static float hue_error(mari_vec3 a, mari_vec3 b)
{
    mari_vec3 change = mari_vec3_sub(a, b);
    float sum = change.x + change.y + change.z;
    return hue_weight * (mari_vec3_dot(change, change) - sum * sum / 3.0f);
}

/* ---- The solid colours ---- */

static bool is_solid_look(const mari_far *far, int look)
{
    return look >= far->baker->avatar->vertex_count;
}

static int bin_of(mari_vec3 color)
{
    mari_vec3 steps = mari_vec3_scale(color, color_steps - 0.01f);
    return ((int)steps.x * color_steps + (int)steps.y) * color_steps + (int)steps.z;
}

static void offer_texel(mari_far_inks *inks, mari_far *far, const mari_far_face *face,
                        const mari_far_hit *hit, mari_vec3 blurred)
{
    mari_arena *arena = &far->baker->scratch;
    if (!inks->known) inks->known = MARI_NEW(arena, uint8_t, color_bins / 8);
    int bin = bin_of(blurred);
    if (!inks->known || inks->known[bin / 8] >> bin % 8 & 1) return;
    mari_far_look look = mari_far_look_at(far, face, hit);
    mari_vec4 color = mari_far_texel(far, &look);
    bin = bin_of(mari_vec4_xyz(color));
    if ((face->holed && color.w < least_solid_alpha) || inks->known[bin / 8] >> bin % 8 & 1) return;
    mari_far_ink *items =
        mari_arena_grow(arena, inks->items, inks->count, &inks->capacity, sizeof *items);
    if (!items) return;
    inks->known[bin / 8] |= (uint8_t)(1 << bin % 8);
    inks->items = items;
    items[inks->count++] = (mari_far_ink){mari_vec4_xyz(color), MARI_NONE, look};
}

bool mari_far_find_inks(mari_far *far, int most_used)
{
    const mari_bake *bake = far->baker->bake;
    far->inks = MARI_NEW(&far->baker->scratch, mari_far_inks, bake->material_count);
    far->solid_colors = MARI_NEW(&far->baker->scratch, mari_vec3, most_used);
    if (!mari_baker_check(far->baker)) return false;
    for (const mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
        for (int i = 0; i < view->width * view->height; i++) {
            if (view->goal[i].face == MARI_NONE) continue;
            const mari_far_face *face = &far->fine.faces[view->goal[i].face];
            offer_texel(&far->inks[mari_far_material(far, face)], far, face, &view->goal[i],
                        view->samples[i].color);
        }
    }
    for (int i = 0; i < bake->material_count; i++) {
        const mari_bake_material *material = &bake->materials[i];
        bool texels_move = mari_material_moves_uvs(&material->surface) ||
                           material->driven[MARI_MATERIAL_UV_TRANSFORM] != MARI_NONE;
        if (texels_move) far->inks[i].count = 0;
    }
    return mari_baker_check(far->baker);
}

static int look_of_nearest_ink(mari_far *far, const mari_far_inks *inks, mari_vec3 color)
{
    mari_far_ink *nearest = inks->items;
    float best = INFINITY;
    for (mari_far_ink *ink = inks->items; ink < inks->items + inks->count; ink++) {
        float distance = distance_squared(ink->color, color);
        if (distance - reuse_bonus >= best) continue;
        distance += hue_error(ink->color, color) - (ink->number == MARI_NONE ? 0.0f : reuse_bonus);
        if (distance >= best) continue;
        best = distance;
        nearest = ink;
    }
    if (nearest->number == MARI_NONE) {
        nearest->number = far->look_count++;
        far->looks[nearest->number] = nearest->look;
        mari_far_centre_on_texel(&far->looks[nearest->number], far);
        far->solid_colors[nearest->number - far->baker->avatar->vertex_count] = nearest->color;
    }
    return nearest->number;
}

/* ---- What each face covers ---- */

static void vote(backdrop *behind, int material)
{
    for (int i = 0; i < most_votes; i++) {
        if (behind->votes[i] > 0 && behind->materials[i] != material) continue;
        behind->materials[i] = material;
        behind->votes[i]++;
        return;
    }
}

static int votes_for(const backdrop *behind, int material)
{
    for (int i = 0; i < most_votes; i++) {
        if (behind->materials[i] == material) return behind->votes[i];
    }
    return 0;
}

static void survey_pixel(backdrop *behind, mari_vec3 normals[3], const mari_far *far,
                         const mari_far_view *view, const mari_far_face *face, int pixel)
{
    const mari_far_hit *hit = &view->drawn[pixel];
    mari_far_sample goal = view->samples[pixel];
    bool back = mari_far_is_back(far, view, face);
    mari_vec3 textured = mari_vec4_xyz(mari_far_color(far, face, hit));
    behind->pixels++;
    behind->back_pixels += back;
    behind->sum = mari_vec3_add(behind->sum, goal.color);
    behind->squares = mari_vec3_add(behind->squares, mari_vec3_mul(goal.color, goal.color));
    behind->textured_error += distance_squared(textured, goal.color);
    behind->textured_sum = mari_vec3_add(behind->textured_sum, textured);
    vote(behind, mari_far_material(far, &far->fine.faces[view->goal[pixel].face]));
    for (int k = 0; k < 3; k++) {
        mari_vec3 normal = mari_far_unturn(far, face->points[k], view->pose, goal.normal);
        float share = mari_far_share(hit, k);
        normals[k] = mari_vec3_add_scaled(normals[k], normal, back ? -share : share);
    }
}

/* A face that is seen from behind needs a material that draws both sides. */
static bool suits(const mari_far *far, int material, const backdrop *behind)
{
    enum { rarely = 8 };
    return far->baker->bake->materials[material].surface.double_sided ||
           rarely * behind->back_pixels <= behind->pixels;
}

static void finish_survey(backdrop *behind, mari_far *far, const mari_far_face *face)
{
    memcpy(behind->textured, face->looks, sizeof behind->textured);
    behind->solid = MARI_NONE;
    int material = MARI_NONE;
    for (int i = 0, most = 0; !face->holed && i < most_votes; i++) {
        int offered = behind->materials[i];
        if (behind->votes[i] <= most || far->inks[offered].count == 0 ||
            !suits(far, offered, behind))
            continue;
        most = behind->votes[i];
        material = offered;
    }
    if (material == MARI_NONE) return;
    /* Light adds up, and colours are its roots. */
    mari_vec3 light = mari_vec3_scale(behind->squares, 1.0f / (float)behind->pixels);
    behind->mean = (mari_vec3){sqrtf(light.x), sqrtf(light.y), sqrtf(light.z)};
    behind->spread = 2.0f * (behind->squares.x + behind->squares.y + behind->squares.z -
                             mari_vec3_dot(behind->mean, behind->sum));
    behind->textured_error += hue_error(behind->textured_sum, behind->sum) / (float)behind->pixels;
    behind->solid = look_of_nearest_ink(far, &far->inks[material], behind->mean);
}

/* ---- Choosing ---- */

/* Of a face with these looks, summed over its pixels. */
static float error_with(const mari_far *far, const backdrop *behind, const int looks[3])
{
    int strangers = behind->pixels - votes_for(behind, far->looks[looks[0]].material);
    float error = MARI_FAR_MATERIAL_CONTRAST * (float)strangers;
    if (!is_solid_look(far, looks[0])) return error + behind->textured_error;
    mari_vec3 color = far->solid_colors[looks[0] - far->baker->avatar->vertex_count];
    return error + behind->spread +
           (float)behind->pixels *
               (distance_squared(color, behind->mean) + hue_error(color, behind->mean));
}

static int look_of_corner(const painter *p, int corner)
{
    return p->mesh->faces[corner / 3].looks[corner % 3];
}

/* Gives the face the looks if they cost less than `best`, with its share of their vertices. */
static void try_looks(painter *p, int number, const int looks[3], float *best)
{
    mari_far_face *face = &p->mesh->faces[number];
    float cost = error_with(p->far, &p->backdrops[number], looks);
    for (int k = 0; k < 3 && cost < *best; k++) {
        int users = 1;
        for (int at = p->firsts[face->points[k]]; at; at = p->nexts[at - 1])
            users += (at - 1) / 3 != number && look_of_corner(p, at - 1) == looks[k];
        cost += p->vertex_price / (float)users;
    }
    if (!(cost < *best)) return;
    *best = cost;
    memcpy(face->looks, looks, sizeof face->looks);
}

static void choose_looks(painter *p, int number)
{
    const mari_far_face *face = &p->mesh->faces[number];
    const backdrop *behind = &p->backdrops[number];
    int look = behind->solid;
    float best = INFINITY;
    if (look == MARI_NONE) return;
    if (!face->patched) try_looks(p, number, behind->textured, &best);
    try_looks(p, number, (const int[]){look, look, look}, &best);
    for (int k = 0; k < 3; k++) {
        for (int at = p->firsts[face->points[k]]; at; at = p->nexts[at - 1]) {
            look = look_of_corner(p, at - 1);
            if (is_solid_look(p->far, look) && look != face->looks[0] &&
                suits(p->far, p->far->looks[look].material, behind)) {
                try_looks(p, number, (const int[]){look, look, look}, &best);
            }
        }
    }
}

/* Each face first chooses alone, and then with an eye to its neighbours. */
static void share_looks(painter *p)
{
    float error = 0.0f;
    for (int i = 0; i < p->mesh->face_count; i++) {
        choose_looks(p, i);
        error += error_with(p->far, &p->backdrops[i], p->mesh->faces[i].looks);
    }
    p->vertex_price = vertex_price * error / (float)mari_max_int(p->mesh->face_count, 1);
    for (int i = 0; i < 3 * p->mesh->face_count; i++) {
        if (p->backdrops[i / 3].pixels == 0) continue;
        int *first = &p->firsts[p->mesh->faces[i / 3].points[i % 3]];
        p->nexts[i] = *first;
        *first = i + 1;
    }
    for (int round = 0; round < sharing_rounds; round++) {
        for (int i = 0; i < p->mesh->face_count; i++) choose_looks(p, i);
    }
}

bool mari_far_paint(mari_vec3 (*normals)[3], bool *shown, mari_far *far, mari_far_mesh *mesh)
{
    mari_arena *arena = &far->baker->scratch;
    painter p = {.far = far,
                 .mesh = mesh,
                 .backdrops = MARI_NEW(arena, backdrop, mesh->face_count),
                 .firsts = MARI_NEW(arena, int, far->point_count),
                 .nexts = MARI_NEW(arena, int, 3 * mesh->face_count)};
    if (!mari_baker_check(far->baker)) return false;
    for (const mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
        for (int i = 0; i < view->width * view->height; i++) {
            int face = view->drawn[i].face;
            if (face != MARI_NONE &&
                fabsf(view->goal[i].depth - view->drawn[i].depth) < MARI_FAR_GAP)
                survey_pixel(&p.backdrops[face], normals[face], far, view, &mesh->faces[face], i);
        }
    }
    for (int i = 0; i < mesh->face_count; i++) {
        shown[i] = p.backdrops[i].pixels > 0;
        finish_survey(&p.backdrops[i], far, &mesh->faces[i]);
    }
    share_looks(&p);
    return true;
}
