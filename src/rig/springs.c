#include "rig/springs.h"

#include "anim/humanoid.h"
#include "rig/spring_skin.h"
#include "support/wildcard.h"

static bool is_named(const mari_avatar *avatar, const mari_mesh *mesh, const mari_mesh_part *part,
                     const char *pattern)
{
    const char *material = avatar->materials[part->material].name;
    return (mesh->name && mari_wildcard_matches(pattern, mesh->name)) ||
           (material && mari_wildcard_matches(pattern, material));
}

/* Sets the mark on the points that it names, unless `w` is NULL. False if there are none. */
static bool apply_mark(mari_swinging *w, const mari_avatar *avatar, const mari_rig_mark *mark)
{
    bool any = false;
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int i = 0; i < mesh->part_count; i++) {
            const mari_mesh_part *part = &mesh->parts[i];
            if (!is_named(avatar, mesh, part, mark->name)) continue;
            any = true;
            int first = mesh->first_vertex + part->first_vertex;
            for (int v = first; w && v < first + part->vertex_count; v++)
                w->marks[w->shells.point_of_vertex[v]] = mark->swings ? 1 : -1;
        }
    }
    return any;
}

static bool check_rigged(const mari_avatar *avatar, const mari_rig_options *options,
                         mari_error *error)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!mari_bone_is_required(bone) || avatar->humanoid.joints[bone] != MARI_NONE) continue;
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the avatar has no bone %s, so spring bones cannot be added to its rig; "
                         "set the option 'springs' to on to make a new rig",
                         mari_bone_name(bone));
    }
    if (avatar->springs.chain_count)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar has spring bones already; to replace them, set the option "
                         "'springs' to on, which makes a new rig");
    if (avatar->prop_mesh_count)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar has props; add spring bones before you attach props");
    if (options->joint_count || options->height > 0.0f)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the joints and the height cannot change when only spring bones are "
                         "added; leave those options out");
    return true;
}

bool mari_rig_check_springs(const mari_avatar *avatar, const mari_rig_options *options,
                            mari_error *error)
{
    for (int i = 0; i < options->mark_count; i++) {
        const mari_rig_mark *mark = &options->marks[i];
        if (mark->name && apply_mark(NULL, avatar, mark)) continue;
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "the model has no mesh or material named '%s'; 'marionette inspect' lists their names",
            mark->name ? mark->name : "");
    }
    return options->springs != MARI_RIG_SPRINGS_ONLY || check_rigged(avatar, options, error);
}

/* The bone that each joint is, or hangs from. The face counts as the head, and the upper chest as
 * the chest. */
static void find_bones(mari_bone *bone_of_joint, const mari_avatar *avatar)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    for (int j = 0; j < skeleton->joint_count; j++) {
        int parent = skeleton->parents[j];
        bone_of_joint[j] = parent == MARI_NONE ? MARI_BONE_HIPS : bone_of_joint[parent];
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
            if (avatar->humanoid.joints[bone] != j) continue;
            bone_of_joint[j] = mari_bone_region_of(bone) == MARI_REGION_FACE ? MARI_BONE_HEAD
                               : bone == MARI_BONE_UPPER_CHEST               ? MARI_BONE_CHEST
                                                                             : bone;
        }
    }
}

static bool describe_figure(mari_swinging *w, const mari_avatar *avatar, mari_arena *scratch)
{
    mari_rig_surface surface;
    if (!mari_rig_gather(&surface, scratch, avatar) ||
        !mari_shells_build(&w->shells, scratch, surface.positions, surface.vertex_count,
                           surface.indices, 3 * surface.triangle_count))
        return false;
    mari_bone *bone_of_joint = MARI_NEW(scratch, mari_bone, avatar->skeleton->joint_count);
    w->bone_of_point = MARI_NEW(scratch, mari_bone, w->shells.point_count);
    w->marks = MARI_NEW(scratch, int8_t, w->shells.point_count);
    if (scratch->failure) return false;
    find_bones(bone_of_joint, avatar);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        w->at[bone] = joint == MARI_NONE ? w->at[mari_bone_before(bone)]
                                         : mari_skeleton_rest_place(avatar->skeleton, joint);
    }
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int v = 0; v < mesh->vertex_count; v++) {
            int joint = avatar->binds[mesh->binds[(size_t)v * (size_t)mesh->influence_count]].joint;
            w->bone_of_point[w->shells.point_of_vertex[mesh->first_vertex + v]] =
                bone_of_joint[joint];
        }
    }
    return true;
}

bool mari_rig_add_springs(mari_avatar *avatar, const mari_rig_options *options, mari_arena *scratch,
                          mari_error *error)
{
    mari_swinging *w = MARI_NEW(scratch, mari_swinging, 1);
    if (!w || !describe_figure(w, avatar, scratch)) return mari_arena_fail(scratch, error);
    for (int i = 0; i < options->mark_count; i++) apply_mark(w, avatar, &options->marks[i]);
    if (!mari_swinging_find(w, scratch)) return mari_arena_fail(scratch, error);
    if (!w->part_count) return true;
    mari_spring_rig rig;
    if (!mari_spring_rig_build(&rig, avatar, w, scratch, error)) return false;
    if (mari_spring_rig_bind(avatar, &rig, &w->shells, error)) return true;
    mari_skeleton_destroy(rig.skeleton);
    return false;
}
