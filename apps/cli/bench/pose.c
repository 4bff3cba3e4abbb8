/* The bench's rows for sampling, blending and the pass to model space. */
#include "bench/bench.h"

#include "base/random.h"
#include "math/geometry.h"
#include <marionette/pose.h>

enum {
    variety = 32,
    longest_excerpt = 60, /* frames */
    usual_crowd = 1000,
    large_crowd = 10000,
    most_crowd_joints = 1 << 22, /* 200 MB of matrices */
    batch = 64                   /* characters that a thread takes at once */
};

MARI_BENCH_KEEPER(poser)

/* What all the rows share. */
typedef struct stage {
    mari_bench *bench;
    const mari_poser *poser;
    int joint_count;
    void *scratch[2]; /* one a thread */
    mari_mat34 *models;
    mari_transform *local;
    mari_pool *pool;
    mari_random random;
} stage;

/* Characters that each blend two clips at times of their own. */
typedef struct crowd {
    const stage *on;
    int count, frame_count; /* a run plays that many frames */
    mari_layer *layers;
    float *durations; /* one a layer */
    mari_pose_job *jobs;
} crowd;

static void play_some(void *context, int first, int count, int worker)
{
    const crowd *all = context;
    for (int layer = 2 * first; layer < 2 * (first + count); layer++) {
        float time = all->layers[layer].time + MARI_BENCH_FRAME_SECONDS;
        all->layers[layer].time =
            time < all->durations[layer] ? time : time - all->durations[layer];
    }
    mari_pose_evaluate(all->on->poser, all->jobs + first, count, all->on->scratch[worker]);
}

static void play_alone(void *context)
{
    const crowd *all = context;
    for (int frame = 0; frame < all->frame_count; frame++) play_some(context, 0, all->count, 0);
}

static void play_on_pool(void *context)
{
    const crowd *all = context;
    for (int frame = 0; frame < all->frame_count; frame++) {
        mari_pool_run(all->on->pool, all->count, batch, play_some, context);
    }
}

static crowd *make_crowd(stage *on, int count, const mari_clip *const *clips, int clip_count)
{
    mari_arena *arena = &on->bench->arena;
    crowd made = {on,
                  count,
                  mari_max_int(4 * usual_crowd / count, 1),
                  MARI_NEW(arena, mari_layer, 2 * count),
                  MARI_NEW(arena, float, 2 * count),
                  MARI_NEW(arena, mari_pose_job, count)};
    if (!made.layers || !made.durations || !made.jobs) return NULL;
    for (int who = 0; who < count; who++) {
        float weight = mari_random_between(&on->random, 0.1f, 0.9f);
        for (int layer = 2 * who; layer < 2 * who + 2; layer++) {
            uint64_t pick = clip_count > 2 ? mari_random_bits(&on->random) : (uint64_t)layer;
            const mari_clip *clip = clips[pick % (uint64_t)clip_count];
            made.durations[layer] = mari_clip_describe(clip)->duration;
            float time = mari_random_between(&on->random, 0.0f, made.durations[layer]);
            made.layers[layer] =
                (mari_layer){clip, time, .weight = layer % 2 ? weight : 1 - weight};
        }
        made.jobs[who] = (mari_pose_job){made.layers + 2 * who, 2,
                                         .model = on->models + (ptrdiff_t)who * on->joint_count};
    }
    return MARI_COPY(arena, crowd, &made, 1);
}

static mari_bench_row crowd_row(const char *key, const char *label, crowd *all)
{
    mari_bench_row row = {key, label, "ns a joint", 2, .value = NAN};
    if (!all) return row;
    row.run = play_alone;
    row.context = all;
    row.units = (double)all->count * all->frame_count * all->on->joint_count;
    return row;
}

/* Excerpts of the scene's clips, each compressed on its own. */
static bool make_variety(const mari_clip **clips, mari_bench *bench, mari_error *error)
{
    const mari_bench_scene *scene = &bench->scene;
    for (int at = 0; at < variety; at++) {
        mari_clip_desc whole = scene->descs[at % scene->clip_count];
        int frames = mari_min_int(whole.frame_count - whole.frame_count / 4, longest_excerpt);
        ptrdiff_t first = (ptrdiff_t)(whole.frame_count - frames) * at / variety;
        mari_clip_desc excerpt = {whole.skeleton, .frame_count = frames,
                                  .frame_rate = whole.frame_rate,
                                  .locals = whole.locals + first * whole.skeleton->joint_count};
        clips[at] = mari_bench_compress(bench, &excerpt, error);
        if (!clips[at]) return false;
    }
    return true;
}

static bool add_chain_rows(stage *on, int most, mari_error *error)
{
    mari_bench *bench = on->bench;
    const mari_clip *const *pair = bench->scene.clips, *varied[variety];
    int two = mari_min_int(bench->scene.clip_count, 2);
    if (!make_variety(varied, bench, error)) return false;
    int count = mari_min_int(usual_crowd, most);
    crowd *usual = make_crowd(on, count, pair, two);
    mari_bench_add(bench, crowd_row("chain_ns_per_joint",
                                    "Two clips, blend, local to model: 1,000 characters", usual));
    mari_bench_add(bench, crowd_row("chain_one_ns_per_joint", "  one character",
                                    make_crowd(on, 1, pair, two)));
    mari_bench_add(bench, crowd_row("chain_32_clips_ns_per_joint", "  1,000 among 32 clips",
                                    make_crowd(on, count, varied, variety)));
    mari_bench_add(bench, crowd_row("chain_10000_ns_per_joint", "  10,000 characters",
                                    most < large_crowd ? NULL : make_crowd(on, most, pair, two)));
    mari_bench_add(bench, (mari_bench_row){"chain_10000_over_1000", "  10,000 against 1,000",
                                           "times the cost each", 2,
                                           .numerator = "chain_10000_ns_per_joint",
                                           .denominator = "chain_ns_per_joint"});
    mari_bench_row shared = crowd_row("chain_two_threads_ns_per_joint", "  1,000 on two threads",
                                      on->pool ? usual : NULL);
    shared.run = shared.run ? play_on_pool : NULL;
    shared.wall_clock = true;
    mari_bench_add(bench, shared);
    mari_bench_add(bench, (mari_bench_row){"two_thread_speedup", "  two threads against one",
                                           "times the speed", 2, .numerator = "chain_ns_per_joint",
                                           .denominator = shared.key});
    return true;
}

typedef struct sampling {
    const stage *on;
    float times[2 * usual_crowd];
} sampling;

static void sample_times(void *context)
{
    const sampling *plan = context;
    mari_layer layer = {plan->on->bench->scene.clips[0], .weight = 1.0f};
    mari_pose_job job = {&layer, 1, .local = plan->on->local};
    for (int at = 0; at < MARI_COUNT_OF(plan->times); at++) {
        layer.time = plan->times[at];
        mari_pose_evaluate(plan->on->poser, &job, 1, plan->on->scratch[0]);
    }
}

static void add_sampling_row(stage *on, const char *key, const char *label, bool at_random)
{
    sampling *plan = MARI_NEW(&on->bench->arena, sampling, 1);
    if (!plan) return;
    plan->on = on;
    float duration = mari_max(mari_clip_describe(on->bench->scene.clips[0])->duration, 1e-3f);
    for (int at = 0; at < MARI_COUNT_OF(plan->times); at++) {
        plan->times[at] = at_random ? mari_random_between(&on->random, 0.0f, duration)
                                    : fmodf((float)at * MARI_BENCH_FRAME_SECONDS, duration);
    }
    mari_bench_add(on->bench, (mari_bench_row){
                                  key, label, "ns a joint", 2, .run = sample_times, .context = plan,
                                  .units = (double)MARI_COUNT_OF(plan->times) * on->joint_count});
}

bool mari_bench_pose(mari_bench *bench, mari_error *error)
{
    const mari_skeleton *skeleton = bench->scene.descs->skeleton;
    int joints = skeleton->joint_count;
    const mari_poser *poser = keep_poser(bench, mari_poser_create(skeleton, NULL, error), error);
    if (!poser) return false;
    int most = mari_min_int(large_crowd, most_crowd_joints / mari_max_int(joints, 1));
    stage made = {bench, poser, joints, .random = {1}};
    for (int thread = 0; thread < MARI_COUNT_OF(made.scratch); thread++) {
        made.scratch[thread] = MARI_NEW(&bench->arena, char, mari_poser_scratch_size(poser));
    }
    made.models = MARI_NEW(&bench->arena, mari_mat34, most * joints);
    made.local = MARI_NEW(&bench->arena, mari_transform, joints);
    made.pool = mari_bench_pool(bench);
    stage *on = MARI_COPY(&bench->arena, stage, &made, 1);
    if (!mari_arena_check(&bench->arena, error) || !add_chain_rows(on, most, error)) return false;
    add_sampling_row(on, "sample_random_ns_per_joint", "Sampling at random times", true);
    add_sampling_row(on, "sample_forward_ns_per_joint", "  playing forwards", false);
    return true;
}
