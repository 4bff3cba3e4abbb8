/* What the option of block textures adds to the stage that packs the pictures. */
#ifndef MARI_BAKE_BLOCKS_H
#define MARI_BAKE_BLOCKS_H

#include "bake/baker.h"
#include "support/resample.h"

/* Where the triangles read an image. Start with mari_reach_begin. */
typedef struct mari_reach {
    int size[2];            /* of the image in its file */
    float least[2];         /* UV; -INFINITY where it can move */
    float most[2];          /* likewise */
    bool repeats[2];        /* for any of its textures */
    bool nearest;           /* likewise */
    int64_t triangles;      /* that read it */
    int64_t flat_triangles; /* those of them that lie within one texel */
} mari_reach;

mari_reach mari_reach_begin(int width, int height);

/* Adds one slot of a part's material, whose textures still count the avatar's. */
void mari_reach_add(mari_reach *reach, const mari_baker *baker, const mari_mesh *mesh,
                    const mari_mesh_part *part, mari_texture_slot slot);

/* How a picture is cut and resized for block compression, along one axis. */
typedef struct mari_trim_axis {
    int whole;       /* the picture's texels */
    int first, kept; /* those that are kept */
    int size;        /* what they are resized to: a power of two, and at least a block */
    bool clamps;     /* nothing reads past its ends, and they no longer meet */
} mari_trim_axis;

typedef struct mari_trim {
    mari_trim_axis axes[2];
    bool sharp; /* enlarged without blurring */
} mari_trim;

/* No side grows past `cap`, except to fill a block. */
mari_trim mari_trim_plan(const mari_pixels *pixels, const mari_reach *reach, int cap);

/* Leaves only the kept texels, in the same memory. */
void mari_trim_cut(mari_pixels *pixels, const mari_trim *trim);

/* Makes a slot read the cut picture where it read the whole. */
void mari_trim_move_uvs(mari_texture_use *use, const mari_trim *trim);

/* Compresses the finished layers and their mipmaps. */
bool mari_baker_add_blocks(mari_baker *baker);

#endif
