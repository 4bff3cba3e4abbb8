/* The node tree: the avatar's joints, under an added root where one is needed. */
#include "asset/takes.h"
#include "formats/gltf/write_document.h"

static void attach(mari_glb_writer *writer, int node, int parent)
{
    bool in_scene = parent == MARI_NONE;
    json_t *holder =
        in_scene ? mari_glb_item(writer, "scenes", 0) : mari_glb_item(writer, "nodes", parent);
    mari_glb_push(writer, holder, in_scene ? "nodes" : "children", json_integer(node));
}

static void put_unless(mari_glb_writer *writer, json_t *node, const char *key, const void *value,
                       const void *usual, int width)
{
    bool same = true;
    for (int i = 0; i < width; i++) same &= ((const float *)value)[i] == ((const float *)usual)[i];
    if (!same) mari_glb_put_floats(writer, node, key, value, width);
}

static int add_loose_node(mari_glb_writer *writer, const char *name, mari_transform rest)
{
    const mari_transform identity = mari_transform_identity();
    json_t *node = json_object();
    rest.rotation = mari_glb_unit(rest.rotation);
    mari_glb_put_text(writer, node, "name", name);
    put_unless(writer, node, "translation", &rest.translation, &identity.translation, 3);
    put_unless(writer, node, "rotation", &rest.rotation, &identity.rotation, 4);
    put_unless(writer, node, "scale", &rest.scale, &identity.scale, 3);
    return mari_glb_push(writer, writer->json, "nodes", node);
}

int mari_glb_add_node(mari_glb_writer *writer, const char *name, int parent, mari_transform rest)
{
    int node = add_loose_node(writer, name, rest);
    attach(writer, node, parent);
    return node;
}

void mari_glb_write_root(mari_glb_writer *writer, bool always)
{
    if (!always && !mari_takes_have_root(writer->takes, writer->take_count)) return;
    if (writer->take_count) writer->root_rest = writer->takes[0]->placement;
    writer->root_node = mari_glb_add_node(writer, "RootMotion", MARI_NONE, writer->root_rest);
}

static int top_of(const mari_skeleton *skeleton, int joint)
{
    while (skeleton->parents[joint] != MARI_NONE) joint = skeleton->parents[joint];
    return joint;
}

/* glTF wants the joints of a skin to hang from one node. */
static bool skins_need_root(const mari_avatar *avatar)
{
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        if (mesh->skin == MARI_NONE) continue;
        mari_bind_range skin = avatar->skins[mesh->skin];
        int end = skin.first_bind + skin.bind_count;
        int top = top_of(avatar->skeleton, avatar->binds[skin.first_bind].joint);
        for (int bind = skin.first_bind; bind < end; bind++)
            if (top_of(avatar->skeleton, avatar->binds[bind].joint) != top) return true;
        for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
            int bind = mesh->binds[i];
            if (mesh->weights[i] > 0.0f && (bind < skin.first_bind || bind >= end) &&
                top_of(avatar->skeleton, avatar->binds[bind].joint) != top)
                return true;
        }
    }
    return false;
}

/* Marks the nodes that do nothing but show a skinned mesh. Such a mesh follows its joints alone,
 * and importers that get this wrong would move it twice if it hung from a moving root. */
static bool *find_skin_holders(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    bool *holds = MARI_NEW(&writer->arena, bool, avatar->skeleton->joint_count);
    if (!holds) return NULL;
    for (int m = 0; m < avatar->mesh_count; m++)
        if (avatar->meshes[m].skin != MARI_NONE) holds[avatar->meshes[m].joint] = true;
    for (int bind = 0; bind < avatar->bind_count; bind++) holds[avatar->binds[bind].joint] = false;
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
        int parent = avatar->skeleton->parents[joint];
        if (parent != MARI_NONE) holds[parent] = false;
    }
    return holds;
}

void mari_glb_write_skeleton(mari_glb_writer *writer)
{
    const mari_skeleton *skeleton = writer->avatar->skeleton;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        add_loose_node(writer, skeleton->names[joint], skeleton->rest[joint]);
    writer->joint_count = skeleton->joint_count;
    mari_glb_write_root(writer, writer->options->root_bone == MARI_EXPORT_ON ||
                                    skins_need_root(writer->avatar));
    const bool *holds_skin = find_skin_holders(writer);
    for (int joint = 0; holds_skin && joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        /* In a VRM, colliders and constraints may depend on where a deeper node is. */
        bool hoisted = holds_skin[joint] && writer->root_node != MARI_NONE &&
                       (parent == MARI_NONE || !writer->is_vrm);
        if (parent == MARI_NONE) parent = writer->root_node;
        attach(writer, joint, hoisted ? MARI_NONE : parent);
    }
}
