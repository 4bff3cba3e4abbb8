/* What a baked crowd costs: docs/performance.md explains the figures.
 *   crowd_bench [AVATAR MOTION]     the built-in sample's walk when no files are given */
#include "base/number.h"
#include "math/geometry.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "render/model.h"
#include "support/clock.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MODE_COUNT = MARI_BAKE_GEOMETRY + 1, LARGEST_CROWD = 10000 };

typedef struct bench {
    bool software; /* llvmpipe, which gets fewer runs */
    mari_bake *bakes[MODE_COUNT];
    mari_render_model *models[MODE_COUNT];
    mari_renderer *renderer;
    mari_instance instances[LARGEST_CROWD];
    mari_gpu_instance gathered[LARGEST_CROWD];
    mari_impostor_instance impostors[LARGEST_CROWD];
    GLuint static_program, static_array, static_buffers[2];
} bench;

static mari_error error;

static void check(bool done)
{
    if (done) return;
    fprintf(stderr, "crowd_bench: %s\n", error.message);
    exit(1);
}

static void bake_every_mode(bench *b, const char *avatar_path, const char *motion_path)
{
    mari_avatar *avatar =
        avatar_path ? mari_avatar_load(avatar_path, NULL, &error) : mari_sample_avatar(&error);
    check(avatar);
    mari_motion *motion = motion_path ? mari_motion_load(motion_path, NULL, &error)
                                      : mari_sample_motion(MARI_SAMPLE_WALK, &error);
    check(motion);
    mari_retarget_options retarget = mari_retarget_defaults();
    retarget.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, &retarget, &error);
    check(take);
    mari_bake_options options = mari_bake_defaults();
    options.measure = false;
    for (options.mode = 0; options.mode <= MARI_BAKE_GEOMETRY; options.mode++) {
        mari_bake *bake =
            mari_bake_create(avatar, (const mari_take *[]){take}, 1, &options, &error);
        b->bakes[options.mode] = bake;
        b->models[options.mode] = bake ? mari_render_model_create(bake, &error) : NULL;
        check(b->models[options.mode]);
    }
    mari_take_destroy(take);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
}

/* A square of them, a metre apart, that runs away from the origin along -Z. */
static void place_crowd(bench *b, int mode, int count)
{
    int side = (int)ceilf(sqrtf((float)count));
    for (int i = 0; i < count; i++) {
        int row = i / side;
        b->instances[i] = mari_instance_defaults();
        b->instances[i].position =
            (mari_vec3){(float)(i % side) - 0.5f * (float)(side - 1), 0, -(float)row};
        b->instances[i].clip = (mari_instance_clip){0, 0.137f * (float)i, 1, true};
    }
    check(mari_render_model_set_instances(b->models[mode], b->instances, count, &error));
}

/* The whole square is in view. The camera moves with `frame`, so that no selection is reused. */
static mari_scene crowd_scene(int count, int frame, float aspect)
{
    float side = sqrtf((float)count);
    mari_scene scene = mari_scene_defaults();
    scene.view =
        mari_view_look_at((mari_vec3){0.001f * (float)frame, 1 + 0.3f * side, 1.5f + 0.65f * side},
                          (mari_vec3){0, 0.8f, -0.3f * side}, 0.8f, aspect);
    scene.floor.radius = 2 * side;
    scene.time = (float)frame / 60;
    return scene;
}

/* A software renderer is timed by the processor time of all its threads, which other programs
 * disturb less than they do the clock. */
static double now(const bench *b)
{
    return b->software ? (double)clock() / CLOCKS_PER_SEC : mari_clock_seconds();
}

static double draw_seconds(mari_render_stats *stats, bench *b, int mode, mari_canvas *canvas,
                           const mari_scene *scene)
{
    double start = now(b);
    mari_canvas_clear(canvas, (mari_vec4){0.5f, 0.6f, 0.7f, 1});
    check(mari_renderer_draw(stats, b->renderer, scene, &b->models[mode], 1, &error));
    glFinish();
    return now(b) - start;
}

/* Culling, the choice of level, the sort, and the copy that the GPU's buffer gets. */
static double selection_seconds(bench *b, int mode, int count, int width, int height)
{
    double best = INFINITY;
    for (int frame = 0; frame < 300; frame++) {
        mari_scene scene = crowd_scene(count, frame, (float)width / (float)height);
        mari_scene_block block = mari_scene_pack(&scene, width, height);
        double start = mari_clock_thread_seconds();
        mari_selection_view view = mari_selection_view_of(&scene, &block, true);
        view.has_impostors = true;
        if (mari_model_select(b->models[mode], &view)) {
            mari_model_gather(b->gathered, b->models[mode]);
            mari_model_gather_impostors(b->impostors, b->models[mode]);
        }
        best = fmin(best, mari_clock_thread_seconds() - start);
    }
    return best;
}

static void measure_crowds(bench *b)
{
    const int width = 1920, height = 1080;
    mari_canvas *canvas = mari_canvas_create(width, height, 1, &error);
    check(canvas);
    printf("\nCrowds at %dx%d, with materials, outlines and shadows\n"
           "mode      instances  visible  draws   triangles  frame ms  CPU ns an instance\n",
           width, height);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        for (int count = 100; count <= LARGEST_CROWD; count *= 10) {
            place_crowd(b, mode, count);
            double selection = selection_seconds(b, mode, count, width, height), best = INFINITY;
            mari_render_stats stats;
            int frames = b->software ? 2 : 20; /* the first compiles shaders and draws impostors */
            for (int frame = 0; frame < frames; frame++) {
                mari_scene scene = crowd_scene(count, frame, (float)width / (float)height);
                best = fmin(best, draw_seconds(&stats, b, mode, canvas, &scene));
            }
            printf("%-9s %9d %8d %6d %11lld %9s %19s\n", mari_bake_mode_names[mode], count,
                   stats.visible_instances, stats.draw_calls, (long long)stats.triangles,
                   mari_number_fixed(best * 1e3, 2).text,
                   mari_number_fixed(selection * 1e9 / count, 1).text);
        }
    }
    mari_canvas_destroy(canvas);
}

static void attach_shader(GLuint program, GLenum kind, const char *text)
{
    const char *parts[] = {mari_gl_is_desktop() ? "#version 330 core\n"
                                                : "#version 300 es\nprecision highp float;\n",
                           text};
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* The yardstick shares no code with the renderer: the least that draws a frame of the clip as an
 * instanced static mesh, with its normals for colours. */
static void make_static_mesh(bench *b)
{
    const mari_bake *bake = b->bakes[MARI_BAKE_GEOMETRY];
    b->static_program = glCreateProgram();
    attach_shader(
        b->static_program, GL_VERTEX_SHADER,
        "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;"
        "layout(location = 2) in vec3 place; uniform mat4 clip_from_world; out vec3 shown;"
        "void main() { shown = normal;"
        "gl_Position = vec4(place + position, 1) * clip_from_world; }");
    attach_shader(
        b->static_program, GL_FRAGMENT_SHADER,
        "in vec3 shown; out vec4 color; void main() { color = vec4(0.5 + 0.5 * shown, 1); }");
    glLinkProgram(b->static_program);

    glGenVertexArrays(1, &b->static_array);
    glBindVertexArray(b->static_array);
    glGenBuffers(2, b->static_buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 b->models[MARI_BAKE_GEOMETRY]->buffers[MARI_BUFFER_INDICES]);
    size_t size = (size_t)bake->mesh.vertex_count * sizeof(mari_vec3[2]);
    mari_vec3 *packed = malloc(size);
    check(packed);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        packed[2 * i] = bake->spans[i].positions[0];
        packed[2 * i + 1] = bake->spans[i].first_normal;
    }
    glBindBuffer(GL_ARRAY_BUFFER, b->static_buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, packed, GL_STATIC_DRAW);
    free(packed);
    for (int i = 0; i < 2; i++)
        mari_gl_float_attribute(i, 3, 2 * sizeof(mari_vec3), (size_t)i * sizeof(mari_vec3), 0);
    glBindBuffer(GL_ARRAY_BUFFER, b->static_buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof b->instances, b->instances, GL_STATIC_DRAW);
    mari_gl_float_attribute(2, 3, sizeof(mari_instance), offsetof(mari_instance, position), 1);
}

static double static_seconds(bench *b, int count, mari_canvas *canvas, const mari_scene *scene)
{
    const mari_bake_mesh *mesh = &b->bakes[MARI_BAKE_GEOMETRY]->mesh;
    int index_count = 0;
    for (int pass = 0; pass <= MARI_PASS_BLEND; pass++)
        index_count += mesh->levels[0].passes[pass].index_count;
    mari_scene_block block = mari_scene_pack(scene, 1, 1);
    double start = now(b);
    mari_canvas_clear(canvas, (mari_vec4){0.5f, 0.6f, 0.7f, 1});
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glUseProgram(b->static_program);
    glUniformMatrix4fv(glGetUniformLocation(b->static_program, "clip_from_world"), 1, GL_FALSE,
                       (const float *)block.clip_from_world);
    glBindVertexArray(b->static_array);
    glDrawElementsInstanced(GL_TRIANGLES, index_count,
                            mesh->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, NULL,
                            count);
    glFinish();
    return now(b) - start;
}

static void measure_rates(bench *b, int count)
{
    enum { side = 512, rounds = 40 };
    mari_canvas *canvas = mari_canvas_create(side, side, 1, &error);
    check(canvas);
    for (int mode = 0; mode < MODE_COUNT; mode++) place_crowd(b, mode, count);
    make_static_mesh(b);
    double still = INFINITY, best[MODE_COUNT] = {INFINITY, INFINITY, INFINITY};
    mari_render_stats stats;
    for (int frame = 0; frame < rounds; frame++) { /* in turn, so that noise touches all alike */
        mari_scene scene = crowd_scene(count, frame, 1);
        scene.view.clip_from_view[0][0] *= 0.7f, scene.view.clip_from_view[1][1] *= 0.7f;
        scene.floor.radius = scene.detail_pixels = 0;
        scene.show_normals = true;
        still = fmin(still, static_seconds(b, count, canvas, &scene));
        for (int mode = 0; mode < MODE_COUNT; mode++)
            best[mode] = fmin(best[mode], draw_seconds(&stats, b, mode, canvas, &scene));
    }
    printf("\n%d whole meshes at %dx%d, with a trivial fragment shader\n"
           "mode      frame ms  share of the static rate\nstatic    %8s\n",
           stats.visible_instances, side, side, mari_number_fixed(still * 1e3, 3).text);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        printf("%-9s %8s %25s\n", mari_bake_mode_names[mode],
               mari_number_fixed(best[mode] * 1e3, 3).text,
               mari_number_fixed(still / best[mode], 2).text);
    }
    glDeleteProgram(b->static_program);
    glDeleteBuffers(2, b->static_buffers);
    glDeleteVertexArrays(1, &b->static_array);
    mari_canvas_destroy(canvas);
}

int main(int count, char **words)
{
    static bench b;
    if (count != 1 && count != 3) {
        fputs("Usage: crowd_bench [AVATAR MOTION]\n", stderr);
        return 2;
    }
    mari_headless *headless = mari_headless_create(MARI_GL_ANY, &error);
    check(headless);
    b.renderer = mari_renderer_create(&error);
    check(b.renderer);
    b.software = mari_gl_is_software();
    bake_every_mode(&b, count == 3 ? words[1] : NULL, count == 3 ? words[2] : NULL);
    mari_bake_info info = mari_bake_describe(b.bakes[0]);
    printf("%s; %d vertices, %d triangles, %d bones, %d levels of detail\n",
           mari_headless_device(headless), info.vertex_count, info.triangle_count, info.bone_count,
           info.level_count);
    measure_rates(&b, 16);
    if (!b.software) measure_rates(&b, 1024); /* 16 would time little but the driver */
    measure_crowds(&b);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        mari_render_model_destroy(b.models[mode]);
        mari_bake_destroy(b.bakes[mode]);
    }
    mari_renderer_destroy(b.renderer);
    mari_headless_destroy(headless);
    return 0;
}
