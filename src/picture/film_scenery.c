#include "picture/film_scenery.h"

#include "asset/avatar.h"

enum { faces = 6, influences = 4 };

static const mari_vec4 stone = {0.42f, 0.47f, 0.56f, 1.0f};

static mari_vec3 to_vector(const float *values)
{
    return (mari_vec3){values[0], values[1], values[2]};
}

static void add_face(mari_mesh *mesh, const mari_film_box *box, int axis, int side)
{
    static const int corners[] = {0, 1, 3, 0, 3, 2};
    const float ends[2][3] = {{box->min.x, box->min.y, box->min.z},
                              {box->max.x, box->max.y, box->max.z}};
    /* These two axes run counter-clockwise, seen from outside. */
    int u = (axis + 2 - side) % 3, v = (axis + 1 + side) % 3;
    for (int i = 0; i < MARI_COUNT_OF(corners); i++) {
        mesh->indices[mesh->index_count++] = (uint32_t)(mesh->vertex_count + corners[i]);
    }
    for (int corner = 0; corner < 4; corner++, mesh->vertex_count++) {
        float position[3] = {0}, normal[3] = {0};
        position[axis] = ends[side][axis];
        position[u] = ends[corner % 2][u];
        position[v] = ends[corner / 2][v];
        normal[axis] = side ? 1.0f : -1.0f;
        mesh->positions[mesh->vertex_count] = to_vector(position);
        mesh->normals[mesh->vertex_count] = to_vector(normal);
        mesh->weights[mesh->vertex_count * influences] = 1.0f;
    }
}

static bool add_boxes(mari_avatar *model, const mari_film_box *boxes, int count)
{
    mari_arena *arena = &model->arena;
    size_t vertices = (size_t)count * faces * 4;
    mari_mesh mesh = {.name = "scenery",
                      .skin = MARI_NONE,
                      .positions = MARI_NEW(arena, mari_vec3, vertices),
                      .normals = MARI_NEW(arena, mari_vec3, vertices),
                      .influence_count = influences,
                      .binds = MARI_NEW(arena, uint16_t, vertices * influences),
                      .weights = MARI_NEW(arena, float, vertices *influences),
                      .indices = MARI_NEW(arena, uint32_t, vertices / 4 * 6),
                      .part_count = 1,
                      .parts = MARI_NEW(arena, mari_mesh_part, 1)};
    if (arena->failure != MARI_OK) return false;
    for (int face = 0; face < count * faces; face++) {
        add_face(&mesh, &boxes[face / faces], face % 3, face % faces / 3);
    }
    *mesh.parts =
        (mari_mesh_part){.vertex_count = mesh.vertex_count, .index_count = mesh.index_count};
    mari_material material = mari_material_defaults();
    material.name = "stone";
    material.base_color = stone;
    material.metallic = 0.0f;
    mari_bind bind = {0, mari_mat34_identity()};
    model->meshes = MARI_COPY(arena, mari_mesh, &mesh, 1);
    model->materials = MARI_COPY(arena, mari_material, &material, 1);
    model->binds = MARI_COPY(arena, mari_bind, &bind, 1);
    if (arena->failure != MARI_OK) return false;
    model->mesh_count = model->material_count = model->bind_count = 1;
    mari_avatar_count_meshes(model);
    return true;
}

mari_avatar *mari_scenery_create(const mari_film_box *boxes, int count, mari_error *error)
{
    mari_load_options options = mari_load_defaults();
    mari_avatar *model = mari_avatar_create(&options, error);
    if (!model) return NULL;
    const int parent = MARI_NONE;
    mari_transform rest = mari_transform_identity();
    model->skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){1, &parent, &rest, NULL}, NULL, error);
    if (model->skeleton &&
        (add_boxes(model, boxes, count) || mari_arena_fail(&model->arena, error))) {
        return model;
    }
    mari_avatar_destroy(model);
    return NULL;
}
