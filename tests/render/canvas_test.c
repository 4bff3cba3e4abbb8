/* A picture on its way to a page's framebuffer, and drawing with no context. */
#include "stage.h"

/* Linear 0.2 and 0.5 are 124 and 188 in sRGB, and a page wants those multiplied by alpha. */
static void a_page_gets_srgb_bytes_at_the_place_asked_for(void **state)
{
    (void)state;
    test_stage stage = test_stage_open(MARI_GL_ES);
    GLuint page = 0, texture = mari_gl_texture(GL_TEXTURE_2D, GL_NEAREST, GL_CLAMP_TO_EDGE);
    uint8_t pixels[2][4] = {{0}};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenFramebuffers(1, &page);
    glBindFramebuffer(GL_FRAMEBUFFER, page);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);

    mari_error error;
    for (int x = 0; x < 2; x++) {
        mari_canvas_clear(stage.canvas, (mari_vec4){0.2f, 0.5f, 1.0f, x ? 0.5f : 1.0f});
        assert_done(mari_canvas_present(stage.canvas, page, x, 1, 1, &error), error);
    }
    glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    static const int wanted[2][4] = {{124, 188, 255, 255}, {62, 94, 128, 128}};
    for (int x = 0; x < 2; x++) {
        for (int c = 0; c < 4; c++) assert_near(pixels[x][c], wanted[x][c], 1);
    }
    test_stage_close(&stage);
}

static void a_renderer_without_a_context_is_refused(void **state)
{
    (void)state;
    mari_error error;
    assert_null(mari_renderer_create(&error));
    assert_int_equal(error.code, MARI_ERROR_GRAPHICS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renderer_without_a_context_is_refused),
        cmocka_unit_test(a_page_gets_srgb_bytes_at_the_place_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
