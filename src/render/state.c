#include "render/state.h"

#include "base/arena.h"
#include <string.h>

/* The first TARGET_SWITCH_COUNT belong to the caller's framebuffer. */
static const GLenum switches[] = {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_BLEND, GL_CULL_FACE,
                                  GL_DEPTH_TEST};
enum { TARGET_SWITCH_COUNT = 2 };

mari_gl_state mari_gl_save_bindings(void)
{
    mari_gl_state state = {.framebuffer = mari_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                           .program = mari_gl_integer(GL_CURRENT_PROGRAM),
                           .vertex_array = mari_gl_integer(GL_VERTEX_ARRAY_BINDING),
                           .array_buffer = mari_gl_integer(GL_ARRAY_BUFFER_BINDING),
                           .active_texture = mari_gl_integer(GL_ACTIVE_TEXTURE),
                           .color_mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
                           .depth_function = GL_LESS,
                           .depth_mask = GL_TRUE,
                           .cull_face = GL_BACK,
                           .front_face = GL_CCW,
                           .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
                           .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD}};
    glGetIntegerv(GL_VIEWPORT, state.viewport);
    for (int i = 0; i < MARI_COUNT_OF(switches); i++)
        state.enabled |= (unsigned)glIsEnabled(switches[i]) << i;
    return state;
}

mari_gl_state mari_gl_save(void)
{
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA};
    mari_gl_state state = mari_gl_save_bindings();
    glGetBooleanv(GL_COLOR_WRITEMASK, state.color_mask);
    state.depth_function = mari_gl_integer(GL_DEPTH_FUNC);
    state.depth_mask = mari_gl_integer(GL_DEPTH_WRITEMASK);
    state.cull_face = mari_gl_integer(GL_CULL_FACE_MODE);
    state.front_face = mari_gl_integer(GL_FRONT_FACE);
    for (int i = 0; i < MARI_COUNT_OF(factors); i++)
        state.blend_factors[i] = mari_gl_integer(factors[i]);
    state.blend_equations[0] = mari_gl_integer(GL_BLEND_EQUATION_RGB);
    state.blend_equations[1] = mari_gl_integer(GL_BLEND_EQUATION_ALPHA);
    return state;
}

static void restore_switches(const mari_gl_state *state, int first, int end)
{
    for (int i = first; i < end; i++) mari_gl_switch(switches[i], state->enabled >> i & 1);
}

void mari_gl_restore_target(const mari_gl_state *state)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->framebuffer);
    glViewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    const GLboolean *mask = state->color_mask;
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    restore_switches(state, 0, TARGET_SWITCH_COUNT);
}

void mari_gl_restore(const mari_gl_state *state)
{
    const GLint *factors = state->blend_factors;
    mari_gl_restore_target(state);
    restore_switches(state, TARGET_SWITCH_COUNT, MARI_COUNT_OF(switches));
    glUseProgram((GLuint)state->program);
    glBindVertexArray((GLuint)state->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)state->array_buffer);
    glActiveTexture((GLenum)state->active_texture);
    glDepthFunc((GLenum)state->depth_function);
    glDepthMask((GLboolean)state->depth_mask);
    glCullFace((GLenum)state->cull_face);
    glFrontFace((GLenum)state->front_face);
    glBlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                        (GLenum)factors[3]);
    glBlendEquationSeparate((GLenum)state->blend_equations[0], (GLenum)state->blend_equations[1]);
}

void mari_gl_bind_texture(int unit, GLenum target, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindSampler((GLuint)unit, 0);
    glBindTexture(target, texture);
}

GLuint mari_gl_texture(GLenum target, GLint filter, GLint wrap)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    mari_gl_bind_texture(0, target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

GLuint mari_gl_attach_depth(int width, int height)
{
    GLint bound = mari_gl_integer(GL_RENDERBUFFER_BINDING);
    GLuint depth = 0;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, width, height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)bound);
    return depth;
}

void mari_gl_float_attribute(int location, int count, size_t stride, size_t offset, int divisor)
{
    glEnableVertexAttribArray((GLuint)location);
    glVertexAttribPointer((GLuint)location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          mari_gl_offset(offset));
    glVertexAttribDivisor((GLuint)location, (GLuint)divisor);
}

void mari_gl_blend_over(void)
{
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}
