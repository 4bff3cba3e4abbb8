#include "demo.h"

#include "base/buffer.h"
#include "io/move_set.h"
#include "job/output.h"
#include "job/recipe_file.h"
#include "math/geometry.h"
#include "picture/picture.h"
#include "sample/sample.h"
#include "support/file.h"
#include <string.h>

/* Viewers play the first. */
static const mari_sample_clip clips[] = {MARI_SAMPLE_WALK, MARI_SAMPLE_WAVE, MARI_SAMPLE_RUN,
                                         MARI_SAMPLE_IDLE};
enum { clip_count = MARI_COUNT_OF(clips) };

typedef struct demo {
    mari_arena arena;
    const mari_observer *observer;
    mari_buffer *summary;
    const char *sample[MARI_MOVE_SET_FILE_COUNT]; /* all of these are paths */
    const char *avatar, *motions[clip_count], *animated, *moves, *crowd, *picture;
} demo;

static bool name_files(demo *d, const char *folder, mari_error *error)
{
    for (int i = 0; i < MARI_MOVE_SET_FILE_COUNT; i++)
        d->sample[i] = mari_path_join(&d->arena, folder, mari_move_set_file_name(i));
    d->avatar = d->sample[MARI_MOVE_SET_AVATAR];
    for (int i = 0; i < clip_count; i++)
        d->motions[i] = d->sample[MARI_MOVE_SET_FIRST_MOTION + clips[i]];
    d->moves = mari_path_join(&d->arena, folder, "moves.glb");
    d->animated = mari_path_join(&d->arena, folder, "animated.glb");
    d->crowd = mari_path_join(&d->arena, folder, "crowd");
    d->picture = mari_path_join(&d->arena, folder, "crowd.webp");
    return mari_arena_check(&d->arena, error);
}

/* By its name in the licence, which every version of the puppet shares. */
static bool holds_puppet(const char *path)
{
    mari_avatar *avatar = mari_avatar_load(path, NULL, NULL);
    bool is_ours =
        avatar && avatar->licence.name && strcmp(avatar->licence.name, MARI_PUPPET_NAME) == 0;
    mari_avatar_destroy(avatar);
    return is_ours;
}

/* Names such as avatar.vrm are common, so they are replaced only beside the demo's own avatar. */
static bool check_folder(const demo *d, mari_error *error)
{
    const char *paths[4 + MARI_MOVE_SET_FILE_COUNT] = {d->moves, d->animated, d->crowd, d->picture};
    memcpy(paths + 4, d->sample, sizeof d->sample);
    if (holds_puppet(d->avatar)) return true;
    for (int i = 0; i < MARI_COUNT_OF(paths); i++) {
        if (!mari_path_exists(paths[i])) continue;
        return mari_fail(error, MARI_ERROR_IO,
                         "%s: this file exists and does not come from the demo, so it was not "
                         "replaced; choose another folder with -o",
                         paths[i]);
    }
    return true;
}

static void tell(const demo *d, const char *path, const char *what)
{
    mari_buffer_format(d->summary, "  %-13s %s\n", mari_path_name(path), what);
}

static bool write_sample(const demo *d, const char *folder, mari_error *error)
{
    tell(d, d->avatar, "a puppet, as VRM 1.0");
    for (int i = MARI_MOVE_SET_FIRST_MOTION; i < MARI_MOVE_SET_PROP; i++)
        tell(d, d->sample[i], "a motion, on the skeleton of an adult");
    tell(d, d->sample[MARI_MOVE_SET_PROP], "a prop");
    tell(d, d->sample[MARI_MOVE_SET_RECIPE], "a recipe that cuts, joins and layers the motions");
    return mari_move_set_write(NULL, folder, error);
}

/* Runs the recipe's job if the recipe is `ready`, and releases it. */
static bool write_output(const demo *d, mari_recipe *recipe, bool ready, const char *path,
                         mari_output output, mari_error *error)
{
    mari_job job = {0};
    bool done = ready && mari_recipe_set(recipe, "output", path, NULL, error) &&
                mari_job_begin(&job, recipe, output, d->observer, error) &&
                mari_job_write(&job, error);
    mari_job_release(&job);
    mari_recipe_release(recipe);
    return done;
}

static bool write_moves(const demo *d, mari_error *error)
{
    mari_recipe recipe = mari_recipe_begin(mari_recipe_tables);
    bool ready = mari_recipe_load(&recipe, d->sample[MARI_MOVE_SET_RECIPE], d->observer, error);
    return write_output(d, &recipe, ready, d->moves, MARI_OUTPUT_FILE, error);
}

/* As `marionette retarget` or `bake` would with the avatar and the four loops. The idle
 * blinks; the gaits are too short to, and the wave has a blink of its own. */
static bool run_job(const demo *d, const char *path, mari_output output, mari_error *error)
{
    mari_recipe recipe = mari_recipe_begin(mari_recipe_tables);
    bool ready = mari_recipe_add_input(&recipe, d->avatar, error);
    for (int i = 0; ready && i < clip_count; i++)
        ready = mari_recipe_add_input(&recipe, d->motions[i], error);
    ready = ready && mari_recipe_set(&recipe, "blink", "on", "idle", error);
    return write_output(d, &recipe, ready, path, output, error);
}

#ifdef MARI_NO_OPENGL
static bool draw_crowd(const demo *d, mari_error *error)
{
    (void)d;
    (void)error;
    return true;
}
#else
/* Small and short, because a machine with no graphics card draws it on its processor. */
static bool draw_crowd(const demo *d, mari_error *error)
{
    mari_picture_options options = mari_picture_defaults();
    options.output = d->picture;
    options.observer = *d->observer;
    options.count = 14;
    options.frame_rate = 20.0f;
    options.clip = options.hero = "walk";
    options.size = (mari_picture_size){640, 360};
    options.pitch = 5.0f * MARI_RADIANS_PER_DEGREE;
    options.zoom = 1.15f;
    mari_error failure;
    if (mari_picture_from_files(&d->crowd, 1, &options, NULL, &failure)) {
        tell(d, d->picture, "that crowd, walking: open it in a browser");
        return true;
    }
    if (failure.code != MARI_ERROR_GRAPHICS)
        return mari_fail(error, failure.code, "%s", failure.message);
    mari_warn(d->observer, "%s was not drawn: %s", d->picture, failure.message);
    return true;
}
#endif

static void suggest_more(const demo *d)
{
    const char *quote = strpbrk(d->avatar, " &()';") ? "\"" : "";
    mari_buffer_format(d->summary, "\nTry next:\n");
#ifndef MARI_NO_OPENGL
    mari_buffer_format(d->summary,
                       "  marionette render %s%s%s --clip wave -o wave.webp\n"
                       "  marionette render %s%s%s --count 200 --hero wave -o crowd.png\n",
                       quote, d->animated, quote, quote, d->crowd, quote);
#endif
    mari_buffer_format(d->summary,
                       "  marionette retarget YOUR.vrm %s%s%s -o walk.glb\n"
                       "  marionette retarget %s%s%s YOUR.fbx -o dance.glb\n",
                       quote, d->motions[0], quote, quote, d->avatar, quote);
}

static bool write_all(demo *d, const char *folder, mari_error *error)
{
    mari_buffer_format(d->summary, "Wrote in %s:\n", folder);
    if (!name_files(d, folder, error) || !check_folder(d, error) ||
        !write_sample(d, folder, error) || !write_moves(d, error) ||
        !run_job(d, d->animated, MARI_OUTPUT_FILE, error) ||
        !run_job(d, d->crowd, MARI_OUTPUT_BAKE, error)) {
        return false;
    }
    tell(d, d->moves, "the clips that the recipe makes, with the prop");
    tell(d, d->animated, "four loops on the puppet, with hair and face, for any glTF viewer");
    tell(d, d->crowd, "the same, baked for a crowd that the GPU plays");
    if (!draw_crowd(d, error)) return false;
    suggest_more(d);
    return mari_buffer_check(d->summary, error);
}

bool mari_demo_write(mari_buffer *summary, const char *folder, const mari_observer *observer,
                     mari_error *error)
{
    demo d = {.arena = mari_arena_begin(NULL, SIZE_MAX), .observer = observer, .summary = summary};
    bool done = write_all(&d, folder, error);
    mari_arena_release(&d.arena);
    return done;
}
