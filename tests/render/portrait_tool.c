/* Our half of three_vrm_test.mjs, under the light and camera that three_vrm_page.mjs repeats.
 *   render_portrait AVATAR OUT.png SIDE HEIGHT DISTANCE TIME */
#include "stage.h"
#include <stdlib.h>

static mari_bake *bake_at_rest(const char *path)
{
    mari_error error;
    mari_avatar *avatar = test_load_avatar(path);
    mari_take *take = mari_take_from_own_clip(avatar, NULL, MARI_NONE, 30, &error);
    assert_done(take, error);
    mari_bake *bake = test_quick_bake(avatar, (const mari_take *[]){take}, 1, MARI_BAKE_BONES);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return bake;
}

int main(int count, char **words)
{
    require(count == 7);
    int side = (int)test_number(words[3]);
    float height = test_number(words[4]), distance = test_number(words[5]);
    mari_scene scene = mari_scene_defaults();
    scene.view = mari_view_look_at((mari_vec3){0.3f * distance, height, distance},
                                   (mari_vec3){0, height, 0}, MARI_PI / 6, 1);
    scene.light =
        (mari_light){{-1, 1, 1}, {0.8f, 0.8f, 0.8f}, {0.2f, 0.2f, 0.2f}, {0.2f, 0.2f, 0.2f}};
    scene.floor.radius = 0;
    scene.time = test_number(words[6]);

    mari_error error;
    mari_bake *bake = bake_at_rest(words[1]);
    test_stage stage = test_stage_open(MARI_GL_ANY);
    mari_instance instance = mari_instance_defaults();
    mari_render_model *model = test_model(bake, &instance, 1);
    mari_canvas_destroy(stage.canvas);
    assert_done(stage.canvas = mari_canvas_create(side, side, 1, &error), error);
    mari_canvas_clear(stage.canvas, (mari_vec4){0.2f, 0.3f, 0.4f, 1});
    assert_done(mari_renderer_draw(NULL, stage.renderer, &scene, &model, 1, &error), error);

    mari_pixels pixels = {side, side, calloc((size_t)side * (size_t)side, 4)};
    require(pixels.rgba);
    mari_canvas_read(&pixels, 0, 0, stage.canvas);
    test_write_png(words[2], &pixels);
    free(pixels.rgba);
    mari_render_model_destroy(model);
    test_stage_close(&stage);
    mari_bake_destroy(bake);
    return 0;
}
