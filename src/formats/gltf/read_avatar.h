/* The steps that turn an open glTF into an avatar, in the order in which they run.
 * A step that returns false has filled the file's error. */
#ifndef MARI_FORMATS_GLTF_READ_AVATAR_H
#define MARI_FORMATS_GLTF_READ_AVATAR_H

#include "asset/avatar.h"
#include "formats/gltf/read_file.h"

typedef struct mari_gltf_reader {
    mari_gltf_file *file;
    mari_avatar *avatar;
    mari_arena *arena; /* the avatar's */

    /* From the file's indices to the avatar's; MARI_NONE for what was left out. */
    int *image_map, *texture_map;
    int *mesh_of_joint;
    /* The avatar's meshes that show one glTF mesh, as a list that ends with MARI_NONE. */
    int *first_copy, *next_copy;
} mari_gltf_reader;

/* True while neither the avatar nor the scratch memory has been refused anything. */
static inline bool mari_gltf_has_memory(const mari_gltf_reader *reader)
{
    return mari_arena_check(reader->arena, reader->file->error) &&
           mari_arena_check(&reader->file->scratch, reader->file->error);
}

/* Looks `index` up in a map with an entry for each item of the root array `key`. */
static inline int mari_gltf_mapped(const mari_gltf_reader *reader, const int *map, const char *key,
                                   int index)
{
    return mari_gltf_item(reader->file->root, key, index) ? map[index] : MARI_NONE;
}

/* The meshes that an entry of a VRM names, until MARI_NONE: in 0.x every copy of its "mesh", and
 * in 1.0 the one on its "node". */
static inline int mari_gltf_first_named_mesh(const mari_gltf_reader *reader, const json_t *entry)
{
    if (reader->file->vrm0)
        return mari_gltf_mapped(reader, reader->first_copy, "meshes",
                                mari_json_int(entry, "mesh", MARI_NONE));
    int joint = mari_gltf_joint(reader->file, json_object_get(entry, "node"));
    return joint == MARI_NONE ? MARI_NONE : reader->mesh_of_joint[joint];
}

static inline int mari_gltf_next_named_mesh(const mari_gltf_reader *reader, int mesh)
{
    return reader->file->vrm0 ? reader->next_copy[mesh] : MARI_NONE;
}

/* Leaves room for a copy of each texture, with an image of its own. */
bool mari_gltf_read_textures(mari_gltf_reader *reader);

/* Materials keep their indices. One more, the default, follows them uncounted until it is used. */
bool mari_gltf_read_materials(mari_gltf_reader *reader);
bool mari_gltf_read_vrm0_materials(mari_gltf_reader *reader);
bool mari_gltf_read_vrm0_masks(mari_gltf_reader *reader);

bool mari_gltf_read_meshes(mari_gltf_reader *reader);
bool mari_gltf_read_licence(mari_gltf_reader *reader);
bool mari_gltf_read_expressions(mari_gltf_reader *reader);
bool mari_gltf_read_gaze(mari_gltf_reader *reader);
bool mari_gltf_read_first_person(mari_gltf_reader *reader);
bool mari_gltf_read_constraints(mari_gltf_reader *reader);
bool mari_gltf_read_springs(mari_gltf_reader *reader);
bool mari_gltf_note_unread(mari_gltf_reader *reader);

/* A colour of VRM 0.x, whose alpha is already linear. */
mari_vec4 mari_gltf_linear_from_srgb(mari_vec4 color);

#endif
