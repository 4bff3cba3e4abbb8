/* Moving the points of a far level onto the pictures. A mesh whose points lie on the surface is
 * thinner than the surface: a limb of three sides loses a sixth of its width. */
#include "bake/far/far.h"

#include <string.h>

/* Each round looks at every second view. */
enum { rounds = 2 };
enum { view_step = 2 };

/* How strongly a pixel of a surface asks for the right depth. One of an outline weighs 1. */
static const float depth_weight = 0.1f;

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
            point->places[pose], mari_mat34_vector(far->turns[number][pose], point->offset));
    }
}

static void find_turns(mari_far *far, int number)
{
    mari_far_point *point = &far->points[number];
    float size = 1.0f;
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        mari_mat34 turn = mari_mesh_skin_matrix(
            point->mesh, point->source - point->mesh->first_vertex, far->palettes[pose]);
        if (pose == 0) size = mari_max(mari_vec3_length(mari_mat34_column(turn, 0)), 1e-12f);
        for (int i = 0; i < 12; i++) turn.m[i / 4][i % 4] /= size;
        far->turns[number][pose] = turn;
    }
    point->scale = size / far->pixel;
}

/* Asks the surface at the hit to move `distance` along a unit direction. */
static void add_pull(pull *pulls, const mari_far *far, const mari_far_view *view,
                     const mari_far_face *face, const mari_far_hit *hit, mari_vec3 direction,
                     float distance, float weight)
{
    for (int k = 0; k < 3; k++) {
        mari_vec3 d = mari_far_unturn(far, face->points[k], view->pose, direction);
        const float row[] = {d.x, d.y, d.z, distance}, share = weight * mari_far_share(hit, k);
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 4; j++) pulls[face->points[k]].m[i][j] += share * row[i] * row[j];
        }
    }
}

/* Whether the fine level has something at a place that is not far behind the depth. */
static bool is_filled(const mari_far_view *view, mari_vec2 from, mari_vec2 along, int steps,
                      float depth)
{
    float x = mari_clamp(from.x + (float)steps * along.x, 0.0f, (float)view->width - 1.0f);
    float y = mari_clamp(from.y + (float)steps * along.y, 0.0f, (float)view->height - 1.0f);
    return view->goal[(int)y * view->width + (int)x].depth < depth + MARI_FAR_GAP;
}

/* The pixels from the last one inside an outline to the last one inside the fine level's.
 * False if that has none within reach. */
static bool find_outline(int *distance, const mari_far_view *view, mari_vec2 from,
                         mari_vec2 outwards, float depth)
{
    bool inside = is_filled(view, from, outwards, 0, depth);
    for (int steps = 1; steps <= reach; steps++) {
        *distance = inside ? steps - 1 : -steps;
        if (is_filled(view, from, outwards, inside ? steps : -steps, depth) != inside) return true;
    }
    return false;
}

static void pull_at_pixel(pull *pulls, const mari_far *far, const mari_far_view *view,
                          const mari_far_mesh *mesh, int x, int y)
{
    int pixel = y * view->width + x, w = view->width;
    const mari_far_hit *hit = &view->drawn[pixel];
    const mari_far_face *face = &mesh->faces[hit->face];
    float behind = hit->depth + MARI_FAR_GAP, change = view->goal[pixel].depth - hit->depth;
    bool left = hit[-1].depth > behind, right = hit[1].depth > behind;
    bool below = hit[-w].depth > behind, above = hit[w].depth > behind;
    if (!(left || right || below || above)) {
        if ((x | y) % 2 || !(fabsf(change) < MARI_FAR_GAP)) return;
        mari_vec3 normal = view->samples[pixel].normal;
        add_pull(pulls, far, view, face, hit, normal, change * mari_vec3_dot(normal, view->away),
                 4.0f * depth_weight);
        return;
    }
    /* Sobel's operator gives the way out. */
    int rising = (hit[w + 1].depth > behind) - (hit[-w - 1].depth > behind);
    int falling = (hit[1 - w].depth > behind) - (hit[w - 1].depth > behind);
    mari_vec2 out = {(float)(2 * (right - left) + rising + falling),
                     (float)(2 * (above - below) + rising - falling)};
    float length = sqrtf(out.x * out.x + out.y * out.y);
    if (length == 0.0f) return;
    out = (mari_vec2){out.x / length, out.y / length};
    int distance;
    if (!find_outline(&distance, view, (mari_vec2){(float)x + 0.5f, (float)y + 0.5f}, out,
                      hit->depth))
        return;
    mari_vec3 direction =
        mari_vec3_add_scaled(mari_vec3_scale(view->right, out.x), view->up, out.y);
    add_pull(pulls, far, view, face, hit, direction, (float)distance, 1.0f);
}

static void pull_in_view(pull *pulls, const mari_far *far, const mari_far_view *view,
                         const mari_far_mesh *mesh)
{
    for (int y = 1; y < view->height - 1; y++) {
        for (int x = 1; x < view->width - 1; x++) {
            if (view->drawn[y * view->width + x].face != MARI_NONE)
                pull_at_pixel(pulls, far, view, mesh, x, y);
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
    pull *pulls = far->pulls;
    mari_far_holes *holes = MARI_NEW(&far->baker->scratch, mari_far_holes, mesh->face_count);
    if (!mari_baker_check(far->baker)) return false;
    for (int i = 0; i < mesh->point_count; i++) {
        int point = mesh->points[i];
        if (far->points[point].scale == 0.0f) find_turns(far, point);
    }
    for (int round = 0; round < rounds; round++) {
        for (int i = round % view_step; i < MARI_FAR_VIEWS; i += view_step) {
            mari_far_draw(far->views[i].drawn, holes, far, &far->views[i], mesh);
            pull_in_view(pulls, far, &far->views[i], mesh);
        }
        for (int i = 0; i < mesh->point_count; i++) {
            int point = mesh->points[i];
            step_point(far, point, pulls[point]);
            memset(&pulls[point], 0, sizeof *pulls);
        }
    }
    for (int i = 0; i < mesh->face_count; i++) judge_holes(far, &mesh->faces[i], holes[i]);
    for (int i = 0; i < MARI_FAR_VIEWS; i++)
        mari_far_draw(far->views[i].drawn, NULL, far, &far->views[i], mesh);
    return true;
}
