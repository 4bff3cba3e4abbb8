/* A model's one list of vertices as two meshes: the materials that morphs move, and the others. A
 * player then keeps morph targets for the face alone. */
#include "asset/influences.h"
#include "formats/mmd/avatar.h"
#include "formats/mmd/solve.h"
#include <string.h>

/* A vertex that a morph moves by less than this many metres is left out of its target. */
static const float least_move = 1e-6f;

typedef struct mesh_builder {
    mmd_conversion *c;
    mmd_solver solver;
    mari_vec3 *moves; /* one a vertex of the model, like the next two */
    bool *morphed;
    int *places;  /* in the mesh being built, counted from 1; stale below the part's first */
    int *sources; /* for each vertex of that mesh, the model's */
} mesh_builder;

static void add_vertex_moves(mesh_builder *b, const mmd_morph *morph, float share)
{
    for (int i = 0; morph->kind == MMD_MORPH_VERTEX && i < morph->offset_count; i++) {
        mari_vec3 *move = &b->moves[morph->offsets[i].index];
        *move = mari_vec3_add_scaled(*move, morph->offsets[i].move, share);
    }
}

/* A bone morph becomes the shape that it gives to the model at rest. */
static void add_bone_moves(mesh_builder *b, const mmd_morph *morph)
{
    const mmd_model *model = &b->c->model;
    mari_mmd_solver_reset(&b->solver);
    for (int i = 0; i < model->bone_count; i++) b->solver.bones[i].ik_off = true;
    mari_mmd_solver_add_morph(&b->solver, morph, 1.0f);
    mari_mmd_solve(&b->solver);
    for (int i = 0; i < model->vertex_count; i++) {
        const mmd_vertex *vertex = &model->vertices[i];
        for (int k = 0; k < 4; k++) {
            if (vertex->weights[k] == 0.0f) continue;
            mari_transform placed = b->solver.placed[vertex->bones[k]];
            mari_vec3 rest = model->bones[vertex->bones[k]].position;
            mari_vec3 arm = mari_vec3_sub(vertex->position, rest);
            mari_vec3 move =
                mari_vec3_add(mari_vec3_sub(mari_quat_rotate(placed.rotation, arm), arm),
                              mari_vec3_sub(placed.translation, rest));
            b->moves[i] = mari_vec3_add_scaled(b->moves[i], move, vertex->weights[k]);
        }
    }
}

static void find_moves(mesh_builder *b, const mmd_morph *morph)
{
    const mmd_model *model = &b->c->model;
    memset(b->moves, 0, (size_t)model->vertex_count * sizeof *b->moves);
    add_vertex_moves(b, morph, 1.0f);
    bool moves_bones = morph->kind == MMD_MORPH_BONE;
    for (int i = 0; morph->kind == MMD_MORPH_GROUP && i < morph->offset_count; i++) {
        const mmd_morph *member = &model->morphs[morph->offsets[i].index];
        add_vertex_moves(b, member, morph->offsets[i].share);
        moves_bones |= member->kind == MMD_MORPH_BONE;
    }
    if (moves_bones) add_bone_moves(b, morph);
}

static bool is_moved(const mesh_builder *b, int vertex)
{
    return mari_vec3_dot(b->moves[vertex], b->moves[vertex]) > least_move * least_move;
}

static void make_targets(mari_mesh *mesh, mesh_builder *b)
{
    const mmd_model *model = &b->c->model;
    mari_arena *arena = &b->c->avatar->arena;
    mesh->morphs = MARI_NEW(arena, mari_morph_target, model->morph_count);
    for (int i = 0; mesh->morphs && i < model->morph_count; i++) {
        find_moves(b, &model->morphs[i]);
        int count = 0;
        for (int k = 0; k < mesh->vertex_count; k++) count += is_moved(b, b->sources[k]);
        if (!count) continue;
        mari_morph_target target = {.name = mari_arena_string(arena, model->morphs[i].name),
                                    .vertices = MARI_NEW(arena, uint32_t, count),
                                    .position_deltas = MARI_NEW(arena, mari_vec3, count)};
        if (arena->failure != MARI_OK) return;
        for (int k = 0; k < mesh->vertex_count; k++) {
            if (!is_moved(b, b->sources[k])) continue;
            target.vertices[target.delta_count] = (uint32_t)k;
            target.position_deltas[target.delta_count++] =
                mari_vec3_limit(b->moves[b->sources[k]], MMD_LARGEST);
        }
        mesh->morphs[mesh->morph_count++] = target;
    }
}

/* The bind of a joint has the joint's number. A vertex without weights goes to the root. */
static void copy_weights(uint16_t *binds, float *weights, const mmd_vertex *vertex,
                         const mmd_rig *rig)
{
    mari_influence list[4];
    int count = 0;
    float sum = 0.0f;
    for (int k = 0; k < 4; k++) {
        if (vertex->weights[k] == 0.0f) continue;
        count = mari_influences_add(
            list, count,
            (mari_influence){rig->carrier_of_bone[vertex->bones[k]], vertex->weights[k]});
        sum += vertex->weights[k];
    }
    for (int k = 0; k < count; k++) {
        binds[k] = (uint16_t)list[k].bind;
        weights[k] = list[k].weight / sum;
    }
    if (!count) weights[0] = 1.0f;
}

static void copy_vertices(mari_mesh *mesh, const mesh_builder *b)
{
    mari_arena *arena = &b->c->avatar->arena;
    size_t count = (size_t)mesh->vertex_count;
    mesh->positions = MARI_NEW(arena, mari_vec3, count);
    mesh->normals = MARI_NEW(arena, mari_vec3, count);
    mesh->uvs[0] = MARI_NEW(arena, mari_vec2, count);
    mesh->binds = MARI_NEW(arena, uint16_t, 4 * count);
    mesh->weights = MARI_NEW(arena, float, 4 * count);
    for (size_t i = 0; arena->failure == MARI_OK && i < count; i++) {
        const mmd_vertex *vertex = &b->c->model.vertices[b->sources[i]];
        mesh->positions[i] = vertex->position;
        mesh->normals[i] = vertex->normal;
        mesh->uvs[0][i] = vertex->uv;
        copy_weights(mesh->binds + 4 * i, mesh->weights + 4 * i, vertex, &b->c->rig);
    }
}

/* A part has its own copy of each vertex that it uses. */
static void add_part(mari_mesh *mesh, mesh_builder *b, int material)
{
    const mmd_material *from = &b->c->model.materials[material];
    mari_mesh_part part = {material, mesh->vertex_count, 0, mesh->index_count, from->index_count};
    for (int i = 0; i < from->index_count; i++) {
        int vertex = b->c->model.indices[from->first_index + i];
        if (b->places[vertex] <= part.first_vertex) {
            b->sources[mesh->vertex_count++] = vertex;
            b->places[vertex] = mesh->vertex_count;
        }
        mesh->indices[mesh->index_count++] = (uint32_t)b->places[vertex] - 1;
    }
    part.vertex_count = mesh->vertex_count - part.first_vertex;
    mesh->parts[mesh->part_count++] = part;
}

static bool belongs(const mesh_builder *b, const mmd_material *material, bool morphed)
{
    bool moves = false;
    for (int i = 0; i < material->index_count; i++)
        moves |= b->morphed[b->c->model.indices[material->first_index + i]];
    return material->index_count > 0 && moves == morphed;
}

static void add_mesh(mesh_builder *b, bool morphed)
{
    const mmd_model *model = &b->c->model;
    mari_avatar *avatar = b->c->avatar;
    int index_count = 0;
    for (int i = 0; i < model->material_count; i++) {
        if (belongs(b, &model->materials[i], morphed))
            index_count += model->materials[i].index_count;
    }
    if (!index_count) return;
    mari_mesh mesh = {.name = mari_arena_string(&avatar->arena, morphed ? "face" : "body"),
                      .influence_count = 4,
                      .indices = MARI_NEW(&avatar->arena, uint32_t, index_count),
                      .parts = MARI_NEW(&avatar->arena, mari_mesh_part, model->material_count)};
    if (avatar->arena.failure != MARI_OK) return;
    memset(b->places, 0, (size_t)model->vertex_count * sizeof *b->places);
    for (int i = 0; i < model->material_count; i++) {
        if (belongs(b, &model->materials[i], morphed)) add_part(&mesh, b, i);
    }
    copy_vertices(&mesh, b);
    if (morphed) make_targets(&mesh, b);
    avatar->meshes[avatar->mesh_count++] = mesh;
}

bool mari_mmd_make_meshes(mmd_conversion *c)
{
    const mmd_model *model = &c->model;
    mari_avatar *avatar = c->avatar;
    mesh_builder b = {.c = c,
                      .moves = MARI_NEW(c->scratch, mari_vec3, model->vertex_count),
                      .morphed = MARI_NEW(c->scratch, bool, model->vertex_count),
                      .places = MARI_NEW(c->scratch, int, model->vertex_count),
                      .sources = MARI_NEW(c->scratch, int, model->index_count)};
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, 2);
    mari_avatar_bind_at_rest(avatar, "skin", avatar->skeleton->joint_count);
    if (!mari_arena_check(&avatar->arena, c->error) ||
        !mari_mmd_solver_begin(&b.solver, c->scratch, model, c->error))
        return false;
    for (int i = 0; i < model->morph_count; i++) {
        if (!mari_progress(&c->options->observer, "reading morphs",
                           (float)i / (float)model->morph_count, c->error))
            return false;
        find_moves(&b, &model->morphs[i]);
        for (int k = 0; k < model->vertex_count; k++) b.morphed[k] |= is_moved(&b, k);
    }
    add_mesh(&b, false);
    add_mesh(&b, true);
    mari_avatar_count_meshes(avatar);
    return avatar->vertex_count <= c->options->limits.vertices ||
           mari_fail(c->error, MARI_ERROR_LIMIT,
                     "the model's materials have %d vertices, which exceeds the limit of %d; "
                     "simplify the model, or raise the option 'limit-vertices'",
                     avatar->vertex_count, c->options->limits.vertices);
}
