/* A model's programs, each compiled when it is first used. */
#include "base/buffer.h"
#include "render/bake_defines.h"
#include "render/layers.h"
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
    {"mari_poses", MARI_TEXTURE_FRAMES},      {"cells", MARI_TEXTURE_LAYERS},
    {"cards", MARI_TEXTURE_OF_MODE},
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
    mari_buffer_format(out, "#define MARI_CELL_WIDTH %d\n#define MARI_CELL_HEIGHT %d\n",
                       model->impostors.cell_width, model->impostors.cell_height);
    mari_buffer_text(out, sources[pose_source(model, posed)]);
    if (model->has_faces) mari_buffer_text(out, "#define MARI_FACES\n");
}

static void write_pass_defines(mari_buffer *out, const mari_render_model *model,
                               mari_program_kind kind)
{
    static const char *const modes[] = {"BONES", "VAT", "GEOMETRY"};
    static const char *const passes[MARI_PROGRAM_COUNT] = {
        [MARI_PROGRAM_SURFACE] = "SURFACE",
        [MARI_PROGRAM_OUTLINE] = "OUTLINE",
        [MARI_PROGRAM_NORMALS] = "NORMALS",
        [MARI_PROGRAM_SHADOW] = "SHADOW",
        [MARI_PROGRAM_DEPTH] = "DEPTH",
        [MARI_PROGRAM_CAPTURE] = "CAPTURE",
        [MARI_PROGRAM_CELL] = "SURFACE\n#define INTO_CELLS",
        [MARI_PROGRAM_CELL_OUTLINE] = "OUTLINE\n#define INTO_CELLS",
        [MARI_PROGRAM_FADING] = "SURFACE\n#define BESIDE_IMPOSTORS",
        [MARI_PROGRAM_FADING_OUTLINE] = "OUTLINE\n#define BESIDE_IMPOSTORS",
    };
    static const char *const effects[] = {NULL, "DISSOLVE", "SHATTER", "HOLOGRAM"};
    const char *effect = effects[mari_model_effect(model)];
    mari_buffer_text(out, model->materials.defines);
    mari_buffer_text(out, mari_layers_defines(model->bake));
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
GLuint mari_model_use_card_program(mari_render_model *model, mari_card_program kind,
                                   mari_error *error)
{
    static const char *const passes[] = {"SHADOW", "SURFACE", "SURFACE\n#define MULTISAMPLED"};
    GLuint *program = &model->impostors.programs[kind][model->has_faces];
    if (!*program) {
        mari_buffer defines = {0};
        write_decoder_defines(&defines, model, false);
        mari_buffer_format(&defines, "%s#define PASS_%s\n", model->materials.defines, passes[kind]);
        *program = create_program((mari_program_desc){.file = "impostor.glsl"}, &defines, error);
    }
    return use(*program);
}
