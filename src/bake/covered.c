/* Finding the skin under clothes. Coarse levels of detail move both by more than the gap between
 * them, so they must leave the skin out. A vertex is covered when a short ray along its normal
 * meets a solid triangle of another material that hangs from much the same bones: a boot covers a
 * shin, but a skirt or long hair may swing away. */
#include "bake/baker.h"

#include "asset/bake_decode.h"
#include "math/geometry.h"
#include "support/threads.h"

/* The grid divides the model's longest side into this many cells, and a ray runs for three. */
enum { grid_side = 128, ray_cells = 3 };

/* Larger triangles cover nothing, and a model with more entries than this is left as it is. */
enum { most_cells_a_triangle = 1000, most_entries = 1 << 25 };

enum { vertices_a_job = 1024 };

static const float least_shared_weight = 0.6f;

typedef struct cover {
    const mari_mesh *mesh;
    const uint32_t *corners;
    int material;
} cover;

typedef struct cell {
    int x, y, z;
} cell;

typedef struct search {
    const mari_baker *baker;
    const mari_vec3 *positions, *normals;
    mari_vec3 origin;
    float cell_size;
    cell last;
    int cover_count;
    cover *covers;
    int *starts, *entries; /* the covers of cell `i` are entries[starts[i]] up to the next start */
    bool *covered;
    const mari_mesh *mesh; /* and the part of it being searched */
    const mari_mesh_part *part;
} search;

/* ---- The grid ---- */

static cell cell_at(const search *grid, mari_vec3 point)
{
    mari_vec3 at = mari_vec3_scale(mari_vec3_sub(point, grid->origin), 1.0f / grid->cell_size);
    return (cell){(int)mari_clamp(at.x, 0.0f, (float)grid->last.x),
                  (int)mari_clamp(at.y, 0.0f, (float)grid->last.y),
                  (int)mari_clamp(at.z, 0.0f, (float)grid->last.z)};
}

static int number_of(const search *grid, cell at)
{
    return (at.z * (grid->last.y + 1) + at.y) * (grid->last.x + 1) + at.x;
}

static mari_vec3 corner_of(const search *grid, const cover *triangle, int corner)
{
    return grid->positions[(uint32_t)triangle->mesh->first_vertex + triangle->corners[corner]];
}

/* Counts the cover in each cell of its box or, once there are entries, files it there. */
static int visit_cells(search *grid, int index)
{
    const cover *triangle = &grid->covers[index];
    mari_vec3 a = corner_of(grid, triangle, 0), b = corner_of(grid, triangle, 1);
    mari_vec3 c = corner_of(grid, triangle, 2);
    cell low = cell_at(grid, mari_vec3_min(a, mari_vec3_min(b, c)));
    cell high = cell_at(grid, mari_vec3_max(a, mari_vec3_max(b, c)));
    int wide = high.x - low.x + 1, tall = high.y - low.y + 1;
    int count = wide * tall * (high.z - low.z + 1);
    if (count > most_cells_a_triangle) return 0;
    for (int i = 0; i < count; i++) {
        cell at = {low.x + i % wide, low.y + i / wide % tall, low.z + i / wide / tall};
        int *start = &grid->starts[number_of(grid, at)];
        if (grid->entries) {
            grid->entries[--*start] = index;
        } else {
            ++*start;
        }
    }
    return count;
}

static bool can_cover(const mari_bake_material *material)
{
    const mari_mtoon *toon = &material->surface.mtoon;
    bool holes_move = toon->uv_scroll_speed.x != 0.0f || toon->uv_scroll_speed.y != 0.0f ||
                      toon->uv_rotation_speed != 0.0f ||
                      material->driven[MARI_MATERIAL_BASE_COLOR] != MARI_NONE ||
                      material->driven[MARI_MATERIAL_UV_TRANSFORM] != MARI_NONE;
    return material->surface.alpha_mode == MARI_ALPHA_OPAQUE ||
           (material->surface.alpha_mode == MARI_ALPHA_MASK && !holes_move);
}

/* What morphs may open, as a mouth does, neither covers nor is covered. */
static bool takes_part(const mari_mesh *mesh)
{
    return mari_baker_shows(mesh) && mesh->morph_count == 0;
}

static void list_covers(search *grid, const mari_mesh *mesh)
{
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!can_cover(&grid->baker->bake->materials[part->material])) continue;
        for (int i = 0; i < part->index_count; i += 3) {
            grid->covers[grid->cover_count++] =
                (cover){mesh, mesh->indices + part->first_index + i, part->material};
        }
    }
}

/* Leaves `entries` NULL when the arena refuses or there would be too many. */
static void fill_grid(search *grid, mari_arena *arena)
{
    const mari_avatar *avatar = grid->baker->avatar;
    mari_vec3 far = grid->origin = grid->positions[0];
    for (int i = 0; i < avatar->vertex_count; i++) {
        grid->origin = mari_vec3_min(grid->origin, grid->positions[i]);
        far = mari_vec3_max(far, grid->positions[i]);
    }
    grid->last = (cell){grid_side, grid_side, grid_side};
    grid->last = cell_at(grid, far);
    int cell_count = number_of(grid, grid->last) + 1;
    size_t triangles = 0;
    for (int i = 0; i < avatar->mesh_count; i++)
        triangles += (size_t)avatar->meshes[i].index_count / 3;
    grid->covers = MARI_NEW(arena, cover, triangles);
    grid->starts = MARI_NEW(arena, int, cell_count + 1);
    if (!grid->covers || !grid->starts) return;

    for (int i = 0; i < avatar->mesh_count; i++) {
        if (takes_part(&avatar->meshes[i])) list_covers(grid, &avatar->meshes[i]);
    }
    int total = 0;
    for (int i = 0; i < grid->cover_count; i++) {
        total += visit_cells(grid, i);
        if (total > most_entries) return;
    }
    for (int i = 1; i <= cell_count; i++) grid->starts[i] += grid->starts[i - 1];
    grid->entries = MARI_NEW(arena, int, total);
    for (int i = 0; grid->entries && i < grid->cover_count; i++) visit_cells(grid, i);
}

/* ---- The rays ---- */

/* Möller and Trumbore's test, for a ray that leaves through the triangle's front. */
static bool meets(float shares[3], const search *grid, const cover *triangle, mari_vec3 from,
                  mari_vec3 ray)
{
    mari_vec3 a = corner_of(grid, triangle, 0);
    mari_vec3 along = mari_vec3_sub(corner_of(grid, triangle, 1), a);
    mari_vec3 across = mari_vec3_sub(corner_of(grid, triangle, 2), a);
    mari_vec3 face = mari_vec3_cross(along, across), offset = mari_vec3_sub(a, from);
    float facing = mari_vec3_dot(face, ray), depth = mari_vec3_dot(face, offset);
    if (!(depth > 1e-3f * facing && depth < facing)) return false;
    mari_vec3 sweep = mari_vec3_cross(ray, offset);
    shares[1] = mari_vec3_dot(sweep, across) / -facing;
    shares[2] = mari_vec3_dot(sweep, along) / facing;
    shares[0] = 1.0f - shares[1] - shares[2];
    return mari_min(shares[0], mari_min(shares[1], shares[2])) > -1e-4f;
}

static bool is_solid(const mari_bake *bake, const cover *triangle, const float shares[3])
{
    const mari_material *material = &bake->materials[triangle->material].surface;
    if (material->alpha_mode == MARI_ALPHA_OPAQUE) return true;
    const mari_texture_use *use = &material->slots[MARI_SLOT_BASE];
    const mari_vec2 *uvs = triangle->mesh->uvs[use->uv_set];
    mari_vec2 uv = {0.0f, 0.0f};
    for (int i = 0; uvs && i < 3; i++) {
        uv.x += shares[i] * uvs[triangle->corners[i]].x;
        uv.y += shares[i] * uvs[triangle->corners[i]].y;
    }
    float alpha = (float)mari_bake_texel(bake, use, uv)[3] / 255.0f;
    return alpha * material->base_color.w >= material->alpha_cutoff;
}

/* How much of the vertex's weight lies on joints that carry the cover too. */
static float shared_weight(const search *grid, int vertex, const cover *triangle,
                           const float shares[3])
{
    const mari_bind *binds = grid->baker->avatar->binds;
    const mari_mesh *own = grid->mesh, *other = triangle->mesh;
    float shared = 0.0f;
    for (int i = vertex * own->influence_count; i < (vertex + 1) * own->influence_count; i++) {
        float theirs = 0.0f;
        for (int k = 0; k < 3 * other->influence_count; k++) {
            int at = (int)triangle->corners[k % 3] * other->influence_count + k / 3;
            if (binds[other->binds[at]].joint != binds[own->binds[i]].joint) continue;
            theirs += shares[k % 3] * other->weights[at];
        }
        shared += mari_min(own->weights[i], theirs);
    }
    return shared;
}

static bool is_covered(const search *grid, int vertex)
{
    mari_vec3 from = grid->positions[grid->mesh->first_vertex + vertex];
    mari_vec3 ray = mari_vec3_scale(grid->normals[grid->mesh->first_vertex + vertex],
                                    ray_cells * grid->cell_size);
    const int steps = 4 * ray_cells;
    for (int step = 0, last = MARI_NONE; step <= steps; step++) {
        mari_vec3 point = mari_vec3_add_scaled(from, ray, (float)step / (float)steps);
        int number = number_of(grid, cell_at(grid, point));
        for (int i = grid->starts[number]; number != last && i < grid->starts[number + 1]; i++) {
            const cover *triangle = &grid->covers[grid->entries[i]];
            float shares[3];
            if (triangle->material != grid->part->material &&
                meets(shares, grid, triangle, from, ray) &&
                is_solid(grid->baker->bake, triangle, shares) &&
                shared_weight(grid, vertex, triangle, shares) >= least_shared_weight) {
                return true;
            }
        }
        last = number;
    }
    return false;
}

static void search_vertices(void *context, int job, int worker)
{
    (void)worker;
    const search *grid = context;
    int end = mari_min_int((job + 1) * vertices_a_job, grid->part->vertex_count);
    for (int i = job * vertices_a_job; i < end; i++) {
        int vertex = grid->part->first_vertex + i;
        grid->covered[grid->mesh->first_vertex + vertex] = is_covered(grid, vertex);
    }
}

const bool *mari_baker_find_covered(mari_baker *baker, const mari_vec3 *positions,
                                    const mari_vec3 *normals, float size)
{
    const mari_avatar *avatar = baker->avatar;
    search grid = {.baker = baker,
                   .positions = positions,
                   .normals = normals,
                   .cell_size = size / grid_side,
                   .covered = MARI_NEW(&baker->scratch, bool, avatar->vertex_count)};
    fill_grid(&grid, &baker->scratch);
    if (!mari_baker_check(baker)) return NULL;
    for (int i = 0; grid.entries && i < avatar->mesh_count; i++) {
        grid.mesh = &avatar->meshes[i];
        for (int part = 0; takes_part(grid.mesh) && part < grid.mesh->part_count; part++) {
            grid.part = &grid.mesh->parts[part];
            mari_parallel_for((grid.part->vertex_count + vertices_a_job - 1) / vertices_a_job,
                              baker->options.thread_count, search_vertices, &grid);
        }
    }
    return grid.covered;
}
