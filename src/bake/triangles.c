/* The triangles of the merged mesh: sorted into passes, simplified into levels of detail, and
 * ordered for the GPU's caches. */
#include "bake/baker.h"

#include "base/sort.h"
#include "math/geometry.h"
#include <meshoptimizer.h>
#include <string.h>

/* What the second level may differ by, as a share of the model's size, and how that grows. */
static const float first_error_share = 0.0012f, error_growth = 2.8f;

/* The levels that keep the avatar's vertices. The far ones follow, and are made from the last. */
enum { shared_levels = 3 };

/* From this level on, what clothes cover is left out, since it would poke through them. */
enum { first_bare_level = 2 };

/* A triangle with a longer edge, as a share of the model's size, may show between its corners. */
static const float longest_covered_edge = 0.08f;

/* An outline thinner than this share of a level's error is not seen where the level is drawn. */
static const float thinnest_outline = 0.2f;

/* A level that keeps more of the last one's triangles is not worth its draw call. */
static const float most_kept = 0.8f;

/* Simplification sees only positions, and would run one triangle across a straight elbow. It is
 * shown the model with every joint bent by this many radians. */
static const float joint_bend = 0.25f;

/* One material of one mesh. Its indices count from its own first vertex. */
typedef struct piece {
    int number;
    mari_bake_pass pass;
    int queue;
    bool outlined, mirrored;
    int first_vertex, vertex_count; /* in the avatar */
    uint32_t *indices[shared_levels];
    int index_counts[shared_levels];
    float errors[shared_levels];
    uint32_t *uncovered;
    int uncovered_count;
    mari_vec3 *points; /* scratch memory: three for each vertex */
} piece;

typedef struct piece_list {
    int count, level_count;
    piece *pieces;
    mari_vec3 *bent; /* for every avatar vertex, as is the next */
    const mari_layering *layering;
    float size;
    bool kept[shared_levels];
} piece_list;

static mari_bake_pass pass_of(const mari_material *material)
{
    if (material->alpha_mode != MARI_ALPHA_BLEND) return MARI_PASS_OPAQUE;
    return material->mtoon.blend_writes_depth ? MARI_PASS_BLEND_DEPTH : MARI_PASS_BLEND;
}

/* Within a pass. Cut-outs follow the opaque materials. */
static int queue_of(const mari_material *material)
{
    return pass_of(material) == MARI_PASS_OPAQUE ? material->alpha_mode == MARI_ALPHA_MASK
                                                 : material->mtoon.render_queue_offset;
}

static int compare_pieces(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    if (a->pass != b->pass) return (int)a->pass - (int)b->pass;
    if (a->queue != b->queue) return a->queue < b->queue ? -1 : 1;
    return a->number - b->number;
}

static bool fill_piece(piece *filled, mari_baker *baker, const mari_mesh *mesh,
                       const mari_mesh_part *part)
{
    const mari_avatar *avatar = baker->avatar;
    const mari_material *material = &avatar->materials[part->material];
    filled->pass = pass_of(material);
    filled->queue = queue_of(material);
    filled->outlined = mari_material_has_outline(material);
    filled->mirrored = mari_avatar_mirrors_mesh(avatar, mesh);
    filled->first_vertex = mesh->first_vertex + part->first_vertex;
    filled->vertex_count = part->vertex_count;
    filled->index_counts[0] = part->index_count;
    for (int level = 0; level < mari_min_int(baker->options.level_count, shared_levels); level++) {
        filled->indices[level] = MARI_NEW(&baker->scratch, uint32_t, part->index_count);
    }
    filled->uncovered = MARI_NEW(&baker->scratch, uint32_t, part->index_count);
    filled->points = MARI_NEW(&baker->scratch, mari_vec3, 3 * part->vertex_count);
    if (!mari_baker_check(baker)) return false;
    for (int i = 0; i < part->index_count; i++) {
        filled->indices[0][i] = mesh->indices[part->first_index + i] - (uint32_t)part->first_vertex;
    }
    return true;
}

static bool list_pieces(piece_list *list, mari_baker *baker)
{
    const mari_avatar *avatar = baker->avatar;
    int most = 0;
    for (int i = 0; i < avatar->mesh_count; i++) most += avatar->meshes[i].part_count;
    list->pieces = MARI_NEW(&baker->scratch, piece, most);
    if (!mari_baker_check(baker)) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int part = 0; mari_baker_shows(mesh) && part < mesh->part_count; part++) {
            piece *added = &list->pieces[list->count];
            added->number = list->count++;
            if (!fill_piece(added, baker, mesh, &mesh->parts[part])) return false;
        }
    }
    mari_sort(list->pieces, (size_t)list->count, sizeof(piece), compare_pieces);
    return true;
}

static bool study_model(piece_list *list, mari_baker *baker)
{
    const mari_avatar *avatar = baker->avatar;
    list->bent = MARI_NEW(&baker->scratch, mari_vec3, avatar->vertex_count);
    mari_vec3 *normals = MARI_NEW(&baker->scratch, mari_vec3, avatar->vertex_count);
    if (!mari_baker_check(baker)) return false;
    mari_take *pose = mari_take_create(avatar, "", 1, 1.0f, baker->error);
    if (!pose) return false;
    size_t count = (size_t)avatar->vertex_count;
    mari_deformer_run(list->bent, normals, baker->deformer, 0, pose, 0);
    list->size = meshopt_simplifyScale(&list->bent->x, count, sizeof(mari_vec3));
    list->layering = mari_baker_find_layering(baker, list->bent, normals, list->size);

    mari_vec3 oblique = mari_vec3_normalize((mari_vec3){1.0f, 1.0f, 1.0f}, MARI_AXIS_X);
    mari_quat bend = mari_quat_from_axis_angle(oblique, joint_bend);
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
        pose->locals[joint].rotation = mari_quat_mul(pose->locals[joint].rotation, bend);
    }
    mari_deformer_run(list->bent, NULL, baker->deformer, 0, pose, 0);
    mari_take_destroy(pose);
    return list->layering != NULL;
}

static void list_uncovered(piece *stripped, const piece_list *list)
{
    const mari_layering *layering = list->layering + stripped->first_vertex;
    const mari_vec3 *positions = list->bent + stripped->first_vertex;
    for (int i = 0; i < stripped->index_counts[0]; i += 3) {
        const uint32_t *corners = stripped->indices[0] + i;
        bool hidden = true;
        for (int k = 0; k < 3; k++) {
            float edge = mari_vec3_distance(positions[corners[k]], positions[corners[(k + 1) % 3]]);
            hidden &= layering[corners[k]].covered && edge < longest_covered_edge * list->size;
        }
        if (hidden) continue;
        memcpy(stripped->uncovered + stripped->uncovered_count, corners, 3 * sizeof *corners);
        stripped->uncovered_count += 3;
    }
}

/* Copies the piece's positions, and returns their count. A vertex that
 * could cross a layer close to it is pinned: meshoptimizer leaves alone a place that three vertices
 * share, so it is listed twice more. */
static size_t list_points(piece *pinned, const piece_list *list, int level)
{
    size_t count = (size_t)pinned->vertex_count;
    memcpy(pinned->points, list->bent + pinned->first_vertex, count * sizeof(mari_vec3));
    for (int i = 0; i < pinned->vertex_count; i++) {
        mari_layering layers = list->layering[pinned->first_vertex + i];
        if (!(level < first_bare_level ? layers.close : layers.close_when_bare)) continue;
        pinned->points[count++] = pinned->points[i];
        pinned->points[count++] = pinned->points[i];
    }
    return count;
}

static void simplify(piece *simplified, const piece_list *list, int level, float allowed)
{
    const mari_vec3 *positions = simplified->points;
    bool bare = level >= first_bare_level;
    const uint32_t *whole = bare ? simplified->uncovered : simplified->indices[0];
    uint32_t *out = simplified->indices[level];
    size_t whole_count = (size_t)(bare ? simplified->uncovered_count : simplified->index_counts[0]);
    size_t vertices = list_points(simplified, list, level), stride = sizeof *positions;
    float size = meshopt_simplifyScale(&positions->x, vertices, stride), error = 0.0f;
    if (whole_count == 0 || !(size > 0.0f) || !isfinite(size)) return;
    size_t count = meshopt_simplify(out, whole, whole_count, &positions->x, vertices, stride, 0,
                                    mari_min(allowed / size, 1.0f), 0, &error);
    simplified->index_counts[level] = (int)count;
    simplified->errors[level] = mari_min(error * size, allowed);
}

static void prepare_piece(void *context, int index, int worker)
{
    (void)worker;
    const piece_list *list = context;
    piece *prepared = &list->pieces[index];
    float allowed = list->size * first_error_share;
    if (list->level_count > first_bare_level) list_uncovered(prepared, list);
    for (int level = 1; level < list->level_count; level++) {
        simplify(prepared, list, level, allowed);
        allowed *= error_growth;
    }
    /* Blended triangles stay in the order in which their author layered them. */
    for (int level = 0; prepared->pass == MARI_PASS_OPAQUE && level < list->level_count; level++) {
        meshopt_optimizeVertexCache(prepared->indices[level], prepared->indices[level],
                                    (size_t)prepared->index_counts[level],
                                    (size_t)prepared->vertex_count);
    }
}

static size_t count_indices(const piece_list *list, int level, bool outlined_only)
{
    size_t count = 0;
    for (const piece *at = list->pieces; at < list->pieces + list->count; at++) {
        if (at->outlined || !outlined_only) count += (size_t)at->index_counts[level];
    }
    return count;
}

static void choose_levels(piece_list *list)
{
    size_t last = 0;
    for (int level = 0; level < list->level_count; level++) {
        size_t count = count_indices(list, level, false);
        list->kept[level] = level == 0 || (count > 0 && (float)count < most_kept * (float)last);
        if (list->kept[level]) last = count;
    }
}

/* ---- The far levels ---- */

static bool fit_levels(mari_baker *baker, const piece_list *list)
{
    if (baker->options.level_count <= list->level_count) return true;
    mari_fit_request request = {.most_levels = baker->options.level_count};
    for (int level = 0; level < list->level_count; level++) {
        if (!list->kept[level]) continue;
        request.most_levels--;
        request.last_triangles = (int)(count_indices(list, level, false) / 3);
        for (int i = 0; i < list->count; i++)
            request.last_error = mari_max(request.last_error, list->pieces[i].errors[level]);
    }
    uint32_t *indices =
        MARI_NEW(&baker->scratch, uint32_t, count_indices(list, shared_levels - 1, false));
    if (!mari_baker_check(baker)) return false;
    for (const piece *at = list->pieces; at < list->pieces + list->count; at++) {
        for (int i = 0; i < at->index_counts[shared_levels - 1]; i++) {
            indices[request.index_count++] =
                (uint32_t)at->first_vertex +
                at->indices[shared_levels - 1][mari_triangle_corner(i, at->mirrored)];
        }
    }
    request.indices = indices;
    return mari_baker_fit_levels(baker, &request);
}

static const mari_material *material_at(const mari_baker *baker, const mari_fitted_level *level,
                                        int index)
{
    return &baker->avatar->materials[level->vertices[level->indices[index]].material];
}

/* Orders the triangles as pieces are ordered, and the vertices by their first use. */
static bool order_fitted(mari_baker *baker, mari_fitted_level *level)
{
    typedef struct ranked {
        piece rank; /* first, for compare_pieces */
        uint32_t corners[3];
    } ranked;
    int count = level->index_count / 3, opaque = 0;
    ranked *triangles = MARI_NEW(&baker->scratch, ranked, count);
    if (!mari_baker_check(baker)) return false;
    for (int i = 0; i < count; i++) {
        const mari_material *material = material_at(baker, level, 3 * i);
        triangles[i].rank =
            (piece){.number = i, .pass = pass_of(material), .queue = queue_of(material)};
        memcpy(triangles[i].corners, &level->indices[3 * i], sizeof triangles[i].corners);
        opaque += triangles[i].rank.pass == MARI_PASS_OPAQUE;
    }
    mari_sort(triangles, (size_t)count, sizeof *triangles, compare_pieces);
    for (int i = 0, first = 0; i < count; i++) {
        memcpy(&level->indices[3 * i], triangles[i].corners, sizeof triangles[i].corners);
        if (i >= opaque ||
            (i + 1 < opaque && triangles[i + 1].rank.queue == triangles[i].rank.queue))
            continue;
        uint32_t *run = &level->indices[3 * first];
        meshopt_optimizeVertexCache(run, run, 3 * (size_t)(i + 1 - first),
                                    (size_t)level->vertex_count);
        first = i + 1;
    }
    meshopt_optimizeVertexFetch(level->vertices, level->indices, (size_t)level->index_count,
                                level->vertices, (size_t)level->vertex_count,
                                sizeof *level->vertices);
    return true;
}

/* ---- The bake's arrays ---- */

/* In the order of first use, so that fetches of vertices and their frames run forwards. */
static bool number_vertices(mari_baker *baker, const piece_list *list)
{
    mari_bake *bake = baker->bake;
    for (int i = 0; i < baker->fitted_count; i++) {
        if (!order_fitted(baker, &baker->fitted[i])) return false;
        bake->fitted_count += baker->fitted[i].vertex_count;
    }
    int *slots = baker->vertex_slots = MARI_NEW(&baker->scratch, int, baker->avatar->vertex_count);
    bake->vertex_sources = MARI_NEW(
        &bake->arena, uint32_t, (size_t)baker->avatar->vertex_count + (size_t)bake->fitted_count);
    mari_bake_tether *tether = bake->tethers =
        MARI_NEW(&bake->arena, mari_bake_tether, bake->fitted_count);
    if (!mari_baker_check(baker)) return false;
    for (int i = 0; i < baker->avatar->vertex_count; i++) slots[i] = MARI_NONE;
    for (const piece *at = list->pieces; at < list->pieces + list->count; at++) {
        for (int i = 0; i < at->index_counts[0]; i++) {
            uint32_t source = (uint32_t)at->first_vertex + at->indices[0][i];
            if (slots[source] != MARI_NONE) continue;
            slots[source] = bake->mesh.vertex_count;
            bake->vertex_sources[bake->mesh.vertex_count++] = source;
        }
    }
    for (int i = 0; i < baker->fitted_count; i++) {
        mari_fitted_level *level = &baker->fitted[i];
        level->first_slot = bake->mesh.vertex_count;
        for (int k = 0; k < level->vertex_count; k++) {
            int source = level->vertices[k].mesh->first_vertex + level->vertices[k].source;
            bake->vertex_sources[bake->mesh.vertex_count++] = (uint32_t)source;
            *tether++ = (mari_bake_tether){slots[source], level->vertices[k].scale};
        }
    }
    return true;
}

static void append_index(mari_bake_mesh *mesh, int vertex)
{
    if (mesh->index_size == 2) {
        ((uint16_t *)mesh->indices)[mesh->index_count++] = (uint16_t)vertex;
    } else {
        ((uint32_t *)mesh->indices)[mesh->index_count++] = (uint32_t)vertex;
    }
}

static void append_piece(mari_baker *baker, const piece *added, int level)
{
    const int *slots = baker->vertex_slots + added->first_vertex;
    for (int i = 0; i < added->index_counts[level]; i++) {
        append_index(&baker->bake->mesh,
                     slots[added->indices[level][mari_triangle_corner(i, added->mirrored)]]);
    }
}

static void append_level(mari_baker *baker, const piece_list *list, int level)
{
    mari_bake_mesh *mesh = &baker->bake->mesh;
    mari_bake_level *added = &mesh->levels[mesh->level_count++];
    if (level > 0) added->error = added[-1].error;
    for (mari_bake_pass pass = 0; pass < MARI_PASS_COUNT; pass++) {
        int first = mesh->index_count;
        for (const piece *at = list->pieces; at < list->pieces + list->count; at++) {
            if (pass == MARI_PASS_OUTLINE ? !at->outlined : at->pass != pass) continue;
            append_piece(baker, at, level);
            added->error = mari_max(added->error, at->errors[level]);
        }
        added->passes[pass] = (mari_bake_range){first, mesh->index_count - first};
    }
}

/* The outline of a folded face would fill it with ink, so a far level has only wide ones. */
static bool shows_outline(const mari_material *material, float error)
{
    return mari_material_has_outline(material) &&
           (material->mtoon.outline_mode != MARI_OUTLINE_WORLD ||
            material->mtoon.outline_width >= thinnest_outline * error);
}

static void append_fitted(mari_baker *baker, const mari_fitted_level *level)
{
    mari_bake_mesh *mesh = &baker->bake->mesh;
    mari_bake_level *added = &mesh->levels[mesh->level_count++];
    added->error = level->error;
    for (mari_bake_pass pass = 0; pass < MARI_PASS_COUNT; pass++) {
        int first = mesh->index_count;
        for (int i = 0; i < level->index_count; i++) {
            const mari_material *material = material_at(baker, level, i);
            if (pass == MARI_PASS_OUTLINE ? shows_outline(material, level->error)
                                          : pass_of(material) == pass)
                append_index(mesh, level->first_slot + (int)level->indices[i]);
        }
        added->passes[pass] = (mari_bake_range){first, mesh->index_count - first};
    }
}

/* The clips may be scaled, and errors are seen at the largest of their sizes. */
static float largest_scale(const mari_baker *baker)
{
    float largest = baker->bake->clip_count == 0 ? 1.0f : 0.0f;
    for (int i = 0; i < baker->bake->clip_count; i++)
        largest = mari_max(largest, baker->takes[i]->placement.scale.y);
    return largest;
}

static bool append_levels(mari_baker *baker, const piece_list *list)
{
    size_t total = 0;
    for (int level = 0; level < list->level_count; level++) {
        if (list->kept[level])
            total += count_indices(list, level, false) + count_indices(list, level, true);
    }
    for (int i = 0; i < baker->fitted_count; i++) total += 2 * (size_t)baker->fitted[i].index_count;
    if (total > INT32_MAX) {
        return mari_fail(baker->error, MARI_ERROR_LIMIT,
                         "the model has too many triangles; bake fewer levels of detail");
    }
    mari_bake_mesh *mesh = &baker->bake->mesh;
    /* WebGL 2 takes the index 65,535 to mean the end of a strip. */
    mesh->index_size = mesh->vertex_count > UINT16_MAX ? 4 : 2;
    mesh->indices = mari_arena_alloc(&baker->bake->arena, total, (size_t)mesh->index_size);
    if (!mari_baker_check(baker)) return false;
    for (int level = 0; level < list->level_count; level++) {
        if (list->kept[level]) append_level(baker, list, level);
    }
    for (int i = 0; i < baker->fitted_count; i++) append_fitted(baker, &baker->fitted[i]);
    for (int i = 0; i < mesh->level_count; i++) mesh->levels[i].error *= largest_scale(baker);
    return true;
}

bool mari_baker_add_triangles(mari_baker *baker)
{
    piece_list list = {.level_count = mari_min_int(baker->options.level_count, shared_levels)};
    if (!list_pieces(&list, baker) || (list.level_count > 1 && !study_model(&list, baker))) {
        return false;
    }
    mari_workers_for(baker->workers, list.count, prepare_piece, &list);
    choose_levels(&list);
    return fit_levels(baker, &list) && number_vertices(baker, &list) && append_levels(baker, &list);
}
