/* Sparse morph targets, and corrective shapes that joint angles drive. */
#ifndef MARIONETTE_MORPH_H
#define MARIONETTE_MORPH_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

/* Only the vertices that move. A view of arrays that the caller owns. */
typedef struct mari_morph {
    int delta_count;
    const uint32_t *vertices;
    const mari_vec3 *position_deltas;
    const mari_vec3 *normal_deltas;  /* may be NULL */
    const mari_vec3 *tangent_deltas; /* may be NULL */
} mari_morph;

/* Arrays with an item a vertex. A tangent's `w` is the sign of its bitangent. */
typedef struct mari_vertices {
    mari_vec3 *positions;
    mari_vec3 *normals;  /* may be NULL */
    mari_vec4 *tangents; /* may be NULL */
} mari_vertices;

/* Adds each target, times its weight, to `vertices`, for a mesh that is skinned elsewhere:
 * mari_skin_run applies its own targets. Directions are not brought back to unit length. */
MARI_API void mari_morphs_add(mari_vertices vertices, const mari_morph *morphs,
                              const float *weights, int morph_count);

typedef enum mari_corrective_kind {
    MARI_CORRECTIVE_HINGE, /* the signed turn about `axis`, -pi to pi: elbows, knees, twists */
    MARI_CORRECTIVE_CONE   /* how far `axis` points from `toward`, 0 to pi: shoulders, hips */
} mari_corrective_kind;

/* A morph target that fades in as a joint turns away from its rest pose. */
typedef struct mari_corrective {
    mari_corrective_kind kind;
    int joint;
    int morph;
    mari_vec3 axis;   /* of unit length, in the joint's own rest frame */
    mari_vec3 toward; /* likewise; for a cone alone */
    /* The weight runs linearly from 0 to 1 between these, and holds beyond. Either may be the
     * greater; when they are equal it switches on above that angle. */
    float off_angle, full_angle;
} mari_corrective;

/* Adds each corrective's weight to `morph_weights[morph]`. Call it on the final pose. */
MARI_API void mari_correctives_add(float *morph_weights, const mari_corrective *correctives,
                                   int corrective_count, const mari_skeleton *skeleton,
                                   const mari_transform *local);

MARI_END_C

#endif
