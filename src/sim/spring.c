/* A character's update: its state, the steps that a frame needs, and the levels of each step. */
#include "sim/spring.h"

#include "base/cache.h"
#include "math/geometry.h"

static const float ticks_per_second = 60.0f;

/* A frame may run this far over a whole number of ticks before it takes one more step, so that
 * the usual jitter about 60 or 30 frames a second does not change their number. */
static const float tick_slack = 0.25f;
enum { most_steps = 4 };

/* A hitch longer than this counts as this long; one shorter than the least counts as no time. */
static const float most_seconds = 0.25f, least_seconds = 1e-5f;

/* Travel that has lasted about this many seconds is steady. Anything shorter is felt in full. */
static const float steady_seconds = 0.3f;

static mari_swing_function *const swing_builds[] = MARI_KERNEL_TABLE(mari_spring_swing);
static mari_ride_function *const ride_builds[] = MARI_KERNEL_TABLE(mari_spring_ride);

typedef struct state_header {
    int started;
    mari_transform world_from_model;
} state_header;

/* The parts of a state, in the order in which they lie. */
typedef struct state_view {
    mari_row_state *rows;
    state_header *header;
    mari_mat34 *anchors_before;
    mari_mat34 *centres_before;
    /* The rest is scratch, which here needs no limit on its size and no second allocation. */
    mari_mat34 *carries;
    mari_placed_collider *placed;
    mari_mat34 *anchors_now;
} state_view;

static state_view view_state(void *state, const mari_springs *springs)
{
    state_view view = {.rows = state};
    view.header = (state_header *)(view.rows + springs->row_count);
    view.anchors_before = (mari_mat34 *)(view.header + 1);
    view.centres_before = view.anchors_before + springs->anchor_count;
    view.carries = view.centres_before + springs->centre_count;
    view.placed = (mari_placed_collider *)(view.carries + 1 + springs->centre_count);
    view.anchors_now = (mari_mat34 *)(view.placed + springs->collider_count);
    return view;
}

size_t mari_springs_state_size(const mari_springs *springs)
{
    size_t matrices = 2 * (size_t)(springs->anchor_count + springs->centre_count) + 1;
    size_t size = (size_t)springs->row_count * sizeof(mari_row_state) + sizeof(state_header) +
                  matrices * sizeof(mari_mat34) +
                  (size_t)springs->collider_count * sizeof(mari_placed_collider);
    return mari_whole_cache_lines(size);
}

static void gather(mari_mat34 *kept, const mari_mat34 *model, const int *joints, int count)
{
    for (int i = 0; i < count; i++) kept[i] = model[joints[i]];
}

/* Makes the present pose and place the ones that the next step starts from. */
static void remember_spaces(const state_view *state, const mari_springs *springs,
                            const mari_mat34 *model, mari_transform world_from_model)
{
    state->header->world_from_model = world_from_model;
    gather(state->centres_before, model, springs->centres, springs->centre_count);
}

static void start(const state_view *state, const mari_springs *springs,
                  const mari_spring_character *character)
{
    for (const mari_spring_level *level = springs->levels;
         level < springs->levels + springs->level_count; level++) {
        for (int row = level->first_row; row < level->first_row + level->row_count; row++) {
            mari_spring_row_start(&state->rows[row], &springs->rows[row], character->model);
        }
        for (int row = 0; row < level->rider_row_count; row++) {
            mari_spring_ride_scalar(character->model, character->local, &level->riders[row]);
        }
    }
    state->header->started = 1;
}

/* Moves the tails as the body jumped, whether in the world or within its model space. */
static void teleport(const state_view *state, const mari_springs *springs, const mari_mat34 *model)
{
    if (springs->anchor_count == 0) return;
    mari_mat34 jump =
        mari_mat34_mul(model[springs->anchors[0]], mari_mat34_inverse(state->anchors_before[0]));
    for (mari_row_state *row = state->rows; row < state->rows + springs->row_count; row++) {
        const mari_row_state *before = row;
        for (int lane = 0; lane < MARI_ROW_LANES; lane++) {
            mari_row_set_vec3(row->tail, lane,
                              mari_mat34_point(jump, mari_row_vec3(before->tail, lane)));
            mari_row_set_vec3(row->velocity, lane,
                              mari_mat34_vector(jump, mari_row_vec3(before->velocity, lane)));
        }
    }
}

static void step_levels(const state_view *state, const mari_springs *springs,
                        const mari_spring_step *step)
{
    mari_colliders_place(state->placed, springs->colliders, springs->collider_count, step->model);
    for (const mari_spring_level *level = springs->levels;
         level < springs->levels + springs->level_count; level++) {
        for (int row = level->first_row; row < level->first_row + level->row_count; row++) {
            mari_simd simd = springs->rows[row].scalar_only ? MARI_SIMD_SCALAR : springs->simd;
            swing_builds[simd](&state->rows[row], &springs->rows[row], step);
        }
        for (int i = 0; i < level->span_count && step->per_second > 0.0f; i++) {
            mari_spring_span_collide(state->rows, springs->rows, &level->spans[i], step);
        }
        for (int row = 0; row < level->rider_row_count; row++) {
            ride_builds[springs->simd](step->model, step->local, &level->riders[row]);
        }
        for (int i = 0; i < level->moved_count; i++) {
            int moved = level->moved_colliders[i];
            state->placed[moved] = mari_collider_place(&springs->colliders[moved], step->model);
        }
    }
}

static void take_step(const state_view *state, const mari_springs *springs,
                      const mari_spring_character *character, const mari_surroundings *around,
                      float seconds)
{
    bool advances = seconds > 0.0f;
    mari_spring_step step = {
        .local = character->local,
        .model = character->model,
        .colliders = springs->colliders,
        .placed = state->placed,
        .carries = state->carries,
        .around = mari_surroundings_place(around),
        .seconds = seconds,
        .ticks = advances ? seconds * ticks_per_second : 1.0f,
        .per_second = advances ? 1.0f / seconds : 0.0f,
    };
    state->carries[0] =
        mari_surroundings_carry(state->header->world_from_model, around->world_from_model);
    for (int i = 0; i < springs->centre_count; i++) {
        state->carries[1 + i] = mari_mat34_mul(step.model[springs->centres[i]],
                                               mari_mat34_inverse(state->centres_before[i]));
    }
    if (advances) remember_spaces(state, springs, step.model, around->world_from_model);
    step_levels(state, springs, &step);
}

/* The steps before a frame's last, on poses between the earlier frame's and this one's. */
static void take_early_steps(const state_view *state, const mari_springs *springs,
                             const mari_spring_character *character, float seconds, int step_count)
{
    gather(state->anchors_now, character->model, springs->anchors, springs->anchor_count);
    mari_transform world_from_before = state->header->world_from_model;
    mari_surroundings around = character->surroundings;
    for (int step = 1; step < step_count; step++) {
        float t = (float)step / (float)step_count;
        for (int i = 0; i < springs->anchor_count; i++) {
            character->model[springs->anchors[i]] =
                mari_mat34_lerp(state->anchors_before[i], state->anchors_now[i], t);
        }
        around.world_from_model =
            mari_transform_lerp(world_from_before, character->surroundings.world_from_model, t);
        take_step(state, springs, character, &around, seconds);
    }
    for (int i = 0; i < springs->anchor_count; i++) {
        character->model[springs->anchors[i]] = state->anchors_now[i];
    }
}

static void update(const mari_spring_character *character, const mari_springs *springs,
                   float step_seconds, int step_count)
{
    state_view state = view_state(character->state, springs);
    const mari_surroundings *around = &character->surroundings;
    if (!state.header->started || around->teleported) {
        if (state.header->started) {
            teleport(&state, springs, character->model);
        } else {
            start(&state, springs, character);
        }
        remember_spaces(&state, springs, character->model, around->world_from_model);
        gather(state.anchors_before, character->model, springs->anchors, springs->anchor_count);
    }
    if (step_count > 1) take_early_steps(&state, springs, character, step_seconds, step_count);
    take_step(&state, springs, character, around, step_seconds);
    if (step_seconds > 0.0f) {
        gather(state.anchors_before, character->model, springs->anchors, springs->anchor_count);
    }
}

void mari_springs_update(const mari_spring_character *characters, int character_count,
                         const mari_springs *springs, float seconds)
{
    seconds = mari_time_step(seconds);
    if (springs->bone_count == 0) return;
    seconds = seconds < least_seconds ? 0.0f : mari_min(seconds, most_seconds);
    int step_count =
        mari_clamp_int((int)ceilf(seconds * ticks_per_second - tick_slack), 1, most_steps);
    for (int i = 0; i < character_count; i++) {
        update(&characters[i], springs, seconds / (float)step_count, step_count);
    }
}

mari_vec3 mari_springs_unfelt_velocity(mari_vec3 *steady_velocity, mari_vec3 moved, float seconds,
                                       float trail_speed)
{
    mari_vec3 steady =
        mari_vec3_scale(mari_vec3_add_scaled(moved, *steady_velocity, steady_seconds),
                        1.0f / (steady_seconds + seconds));
    float ratio_sq = mari_vec3_dot(steady, steady) / (trail_speed * trail_speed);
    if (!isfinite(ratio_sq)) return *steady_velocity = MARI_VEC3_ZERO;
    *steady_velocity = steady;
    return mari_vec3_scale(steady, 1.0f - 1.0f / sqrtf(1.0f + ratio_sq));
}
