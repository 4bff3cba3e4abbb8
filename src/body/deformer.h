/* The final vertices of a take: morph targets, skinning and cloth, on the tuned path. The bits
 * are the same on every instruction set. */
#ifndef MARI_BODY_DEFORMER_H
#define MARI_BODY_DEFORMER_H

#include "asset/take.h"

typedef struct mari_deformer mari_deformer;

/* Borrows the avatar, and keeps scratch memory for `worker_count` threads. */
mari_deformer *mari_deformer_create(const mari_avatar *avatar, bool dual_quaternion,
                                    int worker_count, mari_error *error);
void mari_deformer_destroy(mari_deformer *deformer);

/* `positions` and the unit `normals`, which may be NULL, receive the avatar's `vertex_count`
 * items, mesh after mesh, in model space: mari_take_root is not applied. Calls with different
 * `worker` numbers may run at once. */
void mari_deformer_run(mari_vec3 *positions, mari_vec3 *normals, mari_deformer *deformer,
                       int worker, const mari_take *take, int frame);

#endif
