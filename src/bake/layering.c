/* Finding where surfaces lie on one another, by short rays along the normals. Simplification moves
 * each surface alone, by more than the gap between them, and the lower one then pokes through: a
 * shin through its boot, a cheek through its eye. */
#include "bake/baker.h"

#include "asset/bake_decode.h"
#include "math/geometry.h"

/* The grid divides the model's longest side into this many cells, and a ray runs for three. */
enum { grid_side = 128, ray_cells = 3 };

/* Larger triangles cover nothing, and a model with more entries than this is left as it is. */
enum { most_cells_a_triangle = 1000, most_entries = 1 << 25 };

/* A ray tries an even share of a cell that holds more, or the cost would be the square of a mesh's
 * density. The densest cell of 22 real avatars holds 724. */
enum { most_tries_a_cell = 1024 };

enum { vertices_a_job = 1024 };

/* A boot covers a shin, but a skirt or long hair hangs from other bones and may swing away. */
static const float least_shared_weight = 0.6f;

/* Layers whose sRGB colours are closer than this, as strands of hair are, may mix unnoticed. */
static const float least_contrast = 0.2f;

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
    mari_layering *layering;
    void (*study)(const struct search *grid, int vertex);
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

static void list_covers(search *grid, const mari_mesh *mesh)
{
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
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
    mari_vec3 top = grid->origin = grid->positions[0];
    for (int i = 0; i < avatar->vertex_count; i++) {
        grid->origin = mari_vec3_min(grid->origin, grid->positions[i]);
        top = mari_vec3_max(top, grid->positions[i]);
    }
    grid->last = (cell){grid_side, grid_side, grid_side};
    grid->last = cell_at(grid, top);
    int cell_count = number_of(grid, grid->last) + 1;
    size_t triangles = 0;
    for (int i = 0; i < avatar->mesh_count; i++)
        triangles += (size_t)avatar->meshes[i].index_count / 3;
    grid->covers = MARI_NEW(arena, cover, triangles);
    grid->starts = MARI_NEW(arena, int, cell_count + 1);
    if (!grid->covers || !grid->starts) return;

    for (int i = 0; i < avatar->mesh_count; i++) {
        if (mari_baker_shows(&avatar->meshes[i])) list_covers(grid, &avatar->meshes[i]);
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

typedef struct crossing {
    const cover *triangle;
    float shares[3]; /* of its corners */
    float reach;     /* along the ray, 0 to 1 */
} crossing;

/* Möller and Trumbore's test, for a ray that leaves through the triangle's front. */
static bool meets(crossing *hit, const search *grid, mari_vec3 from, mari_vec3 ray)
{
    mari_vec3 a = corner_of(grid, hit->triangle, 0);
    mari_vec3 along = mari_vec3_sub(corner_of(grid, hit->triangle, 1), a);
    mari_vec3 across = mari_vec3_sub(corner_of(grid, hit->triangle, 2), a);
    mari_vec3 face = mari_vec3_cross(along, across), offset = mari_vec3_sub(a, from);
    float facing = mari_vec3_dot(face, ray), depth = mari_vec3_dot(face, offset);
    if (!(depth > 1e-3f * facing && depth < facing)) return false;
    mari_vec3 sweep = mari_vec3_cross(ray, offset);
    hit->reach = depth / facing;
    hit->shares[1] = mari_vec3_dot(sweep, across) / -facing;
    hit->shares[2] = mari_vec3_dot(sweep, along) / facing;
    hit->shares[0] = 1.0f - hit->shares[1] - hit->shares[2];
    return mari_min(hit->shares[0], mari_min(hit->shares[1], hit->shares[2])) > -1e-4f;
}

/* Along the vertex's normal, between two distances in cells. A crossing may be noted twice. */
static void cast_ray(const search *grid, int vertex, int start, int end,
                     void (*note)(const search *grid, int vertex, const crossing *hit))
{
    int number = grid->mesh->first_vertex + vertex, steps = 4 * (end - start);
    mari_vec3 stride = mari_vec3_scale(grid->normals[number], grid->cell_size);
    mari_vec3 from = mari_vec3_add_scaled(grid->positions[number], stride, (float)start);
    mari_vec3 ray = mari_vec3_scale(stride, (float)(end - start));
    for (int step = 0, last = MARI_NONE; step <= steps; step++) {
        mari_vec3 point = mari_vec3_add_scaled(from, ray, (float)step / (float)steps);
        int at = number_of(grid, cell_at(grid, point));
        int skip = (grid->starts[at + 1] - grid->starts[at] - 1) / most_tries_a_cell + 1;
        for (int i = grid->starts[at]; at != last && i < grid->starts[at + 1]; i += skip) {
            crossing hit = {.triangle = &grid->covers[grid->entries[i]]};
            if (meets(&hit, grid, from, ray)) note(grid, vertex, &hit);
        }
        last = at;
    }
}

/* The base colour, roughly in sRGB, and its alpha. */
static mari_vec4 color_at(const mari_bake *bake, const crossing *place)
{
    const cover *triangle = place->triangle;
    const mari_material *material = &bake->materials[triangle->material].surface;
    const mari_texture_use *use = &material->slots[MARI_SLOT_BASE];
    const mari_vec2 *uvs = triangle->mesh->uvs[use->uv_set];
    mari_vec2 uv = {0.0f, 0.0f};
    for (int i = 0; uvs && i < 3; i++) {
        uv.x += place->shares[i] * uvs[triangle->corners[i]].x;
        uv.y += place->shares[i] * uvs[triangle->corners[i]].y;
    }
    const uint8_t *texel = mari_bake_texel(bake, use, uv);
    mari_vec4 factor = material->base_color;
    return (mari_vec4){(float)texel[0] / 255.0f * sqrtf(fabsf(factor.x)),
                       (float)texel[1] / 255.0f * sqrtf(fabsf(factor.y)),
                       (float)texel[2] / 255.0f * sqrtf(fabsf(factor.z)),
                       (float)texel[3] / 255.0f * factor.w};
}

/* ---- What is covered ---- */

static bool is_solid(const mari_bake *bake, const crossing *place)
{
    const mari_bake_material *material = &bake->materials[place->triangle->material];
    const mari_material *surface = &material->surface;
    if (surface->alpha_mode != MARI_ALPHA_MASK) return surface->alpha_mode == MARI_ALPHA_OPAQUE;
    bool holes_move = mari_material_moves_uvs(surface) ||
                      material->driven[MARI_MATERIAL_BASE_COLOR] != MARI_NONE ||
                      material->driven[MARI_MATERIAL_UV_TRANSFORM] != MARI_NONE;
    return !holes_move && color_at(bake, place).w >= surface->alpha_cutoff;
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

static void note_cover(const search *grid, int vertex, const crossing *hit)
{
    bool *covered = &grid->layering[grid->mesh->first_vertex + vertex].covered;
    *covered = *covered ||
               (hit->triangle->material != grid->part->material &&
                hit->triangle->mesh->morph_count == 0 && is_solid(grid->baker->bake, hit) &&
                shared_weight(grid, vertex, hit->triangle, hit->shares) >= least_shared_weight);
}

/* What morphs may open, as a mouth does, neither covers nor is covered. */
static void find_cover(const search *grid, int vertex)
{
    if (grid->mesh->morph_count == 0) cast_ray(grid, vertex, 0, ray_cells, note_cover);
}

/* ---- Gaps ---- */

static bool stands_out(const search *grid, int vertex, const crossing *hit)
{
    const mari_bake *bake = grid->baker->bake;
    int own = grid->part->material, other = hit->triangle->material;
    if (own != other && (bake->materials[own].surface.alpha_mode == MARI_ALPHA_BLEND ||
                         bake->materials[other].surface.alpha_mode == MARI_ALPHA_BLEND)) {
        return true; /* a decal, whose picture may lie wholly between its vertices */
    }
    const uint32_t corners[] = {(uint32_t)vertex, (uint32_t)vertex, (uint32_t)vertex};
    crossing here = {&(cover){grid->mesh, corners, own}, {1.0f, 0.0f, 0.0f}, 0.0f};
    mari_vec4 a = color_at(bake, &here), b = color_at(bake, hit);
    return mari_max(fabsf(a.x - b.x), mari_max(fabsf(a.y - b.y), fabsf(a.z - b.z))) >
           least_contrast;
}

static void note_gap(const search *grid, int vertex, const crossing *hit)
{
    mari_layering *layering = &grid->layering[grid->mesh->first_vertex + vertex];
    float cells = fabsf(2.0f * hit->reach - 1.0f), gap = cells * grid->cell_size;
    bool own_surface = cells < 1e-3f;
    if (own_surface || gap >= layering->bare_gap || !stands_out(grid, vertex, hit)) return;
    const mari_layering *theirs = grid->layering + hit->triangle->mesh->first_vertex;
    const uint32_t *corners = hit->triangle->corners;
    layering->gap = mari_min(layering->gap, gap);
    if (theirs[corners[0]].covered && theirs[corners[1]].covered && theirs[corners[2]].covered)
        return;
    layering->bare_gap = gap;
}

static void find_gaps(const search *grid, int vertex)
{
    cast_ray(grid, vertex, -1, 1, note_gap);
}

/* ---- The sweeps ---- */

static void study_vertices(void *context, int job, int worker)
{
    (void)worker;
    const search *grid = context;
    int end = mari_min_int((job + 1) * vertices_a_job, grid->part->vertex_count);
    for (int i = job * vertices_a_job; i < end; i++)
        grid->study(grid, grid->part->first_vertex + i);
}

static void sweep(search *grid, void (*study)(const search *grid, int vertex))
{
    const mari_avatar *avatar = grid->baker->avatar;
    grid->study = study;
    for (int i = 0; grid->entries && i < avatar->mesh_count; i++) {
        grid->mesh = &avatar->meshes[i];
        for (int part = 0; mari_baker_shows(grid->mesh) && part < grid->mesh->part_count; part++) {
            grid->part = &grid->mesh->parts[part];
            mari_workers_for(grid->baker->workers,
                             (grid->part->vertex_count + vertices_a_job - 1) / vertices_a_job,
                             study_vertices, grid);
        }
    }
}

const mari_layering *mari_baker_find_layering(mari_baker *baker, const mari_vec3 *positions,
                                              const mari_vec3 *normals, float size)
{
    int count = baker->avatar->vertex_count;
    search grid = {.baker = baker,
                   .positions = positions,
                   .normals = normals,
                   .cell_size = size / grid_side,
                   .layering = MARI_NEW(&baker->scratch, mari_layering, count)};
    fill_grid(&grid, &baker->scratch);
    if (!mari_baker_check(baker)) return NULL;
    for (int i = 0; i < count; i++) grid.layering[i] = (mari_layering){false, INFINITY, INFINITY};
    sweep(&grid, find_cover);
    sweep(&grid, find_gaps);
    return grid.layering;
}
