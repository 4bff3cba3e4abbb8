/* Moving the points of a far level onto the pictures. A mesh whose points lie on the surface is
 * thinner than the surface: a limb of three sides loses a sixth of its width. */
#include "bake/far/far.h"

#include <string.h>

/* Each round looks at every second view. */
enum { view_step = 2, rounds = 2 };

/* A level with fewer faces has farther to go. It gets twice the rounds, and closes wide holes. */
enum { coarse_faces = 300 };

/* How strongly every fourth pixel of a surface asks for the right depth. One of an outline
 * weighs 1. */
static const float depth_weight = 0.4f;

/* What holds a point back: a share of all that pulls at it, and a number of pixels. */
static const float damping_share = 0.03f, least_damping = 3.0f;

/* Points step as if their neighbours moved with them, which falls short. */
static const float step_gain = 1.1f;

/* An outline is looked for this many pixels each way, and a point moves no farther in all. */
enum { reach = MARI_FAR_PIXELS / 16 };

/* The normal equations of one point's step, as a matrix whose last column is the right side. */
typedef mari_mat34 pull;

static void move_point(mari_far *far, int number)
{
    const mari_far_point *point = &far->points[number];
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        far->moved[number][pose] = mari_vec3_add(
            point->places[pose], mari_mat34_vector(point->turns[pose], point->offset));
    }
}

static bool find_turns(mari_far *far, int number)
{
    mari_far_point *point = &far->points[number];
    point->turns = MARI_NEW(&far->baker->scratch, mari_mat34, MARI_FAR_POSES);
    if (!mari_baker_check(far->baker)) return false;
    float size = 1.0f;
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        mari_mat34 turn = mari_mesh_skin_matrix(
            point->mesh, point->source - point->mesh->first_vertex, far->palettes[pose]);
        if (pose == 0) size = mari_max(mari_vec3_length(mari_mat34_column(turn, 0)), 1e-12f);
        for (int i = 0; i < 12; i++) turn.m[i / 4][i % 4] /= size;
        point->turns[pose] = turn;
    }
    point->scale = size / far->pixel;
    return true;
}

/* Asks the surface at a pixel to move `distance` along a unit direction. */
static void add_pull(const mari_far *far, const mari_far_view *view, const mari_far_mesh *mesh,
                     int pixel, mari_vec3 direction, float distance, float weight)
{
    const mari_far_hit *hit = &view->drawn[pixel];
    const mari_far_face *face = &mesh->faces[hit->face];
    for (int k = 0; k < 3; k++) {
        mari_vec3 d = mari_far_unturn(far, face->points[k], view->pose, direction);
        const float row[] = {d.x, d.y, d.z, distance}, share = weight * mari_far_share(hit, k);
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 4; j++)
                far->pulls[face->points[k]].m[i][j] += share * row[i] * row[j];
        }
    }
}

/* A pixel on the outline of a part, and the unit direction out of it. */
typedef struct outline {
    mari_vec2 at, out;
    float depth;
} outline;

/* By Sobel's operator. */
static bool find_outline(outline *found, const mari_far_hit *hits, int width, int x, int y)
{
    const mari_far_hit *hit = &hits[y * width + x];
    float behind = hit->depth + MARI_FAR_GAP;
    bool left = hit[-1].depth > behind, right = hit[1].depth > behind;
    bool below = hit[-width].depth > behind, above = hit[width].depth > behind;
    if (!(left | right | below | above)) return false;
    int rising = (hit[width + 1].depth > behind) - (hit[-width - 1].depth > behind);
    int falling = (hit[1 - width].depth > behind) - (hit[width - 1].depth > behind);
    mari_vec2 out = {(float)(2 * (right - left) + rising + falling),
                     (float)(2 * (above - below) + rising - falling)};
    float length = sqrtf(out.x * out.x + out.y * out.y);
    if (length == 0.0f) return false;
    *found =
        (outline){{(float)x + 0.5f, (float)y + 0.5f}, {out.x / length, out.y / length}, hit->depth};
    return true;
}

static int pixel_from(const mari_far_view *view, const outline *edge, int steps)
{
    float x = mari_clamp(edge->at.x + (float)steps * edge->out.x, 0.0f, (float)view->width - 1.0f);
    float y = mari_clamp(edge->at.y + (float)steps * edge->out.y, 0.0f, (float)view->height - 1.0f);
    return (int)y * view->width + (int)x;
}

/* Finds where the part ends in another picture: the steps outwards to its last pixel there. */
static bool match_outline(int *distance, const mari_far_view *view, const mari_far_hit *other,
                          const outline *edge)
{
    float behind = edge->depth + MARI_FAR_GAP;
    bool inside = other[pixel_from(view, edge, 0)].depth < behind;
    for (int steps = 1; steps <= reach; steps++) {
        *distance = inside ? steps - 1 : -steps;
        if ((other[pixel_from(view, edge, inside ? steps : -steps)].depth < behind) != inside)
            return true;
    }
    return false;
}

static void pull_outwards(const mari_far *far, const mari_far_view *view, const mari_far_mesh *mesh,
                          const outline *edge, int pixel, int distance)
{
    mari_vec3 out =
        mari_vec3_add_scaled(mari_vec3_scale(view->right, edge->out.x), view->up, edge->out.y);
    add_pull(far, view, mesh, pixel, out, (float)distance, 1.0f);
}

/* Each outline of the level is pulled to the nearest of the goal. Each of the goal that the level
 * falls short of by over a pixel pulls too, or nothing would notice a tip that is lost. */
static void pull_at_pixel(const mari_far *far, const mari_far_view *view, const mari_far_mesh *mesh,
                          int x, int y)
{
    int pixel = y * view->width + x, distance;
    float change = view->goal[pixel].depth - view->drawn[pixel].depth;
    outline edge;
    if (change < -MARI_FAR_GAP && find_outline(&edge, view->goal, view->width, x, y) &&
        match_outline(&distance, view, view->drawn, &edge) && distance < -1) {
        pull_outwards(far, view, mesh, &edge, pixel_from(view, &edge, distance), -distance);
    }
    if (view->drawn[pixel].face == MARI_NONE) return;
    if (find_outline(&edge, view->drawn, view->width, x, y)) {
        /* Where the goal goes on out of reach, this is the rim of a hole that should close. */
        bool matches = match_outline(&distance, view, view->goal, &edge);
        if (matches || (distance > 0 && mesh->face_count < coarse_faces))
            pull_outwards(far, view, mesh, &edge, pixel, distance);
    } else if ((x | y) % 2 == 0 && fabsf(change) < MARI_FAR_GAP) {
        mari_vec3 normal = view->samples[pixel].normal;
        add_pull(far, view, mesh, pixel, normal, change * mari_vec3_dot(normal, view->away),
                 depth_weight);
    }
}

static void pull_in_view(const mari_far *far, const mari_far_view *view, const mari_far_mesh *mesh)
{
    for (int y = 1; y < view->height - 1; y++) {
        const mari_far_hit *goal = &view->goal[y * view->width],
                           *drawn = &view->drawn[y * view->width];
        for (int x = 1; x < view->width - 1; x++) {
            if (goal[x].face != MARI_NONE || drawn[x].face != MARI_NONE)
                pull_at_pixel(far, view, mesh, x, y);
        }
    }
}

static void step_point(mari_far *far, int number, pull equations)
{
    float trace = equations.m[0][0] + equations.m[1][1] + equations.m[2][2];
    if (!(trace > 0.0f)) return;
    for (int i = 0; i < 3; i++) equations.m[i][i] += damping_share * trace + least_damping;
    /* The inverse takes the origin to the place that the matrix takes to zero. */
    mari_vec3 back = mari_mat34_translation(mari_mat34_inverse(equations));
    mari_vec3 *offset = &far->points[number].offset;
    if (!mari_vec3_is_finite(back)) return;
    *offset = mari_vec3_limit(mari_vec3_add_scaled(*offset, back, -step_gain), reach);
    move_point(far, number);
}

/* A large face spans more of its texture than the faces that it replaces, and may meet holes that
 * the model never showed. */
static void judge_holes(const mari_far *far, mari_far_face *face, mari_far_holes holes)
{
    if (!face->holed) return;
    bool blended = mari_far_surface(far, face)->alpha_mode == MARI_ALPHA_BLEND;
    face->patched = !blended && holes.wrong > holes.right;
    face->holed = !face->patched && holes.right + holes.wrong > 0;
}

bool mari_far_fit(mari_far *far, mari_far_mesh *mesh)
{
    mari_far_holes *holes = MARI_NEW(&far->baker->scratch, mari_far_holes, mesh->face_count);
    if (!mari_baker_check(far->baker)) return false;
    for (int i = 0; i < mesh->point_count; i++) {
        int point = mesh->points[i];
        if (!far->points[point].turns && !find_turns(far, point)) return false;
    }
    for (int round = 0; round < (mesh->face_count < coarse_faces ? 2 * rounds : rounds); round++) {
        for (int i = round % view_step; i < MARI_FAR_VIEWS; i += view_step) {
            mari_far_draw(far->views[i].drawn, holes, far, &far->views[i], mesh);
            pull_in_view(far, &far->views[i], mesh);
        }
        for (int i = 0; i < mesh->point_count; i++) {
            int point = mesh->points[i];
            step_point(far, point, far->pulls[point]);
            memset(&far->pulls[point], 0, sizeof(pull));
        }
    }
    for (int i = 0; i < mesh->face_count; i++) judge_holes(far, &mesh->faces[i], holes[i]);
    for (int i = 0; i < MARI_FAR_VIEWS; i++)
        mari_far_draw(far->views[i].drawn, NULL, far, &far->views[i], mesh);
    return true;
}
