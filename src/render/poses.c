/* The pass that interpolates and blends each instance's bones once, for all that draw it. */
#include "render/model.h"

#include <string.h>

/* OpenGL ES 3.0 promises textures of 2048 by 2048. Half of one is 32 MiB, and holds 9,000
 * characters of a hundred bones. */
static const int most_columns = 2048, most_rows = 1024;

/* A level is worth posing when it has this many triangles for each texel of a pose. On llvmpipe a
 * single pass breaks even at about 1.5. */
static const int triangles_a_texel = 2;

mari_poses mari_poses_for(const mari_bake *bake)
{
    if (bake->mode != MARI_BAKE_BONES) return (mari_poses){0};
    int width = bake->record.first_bone + bake->bone_count, a_row = most_columns / width;
    return (mari_poses){
        .limit = a_row * (most_rows / (int)bake->bone_encoding), .width = width, .a_row = a_row};
}

void mari_poses_release(mari_poses *poses)
{
    for (int i = 0; i < 4; i++) glDeleteProgram(poses->programs[i / 2][i % 2]);
    glDeleteFramebuffers(1, &poses->framebuffer);
    glDeleteTextures(1, &poses->texture);
    glDeleteVertexArrays(1, &poses->vertex_array);
}

static bool is_worth_posing(const mari_render_model *model, int level)
{
    const mari_bake *bake = model->bake;
    if (level >= bake->mesh.level_count) return false;
    int triangles = 0;
    for (int pass = 0; pass <= MARI_PASS_BLEND; pass++)
        triangles += bake->mesh.levels[level].passes[pass].index_count / 3;
    return triangles >= triangles_a_texel * model->poses.width * (int)bake->bone_encoding;
}

static int count_poses(const mari_render_model *model)
{
    const mari_selection *selection = &model->selection;
    int count = 0;
    for (int i = 0; i < selection->batch_count; i++) {
        if (!is_worth_posing(model, selection->batches[i].level)) break;
        count += selection->batches[i].instance_count;
    }
    return count < model->poses.limit ? count : model->poses.limit;
}

/* Binds the framebuffer, with room for `count` poses. False if the GPU has no memory for them. */
static bool bind_target(mari_poses *poses, int count, int pose_height)
{
    if (!poses->texture) {
        poses->texture = mari_gl_texture(GL_TEXTURE_2D, GL_NEAREST, GL_CLAMP_TO_EDGE);
        glGenFramebuffers(1, &poses->framebuffer);
        glGenVertexArrays(1, &poses->vertex_array);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, poses->framebuffer);
    if (count <= poses->rows * poses->a_row) return true;

    int rows = count * 3 / 2 / poses->a_row + 1; /* with room to grow */
    poses->rows = rows < most_rows / pose_height ? rows : most_rows / pose_height;
    mari_gl_bind_texture(0, GL_TEXTURE_2D, poses->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, poses->a_row * poses->width,
                 poses->rows * pose_height, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, poses->texture,
                           0);
    return glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/* The framebuffer has no depth or stencil, so neither is tested. */
static void draw_poses(const mari_render_model *model, GLuint program, int count)
{
    const mari_poses *poses = &model->poses;
    int width = poses->a_row * poses->width, height = poses->rows * (int)model->bake->bone_encoding;
    glViewport(0, 0, width, height);
    glUniform2f(glGetUniformLocation(program, "texture_size"), (float)width, (float)height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    mari_model_bind_textures(model);
    glBindVertexArray(poses->vertex_array);
    mari_model_point_at_instances(model, 0);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
}

/* llvmpipe waits for the poses, and so for all before them, as soon as a vertex reads one. Left to
 * itself it first starts on further work lists, and frees those of the last frame all at once. The
 * C library gives that memory back, and fetching it again costs more than the poses save. */
static void keep_software_in_step(void)
{
    if (strstr(mari_gl_device(), "llvmpipe")) glFinish();
}

bool mari_model_pose(mari_render_model *model, const mari_gl_state *callers, mari_error *error)
{
    mari_poses *poses = &model->poses;
    int count = count_poses(model);
    poses->count = 0;
    if (count == 0) return true;
    GLuint program = mari_model_use_posing_program(model, error);
    if (!program) return false;
    keep_software_in_step();
    if (bind_target(poses, count, (int)model->bake->bone_encoding)) {
        draw_poses(model, program, count);
        keep_software_in_step();
        poses->count = count;
    } else {
        poses->limit = 0; /* the clips give the same picture, more slowly */
    }
    mari_gl_restore_target(callers);
    return true;
}
