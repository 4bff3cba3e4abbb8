/* The studio's logic, without its widgets. */
#include "harness/harness.h"

#include "job/recipe_file.h"
#include "studio/overlay.h"
#include "studio/recipe_edit.h"
#include "studio/viewer.h"
#include "support/file.h"
#include <string.h>

enum { WALK, RUN, WAVE, IDLE, CLIP_COUNT };

static mari_error error;
static const char *scratch;
static mari_recipe sample, recipe; /* the second is each test's own copy */
static mari_preview_files *files;

static int load_sample(void **state)
{
    (void)state;
    scratch = test_scratch_path("scratch");
    sample = mari_recipe_begin(mari_recipe_tables);
    assert_done(mari_recipe_open_sample(&sample, scratch, &error), error);
    assert_done(files = mari_preview_files_load(&sample, NULL, NULL, &error), error);
    return 0;
}

static int free_sample(void **state)
{
    (void)state;
    mari_preview_files_release(files);
    mari_recipe_release(&sample);
    mari_recipe_release(&recipe);
    return 0;
}

static int copy_recipe(void **state)
{
    (void)state;
    mari_recipe_release(&recipe);
    return !mari_recipe_copy(&recipe, &sample, &error);
}

static void set(const char *name, const char *text, const char *clip)
{
    assert_done(mari_recipe_set(&recipe, name, text, clip, &error), error);
}

static mari_preview *preview_of(int clip)
{
    mari_preview *preview = mari_preview_of_clip(files, &recipe, clip, NULL, &error);
    assert_done(preview, error);
    return preview;
}

static void assert_same_as_job(const mari_take *take, const mari_recipe *of)
{
    mari_job job;
    assert_done(mari_job_begin(&job, of, MARI_OUTPUT_FILE, NULL, &error) &&
                    mari_job_make_takes(&job, &error),
                error);
    require(job.take_count == 1 && job.takes[0]->frame_count == take->frame_count);
    size_t count = (size_t)take->frame_count * (size_t)take->avatar->skeleton->joint_count;
    assert_memory_equal(job.takes[0]->locals, take->locals, count * sizeof *take->locals);
    mari_job_release(&job);
}

static void the_takes_are_those_of_a_job(void **state)
{
    (void)state;
    set("clip", "run", NULL);
    set("arm-spread", "20", "run");
    mari_preview *preview = preview_of(RUN);
    assert_same_as_job(preview->take, &recipe);
    set("arm-spread", NULL, "run");
    set("raw", "on", NULL);
    assert_same_as_job(preview->raw, &recipe);
    mari_preview_release(preview);
}

static mari_vec3 joint_at(const mari_preview_pose *pose, mari_bone bone)
{
    return mari_mat34_translation(pose->world[files->avatar->humanoid.joints[bone]]);
}

/* The raw copy is the source on other bones, so wherever it is placed the two stand together. */
static void the_source_stands_where_its_copy_does(void **state)
{
    (void)state;
    static const char *const root_motions[] = {"keep", "in-place", "extract"};
    set("scale", "2", NULL);
    set("heading", "70", NULL);
    set("mirror", "on", NULL);
    set("hair", "off", NULL);
    for (int i = 0; i < MARI_COUNT_OF(root_motions); i++) {
        set("root-motion", root_motions[i], NULL);
        mari_preview *preview = preview_of(WALK);
        mari_preview_pose pose;
        require(mari_preview_pose_begin(&pose, files->avatar, &preview->arena, NULL));
        for (int frame = 0; frame < preview->take->frame_count; frame++) {
            mari_preview_pose_set(&pose, preview->raw, (float)frame / 30.0f, MARI_VEC3_ZERO);
            mari_vec3 copy = mari_vec3_lerp(joint_at(&pose, MARI_BONE_LEFT_UPPER_LEG),
                                            joint_at(&pose, MARI_BONE_RIGHT_UPPER_LEG), 0.5f);
            mari_vec3 source =
                mari_transform_point(pose.root, mari_pelvis(preview->source_poses[frame].at));
            assert_at_most(hypotf(copy.x - source.x, copy.z - source.z), 0.002f);
            assert_near(copy.y, source.y, 0.15f);
        }
        mari_preview_release(preview);
    }
}

static void a_walk_has_a_foot_down_and_a_run_has_flight(void **state)
{
    (void)state;
    for (int clip = WALK; clip <= RUN; clip++) {
        mari_preview *preview = preview_of(clip);
        int airborne = 0;
        unsigned ever = 0;
        for (int frame = 0; frame < preview->take->frame_count; frame++) {
            airborne += preview->planted[frame] == 0;
            ever |= preview->planted[frame];
        }
        assert_int_equal(ever, 3u << MARI_SUPPORT_FOOT);
        assert_int_equal(airborne > 0, clip == RUN);
        mari_preview_release(preview);
    }
}

static void overlays_lie_on_what_they_explain(void **state)
{
    (void)state;
    set("scale", "3", NULL);
    mari_preview *preview = preview_of(IDLE);
    mari_preview_pose pose;
    require(mari_preview_pose_begin(&pose, files->avatar, &preview->arena, NULL));
    mari_preview_pose_set(&pose, preview->take, 1.0f, (mari_vec3){5.0f, 0.0f, 0.0f});
    mari_sketch sketch = {0};

    mari_sketch_contacts(&sketch, preview, &pose);
    mari_overlay rings = mari_sketch_overlay(&sketch);
    require(rings.line_count > 0);
    for (int i = 0; i < 2 * rings.line_count; i++) {
        assert_near(rings.lines[i].position.y, 0.0f, 0.01f);
        assert_near(rings.lines[i].position.x, 5.0f, 1.0f);
    }

    mari_sketch_clear(&sketch);
    mari_sketch_weights(&sketch, files->avatar, files->avatar, &pose,
                        files->avatar->humanoid.joints[MARI_BONE_LEFT_HAND]);
    mari_overlay edges = mari_sketch_overlay(&sketch);
    int red = 0;
    for (int i = 0; i < 2 * edges.line_count; i++) {
        if (edges.lines[i].color.x < 0.9f) continue;
        assert_vec3_near(edges.lines[i].position, joint_at(&pose, MARI_BONE_LEFT_HAND), 0.5f);
        red++;
    }
    assert_true(red > 0);

    mari_sketch_clear(&sketch);
    mari_collider ball = {MARI_COLLIDER_SPHERE, files->avatar->humanoid.joints[MARI_BONE_HEAD],
                          .radius = 0.1f};
    preview->hair = (mari_springs_desc){.collider_count = 1, .colliders = &ball};
    mari_sketch_colliders(&sketch, preview, &pose);
    mari_overlay circles = mari_sketch_overlay(&sketch);
    require(circles.line_count > 0);
    for (int i = 0; i < 2 * circles.line_count; i++) {
        assert_near(mari_vec3_distance(circles.lines[i].position, joint_at(&pose, MARI_BONE_HEAD)),
                    0.3f, 1e-4f);
    }
    mari_sketch_release(&sketch);
    mari_preview_release(preview);
}

static bool refuse(void *context, const char *stage, float done)
{
    (void)context, (void)stage, (void)done;
    return false;
}

static void cancelled_work_leaves_nothing(void **state)
{
    (void)state;
    const mari_observer observer = {.progress = refuse};
    assert_null(mari_preview_of_clip(files, &recipe, WALK, &observer, &error));
    assert_int_equal(error.code, MARI_ERROR_CANCELLED);
    const char *path = test_scratch_path("cancelled.glb");
    assert_false(
        mari_recipe_export(path, MARI_OUTPUT_FILE, &recipe, NULL, NULL, &observer, &error));
    assert_false(mari_path_exists(path));
    assert_int_equal(atomic_load(&files->holders), 1);
}

static void a_saved_recipe_carries_the_sample_and_an_edited_bone_map(void **state)
{
    (void)state;
    const mari_preview_clip *clip = &files->clips[WALK];
    const int *joints = clip->motion->humanoid.joints;
    assert_done(mari_recipe_map_bone(&recipe, clip, MARI_BONE_LEFT_HAND,
                                     joints[MARI_BONE_RIGHT_HAND], scratch, &error),
                error);
    mari_humanoid swapped = mari_recipe_get_bone_map(&recipe, clip);
    assert_int_equal(swapped.joints[MARI_BONE_LEFT_HAND], joints[MARI_BONE_RIGHT_HAND]);
    assert_int_equal(swapped.joints[MARI_BONE_RIGHT_HAND], joints[MARI_BONE_LEFT_HAND]);
    mari_recipe_reset_bone_map(&recipe, clip);
    assert_int_equal(recipe.entry_count, 0);

    assert_done(
        mari_recipe_map_bone(&recipe, clip, MARI_BONE_LEFT_TOES, MARI_NONE, scratch, &error) &&
            mari_recipe_set_chosen(&recipe, files, (bool[CLIP_COUNT]){[WALK] = true}, &error),
        error);
    const char *path = test_scratch_path("kept/walk.json");
    mari_recipe loaded = mari_recipe_begin(mari_recipe_tables);
    assert_done(mari_recipe_save_whole(path, &recipe, scratch, &error) &&
                    mari_recipe_load(&loaded, path, NULL, &error),
                error);
    const char *beside = test_scratch_path("kept/walk-files");
    for (int i = 0; i < loaded.input_count; i++)
        assert_true(mari_path_is_inside(loaded.inputs[i], beside));
    assert_true(mari_path_is_inside(mari_recipe_get(&loaded, "bone-map", "walk"), beside));
    mari_preview *preview = preview_of(WALK);
    assert_false(mari_figure_has(&preview->source, MARI_BONE_LEFT_TOES));
    assert_same_as_job(preview->take, &loaded);
    mari_preview_release(preview);
    mari_recipe_release(&loaded);
}

static void edits_keep_the_recipe_small_and_usable(void **state)
{
    (void)state;
    assert_false(mari_recipe_set_chosen(&recipe, files, (bool[CLIP_COUNT]){false}, &error));
    assert_true(mari_recipe_set_chosen(&recipe, files, (bool[]){true, true, true, true}, &error));
    assert_true(mari_recipe_set_expression(&recipe, "blink", "0.5", NULL, &error));
    assert_true(mari_recipe_set_expression(&recipe, "blink", "0.7", NULL, &error));
    assert_false(mari_recipe_set_expression(&recipe, "blink", "7", NULL, &error));
    assert_string_equal(mari_recipe_get_expression(&recipe, "blink", NULL), "0.7");
    assert_null(mari_recipe_get_expression(&recipe, "blinkLeft", NULL));
    assert_int_equal(recipe.entry_count, 1);

    set("expression", "smug=1", NULL);
    set("speed", "2", "gone");
    test_warnings warnings = {0};
    mari_observer observer = test_observer(&warnings);
    mari_recipe_prune(&recipe, files, &observer);
    assert_int_equal(warnings.count, 2);
    assert_int_equal(recipe.entry_count, 1);

    assert_true(mari_recipe_remove_motion(&recipe, files, RUN, &error));
    assert_int_equal(recipe.input_count, CLIP_COUNT);
    assert_string_equal(recipe.inputs[2], files->clips[WAVE].path);
}

static void drop(const char *name, int input_count, int place)
{
    const char *path = test_corpus_path(name);
    int among_paths;
    assert_done(
        mari_recipe_open(&among_paths, &recipe, &path, 1, MARI_ROLE_ANY, scratch, NULL, &error),
        error);
    assert_int_equal(recipe.input_count, input_count);
    assert_string_equal(recipe.inputs[place], path);
}

static void dropped_files_find_their_places(void **state)
{
    (void)state;
    drop("avatars/godette.vrm", 1 + CLIP_COUNT, 0);
    drop("mixamo/walk_emote.glb", 2, 1);
    drop("motions/vrma_test.vrma", 3, 2);
    drop("motions/vrma_test.vrma", 3, 2);
    drop("gltf/animated_morph_cube.glb", 1, 0);
}

enum { PANE_WIDTH = 60, HEIGHT = 90, PICTURE_BYTES = 4 * MARI_PANE_COUNT * PANE_WIDTH * HEIGHT };

static int count_changes(const uint8_t *a, const uint8_t *b, mari_pane pane)
{
    int count = 0;
    for (int i = 0; i < PICTURE_BYTES; i++)
        count += i / 4 / PANE_WIDTH % MARI_PANE_COUNT == (int)pane && a[i] != b[i];
    return count;
}

static void a_correction_shows_in_the_last_pane_alone(void **state)
{
    (void)state;
    mari_viewer *viewer = mari_viewer_create(&error);
    if (!viewer) test_skip(error.message);
    static uint8_t pictures[3][PICTURE_BYTES];
    mari_viewing viewing = mari_viewing_defaults();
    viewing.compare = viewing.draft = true;
    mari_preview *previews[2] = {preview_of(WALK)};
    set("arm-spread", "40", NULL);
    previews[1] = preview_of(WALK);
    previews[1]->subject = previews[0]->subject; /* one camera for both */
    for (int i = 0; i < 3; i++) {
        viewing.time = i < 2 ? 0.0f : 0.4f;
        mari_pixels pixels = {MARI_PANE_COUNT * PANE_WIDTH, HEIGHT, pictures[i]};
        assert_done(mari_viewer_draw(&pixels, NULL, viewer, previews[i > 0], &viewing, &error),
                    error);
    }
    for (mari_pane pane = 0; pane < MARI_PANE_COUNT; pane++) {
        assert_int_equal(count_changes(pictures[0], pictures[1], pane) > 0,
                         pane == MARI_PANE_RESULT);
        assert_true(count_changes(pictures[1], pictures[2], pane) > 0);
    }
    mari_preview_release(previews[0]);
    mari_preview_release(previews[1]);
    mari_viewer_destroy(viewer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_takes_are_those_of_a_job, copy_recipe),
        cmocka_unit_test_setup(the_source_stands_where_its_copy_does, copy_recipe),
        cmocka_unit_test_setup(a_walk_has_a_foot_down_and_a_run_has_flight, copy_recipe),
        cmocka_unit_test_setup(overlays_lie_on_what_they_explain, copy_recipe),
        cmocka_unit_test_setup(cancelled_work_leaves_nothing, copy_recipe),
        cmocka_unit_test_setup(a_saved_recipe_carries_the_sample_and_an_edited_bone_map,
                               copy_recipe),
        cmocka_unit_test_setup(edits_keep_the_recipe_small_and_usable, copy_recipe),
        cmocka_unit_test_setup(dropped_files_find_their_places, copy_recipe),
        cmocka_unit_test_setup(a_correction_shows_in_the_last_pane_alone, copy_recipe),
    };
    return cmocka_run_group_tests(tests, load_sample, free_sample);
}
