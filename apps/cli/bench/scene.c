/* From the files given to the bench, or the sample, to takes and clips. */
#include "bench/bench.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "io/formats.h"
#include "pack/clips.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/threads.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

enum { most_clips = 32 };

static const char sample_name[] = "the built-in sample";

MARI_BENCH_KEEPER(avatar)
MARI_BENCH_KEEPER(motion)
MARI_BENCH_KEEPER(take)
MARI_BENCH_KEEPER(clip)
MARI_BENCH_KEEPER(springs)
MARI_BENCH_KEEPER(pool)

static void release_frames(void *frames)
{
    mari_motion_frames_release(frames);
}

const mari_clip *mari_bench_compress(mari_bench *bench, const mari_clip_desc *desc,
                                     mari_error *error)
{
    return keep_clip(bench, mari_clip_create(desc, NULL, error), error);
}

const mari_springs *mari_bench_make_springs(mari_bench *bench, mari_error *error)
{
    const mari_avatar *avatar = bench->scene.avatar;
    return keep_springs(bench, mari_springs_create(&avatar->springs, avatar->skeleton, NULL, error),
                        error);
}

mari_pool *mari_bench_pool(mari_bench *bench)
{
    return mari_thread_count() > 1 ? keep_pool(bench, mari_pool_create(2, NULL), NULL) : NULL;
}

/* Leaves the scene without an avatar when the file is a motion. */
static bool try_avatar(mari_bench *bench, const char *path, const mari_load_options *load,
                       mari_error *error)
{
    mari_buffer bytes = {0};
    if (!mari_file_read(&bytes, path, load->limits.file_bytes, error)) return false;
    bool possible = mari_bytes_may_hold_avatar(mari_buffer_bytes(&bytes));
    mari_buffer_release(&bytes);
    if (!possible) return true;
    const mari_avatar *avatar = keep_avatar(bench, mari_avatar_load(path, load, error), error);
    if (avatar && avatar->vertex_count > 0) bench->scene.avatar = avatar;
    return avatar != NULL;
}

static bool add_take(mari_bench *bench, mari_take *take, mari_error *error)
{
    bench->scene.takes[bench->scene.take_count++] = keep_take(bench, take, error);
    return bench->scene.takes[bench->scene.take_count - 1] != NULL;
}

static bool add_retargeted(mari_bench *bench, mari_motion *loaded, mari_error *error)
{
    const mari_motion *motion = keep_motion(bench, loaded, error);
    int clip = 0;
    if (!motion || !mari_motion_pick_clip(&clip, motion, NULL, NULL, error)) return false;
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    double start = mari_clock_seconds();
    mari_take *take = mari_retarget(NULL, bench->scene.avatar, motion, clip, &options, error);
    if (bench->scene.take_count == 0) bench->scene.retarget_seconds = mari_clock_seconds() - start;
    return add_take(bench, take, error);
}

static bool add_sample_takes(mari_bench *bench, mari_error *error)
{
    static const mari_sample_clip order[] = {MARI_SAMPLE_WALK, MARI_SAMPLE_RUN, MARI_SAMPLE_IDLE,
                                             MARI_SAMPLE_WAVE};
    for (int at = 0; at < MARI_COUNT_OF(order); at++) {
        if (!add_retargeted(bench, mari_sample_motion(order[at], error), error)) return false;
    }
    return true;
}

static bool add_own_takes(mari_bench *bench, const char *path, const mari_load_options *load,
                          mari_error *error)
{
    const mari_motion *motion = keep_motion(bench, mari_motion_load(path, load, error), error);
    if (!motion) return false;
    for (int clip = 0; clip == 0 || (clip < motion->clip_count && clip < most_clips); clip++) {
        mari_take *take = mari_take_from_own_clip(
            bench->scene.avatar, motion, motion->clip_count ? clip : MARI_NONE, 30.0f, error);
        if (!add_take(bench, take, error)) return false;
    }
    return true;
}

static bool add_takes(mari_bench *bench, const char *const *paths, int path_count,
                      const mari_load_options *load, mari_error *error)
{
    if (path_count == 1 && !mari_humanoid_is_complete(&bench->scene.avatar->humanoid)) {
        return add_own_takes(bench, paths[0], load, error);
    }
    for (int at = 1; at < path_count && at <= most_clips; at++) {
        if (!add_retargeted(bench, mari_motion_load(paths[at], load, error), error)) return false;
    }
    return path_count > 1 || add_sample_takes(bench, error);
}

static bool add_own_frames(mari_bench *bench, const char *path, const mari_load_options *load,
                           mari_error *error)
{
    mari_bench_scene *scene = &bench->scene;
    const mari_motion *motion = keep_motion(bench, mari_motion_load(path, load, error), error);
    mari_motion_frames *frames = MARI_NEW(&bench->arena, mari_motion_frames, 1);
    if (!motion || !mari_arena_check(&bench->arena, error)) return false;
    int clip = 0;
    mari_frames_options options = {.observer = load->observer};
    if (!mari_bench_keep(bench, frames, release_frames, error) ||
        !mari_motion_pick_clip(&clip, motion, NULL, NULL, error) ||
        !mari_motion_frames_sample(frames, motion, clip, &options, error) ||
        (scene->clip_count &&
         !mari_motion_frames_rebind(frames, scene->descs->skeleton, &load->observer, error))) {
        mari_error_prefix(error, "%s", path);
        return false;
    }
    scene->descs[scene->clip_count++] = frames->desc;
    return true;
}

static bool describe_takes(mari_bench *bench, mari_error *error)
{
    mari_bench_scene *scene = &bench->scene;
    for (; scene->clip_count < scene->take_count; scene->clip_count++) {
        mari_take_clip_desc(&scene->descs[scene->clip_count], &bench->arena,
                            scene->takes[scene->clip_count]);
    }
    return mari_arena_check(&bench->arena, error);
}

static bool load_without_avatar(mari_bench *bench, const char *const *paths, int path_count,
                                const mari_load_options *load, mari_error *error)
{
    for (int at = 0; at < path_count && at < most_clips; at++) {
        if (!add_own_frames(bench, paths[at], load, error)) return false;
    }
    bench->scene.avatar = keep_avatar(bench, mari_sample_avatar(error), error);
    return bench->scene.avatar && add_sample_takes(bench, error) &&
           (path_count > 0 || describe_takes(bench, error));
}

bool mari_bench_load_scene(mari_bench *bench, const char *const *paths, int path_count,
                           const mari_load_options *load, mari_error *error)
{
    mari_bench_scene *scene = &bench->scene;
    *scene = (mari_bench_scene){.avatar_name = sample_name,
                                .takes = MARI_NEW(&bench->arena, const mari_take *, most_clips),
                                .retarget_seconds = NAN,
                                .clips_name = path_count ? mari_path_name(paths[0]) : sample_name,
                                .descs = MARI_NEW(&bench->arena, mari_clip_desc, most_clips),
                                .clips = MARI_NEW(&bench->arena, const mari_clip *, most_clips)};
    if (!mari_arena_check(&bench->arena, error)) return false;
    if (path_count > 0 && !try_avatar(bench, paths[0], load, error)) return false;
    if (scene->avatar) {
        scene->avatar_name = scene->clips_name;
        if (!add_takes(bench, paths, path_count, load, error) || !describe_takes(bench, error)) {
            return false;
        }
    } else if (!load_without_avatar(bench, paths, path_count, load, error)) {
        return false;
    }
    for (int clip = 0; clip < scene->clip_count; clip++) {
        scene->clips[clip] = mari_bench_compress(bench, &scene->descs[clip], error);
        if (!scene->clips[clip]) return false;
    }
    return true;
}
