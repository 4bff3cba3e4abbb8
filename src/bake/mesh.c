/* The vertices of the merged mesh, and its materials with their UDIM tiles. */
#include "asset/take_morphs.h"
#include "bake/baker.h"

#include "math/geometry.h"

/* The whole repeats of a texture that a material's UVs cover. */
typedef struct uv_cover {
    bool used;
    mari_vec2 low, high;
} uv_cover;

/* A UV this little past a whole number is a rounding error, not one more repeat. */
static const float uv_slack = 1e-4f;

static uint8_t to_byte(float value)
{
    return (uint8_t)(mari_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

static void set_vertex(mari_bake_mesh *merged, int slot, const mari_fitted_vertex *vertex)
{
    merged->positions[slot] =
        mari_vec3_add(vertex->mesh->positions[vertex->source], vertex->offset);
    merged->normals[slot] = vertex->normal;
    merged->uvs[slot] = vertex->uvs;
    const float channels[] = {vertex->color.x, vertex->color.y, vertex->color.z, vertex->color.w};
    for (int i = 0; i < 4; i++) merged->colors[(size_t)slot * 4 + (size_t)i] = to_byte(channels[i]);
    merged->ids[slot] =
        (mari_bake_ids){.vertex = (uint32_t)slot, .material = (uint32_t)vertex->material};
}

static void copy_mesh(mari_baker *baker, const mari_mesh *mesh)
{
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (int i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++) {
            int slot = baker->vertex_slots[mesh->first_vertex + i];
            if (slot == MARI_NONE) continue;
            set_vertex(&baker->bake->mesh, slot,
                       &(mari_fitted_vertex){mesh, i, MARI_VEC3_ZERO, mesh->normals[i],
                                             part->material, mari_baker_uvs(mesh, i),
                                             mari_baker_color(mesh, i), 1.0f});
        }
    }
}

static void widen_cover(uv_cover *cover, mari_vec4 uv)
{
    mari_vec2 low = {floorf(uv.x + uv_slack), floorf(uv.y + uv_slack)};
    mari_vec2 high = {ceilf(uv.x - uv_slack), ceilf(uv.y - uv_slack)};
    if (!cover->used) *cover = (uv_cover){true, low, high};
    cover->low = (mari_vec2){mari_min(cover->low.x, low.x), mari_min(cover->low.y, low.y)};
    cover->high = (mari_vec2){mari_max(cover->high.x, high.x), mari_max(cover->high.y, high.y)};
}

/* V runs downwards, as in glTF, so the rows of tiles that UDIM counts upwards lie at negative V. */
static void place_in_tile(mari_bake_material *material, int number, uv_cover cover)
{
    int column = number % MARI_BAKE_UDIM_COLUMNS, row = number / MARI_BAKE_UDIM_COLUMNS;
    material->uv_scale = (mari_vec2){mari_max(cover.high.x - cover.low.x, 1.0f),
                                     mari_max(cover.high.y - cover.low.y, 1.0f)};
    material->uv_offset = (mari_vec2){cover.low.x - (float)column * material->uv_scale.x,
                                      cover.low.y + (float)row * material->uv_scale.y};
}

static void move_to_tiles(mari_bake *bake, uv_cover *covers)
{
    mari_bake_mesh *mesh = &bake->mesh;
    for (int i = 0; i < mesh->vertex_count; i++) {
        widen_cover(&covers[mesh->ids[i].material], mesh->uvs[i]);
    }
    for (int i = 0; i < bake->material_count; i++) place_in_tile(&bake->materials[i], i, covers[i]);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const mari_bake_material *material = &bake->materials[mesh->ids[i].material];
        mesh->uvs[i].x = (mesh->uvs[i].x - material->uv_offset.x) / material->uv_scale.x;
        mesh->uvs[i].y = (mesh->uvs[i].y - material->uv_offset.y) / material->uv_scale.y;
    }
}

/* In `bones` an instance can show any expression; elsewhere only the clips do. */
static bool can_show(const mari_baker *baker, int expression)
{
    return baker->bake->mode == MARI_BAKE_BONES ||
           mari_takes_show_expression(baker->takes, baker->bake->clip_count, expression);
}

static void number_driven_values(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    for (int i = 0; i < baker->avatar->expression_count; i++) {
        const mari_expression *expression = &baker->avatar->expressions[i];
        if (expression->material_bind_count == 0 || !can_show(baker, i)) continue;
        for (int k = 0; k < expression->material_bind_count; k++) {
            mari_material_bind bind = expression->material_binds[k];
            int *driven = &bake->materials[bind.material].driven[bind.value];
            if (*driven == MARI_NONE) *driven = bake->value_count++;
        }
    }
}

bool mari_baker_add_materials(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    bake->material_count = baker->avatar->material_count;
    bake->materials = MARI_NEW(&bake->arena, mari_bake_material, bake->material_count);
    if (!mari_baker_check(baker)) return false;
    for (int i = 0; i < bake->material_count; i++) {
        mari_bake_material *material = &bake->materials[i];
        material->surface = baker->avatar->materials[i];
        const char *name = material->surface.name;
        material->surface.name = mari_arena_string(&bake->arena, name ? name : "");
        for (int value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
            material->driven[value] = MARI_NONE;
        }
    }
    number_driven_values(baker);
    return mari_baker_check(baker);
}

bool mari_baker_add_vertices(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    mari_bake_mesh *mesh = &bake->mesh;
    mesh->positions = MARI_NEW(&bake->arena, mari_vec3, mesh->vertex_count);
    mesh->normals = MARI_NEW(&bake->arena, mari_vec3, mesh->vertex_count);
    mesh->uvs = MARI_NEW(&bake->arena, mari_vec4, mesh->vertex_count);
    mesh->colors = mari_arena_alloc(&bake->arena, (size_t)mesh->vertex_count, 4);
    mesh->ids = MARI_NEW(&bake->arena, mari_bake_ids, mesh->vertex_count);
    uv_cover *covers = MARI_NEW(&baker->scratch, uv_cover, bake->material_count);
    if (!mari_baker_check(baker)) return false;

    for (int i = 0; i < baker->avatar->mesh_count; i++) copy_mesh(baker, &baker->avatar->meshes[i]);
    for (int i = 0; i < baker->fitted_count; i++) {
        const mari_fitted_level *level = &baker->fitted[i];
        for (int k = 0; k < level->vertex_count; k++)
            set_vertex(mesh, level->first_slot + k, &level->vertices[k]);
    }
    move_to_tiles(bake, covers);
    return true;
}
