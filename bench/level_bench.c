/* How each level of detail of a bake looks beside the whole mesh, at the largest size at which it
 * is drawn: docs/reference/baking.md explains the figures. level_bench FOLDER */
#include "base/number.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "render/model.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIGURES = 8, SAMPLES = 16, TALLEST = 320 };

typedef struct bench {
    mari_bake *bake;
    mari_render_model *model;
    mari_renderer *renderer;
    float height;
} bench;

static mari_error error;

static void check(bool done)
{
    if (done) return;
    fprintf(stderr, "level_bench: %s\n", error.message);
    exit(1);
}

/* A row of characters, each turned another way and at another moment, seen from far above. */
static mari_pixels draw_row(const bench *b, float metres_a_pixel, float detail_pixels)
{
    int cell = (int)(1.1f * b->height / metres_a_pixel) + 2;
    mari_instance row[FIGURES];
    for (int i = 0; i < FIGURES; i++) {
        row[i] = mari_instance_defaults();
        row[i].position.x =
            ((float)i - 0.5f * (FIGURES - 1)) * ((float)cell - 0.13f) * metres_a_pixel;
        row[i].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.2f + 0.8f * (float)i);
        row[i].clip = (mari_instance_clip){0, 0.337f * (float)i, 1, true};
    }
    check(mari_render_model_set_instances(b->model, row, FIGURES, &error));
    float distance = 100 * b->height;
    mari_vec3 middle = {0, b->bake->bounds.low.y + 0.5f * b->height, 0};
    mari_scene scene = mari_scene_defaults();
    scene.view =
        mari_view_look_at(mari_vec3_add_scaled(middle, (mari_vec3){0, 0.28f, 0.96f}, distance),
                          middle, (float)cell * metres_a_pixel / distance, FIGURES);
    scene.floor.radius = 0;

    mari_pixels pixels = {FIGURES * cell, cell,
                          calloc((size_t)cell * (size_t)cell, 4 * (size_t)FIGURES)};
    mari_canvas *canvas = mari_canvas_create(pixels.width, pixels.height, SAMPLES, &error);
    check(canvas && pixels.rgba);
    scene.detail_pixels = detail_pixels * (float)mari_canvas_scale(canvas);
    mari_canvas_clear(canvas, (mari_vec4){0.35f, 0.42f, 0.35f, 1});
    check(mari_renderer_draw(NULL, b->renderer, &scene, &b->model, 1, &error));
    mari_canvas_read(&pixels, 0, 0, canvas);
    mari_canvas_destroy(canvas);
    return pixels;
}

/* The root of the mean square, of 255, over the pixels that the whole mesh touches. */
static double difference_at(const bench *b, float metres_a_pixel)
{
    mari_pixels whole = draw_row(b, metres_a_pixel, 0), coarse = draw_row(b, metres_a_pixel, 1.02f);
    double sum = 0, touched = 0;
    for (int i = 0; i < 4 * whole.width * whole.height; i += 4) {
        touched += memcmp(whole.rgba + i, whole.rgba, 3) != 0;
        for (int k = i; k < i + 3; k++) {
            double change = whole.rgba[k] - coarse.rgba[k];
            sum += change * change / 3;
        }
    }
    free(whole.rgba);
    free(coarse.rgba);
    return sqrt(sum / touched);
}

int main(int count, char **words)
{
    if (count != 2) {
        fputs("Usage: level_bench FOLDER\n", stderr);
        return 2;
    }
    mari_headless *headless = mari_headless_create(MARI_GL_ANY, &error);
    check(headless);
    bench b = {mari_bake_load(words[1], NULL, &error), NULL, NULL, 0};
    check(b.bake);
    b.renderer = mari_renderer_create(&error);
    b.model = mari_render_model_create(b.bake, &error);
    check(b.renderer && b.model);
    b.model->impostors.texel = 0; /* so that it has none */
    b.height = b.bake->bounds.high.y - b.bake->bounds.low.y;
    puts("level  triangles  error mm  pixels tall  difference");
    for (int i = 1; i < b.bake->mesh.level_count; i++) {
        const mari_bake_level *level = &b.bake->mesh.levels[i];
        float tall = b.height / level->error;
        printf("%5d %10d %9s %12s %11s\n", i, mari_bake_surface(level).index_count / 3,
               mari_number_fixed(level->error * 1e3, 1).text, mari_number_fixed(tall, 0).text,
               tall < TALLEST ? mari_number_fixed(difference_at(&b, level->error), 1).text : "");
    }
    mari_render_model_destroy(b.model);
    mari_renderer_destroy(b.renderer);
    mari_bake_destroy(b.bake);
    mari_headless_destroy(headless);
    return 0;
}
