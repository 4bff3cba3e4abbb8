#include "base/buffer.h"
#include "base/random.h"
#include "harness/refusals.h"
#include "walker.h"

static mari_error_code load(mari_bytes bytes)
{
    mari_error error = {0};
    mari_package *package = mari_package_from_bytes(bytes, NULL, &error);
    assert_true(package || error.code != MARI_OK);
    const mari_character_desc *desc = package ? &mari_package_describe(package)->character : NULL;
    mari_crowd *crowd = desc ? mari_crowd_create(desc, 2, NULL, NULL) : NULL;
    for (int frame = 0; crowd && frame < 60; frame += 10) {
        mari_vec3 positions[TEST_VERTICES];
        test_direct(&mari_crowd_characters(crowd)[1], desc, 1, frame);
        mari_crowd_update(crowd, TEST_TICK);
        mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 1, 0);
    }
    mari_crowd_destroy(crowd);
    mari_package_destroy(package);
    return error.code;
}

static void what_is_read_is_what_was_written(void **state)
{
    const test_walker *w = *state;
    const mari_package_info *info = mari_package_describe(w->package);
    assert_string_equal(info->credit, "A walker");
    assert_memory_equal(info->mesh.skin.positions, w->contents.info.mesh.skin.positions,
                        TEST_VERTICES * sizeof(mari_vec3));
    assert_memory_equal(info->mesh.images->data, "image", 5);
    assert_true(info->mesh.materials->double_sided && !info->mesh.materials->blends);
    assert_ptr_equal(mari_package_find_clip(w->package, "walk"), info->clips[1]);
    assert_null(mari_package_find_clip(w->package, "fly"));
    assert_int_equal(mari_package_find_expression(w->package, "happy"), TEST_HAPPY);

    mari_buffer again = {0};
    require(mari_package_write(&again, &w->package->contents, NULL));
    assert_int_equal(again.size, w->file.size);
    assert_memory_equal(again.data, w->file.data, again.size);
    mari_buffer_release(&again);
}

static void a_cut_damaged_or_newer_file_is_refused(void **state)
{
    const test_walker *w = *state;
    mari_buffer copy = {0};
    mari_buffer_append(&copy, w->file.data, w->file.size);
    copy.data[copy.size / 2] ^= 1;
    assert_int_equal(load(mari_buffer_bytes(&copy)), MARI_ERROR_CORRUPT);
    copy.data[copy.size / 2] ^= 1;
    for (size_t size = 0; size < copy.size; size += 13) {
        mari_package_seal(copy.data, size);
        assert_int_equal(load((mari_bytes){copy.data, size}), MARI_ERROR_CORRUPT);
    }
    copy.data[strlen(MARI_PACKAGE_MAGIC)] = 3;
    assert_int_equal(load(mari_buffer_bytes(&copy)), MARI_ERROR_VERSION);
    mari_buffer_release(&copy);
}

/* The checksum is repaired, so that each change meets the checks behind it. */
static void any_changed_word_is_refused_or_plays(void **state)
{
    const test_walker *w = *state;
    const uint32_t words[] = {0, 1, 2, 20, 1000, 0x7fffffff, 0xffffffff, 0xfffffffe, 0x4e000000};
    mari_buffer copy = {0};
    mari_buffer_append(&copy, w->file.data, w->file.size);
    mari_random random = {5};
    int refused = 0;
    for (size_t at = 20; at < copy.size; at += sizeof *words) {
        memcpy(copy.data + at, &words[mari_random_bits(&random) % MARI_COUNT_OF(words)],
               sizeof *words);
        mari_package_seal(copy.data, copy.size);
        refused += load(mari_buffer_bytes(&copy)) != MARI_OK;
        memcpy(copy.data + at, w->file.data + at, sizeof *words);
    }
    assert_true(refused > 100);
    mari_buffer_release(&copy);
}

static void a_failing_allocator_loses_nothing(void **state)
{
    const test_walker *w = *state;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_package *package =
            mari_package_from_bytes(mari_buffer_bytes(&w->file), &turn.allocator, &turn.error);
        turn.done = package != NULL;
        mari_package_destroy(package);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_read_is_what_was_written),
        cmocka_unit_test(a_cut_damaged_or_newer_file_is_refused),
        cmocka_unit_test(any_changed_word_is_refused_or_plays),
        cmocka_unit_test(a_failing_allocator_loses_nothing),
    };
    return cmocka_run_group_tests(tests, test_walker_begin, test_walker_end);
}
