/* The inside of a motion. Where a file states its units and axes, the reader has converted to
 * metres and +Y up. Which way the character faces, and its rest pose, are as the file had them. */
#ifndef MARI_ASSET_MOTION_H
#define MARI_ASSET_MOTION_H

#include "anim/skeleton.h"
#include <marionette/curve.h>
#include <marionette/load.h>

typedef enum mari_motion_format {
    MARI_MOTION_FBX,
    MARI_MOTION_GLTF,
    MARI_MOTION_VRMA,
    MARI_MOTION_BVH,
    MARI_MOTION_MMD, /* VMD or VPD */
    MARI_MOTION_PMX,
    MARI_MOTION_COLLADA,
    MARI_MOTION_USD
} mari_motion_format;

typedef enum mari_track_kind {
    MARI_TRACK_TRANSLATION,
    MARI_TRACK_ROTATION,
    MARI_TRACK_SCALE,
    MARI_TRACK_MORPHS,     /* every morph weight of the mesh on `joint` */
    MARI_TRACK_EXPRESSION, /* one weight, for the expression called `name` */
    MARI_TRACK_GAZE,       /* a rotation relative to the head: Ry(yaw) * Rx(pitch) */
    MARI_TRACK_BLEND_SHAPE /* one weight, for every morph target called `name` */
} mari_track_kind;

typedef struct mari_track {
    mari_track_kind kind;
    int joint;        /* MARI_NONE from an expression on */
    const char *name; /* of the expression or blend shape, or NULL */
    mari_curve curve;
} mari_track;

/* Its curves keep the file's times, and may have keys outside the part that plays. What has no
 * track stays at rest. */
typedef struct mari_motion_clip {
    const char *name; /* may be empty */
    float duration;   /* 0 for a single pose */
    float frame_rate; /* as authored, or 0 when the file does not say */
    int track_count;
    mari_track *tracks;
    float start;                     /* of the part that plays, which lasts `duration` */
    float keyed_before, keyed_after; /* seconds of keys on either side of that part */
    const mari_humanoid *humanoid; /* NULL unless it moves another skeleton than the motion's map */
} mari_motion_clip;

struct mari_motion {
    mari_arena arena; /* holds all but the skeleton */
    mari_motion_format format;

    /* Rests in the file's static pose. From a glTF it has the joints, in the same order, that
     * the file has when read as an avatar. */
    mari_skeleton *skeleton;
    /* Local transforms of the pose in which a skin was bound, or NULL when the file has none. */
    mari_transform *bind_pose;
    /* The static pose with each joint turned by its orientation alone (FBX's pre- and
     * post-rotation), or NULL. Maya and Mixamo keep the rig's own pose there. */
    mari_transform *unturned_pose;

    mari_humanoid humanoid; /* readers fill it only from a map in the file, as VRMA has */
    const char *mapped_by;  /* how the map was found, for people; NULL while there is none */

    bool states_units;         /* false for BVH, whose numbers are left as they are */
    float implied_unit;        /* metres, where such a file shows what wrote it; or 0 */
    float metres_per_unit;     /* that the reader applied, or 1 */
    mari_quat model_from_file; /* the turn that the reader applied to the roots */

    int clip_count;
    mari_motion_clip *clips;

    /* A VMD, VPD or PMX itself, so that a dance can be solved again on its own model. */
    mari_bytes mmd_file;
    const char *mmd_strays; /* a list of the keyed bones that the skeleton lacks, or NULL */
};

/* A motion with nothing in it, inside its own arena. */
mari_motion *mari_motion_create(const mari_load_options *options, mari_error *error);

/* Fills an empty motion. `scratch` is for what is not kept. */
typedef bool mari_motion_filler(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                                const mari_load_options *options, mari_error *error);

/* NULL, with everything freed, when `fill` fails. */
mari_motion *mari_motion_read_with(mari_motion_filler *fill, mari_bytes file,
                                   const mari_load_options *options, mari_error *error);

/* The first clip of that name, or MARI_NONE. */
int mari_motion_find_clip(const mari_motion *motion, const char *name);

/* As mari_motion_sample, for a clip that need not be the motion's own, at a time of its curves. */
void mari_motion_clip_sample(mari_transform *local, const mari_skeleton *skeleton,
                             const mari_motion_clip *clip, float time);

/* Whether any track changes over time. */
bool mari_motion_clip_moves(const mari_motion_clip *clip);
bool mari_track_moves(const mari_track *track);

/* Narrows a clip that spans its keys to the part that the file states, if the two overlap. */
void mari_motion_clip_narrow(mari_motion_clip *clip, float start, float end);

/* Makes the clip play from its first key to its last. A curve of one key marks no start. */
void mari_motion_clip_span_keys(mari_motion_clip *clip);

static inline const mari_humanoid *mari_motion_clip_humanoid(const mari_motion *motion,
                                                             const mari_motion_clip *clip)
{
    return clip->humanoid ? clip->humanoid : &motion->humanoid;
}

#endif
