/* One step of one bone at a time, after VRMC_springBone 1.0. The kernels repeat it bit for bit. */
#include "math/geometry.h"
#include "sim/spring.h"

typedef struct swinging_bone {
    mari_mat34 parent;
    mari_vec3 head, reach; /* `reach` runs from the head to where the tail would rest */
    float length;
    const mari_bone_limit *limit; /* or NULL */
} swinging_bone;

static mari_mat34 parent_matrix(const mari_spring_row *row, int lane, const mari_mat34 *model)
{
    int parent = row->bones.parents[lane];
    return parent == MARI_NONE ? mari_mat34_identity() : model[parent];
}

static mari_quat rest_rotation(const mari_spring_row *row, int lane)
{
    const mari_row_floats *q = row->rotation;
    return (mari_quat){q[0][lane], q[1][lane], q[2][lane], q[3][lane]};
}

static void place_bone(mari_mat34 *model, const mari_spring_row *row, int lane, mari_mat34 parent,
                       mari_quat rotation)
{
    mari_transform local = {mari_row_vec3(row->translation, lane), rotation,
                            mari_row_vec3(row->scale, lane)};
    model[row->bones.joints[lane]] = mari_mat34_mul(parent, mari_mat34_from_transform(local));
}

static swinging_bone find_bone(const mari_spring_row *row, int lane, const mari_mat34 *model)
{
    swinging_bone bone = {.parent = parent_matrix(row, lane, model)};
    bone.head = mari_mat34_point(bone.parent, mari_row_vec3(row->translation, lane));
    bone.reach = mari_mat34_vector(bone.parent, mari_row_vec3(row->reach, lane));
    bone.length = sqrtf(mari_max(mari_vec3_dot(bone.reach, bone.reach), 1e-24f));
    if (row->limits && row->limits[lane].kind != MARI_SPRING_LIMIT_NONE) {
        bone.limit = &row->limits[lane];
    }
    return bone;
}

void mari_spring_row_start(mari_row_state *state, const mari_spring_row *row, mari_mat34 *model)
{
    for (int lane = 0; lane < MARI_ROW_LANES; lane++) {
        swinging_bone bone = find_bone(row, lane, model);
        mari_row_set_vec3(state->tail, lane, mari_vec3_add(bone.head, bone.reach));
        mari_row_set_vec3(state->velocity, lane, MARI_VEC3_ZERO);
        place_bone(model, row, lane, bone.parent, rest_rotation(row, lane));
    }
}

/* Cramer's rule, which unlike a transpose is right for any scale. */
static mari_vec3 into_parent(const mari_mat34 *parent, mari_vec3 v)
{
    mari_vec3 x = mari_mat34_column(*parent, 0), y = mari_mat34_column(*parent, 1),
              z = mari_mat34_column(*parent, 2);
    mari_vec3 yz = mari_vec3_cross(y, z), xv = mari_vec3_cross(x, v);
    mari_vec3 solved = {mari_vec3_dot(v, yz), mari_vec3_dot(z, xv), -mari_vec3_dot(y, xv)};
    return mari_vec3_scale(solved, 1.0f / mari_vec3_dot(x, yz));
}

/* Brings a unit vector to within the limit's angle of +Y, keeping its heading. */
static mari_vec3 into_cone(mari_vec3 unit, const mari_bone_limit *limit)
{
    if (unit.y >= limit->cos_angle) return unit;
    mari_vec3 heading = mari_vec3_normalize((mari_vec3){unit.x, 0.0f, unit.z}, MARI_AXIS_Z);
    return (mari_vec3){heading.x * limit->sin_angle, limit->cos_angle,
                       heading.z * limit->sin_angle};
}

/* After the draft VRMC_springBone_limit, with sines and cosines compared in place of angles. */
static mari_vec3 apply_limit(mari_vec3 direction, const swinging_bone *bone)
{
    const mari_bone_limit *limit = bone->limit;
    mari_vec3 in_parent = mari_vec3_normalize(into_parent(&bone->parent, direction), MARI_AXIS_Y);
    mari_vec3 unit = mari_quat_rotate(mari_quat_inverse(limit->parent_from_limit), in_parent);
    float sideways = 0.0f;
    if (limit->kind == MARI_SPRING_LIMIT_SPHERICAL) {
        sideways = mari_clamp(unit.x, -limit->sin_yaw, limit->sin_yaw);
    }
    if (limit->kind != MARI_SPRING_LIMIT_CONE) {
        unit = mari_vec3_normalize((mari_vec3){0.0f, unit.y, unit.z}, MARI_AXIS_Y);
    }
    unit = mari_vec3_scale(into_cone(unit, limit), sqrtf(1.0f - sideways * sideways));
    unit.x += sideways;
    return mari_mat34_vector(bone->parent, mari_quat_rotate(limit->parent_from_limit, unit));
}

/* Head to tail, for the allowed tail nearest to `point`. */
static mari_vec3 aim_at(mari_vec3 point, const swinging_bone *bone)
{
    mari_vec3 direction = mari_vec3_sub(point, bone->head);
    if (bone->limit) direction = apply_limit(direction, bone);
    float length_sq = mari_vec3_dot(direction, direction);
    if (!(length_sq > 1e-24f)) return bone->reach;
    return mari_vec3_scale(direction, bone->length / sqrtf(length_sq));
}

/* VRM's step is v' = (1 - drag) v + force. That is an implicit step of a differential equation,
 * and this is the implicit step of the same equation for any length of time. */
static mari_vec3 next_velocity(mari_vec3 velocity, const swinging_bone *bone,
                               const mari_spring_row *row, int lane, const mari_spring_step *step)
{
    float drag = row->drag[lane];
    mari_vec3 force =
        mari_mat34_vector(step->around.model_from_world, mari_row_vec3(row->gravity, lane));
    force = mari_vec3_add_scaled(force, step->around.wind, drag);
    force = mari_vec3_add_scaled(force, bone->reach, row->stiffness[lane] / bone->length);
    float share = 1.0f / (1.0f + (step->ticks - 1.0f) * drag);
    return mari_vec3_add_scaled(mari_vec3_scale(velocity, (1.0f - drag) * share), force,
                                step->ticks * share);
}

static mari_vec3 collide(mari_vec3 swung, const swinging_bone *bone, const mari_spring_row *row,
                         int lane, const mari_spring_step *step)
{
    const mari_collider_run *run = row->runs;
    while (lane >= run->end_lane) run++;
    for (int i = 0; i < run->count; i++) {
        int collider = run->colliders[i];
        mari_vec3 tail = mari_vec3_add(bone->head, swung);
        if (mari_collider_push(&tail, row->radius[lane], &step->colliders[collider],
                               &step->placed[collider])) {
            swung = aim_at(tail, bone);
        }
    }
    return swung;
}

mari_vec3 mari_spring_lift(mari_vec3 bone, float rise, const mari_spring_row *row, int lane,
                           const mari_spring_step *step)
{
    mari_vec3 up = step->around.up;
    mari_vec3 across =
        mari_mat34_vector(parent_matrix(row, lane, step->model), mari_row_vec3(row->across, lane));
    mari_vec3 heading = mari_vec3_normalize(
        mari_vec3_reject(bone, up), mari_vec3_normalize(mari_vec3_reject(across, up), MARI_AXIS_Z));
    float length = mari_vec3_length(bone);
    rise = mari_min(rise, length);
    return mari_vec3_add_scaled(mari_vec3_scale(up, rise), heading,
                                sqrtf(mari_max(length * length - rise * rise, 0.0f)));
}

/* The shortest turn, in the parent's space, from the rest direction to `swung`. */
static mari_quat turn_toward(mari_vec3 swung, const swinging_bone *bone, const mari_spring_row *row,
                             int lane)
{
    mari_vec3 from = mari_row_vec3(row->axis, lane), to = into_parent(&bone->parent, swung);
    float to_sq = mari_vec3_dot(to, to);
    mari_vec3 axis = mari_vec3_cross(from, to);
    float w = sqrtf(to_sq) + mari_vec3_dot(from, to);
    float length_sq = mari_vec3_dot(axis, axis) + w * w;
    if (!(length_sq > to_sq * 1e-10f)) {
        axis = mari_row_vec3(row->across, lane);
        return (mari_quat){axis.x, axis.y, axis.z, 0.0f};
    }
    float factor = 1.0f / sqrtf(length_sq);
    return (mari_quat){axis.x * factor, axis.y * factor, axis.z * factor, w * factor};
}

static mari_vec3 keep_above_floor(mari_vec3 swung, const swinging_bone *bone,
                                  const mari_spring_row *row, int lane,
                                  const mari_spring_step *step)
{
    if (!step->around.has_floor) return swung;
    float rise = step->around.floor_level + row->floor_radius[lane] -
                 mari_vec3_dot(bone->head, step->around.up);
    bool below = mari_vec3_dot(swung, step->around.up) < rise;
    return below ? mari_spring_lift(swung, rise, row, lane, step) : swung;
}

static void pose_bone(mari_vec3 swung, const swinging_bone *bone, const mari_spring_row *row,
                      int lane, const mari_spring_step *step)
{
    mari_quat rotation =
        mari_quat_mul(turn_toward(swung, bone, row, lane), rest_rotation(row, lane));
    step->local[row->bones.joints[lane]].rotation = rotation;
    place_bone(step->model, row, lane, bone->parent, rotation);
}

void mari_spring_store_tail(mari_row_state *state, const mari_spring_row *row, int lane,
                            mari_vec3 tail, mari_vec3 velocity)
{
    int end = lane == row->bones.count - 1 ? MARI_ROW_LANES : lane + 1;
    for (; lane < end; lane++) {
        mari_row_set_vec3(state->tail, lane, tail);
        mari_row_set_vec3(state->velocity, lane, velocity);
    }
}

void mari_spring_swing_scalar(mari_row_state *state, const mari_spring_row *row,
                              const mari_spring_step *step)
{
    const mari_row_state *before = state;
    const mari_mat34 *carry = &step->carries[row->space];
    for (int lane = 0; lane < row->bones.count; lane++) {
        swinging_bone bone = find_bone(row, lane, step->model);
        mari_vec3 tail = mari_mat34_point(*carry, mari_row_vec3(before->tail, lane));
        mari_vec3 velocity = mari_mat34_vector(*carry, mari_row_vec3(before->velocity, lane));
        velocity = next_velocity(velocity, &bone, row, lane, step);
        mari_vec3 swung = aim_at(mari_vec3_add_scaled(tail, velocity, step->seconds), &bone);
        swung = keep_above_floor(collide(swung, &bone, row, lane, step), &bone, row, lane, step);
        if (step->per_second > 0.0f) {
            mari_vec3 next = mari_vec3_add(bone.head, swung);
            mari_spring_store_tail(state, row, lane, next,
                                   mari_vec3_scale(mari_vec3_sub(next, tail), step->per_second));
        }
        pose_bone(swung, &bone, row, lane, step);
    }
}

/* False when nothing touches the line. Each tail takes the push as far as it is
 * near the contact. */
static bool push_span(mari_vec3 *tails, const mari_spring_span *span, const mari_spring_step *step)
{
    bool touched = false;
    for (int i = 0; i < span->collider_count; i++) {
        const mari_placed_collider *placed = &step->placed[span->colliders[i]];
        float b = mari_collider_nearest(tails[0], tails[1], placed), a = 1.0f - b;
        mari_vec3 point = mari_vec3_lerp(tails[0], tails[1], b), pushed = point;
        if (!mari_collider_push(&pushed, span->radii[i], &step->colliders[span->colliders[i]],
                                placed)) {
            continue;
        }
        mari_vec3 push = mari_vec3_scale(mari_vec3_sub(pushed, point), 1.0f / (a * a + b * b));
        tails[0] = mari_vec3_add_scaled(tails[0], push, a);
        tails[1] = mari_vec3_add_scaled(tails[1], push, b);
        touched = true;
    }
    return touched;
}

void mari_spring_span_collide(mari_row_state *states, const mari_spring_row *rows,
                              const mari_spring_span *span, const mari_spring_step *step)
{
    const mari_row_state *before = states;
    mari_vec3 tails[2];
    for (int k = 0; k < 2; k++)
        tails[k] = mari_row_vec3(before[span->rows[k]].tail, span->lanes[k]);
    mari_vec3 apart = mari_vec3_sub(tails[1], tails[0]);
    mari_vec3 excess = mari_vec3_sub(apart, mari_vec3_limit(apart, span->most_length));
    tails[0] = mari_vec3_add_scaled(tails[0], excess, 0.5f);
    tails[1] = mari_vec3_add_scaled(tails[1], excess, -0.5f);
    if (!push_span(tails, span, step) && mari_vec3_dot(excess, excess) == 0.0f) return;
    for (int k = 0; k < 2; k++) {
        int index = span->rows[k], lane = span->lanes[k];
        const mari_spring_row *row = &rows[index];
        swinging_bone bone = find_bone(row, lane, step->model);
        mari_vec3 swung = keep_above_floor(aim_at(tails[k], &bone), &bone, row, lane, step);
        mari_vec3 next = mari_vec3_add(bone.head, swung);
        mari_vec3 moved = mari_vec3_sub(next, mari_row_vec3(before[index].tail, lane));
        mari_spring_store_tail(&states[index], row, lane, next,
                               mari_vec3_add_scaled(mari_row_vec3(before[index].velocity, lane),
                                                    moved, step->per_second));
        pose_bone(swung, &bone, row, lane, step);
    }
}

void mari_spring_ride_scalar(mari_mat34 *model, const mari_transform *local,
                             const mari_row_joints *riders)
{
    for (int lane = 0; lane < riders->count; lane++) {
        int joint = riders->joints[lane];
        model[joint] =
            mari_mat34_mul(model[riders->parents[lane]], mari_mat34_from_transform(local[joint]));
    }
}
