/* The draw calls of a model's meshes. */
#include "math/geometry.h"
#include "render/model.h"
#include "render/program.h"

static void set_effect_uniforms(GLuint program, const mari_render_model *model)
{
    mari_box box = model->bake->bounds;
    glUniform2f(glGetUniformLocation(program, "effect_body"), box.low.y,
                mari_max(box.high.y - box.low.y, 1e-6f));
    mari_uniform_vec3(program, "effect_color", model->effect_color);
}

static bool is_outline(mari_program_kind kind)
{
    return kind == MARI_PROGRAM_OUTLINE || kind == MARI_PROGRAM_CELL_OUTLINE ||
           kind == MARI_PROGRAM_FADING_OUTLINE;
}

/* Where some materials are double-sided and some are not, the fragment shader does the culling. */
static void set_culling(const mari_render_model *model, mari_program_kind kind)
{
    mari_effect effect = mari_model_effect(model);
    bool open = model->materials.any_double_sided || effect == MARI_EFFECT_DISSOLVE ||
                effect == MARI_EFFECT_SHATTER;
    bool culls = is_outline(kind) || kind == MARI_PROGRAM_NORMALS ||
                 (kind != MARI_PROGRAM_SHADOW && kind != MARI_PROGRAM_DEPTH &&
                  kind != MARI_PROGRAM_CAPTURE && !open);
    mari_gl_switch(GL_CULL_FACE, culls);
    glCullFace(is_outline(kind) ? GL_FRONT : GL_BACK);
}

/* OpenGL ES has no base instance, so the attributes themselves move to each batch. */
void mari_model_point_at_instances(const mari_render_model *model, int first)
{
    size_t stride = sizeof(mari_gpu_instance), start = (size_t)first * stride;
    int count = model->bake->mode == MARI_BAKE_GEOMETRY ? 5 : 7;
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_INSTANCES]);
    for (int i = 0; i < count; i++) {
        int location = i < 5 ? MARI_AT_INSTANCE + i : MARI_AT_PREVIOUS + i - 5;
        mari_gl_float_attribute(location, 4, stride, start + (size_t)i * sizeof(mari_vec4), 1);
    }
}

static void point_at_batch(const mari_render_model *model, const mari_batch *batch)
{
    const mari_bake *bake = model->bake;
    mari_model_point_at_instances(model, batch->first_instance);
    if (bake->mode != MARI_BAKE_GEOMETRY) return;

    size_t stride = sizeof(mari_bake_span_vertex);
    size_t start = (size_t)batch->span * (size_t)bake->mesh.vertex_count * stride;
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_SPANS]);
    for (int i = 0; i < 8; i++) { /* seven vectors, then the playback */
        mari_gl_float_attribute(MARI_AT_SPAN + i, i < 7 ? 3 : 4, stride,
                                start + (size_t)i * sizeof(mari_vec3), 0);
    }
}

static mari_bake_range pass_range(const mari_bake_mesh *mesh, int level,
                                  const mari_model_pass *pass)
{
    float allowed = mari_max(pass->allowed_error, pass->coarseness * mesh->levels[level].error);
    while (level + 1 < mesh->level_count && mesh->levels[level + 1].error < allowed) level++;
    mari_bake_range range = mesh->levels[level].passes[pass->first];
    for (mari_bake_pass next = pass->first + 1; next <= pass->last; next++) {
        mari_bake_range more = mesh->levels[level].passes[next];
        if (range.index_count == 0) range.first_index = more.first_index;
        range.index_count += more.index_count;
    }
    return range;
}

/* A level is drawn where its error is hard to see, and so a far thinner outline is not seen. */
static bool is_unseen(const mari_render_model *model, mari_program_kind kind, int level)
{
    return is_outline(kind) &&
           model->materials.widest_outline < 0.2f * model->bake->mesh.levels[level].error;
}

void mari_model_bind_textures(const mari_render_model *model)
{
    for (int unit = 0; unit < MARI_TEXTURE_COUNT; unit++) {
        GLenum target = unit == MARI_TEXTURE_MATERIALS ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
        mari_gl_bind_texture(unit, target, model->textures[unit]);
    }
}

static GLuint bind_model(mari_render_model *model, mari_program_kind kind, bool posed,
                         mari_error *error)
{
    GLuint program = mari_model_use_program(model, kind, posed, error);
    if (!program) return 0;
    if (mari_model_effect(model) != MARI_EFFECT_NONE) set_effect_uniforms(program, model);
    mari_model_bind_textures(model);
    if (posed) mari_gl_bind_texture(MARI_TEXTURE_FRAMES, GL_TEXTURE_2D, model->poses.texture);
    glBindVertexArray(model->vertex_array);
    set_culling(model, kind);
    return program;
}

/* Those of a batch's instances that have a pose, or those that have none. */
static mari_batch part_of(mari_batch batch, int pose_count, bool posed)
{
    int with_pose = pose_count > batch.first_instance ? pose_count - batch.first_instance : 0;
    if (with_pose > batch.instance_count) with_pose = batch.instance_count;
    if (!posed) batch.first_instance += with_pose;
    batch.instance_count = posed ? with_pose : batch.instance_count - with_pose;
    return batch;
}

static bool draws_far_first(const mari_model_pass *pass)
{
    return pass->first == MARI_PASS_BLEND_DEPTH || pass->first == MARI_PASS_BLEND;
}

/* `*program` is 0 until the model has been bound. */
static bool draw_batch(mari_render_stats *stats, GLuint *program, mari_render_model *model,
                       const mari_model_pass *pass, mari_batch batch, bool posed, mari_error *error)
{
    const mari_bake_mesh *mesh = &model->bake->mesh;
    mari_bake_range range = pass_range(mesh, batch.level, pass);
    if (batch.instance_count == 0 || range.index_count == 0 ||
        is_unseen(model, pass->program, batch.level))
        return true;
    if (!*program) *program = bind_model(model, pass->program, posed, error);
    if (!*program) return false;
    if (posed) glUniform1i(glGetUniformLocation(*program, "first_pose"), batch.first_instance);
    point_at_batch(model, &batch);
    glDrawElementsInstanced(GL_TRIANGLES, range.index_count,
                            mesh->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            mari_gl_offset((size_t)range.first_index * (size_t)mesh->index_size),
                            batch.instance_count);
    stats->draw_calls++;
    stats->triangles += (int64_t)(range.index_count / 3) * batch.instance_count;
    return true;
}

bool mari_model_draw_batch(mari_render_stats *stats, mari_render_model *model,
                           const mari_model_pass *pass, mari_batch batch, mari_error *error)
{
    return draw_batch(stats, &(GLuint){0}, model, pass, batch, false, error);
}

static bool draw_batches(mari_render_stats *stats, mari_render_model *model,
                         const mari_model_pass *pass, bool posed, mari_error *error)
{
    const mari_selection *selection = &model->selection;
    GLuint program = 0;
    for (int i = 0; i < selection->batch_count; i++) {
        int number = draws_far_first(pass) ? selection->batch_count - 1 - i : i;
        mari_batch batch = part_of(selection->batches[number], model->poses.count, posed);
        if (!draw_batch(stats, &program, model, pass, batch, posed, error)) return false;
    }
    return true;
}

bool mari_model_draw(mari_render_stats *stats, mari_render_model *model,
                     const mari_model_pass *pass, mari_error *error)
{
    if (pass_range(&model->bake->mesh, 0, pass).index_count == 0) return true;
    bool posed_first = !draws_far_first(pass); /* the posed ones are the nearer */
    return draw_batches(stats, model, pass, posed_first, error) &&
           draw_batches(stats, model, pass, !posed_first, error);
}
