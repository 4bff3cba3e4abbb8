/* Which channels the takes need. A player leaves a node as it is when a clip says nothing of it,
 * so whatever one take moves, all of them set; what none moves is left out. */
#include "formats/gltf/write_animation.h"

#include "math/geometry.h"
#include <string.h>

enum { transform_part_count = MARI_TRACK_SCALE + 1 };

/* The added root counts as one more joint, after the skeleton's own. */
typedef struct take_plan {
    mari_glb_writer *writer;
    int root;
    bool *moved;   /* by joint, then by part of its transform */
    bool *morphed; /* by mesh */
    float *values; /* room for any one track */
} take_plan;

static int width_of(int kind)
{
    return kind == MARI_TRACK_ROTATION ? 4 : 3;
}

static mari_transform rest_of(const take_plan *plan, int joint)
{
    return joint == plan->root ? plan->writer->root_rest
                               : plan->writer->avatar->skeleton->rest[joint];
}

static mari_transform local_of(const take_plan *plan, const mari_take *take, int joint, int frame)
{
    mari_transform local =
        joint == plan->root ? mari_take_root(take, frame) : mari_take_locals(take, frame)[joint];
    local.rotation = mari_quat_nearest(local.rotation, rest_of(plan, joint).rotation);
    return local;
}

static const float *part_of(const mari_transform *transform, int kind)
{
    if (kind == MARI_TRACK_ROTATION) return (const float *)&transform->rotation;
    return (const float *)(kind == MARI_TRACK_SCALE ? &transform->scale : &transform->translation);
}

static void find_moved_joints(take_plan *plan, const mari_take *take, const bool *live)
{
    int joint_count = plan->root + (plan->writer->root_node != MARI_NONE);
    for (int frame = 0; frame < take->frame_count; frame++) {
        for (int joint = 0; joint < joint_count; joint++) {
            if (live && joint != plan->root && live[joint]) continue;
            mari_transform rest = rest_of(plan, joint), local = local_of(plan, take, joint, frame);
            bool *moved = plan->moved + joint * transform_part_count;
            for (int kind = 0; kind < transform_part_count; kind++) {
                moved[kind] =
                    moved[kind] || !mari_glb_same_value(part_of(&rest, kind), part_of(&local, kind),
                                                        width_of(kind));
            }
        }
    }
}

static void find_morphed_meshes(take_plan *plan, const mari_take *take)
{
    const mari_glb_writer *writer = plan->writer;
    for (int m = 0; writer->mesh_nodes && m < writer->avatar->mesh_count; m++) {
        const mari_mesh *mesh = &writer->avatar->meshes[m];
        if (writer->mesh_nodes[m] == MARI_NONE) continue;
        for (int frame = 0; frame < take->frame_count && !plan->morphed[m]; frame++) {
            const float *weights = mari_take_morphs(take, frame) + mesh->first_morph;
            for (int i = 0; i < mesh->morph_count; i++)
                plan->morphed[m] |= weights[i] != mesh->morphs[i].default_weight;
        }
    }
}

static void add_joint_track(const take_plan *plan, mari_glb_clip *clip, int joint, int kind)
{
    size_t width = (size_t)width_of(kind);
    for (int frame = 0; frame < clip->take->frame_count; frame++) {
        mari_transform local = local_of(plan, clip->take, joint, frame);
        memcpy(plan->values + (size_t)frame * width, part_of(&local, kind), width * sizeof(float));
    }
    int node = joint == plan->root ? plan->writer->root_node : joint;
    mari_glb_add_track(clip, mari_glb_node_target(node, (mari_track_kind)kind),
                       (mari_glb_track){(mari_track_kind)kind, (int)width, plan->values, NULL});
}

static void add_morph_track(const take_plan *plan, mari_glb_clip *clip, int m)
{
    const mari_mesh *mesh = &plan->writer->avatar->meshes[m];
    size_t width = (size_t)mesh->morph_count;
    for (int frame = 0; frame < clip->take->frame_count; frame++) {
        memcpy(plan->values + (size_t)frame * width,
               mari_take_morphs(clip->take, frame) + mesh->first_morph, width * sizeof(float));
    }
    mari_glb_add_track(clip, mari_glb_node_target(plan->writer->mesh_nodes[m], MARI_TRACK_MORPHS),
                       (mari_glb_track){MARI_TRACK_MORPHS, (int)width, plan->values, NULL});
}

static void write_take(const take_plan *plan, const mari_take *take)
{
    const mari_avatar *avatar = plan->writer->avatar;
    mari_glb_clip clip = mari_glb_begin_clip(plan->writer, take);
    for (int joint = 0; joint <= plan->root; joint++) {
        for (int kind = 0; kind < transform_part_count; kind++)
            if (plan->moved[joint * transform_part_count + kind])
                add_joint_track(plan, &clip, joint, kind);
    }
    for (int m = 0; m < avatar->mesh_count; m++)
        if (plan->morphed[m]) add_morph_track(plan, &clip, m);
    /* An animation needs a channel, even when all it shows is the rest pose. */
    if (!json_object_get(clip.json, "channels")) {
        int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
        add_joint_track(plan, &clip, hips == MARI_NONE ? 0 : hips, MARI_TRACK_ROTATION);
    }
}

void mari_glb_write_takes(mari_glb_writer *writer, const bool *live)
{
    const mari_avatar *avatar = writer->avatar;
    size_t longest = 0;
    for (int i = 0; i < writer->take_count; i++)
        longest = (size_t)mari_max_int((int)longest, writer->takes[i]->frame_count);
    int root = avatar->skeleton->joint_count;
    take_plan plan = {
        writer, root, MARI_NEW(&writer->arena, bool, (root + 1) * transform_part_count),
        MARI_NEW(&writer->arena, bool, avatar->mesh_count),
        MARI_NEW(&writer->arena, float, (size_t)mari_max_int(avatar->morph_count, 4) * longest)};
    if (!plan.moved || !plan.morphed || !plan.values || writer->arena.failure) return;
    for (int i = 0; i < writer->take_count; i++) {
        find_moved_joints(&plan, writer->takes[i], live);
        find_morphed_meshes(&plan, writer->takes[i]);
    }
    for (int i = 0; i < writer->take_count; i++) write_take(&plan, writer->takes[i]);
}
