/* The floor and its soft shadows. shaders/floor.glsl explains the mask. */
#include "math/geometry.h"
#include "render/program.h"
#include "render/renderer.h"

static void release_masks(mari_floor_painter *floor)
{
    glDeleteFramebuffers(2, floor->framebuffers);
    glDeleteTextures(2, floor->masks);
    glDeleteRenderbuffers(1, &floor->depth);
}

static void make_masks(mari_floor_painter *floor, int width, int height)
{
    release_masks(floor);
    floor->width = width;
    floor->height = height;
    glGenFramebuffers(2, floor->framebuffers);
    for (int i = 1; i >= 0; i--) {
        floor->masks[i] = mari_gl_texture(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, floor->framebuffers[i]);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               floor->masks[i], 0);
    }
    floor->depth = mari_gl_attach_depth(width, height);
}

static void clear_mask(const mari_floor_painter *floor, int mask)
{
    static const GLfloat nothing[4] = {0.0f};
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, floor->framebuffers[mask]);
    glClearBufferfv(GL_COLOR, 0, nothing);
}

void mari_floor_begin_shadows(mari_floor_painter *floor, const mari_scene_block *block)
{
    static const GLfloat farthest = 1.0f;
    static const float most_texels = 140000.0f; /* a blurred shadow gains nothing from more */
    float scale = mari_min(sqrtf(most_texels / (block->viewport.x * block->viewport.y)), 0.5f);
    int width = (int)ceilf(block->viewport.x * scale),
        height = (int)ceilf(block->viewport.y * scale);
    if (width != floor->width || height != floor->height) make_masks(floor, width, height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_BLEND);
    glViewport(0, 0, width, height);
    clear_mask(floor, 0);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

static bool use_program(GLuint *program, const char *defines, mari_error *error)
{
    mari_program_desc desc = {.file = "floor.glsl", .defines = defines};
    if (!*program) *program = mari_program_create(&desc, error);
    glUseProgram(*program);
    return *program != 0;
}

bool mari_floor_blur_shadows(mari_floor_painter *floor, const mari_scene_block *block,
                             mari_error *error)
{
    if (!use_program(&floor->blur_program, "#define BLUR", error)) return false;
    mari_vec3 right = mari_vec3_reject(mari_vec4_xyz(block->camera_right), MARI_AXIS_Y);
    right = mari_vec3_normalize(right, MARI_AXIS_X);
    const mari_vec3 directions[2] = {right, mari_vec3_cross(right, MARI_AXIS_Y)};
    glDisable(GL_DEPTH_TEST);
    for (int from = 0; from < 2; from++) {
        mari_gl_bind_texture(0, GL_TEXTURE_2D, floor->masks[from]);
        clear_mask(floor, 1 - from);
        mari_uniform_vec3(floor->blur_program, "direction", directions[from]);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glEnable(GL_DEPTH_TEST);
    return true;
}

bool mari_floor_draw(mari_floor_painter *floor, const mari_scene *scene, mari_error *error)
{
    if (!use_program(&floor->program, NULL, error)) return false;
    mari_uniform_vec4(floor->program, "color", scene->floor.color);
    mari_uniform_vec4(floor->program, "shadow_color", scene->floor.shadow_color);
    mari_uniform_float(floor->program, "has_shadows", mari_scene_has_shadows(scene));
    mari_uniform_float(floor->program, "grid_spacing", scene->floor.grid_spacing);
    mari_gl_bind_texture(0, GL_TEXTURE_2D, floor->masks[0]);
    mari_gl_blend_over();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return true;
}

void mari_floor_release(mari_floor_painter *floor)
{
    release_masks(floor);
    glDeleteProgram(floor->program);
    glDeleteProgram(floor->blur_program);
}
