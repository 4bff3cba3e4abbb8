/* The bench's rows for a real scene: whole frames of characters that cross uneven ground, each with
 * a blend tree, a masked layer that comes and goes, foot IK and springs. */
#include "bench/bench.h"

#include "base/random.h"
#include "math/geometry.h"
#include "pack/clips.h"
#include "retarget/map/mapping.h"
#include <marionette/character.h>

enum { usual_count = 1000, large_count = 10000, batch = 32 };

MARI_BENCH_KEEPER(machine)
MARI_BENCH_KEEPER(crowd)

typedef struct scene {
    mari_crowd *crowd;
    mari_pool *pool;
} scene;

/* Ridges with sides of 1 in 5, so that no foot is ever on the level. */
static bool cast_on_ridges(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    const float slope = 0.2f, width = 4.0f, upward = 0.98058068f;
    float across = from.z - width * (float)(int)(from.z / width) - 0.5f * width;
    *hit = (mari_ground_hit){slope * fabsf(across),
                             {0.0f, upward, -copysignf(slope * upward, across)}};
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static const mari_machine *make_machine(mari_bench *bench, mari_error *error)
{
    const mari_bench_scene *from = &bench->scene;
    const mari_skeleton *skeleton = from->avatar->skeleton;
    const mari_clip *clips[4];
    for (int i = 0; i < MARI_COUNT_OF(clips); i++) {
        mari_clip_desc desc;
        if (!mari_take_clip_desc(&desc, &bench->arena, from->takes[i % from->take_count]))
            return NULL;
        desc.loops = true;
        desc.scalar_count = 0;
        clips[i] = mari_bench_compress(bench, &desc, error);
        if (!clips[i]) return NULL;
    }
    float *mask = MARI_NEW(&bench->arena, float, skeleton->joint_count);
    if (!mask) return NULL;
    mari_pose_mask_branch(mask, skeleton, from->avatar->humanoid.joints[MARI_BONE_SPINE], 1.0f);
    const mari_parameter pace = {.name = "pace"};
    const mari_blend_node gaits[] = {
        {.clip = clips[0]}, {clips[1], .position.x = 1.0f}, {clips[2], .position.x = 2.0f}};
    const mari_machine_state legs = {"move",
                                     .motion = {.child_count = 3, .children = gaits, .x = "pace"}};
    const mari_machine_state arms[] = {{"one", .motion.clip = clips[3]},
                                       {"two", .motion.clip = clips[0]}};
    const mari_transition changes[] = {{"one", "two", .exit_time = 0.9f, .seconds = 0.25f},
                                       {"two", "one", .exit_time = 0.9f, .seconds = 0.25f}};
    const mari_machine_layer layers[] = {{"legs", 1, .states = &legs},
                                         {"arms", 2, arms, 2, changes, .mask = mask}};
    mari_machine_desc desc = {skeleton, .parameter_count = 1, .parameters = &pace, .layer_count = 2,
                              .layers = layers};
    return keep_machine(bench, mari_machine_create(&desc, NULL, error), error);
}

static void update_some(void *crowd, int first, int count, int worker)
{
    mari_crowd_update_range(crowd, first, count, worker, MARI_BENCH_FRAME_SECONDS);
}

static void play(void *context)
{
    const scene *work = context;
    if (work->pool) {
        mari_pool_run(work->pool, mari_crowd_count(work->crowd), batch, update_some, work->crowd);
    } else {
        mari_crowd_update(work->crowd, MARI_BENCH_FRAME_SECONDS);
    }
}

static mari_crowd *make_crowd(mari_bench *bench, const mari_character_desc *desc, int count,
                              const mari_detail *detail, mari_error *error)
{
    mari_crowd_options options = mari_crowd_defaults();
    options.worker_count = 2;
    options.ground.cast = cast_on_ridges;
    options.level_count = 1;
    options.levels = detail;
    mari_crowd *crowd = keep_crowd(bench, mari_crowd_create(desc, count, &options, error), error);
    mari_random random = {1};
    for (int i = 0; crowd && i < count; i++) {
        mari_character *character = &mari_crowd_characters(crowd)[i];
        mari_vec3 *place = &character->surroundings.world_from_model.translation;
        mari_ground_hit hit;
        place->z = mari_random_between(&random, 1000.0f, 1100.0f);
        cast_on_ridges(NULL, *place, 0.0f, &hit);
        place->y = hit.height;
        mari_machine_set(character->machine, desc->machine, 0,
                         mari_random_between(&random, 0.1f, 1.9f));
        for (int layer = 0; layer < 2; layer++) {
            mari_machine_play(character->machine, desc->machine, layer, layer * (i % 2),
                              mari_random_between(&random, 0.0f, 1.0f), 0.0f);
        }
    }
    if (crowd) mari_crowd_update(crowd, MARI_BENCH_FRAME_SECONDS);
    return crowd;
}

static void add_row(mari_bench *bench, const char *key, const char *label, scene work)
{
    mari_bench_add(bench,
                   (mari_bench_row){key, label, "ns a character", 0, NAN, work.crowd ? play : NULL,
                                    MARI_COPY(&bench->arena, scene, &work, 1),
                                    .units = work.crowd ? mari_crowd_count(work.crowd) : 1,
                                    .wall_clock = work.pool != NULL});
}

static void add_ratio(mari_bench *bench, const char *key, const char *label, const char *numerator,
                      const char *denominator)
{
    mari_bench_add(bench, (mari_bench_row){key, label, "times", 2, .numerator = numerator,
                                           .denominator = denominator});
}

enum { usual, large, no_springs, no_feet, distant, hidden, crowd_count };

static bool make_crowds(mari_crowd **crowds, mari_bench *bench, mari_error *error)
{
    static const mari_detail details[crowd_count] = {
        [no_springs] = {.no_springs = true},
        [no_feet] = {.no_feet = true, .no_springs = true},
        [distant] = {1.0f / 15.0f, .body_only = true, .no_feet = true, .no_springs = true}};
    const mari_avatar *avatar = bench->scene.avatar;
    mari_character_desc desc = {avatar->skeleton, &avatar->humanoid,
                                .machine = make_machine(bench, error)};
    if (!mari_arena_check(&bench->arena, error) || !desc.machine) return false;
    desc.springs = mari_bench_make_springs(bench, error);
    for (int i = 0; desc.springs && i < crowd_count; i++) {
        crowds[i] =
            make_crowd(bench, &desc, i == large ? large_count : usual_count, &details[i], error);
        if (!crowds[i]) return false;
    }
    for (int i = 0; desc.springs && i < usual_count; i++)
        mari_crowd_characters(crowds[hidden])[i].hidden = true;
    return desc.springs != NULL;
}

bool mari_bench_crowd(mari_bench *bench, mari_error *error)
{
    mari_crowd *crowds[crowd_count] = {0};
    if (mari_humanoid_is_complete(&bench->scene.avatar->humanoid) &&
        !make_crowds(crowds, bench, error))
        return false;
    mari_pool *pool = mari_bench_pool(bench);
    add_row(bench, "scene_ns_per_character", "Machine, masked layer, feet, springs: 1,000",
            (scene){crowds[usual], NULL});
    add_row(bench, "scene_10000_ns_per_character", "  10,000", (scene){crowds[large], NULL});
    add_ratio(bench, "scene_10000_slowdown", "  10,000 against 1,000",
              "scene_10000_ns_per_character", "scene_ns_per_character");
    add_row(bench, "scene_two_threads_ns_per_character", "  1,000 on two threads",
            (scene){pool ? crowds[usual] : NULL, pool});
    add_ratio(bench, "scene_two_thread_speedup", "  two threads against one",
              "scene_ns_per_character", "scene_two_threads_ns_per_character");
    add_row(bench, "scene_no_springs_ns_per_character", "  1,000 without springs",
            (scene){crowds[no_springs], NULL});
    add_row(bench, "scene_machine_ns_per_character", "  without feet either",
            (scene){crowds[no_feet], NULL});
    add_row(bench, "scene_distant_ns_per_character", "  the body alone, posed at 15 Hz",
            (scene){crowds[distant], NULL});
    add_row(bench, "scene_hidden_ns_per_character", "  hidden: the machine alone",
            (scene){crowds[hidden], NULL});
    return true;
}
