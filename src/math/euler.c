#include "math/euler.h"

#include "math/elementary.h"
#include <string.h>

static const double degrees_per_radian = 57.295779513082320877;

static float half_radians(double degrees)
{
    if (fabs(degrees) > 360.0) degrees = remainder(degrees, 720.0);
    return (float)(degrees * (0.5 / degrees_per_radian));
}

/* 1 when the axes follow each other as X, Y and Z do, and -1 for the other way round. */
static float handedness(mari_euler_order order)
{
    return order.axes[1] == (order.axes[0] + 1) % 3 ? 1.0f : -1.0f;
}

mari_quat mari_quat_about_axis(int axis, double degrees)
{
    float half = half_radians(degrees), sine = mari_sinf(half);
    return (mari_quat){axis == 0 ? sine : 0.0f, axis == 1 ? sine : 0.0f, axis == 2 ? sine : 0.0f,
                       mari_cosf(half)};
}

mari_quat mari_quat_from_euler(const double degrees[3], mari_euler_order order)
{
    float s[3], c[3], v[3] = {0}, sign = handedness(order);
    for (int i = 0; i < 3; i++) {
        float half = half_radians(degrees[order.axes[i]]);
        s[i] = mari_sinf(half);
        c[i] = mari_cosf(half);
    }
    v[order.axes[0]] = s[0] * c[1] * c[2] + sign * c[0] * s[1] * s[2];
    v[order.axes[1]] = c[0] * s[1] * c[2] - sign * s[0] * c[1] * s[2];
    v[order.axes[2]] = c[0] * c[1] * s[2] + sign * s[0] * s[1] * c[2];
    return (mari_quat){v[0], v[1], v[2], c[0] * c[1] * c[2] - sign * s[0] * s[1] * s[2]};
}

/* Moves each angle by whole turns towards `previous`, and returns the distance that remains. */
static double unwrap(double degrees[3], const double previous[3])
{
    double distance = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        double step = remainder(degrees[axis] - previous[axis], 360.0);
        degrees[axis] = previous[axis] + step;
        distance += fabs(step);
    }
    return distance;
}

/* The half-angle method of Bernardes and Viollet (2022), which stays exact at gimbal lock: it finds
 * the sum and the difference of the outer angles, and only one of the two is ever undefined. */
void mari_quat_to_euler(double degrees[3], mari_quat rotation, mari_euler_order order)
{
    static const double locked = 1e-6;
    int first = order.axes[0], middle = order.axes[1], last = order.axes[2];
    double sign = handedness(order);
    double v[3] = {rotation.x, rotation.y, rotation.z}, w = rotation.w;
    double sum_x = w + v[middle], sum_y = v[first] + sign * v[last];
    double gap_x = w - v[middle], gap_y = v[first] - sign * v[last];
    double sum_size = mari_hypot(sum_x, sum_y), gap_size = mari_hypot(gap_x, gap_y);
    double sum = sum_size < locked ? (degrees[first] + sign * degrees[last]) / 2.0
                                   : mari_atan2(sum_y, sum_x) * degrees_per_radian;
    double gap = gap_size < locked ? (degrees[first] - sign * degrees[last]) / 2.0
                                   : mari_atan2(gap_y, gap_x) * degrees_per_radian;

    double plain[3], flipped[3];
    plain[first] = sum + gap;
    plain[middle] = 2.0 * mari_atan2(sum_size, gap_size) * degrees_per_radian - 90.0;
    plain[last] = sign * (sum - gap);
    flipped[first] = plain[first] + 180.0;
    flipped[middle] = 180.0 - plain[middle];
    flipped[last] = plain[last] + 180.0;
    bool flip = unwrap(flipped, degrees) < unwrap(plain, degrees);
    memcpy(degrees, flip ? flipped : plain, sizeof plain);
}
