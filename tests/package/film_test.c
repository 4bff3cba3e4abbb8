/* Films, with the camera level with the floor and a view 2 m high. */
#include "base/buffer.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "render/headless.h"
#include <marionette/film.h>
#include <marionette/packaging.h>
#include <marionette/sample.h>
#include <stdlib.h>

enum { side = 40 };

static const uint8_t *pixel_at(const mari_pixels *picture, float x, float y)
{
    int column = (int)((x + 1.0f) * side / 2), row = (int)((2.0f - y) * side / 2);
    return picture->rgba + (ptrdiff_t)4 * (row * side + column);
}

static int difference(const uint8_t *a, const uint8_t *b)
{
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

static mari_pixels shoot(mari_arena *arena, const mari_avatar *avatar,
                         const mari_character_desc *desc)
{
    mari_error error;
    mari_crowd *crowd = mari_crowd_create(desc, 1, NULL, &error);
    assert_done(crowd, error);
    mari_crowd_characters(crowd)->surroundings.world_from_model.translation.x = -0.5f;
    mari_crowd_update(crowd, 0.0f);
    const mari_film_box box = {{0.3f, 0.0f, -0.1f}, {0.9f, 1.0f, 0.1f}};
    mari_film_options options = {side, side, 30.0f, 100.0f, 2.0f * atanf(0.1f), 1, &box, {0}};
    mari_film *film = mari_film_create(avatar, crowd, &options, &error);
    assert_done(film, error);
    const char *path = test_scratch_path("film.webp");
    assert_false(mari_film_save(film, path, NULL));
    assert_done(mari_film_shoot(film, mari_vec3_make(0, 1, 10), MARI_AXIS_Y, &error), error);
    assert_done(mari_film_save(film, path, &error), error);
    mari_film_destroy(film);
    mari_crowd_destroy(crowd);

    mari_pixels picture = test_read_picture(arena, path);
    require(picture.width == side && picture.height == side);
    return picture;
}

static void a_character_and_a_box_stand_where_they_are_however_it_is_skinned(void **state)
{
    (void)state;
    mari_error error;
    mari_headless *headless = mari_headless_create(MARI_GL_ANY, &error);
    if (!headless) test_skip(error.message);
    mari_headless_destroy(headless);
    mari_avatar *avatar = mari_sample_avatar(&error);
    mari_package_options options = mari_package_defaults();
    options.cloth.materials = MARI_SAMPLE_SKIRT;
    mari_buffer file = {0};
    assert_done(avatar && mari_package_to_bytes(&file, avatar, NULL, 0, &options, &error), error);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&file), NULL, &error);
    assert_done(package, error);

    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_character_desc desc = mari_package_describe(package)->character;
    mari_pixels by_cpu = shoot(&arena, avatar, &desc);
    desc.cloth = NULL;
    mari_pixels by_gpu = shoot(&arena, avatar, &desc);
    assert_true(difference(pixel_at(&by_gpu, -0.5f, 0.55f), pixel_at(&by_gpu, 0.1f, 0.55f)) > 60);
    assert_true(difference(pixel_at(&by_gpu, 0.6f, 0.55f), pixel_at(&by_gpu, 0.1f, 0.55f)) > 60);
    int total = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)side * side; i++)
        total += difference(by_cpu.rgba + 4 * i, by_gpu.rgba + 4 * i);
    assert_at_most(total, side * side);
    mari_arena_release(&arena);
    mari_package_destroy(package);
    mari_buffer_release(&file);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_and_a_box_stand_where_they_are_however_it_is_skinned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
