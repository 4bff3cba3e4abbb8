/* Records cloth into a take. */
#include "sim/cloth.h"
#include "body/deformer.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include "retarget/passes/simulation.h"

typedef struct cloth_pass {
    mari_take *take;
    const mari_hair_options *hair;
    const mari_observer *observer;
    mari_cloth *cloth;
    mari_deformer *deformer;
    void *state;
    int *meshes; /* of each vertex */
    mari_mat34 *model, *palette;
    mari_vec3 *positions, *normals; /* of every vertex */
    mari_take_cloth frames;
} cloth_pass;

/* Offsets are kept in the axes of the hips, so that they do not depend on the heading. */
static mari_quat hips_rotation(const cloth_pass *pass, const mari_mat34 *model)
{
    int hips = pass->take->avatar->humanoid.joints[MARI_BONE_HIPS];
    return hips == MARI_NONE ? mari_quat_identity()
                             : mari_transform_from_mat34(model[hips]).rotation;
}

static void skin_vertex(const cloth_pass *pass, int vertex)
{
    const mari_mesh *mesh = &pass->take->avatar->meshes[pass->meshes[vertex]];
    int own = vertex - mesh->first_vertex;
    mari_mat34 matrix = mari_mesh_skin_matrix(mesh, own, pass->palette);
    pass->positions[vertex] = mari_mat34_point(matrix, mesh->positions[own]);
    pass->normals[vertex] =
        mari_vec3_normalize(mari_mat34_vector(matrix, mesh->normals[own]), MARI_AXIS_Y);
}

/* The values are how far each vertex's position and normal are from the skinned ones. */
static void step_cloth(float *values, void *context, const mari_moment *moment)
{
    cloth_pass *pass = context;
    const mari_cloth_sheet *sheet = &pass->cloth->sheet;
    mari_vec3 *offsets = (mari_vec3 *)values;
    mari_avatar_palette(pass->palette, pass->take->avatar, moment->model);
    for (int i = 0; i < sheet->pin_count; i++) skin_vertex(pass, sheet->particles[i].vertex);
    for (int i = 0; i < sheet->moved_count; i++) {
        int vertex = sheet->moved_vertices[i];
        skin_vertex(pass, vertex);
        offsets[2 * i] = pass->positions[vertex];
        offsets[2 * i + 1] = pass->normals[vertex];
    }
    mari_cloth_character character = {pass->state, moment->model, pass->positions, pass->normals,
                                      mari_moment_surroundings(moment, pass->hair)};
    mari_cloth_update(&character, 1, pass->cloth, moment->seconds);
    mari_quat into_hips = mari_quat_inverse(hips_rotation(pass, moment->model));
    for (int i = 0; i < 2 * sheet->moved_count; i++) {
        mari_vec3 moved = (i % 2 ? pass->normals : pass->positions)[sheet->moved_vertices[i / 2]];
        offsets[i] = mari_quat_rotate(into_hips, mari_vec3_sub(moved, offsets[i]));
    }
}

static void record_cloth(void *context, int frame, const float *values)
{
    const cloth_pass *pass = context;
    const mari_take_cloth *frames = &pass->frames;
    const mari_vec3 *offsets = (const mari_vec3 *)values;
    mari_deformer_run(pass->positions, pass->normals, pass->deformer, 0, pass->take, frame);
    mari_skeleton_to_model(pass->model, pass->take->avatar->skeleton,
                           mari_take_locals(pass->take, frame));
    mari_quat from_hips = hips_rotation(pass, pass->model);
    /* A blend of two shapes that each clear the body, as at a loop's seam, need not clear it. */
    mari_placed_collider placed[MARI_CLOTH_MAX_COLLIDERS];
    mari_colliders_place(placed, pass->cloth->colliders, pass->cloth->collider_count, pass->model);
    size_t at = (size_t)frame * (size_t)frames->vertex_count;
    for (int i = 0; i < frames->vertex_count; i++, at++) {
        mari_vec3 position = pass->positions[frames->vertices[i]];
        mari_vec3 normal = pass->normals[frames->vertices[i]];
        frames->positions[at] = mari_cloth_clear_colliders(
            mari_vec3_add(position, mari_quat_rotate(from_hips, offsets[2 * i])), pass->cloth,
            pass->cloth->sheet.moved_particles[i], placed);
        frames->normals[at] = mari_vec3_normalize(
            mari_vec3_add(normal, mari_quat_rotate(from_hips, offsets[2 * i + 1])), normal);
    }
}

static bool allocate(cloth_pass *pass, mari_arena *arena, mari_error *error)
{
    mari_take *take = pass->take;
    const mari_avatar *avatar = take->avatar;
    const mari_cloth_sheet *sheet = &pass->cloth->sheet;
    size_t recorded = (size_t)take->frame_count * (size_t)sheet->moved_count;
    pass->state = mari_arena_alloc(arena, mari_cloth_state_size(pass->cloth), 1);
    pass->meshes = MARI_NEW(arena, int, avatar->vertex_count);
    pass->model = MARI_NEW(arena, mari_mat34, avatar->skeleton->joint_count);
    pass->palette = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    pass->positions = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    pass->normals = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    pass->frames = (mari_take_cloth){
        sheet->moved_count,
        MARI_COPY(&take->arena, uint32_t, sheet->moved_vertices, sheet->moved_count),
        MARI_NEW(&take->arena, mari_vec3, recorded), MARI_NEW(&take->arena, mari_vec3, recorded)};
    if (!mari_arena_check(arena, error) || !mari_arena_check(&take->arena, error)) return false;
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int v = 0; v < mesh->vertex_count; v++) pass->meshes[mesh->first_vertex + v] = m;
    }
    return true;
}

static bool simulate(cloth_pass *pass, const mari_cloth_options *options, mari_arena *arena,
                     mari_error *error)
{
    mari_take *take = pass->take;
    mari_cloth_desc desc;
    if (!mari_cloth_describe(&desc, arena, take->avatar, options, error)) return false;
    pass->cloth = mari_cloth_create(&desc, take->avatar->skeleton, &arena->allocator, error);
    if (!pass->cloth) return false;
    if (pass->cloth->sheet.moved_count == 0) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "no part of \"%s\" hangs free, so there is no cloth to simulate; choose "
                         "another material, or lower the option 'cloth-pinned'",
                         options->materials);
    }
    pass->deformer = mari_deformer_create(take->avatar, false, 1, error);
    if (!pass->deformer || !allocate(pass, arena, error)) return false;
    mari_simulation simulation = {
        6 * pass->frames.vertex_count, step_cloth, record_cloth, pass, pass->observer, "cloth"};
    take->cloth = (mari_take_cloth){0};
    if (!mari_simulation_run(take, &simulation, error)) return false;
    take->cloth = pass->frames;
    return true;
}

bool mari_take_simulate_cloth(mari_take *take, const mari_cloth_options *options,
                              const mari_hair_options *hair, const mari_observer *observer,
                              mari_error *error)
{
    if (!options->materials || options->materials[0] == '\0') return true;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    cloth_pass pass = {.take = take, .hair = hair, .observer = observer};
    bool done = simulate(&pass, options, &arena, error);
    mari_deformer_destroy(pass.deformer);
    mari_cloth_destroy(pass.cloth);
    mari_arena_release(&arena);
    return done;
}
