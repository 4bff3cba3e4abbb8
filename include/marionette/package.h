/* A runtime package: one character with its clips, in a file that the runtime loads from memory.
 * `marionette package` and packaging.h write one, and docs/reference/package-format.md specifies
 * it. */
#ifndef MARIONETTE_PACKAGE_H
#define MARIONETTE_PACKAGE_H

#include <marionette/character.h>
#include <marionette/material.h>

MARI_BEGIN_C

/* Constant; any number of threads and crowds may share it. */
typedef struct mari_package mari_package;

/* Enough for a plain renderer. Materials keep their numbers and names in the avatar. */
typedef struct mari_package_material {
    const char *name;
    mari_vec4 base_color; /* linear */
    int image;            /* of the base colour, or MARI_NONE */
    float alpha_cutoff;   /* 0 for none */
    bool blends, double_sided;
} mari_package_material;

typedef struct mari_package_part {
    int material;
    int first_index, index_count;
} mari_package_part;

/* All that MToon and glTF's shading need. A package of version 1 gives the plain materials here. */
typedef struct mari_package_look {
    const mari_material *materials; /* as many as the mesh has */
    int texture_count;
    const mari_texture *textures; /* their images are the mesh's */
    const mari_vec2 *uvs[2];      /* before any transform; the second is NULL when unused */
    const mari_vec4 *colors;      /* of the vertices, or NULL; MToon ignores them */
} mari_package_look;

typedef struct mari_package_mesh {
    mari_skin_desc skin; /* in the order in which the package's skin writes its vertices */
    const char *const *morph_names;
    const mari_vec2 *uvs; /* of the base colour, with any transform applied */
    int index_count, part_count, material_count, image_count;
    const uint32_t *indices; /* counter-clockwise triangles */
    const mari_package_part *parts;
    const mari_package_material *materials;
    const mari_bytes *images; /* PNG, JPEG or WebP files */
    mari_package_look look;
} mari_package_mesh;

typedef struct mari_package_info {
    const char *credit; /* the avatar's name, authors and licence, in one line */
    /* For mari_crowd_create. Copy it to add a machine, or to leave a part out. */
    mari_character_desc character;
    int clip_count;
    const mari_clip *const *clips;
    mari_package_mesh mesh;
} mari_package_info;

/* Checks everything, and keeps no pointer to `bytes`. A compressed clip can grow a thousandfold,
 * so bound the memory for files that you do not trust through `allocator`, which may be NULL. */
MARI_API mari_package *mari_package_from_bytes(mari_bytes bytes, const mari_allocator *allocator,
                                               mari_error *error);
MARI_API void mari_package_destroy(mari_package *package);

/* What these give lasts as long as the package. An unknown name gives NULL or MARI_NONE. */
MARI_API const mari_package_info *mari_package_describe(const mari_package *package);
MARI_API const mari_clip *mari_package_find_clip(const mari_package *package, const char *name);
MARI_API int mari_package_find_expression(const mari_package *package, const char *name);

MARI_END_C

#endif
