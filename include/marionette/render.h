/* Draws bakes and live characters with OpenGL 3.3 or OpenGL ES 3.0. The `geometry` mode and the
 * effects need geometry shaders, which OpenGL ES has from version 3.2. See
 * docs/reference/rendering.md.
 *
 * Your context must be current for every function that takes a renderer or a model. Drawing uses
 * the bound framebuffer and viewport, and never clears them. Each function restores the OpenGL
 * state that it changes, except the bindings of texture units 0 to 4 and of uniform buffer 0. */
#ifndef MARIONETTE_RENDER_H
#define MARIONETTE_RENDER_H

#include <marionette/bake.h>

MARI_BEGIN_C

/* The resources that all drawing in one OpenGL context shares. */
typedef struct mari_renderer mari_renderer;

/* A bake on the GPU, and the instances of it to draw. */
typedef struct mari_render_model mari_render_model;

/* Creates a renderer for the current context. Fails with MARI_ERROR_GRAPHICS if the context is too
 * old. */
MARI_API mari_renderer *mari_renderer_create(mari_error *error);
MARI_API void mari_renderer_destroy(mari_renderer *renderer);

/* Uploads a bake, and borrows it. The model starts with no instances. */
MARI_API mari_render_model *mari_render_model_create(const mari_bake *bake, mari_error *error);
MARI_API void mari_render_model_destroy(mari_render_model *model);

/* How an instance plays a clip. The time in the clip is `phase + speed * time`, where `time` is the
 * scene's time. */
typedef struct mari_instance_clip {
    int index;
    float phase; /* seconds */
    float speed;
    bool repeats; /* repeats the clip, even if it is not a loop */
} mari_instance_clip;

typedef struct mari_instance {
    mari_vec3 position;
    mari_quat rotation;
    float scale;    /* a uniform scale, above 0 */
    mari_vec3 tint; /* a linear colour, which multiplies the colours of all materials */
    mari_instance_clip clip;

    /* A cross-fade from `previous` to `clip`. It begins at the scene time `fade_start`, and lasts
     * for `fade_seconds`. 0 seconds means no cross-fade. The `geometry` mode does not
     * cross-fade. */
    mari_instance_clip previous;
    float fade_start, fade_seconds;

    bool full_detail;      /* always draws the full mesh, as for the main character */
    float effect_progress; /* the progress of the model's effect, from 0 to 1 */

    /* One weight per expression of the bake, which is added to the clip's face; or NULL. */
    const float *expressions;

    /* If the bake has no clips, the instance is a live character, which the vertex shader skins. It
     * then needs a `palette` from mari_avatar_palette. `morphs` holds the avatar's morph weights,
     * and may be NULL. */
    const mari_mat34 *palette;
    const float *morphs;

    /* One colour per material of the bake, or NULL. The material is desaturated by `w`, from 0 to
     * 1, and then multiplied by `xyz`, which is linear and may exceed 1. (1, 1, 1, 0) changes
     * nothing. */
    const mari_vec4 *material_colors;
} mari_instance;

MARI_API mari_instance mari_instance_defaults(void);

/* Replaces the model's instances, and copies everything that they point to. Baked instances then
 * play from the scene's time alone, so call this again only when one moves or changes. For live
 * characters, call it in every frame. */
MARI_API bool mari_render_model_set_instances(mari_render_model *model,
                                              const mari_instance *instances, int count,
                                              mari_error *error);

/* Replaces the model's vertices, for a live character that you skin on the CPU, as cloth requires.
 * Each array has one item per vertex of the avatar. Draw the model with a palette of identity
 * matrices and no morph weights. */
MARI_API bool mari_render_model_set_vertices(mari_render_model *model, const mari_vec3 *positions,
                                             const mari_vec3 *normals, mari_error *error);

typedef enum mari_effect {
    MARI_EFFECT_NONE,
    MARI_EFFECT_DISSOLVE, /* dissolves from the top down into glowing triangles */
    MARI_EFFECT_SHATTER,  /* breaks into shards, which fly apart and fall */
    MARI_EFFECT_HOLOGRAM  /* turns into a translucent wireframe from the feet up */
} mari_effect;

/* Chooses the effect that `effect_progress` drives. `color` is the linear colour of its glow. Fails
 * if the context has no geometry shaders. */
MARI_API bool mari_render_model_set_effect(mari_render_model *model, mari_effect effect,
                                           mari_vec3 color, mari_error *error);

/* A camera, which looks along its own -Z. The projection follows OpenGL's conventions, is stored as
 * [row][column], and may be orthographic. */
typedef struct mari_view {
    mari_mat34 view_from_world;
    float clip_from_view[4][4];
} mari_view;

/* Returns a perspective view with +Y up. `fov` is the vertical field of view, and `aspect` is the
 * width divided by the height. The near and far planes are at 1/50 and 50 times the distance to the
 * target. */
MARI_API mari_view mari_view_look_at(mari_vec3 eye, mari_vec3 target, float fov, float aspect);

/* A directional light with ambient light. Colours are linear. A surface that faces a light of
 * colour 1 shows its own colour. */
typedef struct mari_light {
    mari_vec3 direction; /* the direction towards the light */
    mari_vec3 color;
    mari_vec3 sky, ground; /* ambient light from above and from below */
} mari_light;

/* A level disc that receives the characters' shadows, and fades out towards its edge. */
typedef struct mari_floor {
    mari_vec3 centre;
    float radius;           /* metres; 0 draws no floor */
    mari_vec4 color;        /* with an alpha of 0, only the shadows and the grid show */
    mari_vec4 shadow_color; /* an alpha of 0 skips the shadow pass */
    float softness;         /* the blur at the far end of a shadow, in metres */
    float grid_spacing;     /* metres; 0 draws no grid */
} mari_floor;

/* Distance fog. Characters fade towards `color` as their distance exceeds `start`. */
typedef struct mari_haze {
    mari_vec3 color;
    float start;   /* the distance from the camera, in metres */
    float density; /* the density per metre; 0 turns the fog off */
} mari_haze;

typedef struct mari_scene {
    mari_view view;
    mari_light light;
    mari_floor floor;
    mari_haze haze;
    float time; /* seconds; a float is precise to about 0.25 ms for the first hour */
    /* The error that a level of detail may have, in pixels. A larger value also makes
     * characters flat impostors from nearer. 0 always draws the full mesh. */
    float detail_pixels;
    bool outlines;
    bool show_normals; /* draws the normals instead of the materials */
    /* Set this if the framebuffer does not convert to sRGB itself. */
    bool encode_srgb;
} mari_scene;

/* Returns a scene with a lit floor around the origin, seen from the front. */
MARI_API mari_scene mari_scene_defaults(void);

typedef struct mari_render_stats {
    int draw_calls;        /* the draw calls for characters, in all passes */
    int visible_instances; /* the instances that remain after frustum culling */
    int64_t triangles;     /* the triangles in all passes */
} mari_render_stats;

/* Draws the floor with its shadows, and then the models. The output has premultiplied alpha.
 * `stats` may be NULL. Shaders are compiled on first use, and the call fails if that fails. */
MARI_API bool mari_renderer_draw(mari_render_stats *stats, mari_renderer *renderer,
                                 const mari_scene *scene, mari_render_model *const *models,
                                 int model_count, mari_error *error);

/* Draws only the depth of the models, including cut-outs. To fill your own shadow map, put the
 * light's view in `scene`. */
MARI_API bool mari_renderer_draw_depth(mari_renderer *renderer, const mari_scene *scene,
                                       mari_render_model *const *models, int model_count,
                                       mari_error *error);

typedef struct mari_overlay_vertex {
    mari_vec3 position;
    mari_vec4 color; /* a linear colour with straight alpha */
} mari_overlay_vertex;

/* Lines and round points to draw after the scene. Each line has two vertices. */
typedef struct mari_overlay {
    const mari_overlay_vertex *lines, *points;
    int line_count, point_count;
    float line_width, point_size; /* pixels */
    float hidden_alpha;           /* the opacity where the scene is in front, 0 to 1 */
} mari_overlay;

MARI_API mari_overlay mari_overlay_defaults(void);

MARI_API bool mari_renderer_draw_overlay(mari_renderer *renderer, const mari_scene *scene,
                                         const mari_overlay *overlay, mari_error *error);

MARI_END_C

#endif
