/* Running a batch. Avatars are taken a few at a time, so that memory holds only those and the
 * motions. Each round finds which of its pairs are out of date, loads what those need and has not
 * been loaded, and then makes them; each of the three steps uses every thread. */
#include "job/batch.h"
#include "job/composing.h"

#include "asset/motion.h"
#include "base/buffer.h"
#include "base/text.h"
#include "job/batch_stamp.h"
#include "job/output.h"
#include "math/geometry.h"
#include "support/file.h"
#include "support/threads.h"
#include <stdatomic.h>
#include <string.h>

/* Pairs in a round, for each thread: enough that few threads wait at its end. */
enum { pairs_a_thread = 8, most_avatars_a_thread = 2 };

typedef struct asset {
    const char *path;
    uint64_t digest;
    bool is_avatar, wanted, tried;
    mari_avatar *avatar;
    mari_motion *motion;
    mari_buffer messages; /* lines not yet given to the observer */
} asset;

typedef struct pair {
    int number;
    asset *avatar, *motion;
    const char *output;
    uint64_t made_from;
    mari_batch_outcome outcome;
    mari_buffer messages;
} pair;

typedef struct batch {
    const mari_batch_plan *plan;
    const mari_batch_options *options;
    mari_workers workers;
    mari_load_options load;
    uint64_t settings_digest;
    asset *assets;       /* the motions, then the round's avatars */
    pair *pairs;         /* the round's */
    bool composes;       /* the recipe has clips that may be made of several motions */
    mari_inputs library; /* which are then all here */
    int total;
    atomic_int finished;
} batch;

static void keep_message(void *messages, const char *message)
{
    mari_buffer_format(messages, "%s\n", message);
}

static void digest_asset(void *context, int index, int worker)
{
    (void)worker;
    batch *b = context;
    asset *a = &b->assets[index];
    if (a->digest) return;
    a->digest = a->is_avatar ? mari_digest_of_avatar(a->path, &b->load)
                             : mari_digest_of_path(a->path, b->load.limits.file_bytes);
}

static void check_pair(void *context, int index, int worker)
{
    (void)worker;
    batch *b = context;
    pair *p = &b->pairs[index];
    p->made_from = mari_digest_join(mari_digest_join(b->settings_digest, p->avatar->digest),
                                    p->motion->digest);
    for (int i = 0; b->composes && i < b->plan->motion_count; i++)
        p->made_from = mari_digest_join(p->made_from, b->assets[i].digest);
    p->outcome =
        mari_stamp_matches(p->output, p->made_from) ? MARI_BATCH_UP_TO_DATE : MARI_BATCH_FAILED;
}

static void load_asset(void *context, int index, int worker)
{
    (void)worker;
    batch *b = context;
    asset *a = &b->assets[index];
    if (!a->wanted || a->tried) return;
    a->tried = true;
    mari_error error;
    mari_load_options load = b->load;
    load.observer = (mari_observer){.warn = keep_message, .context = &a->messages};
    if (a->is_avatar) {
        a->avatar = mari_inputs_load_avatar(a->path, true, &b->plan->recipe, &load, &error);
    } else {
        a->motion = mari_inputs_load_motion(a->path, &b->plan->recipe, &load, &error);
    }
    if (!a->avatar && !a->motion) keep_message(&a->messages, error.message);
}

static bool write_pair(mari_job *job, const pair *p, mari_error *error)
{
    job->settings.output = p->output;
    if (!mari_job_load(job, error)) return false;
    if (!job->planned_count)
        return mari_fail(error, MARI_ERROR_INVALID, "%s: this motion has none of the chosen clips",
                         p->motion->path);
    return mari_stamp_claim(p->output, error) && mari_job_write(job, error);
}

static void make_pair(const batch *b, pair *p)
{
    const char *paths[] = {p->avatar->path, p->motion->path};
    mari_recipe recipe = b->plan->recipe;
    recipe.inputs = paths;
    recipe.input_count = 2;
    mari_error error;
    mari_job job;
    mari_observer observer = {.warn = keep_message, .context = &p->messages};
    mari_output output = *b->plan->extension ? MARI_OUTPUT_FILE : MARI_OUTPUT_BAKE;
    mari_input_motion motion = {p->motion->path, p->motion->motion};
    mari_inputs inputs = {.avatar_path = p->avatar->path,
                          .avatar = p->avatar->avatar,
                          .motion_count = 1,
                          .motions = &motion};
    bool done = mari_job_begin(&job, &recipe, output, &observer, &error);
    job.inputs = &inputs;
    job.library = &b->library;
    done = done && write_pair(&job, p, &error);
    if (done && mari_job_missed_limits(&p->messages, &job)) {
        p->outcome = MARI_BATCH_LIMIT_MISSED; /* and its stamp stays empty, so that the next run
                                                 says so too */
    } else if (done && mari_stamp_write(p->output, p->made_from, &error)) {
        p->outcome = MARI_BATCH_WRITTEN;
    } else {
        mari_buffer_format(&p->messages, "%s failed: %s\n", p->output, error.message);
    }
    mari_job_release(&job);
}

static void run_pair(void *context, int index, int worker)
{
    (void)worker;
    batch *b = context;
    pair *p = &b->pairs[index];
    if (p->outcome == MARI_BATCH_FAILED && p->avatar->avatar && p->motion->motion) make_pair(b, p);
    mari_progress(&b->options->observer, "pairs", (float)++b->finished / (float)b->total, NULL);
}

static void write_row(mari_buffer *summary, const char *name, const int *counts)
{
    mari_buffer_format(summary, "%8d %11d %13d %7d  %s\n", counts[0], counts[1], counts[2],
                       counts[3], name);
}

static void finish_round(int *totals, mari_buffer *summary, const batch *b, int pair_count)
{
    int counts[MARI_BATCH_OUTCOME_COUNT] = {0};
    for (pair *p = b->pairs; p < b->pairs + pair_count; p++) {
        mari_warn_of_lines(&b->options->observer, &p->avatar->messages);
        mari_warn_of_lines(&b->options->observer, &p->motion->messages);
        mari_warn_of_lines(&b->options->observer, &p->messages);
        counts[p->outcome]++;
        totals[p->outcome]++;
        if (p + 1 < b->pairs + pair_count && p[1].avatar == p->avatar) continue;
        write_row(summary, b->plan->avatars[p->number / b->plan->motion_count].name, counts);
        memset(counts, 0, sizeof counts);
        mari_avatar_destroy(p->avatar->avatar);
    }
}

static bool run_round(int *totals, mari_buffer *summary, batch *b, int first, int end,
                      mari_error *error)
{
    const mari_batch_plan *plan = b->plan;
    int motions = plan->motion_count, count = end - first;
    int asset_count = motions + (end - 1) / motions - first / motions + 1;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    b->pairs = MARI_NEW(&arena, pair, count);
    for (int i = 0; b->pairs && i < count; i++) {
        int avatar = (first + i) / motions;
        b->pairs[i] = (pair){first + i, &b->assets[motions + avatar - first / motions],
                             &b->assets[(first + i) % motions],
                             .output = mari_batch_output(&arena, plan, first + i)};
        *b->pairs[i].avatar = (asset){plan->avatars[avatar].path, .is_avatar = true};
    }
    b->composes = mari_recipe_composes(&plan->recipe, NULL);
    b->library = (mari_inputs){.motions = MARI_NEW(&arena, mari_input_motion, motions)};
    bool done = mari_arena_check(&arena, error) && b->pairs;
    if (done) {
        mari_workers_for(&b->workers, asset_count, digest_asset, b);
        mari_workers_for(&b->workers, count, check_pair, b);
        for (pair *p = b->pairs; p < b->pairs + count; p++) {
            if (p->outcome == MARI_BATCH_UP_TO_DATE) continue;
            p->avatar->wanted = p->motion->wanted = true;
            for (int i = 0; b->composes && i < motions; i++) b->assets[i].wanted = true;
        }
        mari_workers_for(&b->workers, asset_count, load_asset, b);
        for (const asset *a = b->assets; b->composes && a < b->assets + motions; a++) {
            if (a->motion)
                b->library.motions[b->library.motion_count++] =
                    (mari_input_motion){a->path, a->motion};
        }
        mari_workers_for(&b->workers, count, run_pair, b);
        finish_round(totals, summary, b, count);
    }
    mari_arena_release(&arena);
    return done;
}

/* No output's name, which has a "+" in it, may be an input's. */
static bool check_inputs_are_safe(const mari_batch_plan *plan, mari_error *error)
{
    for (int i = 0; i < plan->avatar_count + plan->motion_count; i++) {
        const char *path = i < plan->avatar_count ? plan->avatars[i].path
                                                  : plan->motions[i - plan->avatar_count].path;
        bool could_be_output = !*plan->extension || (strchr(mari_path_name(path), '+') &&
                                                     mari_text_ends_with(path, plan->extension));
        if (!strchr(path, '+') || !could_be_output || !mari_path_is_inside(path, plan->folder))
            continue;
        return mari_fail(error, MARI_ERROR_IO,
                         "%s: this input is in the output folder, where it could be replaced; "
                         "choose another \"output\"",
                         path);
    }
    return true;
}

/* Also true when a motion was not loaded, and so might have it. */
static bool may_have_clip(const batch *b, const char *name)
{
    for (const asset *a = b->assets; a < b->assets + b->plan->motion_count; a++) {
        if (!a->motion || mari_motion_find_clip(a->motion, name) != MARI_NONE) return true;
    }
    return false;
}

static void warn_of_unknown_clips(const batch *b)
{
    const mari_recipe *recipe = &b->plan->recipe;
    for (int i = 0; i < recipe->entry_count; i++) {
        const char *name = mari_recipe_entry_names_clip(&recipe->entries[i]);
        if (!name || may_have_clip(b, name)) continue;
        mari_warn(&b->options->observer,
                  "no motion has a clip called '%s', so its \"%s\" was not used", name,
                  recipe->entries[i].option->name);
    }
}

bool mari_batch_run(int *totals, mari_buffer *summary, const mari_batch_plan *plan,
                    const mari_batch_options *options, mari_error *error)
{
    int motions = plan->motion_count, threads = options->thread_count;
    int64_t all = (int64_t)plan->avatar_count * motions;
    int first = (int)(all * (options->shard - 1) / options->shard_count),
        end = (int)(all * options->shard / options->shard_count);
    int avatars_a_round =
        mari_clamp_int(pairs_a_thread * threads / motions, 1, most_avatars_a_thread * threads);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    batch b = {plan, options, mari_workers_begin((mari_threads){.count = threads}),
               .assets = MARI_NEW(&arena, asset, motions + avatars_a_round), .total = end - first};
    if (!b.assets) return mari_arena_fail(&arena, error);
    bool done = mari_recipe_load_options(&b.load, &plan->recipe, NULL, &arena, error) &&
                check_inputs_are_safe(plan, error) && mari_folder_create(plan->folder, error);
    b.settings_digest = mari_digest_of_settings(plan, b.load.limits.file_bytes);
    for (int i = 0; i < motions; i++) b.assets[i].path = plan->motions[i].path;
    memset(totals, 0, MARI_BATCH_OUTCOME_COUNT * sizeof *totals);
    mari_buffer_text(summary, " written  up to date  limit missed  failed  avatar\n");
    for (int next; done && first < end; first = next) {
        next = (int)(((int64_t)first / motions + avatars_a_round) * motions < end
                         ? (first / motions + avatars_a_round) * motions
                         : end);
        done = run_round(totals, summary, &b, first, next, error);
    }
    if (done) warn_of_unknown_clips(&b);
    mari_workers_end(&b.workers);
    write_row(summary, "in all", totals);
    for (int i = 0; i < motions; i++) mari_motion_destroy(b.assets[i].motion);
    mari_arena_release(&arena);
    return done;
}
