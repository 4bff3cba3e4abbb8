/* Finding where surfaces lie on one another, by short rays along the normals. Simplification moves
 * each surface alone, by more than the gap between them, and the lower one then pokes through: a
 * shin through its boot, a cheek through its eye. */
#include "bake/baker.h"

#include "asset/bake_decode.h"
#include "math/geometry.h"

/* The grid divides the model's longest side into this many cells, and a ray runs for three. */
enum { grid_side = 128, ray_cells = 3 };

/* Larger triangles cover nothing, and a model with more entries than this is left as it is. */
enum { most_cells_a_triangle = 1000, most_entries = 1 << 24 };

/* A ray tries an even share of a cell that holds more, or the cost would be the square of a mesh's
 * density. The densest cell of 22 real avatars holds 724. */
enum { most_tries_a_cell = 1024 };

enum { vertices_a_job = 1024 };

/* Layers closer than this many cells are held apart: about 5 mm on a person. */
static const float close_cells = 0.435f;

/* A boot covers a shin, but a skirt or long hair hangs from other bones and may swing away. */
static const float least_shared_weight = 0.6f;

/* Layers whose sRGB colours are closer than this, as strands of hair are, may mix unnoticed. */
static const float least_contrast = 0.2f;

typedef struct cover {
    const mari_mesh *mesh;
    const uint32_t *corners;
    int material;
    mari_vec3 first, along, across; /* a corner, and the edges from it */
} cover;

/* A cover in a cell. `blocks` has a bit for each of the cell's 4 x 4 x 4 blocks that its box
 * touches, which rules out most covers without a look at their corners. */
typedef struct entry {
    uint64_t blocks;
    int cover, material;
} entry;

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
    entry *entries;
    int *starts; /* the covers of cell `i` are entries[starts[i]] up to the next start */
    mari_layering *layering;
    void (*study)(const struct search *grid, int vertex);
    const mari_mesh *mesh; /* and the part of it being searched */
    const mari_mesh_part *part;
} search;

/* ---- The grid ---- */

/* Counts blocks, of which a cell has four a side. */
static inline cell block_at(const search *grid, mari_vec3 point)
{
    mari_vec3 at = mari_vec3_scale(mari_vec3_sub(point, grid->origin), 4.0f / grid->cell_size);
    return (cell){(int)mari_clamp(at.x, 0.0f, (float)(4 * grid->last.x + 3)),
                  (int)mari_clamp(at.y, 0.0f, (float)(4 * grid->last.y + 3)),
                  (int)mari_clamp(at.z, 0.0f, (float)(4 * grid->last.z + 3))};
}

static cell cell_of(cell block)
{
    return (cell){block.x >> 2, block.y >> 2, block.z >> 2};
}

/* `stride` bits for each of a cell's four blocks on one axis that lie from `low` to `high`. */
static uint64_t block_run(int at, int low, int high, int stride)
{
    int first = mari_max_int(low - 4 * at, 0), last = mari_min_int(high - 4 * at, 3);
    return (UINT64_MAX >> (64 - stride * (last + 1))) & (UINT64_MAX << stride * first);
}

/* The blocks of a cell within a box of blocks, which must touch it. */
static uint64_t blocks_within(cell at, cell low, cell high)
{
    return block_run(at.x, low.x, high.x, 1) * 0x1111111111111111u &
           block_run(at.y, low.y, high.y, 4) * 0x0001000100010001u &
           block_run(at.z, low.z, high.z, 16);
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
    cell first = block_at(grid, mari_vec3_min(a, mari_vec3_min(b, c))), low = cell_of(first);
    cell last = block_at(grid, mari_vec3_max(a, mari_vec3_max(b, c))), high = cell_of(last);
    int count = (high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1);
    if (count > most_cells_a_triangle) return 0;
    for (cell at = low; at.z <= high.z; at.z++) {
        for (at.y = low.y; at.y <= high.y; at.y++) {
            for (at.x = low.x; at.x <= high.x; at.x++) {
                int *start = &grid->starts[number_of(grid, at)];
                if (grid->entries) {
                    grid->entries[--*start] =
                        (entry){blocks_within(at, first, last), index, triangle->material};
                } else {
                    ++*start;
                }
            }
        }
    }
    return count;
}

static void list_covers(search *grid, const mari_mesh *mesh)
{
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (int i = 0; i < part->index_count; i += 3) {
            cover *added = &grid->covers[grid->cover_count++];
            *added = (cover){.mesh = mesh,
                             .corners = mesh->indices + part->first_index + i,
                             .material = part->material};
            added->first = corner_of(grid, added, 0);
            added->along = mari_vec3_sub(corner_of(grid, added, 1), added->first);
            added->across = mari_vec3_sub(corner_of(grid, added, 2), added->first);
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
    grid->last = cell_of(block_at(grid, top));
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
    grid->entries = MARI_NEW(arena, entry, total);
    for (int i = 0; grid->entries && i < grid->cover_count; i++) visit_cells(grid, i);
}

/* ---- The rays ---- */

typedef struct crossing {
    const cover *triangle;
    float shares[3]; /* of its corners */
    float reach;     /* along the ray, 0 to 1 */
} crossing;

/* Möller and Trumbore's test, for a ray that leaves through the triangle's front. */
static bool meets(crossing *hit, mari_vec3 from, mari_vec3 line)
{
    mari_vec3 a = hit->triangle->first, along = hit->triangle->along,
              across = hit->triangle->across;
    mari_vec3 face = mari_vec3_cross(along, across), offset = mari_vec3_sub(a, from);
    float facing = mari_vec3_dot(face, line), depth = mari_vec3_dot(face, offset);
    mari_vec3 sweep = mari_vec3_cross(line, offset);
    float second = -mari_vec3_dot(sweep, across), third = mari_vec3_dot(sweep, along);
    float inside = mari_min(mari_min(second, third), facing - second - third) + 1e-4f * facing;
    if (!(mari_min(inside, mari_min(depth - 1e-3f * facing, facing - depth)) > 0.0f)) return false;
    hit->reach = depth / facing;
    hit->shares[1] = second / facing;
    hit->shares[2] = third / facing;
    hit->shares[0] = 1.0f - hit->shares[1] - hit->shares[2];
    return true;
}

typedef struct ray {
    int vertex;
    mari_vec3 from, along;
    int ignored_material;
    /* True when it has seen enough. A crossing may be noted twice. */
    bool (*note)(const search *grid, int vertex, const crossing *hit);
} ray;

static bool search_cell(const search *grid, const ray *cast, int number, uint64_t blocks)
{
    int end = grid->starts[number + 1];
    int skip = (end - grid->starts[number] - 1) / most_tries_a_cell + 1;
    int found[most_tries_a_cell], count = 0;
    for (int i = grid->starts[number]; i < end; i += skip) { /* with no branch to mispredict */
        entry listed = grid->entries[i];
        found[count] = listed.cover;
        count += ((listed.blocks & blocks) != 0) & (listed.material != cast->ignored_material);
    }
    for (int i = 0; i < count; i++) {
        crossing hit = {.triangle = &grid->covers[found[i]]};
        if (meets(&hit, cast->from, cast->along) && cast->note(grid, cast->vertex, &hit))
            return true;
    }
    return false;
}

/* Along the vertex's normal, between two distances in cells. */
static void cast_ray(const search *grid, ray cast, float start, float end)
{
    enum { steps_a_cell = 8 };
    int number = grid->mesh->first_vertex + cast.vertex;
    int steps = (int)(steps_a_cell * (end - start)) + 1, last = MARI_NONE;
    mari_vec3 stride = mari_vec3_scale(grid->normals[number], grid->cell_size);
    cast.from = mari_vec3_add_scaled(grid->positions[number], stride, start);
    cast.along = mari_vec3_scale(stride, end - start);
    mari_vec3 step = mari_vec3_scale(cast.along, 1.0f / (float)steps);
    uint64_t blocks = 0;
    for (int i = 0; i <= steps; i++) {
        cell block = block_at(grid, mari_vec3_add_scaled(cast.from, step, (float)i));
        int at = number_of(grid, cell_of(block));
        if (at != last && blocks) {
            if (search_cell(grid, &cast, last, blocks)) return;
            blocks = 0;
        }
        blocks |= (uint64_t)1 << ((block.x & 3) + 4 * (block.y & 3) + 16 * (block.z & 3));
        last = at;
    }
    search_cell(grid, &cast, last, blocks);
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

static bool note_cover(const search *grid, int vertex, const crossing *hit)
{
    return grid->layering[grid->mesh->first_vertex + vertex].covered =
               hit->triangle->mesh->morph_count == 0 && is_solid(grid->baker->bake, hit) &&
               shared_weight(grid, vertex, hit->triangle, hit->shares) >= least_shared_weight;
}

/* What morphs may open, as a mouth does, neither covers nor is covered. */
static void find_cover(const search *grid, int vertex)
{
    ray cast = {.vertex = vertex, .ignored_material = grid->part->material, .note = note_cover};
    if (grid->mesh->morph_count == 0) cast_ray(grid, cast, 0.0f, ray_cells);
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
    crossing here = {&(cover){.mesh = grid->mesh, .corners = corners, .material = own},
                     {1.0f, 0.0f, 0.0f},
                     0.0f};
    mari_vec4 a = color_at(bake, &here), b = color_at(bake, hit);
    return mari_max(fabsf(a.x - b.x), mari_max(fabsf(a.y - b.y), fabsf(a.z - b.z))) >
           least_contrast;
}

static bool note_gap(const search *grid, int vertex, const crossing *hit)
{
    mari_layering *layering = &grid->layering[grid->mesh->first_vertex + vertex];
    bool own_surface = fabsf(2.0f * hit->reach - 1.0f) * close_cells < 1e-3f;
    if (own_surface || !stands_out(grid, vertex, hit)) return false;
    const mari_layering *theirs = grid->layering + hit->triangle->mesh->first_vertex;
    const uint32_t *corners = hit->triangle->corners;
    layering->close = true;
    return layering->close_when_bare = !(theirs[corners[0]].covered && theirs[corners[1]].covered &&
                                         theirs[corners[2]].covered);
}

static void find_gaps(const search *grid, int vertex)
{
    ray cast = {.vertex = vertex, .ignored_material = MARI_NONE, .note = note_gap};
    cast_ray(grid, cast, -close_cells, close_cells);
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
    sweep(&grid, find_cover);
    sweep(&grid, find_gaps);
    return grid.layering;
}
