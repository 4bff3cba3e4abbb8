/* unity_stage BAKE STAGE DISSOLVE_PERCENT: plays the engine's part for the Unity package. It draws
 * STAGE/scene.bin, which Export.cs wrote, with the package's shaders in STAGE/<pass>.vert, .geom
 * and .frag. It fails unless the vertices are those of the CPU's decoder, mirrored, and leaves
 * STAGE/unity.png beside our own renderer's STAGE/native.png. */
#include "asset/bake_decode.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/number.h"
#include "base/text.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "math/statistics.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "render/state.h"
#include "support/file.h"
#include <marionette/render.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 320, most_textures = 8, unity_cull_front = 1 };

/* The moment of Export.cs. */
static const float now_seconds = 1.61f, before_seconds = 1.15f, fade = 0.25f;
static const mari_vec3 tint = {0.8f, 1, 0.9f}, glow = {0.2f, 0.9f, 1};
static const mari_vec4 background = {0.2f, 0.3f, 0.4f, 1};

typedef struct stage {
    mari_arena arena;
    const char *folder;
    mari_bake *bake;
    mari_scene scene;
    mari_instance instance;
    mari_canvas *canvas;
    mari_vec3 *positions, *normals; /* the CPU's */

    mari_cursor file;
    const char *texture_names[most_textures];
    int texture_count;
    mari_bytes indices;
    bool exact_normals; /* false for the substitute that needs no geometry stage */
    int checked_corners;
} stage;

static mari_vec3 mirror(mari_vec3 v)
{
    return (mari_vec3){-v.x, v.y, v.z};
}

static mari_bytes read_file(stage *s, const char *name)
{
    mari_buffer file = test_read_file(mari_path_join(&s->arena, s->folder, name));
    mari_bytes bytes = {MARI_COPY(&s->arena, uint8_t, file.data, file.size), file.size};
    mari_buffer_release(&file);
    return bytes;
}

static mari_bytes next_bytes(stage *s)
{
    mari_bytes bytes = mari_cursor_take(&s->file, mari_cursor_u32(&s->file));
    require(bytes.data);
    return bytes;
}

static void upload_blocks(stage *s, GLenum format, int width, int layers)
{
    for (int level = 0; width > 0; level++, width /= 2) {
        mari_bytes blocks = next_bytes(s);
        glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, level, format, width, width, layers, 0,
                               (GLsizei)blocks.size, blocks.data);
    }
}

static void upload_textures(stage *s)
{
    static const GLenum formats[] = {GL_RGBA32F, GL_RGBA8, GL_SRGB8_ALPHA8,
                                     GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT,
                                     GL_COMPRESSED_SRGB8_ETC2};
    s->texture_count = mari_cursor_i32(&s->file);
    require(s->texture_count <= most_textures);
    for (int unit = 0; unit < s->texture_count; unit++) {
        const char *name = s->texture_names[unit] = (const char *)next_bytes(s).data;
        GLenum format = formats[mari_cursor_u32(&s->file) % MARI_COUNT_OF(formats)];
        GLenum type = format == GL_RGBA32F ? GL_FLOAT : GL_UNSIGNED_BYTE;
        int width = mari_cursor_i32(&s->file), height = mari_cursor_i32(&s->file);
        int layers = mari_cursor_i32(&s->file);
        GLenum target = strcmp(name, "_MariFaces") == 0 ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
        GLuint texture;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(target, texture);
        bool colour = strcmp(name, "_MariLayers") == 0;
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                        colour ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST);
        if (colour && format != GL_SRGB8_ALPHA8) {
            upload_blocks(s, format, width, layers);
            continue;
        }
        if (target == GL_TEXTURE_2D) {
            glTexImage2D(target, 0, (GLint)format, width, height, 0, GL_RGBA, type,
                         next_bytes(s).data);
            continue;
        }
        glTexImage3D(target, 0, (GLint)format, width, height, layers, 0, GL_RGBA, type, NULL);
        for (int layer = 0; layer < layers; layer++) {
            glTexSubImage3D(target, 0, 0, 0, layer, width, height, 1, GL_RGBA, type,
                            next_bytes(s).data);
        }
        if (format == GL_SRGB8_ALPHA8) glGenerateMipmap(target);
    }
}

static void upload_buffer(GLenum target, mari_bytes bytes)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes.size, bytes.data, GL_STATIC_DRAW);
}

static void upload_mesh(stage *s)
{
    GLuint layout;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    mari_bytes vertices = next_bytes(s);
    s->indices = next_bytes(s);
    upload_buffer(GL_ARRAY_BUFFER, vertices);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, s->indices);
    const GLuint color = 2, count = 3 + mari_cursor_u32(&s->file);
    GLuint offset = 0, stride = (GLuint)vertices.size / (GLuint)s->bake->mesh.vertex_count;
    for (GLuint i = 0; i < count; i++) {
        GLuint size = i < color ? 3 : i == color ? 4 : mari_cursor_u32(&s->file);
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, (GLint)size, i == color ? GL_UNSIGNED_BYTE : GL_FLOAT, i == color,
                              (GLsizei)stride, mari_gl_offset(offset));
        offset += i == color ? size : 4 * size;
    }
    require(offset == stride);
}

static GLuint link_program(stage *s, int pass)
{
    static const char *const endings[] = {"vert", "geom", "frag"};
    static const GLenum kinds[] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    GLuint program = glCreateProgram();
    for (int i = 0; i < MARI_COUNT_OF(kinds); i++) {
        char name[32];
        snprintf(name, sizeof name, "%d.%s", pass, endings[i]);
        mari_bytes source = read_file(s, name);
        if (source.size == 0) continue;
        GLuint shader = glCreateShader(kinds[i]);
        glShaderSource(shader, 1, &(const char *){(const char *)source.data},
                       &(GLint){(GLint)source.size});
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glTransformFeedbackVaryings(program, 2, (const char *[]){"world_out", "normal_out"},
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked;
    char log[2048] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked) test_stop(__FILE__, __LINE__, "pass %d: %s", pass, log);
    glUseProgram(program);
    return program;
}

/* spirv-cross adds to the names, and each stage has its own copy. A `unit` below 0 sets `value`. */
static void set_uniform(GLuint program, const char *name, int unit, mari_vec4 value)
{
    GLint count;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char found[256];
        glGetActiveUniformName(program, i, sizeof found, NULL, found);
        if (!strstr(found, name)) continue;
        if (unit >= 0) {
            glUniform1i(glGetUniformLocation(program, found), unit);
        } else {
            glUniform4f(glGetUniformLocation(program, found), value.x, value.y, value.z, value.w);
        }
    }
}

static void set_vector(GLuint program, const char *name, mari_vec3 xyz, float w)
{
    set_uniform(program, name, MARI_NONE, mari_vec4_make(xyz, w));
}

/* The same camera and light, in the mirrored world. */
static void set_scene(const stage *s, GLuint program)
{
    const mari_view *view = &s->scene.view;
    for (int row = 0; row < 4; row++) {
        char name[32];
        const float *p = view->clip_from_view[row], *v = view->view_from_world.m[row % 3];
        snprintf(name, sizeof name, "_Projection%d", row);
        set_vector(program, name, (mari_vec3){p[0], p[1], p[2]}, p[3]);
        snprintf(name, sizeof name, "_View%d", row % 3);
        set_vector(program, name, (mari_vec3){-v[0], v[1], v[2]}, v[3]);
    }
    const mari_light *light = &s->scene.light;
    mari_vec3 eye = mari_mat34_column(mari_mat34_inverse(view->view_from_world), 3);
    set_vector(program, "_Eye", mirror(eye), 0);
    set_vector(program, "_SunDirection", mirror(mari_vec3_normalize(light->direction, eye)), 0);
    set_vector(program, "_SunColor", light->color, 0);
    set_vector(program, "_Sky", light->sky, 0);
    set_vector(program, "_Ground", light->ground, 0);
    set_vector(program, "_Time", (mari_vec3){0, s->scene.time, 0}, 0);
    set_vector(program, "_MariTint", tint, s->instance.effect_progress);
    set_vector(program, "_MariDissolveColor", glow, 0);
    for (int unit = 0; unit < s->texture_count; unit++)
        set_uniform(program, s->texture_names[unit], unit, (mari_vec4){0});
}

/* In `geometry` a normal belongs to a corner, and the CPU's is that of a vertex's last triangle. */
static void check_corners(stage *s, mari_bake_range range, const mari_vec3 (*corners)[2])
{
    mari_bake_mesh mesh = s->bake->mesh;
    mesh.indices = MARI_COPY(&s->arena, uint8_t, s->indices.data, s->indices.size);
    bool *seen = MARI_NEW(&s->arena, bool, mesh.vertex_count);
    float *degrees = MARI_NEW(&s->arena, float, mesh.vertex_count);
    require(mesh.indices && seen && degrees);
    float farthest = 0;
    int count = 0;
    for (int i = range.index_count - 1; i >= 0; i--) {
        uint32_t vertex = mari_bake_index(&mesh, range.first_index + i);
        float away = mari_vec3_distance(corners[i][0], mirror(s->positions[vertex]));
        float angle = mari_vec3_angle(corners[i][1], mirror(s->normals[vertex]));
        require(isfinite(away) && isfinite(angle));
        farthest = mari_max(farthest, away);
        if (!seen[vertex]) degrees[count++] = angle / MARI_RADIANS_PER_DEGREE;
        seen[vertex] = true;
    }
    float widest = mari_percentile(degrees, count, 1),
          most = mari_percentile(degrees, count, 0.99f);
    print_message("  %d corners within %s mm; normals within %s degrees, 99%% within %s\n",
                  range.index_count, mari_number_fixed(farthest * 1e3, 4).text,
                  mari_number_fixed(widest, 3).text, mari_number_fixed(most, 3).text);
    assert_at_most(farthest, 1e-5);
    /* The axes of a sliver turn with the last bit of its corners, which differs on the GPU. */
    if (s->exact_normals) assert_at_most(s->bake->mode == MARI_BAKE_GEOMETRY ? most : widest, 0.05);
    assert_at_most(most, 5);
    s->checked_corners += range.index_count;
}

static void draw_pass(stage *s, int pass)
{
    static const GLenum factors[16] = {
        GL_ZERO,
        GL_ONE, [5] = GL_SRC_ALPHA, [10] = GL_ONE_MINUS_SRC_ALPHA}; /* by Unity's BlendMode */
    mari_bake_range range;
    range.first_index = mari_cursor_i32(&s->file);
    range.index_count = mari_cursor_i32(&s->file);
    int cull = mari_cursor_i32(&s->file);
    GLenum source = factors[mari_cursor_u32(&s->file) % 16];
    GLenum destination = factors[mari_cursor_u32(&s->file) % 16];
    glBlendFuncSeparate(source, destination, GL_ONE, destination);
    glDepthMask(mari_cursor_i32(&s->file) != 0);
    (cull ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(cull == unity_cull_front ? GL_FRONT : GL_BACK);

    GLuint program = link_program(s, pass);
    set_scene(s, program);
    for (int left = mari_cursor_i32(&s->file); left > 0; left--) {
        const char *name = (const char *)next_bytes(s).data;
        mari_vec4 value;
        for (int i = 0; i < 4; i++) ((float *)&value)[i] = mari_cursor_f32(&s->file);
        set_uniform(program, name, MARI_NONE, value);
    }

    int index_size = s->bake->mesh.index_size;
    GLsizeiptr size = range.index_count * (GLsizeiptr)sizeof(mari_vec3[2]);
    GLuint captured;
    glGenBuffers(1, &captured);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawElements(GL_TRIANGLES, range.index_count,
                   index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   mari_gl_offset((size_t)range.first_index * (size_t)index_size));
    glEndTransformFeedback();
    if (cull == unity_cull_front || s->instance.effect_progress > 0) return;
    check_corners(s, range,
                  glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT));
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
}

static void save_picture(stage *s, const char *name)
{
    mari_pixels pixels = {side, side, MARI_NEW(&s->arena, uint8_t, side * side * 4)};
    mari_canvas_read(&pixels, 0, 0, s->canvas);
    require(glGetError() == GL_NO_ERROR);
    test_write_png(mari_path_join(&s->arena, s->folder, name), &pixels);
}

static void draw_as_unity(stage *s)
{
    s->file = mari_cursor_begin(read_file(s, "scene.bin"));
    s->exact_normals = s->bake->mode != MARI_BAKE_GEOMETRY || read_file(s, "0.geom").size > 0;
    upload_textures(s);
    upload_mesh(s);
    mari_canvas_clear(s->canvas, background);
    glFrontFace(GL_CW);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glEnable(GL_FRAMEBUFFER_SRGB);
    for (int pass = 0, count = mari_cursor_i32(&s->file); pass < count; pass++) draw_pass(s, pass);
    require(!s->file.overrun && mari_cursor_left(&s->file) == 0);
    require(s->instance.effect_progress > 0 ||
            s->checked_corners == mari_bake_surface(&s->bake->mesh.levels[0]).index_count);
    save_picture(s, "unity.png");
}

static void draw_natively(stage *s)
{
    mari_error error;
    mari_renderer *renderer = mari_renderer_create(&error);
    mari_render_model *model = renderer ? mari_render_model_create(s->bake, &error) : NULL;
    mari_effect effect = s->instance.effect_progress > 0 ? MARI_EFFECT_DISSOLVE : MARI_EFFECT_NONE;
    mari_canvas_clear(s->canvas, background);
    assert_done(model && mari_render_model_set_effect(model, effect, glow, &error) &&
                    mari_render_model_set_instances(model, &s->instance, 1, &error) &&
                    mari_renderer_draw(NULL, renderer, &s->scene, &model, 1, &error),
                error);
    save_picture(s, "native.png");
    mari_render_model_destroy(model);
    mari_renderer_destroy(renderer);
}

static void pose(stage *s)
{
    const mari_bake *bake = s->bake;
    float *weights = MARI_NEW(&s->arena, float, bake->expression_count + 1);
    mari_vec4 *face = MARI_NEW(&s->arena, mari_vec4, bake->record.first_bone);
    s->positions = MARI_NEW(&s->arena, mari_vec3, bake->mesh.vertex_count);
    s->normals = MARI_NEW(&s->arena, mari_vec3, bake->mesh.vertex_count);
    require(weights && face && s->positions && s->normals);
    for (int i = 0; i < bake->expression_count; i++) {
        const char *name = bake->expressions[i].name;
        weights[i] = strcmp(name, "happy") == 0 ? 0.6f : strcmp(name, "blink") == 0 ? 0.7f : 0;
    }
    if (bake->expression_count > 0) mari_bake_write_expressions(face, bake, weights);
    int last = bake->clip_count - 1;
    mari_bake_decode(s->positions, s->normals, bake,
                     &(mari_bake_playback){mari_bake_seek(&bake->clips[last], now_seconds),
                                           mari_bake_seek(&bake->clips[0], before_seconds), fade,
                                           face});
    s->scene.time = 1 - fade;
    s->instance.clip = (mari_instance_clip){.index = last, .phase = now_seconds};
    s->instance.previous = (mari_instance_clip){.index = 0, .phase = before_seconds};
    s->instance.fade_seconds = 1;
    s->instance.expressions = weights;
    s->instance.tint = tint;
    mari_vec4 *colors = MARI_NEW(&s->arena, mari_vec4, bake->material_count);
    require(colors);
    for (int i = 0; i < bake->material_count; i++) {
        bool is_dyed = mari_text_contains(mari_bake_material_name(bake, i), "o");
        colors[i] = is_dyed ? (mari_vec4){0.2f, 0.5f, 1.2f, 0.9f} : (mari_vec4){1, 1, 1, 0};
    }
    s->instance.material_colors = colors;
}

/* From one side, where a mirrored picture would not pass for the right one. */
static void aim(stage *s)
{
    mari_vec3 middle = MARI_VEC3_ZERO;
    float height = s->bake->bounds.high.y, share = 1 / (float)s->bake->mesh.vertex_count;
    for (int i = 0; i < s->bake->mesh.vertex_count; i++)
        middle = mari_vec3_add(middle, mari_vec3_scale(s->positions[i], share));
    mari_vec3 away = {0.7f * height, 0.3f * height, 2 * height};
    s->scene.view = mari_view_look_at(mari_vec3_add(middle, away), middle, MARI_PI / 6, 1);
    s->scene.floor.radius = s->scene.detail_pixels = 0;
}

int main(int count, char **words)
{
    require(count == 4);
    mari_error error;
    stage s = {mari_arena_begin(NULL, SIZE_MAX), words[2], mari_bake_load(words[1], NULL, &error),
               .scene = mari_scene_defaults(), .instance = mari_instance_defaults()};
    mari_headless *context = s.bake ? mari_headless_create(MARI_GL_DESKTOP, &error) : NULL;
    s.canvas = context ? mari_canvas_create(side, side, 1, &error) : NULL;
    assert_done(s.canvas, error);
    s.instance.effect_progress = (float)strtol(words[3], NULL, 10) / 100;
    pose(&s);
    aim(&s);
    draw_natively(&s);
    draw_as_unity(&s);
    mari_canvas_destroy(s.canvas);
    mari_headless_destroy(context);
    mari_bake_destroy(s.bake);
    mari_arena_release(&s.arena);
    return 0;
}
