/* What an avatar tells a caller about itself. */
#include "asset/avatar.h"

#include "base/buffer.h"
#include <assert.h>

const mari_licence *mari_avatar_licence(const mari_avatar *avatar)
{
    return &avatar->licence;
}

bool mari_avatar_credit(mari_buffer *text, const mari_avatar *avatar, mari_error *error)
{
    mari_buffer_release(text);
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    const char *line = mari_licence_credit(&arena, &avatar->licence);
    if (line) mari_buffer_format(text, "%s", line);
    bool done = mari_arena_check(&arena, error) && mari_buffer_check(text, error);
    mari_arena_release(&arena);
    return done;
}

int mari_avatar_expression_count(const mari_avatar *avatar)
{
    return avatar->expression_count;
}

const mari_expression *mari_avatar_expressions(const mari_avatar *avatar)
{
    return avatar->expressions;
}

int mari_avatar_mesh_count(const mari_avatar *avatar)
{
    return avatar->mesh_count;
}

static const mari_mesh *mesh_at(const mari_avatar *avatar, int mesh)
{
    assert(mesh >= 0 && mesh < avatar->mesh_count);
    return &avatar->meshes[mesh];
}

mari_mesh_info mari_avatar_describe_mesh(const mari_avatar *avatar, int mesh)
{
    const mari_mesh *own = mesh_at(avatar, mesh);
    return (mari_mesh_info){.name = own->name,
                            .joint = own->joint,
                            .first_vertex = own->first_vertex,
                            .vertex_count = own->vertex_count,
                            .first_morph = own->first_morph,
                            .morph_count = own->morph_count,
                            .positions = own->positions,
                            .normals = own->normals,
                            .influence_count = own->influence_count,
                            .binds = own->binds,
                            .weights = own->weights,
                            .index_count = own->index_count,
                            .indices = own->indices,
                            .part_count = own->part_count};
}

mari_mesh_part_info mari_avatar_describe_part(const mari_avatar *avatar, int mesh, int part)
{
    assert(part >= 0 && part < mesh_at(avatar, mesh)->part_count);
    const mari_mesh_part *own = &mesh_at(avatar, mesh)->parts[part];
    return (mari_mesh_part_info){own->material, own->first_index, own->index_count};
}

int mari_avatar_morph_count(const mari_avatar *avatar)
{
    return avatar->morph_count;
}

const char *mari_avatar_morph_name(const mari_avatar *avatar, int morph)
{
    assert(morph >= 0 && morph < avatar->morph_count);
    const mari_mesh *mesh = avatar->meshes;
    while (morph >= mesh->first_morph + mesh->morph_count) mesh++;
    return mesh->morphs[morph - mesh->first_morph].name;
}

int mari_avatar_material_count(const mari_avatar *avatar)
{
    return avatar->material_count;
}

mari_material_info mari_avatar_describe_material(const mari_avatar *avatar, int material)
{
    assert(material >= 0 && material < avatar->material_count);
    const mari_material *own = &avatar->materials[material];
    return (mari_material_info){.name = own->name,
                                .shading = own->shading,
                                .base_color = own->base_color,
                                .alpha_mode = own->alpha_mode,
                                .alpha_cutoff = own->alpha_cutoff,
                                .double_sided = own->double_sided};
}
