/* Applies sparse morph targets, and corrective shapes that are driven by joint angles. */
#ifndef MARIONETTE_MORPH_H
#define MARIONETTE_MORPH_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

/* A morph target, which lists only the vertices that move. The caller owns the arrays. */
typedef struct mari_morph {
    int delta_count;
    const uint32_t *vertices;
    const mari_vec3 *position_deltas;
    const mari_vec3 *normal_deltas;  /* may be NULL */
    const mari_vec3 *tangent_deltas; /* may be NULL */
} mari_morph;

/* Arrays with one item per vertex. A tangent's `w` is the sign of its bitangent. */
typedef struct mari_vertices {
    mari_vec3 *positions;
    mari_vec3 *normals;  /* may be NULL */
    mari_vec4 *tangents; /* may be NULL */
} mari_vertices;

/* Adds each morph target, times its weight, to `vertices`. Normals and tangents are not normalised
 * afterwards. Use this only for a mesh that you skin yourself, because mari_skin_run applies its
 * own morph targets. */
MARI_API void mari_morphs_add(mari_vertices vertices, const mari_morph *morphs,
                              const float *weights, int morph_count);

typedef enum mari_corrective_kind {
    MARI_CORRECTIVE_HINGE, /* the rotation about `axis`, -pi to pi; for elbows and knees */
    MARI_CORRECTIVE_CONE   /* the angle from `axis` to `toward`, 0 to pi; for shoulders */
} mari_corrective_kind;

/* A morph target that fades in as a joint rotates away from its rest pose. `kind` says which angle
 * drives it. */
typedef struct mari_corrective {
    mari_corrective_kind kind;
    int joint;
    int morph;
    mari_vec3 axis;   /* a unit vector in the joint's own space at rest; it turns with the joint */
    mari_vec3 toward; /* a unit vector in the same space, which stays fixed; only a cone uses it */
    /* The weight rises linearly from 0 at `off_angle` to 1 at `full_angle`, and is clamped beyond
     * them. Either angle may be the greater. If they are equal, the weight is 1 above that
     * angle. */
    float off_angle, full_angle;
} mari_corrective;

/* Adds the weight of each corrective to `morph_weights[morph]`. Call this on the final pose. */
MARI_API void mari_correctives_add(float *morph_weights, const mari_corrective *correctives,
                                   int corrective_count, const mari_skeleton *skeleton,
                                   const mari_transform *local);

MARI_END_C

#endif
