/* Euler angles, for the file formats that store them. */
#ifndef MARI_MATH_EULER_H
#define MARI_MATH_EULER_H

#include <marionette/math.h>

/* The three axes (0 for X) in the order of their product: {2, 0, 1} is Rz * Rx * Ry. */
typedef struct mari_euler_order {
    uint8_t axes[3];
} mari_euler_order;

/* A turn about X, Y or Z. Exact to a float however many revolutions it makes. */
mari_quat mari_quat_about_axis(int axis, double degrees);

/* `degrees` is indexed by axis, whatever the order. */
mari_quat mari_quat_from_euler(const double degrees[3], mari_euler_order order);

/* Replaces `degrees` with the angles for `rotation` that lie nearest to it, so that a series of
 * calls gives curves without jumps. */
void mari_quat_to_euler(double degrees[3], mari_quat rotation, mari_euler_order order);

#endif
