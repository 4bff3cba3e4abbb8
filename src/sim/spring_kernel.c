/* spring_step.c with one bone in each lane. A collider that no lane touches costs one test. */
#include "math/lanes_vector.h"
#include "sim/spring.h"

typedef struct swinging_bones {
    mari_lanes34 parent;
    mari_lanes3 head, reach;
    mari_lanes length;
} swinging_bones;

MARI_LANES_INLINE mari_lanes3 load3(const mari_row_floats *fields, int first)
{
    return (mari_lanes3){mari_lanes_load(fields[0] + first), mari_lanes_load(fields[1] + first),
                         mari_lanes_load(fields[2] + first)};
}

MARI_LANES_INLINE void store3(mari_row_floats *fields, int first, mari_lanes3 v)
{
    mari_lanes_store(fields[0] + first, v.x);
    mari_lanes_store(fields[1] + first, v.y);
    mari_lanes_store(fields[2] + first, v.z);
}

MARI_LANES_INLINE mari_lanes at_least(mari_lanes value, float low)
{
    return mari_lanes_max(value, mari_lanes_splat(low));
}

MARI_LANES_INLINE swinging_bones find_bones(const mari_spring_row *row, int first,
                                            const mari_mat34 *model)
{
    swinging_bones bones;
    bones.parent = mari_lanes34_gather(model, row->bones.parent_bytes + first);
    bones.head = mari_lanes34_point(bones.parent, load3(row->translation, first));
    bones.reach = mari_lanes34_vector(bones.parent, load3(row->reach, first));
    bones.length = mari_lanes_sqrt(at_least(mari_lanes3_dot(bones.reach, bones.reach), 1e-24f));
    return bones;
}

MARI_LANES_INLINE mari_lanes3 aim_at(mari_lanes3 point, const swinging_bones *bones)
{
    mari_lanes3 direction = mari_lanes3_sub(point, bones->head);
    mari_lanes length_sq = mari_lanes3_dot(direction, direction);
    direction = mari_lanes3_scale(direction, bones->length / mari_lanes_sqrt(length_sq));
    mari_int_lanes usable = length_sq > 1e-24f;
    return mari_lanes_any(~usable) ? mari_lanes3_select(usable, direction, bones->reach)
                                   : direction;
}

MARI_LANES_INLINE mari_lanes3 next_velocity(mari_lanes3 velocity, const swinging_bones *bones,
                                            const mari_spring_row *row, int first,
                                            const mari_spring_step *step)
{
    mari_lanes drag = mari_lanes_load(row->drag + first);
    mari_lanes3 force = mari_lanes34_vector(mari_lanes34_splat(&step->around.model_from_world),
                                            load3(row->gravity, first));
    force = mari_lanes3_add_scaled(force, mari_lanes3_splat(step->around.wind), drag);
    force = mari_lanes3_add_scaled(force, bones->reach,
                                   mari_lanes_load(row->stiffness + first) / bones->length);
    mari_lanes share = 1.0f / (1.0f + (step->ticks - 1.0f) * drag);
    return mari_lanes3_add_scaled(mari_lanes3_scale(velocity, (1.0f - drag) * share), force,
                                  step->ticks * share);
}

/* Moves the tails that the collider touches among the `wanted`, and says which they were. */
MARI_LANES_INLINE bool push(mari_lanes3 *tail, mari_int_lanes *touches, mari_int_lanes wanted,
                            mari_lanes radius, const mari_collider *collider,
                            const mari_placed_collider *placed)
{
    mari_lanes3 away = mari_lanes3_sub(*tail, mari_lanes3_splat(placed->start));
    if (collider->shape != MARI_COLLIDER_SPHERE) {
        mari_lanes3 along = mari_lanes3_splat(placed->along);
        mari_lanes height = mari_lanes3_dot(away, along);
        if (collider->shape == MARI_COLLIDER_PLANE) {
            *touches = wanted & (radius - height > 0.0f);
            *tail = mari_lanes3_add_scaled(*tail, along, radius - height);
            return mari_lanes_any(*touches);
        }
        mari_lanes share = at_least(height * placed->along_factor, 0.0f);
        away = mari_lanes3_add_scaled(away, along, -mari_lanes_min(share, mari_lanes_splat(1.0f)));
    }
    mari_lanes distance_sq = mari_lanes3_dot(away, away), allowed;
    if (collider->inside) {
        allowed = at_least(placed->radius - radius, 0.0f);
        *touches = wanted & (distance_sq > allowed * allowed);
    } else {
        allowed = placed->radius + radius;
        *touches = wanted & (distance_sq < allowed * allowed);
    }
    if (!mari_lanes_any(*touches)) return false;
    mari_lanes distance = mari_lanes_sqrt(at_least(distance_sq, 1e-24f));
    *tail = mari_lanes3_add_scaled(*tail, away, allowed / distance - 1.0f);
    return true;
}

#define LANE_NUMBER(k, i) (i)

MARI_LANES_INLINE mari_lanes3 collide(mari_lanes3 swung, const swinging_bones *bones,
                                      const mari_spring_row *row, int first,
                                      const mari_spring_step *step)
{
    mari_int_lanes lanes = (mari_int_lanes){MARI_EACH_LANE(LANE_NUMBER, 0)} + first;
    mari_lanes radius = mari_lanes_load(row->radius + first);
    mari_lanes3 tail = mari_lanes3_add(bones->head, swung);
    for (const mari_collider_run *run = row->runs; run < row->runs + row->run_count; run++) {
        if (run->end_lane <= first || run->first_lane >= first + MARI_LANE_COUNT) continue;
        mari_int_lanes wanted = (lanes >= run->first_lane) & (lanes < run->end_lane), touches;
        for (int i = 0; i < run->count; i++) {
            int collider = run->colliders[i];
            mari_lanes3 pushed = tail;
            if (push(&pushed, &touches, wanted, radius, &step->colliders[collider],
                     &step->placed[collider])) {
                swung = mari_lanes3_select(touches, aim_at(pushed, bones), swung);
                tail = mari_lanes3_add(bones->head, swung);
            }
        }
    }
    return swung;
}

/* Few tails ever meet the floor, so those that do are lifted one at a time. */
MARI_LANES_INLINE mari_lanes3 keep_above_floor(mari_lanes3 swung, const swinging_bones *bones,
                                               const mari_spring_row *row, int first,
                                               const mari_spring_step *step)
{
    mari_lanes3 up = mari_lanes3_splat(step->around.up);
    mari_lanes rise = step->around.floor_level + mari_lanes_load(row->floor_radius + first) -
                      mari_lanes3_dot(bones->head, up);
    mari_int_lanes below = mari_lanes3_dot(swung, up) < rise;
    if (!mari_lanes_any(below)) return swung;
    mari_row_floats spilled[3];
    const mari_row_floats *unlifted = (const mari_row_floats *)spilled;
    store3(spilled, 0, swung);
    for (int i = 0; i < MARI_LANE_COUNT; i++) {
        if (!below[i]) continue;
        mari_row_set_vec3(
            spilled, i,
            mari_spring_lift(mari_row_vec3(unlifted, i), rise[i], row, first + i, step));
    }
    return load3(unlifted, 0);
}

MARI_LANES_INLINE mari_lanes3 into_parent(const mari_lanes34 *parent, mari_lanes3 v)
{
    mari_lanes3 x = {parent->x.x, parent->y.x, parent->z.x};
    mari_lanes3 y = {parent->x.y, parent->y.y, parent->z.y};
    mari_lanes3 z = {parent->x.z, parent->y.z, parent->z.z};
    mari_lanes3 yz = mari_lanes3_cross(y, z), xv = mari_lanes3_cross(x, v);
    mari_lanes3 solved = {mari_lanes3_dot(v, yz), mari_lanes3_dot(z, xv), -mari_lanes3_dot(y, xv)};
    return mari_lanes3_scale(solved, 1.0f / mari_lanes3_dot(x, yz));
}

MARI_LANES_INLINE mari_lanes4 turn_toward(mari_lanes3 swung, const swinging_bones *bones,
                                          const mari_spring_row *row, int first)
{
    mari_lanes3 from = load3(row->axis, first), to = into_parent(&bones->parent, swung);
    mari_lanes to_sq = mari_lanes3_dot(to, to);
    mari_lanes3 axis = mari_lanes3_cross(from, to);
    mari_lanes w = mari_lanes_sqrt(to_sq) + mari_lanes3_dot(from, to);
    mari_lanes length_sq = mari_lanes3_dot(axis, axis) + w * w;
    mari_lanes factor = 1.0f / mari_lanes_sqrt(length_sq);
    axis = mari_lanes3_scale(axis, factor);
    w *= factor;
    mari_int_lanes usable = length_sq > to_sq * 1e-10f;
    if (mari_lanes_any(~usable)) {
        axis = mari_lanes3_select(usable, axis, load3(row->across, first));
        w = mari_lanes_select(usable, w, mari_lanes_splat(0.0f));
    }
    return (mari_lanes4){axis.x, axis.y, axis.z, w};
}

/* A bite of a row, between the stages of its step. */
typedef struct bite {
    swinging_bones bones;
    mari_lanes3 tail; /* where it was */
    mari_lanes3 swung;
    mari_lanes4 turn;
} bite;

MARI_LANES_INLINE void move_freely(bite *part, const mari_row_state *state,
                                   const mari_spring_row *row, int first,
                                   const mari_spring_step *step)
{
    part->bones = find_bones(row, first, step->model);
    mari_lanes34 carry = mari_lanes34_splat(&step->carries[row->space]);
    part->tail = mari_lanes34_point(carry, load3(state->tail, first));
    mari_lanes3 velocity = mari_lanes34_vector(carry, load3(state->velocity, first));
    velocity = next_velocity(velocity, &part->bones, row, first, step);
    part->swung =
        aim_at(mari_lanes3_add_scaled(part->tail, velocity, mari_lanes_splat(step->seconds)),
               &part->bones);
}

MARI_LANES_INLINE void store_tails(mari_row_state *state, const bite *part, int first,
                                   const mari_spring_step *step)
{
    mari_lanes3 next = mari_lanes3_add(part->bones.head, part->swung);
    store3(state->tail, first, next);
    store3(
        state->velocity, first,
        mari_lanes3_scale(mari_lanes3_sub(next, part->tail), mari_lanes_splat(step->per_second)));
}

MARI_LANES_INLINE void store_joints(const bite *part, const mari_spring_row *row, int first,
                                    const mari_spring_step *step)
{
    mari_lanes3 rest = load3(row->rotation, first);
    mari_lanes4 rotation =
        mari_lanes4_quat_mul(part->turn, (mari_lanes4){rest.x, rest.y, rest.z,
                                                       mari_lanes_load(row->rotation[3] + first)});
    mari_lanes4_scatter(&step->local->rotation, row->bones.local_bytes + first, rotation);
    mari_lanes34_scatter(step->model, row->bones.model_bytes + first,
                         mari_lanes34_child(part->bones.parent, part->bones.head, rotation,
                                            load3(row->scale, first)));
}

/* Stage by stage, so that one bite's square roots and divisions overlap the next one's work. */
void MARI_KERNEL(mari_spring_swing)(mari_row_state *state, const mari_spring_row *row,
                                    const mari_spring_step *step)
{
    bite bites[MARI_ROW_LANES / MARI_LANE_COUNT];
    int count = MARI_LANE_COUNT == MARI_ROW_LANES
                    ? 1
                    : (row->bones.count + MARI_LANE_COUNT - 1) / MARI_LANE_COUNT;
    for (int i = 0; i < count; i++) move_freely(&bites[i], state, row, i * MARI_LANE_COUNT, step);
    for (int i = 0; i < count; i++) {
        bite *part = &bites[i];
        int first = i * MARI_LANE_COUNT;
        part->swung = collide(part->swung, &part->bones, row, first, step);
        if (step->around.has_floor) {
            part->swung = keep_above_floor(part->swung, &part->bones, row, first, step);
        }
        if (step->per_second > 0.0f) store_tails(state, part, first, step);
    }
    for (int i = 0; i < count; i++) {
        bites[i].turn = turn_toward(bites[i].swung, &bites[i].bones, row, i * MARI_LANE_COUNT);
    }
    for (int i = 0; i < count; i++) store_joints(&bites[i], row, i * MARI_LANE_COUNT, step);
}

void MARI_KERNEL(mari_spring_ride)(mari_mat34 *model, const mari_transform *local,
                                   const mari_row_joints *riders)
{
    for (int first = 0; first < riders->count; first += MARI_LANE_COUNT) {
        const int *bytes = riders->local_bytes + first;
        mari_lanes34 parent = mari_lanes34_gather(model, riders->parent_bytes + first);
        mari_lanes3 translation = mari_lanes4_xyz(mari_lanes4_gather(&local->translation, bytes));
        mari_lanes4 rotation = mari_lanes4_gather(&local->rotation, bytes);
        mari_lanes4 last = mari_lanes4_gather(&local->rotation.w, bytes);
        mari_lanes34_scatter(model, riders->model_bytes + first,
                             mari_lanes34_child(parent, mari_lanes34_point(parent, translation),
                                                rotation, (mari_lanes3){last.y, last.z, last.w}));
    }
}
