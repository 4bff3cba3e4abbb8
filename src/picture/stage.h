/* Where a picture's characters stand, and where its camera does. Nothing here needs OpenGL. */
#ifndef MARI_PICTURE_STAGE_H
#define MARI_PICTURE_STAGE_H

#include "asset/bake.h"
#include "picture/picture.h"

/* One input. */
typedef struct mari_subject {
    const mari_bake *bake;
    int instance_count;
    mari_instance *instances;
    float duration; /* of the clip, or until a crowd repeats */
    bool loops;
    float floor_height, height;

    int track_count;  /* at least 2 */
    mari_vec3 *track; /* the spot on the floor that the camera follows, evenly over the duration */
    int point_count;
    mari_vec3 *points; /* what must stay in view, relative to the track */
} mari_subject;

/* Sets everything above `track_count`. */
bool mari_subject_cast(mari_subject *subject, mari_arena *arena, const mari_bake *bake,
                       const mari_picture_options *options, mari_error *error);

/* Sets the rest. */
bool mari_subject_measure(mari_subject *subject, mari_arena *arena,
                          const mari_picture_options *options, mari_error *error);

/* The spot on the track at that share of the duration. */
mari_vec3 mari_subject_track_at(const mari_subject *subject, float share);

/* Of a camera that goes round by `yaw` and looks down by `pitch`. */
mari_quat mari_camera_rotation(float yaw, float pitch);

/* A camera, relative to a subject's track. */
typedef struct mari_framing {
    mari_vec3 eye, target;
    float yaw, fov, aspect;
    float reach; /* of the points, over the floor */
} mari_framing;

/* The nearest camera that keeps every subject's points in view. */
mari_framing mari_frame_subjects(const mari_subject *subjects, int count, float aspect,
                                 const mari_picture_options *options);

/* The camera, light and floor at `time`, turned about the subject by a turntable's angle. */
mari_scene mari_subject_scene(const mari_subject *subject, const mari_framing *framing, float time,
                              float turn, const mari_picture_options *options);

/* The colour that suits an effect. */
mari_vec3 mari_effect_glow(mari_effect effect);

#endif
