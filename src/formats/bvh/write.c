#include "formats/bvh/write.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "base/number.h"
#include "math/euler.h"
#include "math/geometry.h"

static const mari_euler_order z_x_y = {{2, 0, 1}};
enum { decimals = 4 };

typedef struct bvh_bone {
    int parent;              /* a bone, or MARI_NONE for the hips */
    mari_quat rest_rotation; /* in model space */
    mari_vec3 offset;
    mari_vec3 position; /* in the current frame, in model space */
    mari_quat turn;     /* likewise, from the rest pose */
    double degrees[3];  /* as last written */
} bvh_bone;

typedef struct bvh_writer {
    mari_buffer *out;
    const mari_avatar *avatar;
    const mari_take *take; /* may be NULL */
    mari_mat34 *model;
    bvh_bone bones[MARI_BONE_COUNT];
    int order[MARI_BONE_COUNT], bone_count; /* as the hierarchy lists them */
    float worst_stretch;                    /* metres between a bone and where its offset puts it */
} bvh_writer;

static void pose_bones(bvh_writer *writer, int frame)
{
    const mari_skeleton *skeleton = writer->avatar->skeleton;
    const mari_take *take = writer->take;
    mari_skeleton_to_model(writer->model, skeleton,
                           take ? mari_take_locals(take, frame) : skeleton->rest);
    mari_transform root = take ? mari_take_root(take, frame) : mari_transform_identity();
    for (int i = 0; i < MARI_BONE_COUNT; i++) {
        int joint = writer->avatar->humanoid.joints[i];
        if (joint == MARI_NONE) continue;
        bvh_bone *bone = &writer->bones[i];
        mari_transform placed =
            mari_transform_mul(root, mari_transform_from_mat34(writer->model[joint]));
        bone->position = placed.translation;
        bone->turn = mari_quat_mul(placed.rotation, mari_quat_inverse(bone->rest_rotation));
    }
}

static mari_vec3 current_offset(const bvh_writer *writer, const bvh_bone *bone)
{
    const bvh_bone *parent = &writer->bones[bone->parent];
    return mari_quat_rotate(mari_quat_inverse(parent->turn),
                            mari_vec3_sub(bone->position, parent->position));
}

/* Offsets come from the first frame, so that they include any scale that the take was given. The
 * hips have none: readers disagree on whether position channels add to it or replace it. */
static void measure_bones(bvh_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    for (int i = 0; i < MARI_BONE_COUNT; i++) {
        int joint = avatar->humanoid.joints[i];
        writer->bones[i].parent =
            joint == MARI_NONE ? MARI_NONE : mari_humanoid_parent(&avatar->humanoid, (mari_bone)i);
        if (joint == MARI_NONE) continue;
        writer->bones[i].rest_rotation =
            mari_transform_from_mat34(avatar->skeleton->rest_model[joint]).rotation;
    }
    pose_bones(writer, 0);
    for (bvh_bone *bone = writer->bones; bone < writer->bones + MARI_BONE_COUNT; bone++) {
        if (bone->parent != MARI_NONE) bone->offset = current_offset(writer, bone);
    }
}

/* An end has no counterpart in the humanoid; it only gives the last bone a plausible direction. */
static mari_vec3 end_offset(const bvh_writer *writer, mari_bone bone)
{
    mari_vec3 offset = writer->bones[bone].offset;
    float length = mari_vec3_length(offset);
    switch (mari_bone_on_left(bone)) {
    case MARI_BONE_HEAD: return mari_vec3_scale(MARI_AXIS_Y, 2.0f * length);
    case MARI_BONE_JAW:
    case MARI_BONE_LEFT_EYE:
    case MARI_BONE_LEFT_TOES: return mari_vec3_scale(MARI_AXIS_Z, 0.4f * length);
    case MARI_BONE_LEFT_FOOT: return (mari_vec3){0.0f, -0.15f * length, 0.3f * length};
    case MARI_BONE_LEFT_HAND: return mari_vec3_scale(offset, 0.4f);
    default: return mari_vec3_scale(offset, 0.8f);
    }
}

static void write_point(mari_buffer *out, mari_vec3 metres)
{
    const float parts[] = {metres.x, metres.y, metres.z};
    for (int i = 0; i < 3; i++) {
        if (i) mari_buffer_text(out, " ");
        mari_buffer_fixed(out, (double)parts[i] * BVH_UNITS_PER_METRE, decimals);
    }
}

static void open_joint(mari_buffer *out, int depth, const char *keyword, const char *name,
                       mari_vec3 offset)
{
    mari_buffer_format(out, "%*s%s %s\n%*s{\n%*sOFFSET ", 2 * depth, "", keyword, name, 2 * depth,
                       "", 2 * depth + 2, "");
    write_point(out, offset);
    mari_buffer_text(out, "\n");
}

static void write_bone(bvh_writer *writer, mari_bone bone, int depth)
{
    mari_buffer *out = writer->out;
    open_joint(out, depth, depth ? "JOINT" : "ROOT", mari_bone_name(bone),
               writer->bones[bone].offset);
    mari_buffer_format(out, "%*sCHANNELS %s Zrotation Xrotation Yrotation\n", 2 * depth + 2, "",
                       depth ? "3" : "6 Xposition Yposition Zposition");
    writer->order[writer->bone_count++] = (int)bone;
    int count_before = writer->bone_count;
    for (int child = 0; child < MARI_BONE_COUNT; child++) {
        if (writer->bones[child].parent == (int)bone)
            write_bone(writer, (mari_bone)child, depth + 1);
    }
    if (writer->bone_count == count_before) {
        open_joint(out, depth + 1, "End", "Site", end_offset(writer, bone));
        mari_buffer_format(out, "%*s}\n", 2 * depth + 2, "");
    }
    mari_buffer_format(out, "%*s}\n", 2 * depth, "");
}

static void write_row(bvh_writer *writer, int frame)
{
    pose_bones(writer, frame);
    write_point(writer->out, writer->bones[MARI_BONE_HIPS].position);
    for (int i = 0; i < writer->bone_count; i++) {
        bvh_bone *bone = &writer->bones[writer->order[i]];
        mari_quat local = bone->turn;
        if (bone->parent != MARI_NONE) {
            local = mari_quat_mul(mari_quat_inverse(writer->bones[bone->parent].turn), local);
            float stretch = mari_vec3_distance(current_offset(writer, bone), bone->offset);
            writer->worst_stretch = mari_max(stretch, writer->worst_stretch);
        }
        mari_quat_to_euler(bone->degrees, local, z_x_y);
        for (int turn = 0; turn < 3; turn++) {
            mari_buffer_text(writer->out, " ");
            mari_buffer_fixed(writer->out, bone->degrees[z_x_y.axes[turn]], decimals);
        }
    }
    mari_buffer_text(writer->out, "\n");
}

static void write_file(bvh_writer *writer)
{
    const mari_take *take = writer->take;
    int frame_count = take ? take->frame_count : 1;
    measure_bones(writer);
    mari_buffer_text(writer->out, "HIERARCHY\n");
    write_bone(writer, MARI_BONE_HIPS, 0);
    mari_buffer_format(writer->out, "MOTION\nFrames: %d\nFrame Time: %s\n", frame_count,
                       mari_number_fixed(1.0 / (take ? take->frame_rate : 30.0), 9).text);
    for (int frame = 0; frame < frame_count; frame++) write_row(writer, frame);
}

bool mari_bvh_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error)
{
    if (avatar->humanoid.joints[MARI_BONE_HIPS] == MARI_NONE) {
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "a BVH file needs a humanoid skeleton, and this model has no hips; write "
                         "a .glb or an .fbx instead");
    }
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    bvh_writer writer = {.out = out,
                         .avatar = avatar,
                         .take = take_count ? takes[0] : NULL,
                         .model = MARI_NEW(&arena, mari_mat34, avatar->skeleton->joint_count)};
    bool done = mari_arena_check(&arena, error);
    if (done) write_file(&writer);
    mari_arena_release(&arena);
    if (writer.worst_stretch > 0.001f) {
        mari_warn(&options->observer,
                  "bones cannot change length in a BVH file, so joints are up to %s mm out of "
                  "position; a .glb or an .fbx stores this clip exactly",
                  mari_number_fixed(writer.worst_stretch * 1000.0, 1).text);
    }
    return done && mari_buffer_check(out, error);
}
