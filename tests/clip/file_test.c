#include "clip/generated_clip.h"

#include "anim/clip/clip.h"
#include "base/buffer.h"

enum { joints = 21, frames = 14, scalars = 5 };

typedef struct fixture {
    mari_arena arena;
    mari_skeleton *skeleton;
    mari_clip_desc desc;
    mari_clip *clip;
    mari_buffer file;
} fixture;

static int make_file(void **state)
{
    static fixture made;
    static const mari_event events[] = {{"second", 0.3f}, {"足", 0.1f}};
    mari_random random = {8};
    made.arena = mari_arena_begin(NULL, SIZE_MAX);
    made.skeleton = test_skeleton(&random, joints, 0.1f);
    made.desc = test_clip_desc(&made.arena, &random, made.skeleton,
                               (test_motion){frames, scalars, 2.0f, 0.2f, 0.2f, true});
    made.desc.travel = made.desc.locals;
    made.desc.event_count = 2;
    made.desc.events = events;
    made.clip = test_compress(&made.desc, 1e-4f);
    *state = &made;
    return !mari_clip_to_bytes(&made.file, made.clip, true, NULL);
}

static int free_file(void **state)
{
    fixture *made = *state;
    mari_buffer_release(&made->file);
    mari_clip_destroy(made->clip);
    mari_skeleton_destroy(made->skeleton);
    mari_arena_release(&made->arena);
    return 0;
}

static void assert_same_clip(const mari_clip *a, const mari_clip *b)
{
    for (int step = 0; step < 40; step++) {
        mari_transform locals[2][joints + 1];
        float values[2][scalars];
        float time = 0.013f * (float)step;
        for (int side = 0; side < 2; side++) {
            mari_clip_sample(locals[side], values[side], side ? a : b, time);
            locals[side][joints] = mari_clip_travel(side ? a : b, 0.0, time);
        }
        assert_memory_equal(locals[0], locals[1], sizeof locals[0]);
        assert_memory_equal(values[0], values[1], sizeof values[0]);
    }
    const mari_clip_info *info = mari_clip_describe(b);
    assert_string_equal(info->name, "generated");
    assert_true(info->loops && info->travels && info->event_count == 2);
    assert_string_equal(info->events[0].name, "足");
    assert_near(info->events[1].time, 0.3f, 0.0);
    assert_near(info->error, mari_clip_describe(a)->error, 0.0);
}

static void a_file_loses_nothing(void **state)
{
    const fixture *made = *state;
    mari_clip *bare = test_reload(made->clip, false), *whole = test_reload(made->clip, true);
    assert_same_clip(made->clip, bare);
    assert_same_clip(made->clip, whole);
    const mari_skeleton *own = mari_clip_skeleton(whole);
    assert_memory_equal(own->parents, made->skeleton->parents, joints * sizeof(int));
    assert_memory_equal(own->rest, made->skeleton->rest, joints * sizeof(mari_transform));
    assert_string_equal(own->names[20], "骨_20");

    mari_buffer again = {0};
    mari_buffer_text(&again, "before");
    require(mari_clip_to_bytes(&again, whole, true, NULL));
    assert_int_equal(again.size, made->file.size);
    assert_memory_equal(again.data, made->file.data, made->file.size);
    mari_buffer_release(&again);
    mari_clip_destroy(bare);
    mari_clip_destroy(whole);
}

/* Version 1 as it was first written: it must load for good, and every machine must write it. */
static const uint8_t first_version[] = {
    0x4d, 0x43, 0x4c, 0x49, 0x50, 0x00, 0x01, 0x00, 0xb7, 0x00, 0x00, 0x00, 0x88, 0x94, 0x4e, 0xd7,
    0xba, 0xa3, 0x37, 0xc9, 0x7d, 0xc7, 0xbe, 0xc8, 0x3b, 0x5b, 0x0d, 0xea, 0xc2, 0x7b, 0x4c, 0x21,
    0x4e, 0x2a, 0x32, 0xac, 0xe2, 0x7d, 0xd1, 0xe2, 0xc9, 0x7d, 0x50, 0x27, 0xf0, 0x91, 0xa8, 0xab,
    0x12, 0x22, 0x69, 0x21, 0x84, 0xdf, 0xe0, 0xb7, 0x3f, 0xff, 0xff, 0xff, 0xe9, 0x4c, 0x31, 0x85,
    0xea, 0xff, 0xff, 0xff, 0xaf, 0x25, 0xea, 0xcc, 0xb3, 0xc4, 0xc8, 0x05, 0x5c, 0xff, 0x5f, 0xbf,
    0x4d, 0x06, 0x10, 0xbf, 0xa8, 0x8f, 0x85, 0xb7, 0xbb, 0xc1, 0x96, 0xe1, 0x4b, 0x98, 0xe4, 0x73,
    0x35, 0xc0, 0xab, 0xa8, 0xea, 0x08, 0x76, 0xa1, 0x99, 0x1c, 0x5b, 0x40, 0x60, 0xc3, 0x38, 0x76,
    0x40, 0x37, 0x77, 0x4b, 0x3e, 0x8d, 0xc7, 0x5e, 0x36, 0x39, 0xfe, 0x43, 0x83, 0xa3, 0xdf, 0x49,
    0xa6, 0x9c, 0x6c, 0xcd, 0x79, 0x49, 0xfa, 0x41, 0x03, 0x9e, 0x82, 0xe9, 0xfb, 0xb9, 0xdc, 0xa4,
    0x93, 0x5e, 0xe5, 0xde, 0xed, 0x6c, 0xa3, 0x68, 0xf5, 0x72, 0xcc, 0x61, 0xd7, 0xf4, 0x3b, 0xc1,
    0x69, 0x27, 0xf5, 0xd1, 0xfa, 0xf9, 0x78, 0x76, 0xfb, 0xad, 0xdf, 0x3d, 0x23, 0x59, 0x26, 0x13,
    0x14, 0xb3, 0x74, 0x01, 0x9c, 0x19, 0x00};

/* Made without any function whose last bit could differ between machines. */
static mari_transform swung(int frame)
{
    float t = (float)frame / 8.0f;
    mari_quat turn = mari_quat_normalize((mari_quat){t * t, 0.25f, -t, 1.0f});
    return (mari_transform){{0.0f, 0.5f + t / 16.0f, 0.0f}, turn, {1.0f, 1.0f, 1.0f}};
}

static void the_first_version_keeps_its_bytes_and_its_meaning(void **state)
{
    (void)state;
    enum { count = 12 };
    mari_transform locals[count][2];
    for (int frame = 0; frame < count; frame++) {
        locals[frame][0] = swung(frame);
        locals[frame][1] = swung(3);
    }
    mari_error error;
    mari_bytes stored = {first_version, sizeof first_version};
    mari_clip *old = mari_clip_from_bytes(stored, NULL, NULL, &error);
    assert_done(old, error);
    mari_clip_desc desc = {mari_clip_skeleton(old),
                           "swing",
                           count,
                           32.0f,
                           .locals = locals[0],
                           .event_count = 1,
                           .events = &(mari_event){"left", 0.25f}};
    assert_at_most(test_clip_error(old, &desc), 1e-4);
    mari_clip *fresh = test_compress(&desc, 1e-4f);
    mari_buffer bytes = {0};
    assert_done(mari_clip_to_bytes(&bytes, fresh, true, &error), error);
    assert_int_equal(bytes.size, stored.size);
    assert_memory_equal(bytes.data, stored.data, stored.size);
    mari_buffer_release(&bytes);
    mari_clip_destroy(fresh);
    mari_clip_destroy(old);
}

static void expect_refusal(mari_bytes bytes, const mari_skeleton *skeleton, mari_error_code code)
{
    mari_error error = {0};
    assert_null(mari_clip_from_bytes(bytes, skeleton, NULL, &error));
    assert_int_equal(error.code, code);
}

static void a_clip_needs_its_own_skeleton(void **state)
{
    const fixture *made = *state;
    mari_random random = {9};
    mari_skeleton *other = test_skeleton(&random, joints, 0.0f);
    mari_buffer bare = {0};
    require(mari_clip_to_bytes(&bare, made->clip, false, NULL));
    expect_refusal(mari_buffer_bytes(&bare), NULL, MARI_ERROR_INVALID);
    expect_refusal(mari_buffer_bytes(&bare), other, MARI_ERROR_INVALID);
    expect_refusal(mari_buffer_bytes(&made->file), other, MARI_ERROR_INVALID);
    mari_buffer_release(&bare);
    mari_skeleton_destroy(other);
}

static void cut_damaged_and_newer_files_are_refused(void **state)
{
    const fixture *made = *state;
    mari_bytes file = mari_buffer_bytes(&made->file);
    for (size_t at = 0; at < file.size; at++) {
        expect_refusal((mari_bytes){file.data, at}, NULL, MARI_ERROR_CORRUPT);
        made->file.data[at] ^= 4;
        expect_refusal(file, NULL, at == 6 || at == 7 ? MARI_ERROR_VERSION : MARI_ERROR_CORRUPT);
        made->file.data[at] ^= 4;
    }
}

static void forged_files_are_refused_or_safe_to_play(void **state)
{
    const fixture *made = *state;
    int refused = 0;
    for (size_t at = 16; at < made->file.size; at += at < 200 ? 1 : 7) {
        mari_buffer forged = {0};
        mari_buffer_append(&forged, made->file.data, made->file.size);
        forged.data[at] = (uint8_t)(forged.data[at] + 1 + at % 200);
        mari_clip_seal(forged.data, forged.size);
        mari_clip *clip =
            mari_clip_from_bytes(mari_buffer_bytes(&forged), made->skeleton, NULL, NULL);
        mari_transform local[joints];
        if (clip) mari_clip_sample(local, NULL, clip, 0.2f);
        refused += !clip;
        mari_clip_destroy(clip);
        mari_buffer_release(&forged);
    }
    assert_true(refused > 100);
}

/* Compresses, saves, loads and makes a poser, all with the one allocator. */
static bool run_with(const fixture *made, mari_allocator allocator, mari_error *error)
{
    mari_clip_options options = mari_clip_defaults();
    options.allocator = allocator;
    mari_clip_desc desc = made->desc;
    desc.frame_count = 2;
    desc.event_count = 0;
    mari_buffer bytes = {0};
    mari_clip *clip = mari_clip_create(&desc, &options, error), *loaded = NULL;
    if (clip && mari_clip_to_bytes(&bytes, clip, true, error)) {
        loaded = mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, &allocator, error);
    }
    mari_poser_options for_poser = {.allocator = allocator};
    mari_poser *poser = loaded ? mari_poser_create(made->skeleton, &for_poser, error) : NULL;
    bool done = poser != NULL;
    mari_poser_destroy(poser);
    mari_clip_destroy(loaded);
    mari_clip_destroy(clip);
    mari_buffer_release(&bytes);
    return done;
}

static void a_refused_allocation_leaks_nothing(void **state)
{
    for (int grants = 0;; grants += 1 + grants / 100) {
        test_memory memory = {grants, 0};
        mari_error error = {0};
        bool done = run_with(*state, test_allocator(&memory), &error);
        assert_int_equal(memory.live, 0);
        if (done) break;
        assert_int_equal(error.code, MARI_ERROR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_loses_nothing),
        cmocka_unit_test(the_first_version_keeps_its_bytes_and_its_meaning),
        cmocka_unit_test(a_clip_needs_its_own_skeleton),
        cmocka_unit_test(cut_damaged_and_newer_files_are_refused),
        cmocka_unit_test(forged_files_are_refused_or_safe_to_play),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_file, free_file);
}
