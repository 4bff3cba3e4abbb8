/* Loads a package from memory. A package is a file that holds one character and its clips, for the
 * runtime. `marionette package` and packaging.h write packages, and
 * docs/reference/package-format.md specifies the file. */
#ifndef MARIONETTE_PACKAGE_H
#define MARIONETTE_PACKAGE_H

#include <marionette/character.h>
#include <marionette/material.h>

MARI_BEGIN_C

/* It is constant, so any number of threads and crowds may share it. */
typedef struct mari_package mari_package;

/* The values that a simple renderer needs. A material has the same index and name as in the
 * avatar. */
typedef struct mari_package_material {
    const char *name;
    mari_vec4 base_color; /* a linear colour */
    int image;            /* the image of the base colour, or MARI_NONE */
    float alpha_cutoff;   /* the alpha below which a pixel is hidden; 0 hides none */
    bool blends, double_sided;
} mari_package_material;

/* The triangles that use one material. */
typedef struct mari_package_part {
    int material;
    int first_index, index_count;
} mari_package_part;

/* Everything that MToon and glTF shading need. For a package of version 1, it is made from the
 * simple materials. */
typedef struct mari_package_appearance {
    const mari_material *materials; /* one per material of the mesh */
    int texture_count;
    const mari_texture *textures; /* they refer to the images of the mesh */
    const mari_vec2 *uvs[2];      /* the UV sets, not transformed; the second is NULL if unused */
    const mari_vec4 *colors;      /* the vertex colours, or NULL; MToon ignores them */
} mari_package_appearance;

typedef struct mari_package_mesh {
    mari_skin_desc skin; /* its vertices are in the output order of the package's mari_skin */
    const char *const *morph_names;
    const mari_vec2 *uvs; /* the UVs of the base colour, with their transform applied */
    int index_count, part_count, material_count, image_count;
    const uint32_t *indices; /* counter-clockwise triangles */
    const mari_package_part *parts;
    const mari_package_material *materials;
    const mari_bytes *images; /* PNG, JPEG or WebP files */
    mari_package_appearance appearance;
} mari_package_mesh;

typedef struct mari_package_info {
    const char *credit; /* one line with the avatar's name, authors and licence */
    /* Pass this to mari_crowd_create. Copy it first to add a machine or to leave out a part. */
    mari_character_desc character;
    int clip_count;
    const mari_clip *const *clips;
    mari_package_mesh mesh;
} mari_package_info;

/* Validates and loads a package, and keeps no pointer to `bytes`. A damaged file fails with
 * MARI_ERROR_CORRUPT, and a newer one with MARI_ERROR_VERSION. Compressed data can grow a thousand
 * times in memory, so for untrusted files, use an allocator with a budget. */
MARI_API mari_package *mari_package_from_bytes(mari_bytes bytes, const mari_allocator *allocator,
                                               mari_error *error);
MARI_API void mari_package_destroy(mari_package *package);

/* The package owns what these return. For an unknown name, they return NULL or MARI_NONE. */
MARI_API const mari_package_info *mari_package_describe(const mari_package *package);
MARI_API const mari_clip *mari_package_find_clip(const mari_package *package, const char *name);
MARI_API int mari_package_find_expression(const mari_package *package, const char *name);

MARI_END_C

#endif
