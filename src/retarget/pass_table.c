/* The one order in which a take is made, for the exporter, the baker and the studio. */
#include "retarget/pass_table.h"

#include "retarget/choices.h"
#include "retarget/compose/passes.h"
#include "retarget/edit/passes.h"
#include "retarget/passes/cycles.h"
#include "retarget/passes/repeat.h"
#include "retarget/passes/root_motion.h"
#include "retarget/passes/secondary.h"

static bool lengthen(mari_pass_state *state, mari_error *error)
{
    return mari_take_lengthen(&state->take, state->options, error);
}

static bool roll_limbs(mari_pass_state *state, mari_error *error)
{
    return mari_fit_roll_limbs(&state->fit, &state->arena) || mari_arena_fail(&state->arena, error);
}

static bool simulate_ragdoll(mari_pass_state *state, mari_error *error)
{
    return mari_take_simulate_ragdoll(state->take, &state->options->ragdoll, &state->options->cloth,
                                      error);
}

static bool spread_twist(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_take_spread_twist(state->take);
    return true;
}

static bool apply_face(mari_pass_state *state, mari_error *error)
{
    return mari_take_apply_face(state->take, &state->options->face, &state->options->observer,
                                error);
}

static bool apply_constraints(mari_pass_state *state, mari_error *error)
{
    (void)error;
    const mari_avatar *avatar = state->avatar;
    mari_constraints_apply(state->take->locals, avatar->skeleton, avatar->constraints,
                           avatar->constraint_count, state->take->frame_count);
    return true;
}

static bool simulate_hair(mari_pass_state *state, mari_error *error)
{
    mari_hair_options options = state->options->hair;
    if (state->options->raw && options.colliders == MARI_HAIR_COLLIDERS_AUTO)
        options.colliders = MARI_HAIR_COLLIDERS_OWN;
    return mari_take_simulate_hair(state->take, &state->garments, &options,
                                   &state->options->observer, error);
}

static bool simulate_cloth(mari_pass_state *state, mari_error *error)
{
    const mari_retarget_options *options = state->options;
    return mari_take_simulate_cloth(state->take, &options->cloth, &options->hair,
                                    &options->observer, error);
}

static bool set_root_motion(mari_pass_state *state, mari_error *error)
{
    return mari_take_set_root_motion(state->take, state->options->root_motion, error);
}

static bool mark_repeat(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_take_mark_repeat(state->take, state->options);
    return true;
}

static bool place(mari_pass_state *state, mari_error *error)
{
    (void)error;
    state->take->placement = mari_chosen_placement(state->options, state->height);
    state->report.stride_speed *= state->take->placement.scale.y;
    return true;
}

static bool has_one_source(const mari_pass_state *state)
{
    return !mari_is_composed(state->options);
}

static bool wants_holds(const mari_pass_state *state)
{
    return state->options->hold_count > 0;
}

static bool wants_loop(const mari_pass_state *state)
{
    return has_one_source(state) && state->options->loop != MARI_LOOP_OFF;
}

static bool wants_report(const mari_pass_state *state)
{
    return state->wants_report;
}

static bool wants_garments(const mari_pass_state *state)
{
    return state->wants_report || !state->options->raw ||
           state->options->hair.colliders == MARI_HAIR_COLLIDERS_BODY;
}

static bool wants_garment_report(const mari_pass_state *state)
{
    return state->wants_report && state->garments.probe_count > 0;
}

static bool wants_ground(const mari_pass_state *state)
{
    return !state->options->raw && (state->options->fit.ground || state->options->fit.clearance);
}

static bool wants_floor(const mari_pass_state *state)
{
    return has_one_source(state) && (wants_ground(state) || state->options->source.level_floor);
}

static bool wants_arms(const mari_pass_state *state)
{
    return !state->options->raw && (state->options->fit.clearance || state->options->fit.touch);
}

/* A start that is not a number reaches the pass, which refuses it. */
static bool wants_ragdoll(const mari_pass_state *state)
{
    return !(state->options->ragdoll.start < 0.0f);
}

static bool wants_cycles(const mari_pass_state *state)
{
    return state->options->cycles > 1 || state->options->face.speech.size;
}

static bool wants_edits_or_trace(const mari_pass_state *state)
{
    return state->trace || mari_wants_edits(state);
}

static bool wants_twist(const mari_pass_state *state)
{
    return !state->options->raw && state->options->fit.twist;
}

static bool wants_hair(const mari_pass_state *state)
{
    return state->options->hair.enabled;
}

static bool wants_cloth(const mari_pass_state *state)
{
    const char *materials = state->options->cloth.materials;
    return materials && materials[0] != '\0';
}

static bool wants_root_motion(const mari_pass_state *state)
{
    return state->options->root_motion != MARI_ROOT_MOTION_KEEP;
}

const mari_pass mari_passes[] = {
    {"source", mari_pass_read_source, NULL},
    {"floor", mari_pass_mend_floor, wants_floor},
    {"size", mari_pass_match_size, NULL},
    {"garments", mari_pass_find_garments, wants_garments},
    {"loop", mari_pass_close_loop, wants_loop},
    {"contacts", mari_pass_find_contacts, NULL},
    {"rotations", mari_pass_copy_rotations, NULL},
    {"measure before", mari_pass_measure_before, wants_report},
    {"measure garments before", mari_pass_measure_garments_before, wants_garment_report},
    {"rolls", roll_limbs, wants_twist},
    {"overrides", mari_pass_apply_overrides, NULL},
    {"ground", mari_pass_fit_ground, wants_ground},
    {"arms", mari_pass_fit_arms, wants_arms},
    {"holds", mari_pass_hold_props, wants_holds},
    {"edits", mari_pass_edit_body, wants_edits_or_trace},
    {"measure after", mari_pass_measure_after, wants_report},
    {"take", mari_pass_write_take, NULL},
    {"face edits", mari_pass_edit_face, mari_wants_edits},
    {"cycles", lengthen, wants_cycles},
    {"ragdoll", simulate_ragdoll, wants_ragdoll},
    {"twist", spread_twist, wants_twist},
    {"face", apply_face, NULL},
    {"own keys", mari_pass_carry_own_keys, NULL},
    {"constraints", apply_constraints, NULL},
    {"hair", simulate_hair, wants_hair},
    {"measure garments after", mari_pass_measure_garments_after, wants_garment_report},
    {"cloth", simulate_cloth, wants_cloth},
    {"root motion", set_root_motion, wants_root_motion},
    {"repeat", mark_repeat, NULL},
    {"placement", place, NULL},
};

const int mari_pass_count = MARI_COUNT_OF(mari_passes);

bool mari_passes_run(mari_pass_state *state, mari_error *error)
{
    const mari_observer *observer = &state->options->observer;
    for (const mari_pass *pass = mari_passes; pass < mari_passes + mari_pass_count; pass++) {
        if (pass->is_wanted && !pass->is_wanted(state)) continue;
        if (!mari_progress(observer, pass->name, 0.0f, error) || !pass->run(state, error) ||
            !mari_progress(observer, pass->name, 1.0f, error)) {
            return false;
        }
    }
    return true;
}
