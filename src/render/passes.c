/* A model's programs, and its draw calls. */
#include "base/buffer.h"
#include "math/geometry.h"
#include "render/bake_defines.h"
#include "render/model.h"
#include "render/program.h"

static const mari_program_input attributes[] = {
    {"mari_position", MARI_AT_POSITION},
    {"mari_normal", MARI_AT_NORMAL},
    {"mari_bones0", MARI_AT_BONES},
    {"mari_weights0", MARI_AT_BONES + 1},
    {"mari_bones1", MARI_AT_BONES + 2},
    {"mari_weights1", MARI_AT_BONES + 3},
    {"mari_frame0", MARI_AT_SPAN},
    {"mari_frame1", MARI_AT_SPAN + 1},
    {"mari_frame2", MARI_AT_SPAN + 2},
    {"mari_frame3", MARI_AT_SPAN + 3},
    {"mari_frame4", MARI_AT_SPAN + 4},
    {"mari_first_normal", MARI_AT_SPAN + 5},
    {"mari_last_normal", MARI_AT_SPAN + 6},
    {"mari_span", MARI_AT_SPAN + 7},
    {"mari_ids", MARI_AT_IDS},
    {"vertex_uvs", MARI_AT_UVS},
    {"vertex_color", MARI_AT_COLOR},
    {"instance_place", MARI_AT_INSTANCE},
    {"instance_rotation", MARI_AT_INSTANCE + 1},
    {"instance_tint", MARI_AT_INSTANCE + 2},
    {"instance_clip", MARI_AT_INSTANCE + 3},
    {"instance_clock", MARI_AT_INSTANCE + 4},
    {"instance_previous", MARI_AT_PREVIOUS},
    {"instance_fade", MARI_AT_PREVIOUS + 1},
};

static const mari_program_input samplers[] = {
    {"materials", MARI_TEXTURE_MATERIALS},    {"mari_layers", MARI_TEXTURE_LAYERS},
    {"mari_frames", MARI_TEXTURE_FRAMES},     {"mari_faces", MARI_TEXTURE_FACES},
    {"mari_constants", MARI_TEXTURE_OF_MODE}, {"mari_vertices", MARI_TEXTURE_OF_MODE},
    {"mari_poses", MARI_TEXTURE_FRAMES},
};

static bool has_geometry_stage(const mari_render_model *model)
{
    return model->bake->mode == MARI_BAKE_GEOMETRY || mari_model_effect(model) != MARI_EFFECT_NONE;
}

static mari_pose_source pose_source(const mari_render_model *model, bool posed)
{
    if (posed) return MARI_FROM_POSES;
    return model->fades ? MARI_FROM_TWO_CLIPS : MARI_FROM_CLIP;
}

static void write_decoder_defines(mari_buffer *out, const mari_render_model *model, bool posed)
{
    static const char *const sources[] = {"", "#define MARI_CROSS_FADE\n", "#define MARI_POSED\n"};
    mari_bake_shader_defines(out, model->bake);
    mari_buffer_format(out, "#define MARI_POSE_WIDTH %d\n#define MARI_POSES_A_ROW %d\n",
                       model->poses.width, model->poses.a_row);
    mari_buffer_text(out, sources[pose_source(model, posed)]);
    if (model->has_faces) mari_buffer_text(out, "#define MARI_FACES\n");
}

static void write_pass_defines(mari_buffer *out, const mari_render_model *model,
                               mari_program_kind kind)
{
    static const char *const modes[] = {"BONES", "VAT", "GEOMETRY"};
    static const char *const passes[] = {"SURFACE", "OUTLINE", "NORMALS",
                                         "SHADOW",  "DEPTH",   "CAPTURE"};
    static const char *const effects[] = {NULL, "DISSOLVE", "SHATTER", "HOLOGRAM"};
    const char *effect = effects[mari_model_effect(model)];
    mari_buffer_text(out, model->materials.defines);
    mari_buffer_format(out, "#define MODE_%s\n#define PASS_%s\n", modes[model->bake->mode],
                       passes[kind]);
    if (effect) mari_buffer_format(out, "#define EFFECT\n#define EFFECT_%s\n", effect);
    if (has_geometry_stage(model)) mari_buffer_text(out, "#define HAS_GEOMETRY_STAGE\n");
}

/* Gives `desc` the model's inputs and the defines, which it releases. */
static GLuint create_program(mari_program_desc desc, mari_buffer *defines, mari_error *error)
{
    desc.defines = (const char *)defines->data;
    desc.attribute_count = MARI_COUNT_OF(attributes);
    desc.attributes = attributes;
    desc.sampler_count = MARI_COUNT_OF(samplers);
    desc.samplers = samplers;
    GLuint program = mari_buffer_check(defines, error) ? mari_program_create(&desc, error) : 0;
    mari_buffer_release(defines);
    return program;
}

static GLuint compile(const mari_render_model *model, mari_program_kind kind, bool posed,
                      mari_error *error)
{
    static const char *const captured[] = {"v_world", "v_normal"};
    mari_buffer defines = {0};
    write_decoder_defines(&defines, model, posed);
    write_pass_defines(&defines, model, kind);
    mari_program_desc desc = {.file = "character.glsl",
                              .has_geometry_stage = has_geometry_stage(model),
                              .feedback_count =
                                  kind == MARI_PROGRAM_CAPTURE ? MARI_COUNT_OF(captured) : 0,
                              .feedback = captured};
    return create_program(desc, &defines, error);
}

/* While transform feedback is on, not even the same program may be chosen again. */
static GLuint use(GLuint program)
{
    if (program && (GLuint)mari_gl_integer(GL_CURRENT_PROGRAM) != program) glUseProgram(program);
    return program;
}

GLuint mari_model_use_program(mari_render_model *model, mari_program_kind kind, bool posed,
                              mari_error *error)
{
    mari_effect effect = mari_model_effect(model);
    GLuint *program = &model->programs[kind][effect][pose_source(model, posed)][model->has_faces];
    if (!*program) *program = compile(model, kind, posed, error);
    return use(*program);
}

GLuint mari_model_use_posing_program(mari_render_model *model, mari_error *error)
{
    GLuint *program = &model->poses.programs[model->fades][model->has_faces];
    if (!*program) {
        mari_buffer defines = {0};
        write_decoder_defines(&defines, model, false);
        *program = create_program((mari_program_desc){.file = "poses.glsl"}, &defines, error);
    }
    return use(*program);
}

static void set_effect_uniforms(GLuint program, const mari_render_model *model)
{
    mari_bake_box box = model->bake->bounds;
    glUniform2f(glGetUniformLocation(program, "effect_body"), box.min.y,
                mari_max(box.max.y - box.min.y, 1e-6f));
    mari_uniform_vec3(program, "effect_color", model->effect_color);
}

/* Where some materials are double-sided and some are not, the fragment shader does the culling. */
static void set_culling(const mari_render_model *model, mari_program_kind kind)
{
    mari_effect effect = mari_model_effect(model);
    bool open = model->materials.any_double_sided || effect == MARI_EFFECT_DISSOLVE ||
                effect == MARI_EFFECT_SHATTER;
    bool culls = kind == MARI_PROGRAM_OUTLINE || kind == MARI_PROGRAM_NORMALS ||
                 (kind == MARI_PROGRAM_SURFACE && !open);
    mari_gl_switch(GL_CULL_FACE, culls);
    glCullFace(kind == MARI_PROGRAM_OUTLINE ? GL_FRONT : GL_BACK);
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
    while (level + 1 < mesh->level_count && mesh->levels[level + 1].error < pass->allowed_error)
        level++;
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
    return kind == MARI_PROGRAM_OUTLINE &&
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

static bool draw_batches(mari_render_stats *stats, mari_render_model *model,
                         const mari_model_pass *pass, bool posed, mari_error *error)
{
    const mari_bake_mesh *mesh = &model->bake->mesh;
    const mari_selection *selection = &model->selection;
    GLuint program = 0;
    for (int i = 0; i < selection->batch_count; i++) {
        int number = draws_far_first(pass) ? selection->batch_count - 1 - i : i;
        mari_batch batch = part_of(selection->batches[number], model->poses.count, posed);
        if (batch.instance_count == 0) continue;
        mari_bake_range range = pass_range(mesh, batch.level, pass);
        if (range.index_count == 0 || is_unseen(model, pass->program, batch.level)) continue;
        if (!program) program = bind_model(model, pass->program, posed, error);
        if (!program) return false;
        if (posed) glUniform1i(glGetUniformLocation(program, "first_pose"), batch.first_instance);
        point_at_batch(model, &batch);
        glDrawElementsInstanced(
            GL_TRIANGLES, range.index_count,
            mesh->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            mari_gl_offset((size_t)range.first_index * (size_t)mesh->index_size),
            batch.instance_count);
        stats->draw_calls++;
        stats->triangles += (int64_t)(range.index_count / 3) * batch.instance_count;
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
