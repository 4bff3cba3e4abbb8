/* web_scene BAKE OUT.rgba: the native renderer draws the scene that stage.mjs also builds. */
#include "asset/bake.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "render/canvas.h"
#include "render/headless.h"
#include <marionette/render.h>

enum { width = 480, height = 240, instance_count = 3 };

/* One plain; one turned, smaller, tinted and smiling; one recoloured and cross-fading. */
static void arrange(mari_instance *instances, float *weights, const mari_bake *bake)
{
    float size = bake->bounds.high.y;
    for (int i = 0; i < instance_count; i++) {
        instances[i] = mari_instance_defaults();
        instances[i].position.x = 0.7f * size * (float)(i - 1);
        instances[i].clip = (mari_instance_clip){0, 0.21f * (float)i, 1, true};
    }
    instances[1].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.5f);
    instances[1].scale = 0.9f;
    instances[1].tint = (mari_vec3){0.7f, 1, 0.6f};
    instances[1].clip.speed = 1.5f;
    int happy = mari_bake_find_expression(bake, "happy");
    if (happy != MARI_NONE) weights[happy] = 1;
    instances[1].expressions = happy != MARI_NONE ? weights : NULL;
    static mari_vec4 colors[64];
    require(bake->material_count <= MARI_COUNT_OF(colors));
    for (int i = 0; i < bake->material_count; i++) colors[i] = (mari_vec4){1, 1, 1, 0};
    colors[bake->material_count - 1] = (mari_vec4){0.2f, 0.5f, 1.2f, 0.9f};
    instances[2].material_colors = colors;
    instances[2].previous = instances[2].clip;
    instances[2].clip = (mari_instance_clip){bake->clip_count - 1, 0, 1, true};
    instances[2].fade_seconds = 0.7f;
}

static void draw(const char *folder, const char *path)
{
    static uint8_t rgba[width * height * 4];
    static float weights[256];
    mari_error error;
    mari_bake *bake = mari_bake_load(folder, NULL, &error);
    mari_headless *context = bake ? mari_headless_create(MARI_GL_ANY, &error) : NULL;
    mari_canvas *canvas = context ? mari_canvas_create(width, height, 1, &error) : NULL;
    mari_renderer *renderer = canvas ? mari_renderer_create(&error) : NULL;
    mari_render_model *model = renderer ? mari_render_model_create(bake, &error) : NULL;
    assert_done(model, error);
    require(bake->expression_count <= MARI_COUNT_OF(weights));

    mari_instance instances[instance_count];
    arrange(instances, weights, bake);
    float size = bake->bounds.high.y;
    mari_scene scene = mari_scene_defaults();
    scene.view = mari_view_look_at((mari_vec3){0, 0.7f * size, 2.2f * size},
                                   (mari_vec3){0, 0.5f * size, 0}, MARI_PI / 6, 2);
    scene.floor.radius = scene.detail_pixels = 0;
    scene.light = (mari_light){
        {0.6f, 0.6f, 0.5f}, {0.8f, 0.7f, 0.6f}, {0.2f, 0.3f, 0.4f}, {0.1f, 0.1f, 0.1f}};
    scene.time = 0.35f;
    mari_canvas_clear(canvas, (mari_vec4){0.2f, 0.3f, 0.4f, 1});
    assert_done(mari_render_model_set_instances(model, instances, instance_count, &error) &&
                    mari_renderer_draw(NULL, renderer, &scene, &model, 1, &error),
                error);
    mari_canvas_read(&(mari_pixels){width, height, rgba}, 0, 0, canvas);
    test_write_file(path, (mari_bytes){rgba, sizeof rgba});
    mari_render_model_destroy(model);
    mari_renderer_destroy(renderer);
    mari_canvas_destroy(canvas);
    mari_headless_destroy(context);
    mari_bake_destroy(bake);
}

int main(int count, char **words)
{
    require(count == 3);
    draw(words[1], words[2]);
    return 0;
}
