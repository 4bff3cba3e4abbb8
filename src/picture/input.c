/* From files to bakes. The renderer draws nothing else, so a model is baked with its own clips. */
#include "asset/motion.h"
#include "asset/take.h"
#include "job/inputs.h"
#include "math/geometry.h"
#include "picture/picture.h"
#include "retarget/map/mapping.h"
#include "retarget/passes/root_motion.h"
#include "support/storage.h"
#include <string.h>

enum { MOST_CROWD_CLIPS = 16 };

typedef struct model {
    mari_avatar *avatar;
    mari_motion *motion;
    int take_count;
    mari_take *takes[MOST_CROWD_CLIPS + 1]; /* and the hero's */
} model;

static bool add_take(model *m, int clip, const mari_picture_options *options, mari_error *error)
{
    float rate = mari_max(options->frame_rate, 30.0f);
    if (clip != MARI_NONE) rate = mari_clamp(m->motion->clips[clip].frame_rate, rate, 120.0f);
    mari_take *take = mari_take_from_own_clip(m->avatar, m->motion, clip, rate, error);
    if (!take) return false;
    m->takes[m->take_count++] = take;
    /* In a crowd, those who travelled would walk through one another and then jump back. */
    bool stays = options->count > 1 && mari_humanoid_check(&m->avatar->humanoid, NULL);
    return !stays || mari_take_set_root_motion(take, MARI_ROOT_MOTION_IN_PLACE, error);
}

static bool is_called(const mari_motion_clip *clip, const char *name)
{
    return name && strcmp(clip->name, name) == 0;
}

/* Only the clips that the picture shows. Casting reports a name that none of them has. */
static bool choose_takes(model *m, const mari_picture_options *options, mari_error *error)
{
    int unnamed = options->clip ? 0 : options->count > 1 ? MOST_CROWD_CLIPS : 1;
    for (int i = 0; i < m->motion->clip_count && m->take_count < MARI_COUNT_OF(m->takes); i++) {
        const mari_motion_clip *clip = &m->motion->clips[i];
        bool wanted = (clip->track_count && unnamed-- > 0) || is_called(clip, options->clip) ||
                      is_called(clip, options->hero);
        if (wanted && !add_take(m, i, options, error)) return false;
    }
    return m->take_count > 0 || add_take(m, MARI_NONE, options, error);
}

static mari_bake *bake_takes(const model *m, const mari_picture_options *options, mari_error *error)
{
    mari_bake_options bake = mari_bake_defaults();
    bake.mode = MARI_BAKE_BONES;
    bake.measure = false;
    bake.observer = options->observer;
    bake.threads = options->threads;
    if (options->count <= 1) bake.level_count = 1;
    return mari_bake_create(m->avatar, (const mari_take *const *)m->takes, m->take_count, &bake,
                            error);
}

static mari_bake *bake_model(const char *path, const mari_picture_options *options,
                             const mari_load_options *load, mari_error *error)
{
    model m = {.avatar = mari_avatar_load(path, load, error)};
    mari_load_options quietly = load ? *load : mari_load_defaults();
    quietly.observer.warn = NULL; /* the same file, so the same warnings */
    m.motion = mari_motion_load(path, &quietly, m.avatar ? error : NULL);
    mari_bake *bake = NULL;
    if (m.motion &&
        (m.avatar ? !m.avatar->vertex_count : !mari_inputs_format(path, &quietly)->read_avatar)) {
        mari_error_set(error, MARI_ERROR_UNSUPPORTED,
                       "%s: this is a motion; put it on an avatar with 'marionette retarget', and "
                       "render the result",
                       path);
    } else if (m.avatar && m.motion) {
        if (choose_takes(&m, options, error)) bake = bake_takes(&m, options, error);
        if (!bake) mari_error_prefix(error, "%s", path);
    }
    for (int i = 0; i < m.take_count; i++) mari_take_destroy(m.takes[i]);
    mari_motion_destroy(m.motion);
    mari_avatar_destroy(m.avatar);
    return bake;
}

static mari_bake *load_input(const char *path, const mari_picture_options *options,
                             const mari_load_options *load, mari_error *error)
{
    const mari_storage *storage = load ? load->storage : NULL;
    if (storage == options->storage && mari_storage_same(storage, path, options->output)) {
        mari_error_set(
            error, MARI_ERROR_IO,
            "%s: the picture would replace this input; choose another name for the output", path);
        return NULL;
    }
    return mari_storage_has_folder(storage, path) ? mari_bake_load(path, load, error)
                                                  : bake_model(path, options, load, error);
}

bool mari_picture_from_files(const char *const *inputs, int input_count,
                             const mari_picture_options *options, const mari_load_options *load,
                             mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_bake **bakes = MARI_NEW(&arena, mari_bake *, input_count);
    if (!bakes) return mari_arena_fail(&arena, error);
    bool done = mari_picture_check(options, error);
    for (int i = 0; done && i < input_count; i++) {
        bakes[i] = load_input(inputs[i], options, load, error);
        done = bakes[i] != NULL;
    }
    done = done &&
           mari_picture_from_bakes((const mari_bake *const *)bakes, input_count, options, error);
    for (int i = 0; i < input_count; i++) mari_bake_destroy(bakes[i]);
    mari_arena_release(&arena);
    return done;
}
