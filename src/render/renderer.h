/* The inside of a renderer. */
#ifndef MARI_RENDER_RENDERER_H
#define MARI_RENDER_RENDERER_H

#include "render/scene.h"
#include "render/state.h"

/* The floor, and its shadow mask at half the viewport's size or less. */
typedef struct mari_floor_painter {
    GLuint program, blur_program;
    int width, height;
    GLuint masks[2], framebuffers[2], depth; /* the blur goes there and back */
} mari_floor_painter;

struct mari_renderer {
    GLuint scene_buffer;
    GLuint empty_array; /* for quads made from the vertex number */
    mari_floor_painter floor;
    GLuint overlay_program, overlay_array, overlay_buffer;
    bool is_alone; /* nothing else draws in its context, so mari_gl_save_bindings will do */
};

/* Gives the shaders the scene, and sets the depth test. Returns the caller's state. */
mari_gl_state mari_renderer_begin(mari_scene_block *block, mari_renderer *renderer,
                                  const mari_scene *scene);

/* Binds an empty mask for the shadow pass to draw into. */
void mari_floor_begin_shadows(mari_floor_painter *floor, const mari_scene_block *block);

/* These two draw with the renderer's empty vertex array bound, and no face culled. */
bool mari_floor_blur_shadows(mari_floor_painter *floor, const mari_scene_block *block,
                             mari_error *error);
bool mari_floor_draw(mari_floor_painter *floor, const mari_scene *scene, mari_error *error);

void mari_floor_release(mari_floor_painter *floor);

#endif
