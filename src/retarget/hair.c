/* Records the live springs into a take. */
#include "math/geometry.h"
#include "retarget/secondary.h"
#include "retarget/timeline.h"
#include <string.h>

typedef struct hair_pass {
    mari_take *take;
    const mari_hair_options *options;
    mari_springs *springs;
    void *state;
    int joint_count;
    int *joints; /* those that swing; the values are their rotations */
} hair_pass;

static void step_hair(float *values, void *context, const mari_moment *moment)
{
    const hair_pass *pass = context;
    mari_spring_character character = {pass->state, moment->local, moment->model,
                                       mari_moment_surroundings(moment, pass->options)};
    mari_springs_update(&character, 1, pass->springs, moment->seconds);
    for (int i = 0; i < pass->joint_count; i++) {
        memcpy(values + 4 * i, &moment->local[pass->joints[i]].rotation, sizeof(mari_quat));
    }
}

static void record_hair(void *context, int frame, const float *values)
{
    const hair_pass *pass = context;
    mari_transform *local = mari_take_locals(pass->take, frame);
    for (int i = 0; i < pass->joint_count; i++, values += 4) {
        local[pass->joints[i]].rotation =
            mari_quat_normalize((mari_quat){values[0], values[1], values[2], values[3]});
    }
}

static bool simulate(hair_pass *pass, mari_arena *arena, mari_error *error)
{
    const mari_avatar *avatar = pass->take->avatar;
    mari_springs_desc desc;
    if (!mari_hair_describe(&desc, arena, avatar, pass->options, error)) return false;
    pass->springs = mari_springs_create(&desc, avatar->skeleton, &arena->allocator, error);
    if (!pass->springs) return false;
    pass->state = mari_arena_alloc(arena, mari_springs_state_size(pass->springs), 1);
    pass->joints = MARI_NEW(arena, int, avatar->skeleton->joint_count);
    if (!mari_arena_check(arena, error)) return false;
    for (int c = 0; c < desc.chain_count; c++) {
        for (int i = 0; i < desc.chains[c].bone_count; i++) {
            pass->joints[pass->joint_count++] = desc.chains[c].bones[i].joint;
        }
    }
    mari_simulation simulation = {4 * pass->joint_count, step_hair, record_hair, pass};
    return mari_timeline_run(pass->take, &simulation, error);
}

bool mari_take_simulate_hair(mari_take *take, const mari_hair_options *options, mari_error *error)
{
    if (!options->enabled || take->avatar->springs.chain_count == 0) return true;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    hair_pass pass = {.take = take, .options = options};
    bool done = simulate(&pass, &arena, error);
    mari_springs_destroy(pass.springs);
    mari_arena_release(&arena);
    return done;
}
