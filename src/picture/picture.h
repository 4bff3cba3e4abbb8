/* Pictures of models and bakes, drawn with no window: a PNG, a sprite sheet or an animated WebP. */
#ifndef MARI_PICTURE_PICTURE_H
#define MARI_PICTURE_PICTURE_H

#include "job/option.h"
#include "picture/orbit.h"
#include <marionette/render.h>
#include <marionette/secondary.h>

typedef struct mari_picture_size {
    int width, height;
} mari_picture_size;

typedef enum mari_picture_camera {
    MARI_CAMERA_FOLLOW, /* keeps a travelling character in the middle */
    MARI_CAMERA_FIXED   /* stands back far enough to see all of its way */
} mari_picture_camera;

/* NAN, a size of 0 or a count of 0 leaves the choice to what is being drawn. */
typedef struct mari_picture_options {
    const char *output;     /* .png or .webp */
    mari_picture_size size; /* of one frame of one input */
    const char *clip;       /* NULL for the first, and in a crowd for all in turn */
    int count;              /* above 1 makes a crowd */
    const char *hero; /* the clip of one who stands before it and fills the picture, or NULL */
    float tint;       /* how much its colours vary, from 0 to 1 */
    const char *vary; /* parts of materials' names, between commas; each gets colours of its own */

    float time, end_time; /* seconds */
    int sheet;            /* frames in a sprite sheet, whose layout goes to <name>.sheet.json */
    int columns;
    float frame_rate; /* of a WebP */
    float quality;    /* of a WebP: 100 is lossless */

    mari_picture_camera camera;
    float yaw, pitch; /* 0 looks at the face; a positive yaw goes round to the left hand */
    float zoom;
    float focus; /* the height looked at, from 0 at the floor to 1 at the top */
    bool turntable;
    mari_orbit orbit; /* moves the camera that those give */

    mari_vec3 background; /* linear */
    bool transparent, floor, grid, outlines;
    int samples;
    float detail_pixels;
    mari_effect effect;
    float progress;         /* of the effect */
    mari_face_options face; /* its expressions alone */

    mari_observer observer;
    mari_threads threads;
    const mari_storage *storage; /* for the output */
} mari_picture_options;

mari_picture_options mari_picture_defaults(void);

/* Fills a mari_picture_options. */
extern const mari_option_table mari_picture_table;

/* Fails with MARI_ERROR_INVALID when the options contradict one another or name no known format. */
bool mari_picture_check(const mari_picture_options *options, mari_error *error);

/* Each input is a GLB, glTF, VRM or bake folder. Several stand side by side under one camera, or
 * in a sheet one above the other. `load` may be NULL. */
bool mari_picture_from_files(const char *const *inputs, int input_count,
                             const mari_picture_options *options, const mari_load_options *load,
                             mari_error *error);

/* The same for bakes in memory, each with at least one clip. */
bool mari_picture_from_bakes(const mari_bake *const *bakes, int bake_count,
                             const mari_picture_options *options, mari_error *error);

#endif
