#include "sim/collider.h"

#include "math/geometry.h"

bool mari_colliders_check(const mari_collider *colliders, int count, const mari_skeleton *skeleton,
                          mari_error *error)
{
    for (int i = 0; i < count; i++) {
        const mari_collider *collider = &colliders[i];
        if (collider->joint < 0 || collider->joint >= skeleton->joint_count) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "collider %d is on joint %d, but the skeleton has only %d joints", i,
                             collider->joint, skeleton->joint_count);
        }
        if ((unsigned)collider->shape > MARI_COLLIDER_PLANE ||
            !mari_vec3_is_finite(collider->offset) || !mari_vec3_is_finite(collider->tail) ||
            !mari_vec3_is_finite(collider->normal) || !isfinite(collider->radius)) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "collider %d has an unknown shape or a number that is not finite", i);
        }
    }
    return true;
}

static float largest_scale(const mari_mat34 *matrix)
{
    const float(*m)[4] = matrix->m;
    float squares[4]; /* the fourth is of no use, but lets this be one vector */
    for (int i = 0; i < 4; i++)
        squares[i] = m[0][i] * m[0][i] + m[1][i] * m[1][i] + m[2][i] * m[2][i];
    return sqrtf(mari_max(mari_max(squares[0], squares[1]), squares[2]));
}

void mari_colliders_place(mari_placed_collider *placed, const mari_collider *colliders, int count,
                          const mari_mat34 *model)
{
    float scale = 0.0f;
    for (int i = 0; i < count; i++, placed++) {
        const mari_collider *collider = &colliders[i];
        const mari_mat34 *matrix = &model[collider->joint];
        if (i == 0 || collider->joint != collider[-1].joint) scale = largest_scale(matrix);
        *placed = (mari_placed_collider){.start = mari_mat34_point(*matrix, collider->offset),
                                         .radius = collider->radius * scale};
        if (collider->shape == MARI_COLLIDER_CAPSULE) {
            placed->along =
                mari_mat34_vector(*matrix, mari_vec3_sub(collider->tail, collider->offset));
            float length_sq = mari_vec3_dot(placed->along, placed->along);
            placed->along_factor = length_sq > 1e-20f ? 1.0f / length_sq : 0.0f;
        } else if (collider->shape == MARI_COLLIDER_PLANE) {
            placed->along =
                mari_vec3_normalize(mari_mat34_vector(*matrix, collider->normal), MARI_AXIS_Y);
        }
    }
}

bool mari_collider_push(mari_vec3 *centre, float radius, const mari_collider *collider,
                        const mari_placed_collider *placed)
{
    mari_vec3 away = mari_vec3_sub(*centre, placed->start);
    if (collider->shape == MARI_COLLIDER_PLANE) {
        float depth = radius - mari_vec3_dot(away, placed->along);
        if (!(depth > 0.0f)) return false;
        *centre = mari_vec3_add_scaled(*centre, placed->along, depth);
        return true;
    }
    if (collider->shape == MARI_COLLIDER_CAPSULE) {
        float share = mari_vec3_dot(away, placed->along) * placed->along_factor;
        away = mari_vec3_add_scaled(away, placed->along, -mari_clamp(share, 0.0f, 1.0f));
    }
    float distance_sq = mari_vec3_dot(away, away);
    float allowed =
        collider->inside ? mari_max(placed->radius - radius, 0.0f) : placed->radius + radius;
    bool touches =
        collider->inside ? distance_sq > allowed * allowed : distance_sq < allowed * allowed;
    if (!touches) return false;
    float distance = sqrtf(mari_max(distance_sq, 1e-24f));
    *centre = mari_vec3_add_scaled(*centre, away, allowed / distance - 1.0f);
    return true;
}

float mari_collider_room(mari_vec3 centre, float radius, const mari_collider *collider,
                         const mari_placed_collider *placed)
{
    mari_vec3 pushed = centre;
    mari_collider_push(&pushed, radius, collider, placed);
    return radius - mari_vec3_distance(pushed, centre);
}

float mari_collider_nearest(mari_vec3 a, mari_vec3 b, const mari_placed_collider *placed)
{
    return mari_segments_nearest(a, b, placed->start, mari_vec3_add(placed->start, placed->along))
        .x;
}

mari_surroundings mari_surroundings_defaults(void)
{
    return (mari_surroundings){.world_from_model = mari_transform_identity()};
}

mari_placed_surroundings mari_surroundings_place(const mari_surroundings *surroundings)
{
    mari_transform place = surroundings->world_from_model, turn = mari_transform_identity();
    turn.rotation = mari_quat_inverse(place.rotation);
    mari_mat34 matrix = mari_mat34_from_transform(turn);
    float per_metre = 1.0f / place.scale.y;
    return (mari_placed_surroundings){
        .model_from_world = matrix,
        .up = mari_mat34_column(matrix, 1),
        .wind = mari_vec3_scale(mari_mat34_vector(matrix, surroundings->wind), per_metre),
        .has_floor = surroundings->has_floor,
        .floor_level = (surroundings->floor_height - place.translation.y) * per_metre,
    };
}

mari_mat34 mari_surroundings_carry(mari_transform world_from_earlier,
                                   mari_transform world_from_later)
{
    mari_quat back = mari_quat_inverse(world_from_later.rotation);
    mari_vec3 moved = mari_vec3_sub(world_from_earlier.translation, world_from_later.translation);
    mari_transform carry = mari_transform_identity();
    carry.translation =
        mari_vec3_scale(mari_quat_rotate(back, moved), 1.0f / world_from_later.scale.y);
    carry.rotation = mari_quat_mul(back, world_from_earlier.rotation);
    return mari_mat34_from_transform(carry);
}
