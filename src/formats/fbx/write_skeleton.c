/* The bones. Engines want one tree of them, without the nodes that merely hold a mesh. */
#include "asset/names.h"
#include "asset/takes.h"
#include "formats/fbx/scene.h"
#include "formats/fbx/writer.h"
#include "math/elementary.h"
#include "math/geometry.h"

void mari_fbx_channel_numbers(double numbers[3], mari_transform local, int channel)
{
    if (channel == FBX_ROTATION) {
        mari_quat_to_euler(numbers, local.rotation, FBX_ORDER_XYZ);
        return;
    }
    mari_vec3 v = channel == FBX_SCALING ? local.scale : local.translation;
    double factor = channel == FBX_SCALING ? 1.0 : FBX_UNITS_PER_METRE;
    numbers[0] = v.x * factor;
    numbers[1] = v.y * factor;
    numbers[2] = v.z * factor;
}

int64_t mari_fbx_write_model(fbx_writer *writer, const char *name, const char *type,
                             mari_transform local)
{
    fbx_encoder *e = &writer->encoder;
    int64_t id = mari_fbx_open_object(writer, FBX_KIND_MODEL, name, type);
    mari_fbx_put(e, "Version", "I", 232);
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "InheritType", "enum", "", "I", FBX_SCALES_AS_MATRIX);
    mari_fbx_put_property(e, "DefaultAttributeIndex", "int", "", "I", 0);
    for (int channel = 0; channel < FBX_CHANNEL_COUNT; channel++) {
        const char *property = mari_fbx_channel_names[channel];
        double v[3] = {0};
        mari_fbx_channel_numbers(v, local, channel);
        mari_fbx_put_property(e, property, property, "A", "DDD", v[0], v[1], v[2]);
    }
    mari_fbx_close(e);
    mari_fbx_put(e, "Shading", "C", 1);
    mari_fbx_put(e, "Culling", "S", "CullingOff");
    mari_fbx_close(e);
    return id;
}

static const fbx_bone *parent_of(const fbx_writer *writer, int joint)
{
    static const fbx_bone scene = {.rest_scale = 1.0f};
    if (joint == writer->root) return &scene;
    int parent = writer->avatar->skeleton->parents[joint];
    return &writer->bones[parent == MARI_NONE ? writer->root : parent];
}

mari_transform mari_fbx_unscale_local(const fbx_writer *writer, int joint, mari_transform local)
{
    static const mari_vec3 unit = {1.0f, 1.0f, 1.0f};
    float above = parent_of(writer, joint)->rest_scale;
    local.translation = mari_vec3_scale(local.translation, above);
    local.scale = mari_vec3_scale(local.scale, above / writer->bones[joint].rest_scale);
    if (mari_vec3_distance(local.scale, unit) < 2e-6f) local.scale = unit;
    return local;
}

mari_mat34 mari_fbx_unscale_world(const fbx_writer *writer, int joint, mari_mat34 world)
{
    for (int i = 0; i < 9; i++) world.m[i / 3][i % 3] /= writer->bones[joint].rest_scale;
    return world;
}

static void place_bone(fbx_writer *writer, int joint, mari_mat34 world)
{
    float scale = mari_cbrtf(fabsf(mari_mat34_determinant(world)));
    writer->bones[joint].rest_scale = scale > 1e-6f ? scale : 1.0f;
    writer->bones[joint].bound = mari_fbx_unscale_world(writer, joint, world);
}

static void write_bone(fbx_writer *writer, int joint, const char *name, mari_transform rest)
{
    int64_t attribute = mari_fbx_open_object(writer, FBX_KIND_ATTRIBUTE, name, "LimbNode");
    mari_fbx_put(&writer->encoder, "TypeFlags", "S", "Skeleton");
    mari_fbx_close(&writer->encoder);
    writer->bones[joint].id =
        mari_fbx_write_model(writer, name, "LimbNode", mari_fbx_unscale_local(writer, joint, rest));
    mari_fbx_connect(writer, writer->bones[joint].id, parent_of(writer, joint)->id, NULL);
    mari_fbx_connect(writer, attribute, writer->bones[joint].id, NULL);
}

typedef enum joint_role { joint_spare, joint_holds_mesh, joint_moves_body } joint_role;

/* Keeps the joints that the body needs, all above them, and all below them but mesh holders. */
static void choose_joints(bool *kept, uint8_t *roles, const mari_avatar *avatar)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    for (int m = 0; m < avatar->mesh_count; m++) roles[avatar->meshes[m].joint] = joint_holds_mesh;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
            if (mesh->weights[i] > 0.0f)
                roles[avatar->binds[mesh->binds[i]].joint] = joint_moves_body;
        }
    }
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (avatar->humanoid.joints[bone] != MARI_NONE)
            roles[avatar->humanoid.joints[bone]] = joint_moves_body;
    }
    bool any = false;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        bool hangs = parent != MARI_NONE && kept[parent] && roles[joint] == joint_spare;
        any |= kept[joint] = hangs || roles[joint] == joint_moves_body;
    }
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        kept[joint] |= !any;
        if (kept[joint] && skeleton->parents[joint] != MARI_NONE)
            kept[skeleton->parents[joint]] = true;
    }
}

static bool needs_root(const fbx_writer *writer, const bool *kept)
{
    int tops = 0;
    for (int joint = 0; joint < writer->root; joint++) {
        tops += kept[joint] && writer->avatar->skeleton->parents[joint] == MARI_NONE;
    }
    return tops != 1 || writer->options->root_bone == MARI_EXPORT_ON ||
           mari_takes_have_root(writer->takes, writer->take_count);
}

/* For the kept joints in order, then the root, then the meshes: each by its node if
 * that is gone. */
static void name_models(fbx_writer *writer, const bool *kept)
{
    const mari_avatar *avatar = writer->avatar;
    const char **names =
        MARI_NEW(&writer->arena, const char *, writer->root + 1 + avatar->mesh_count);
    if (!names) return;
    int count = 0;
    for (int joint = 0; joint < writer->root; joint++) {
        if (kept[joint]) names[count++] = avatar->skeleton->names[joint];
    }
    names[count++] = "RootMotion";
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        const char *node_name = avatar->skeleton->names[mesh->joint];
        names[count++] = kept[mesh->joint] || !node_name[0] ? mesh->name : node_name;
    }
    const char **unique = mari_unique_names(&writer->arena, names, count, "node");
    if (!unique) return;
    writer->bone_names = unique;
    writer->mesh_names = unique + count - avatar->mesh_count;
    writer->root_name = writer->mesh_names[-1];
}

void mari_fbx_plan_skeleton(fbx_writer *writer)
{
    writer->kept = MARI_NEW(&writer->arena, bool, writer->root);
    uint8_t *roles = MARI_NEW(&writer->arena, uint8_t, writer->root);
    if (!writer->kept || !roles) return;
    choose_joints(writer->kept, roles, writer->avatar);
    name_models(writer, writer->kept);
}

void mari_fbx_write_skeleton(fbx_writer *writer)
{
    const mari_skeleton *skeleton = writer->avatar->skeleton;
    const bool *kept = writer->kept;
    const char **names = writer->bone_names;
    mari_mat34 world_from_model = mari_mat34_from_transform(writer->root_rest);
    place_bone(writer, writer->root, world_from_model);
    if (needs_root(writer, kept))
        write_bone(writer, writer->root, writer->root_name, writer->root_rest);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!kept[joint]) continue;
        place_bone(writer, joint, mari_mat34_mul(world_from_model, skeleton->rest_model[joint]));
        write_bone(writer, joint, *names++, skeleton->rest[joint]);
    }
}
