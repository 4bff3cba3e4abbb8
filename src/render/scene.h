/* A scene in the form that the shaders and the culling take. */
#ifndef MARI_RENDER_SCENE_H
#define MARI_RENDER_SCENE_H

#include <marionette/render.h>

/* The uniform block of shaders/scene.glsl, which explains the fields. */
typedef struct mari_scene_block {
    mari_vec4 clip_from_world[4]; /* rows */
    mari_vec4 eye, camera_right, camera_up;
    mari_vec4 light_direction, light_color, sky, ground;
    mari_vec4 floor_disc, shadow_cast;
    mari_vec4 haze;
    mari_vec2 viewport;
    float time, encode_srgb;
    float haze_start, padding[3];
} mari_scene_block;

mari_scene_block mari_scene_pack(const mari_scene *scene, int width, int height);

static inline bool mari_scene_has_shadows(const mari_scene *scene)
{
    return scene->floor.radius > 0.0f && scene->floor.shadow_color.w > 0.0f &&
           scene->light.direction.y > 0.0f;
}

#endif
