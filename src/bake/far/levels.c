/* The far levels one by one: how many triangles each gets, its vertices, and its error. */
#include "bake/far/far.h"

#include "math/elementary.h"

/* The triangles of the first and last levels, before hidden ones are left out. Far levels bring
 * their own vertices, which `vat` stores for every frame, so the first is kept small. */
enum { most_faces = 2600, fewest_faces = 100 };

/* Each level has at most this share of the triangles of the one before. */
static const float most_kept = 0.45f;

/* A level's error is the size of pixel at which its picture differs from the fine level's by this
 * much: the root of the mean square over the character, where black to white is 1. */
static const float unseen_difference = 0.1f;

/* Errors rise by at least this factor, so that every level is drawn at some distance. */
static const float least_growth = 1.25f;

/* Corners whose normals have a smaller cosine get a vertex each. */
static const float crease_cosine = 0.2f;

/* Every third picture is compared, at 1, 2, 4 and more of its pixels to one. */
enum { measured_step = 3, scale_count = 6 };

typedef struct far_level {
    mari_far_mesh mesh;
    mari_vec3 (*normals)[3];
    bool *shown;
} far_level;

/* ---- The error ---- */

/* Lit from above the viewer's left, so that wrong normals count. */
static mari_vec4 lit(const mari_far_view *view, mari_far_sample sample)
{
    mari_vec3 light = mari_vec3_sub(mari_vec3_sub(view->up, view->right), view->away);
    float brightness = 0.8f + 0.15f * mari_vec3_dot(light, sample.normal);
    return mari_vec4_make(mari_vec3_scale(sample.color, brightness), 1.0f);
}

static mari_vec4 drawn_color(const mari_far *far, const far_level *level, const mari_far_view *view,
                             const mari_far_hit *hit)
{
    if (hit->face == MARI_NONE || !level->shown[hit->face]) return (mari_vec4){0};
    const mari_far_face *face = &level->mesh.faces[hit->face];
    mari_vec3 normal = MARI_VEC3_ZERO;
    for (int k = 0; k < 3; k++) {
        mari_vec3 turned = mari_mat34_vector(far->points[face->points[k]].turns[view->pose],
                                             level->normals[hit->face][k]);
        normal = mari_vec3_add_scaled(normal, turned, mari_far_share(hit, k));
    }
    if (mari_far_is_back(far, view, face)) normal = mari_vec3_negate(normal);
    return lit(view, (mari_far_sample){mari_vec4_xyz(mari_far_color(far, face, hit)),
                                       mari_vec3_normalize(normal, MARI_AXIS_Y)});
}

/* The squared difference of two colours with their alpha multiplied in, over a background that is
 * any grey with equal chance. */
static float squared_difference(mari_vec4 change)
{
    mari_vec3 grey = {0.5f * change.w, 0.5f * change.w, 0.5f * change.w};
    mari_vec3 seen = mari_vec3_sub(mari_vec4_xyz(change), grey);
    return mari_vec3_dot(seen, seen) / 3.0f + change.w * change.w / 12.0f;
}

/* Adds the squared differences at each scale to `sums`, and returns the character's pixels. */
static int compare_view(float *sums, mari_vec4 *changes, const mari_far *far,
                        const far_level *level, const mari_far_view *view)
{
    int width = view->width, height = view->height, covered = 0;
    for (int i = 0; i < width * height; i++) {
        mari_vec4 drawn = drawn_color(far, level, view, &view->drawn[i]), goal = {0};
        if (view->goal[i].face != MARI_NONE) {
            goal = lit(view, view->samples[i]);
            covered++;
        }
        changes[i] =
            (mari_vec4){drawn.x - goal.x, drawn.y - goal.y, drawn.z - goal.z, drawn.w - goal.w};
        sums[0] += squared_difference(changes[i]);
    }
    for (int scale = 1; scale < scale_count; scale++) {
        mari_vec4 *out = changes;
        for (int y = 0; y < height; y += 2) {
            for (int x = 0; x < width; x += 2) {
                mari_vec4 sum = {0};
                for (int k = 0; k < 4; k++) {
                    if (x + k % 2 == width || y + k / 2 == height) continue;
                    mari_vec4 part = changes[(y + k / 2) * width + x + k % 2];
                    sum =
                        (mari_vec4){sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
                }
                sums[scale] += squared_difference(sum) / (float)(1 << 2 * scale);
                *out++ = sum;
            }
        }
        width = (width + 1) / 2;
        height = (height + 1) / 2;
    }
    return covered;
}

/* In pixels of the pictures. `changes` has room for the largest. */
static float measure_error(const mari_far *far, const far_level *level, mari_vec4 *changes)
{
    float sums[scale_count] = {0};
    int covered = 1;
    for (int i = 0; i < MARI_FAR_VIEWS; i += measured_step)
        covered += compare_view(sums, changes, far, level, &far->views[i]);
    float finer = 0.0f, size = 1.0f;
    for (int scale = 0; scale < scale_count; scale++) {
        float difference = sqrtf(sums[scale] / (float)covered);
        size = (float)(1 << scale);
        if (difference <= unseen_difference) {
            if (scale == 0) return size;
            return 0.5f * size * (1.0f + (finer - unseen_difference) / (finer - difference));
        }
        finer = difference;
    }
    return size;
}

/* ---- The vertices ---- */

static mari_fitted_vertex vertex_of(const mari_far *far, const mari_far_face *face, int corner)
{
    const mari_far_point *point = &far->points[face->points[corner]];
    const mari_far_look *look = &far->looks[face->looks[corner]];
    return (mari_fitted_vertex){.mesh = point->mesh,
                                .source = point->source - point->mesh->first_vertex,
                                .offset = mari_vec3_scale(point->offset, 1.0f / point->scale),
                                .material = look->material,
                                .uvs = look->uvs,
                                .color = look->color,
                                .scale = point->scale * far->pixel};
}

/* Corners share a vertex where they have one point and one look, and nearly one normal. */
static bool add_vertices(mari_fitted_level *added, const mari_far *far, const far_level *level)
{
    mari_arena *arena = &far->baker->scratch;
    int most = 3 * level->mesh.face_count;
    added->vertices = MARI_NEW(arena, mari_fitted_vertex, most);
    added->indices = MARI_NEW(arena, uint32_t, most);
    int *lasts = MARI_NEW(arena, int, far->point_count); /* each point's last vertex, plus one */
    int *earlier = MARI_NEW(arena, int, most), *looks = MARI_NEW(arena, int, most);
    if (!mari_baker_check(far->baker)) return false;
    for (int i = 0; i < most; i++) {
        if (!level->shown[i / 3]) continue;
        const mari_far_face *face = &level->mesh.faces[i / 3];
        mari_vec3 normal = level->normals[i / 3][i % 3];
        int *last = &lasts[face->points[i % 3]], at = *last - 1;
        for (; at != MARI_NONE; at = earlier[at]) {
            mari_vec3 other = added->vertices[at].normal;
            float least = crease_cosine * mari_vec3_length(normal) * mari_vec3_length(other);
            if (looks[at] == face->looks[i % 3] && mari_vec3_dot(normal, other) >= least) break;
        }
        if (at == MARI_NONE) {
            at = added->vertex_count++;
            added->vertices[at] = vertex_of(far, face, i % 3);
            looks[at] = face->looks[i % 3];
            earlier[at] = *last - 1;
            *last = at + 1;
        }
        added->vertices[at].normal = mari_vec3_add(added->vertices[at].normal, normal);
        added->indices[added->index_count++] = (uint32_t)at;
    }
    for (int i = 0; i < added->vertex_count; i++) {
        mari_fitted_vertex *vertex = &added->vertices[i];
        vertex->normal = mari_vec3_normalize(vertex->normal, vertex->mesh->normals[vertex->source]);
    }
    for (int i = 0, at = 0; i < most; i++) {
        if (level->shown[i / 3])
            level->normals[i / 3][i % 3] = added->vertices[added->indices[at++]].normal;
    }
    return true;
}

/* ---- The levels ---- */

static bool make_level(mari_fitted_level *made, mari_far *far, mari_far_mesh collapsed,
                       mari_vec4 *changes)
{
    mari_arena *arena = &far->baker->scratch;
    int count = collapsed.face_count;
    far_level level = {{count, collapsed.point_count,
                        MARI_COPY(arena, mari_far_face, collapsed.faces, count), collapsed.points},
                       mari_arena_alloc(arena, (size_t)count, sizeof *level.normals),
                       MARI_NEW(arena, bool, count)};
    *made = (mari_fitted_level){0};
    if (!mari_baker_check(far->baker) || !mari_far_fit(far, &level.mesh) ||
        !mari_far_paint(level.normals, level.shown, far, &level.mesh) ||
        !add_vertices(made, far, &level)) {
        return false;
    }
    made->error = far->pixel * measure_error(far, &level, changes);
    return true;
}

/* Fills `counts` for up to `most` of five levels in even ratios, and returns how many there are. */
static int plan_faces(int *counts, int most, int last_count)
{
    float count = mari_min(most_kept * (float)last_count, (float)most_faces);
    float ratio = mari_min(sqrtf(sqrtf((float)fewest_faces / count)), most_kept);
    int planned = 0;
    for (; planned < most && count > 0.75f * fewest_faces; planned++) {
        counts[planned] = (int)count;
        count *= ratio;
    }
    return planned;
}

bool mari_baker_fit_levels(mari_baker *baker, const mari_fit_request *request)
{
    int counts[MARI_BAKE_MAX_LEVELS], total = 0, pixels = 0;
    int planned = plan_faces(counts, request->most_levels, request->last_triangles);
    if (planned == 0) return true;
    for (int i = 0; i < planned; i++) total += counts[i];
    mari_far far = {.baker = baker};
    if (!mari_far_study(&far, request->indices, request->index_count, total)) return false;
    if (far.pixel == 0.0f) return true;
    for (int i = 0; i < MARI_FAR_VIEWS; i++)
        pixels = mari_max_int(pixels, far.views[i].width * far.views[i].height);
    mari_vec4 *changes = MARI_NEW(&baker->scratch, mari_vec4, pixels);
    mari_far_collapser *collapser = mari_far_collapser_begin(&far);
    if (!collapser || !mari_far_find_inks(&far, total)) return false;

    float last_error = request->last_error;
    for (int i = 0; i < planned; i++) {
        mari_fitted_level *made = &baker->fitted[baker->fitted_count];
        if (!make_level(made, &far, mari_far_collapse(collapser, counts[i]), changes)) return false;
        if (made->index_count == 0) break;
        if (made->vertex_count > baker->spare_vertices) continue;
        baker->spare_vertices -= made->vertex_count;
        last_error = made->error = mari_max(made->error, least_growth * last_error);
        baker->fitted_count++;
    }
    return true;
}
