/* The passes that find an avatar's hair and clothes, and measure their faults. */
#include "retarget/faults.h"
#include "retarget/pass_table.h"
#include "retarget/passes/secondary.h"

enum { HAIR, LEG, HAND, fault_count };

static const mari_fault faults[fault_count] = {MARI_FAULT_HAIR_IN_BODY, MARI_FAULT_LEG_IN_CLOTH,
                                               MARI_FAULT_HAND_IN_CLOTH};

bool mari_pass_find_garments(mari_pass_state *state, mari_error *error)
{
    return mari_garments_build(&state->garments, state->avatar, &state->garment_arena, error);
}

static void measure_pose(float *depths, mari_garment_pose *pose)
{
    const mari_garments *garments = pose->garments;
    depths[HAIR] = garments->probe_count > garments->skirt_probe_count ? 0.0f : -1.0f;
    depths[LEG] = depths[HAND] = garments->skirt_probe_count > 0 ? 0.0f : -1.0f;
    mari_garments_find_contacts(pose, MARI_MEET_HAIR | MARI_MEET_HANDS, 0.0f);
    for (const mari_garment_contact *contact = pose->contacts;
         contact < pose->contacts + pose->contact_count; contact++) {
        if (contact->obstacle == MARI_OBSTACLE_SLEEVE) continue;
        int fault = contact->obstacle == MARI_OBSTACLE_HAND  ? HAND
                    : contact->obstacle == MARI_OBSTACLE_LEG ? LEG
                                                             : HAIR;
        if (fault == HAIR && contact->probe < garments->skirt_probe_count) continue;
        float depth = contact->sureness * contact->depth;
        if (depth > depths[fault] &&
            (fault != LEG || !mari_garment_contact_is_hidden(pose, contact)))
            depths[fault] = depth;
    }
}

static bool measure(mari_pass_state *state, const mari_take *take, bool after, mari_error *error)
{
    const mari_skeleton *skeleton = state->avatar->skeleton;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    mari_mat34 *model = MARI_NEW(&arena, mari_mat34, skeleton->joint_count);
    float(*depths)[fault_count] =
        mari_arena_alloc(&arena, (size_t)take->frame_count, sizeof *depths);
    mari_garment_pose pose;
    bool done =
        mari_garment_pose_begin(&pose, &state->garments, &arena) || mari_arena_fail(&arena, error);
    for (int frame = 0; done && frame < take->frame_count; frame++) {
        mari_skeleton_to_model(model, skeleton, mari_take_locals(take, frame));
        mari_garment_pose_read(&pose, model);
        measure_pose(depths[frame], &pose);
    }
    for (int i = 0; done && i < fault_count; i++) {
        mari_report_set(&state->report, faults[i], after, &depths[0][i], fault_count,
                        take->frame_count);
    }
    mari_arena_release(&arena);
    return done;
}

/* The rotation copy, with its springs as a VRM player has them. */
bool mari_pass_measure_garments_before(mari_pass_state *state, mari_error *error)
{
    const mari_avatar *avatar = state->avatar;
    mari_take *take = mari_pass_pose_take(state, 0.0f, error);
    if (!take) return false;
    mari_constraints_apply(take->locals, avatar->skeleton, avatar->constraints,
                           avatar->constraint_count, take->frame_count);
    mari_hair_options options = state->options->hair;
    if (mari_hair_meets_body(&options)) options.colliders = MARI_HAIR_COLLIDERS_OWN;
    bool done = mari_take_simulate_hair(take, &state->garments, &options, NULL, error) &&
                measure(state, take, false, error);
    mari_take_destroy(take);
    return done;
}

bool mari_pass_measure_garments_after(mari_pass_state *state, mari_error *error)
{
    return measure(state, state->take, true, error);
}
