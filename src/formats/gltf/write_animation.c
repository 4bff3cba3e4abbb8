/* Which channels the takes need. A player leaves a node as it is when a clip says nothing of it,
 * so whatever one take moves, all of them set; what none moves is left out. */
#include "formats/gltf/write_animation.h"

#include "asset/take_morphs.h"
#include "math/geometry.h"
#include <string.h>

/* Of the key tolerance, when both morph targets and joints move the skin. */
static const float morph_share = 0.2f;

/* Here joint 0 is the added root, written or not, and the skeleton's joints follow it. */
typedef struct take_plan {
    mari_glb_writer *writer;
    int joint_count;
    int *parents;
    float *reach;
    uint8_t *moved; /* for each joint, a bit for each mari_track_kind */
    bool *morphed;  /* for each mesh */
    bool any_morphed;
} take_plan;

static mari_transform local_of(const mari_take *take, int joint, int frame)
{
    return joint ? mari_take_locals(take, frame)[joint - 1] : mari_take_root(take, frame);
}

static const mari_transform *rest_of(const take_plan *plan, int joint)
{
    return joint ? &plan->writer->avatar->skeleton->rest[joint - 1] : &plan->writer->root_rest;
}

static void find_moved_joints(take_plan *plan, const mari_take *take, const bool *live)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        for (int joint = 0; joint < plan->joint_count; joint++) {
            if (joint && live && live[joint - 1]) continue;
            mari_transform local = local_of(take, joint, frame);
            for (mari_track_kind kind = 0; kind <= MARI_TRACK_SCALE; kind++) {
                if (!(plan->moved[joint] >> kind & 1) &&
                    !mari_glb_same_part(rest_of(plan, joint), &local, kind))
                    plan->moved[joint] |= (uint8_t)(1 << kind);
            }
        }
    }
}

static bool make_plan(take_plan *plan, mari_glb_writer *writer, const bool *live)
{
    const mari_avatar *avatar = writer->avatar;
    int count = writer->joint_count + 1;
    *plan = (take_plan){.writer = writer,
                        .joint_count = count,
                        .parents = MARI_NEW(&writer->arena, int, count),
                        .reach = MARI_NEW(&writer->arena, float, count),
                        .moved = MARI_NEW(&writer->arena, uint8_t, count),
                        .morphed = MARI_NEW(&writer->arena, bool, avatar->mesh_count)};
    const float *reach =
        writer->options->key_tolerance > 0.0f ? mari_glb_skin_reach(&writer->arena, avatar) : NULL;
    if (writer->arena.failure != MARI_OK) return false;

    plan->parents[0] = MARI_NONE;
    for (int joint = 1; joint < count; joint++) {
        plan->parents[joint] = avatar->skeleton->parents[joint - 1] + 1;
        if (reach) plan->reach[joint] = reach[joint - 1];
    }
    for (int i = 0; i < writer->take_count; i++) find_moved_joints(plan, writer->takes[i], live);
    for (int m = 0; writer->joint_count && m < avatar->mesh_count; m++) {
        plan->morphed[m] =
            writer->mesh_nodes[m] != MARI_NONE &&
            mari_takes_morph_mesh(writer->takes, writer->take_count, &avatar->meshes[m]);
        plan->any_morphed |= plan->morphed[m];
    }
    return true;
}

/* One joint's transform in every frame. */
static void gather_locals(mari_transform *locals, const take_plan *plan, const mari_take *take,
                          int joint)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        locals[frame] = local_of(take, joint, frame);
        locals[frame].rotation =
            mari_quat_nearest(locals[frame].rotation, rest_of(plan, joint)->rotation);
    }
}

/* For each joint and frame, whether it needs a key. NULL when all do. */
static const bool *choose_keys(mari_arena *arena, const take_plan *plan, const mari_take *take)
{
    float tolerance = plan->writer->options->key_tolerance;
    if (!(tolerance > 0.0f) || !plan->writer->joint_count) return NULL;
    size_t frames = (size_t)take->frame_count;
    mari_transform *locals = MARI_NEW(arena, mari_transform, (size_t)plan->joint_count * frames);
    if (!locals) return NULL;
    for (int joint = 0; joint < plan->joint_count; joint++)
        gather_locals(locals + (size_t)joint * frames, plan, take, joint);
    mari_glb_poses poses = {plan->joint_count, take->frame_count, plan->parents, locals,
                            plan->reach};
    if (plan->any_morphed) tolerance *= 1.0f - morph_share;
    return mari_glb_reduce_poses(arena, &poses, tolerance);
}

static void add_joint_tracks(mari_glb_clip *clip, mari_arena *arena, const take_plan *plan,
                             float *room)
{
    const mari_take *take = clip->take;
    const bool *keys = choose_keys(arena, plan, take);
    mari_transform *locals = MARI_NEW(arena, mari_transform, take->frame_count);
    for (int joint = 0; locals && joint < plan->joint_count; joint++) {
        if (!plan->moved[joint]) continue;
        gather_locals(locals, plan, take, joint);
        size_t first = (size_t)joint * (size_t)take->frame_count;
        for (mari_track_kind kind = 0; kind <= MARI_TRACK_SCALE; kind++) {
            if (!(plan->moved[joint] >> kind & 1)) continue;
            mari_glb_add_pose_track(clip, joint ? joint - 1 : plan->writer->root_node, kind, locals,
                                    keys && kind != MARI_TRACK_SCALE ? keys + first : NULL, room);
        }
    }
}

/* How many metres a unit of the mesh spans when the take is shown. */
static float mesh_scale(const mari_take *take, const mari_mesh *mesh)
{
    mari_mat34 model_from_mesh = mari_avatar_model_from_mesh(take->avatar, mesh);
    return take->placement.scale.y * mari_vec3_length(mari_mat34_column(model_from_mesh, 1));
}

static void add_morph_track(mari_glb_clip *clip, mari_arena *arena, int m)
{
    const mari_take *take = clip->take;
    const mari_mesh *mesh = &take->avatar->meshes[m];
    size_t width = (size_t)mesh->morph_count;
    float *weights = MARI_NEW(arena, float, (size_t)take->frame_count *width);
    if (!weights) return;
    for (int frame = 0; frame < take->frame_count; frame++) {
        memcpy(weights + (size_t)frame * width, mari_take_morphs(take, frame) + mesh->first_morph,
               width * sizeof *weights);
    }
    float tolerance = clip->writer->options->key_tolerance * morph_share / mesh_scale(take, mesh);
    const bool *keys =
        tolerance > 0.0f ? mari_glb_reduce_morphs(arena, take, mesh, tolerance) : NULL;
    mari_glb_add_track(clip, mari_glb_node_target(clip->writer->mesh_nodes[m], MARI_TRACK_MORPHS),
                       (mari_glb_track){MARI_TRACK_MORPHS, (int)width, weights, keys});
}

/* An animation needs a channel, even when all that it shows is the rest pose. */
static void add_resting_track(mari_glb_clip *clip, mari_arena *arena, float *room)
{
    const mari_avatar *avatar = clip->take->avatar;
    int joint = mari_max_int(avatar->humanoid.joints[MARI_BONE_HIPS], 0);
    mari_transform *locals = MARI_NEW(arena, mari_transform, clip->take->frame_count);
    if (!locals) return;
    for (int frame = 0; frame < clip->take->frame_count; frame++)
        locals[frame] = avatar->skeleton->rest[joint];
    mari_glb_add_pose_track(clip, joint, MARI_TRACK_ROTATION, locals, NULL, room);
}

static void write_take(mari_arena *arena, const take_plan *plan, int index)
{
    mari_glb_writer *writer = plan->writer;
    mari_glb_clip clip = mari_glb_begin_clip(writer, writer->takes[index]);
    float *room = MARI_NEW(arena, float, 4 * clip.take->frame_count);
    if (!room) return;
    add_joint_tracks(&clip, arena, plan, room);
    for (int m = 0; m < writer->avatar->mesh_count; m++)
        if (plan->morphed[m]) add_morph_track(&clip, arena, m);
    if (writer->options->content == MARI_EXPORT_VERTEX_CACHE)
        mari_glb_add_cache_channels(&clip, index);
    if (!json_object_get(clip.json, "channels")) add_resting_track(&clip, arena, room);
    mari_glb_add_material_tracks(&clip, room);
}

void mari_glb_write_takes(mari_glb_writer *writer, const bool *live)
{
    take_plan plan;
    if (writer->failed || !make_plan(&plan, writer, live)) return;
    for (int i = 0; i < writer->take_count && !writer->failed; i++) {
        mari_arena arena = mari_arena_begin(&writer->arena.allocator, SIZE_MAX);
        write_take(&arena, &plan, i);
        writer->failed |= !mari_arena_check(&arena, writer->error);
        mari_arena_release(&arena);
    }
}
