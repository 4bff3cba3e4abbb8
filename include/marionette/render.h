/* Drawing bakes and live characters with OpenGL 3.3 or OpenGL ES 3.0. The `geometry` mode and the
 * effects need geometry shaders, which OpenGL ES has from 3.2. docs/reference/rendering.md is the
 * manual.
 *
 * Every function that takes a renderer or a model needs the caller's context to be current, and
 * draws into the bound framebuffer and viewport, which it never clears. It puts back the state
 * that it changes, except what is bound to texture units 0 to 4 and to uniform buffer 0. */
#ifndef MARIONETTE_RENDER_H
#define MARIONETTE_RENDER_H

#include <marionette/bake.h>

MARI_BEGIN_C

/* What all drawing in one context shares. */
typedef struct mari_renderer mari_renderer;

/* A bake on the GPU, and the instances of it that are drawn. */
typedef struct mari_render_model mari_render_model;

/* Fails with MARI_ERROR_GRAPHICS when the current context is too old. */
MARI_API mari_renderer *mari_renderer_create(mari_error *error);
MARI_API void mari_renderer_destroy(mari_renderer *renderer);

/* Borrows the bake, which must outlive the model. It starts with no instances. */
MARI_API mari_render_model *mari_render_model_create(const mari_bake *bake, mari_error *error);
MARI_API void mari_render_model_destroy(mari_render_model *model);

/* At the scene's `time` a clip shows its moment `phase + speed * time`. */
typedef struct mari_instance_clip {
    int index;
    float phase; /* seconds */
    float speed;
    bool repeats; /* starts again at its end, even if it is not a loop */
} mari_instance_clip;

typedef struct mari_instance {
    mari_vec3 position;
    mari_quat rotation;
    float scale;    /* above 0 */
    mari_vec3 tint; /* linear; multiplies the surface's colours */
    mari_instance_clip clip;

    /* `previous` gives way to `clip` over `fade_seconds` of the scene's time from `fade_start`.
     * 0 seconds means no cross-fade. The `geometry` mode has none. */
    mari_instance_clip previous;
    float fade_start, fade_seconds;

    bool full_detail;      /* never drawn coarser, as suits the one whom the camera follows */
    float effect_progress; /* of the model's effect: 0 untouched, 1 complete */

    /* A weight for each of the bake's expressions, added to the clip's own face; or NULL. */
    const float *expressions;

    /* A bake with no clips draws live characters, skinned in the vertex shader. Each needs a
     * palette, as mari_avatar_palette fills it. `morphs`, the avatar's morph weights,
     * may be NULL. */
    const mari_mat34 *palette;
    const float *morphs;

    /* A colour for each of the bake's materials, or NULL. The share `w` of a material's own hue is
     * taken out, and what is left is multiplied by `xyz`, which is linear and may exceed 1. Light
     * and dark parts stay. (1, 1, 1, 0) changes nothing. */
    const mari_vec4 *material_colors;
} mari_instance;

MARI_API mari_instance mari_instance_defaults(void);

/* Copies the instances and all that they point to. Baked ones then play by the scene's time
 * alone; call this again only when one moves, changes its clip or is live. */
MARI_API bool mari_render_model_set_instances(mari_render_model *model,
                                              const mari_instance *instances, int count,
                                              mari_error *error);

/* For a live character that the CPU skins, as it must with cloth: replaces the model's mesh with an
 * item for each of the avatar's vertices. Draw it with a palette of identities and no morphs. */
MARI_API bool mari_render_model_set_vertices(mari_render_model *model, const mari_vec3 *positions,
                                             const mari_vec3 *normals, mari_error *error);

typedef enum mari_effect {
    MARI_EFFECT_NONE,
    MARI_EFFECT_DISSOLVE, /* from the top down, into glowing triangles that drift away */
    MARI_EFFECT_SHATTER,  /* into shards that fly apart and fall to the ground */
    MARI_EFFECT_HOLOGRAM  /* from the feet up, into a translucent wireframe */
} mari_effect;

/* `color` is that of the glow, and linear. Fails where there are no geometry shaders. */
MARI_API bool mari_render_model_set_effect(mari_render_model *model, mari_effect effect,
                                           mari_vec3 color, mari_error *error);

/* A camera, which looks along its own -Z. The projection is in OpenGL's form, as [row][column],
 * and may be orthographic. */
typedef struct mari_view {
    mari_mat34 view_from_world;
    float clip_from_view[4][4];
} mari_view;

/* A perspective view with +Y up. `fov` is vertical, and `aspect` is width over height. Depth
 * runs from a fiftieth of the distance to the target up to fifty times that distance. */
MARI_API mari_view mari_view_look_at(mari_vec3 eye, mari_vec3 target, float fov, float aspect);

/* Colours are linear. A surface that faces a light of colour 1 shows its own colour. */
typedef struct mari_light {
    mari_vec3 direction; /* towards the light */
    mari_vec3 color;
    mari_vec3 sky, ground; /* ambient light from above and from below */
} mari_light;

/* A level disc that fades out towards its rim and takes the characters' shadows. */
typedef struct mari_floor {
    mari_vec3 centre;
    float radius;           /* 0 for no floor */
    mari_vec4 color;        /* with an alpha of 0 only the shadows and the grid show */
    mari_vec4 shadow_color; /* an alpha of 0 saves the shadow pass */
    float softness;         /* the blur of a shadow's far end, in metres */
    float grid_spacing;     /* 0 for no grid */
} mari_floor;

/* Characters fade towards `color` with their distance beyond `start`, which gives a crowd depth. */
typedef struct mari_haze {
    mari_vec3 color;
    float start;   /* metres from the camera */
    float density; /* a metre; 0 for clear air */
} mari_haze;

typedef struct mari_scene {
    mari_view view;
    mari_light light;
    mari_floor floor;
    mari_haze haze;
    float time; /* seconds. As a float it keeps a hundredth of a frame for an hour. */
    /* How far, in pixels, a level of detail may stray. 0 always draws the whole mesh. */
    float detail_pixels;
    bool outlines;
    bool show_normals; /* in place of the materials */
    /* Set this when the framebuffer does not convert to sRGB itself. */
    bool encode_srgb;
} mari_scene;

/* A lit floor around the origin, seen from the front. */
MARI_API mari_scene mari_scene_defaults(void);

typedef struct mari_render_stats {
    int draw_calls;        /* for characters, over all passes */
    int visible_instances; /* after frustum culling */
    int64_t triangles;     /* over all passes */
} mari_render_stats;

/* Draws the floor with its shadows, then the models. The output has its alpha multiplied in.
 * `stats` may be NULL. Shaders are compiled on first use, which is what can fail. */
MARI_API bool mari_renderer_draw(mari_render_stats *stats, mari_renderer *renderer,
                                 const mari_scene *scene, mari_render_model *const *models,
                                 int model_count, mari_error *error);

/* Writes only the models' depth, cut-outs included: with the light's view in `scene`, this fills
 * the caller's own shadow map from the same animation. */
MARI_API bool mari_renderer_draw_depth(mari_renderer *renderer, const mari_scene *scene,
                                       mari_render_model *const *models, int model_count,
                                       mari_error *error);

typedef struct mari_overlay_vertex {
    mari_vec3 position;
    mari_vec4 color; /* linear, with straight alpha */
} mari_overlay_vertex;

/* Lines and round dots, drawn after the scene. Two vertices make a line. */
typedef struct mari_overlay {
    const mari_overlay_vertex *lines, *points;
    int line_count, point_count;
    float line_width, point_size; /* pixels */
    float hidden_alpha;           /* how much shows through what is in front: 0 to 1 */
} mari_overlay;

MARI_API mari_overlay mari_overlay_defaults(void);

MARI_API bool mari_renderer_draw_overlay(mari_renderer *renderer, const mari_scene *scene,
                                         const mari_overlay *overlay, mari_error *error);

MARI_END_C

#endif
