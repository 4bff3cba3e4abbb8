/* The caller's OpenGL state, which the renderer puts back after each call. */
#ifndef MARI_RENDER_STATE_H
#define MARI_RENDER_STATE_H

#include "render/gl.h"
#include <marionette/base.h>

typedef struct mari_gl_state {
    unsigned enabled; /* a bit for each switch that the renderer touches */
    GLint framebuffer, viewport[4];
    GLboolean color_mask[4];
    GLint program, vertex_array, array_buffer, active_texture;
    GLint depth_function, depth_mask, cull_face, front_face;
    GLint blend_factors[4], blend_equations[2];
} mari_gl_state;

static inline GLint mari_gl_integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static inline void mari_gl_switch(GLenum capability, bool on)
{
    (on ? glEnable : glDisable)(capability);
}

mari_gl_state mari_gl_save(void);

/* The same for a context whose masks and depth, culling and blending functions are OpenGL's
 * defaults. Asking for one of those makes a browser's page wait until all that it has drawn is
 * finished. */
mari_gl_state mari_gl_save_bindings(void);

void mari_gl_restore(const mari_gl_state *state);

/* Back to the caller's framebuffer, viewport, scissor, stencil and colour mask, after an off-screen
 * pass. */
void mari_gl_restore_target(const mari_gl_state *state);

/* Also makes `unit` the active one, and takes any sampler object off it. */
void mari_gl_bind_texture(int unit, GLenum target, GLuint texture);

/* A new texture with no mipmaps, left bound to unit 0. */
GLuint mari_gl_texture(GLenum target, GLint filter, GLint wrap);

/* A new depth buffer of 16 bits, attached to the bound draw framebuffer. */
GLuint mari_gl_attach_depth(int width, int height);

/* A place in the bound buffer, in the form that OpenGL takes. */
static inline const void *mari_gl_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* Points an attribute at floats in the bound array buffer. A divisor of 1 steps by instance. */
void mari_gl_float_attribute(int location, int count, size_t stride, size_t offset, int divisor);

/* Over what is behind, for colours that have their alpha multiplied in. */
void mari_gl_blend_over(void);

#endif
