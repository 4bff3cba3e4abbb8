/* Reads our Alembic files as the format lays them out, and compares with plain skinning. */
#include "base/cursor.h"
#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/plain_skin.h"
#include "harness/refusals.h"
#include <marionette/export.h>
#include <stdlib.h>

static mari_cursor at_offset(mari_bytes file, uint64_t child)
{
    uint64_t offset = child << 1 >> 1;
    require(offset >= 8 && offset + 8 <= file.size);
    return (mari_cursor){file, (size_t)offset, false};
}

static int child_count(mari_bytes file, uint64_t group)
{
    require(group >> 63 == 0);
    mari_cursor cursor = at_offset(file, group);
    return (int)mari_cursor_u64(&cursor);
}

/* A negative index counts from the end. */
static uint64_t child(mari_bytes file, uint64_t group, int index)
{
    int count = child_count(file, group);
    require(count > 0 && index < count);
    mari_cursor cursor = at_offset(file, group + 8 + 8 * (uint64_t)((index + count) % count));
    return mari_cursor_u64(&cursor);
}

static mari_cursor block(mari_bytes file, uint64_t offset)
{
    require(offset >> 63 == 1);
    mari_cursor cursor = at_offset(file, offset);
    mari_bytes content = mari_cursor_take(&cursor, (size_t)mari_cursor_u64(&cursor));
    require(!cursor.overrun);
    return mari_cursor_begin(content);
}

static uint64_t property(mari_bytes file, uint64_t compound, const char *name)
{
    mari_cursor headers = block(file, child(file, compound, -1));
    for (int i = 0;; i++) {
        uint32_t bits = mari_cursor_u32(&headers);
        require(!headers.overrun && (bits >> 2 & 3) == 2 && bits >> 20 == 0xff);
        if (bits & 3) mari_cursor_take(&headers, bits & 0x100 ? 8 : 4);
        mari_bytes own = mari_cursor_take(&headers, mari_cursor_u32(&headers));
        mari_cursor_take(&headers, mari_cursor_u32(&headers));
        if (own.size == strlen(name) && !memcmp(own.data, name, own.size))
            return child(file, compound, i);
    }
}

static mari_cursor array_sample(mari_bytes file, uint64_t compound, const char *name, int index)
{
    mari_cursor sample = block(file, child(file, property(file, compound, name), 2 * index));
    mari_cursor_take(&sample, 16); /* the digest */
    return sample;
}

static mari_vec3 next_vector(mari_cursor *cursor)
{
    float x = mari_cursor_f32(cursor), y = mari_cursor_f32(cursor);
    return (mari_vec3){x, y, mari_cursor_f32(cursor)};
}

static uint64_t root_group(mari_bytes file)
{
    assert_memory_equal(file.data, "Ogawa\xff\0\1", 8);
    mari_cursor cursor = at_offset(file, 8);
    return mari_cursor_u64(&cursor);
}

static uint64_t shape_of(mari_bytes file, int mesh)
{
    uint64_t avatar = child(file, child(file, root_group(file), 2), 1);
    return child(file, child(file, avatar, 1 + mesh), 1);
}

static uint64_t geometry_of(mari_bytes file, int mesh)
{
    return property(file, child(file, shape_of(file, mesh), 0), ".geom");
}

typedef struct fixture {
    mari_avatar *avatar;
    mari_take *takes[2];
    mari_buffer file;
} fixture;

static int set_up(void **state)
{
    static fixture made;
    made = (fixture){.avatar = test_generate_avatar(TEST_SMALL_TENTACLES)};
    made.takes[0] = test_generate_take(made.avatar, "calm", 3, 0.5f);
    made.takes[1] = test_generate_take(made.avatar, "wild", 5, 1.0f);
    *state = &made;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    mari_buffer_release(&f->file);
    for (int i = 0; i < 2; i++) mari_take_destroy(f->takes[i]);
    mari_avatar_destroy(f->avatar);
    return 0;
}

static mari_bytes export_both(fixture *f)
{
    mari_error error;
    assert_done(mari_export_to_bytes(&f->file, MARI_EXPORT_ALEMBIC, f->avatar,
                                     (const mari_take *const *)f->takes, 2, NULL, &error),
                error);
    return mari_buffer_bytes(&f->file);
}

static void frames_hold_the_placed_vertices(void **state)
{
    fixture *f = *state;
    mari_take *take = f->takes[1];
    take->placement.translation.x = 2.0f;
    mari_bytes file = export_both(f);
    size_t count = (size_t)f->avatar->vertex_count;
    mari_vec3 *expected = calloc(2 * count, sizeof *expected);
    require(expected);
    test_plain_skin(expected, expected + count, f->avatar, mari_take_locals(take, 2),
                    mari_take_morphs(take, 2));
    for (int m = 0, v = 0; m < f->avatar->mesh_count; m++) {
        assert_int_equal(child_count(file, property(file, geometry_of(file, m), "P")), 2 * 8);
        mari_cursor points = array_sample(file, geometry_of(file, m), "P", 3 + 2);
        mari_cursor normals = array_sample(file, geometry_of(file, m), "N", 3 + 2);
        for (int i = 0; i < f->avatar->meshes[m].vertex_count; i++, v++) {
            expected[v].x += 2.0f;
            assert_vec3_near(next_vector(&points), expected[v], 1e-5);
            assert_at_most(mari_vec3_angle(next_vector(&normals), expected[count + (size_t)v]),
                           0.02);
        }
        assert_int_equal(mari_cursor_left(&points), 0);
    }
    free(expected);
}

static void cloth_needs_no_option(void **state)
{
    fixture *f = *state;
    mari_vec3 places[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    mari_vec3 normals[] = {MARI_AXIS_Y, MARI_AXIS_Y, MARI_AXIS_Y};
    f->takes[0]->cloth = (mari_take_cloth){1, &(uint32_t){0}, places, normals};
    mari_bytes file = export_both(f);
    mari_cursor points = array_sample(file, geometry_of(file, 0), "P", 1);
    assert_vec3_near(next_vector(&points), places[1], 1e-6);
}

static void faces_run_clockwise_with_uvs_and_a_set(void **state)
{
    fixture *f = *state;
    mari_bytes file = export_both(f);
    const mari_mesh *mesh = &f->avatar->meshes[1];
    mari_cursor corners = array_sample(file, geometry_of(file, 1), ".faceIndices", 0);
    for (int i = 2; i >= 0; i--) assert_int_equal(mari_cursor_u32(&corners), mesh->indices[i]);
    mari_cursor uvs = array_sample(file, property(file, geometry_of(file, 1), "uv"), ".vals", 0);
    assert_near(mari_cursor_f32(&uvs), mesh->uvs[0][0].x, 1e-6);
    assert_near(mari_cursor_f32(&uvs), 1.0f - mesh->uvs[0][0].y, 1e-6);
    uint64_t set = property(file, child(file, child(file, shape_of(file, 1), 1), 0), ".faceset");
    mari_cursor faces = array_sample(file, set, ".faces", 0);
    assert_int_equal(mari_cursor_left(&faces) / 4, mesh->index_count / 3);
}

static void clips_of_two_rates_list_their_times(void **state)
{
    fixture *f = *state;
    f->takes[1]->frame_rate = 10.0f;
    mari_bytes file = export_both(f);
    mari_cursor times = block(file, child(file, root_group(file), 4));
    mari_cursor_take(&times, 24 + 12); /* the list of constants; this one's count and step */
    assert_int_equal(mari_cursor_u32(&times), 8);
    static const double expected[] = {0.0, 1.0 / 30, 2.0 / 30, 0.1, 0.2, 0.3, 0.4, 0.5};
    for (int i = 0; i < 8; i++) assert_near(mari_cursor_f64(&times), expected[i], 1e-9);
}

static void a_failing_allocator_gives_an_error(void **state)
{
    fixture *f = *state;
    mari_allocator own = f->avatar->arena.allocator;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        f->avatar->arena.allocator = turn.allocator;
        turn.done = mari_export_to_bytes(&f->file, MARI_EXPORT_ALEMBIC, f->avatar,
                                         (const mari_take *const *)f->takes, 2, NULL, &turn.error);
        f->avatar->arena.allocator = own;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(frames_hold_the_placed_vertices, set_up, tear_down),
        cmocka_unit_test_setup_teardown(cloth_needs_no_option, set_up, tear_down),
        cmocka_unit_test_setup_teardown(faces_run_clockwise_with_uvs_and_a_set, set_up, tear_down),
        cmocka_unit_test_setup_teardown(clips_of_two_rates_list_their_times, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_failing_allocator_gives_an_error, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
