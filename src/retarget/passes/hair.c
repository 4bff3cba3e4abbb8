/* Records the springs into a take. */
#include "math/geometry.h"
#include "retarget/garments/swing.h"
#include "retarget/passes/secondary.h"
#include "retarget/passes/simulation.h"
#include "sim/spring.h"
#include <string.h>

typedef struct hair_pass {
    mari_take *take;
    const mari_hair_options *options;
    const mari_observer *observer;
    const mari_garments *garments; /* NULL when the springs alone decide */
    bool replaces_capsules;        /* and webs, which are for a live character */
    mari_garment_swing swing;
    mari_springs *springs;
    void *state;
    int joint_count;
    int *joints;   /* those that swing; the values are their rotations */
    bool *travels; /* for each joint of the skeleton: whether it is under the hips */
    bool started;
    mari_vec3 hips, steady_velocity;
    mari_vec3 unfelt; /* the travel so far that the hair has been spared */
} hair_pass;

/* Takes the unfelt travel out of the pose. A tail wind would cancel it too, but it would also blow
 * on chains that have a centre joint, which feel no travel. */
static void limit_travel(hair_pass *pass, const mari_moment *moment)
{
    const mari_avatar *avatar = pass->take->avatar;
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    if (hips == MARI_NONE || pass->options->trail_speed <= 0.0f) return;
    mari_vec3 place = mari_vec3_reject(mari_mat34_translation(moment->model[hips]), MARI_AXIS_Y);
    mari_vec3 moved = pass->started ? mari_vec3_sub(place, pass->hips) : MARI_VEC3_ZERO;
    pass->started = true;
    pass->hips = place;
    mari_vec3 unfelt_velocity = mari_springs_unfelt_velocity(
        &pass->steady_velocity, moved, moment->seconds, pass->options->trail_speed);
    pass->unfelt = mari_vec3_add_scaled(pass->unfelt, unfelt_velocity, moment->seconds);
    for (int joint = hips; joint < avatar->skeleton->joint_count; joint++) {
        if (!pass->travels[joint]) continue;
        moment->model[joint].m[0][3] -= pass->unfelt.x;
        moment->model[joint].m[2][3] -= pass->unfelt.z;
    }
}

static void step_hair(float *values, void *context, const mari_moment *moment)
{
    hair_pass *pass = context;
    limit_travel(pass, moment);
    mari_spring_character character = {pass->state, moment->local, moment->model,
                                       mari_moment_surroundings(moment, pass->options)};
    if (pass->garments) {
        mari_garment_swing_step(&pass->swing, &character, moment->seconds);
    } else {
        mari_springs_update(&character, 1, pass->springs, moment->seconds);
    }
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
    mari_hair_options options = *pass->options;
    if (pass->replaces_capsules) options.colliders = MARI_HAIR_COLLIDERS_OWN;
    if (!mari_hair_describe(&desc, arena, avatar, &options, error)) return false;
    if (pass->garments &&
        !mari_garment_swing_begin(&pass->swing, &desc, pass->garments, &options, arena)) {
        return mari_arena_fail(arena, error);
    }
    pass->swing.springs = pass->springs =
        mari_springs_create(&desc, avatar->skeleton, &arena->allocator, error);
    if (!pass->springs) return false;
    pass->state = mari_arena_alloc(arena, mari_springs_state_size(pass->springs), 1);
    pass->joints = MARI_NEW(arena, int, avatar->skeleton->joint_count);
    pass->travels = MARI_NEW(arena, bool, avatar->skeleton->joint_count);
    if (!mari_arena_check(arena, error)) return false;
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++)
        pass->travels[joint] = mari_skeleton_is_under(avatar->skeleton, joint,
                                                      avatar->humanoid.joints[MARI_BONE_HIPS]);
    for (int c = 0; c < desc.chain_count; c++) {
        for (int i = 0; i < desc.chains[c].bone_count; i++) {
            pass->joints[pass->joint_count++] = desc.chains[c].bones[i].joint;
        }
    }
    mari_simulation simulation = {4 * pass->joint_count, step_hair, record_hair, pass,
                                  pass->observer,        "hair"};
    if (!mari_simulation_run(pass->take, &simulation, error)) return false;
    return !pass->garments ||
           mari_garments_smooth(pass->take, &pass->swing.pose, pass->swing.meeting, arena) ||
           mari_arena_fail(arena, error);
}

bool mari_take_simulate_hair(mari_take *take, const mari_garments *garments,
                             const mari_hair_options *options, const mari_observer *observer,
                             mari_error *error)
{
    if (!options->enabled || take->avatar->springs.chain_count == 0) return true;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    hair_pass pass = {.take = take, .options = options, .observer = observer};
    pass.replaces_capsules = garments && mari_hair_meets_body(options);
    if (pass.replaces_capsules && garments->bone_count > 0) pass.garments = garments;
    bool done = simulate(&pass, &arena, error);
    mari_springs_destroy(pass.springs);
    mari_arena_release(&arena);
    return done;
}
