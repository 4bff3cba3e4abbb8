/* The skinning palette, and each vertex's weights in it. */
#include "asset/influences.h"
#include "asset/load_faults.h"
#include "formats/gltf/read_mesh.h"
#include <stdio.h>

enum { set_width = 4, most_sets = 8, most_kept = 8 };

/* A glTF skin that some mesh uses. */
typedef struct skin_map {
    int skin; /* the avatar's, or MARI_NONE when it has no usable joint */
    int count;
    int *binds; /* for each joint that it lists, or MARI_NONE; NULL until the skin is read */
} skin_map;

typedef struct palette_reader {
    mari_gltf_reader *reader;
    int capacity;
    int *last_bind_of_joint;
} palette_reader;

/* The JOINTS_n and WEIGHTS_n of a primitive. */
typedef struct weight_sets {
    int count;
    mari_gltf_floats joints[most_sets], weights[most_sets];
} weight_sets;

/* Vertices that needed each repair. */
typedef struct repairs {
    int unweighted, crowded, stray;
} repairs;

static bool add_bind(palette_reader *palette, mari_bind bind)
{
    mari_gltf_reader *reader = palette->reader;
    mari_avatar *avatar = reader->avatar;
    if (!mari_avatar_add_bind(avatar, &palette->capacity, bind, reader->file->error)) return false;
    palette->last_bind_of_joint[bind.joint] = avatar->bind_count - 1;
    return true;
}

/* A joint that is listed twice with one matrix gets one bind. */
static bool read_skin(skin_map *map, palette_reader *palette, const json_t *skin)
{
    mari_gltf_reader *reader = palette->reader;
    mari_avatar *avatar = reader->avatar;
    int first = avatar->bind_count;
    map->count = mari_gltf_count(skin, "joints");
    map->binds = MARI_NEW(&reader->file->scratch, int, map->count);
    const mari_mat34 *matrices = mari_gltf_read_inverse_binds(reader->file, skin);
    if (!matrices) return false;
    for (int i = 0; i < map->count; i++) {
        int joint = mari_gltf_joint(reader->file, mari_gltf_item(skin, "joints", i));
        map->binds[i] = MARI_NONE;
        if (joint == MARI_NONE) {
            mari_gltf_warn(reader->file, "joint %d of a skin has no valid node, so it was dropped",
                           i);
            continue;
        }
        int last = palette->last_bind_of_joint[joint];
        mari_bind bind = {joint, matrices[i]};
        bool repeats = last >= first && mari_bind_same(&avatar->binds[last], &bind);
        if (!repeats && !add_bind(palette, bind)) return false;
        map->binds[i] = palette->last_bind_of_joint[joint];
    }
    map->skin = avatar->bind_count > first ? avatar->skin_count++ : MARI_NONE;
    if (map->skin != MARI_NONE) {
        avatar->skins[map->skin] =
            (mari_bind_range){mari_gltf_copy_text(reader->arena, skin, "name", ""), first,
                              avatar->bind_count - first};
    }
    return true;
}

static bool read_sets(weight_sets *sets, mari_gltf_file *file, const mari_gltf_primitive *primitive)
{
    for (sets->count = 0; sets->count < most_sets; sets->count++) {
        char joints[24], weights[24];
        int set = sets->count;
        snprintf(joints, sizeof joints, "JOINTS_%d", set);
        snprintf(weights, sizeof weights, "WEIGHTS_%d", set);
        if (!mari_gltf_read_attribute(&sets->joints[set], file, primitive, joints, set_width) ||
            !mari_gltf_read_attribute(&sets->weights[set], file, primitive, weights, set_width))
            return false;
        if (!sets->joints[set].values || !sets->weights[set].values) break;
    }
    return true;
}

static int bind_at(const skin_map *map, const mari_gltf_floats *joints, uint32_t source, int slot)
{
    float place = joints->values[(size_t)source * (size_t)joints->width + (size_t)slot];
    return place >= 0.0f && place < (float)map->count ? map->binds[(int)place] : MARI_NONE;
}

/* At least one influence. A vertex without weight follows the first joint that it names. */
static int gather_influences(mari_influence *list, repairs *made, const weight_sets *sets,
                             const skin_map *map, int first_bind, uint32_t source)
{
    int count = 0;
    bool stray = false;
    for (int set = 0; set < sets->count; set++) {
        const float *weights =
            sets->weights[set].values + (size_t)source * (size_t)sets->weights[set].width;
        for (int slot = 0; slot < set_width; slot++) {
            if (weights[slot] < 1e-20f) continue;
            int bind = bind_at(map, &sets->joints[set], source, slot);
            stray |= bind == MARI_NONE;
            if (bind != MARI_NONE)
                count = mari_influences_add(list, count, (mari_influence){bind, weights[slot]});
        }
    }
    made->stray += stray;
    made->crowded += count > most_kept;
    made->unweighted += count == 0;
    if (count > 0) return mari_min_int(count, most_kept);
    int named = sets->count ? bind_at(map, &sets->joints[0], source, 0) : MARI_NONE;
    list[0] = (mari_influence){named == MARI_NONE ? first_bind : named, 1.0f};
    return 1;
}

static bool allocate_weights(mari_mesh *mesh, mari_gltf_reader *reader, int influence_count)
{
    size_t count = (size_t)mesh->vertex_count * (size_t)influence_count;
    mesh->influence_count = influence_count;
    mesh->binds = MARI_NEW(reader->arena, uint16_t, count);
    mesh->weights = MARI_NEW(reader->arena, float, count);
    return mari_gltf_has_memory(reader);
}

/* A second set of weights is often all zeros, and four a vertex skin faster than eight. */
static void narrow_if_possible(mari_mesh *mesh)
{
    size_t count = (size_t)mesh->vertex_count;
    for (size_t vertex = 0; vertex < count; vertex++) {
        if (mesh->weights[vertex * most_kept + set_width] > 0.0f) return;
    }
    for (size_t i = 0; i < count * set_width; i++) {
        size_t from = i / set_width * most_kept + i % set_width;
        mesh->binds[i] = mesh->binds[from];
        mesh->weights[i] = mesh->weights[from];
    }
    mesh->influence_count = set_width;
}

static void warn_of_repairs(mari_gltf_file *file, const mari_mesh *mesh, repairs made)
{
    if (made.stray)
        mari_gltf_warn(
            file,
            "%d vertices of \"%s\" are weighted to missing joints; those weights were dropped",
            made.stray, mesh->name);
    if (made.unweighted)
        mari_gltf_warn(file, "%d vertices of \"%s\" have no weight; each now follows one joint",
                       made.unweighted, mesh->name);
    if (made.crowded)
        mari_warn_of_weights(mari_gltf_observer(file), mesh->name, made.crowded, most_kept);
}

static bool read_weights(mari_mesh *mesh, mari_gltf_reader *reader, const mari_gltf_shape *shape,
                         const skin_map *map)
{
    bool wide = mari_gltf_count_with(shape, "WEIGHTS_1") > 0;
    if (!allocate_weights(mesh, reader, wide ? most_kept : set_width)) return false;
    int first_bind = reader->avatar->skins[map->skin].first_bind;
    repairs made = {0};
    for (int part = 0; part < shape->primitive_count; part++) {
        const mari_gltf_primitive *primitive = &shape->primitives[part];
        weight_sets sets;
        if (!read_sets(&sets, reader->file, primitive)) return false;
        for (int i = 0; i < primitive->vertex_count; i++) {
            mari_influence list[most_sets * set_width];
            int count =
                gather_influences(list, &made, &sets, map, first_bind, primitive->sources[i]);
            mari_influences_store(mesh, mesh->parts[part].first_vertex + i, list, count);
        }
    }
    if (wide) narrow_if_possible(mesh);
    warn_of_repairs(reader->file, mesh, made);
    return true;
}

static bool read_skinned_mesh(mari_mesh *mesh, palette_reader *palette, skin_map *maps,
                              const mari_gltf_shape *shape)
{
    mari_gltf_file *file = palette->reader->file;
    int index = mari_json_int(mari_gltf_node(file, mesh->joint), "skin", MARI_NONE);
    const json_t *skin = mari_gltf_item(file->root, "skins", index);
    mesh->skin = MARI_NONE;
    if (skin && mari_gltf_count_with(shape, "WEIGHTS_0") > 0) {
        if (!maps[index].binds && !read_skin(&maps[index], palette, skin)) return false;
        mesh->skin = maps[index].skin;
    }
    if (mesh->skin != MARI_NONE) return read_weights(mesh, palette->reader, shape, &maps[index]);
    if (index != MARI_NONE)
        mari_gltf_warn(
            file, "the mesh \"%s\" has no skin or no weights, so it moves rigidly with its node",
            mesh->name);
    return true;
}

static bool bind_rigid_mesh(mari_mesh *mesh, palette_reader *palette)
{
    mari_influence whole = {palette->reader->avatar->bind_count, 1.0f};
    if (!add_bind(palette, (mari_bind){mesh->joint, mari_mat34_identity()}) ||
        !allocate_weights(mesh, palette->reader, set_width))
        return false;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++)
        mari_influences_store(mesh, vertex, &whole, 1);
    return true;
}

bool mari_gltf_read_skins(mari_gltf_reader *reader, const mari_gltf_shape *const *shapes)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    int count = mari_gltf_count(file->root, "skins");
    avatar->skins = MARI_NEW(reader->arena, mari_bind_range, count);
    skin_map *maps = MARI_NEW(&file->scratch, skin_map, count);
    palette_reader palette = {reader, 0, MARI_NEW(&file->scratch, int, file->node_count)};
    if (!mari_gltf_has_memory(reader)) return false;
    for (int joint = 0; joint < file->node_count; joint++)
        palette.last_bind_of_joint[joint] = MARI_NONE;

    /* The skins come first in the palette, and the binds of rigid meshes after them. */
    for (int i = 0; i < avatar->mesh_count; i++) {
        if (!read_skinned_mesh(&avatar->meshes[i], &palette, maps, shapes[i])) return false;
    }
    for (int i = 0; i < avatar->mesh_count; i++) {
        if (avatar->meshes[i].skin == MARI_NONE && !bind_rigid_mesh(&avatar->meshes[i], &palette))
            return false;
    }
    return true;
}
