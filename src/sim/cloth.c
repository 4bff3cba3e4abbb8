/* A frame of cloth: small steps between the last skinned pose and this one. */
#include "sim/cloth.h"

#include "base/cache.h"
#include "math/geometry.h"

static const float steps_per_second = 600.0f;
static const float most_seconds = 1.0f / 15.0f, least_seconds = 1e-5f;

/* Within its limit a thread is a spring of this rate, in radians a second. It may also shorten
 * this far, for the wrinkles that a coarse mesh cannot show. */
static const float thread_rate = 600.0f, most_shrink = 0.3f;

static const float inner_damping = 3.0f;   /* per second, of motion relative to the skin */
static const float edge_on_drag = 0.15f;   /* of the drag face on */
static const float most_own_speed = 15.0f; /* m/s relative to the skin */

typedef struct state_header {
    _Alignas(8) int started;
    mari_transform world_from_model;
} state_header;

enum { vectors_a_particle = 7 };

typedef struct state_view {
    state_header *header;
    uint64_t *near; /* for each probe, a bit for each collider that it might meet in this frame */
    mari_placed_collider *colliders_before;
    mari_vec3 *positions, *velocities, *normals;
    mari_vec3 *skinned_before;
    /* Scratch. */
    mari_vec3 *skinned, *starts, *skinned_normals;
} state_view;

typedef struct solver {
    const mari_cloth *cloth;
    state_view state;
    mari_placed_surroundings around;
    float seconds;  /* of one step */
    float share;    /* of the frame that one step is */
    float progress; /* through the frame, at the end of this step */
    mari_placed_collider colliders_after[MARI_CLOTH_MAX_COLLIDERS];
    mari_placed_collider colliders[MARI_CLOTH_MAX_COLLIDERS]; /* in this step */
} solver;

static state_view view_state(void *state, const mari_cloth *cloth)
{
    int count = cloth->sheet.particle_count;
    state_view view = {.header = state};
    view.near = (uint64_t *)(view.header + 1);
    view.colliders_before = (mari_placed_collider *)(view.near + cloth->probe_count);
    view.positions = (mari_vec3 *)(view.colliders_before + cloth->collider_count);
    view.velocities = view.positions + count;
    view.normals = view.velocities + count;
    view.skinned_before = view.normals + count;
    view.skinned = view.skinned_before + count;
    view.starts = view.skinned + count;
    view.skinned_normals = view.starts + count;
    return view;
}

size_t mari_cloth_state_size(const mari_cloth *cloth)
{
    size_t size = sizeof(state_header) + (size_t)cloth->probe_count * sizeof(uint64_t) +
                  (size_t)cloth->collider_count * sizeof(mari_placed_collider) +
                  (size_t)cloth->sheet.particle_count * vectors_a_particle * sizeof(mari_vec3);
    return mari_whole_cache_lines(size);
}

static float mobility(const solver *solve, int particle)
{
    return particle >= solve->cloth->sheet.pin_count ? 1.0f : 0.0f;
}

static void nudge(const solver *solve, int particle, mari_vec3 direction, float amount)
{
    mari_vec3 *position = &solve->state.positions[particle];
    *position = mari_vec3_add_scaled(*position, direction, amount);
}

/* The share of its error that a spring of this rate removes in a step. */
static float spring_share(float rate_sq, float seconds)
{
    float stiffness = rate_sq * seconds * seconds;
    return stiffness / (1.0f + stiffness);
}

static mari_vec3 skinned_now(const solver *solve, int particle)
{
    return mari_vec3_lerp(solve->state.skinned_before[particle], solve->state.skinned[particle],
                          solve->progress);
}

static void move_freely(const solver *solve)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    const mari_fabric *fabric = &solve->cloth->fabric;
    const state_view *state = &solve->state;
    float h = solve->seconds, rate = 2.0f * MARI_PI * fabric->shape_hertz;
    float drag = fabric->air_drag * h / (1.0f + fabric->air_drag * h);
    float pull = spring_share(rate * rate, h);
    mari_vec3 fall = mari_vec3_scale(solve->around.up, -fabric->gravity * h);
    for (int i = 0; i < sheet->pin_count; i++) {
        state->starts[i] = state->positions[i];
        state->positions[i] = skinned_now(solve, i);
    }
    for (int i = sheet->pin_count; i < sheet->particle_count; i++) {
        mari_vec3 velocity = state->velocities[i], position = state->positions[i];
        mari_vec3 air = mari_vec3_sub(solve->around.wind, velocity);
        mari_vec3 skin_velocity = mari_vec3_scale(
            mari_vec3_sub(state->skinned[i], state->skinned_before[i]), solve->share / h);
        mari_vec3 own = mari_vec3_limit(mari_vec3_sub(velocity, skin_velocity), most_own_speed);
        velocity = mari_vec3_add_scaled(skin_velocity, own, 1.0f - inner_damping * h);
        velocity = mari_vec3_add_scaled(mari_vec3_add(velocity, fall), air, edge_on_drag * drag);
        velocity = mari_vec3_add_scaled(velocity, state->normals[i],
                                        (1.0f - edge_on_drag) * drag *
                                            mari_vec3_dot(air, state->normals[i]));
        state->starts[i] = position;
        position = mari_vec3_add_scaled(position, velocity, h);
        state->positions[i] = mari_vec3_lerp(position, skinned_now(solve, i), pull);
    }
}

static void solve_edges(const solver *solve)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    float give = 1.0f - spring_share(thread_rate * thread_rate, solve->seconds);
    float stretch = solve->cloth->fabric.stretch;
    for (const mari_cloth_edge *edge = sheet->edges; edge < sheet->edges + sheet->edge_count;
         edge++) {
        int a = edge->ends[0], b = edge->ends[1]; /* only `a` can be a pin */
        mari_vec3 along = mari_vec3_sub(solve->state.positions[b], solve->state.positions[a]);
        float length = sqrtf(mari_max(mari_vec3_dot(along, along), 1e-20f));
        float left = mari_clamp((length - edge->length) * give, -most_shrink * edge->length,
                                stretch * edge->length);
        float excess = 1.0f - (edge->length + left) / length, share = 0.5f * mobility(solve, a);
        nudge(solve, a, along, excess * share);
        nudge(solve, b, along, excess * (share - 1.0f));
    }
}

static void solve_hinge(const solver *solve, const mari_cloth_hinge *hinge)
{
    const int *corners = hinge->corners;
    const mari_vec3 *positions = solve->state.positions;
    mari_vec3 gap = mari_vec3_sub(positions[corners[3]], positions[corners[2]]), normal;
    float height, gap_sq = mari_vec3_dot(gap, gap);
    if (gap_sq < hinge->least_gap * hinge->least_gap) {
        float near = mobility(solve, corners[2]), far = mobility(solve, corners[3]);
        float lack = (hinge->least_gap / sqrtf(mari_max(gap_sq, 1e-20f)) - 1.0f) /
                     mari_max(near + far, 1.0f);
        nudge(solve, corners[2], gap, -lack * near);
        nudge(solve, corners[3], gap, lack * far);
    }
    if (!mari_hinge_height(&height, &normal, positions[corners[0]], positions[corners[1]],
                           positions[corners[2]], positions[corners[3]])) {
        return;
    }
    float weights[4] = {hinge->along_edge - 1.0f, -hinge->along_edge, 1.0f - hinge->along_tips,
                        hinge->along_tips};
    float sum = 0.0f;
    for (int k = 0; k < 4; k++) {
        weights[k] *= mobility(solve, corners[k]);
        sum += weights[k] * weights[k];
    }
    float stiffness = hinge->rate_sq * solve->seconds * solve->seconds;
    float push = (hinge->height - height) * stiffness / (1.0f + stiffness * mari_max(sum, 0.5f));
    for (int k = 0; k < 4; k++) nudge(solve, corners[k], normal, push * weights[k]);
}

static void keep_within(mari_vec3 *position, mari_vec3 centre, float radius)
{
    mari_vec3 away = mari_vec3_sub(*position, centre);
    if (mari_vec3_dot(away, away) > radius * radius) {
        *position = mari_vec3_add(centre, mari_vec3_limit(away, radius));
    }
}

static void solve_tethers(const solver *solve)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    mari_vec3 *positions = solve->state.positions;
    for (int i = sheet->pin_count; i < sheet->particle_count; i++) {
        const mari_cloth_particle *particle = &sheet->particles[i];
        if (particle->pin != MARI_NONE) {
            keep_within(&positions[i], positions[particle->pin],
                        particle->pin_distance * (1.0f + solve->cloth->fabric.stretch));
        }
        if (particle->freedom < INFINITY) {
            keep_within(&positions[i], skinned_now(solve, i), particle->freedom);
        }
    }
}

static mari_vec3 probe_point(const mari_cloth_probe *probe, const mari_vec3 *points)
{
    return mari_vec3_lerp(points[probe->ends[0]], points[probe->ends[1]], probe->along);
}

/* `push` with friction added, for a point that has slid by `slide` over the surface. */
static mari_vec3 with_friction(const solver *solve, mari_vec3 push, mari_vec3 slide)
{
    mari_vec3 flat = mari_vec3_reject(slide, mari_vec3_normalize(push, MARI_AXIS_Y));
    return mari_vec3_sub(
        push, mari_vec3_limit(flat, solve->cloth->fabric.friction * mari_vec3_length(push)));
}

/* How far a collider moves in one step, beside `point`. */
static mari_vec3 collider_motion(const solver *solve, int index, mari_vec3 point)
{
    const mari_placed_collider *now = &solve->colliders[index];
    const mari_placed_collider *before = &solve->state.colliders_before[index];
    const mari_placed_collider *after = &solve->colliders_after[index];
    float along = mari_vec3_dot(mari_vec3_sub(point, now->start), now->along) * now->along_factor;
    mari_vec3 moved = mari_vec3_add_scaled(mari_vec3_sub(after->start, before->start),
                                           mari_vec3_sub(after->along, before->along),
                                           mari_clamp(along, 0.0f, 1.0f));
    return mari_vec3_scale(moved, solve->share);
}

static void solve_probe(const solver *solve, int index)
{
    const mari_cloth *cloth = solve->cloth;
    const mari_cloth_probe *probe = &cloth->probes[index];
    const float *radii = cloth->probe_radii + (size_t)index * (size_t)cloth->collider_count;
    for (uint64_t near = solve->state.near[index]; near != 0; near &= near - 1) {
        int i = __builtin_ctzll(near);
        mari_vec3 point = probe_point(probe, solve->state.positions), pushed = point;
        if (!mari_collider_push(&pushed, radii[i], &cloth->colliders[i], &solve->colliders[i])) {
            continue;
        }
        mari_vec3 moved = mari_vec3_sub(point, probe_point(probe, solve->state.starts));
        mari_vec3 push = with_friction(solve, mari_vec3_sub(pushed, point),
                                       mari_vec3_sub(moved, collider_motion(solve, i, point)));
        /* Beside a pin the far end is not levered by more than twice the push. */
        float a = (1.0f - probe->along) * mobility(solve, probe->ends[0]), b = probe->along;
        float share = 1.0f / mari_max(a * a + b * b, 0.25f);
        nudge(solve, probe->ends[0], push, a * share);
        nudge(solve, probe->ends[1], push, b * share);
    }
}

mari_vec3 mari_cloth_clear_colliders(mari_vec3 position, const mari_cloth *cloth, int particle,
                                     const mari_placed_collider *placed)
{
    int probe = cloth->probe_count - cloth->sheet.particle_count + particle;
    const float *radii = cloth->probe_radii + (size_t)probe * (size_t)cloth->collider_count;
    for (int i = 0; i < cloth->collider_count; i++) {
        mari_collider_push(&position, radii[i], &cloth->colliders[i], &placed[i]);
    }
    return position;
}

/* Meets the floor, and takes each velocity from the whole of the step's movement. */
static void finish_step(const solver *solve)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    const state_view *state = &solve->state;
    float level = solve->around.floor_level + 0.5f * solve->cloth->fabric.thickness;
    for (int i = sheet->pin_count; i < sheet->particle_count; i++) {
        mari_vec3 moved = mari_vec3_sub(state->positions[i], state->starts[i]);
        float depth = level - mari_vec3_dot(state->positions[i], solve->around.up);
        if (solve->around.has_floor && depth > 0.0f) {
            nudge(solve, i, with_friction(solve, mari_vec3_scale(solve->around.up, depth), moved),
                  1.0f);
            moved = mari_vec3_sub(state->positions[i], state->starts[i]);
        }
        state->velocities[i] = mari_vec3_scale(moved, 1.0f / solve->seconds);
    }
}

static void place_colliders(solver *solve)
{
    for (int i = 0; i < solve->cloth->collider_count; i++) {
        const mari_placed_collider *before = &solve->state.colliders_before[i];
        mari_placed_collider *now = &solve->colliders[i];
        *now = solve->colliders_after[i];
        now->start = mari_vec3_lerp(before->start, now->start, solve->progress);
        now->along = mari_vec3_lerp(before->along, now->along, solve->progress);
    }
}

static void find_near_colliders(solver *solve, float seconds)
{
    const mari_cloth *cloth = solve->cloth;
    float margins[MARI_CLOTH_MAX_COLLIDERS];
    for (int i = 0; i < cloth->collider_count; i++) {
        const mari_placed_collider *before = &solve->state.colliders_before[i];
        const mari_placed_collider *after = &solve->colliders_after[i];
        margins[i] = mari_vec3_distance(before->start, after->start) +
                     mari_vec3_distance(before->along, after->along) + 0.25f * after->radius;
    }
    for (int index = 0; index < cloth->probe_count; index++) {
        const mari_cloth_probe *probe = &cloth->probes[index];
        mari_vec3 point = probe_point(probe, solve->state.positions);
        float reach = cloth->fabric.thickness +
                      mari_vec3_length(probe_point(probe, solve->state.velocities)) * seconds;
        uint64_t near = 0;
        for (int i = 0; i < cloth->collider_count; i++) {
            mari_vec3 pushed = point;
            near |= (uint64_t)mari_collider_push(&pushed, reach + margins[i], &cloth->colliders[i],
                                                 &solve->state.colliders_before[i])
                    << i;
        }
        solve->state.near[index] = near;
    }
}

static void take_steps(solver *solve, float seconds)
{
    const mari_cloth *cloth = solve->cloth;
    int step_count = mari_max_int((int)roundf(seconds * steps_per_second), 1);
    solve->share = 1.0f / (float)step_count;
    solve->seconds = seconds * solve->share;
    find_near_colliders(solve, seconds);
    for (int step = 1; step <= step_count; step++) {
        solve->progress = (float)step / (float)step_count;
        place_colliders(solve);
        move_freely(solve);
        for (int i = 0; i < cloth->sheet.hinge_count; i++)
            solve_hinge(solve, &cloth->sheet.hinges[i]);
        solve_edges(solve);
        solve_tethers(solve);
        for (int i = 0; i < cloth->probe_count; i++) solve_probe(solve, i);
        finish_step(solve);
    }
}

/* Of the cloth and of its skinned shape. Triangles wind either way, so at each particle they are
 * made to agree on the skinned shape, and keep that sign on the cloth. */
static void find_normals(const solver *solve)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    const state_view *state = &solve->state;
    for (int i = 0; i < sheet->particle_count; i++) {
        state->normals[i] = state->skinned_normals[i] = MARI_VEC3_ZERO;
    }
    for (int i = 0; i < sheet->triangle_count; i++) {
        const int *corners = sheet->triangles[i].corners;
        mari_vec3 faces[2];
        for (int k = 0; k < 2; k++) {
            const mari_vec3 *points = k == 0 ? state->skinned : state->positions;
            faces[k] = mari_vec3_cross(mari_vec3_sub(points[corners[1]], points[corners[0]]),
                                       mari_vec3_sub(points[corners[2]], points[corners[0]]));
        }
        for (int k = 0; k < 3; k++) {
            mari_vec3 *skinned = &state->skinned_normals[corners[k]];
            float sign = mari_vec3_dot(*skinned, faces[0]) < 0.0f ? -1.0f : 1.0f;
            *skinned = mari_vec3_add_scaled(*skinned, faces[0], sign);
            state->normals[corners[k]] =
                mari_vec3_add_scaled(state->normals[corners[k]], faces[1], sign);
        }
    }
    for (int i = 0; i < sheet->particle_count; i++) {
        state->skinned_normals[i] = mari_vec3_normalize(state->skinned_normals[i], MARI_AXIS_Y);
        state->normals[i] = mari_vec3_normalize(state->normals[i], state->skinned_normals[i]);
    }
}

/* The modelled normals turn with the surface, so their smoothing and hard edges stay. */
static void write_vertices(const solver *solve, const mari_cloth_character *character)
{
    const mari_cloth_sheet *sheet = &solve->cloth->sheet;
    const state_view *state = &solve->state;
    for (int i = 0; i < sheet->moved_count; i++) {
        int vertex = sheet->moved_vertices[i], particle = sheet->moved_particles[i];
        character->positions[vertex] = state->positions[particle];
        if (!character->normals) continue;
        mari_quat turn =
            mari_quat_between(state->skinned_normals[particle], state->normals[particle]);
        character->normals[vertex] = mari_quat_rotate(turn, character->normals[vertex]);
    }
}

static void remember_pose(const solver *solve)
{
    for (int i = 0; i < solve->cloth->sheet.particle_count; i++) {
        solve->state.skinned_before[i] = solve->state.skinned[i];
    }
    for (int i = 0; i < solve->cloth->collider_count; i++) {
        solve->state.colliders_before[i] = solve->colliders_after[i];
    }
}

static void carry_state(const solver *solve, mari_mat34 carry)
{
    const state_view *state = &solve->state;
    for (int i = 0; i < solve->cloth->sheet.particle_count; i++) {
        state->positions[i] = mari_mat34_point(carry, state->positions[i]);
        state->skinned_before[i] = mari_mat34_point(carry, state->skinned_before[i]);
        state->velocities[i] = mari_mat34_vector(carry, state->velocities[i]);
        state->normals[i] = mari_mat34_vector(carry, state->normals[i]);
    }
    for (int i = 0; i < solve->cloth->collider_count; i++) {
        mari_placed_collider *placed = &state->colliders_before[i];
        placed->start = mari_mat34_point(carry, placed->start);
        placed->along = mari_mat34_vector(carry, placed->along);
    }
}

/* Also after a pose, place or wind that was not finite, which would otherwise stay in the cloth for
 * good. */
static void start(const solver *solve)
{
    const state_view *state = &solve->state;
    for (int i = 0; i < solve->cloth->sheet.particle_count; i++) {
        state->positions[i] = state->skinned[i];
        state->velocities[i] = state->normals[i] = MARI_VEC3_ZERO;
    }
    remember_pose(solve);
}

static bool is_finite(const solver *solve)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int i = 0; i < solve->cloth->sheet.particle_count; i++) {
        sum = mari_vec3_add(sum, solve->state.positions[i]);
    }
    return mari_vec3_is_finite(sum);
}

/* Each particle keeps its offset from its skinned place. */
static void jump(const solver *solve)
{
    const state_view *state = &solve->state;
    for (int i = 0; i < solve->cloth->sheet.particle_count; i++) {
        mari_vec3 offset = mari_vec3_sub(state->positions[i], state->skinned_before[i]);
        state->positions[i] = mari_vec3_add(state->skinned[i], offset);
    }
    remember_pose(solve);
}

static void update(solver *solve, const mari_cloth_character *character, float seconds)
{
    const mari_cloth *cloth = solve->cloth;
    const mari_surroundings *around = &character->surroundings;
    solve->state = view_state(character->state, cloth);
    solve->around = mari_surroundings_place(around);
    for (int i = 0; i < cloth->sheet.particle_count; i++) {
        solve->state.skinned[i] = character->positions[cloth->sheet.particles[i].vertex];
    }
    mari_colliders_place(solve->colliders_after, cloth->colliders, cloth->collider_count,
                         character->model);
    state_header *header = solve->state.header;
    if (!header->started) {
        start(solve);
    } else if (around->teleported) {
        jump(solve);
    } else {
        carry_state(solve,
                    mari_surroundings_carry(header->world_from_model, around->world_from_model));
    }
    *header = (state_header){1, around->world_from_model};
    if (seconds >= least_seconds) {
        take_steps(solve, mari_min(seconds, most_seconds));
        remember_pose(solve);
    }
    if (!is_finite(solve)) start(solve);
    find_normals(solve);
    write_vertices(solve, character);
}

void mari_cloth_update(const mari_cloth_character *characters, int character_count,
                       const mari_cloth *cloth, float seconds)
{
    seconds = mari_time_step(seconds);
    solver solve = {.cloth = cloth};
    for (int i = 0; i < character_count; i++) update(&solve, &characters[i], seconds);
}
