/* Block textures look like the plain ones, on a device with both formats, with only that of phones,
 * and with neither. The driver's decoders are the judge of our blocks. */
#include "bake/painted.h"
#include "render/layers.h"
#include "stage.h"
#include <stdlib.h>
#include <string.h>

/* Waves of brightness and of alpha, in a hue for each image. */
static void paint_waves(uint8_t *rgba, int x, int y, int image)
{
    float wave = 0.7f + 0.3f * sinf((float)x * MARI_PI / 16) * cosf((float)y * MARI_PI / 32);
    for (int i = 0; i < 3; i++) rgba[i] = (uint8_t)(wave * ((image + 1) >> i & 1 ? 250 : 60));
    rgba[3] = (uint8_t)(140 + 115 * sinf((float)y * MARI_PI / 64));
}

static void paint_flat(uint8_t *rgba, int x, int y, int image)
{
    (void)x, (void)y;
    paint_waves(rgba, 8, 0, image);
}

static void draw(test_picture *picture, test_stage *stage, const mari_bake *bake)
{
    mari_instance instance = mari_instance_defaults();
    mari_render_model *model = test_model(bake, &instance, 1);
    mari_scene scene = mari_scene_defaults();
    scene.floor.radius = 0;
    test_draw(picture, stage, &scene, model);
    mari_render_model_destroy(model);
}

static void compare(test_stage *stage, const mari_avatar *avatar, const char *form)
{
    mari_take *take = test_generate_take(avatar, "wave", 3, 1);
    mari_bake_options options = test_block_options();
    mari_bake *blocks = test_bake(take, &options), *plain = test_bake(take, NULL);
    const char *defines = mari_layers_defines(blocks);
    assert_string_equal(strstr(defines, "ALPHA_APART") ? "etc2" : *defines ? "bc3" : "plain", form);
    static test_picture a, b;
    draw(&a, stage, blocks);
    draw(&b, stage, plain);
    int covered = test_covered_pixels(&b), sum = 0, wrong = 0;
    for (int i = 0; i < TEST_SIDE * TEST_SIDE; i++) {
        int worst = 0;
        for (int k = 0; k < 4; k++) {
            int y = i / TEST_SIDE, x = i % TEST_SIDE;
            worst = mari_max_int(worst, abs(a.rgba[y][x][k] - b.rgba[y][x][k]));
        }
        sum += worst;
        wrong += worst > 24;
    }
    print_message("%s: %d pixels, off by %.2f on average, %d wrong\n", form, covered,
                  (double)sum / covered, wrong);
    assert_true(covered > 500);
    assert_at_most((double)sum / covered, 6); /* a colour of five bits has steps of 8 */
    assert_at_most(wrong, 0.02 * covered);
    mari_bake_destroy(blocks);
    mari_bake_destroy(plain);
    mari_take_destroy(take);
}

static const GLubyte *(*real_extension)(GLenum, GLuint);
static bool hides_bc3, hides_etc2;

static const GLubyte *extension_unless_hidden(GLenum what, GLuint index)
{
    const char *name = (const char *)real_extension(what, index);
    bool hidden = (hides_bc3 && strstr(name, "s3tc")) || (hides_etc2 && strstr(name, "ES3_comp"));
    return (const GLubyte *)(hidden ? "" : name);
}

static void compare_on(mari_gl_api api, const char *form)
{
    test_stage stage = test_stage_open(api);
    hides_bc3 = strcmp(form, "bc3") != 0;
    hides_etc2 = strcmp(form, "plain") == 0;
    if (!real_extension) real_extension = glGetStringi;
    glGetStringi = extension_unless_hidden;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    for (int i = 0; i < 4; i++) {
        test_paint(avatar, i, 256, paint_waves);
        test_read_within(&avatar->materials[i], (mari_vec2){0.3f, 0.1f * (float)i},
                         (mari_vec2){0.1f, 0.4f});
    }
    compare(&stage, avatar, form);

    /* As from far away: the coarsest mipmaps, in which neighbours would share a block. */
    for (int i = 1; i < 4; i++) {
        test_paint(avatar, i, 8, paint_flat);
        test_read_within(&avatar->materials[i], (mari_vec2){0, 0}, (mari_vec2){900, 900});
    }
    compare(&stage, avatar, form);
    mari_avatar_destroy(avatar);
    test_stage_close(&stage);
}

static void on_opengl(void **state)
{
    (void)state;
    compare_on(MARI_GL_DESKTOP, "bc3");
    compare_on(MARI_GL_DESKTOP, "etc2");
    compare_on(MARI_GL_DESKTOP, "plain");
}

static void on_opengl_es(void **state)
{
    (void)state;
    compare_on(MARI_GL_ES, "bc3");
    compare_on(MARI_GL_ES, "etc2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_opengl), cmocka_unit_test(on_opengl_es)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
