/* Takes to test, and ways to measure them that share nothing with the solver. */
#ifndef MARI_TESTS_RETARGET_FIXTURE_H
#define MARI_TESTS_RETARGET_FIXTURE_H

#include "anim/humanoid.h"
#include "asset/motion.h"
#include "asset/take.h"
#include "harness/harness.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

#define DEGREES MARI_RADIANS_PER_DEGREE

/* All that these functions make is freed by `release_all`, the teardown of each test group. */
int release_all(void **state);
void *scratch(size_t count, size_t size);

/* From the corpus; a NULL name gives the built-in puppet. */
mari_avatar *avatar_named(const char *name);
mari_motion *motion_named(const char *name);
mari_motion *sample_motion(mari_sample_clip clip);
mari_motion *motion_from(mari_bytes file);

/* The performer of the sample's motions: bones in a T-pose on world-aligned axes, and no skin. */
mari_avatar *bare_adult(void);

/* Of the first clip that moves. `options` may be NULL. */
mari_take *take_of(const mari_avatar *avatar, const mari_motion *motion,
                   const mari_retarget_options *options);
mari_take *take_and_report(mari_retarget_report *report, const mari_avatar *avatar,
                           const mari_motion *motion, const mari_retarget_options *options);

/* A bone in model space, with the take's root above it. */
mari_transform bone_in(const mari_take *take, int frame, mari_bone bone);
mari_vec3 bone_at(const mari_take *take, int frame, mari_bone bone);

/* Every frame's skinned vertices: [frame * vertex_count + vertex]. */
mari_vec3 *skin_of(const mari_take *take);

/* Whether each vertex belongs to one of the bones from `first` to `last`. */
bool *vertices_of(const mari_avatar *avatar, mari_bone first, mari_bone last);

/* How to build the same motion on a differently made rig. */
typedef struct rig_change {
    bool nameless;
    const mari_quat *axes;      /* for each joint, its new axes in its old ones; or NULL */
    const mari_transform *rest; /* the new rest pose, in the old axes; or NULL */
    bool zero_rest;             /* no joint has a rest rotation, as in BVH */
    mari_vec3 belt;             /* a velocity added to the hips, in their parent's space */
    void (*edit)(mari_transform *local, const mari_motion *original, float time); /* may be NULL */
} rig_change;

/* Its first moving clip, at 30 keys a second, with the bones mapped afresh. */
mari_motion *rebuilt(const mari_motion *motion, rig_change change);

#endif
