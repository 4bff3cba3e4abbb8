#include "retarget/passes/own_keys.h"

#include "asset/shape_names.h"
#include "body/t_pose.h"
#include "retarget/choices.h"
#include <string.h>

/* A joint of the same rig lies as far from its parent, in leg lengths, to within this share and
 * this length. Its parent has the same axes if it also lies in the same direction, to within the
 * angle. */
static const float length_share = 0.1f, length_slack = 0.002f,
                   same_direction = 5.0f * MARI_RADIANS_PER_DEGREE;

/* One of the two rigs, in the pose that its skin was made in. */
typedef struct rig {
    const mari_skeleton *skeleton;
    const mari_humanoid *map;
    const mari_transform *rest;
    mari_quat stance;
    float leg_length;
} rig;

typedef struct carrier {
    mari_take *take;
    bool *keyed;
    const mari_source *source;
    const mari_retarget_options *options;
    rig from, to;
} carrier;

static rig rig_of(const mari_skeleton *skeleton, const mari_humanoid *map,
                  const mari_transform *bind_pose)
{
    mari_figure figure = mari_figure_make(skeleton, map, skeleton->rest_model);
    rig made = {skeleton, map, bind_pose ? bind_pose : skeleton->rest,
                .leg_length = figure.leg_length};
    mari_figure_find_stance(&made.stance, &figure);
    return made;
}

/* The rest pose of a joint's parent, with the body facing +Z and its legs 1 long. */
static mari_mat34 parent_space(const rig *of, int joint)
{
    mari_mat34 space = mari_mat34_identity();
    for (int above = of->skeleton->parents[joint]; above != MARI_NONE;
         above = of->skeleton->parents[above])
        space = mari_mat34_mul(mari_mat34_from_transform(of->rest[above]), space);
    float scale = 1.0f / of->leg_length;
    mari_transform stage = {.rotation = of->stance, .scale = {scale, scale, scale}};
    return mari_mat34_mul(mari_mat34_from_transform(stage), space);
}

/* Retargeting has already posed such a joint, or passed its turn on to the bones below it. */
static bool carries_a_bone(const rig *of, int joint)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int mapped = of->map->joints[bone];
        if (mapped != MARI_NONE && mari_skeleton_is_under(of->skeleton, mapped, joint)) return true;
    }
    return false;
}

/* The avatar's joint with the same name, under a parent with the same name; or MARI_NONE. */
static int find_twin(const carrier *c, int joint)
{
    const mari_skeleton *from = c->from.skeleton, *to = c->to.skeleton;
    int parent = from->parents[joint];
    for (int twin = 0; parent != MARI_NONE && *from->names[joint] && twin < to->joint_count;
         twin++) {
        if (to->parents[twin] != MARI_NONE && strcmp(to->names[twin], from->names[joint]) == 0 &&
            strcmp(to->names[to->parents[twin]], from->names[parent]) == 0)
            return twin;
    }
    return MARI_NONE;
}

/* The avatar's joint is posed by retargeting only if the source has the same bone. */
static bool is_posed(const carrier *c, int twin)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int mapped = c->to.map->joints[bone];
        if (mapped != MARI_NONE && c->from.map->joints[bone] != MARI_NONE &&
            mari_skeleton_is_under(c->to.skeleton, mapped, twin))
            return true;
    }
    return false;
}

/* Exporters key every joint. A key that changes nothing must not undo the spread of a twist. */
static bool leaves_rest(const mari_track *track, const mari_transform *rest)
{
    static const float noise = 1e-3f; /* radians, or a share of the value */
    if (mari_track_moves(track)) return true;
    if (track->kind == MARI_TRACK_ROTATION) {
        return mari_quat_angle_between(mari_curve_sample_rotation(&track->curve, 0.0f),
                                       rest->rotation) > noise;
    }
    mari_vec3 still = track->kind == MARI_TRACK_SCALE ? rest->scale : rest->translation;
    return mari_vec3_distance(mari_curve_sample_vec3(&track->curve, 0.0f), still) >
           noise * mari_vec3_length(still);
}

static void carry_joint(const carrier *c, const mari_track *track)
{
    int joint = track->joint, twin = find_twin(c, joint);
    if (twin == MARI_NONE || carries_a_bone(&c->from, joint) || is_posed(c, twin) ||
        (c->options->hair.enabled && mari_avatar_swings(c->take->avatar, twin)) ||
        !leaves_rest(track, &c->from.rest[joint]))
        return;
    mari_transform from = c->from.rest[joint], to = c->to.rest[twin];
    mari_mat34 from_space = parent_space(&c->from, joint), to_space = parent_space(&c->to, twin);
    float from_length = mari_vec3_length(mari_mat34_vector(from_space, from.translation)),
          to_length = mari_vec3_length(mari_mat34_vector(to_space, to.translation));
    if (!(fabsf(from_length - to_length) <= length_share * to_length + length_slack)) return;

    /* Takes a direction from the axes of the source's parent to those of the avatar's. */
    mari_transform axes =
        mari_transform_from_mat34(mari_mat34_mul(mari_mat34_inverse(to_space), from_space));
    if (!mari_transform_is_finite(axes)) return;
    if (c->from.rest == c->from.skeleton->rest) {
        /* Without a bind pose the parent may rest in any pose, so the offset is better evidence. */
        if (to_length > length_slack &&
            mari_vec3_angle(from.translation, to.translation) < same_direction)
            axes.rotation = mari_quat_identity();
    }
    axes.translation = MARI_VEC3_ZERO;
    if (c->keyed) c->keyed[MARI_JOINT_CHANNELS * twin + (int)track->kind] = true;
    for (int frame = 0; frame < c->take->frame_count; frame++) {
        float time = mari_source_time(c->source, frame);
        mari_transform *local = &mari_take_locals(c->take, frame)[twin];
        if (track->kind == MARI_TRACK_ROTATION) {
            mari_quat turn = mari_quat_mul(mari_curve_sample_rotation(&track->curve, time),
                                           mari_quat_inverse(from.rotation));
            turn =
                mari_quat_mul(mari_quat_mul(axes.rotation, turn), mari_quat_inverse(axes.rotation));
            local->rotation = mari_quat_normalize(mari_quat_mul(turn, to.rotation));
        } else if (track->kind == MARI_TRACK_TRANSLATION) {
            mari_vec3 way =
                mari_vec3_sub(mari_curve_sample_vec3(&track->curve, time), from.translation);
            local->translation = mari_vec3_add(to.translation, mari_transform_point(axes, way));
        } else {
            mari_vec3 now = mari_curve_sample_vec3(&track->curve, time);
            mari_vec3 scale =
                mari_vec3_mul(to.scale, (mari_vec3){now.x / from.scale.x, now.y / from.scale.y,
                                                    now.z / from.scale.z});
            if (mari_vec3_is_finite(scale)) local->scale = scale;
        }
    }
}

static void set_weight(const carrier *c, int frame, const mari_mesh *mesh, int target, float keyed)
{
    float *weight = &mari_take_morphs(c->take, frame)[mesh->first_morph + target];
    *weight = mari_keyed_weight(*weight, mesh->morphs[target].default_weight, keyed);
    if (c->keyed) c->keyed[mari_morph_channel(c->take->avatar, mesh->first_morph + target)] = true;
}

/* Sets `curve`'s weights on a mesh's morph targets from `first` on. */
static void carry_weights(const carrier *c, const mari_mesh *mesh, int first,
                          const mari_curve *curve)
{
    float *keyed = MARI_NEW(&c->take->arena, float, curve->width);
    for (int frame = 0; keyed && frame < c->take->frame_count; frame++) {
        mari_curve_sample(keyed, curve, mari_source_time(c->source, frame));
        for (int i = 0; i < curve->width; i++) set_weight(c, frame, mesh, first + i, keyed[i]);
    }
}

static bool carry_blend_shape(const carrier *c, const mari_track *track)
{
    const mari_avatar *avatar = c->take->avatar;
    bool carried = false;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int target = 0; target < mesh->morph_count; target++) {
            if (strcmp(mari_shape_bare_name(mesh->morphs[target].name), track->name) != 0) continue;
            carry_weights(c, mesh, target, &track->curve);
            carried = true;
        }
    }
    return carried;
}

static bool carry_morphs(const carrier *c, const mari_track *track)
{
    const mari_avatar *avatar = c->take->avatar;
    const char *node = c->from.skeleton->names[track->joint];
    bool carried = false;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        if (mesh->morph_count != track->curve.width ||
            strcmp(avatar->skeleton->names[mesh->joint], node) != 0)
            continue;
        carry_weights(c, mesh, 0, &track->curve);
        carried = true;
    }
    return carried;
}

void mari_carry_own_keys(mari_take *take, bool *keyed, const mari_motion *motion,
                         const mari_motion_clip *clip, const mari_source *source,
                         const mari_retarget_options *options)
{
    const mari_humanoid *map = mari_chosen_map(options, motion, clip);
    carrier c = {take,
                 keyed,
                 source,
                 options,
                 rig_of(motion->skeleton, map, motion->bind_pose),
                 rig_of(take->avatar->skeleton, &take->avatar->humanoid, NULL)};
    const char *first_lost = NULL;
    int lost = 0;
    for (const mari_track *track = clip->tracks; track < clip->tracks + clip->track_count;
         track++) {
        if (track->kind <= MARI_TRACK_SCALE) carry_joint(&c, track);
        bool carried = track->kind == MARI_TRACK_MORPHS        ? carry_morphs(&c, track)
                       : track->kind == MARI_TRACK_BLEND_SHAPE ? carry_blend_shape(&c, track)
                                                               : true;
        if (carried || !mari_track_moves(track)) continue;
        if (lost++ == 0)
            first_lost = track->name ? track->name : motion->skeleton->names[track->joint];
    }
    if (lost) {
        mari_warn(
            &options->observer,
            "%s: the avatar lacks the morph targets that \"%s\"%s, so those keys are left out",
            take->name, first_lost, lost > 1 ? " and other tracks move" : " moves");
    }
}
