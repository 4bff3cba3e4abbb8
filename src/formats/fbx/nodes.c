/* From the models of a document to a tree of nodes, parents first. */
#include "asset/load_faults.h"
#include "formats/fbx/scene.h"
#include "math/geometry.h"

const char *const mari_fbx_channel_names[FBX_CHANNEL_COUNT] = {"Lcl Translation", "Lcl Rotation",
                                                               "Lcl Scaling"};

/* By RotationOrder: XYZ, XZY, YZX, YXZ, ZXY and ZYX, each named from the axis applied first. */
static const mari_euler_order orders[] = {{{2, 1, 0}}, {{1, 2, 0}}, {{0, 2, 1}},
                                          {{2, 0, 1}}, {{1, 0, 2}}, {{0, 1, 2}}};

static mari_vec3 read_point(const fbx_scene *scene, const fbx_object *model, const char *name)
{
    double point[3] = {0};
    mari_fbx_vector_setting(point, scene, model, name);
    return (mari_vec3){(float)point[0], (float)point[1], (float)point[2]};
}

static mari_quat read_turn(const fbx_scene *scene, const fbx_object *model, const char *name)
{
    double degrees[3] = {0};
    mari_fbx_vector_setting(degrees, scene, model, name);
    return mari_quat_from_euler(degrees, FBX_ORDER_XYZ);
}

/* The order and the fixed rotations count only while the node's rotation space is switched on. */
static void read_rotation_space(fbx_node *node, const fbx_scene *scene)
{
    const fbx_object *model = node->object;
    node->order = FBX_ORDER_XYZ;
    node->before = node->after = mari_quat_identity();
    if (mari_fbx_setting(scene, model, "RotationActive", 1) == 0 ||
        mari_fbx_setting(scene, model, "RotationSpaceForLimitOnly", 0) != 0) {
        return;
    }
    double order = mari_fbx_setting(scene, model, "RotationOrder", 0);
    if (order >= 0 && order < MARI_COUNT_OF(orders)) node->order = orders[(int)order];
    node->before = read_turn(scene, model, "PreRotation");
    node->after = mari_quat_inverse(read_turn(scene, model, "PostRotation"));
}

static fbx_node read_node(const fbx_scene *scene, const fbx_object *model)
{
    mari_bytes type = mari_fbx_text(model->record, 2);
    double inheritance = mari_fbx_setting(scene, model, "InheritType", FBX_SCALES_AS_MATRIX);
    fbx_node node = {
        .object = model,
        .parent = model->target ? model->target->joint : MARI_NONE,
        .is_bone = fbx_is(type, "LimbNode") || fbx_is(type, "Limb") || fbx_is(type, "Root"),
        .is_prop =
            fbx_is(type, "Camera") || fbx_is(type, "CameraSwitcher") || fbx_is(type, "Light"),
        .inheritance = inheritance == FBX_SCALES_OWN_AXES        ? FBX_SCALES_OWN_AXES
                       : inheritance == FBX_IGNORES_PARENT_SCALE ? FBX_IGNORES_PARENT_SCALE
                                                                 : FBX_SCALES_AS_MATRIX,
        .rest = {[FBX_SCALING] = {1, 1, 1}},
        .rotation_offset = read_point(scene, model, "RotationOffset"),
        .rotation_pivot = read_point(scene, model, "RotationPivot"),
        .scaling_offset = read_point(scene, model, "ScalingOffset"),
        .scaling_pivot = read_point(scene, model, "ScalingPivot")};
    node.has_pivots = mari_vec3_length(node.rotation_pivot) +
                          mari_vec3_length(node.scaling_offset) +
                          mari_vec3_length(node.scaling_pivot) !=
                      0.0f;
    for (int channel = 0; channel < FBX_CHANNEL_COUNT; channel++) {
        mari_fbx_vector_setting(node.rest[channel], scene, model, mari_fbx_channel_names[channel]);
    }
    read_rotation_space(&node, scene);
    return node;
}

/* The next child of `model` that has no joint yet. `link` keeps the place between calls. */
static fbx_object *next_child(const fbx_link **link, const fbx_object *model)
{
    for (; *link; *link = (*link)->next) {
        fbx_object *child = (*link)->source;
        if (child->kind == FBX_MODEL && child->target == model && child->joint == MARI_NONE) {
            return child;
        }
    }
    return NULL;
}

/* Adds a root and all below it, depth first. `links` has room for one a joint. */
static bool add_tree(fbx_scene *scene, fbx_object *model, const fbx_link **links)
{
    const fbx_document *document = scene->document;
    for (int depth = 1; model;) {
        if (depth > document->options->limits.depth)
            return mari_refuse_depth(&document->options->limits, document->error);
        if (model->joint == MARI_NONE) {
            model->joint = scene->node_count++;
            scene->nodes[model->joint] = read_node(scene, model);
            links[model->joint] = model->first;
        }
        fbx_object *child = next_child(&links[model->joint], model);
        model = child ? child : model->target;
        depth += child ? 1 : -1;
    }
    return true;
}

bool mari_fbx_read_nodes(fbx_scene *scene)
{
    fbx_document *document = scene->document;
    int count = 0;
    for (int i = 0; i < scene->object_count; i++) count += scene->objects[i].kind == FBX_MODEL;
    if (count > document->options->limits.joints)
        return mari_refuse_nodes(count, &document->options->limits, document->error);
    scene->nodes = MARI_NEW(document->arena, fbx_node, count);
    const fbx_link **links = MARI_NEW(document->arena, const fbx_link *, count);
    if (!scene->nodes || !links) return mari_arena_fail(document->arena, document->error);
    for (int i = 0; i < scene->object_count; i++) {
        fbx_object *model = &scene->objects[i];
        if (model->kind == FBX_MODEL && !model->target && !add_tree(scene, model, links))
            return false;
    }
    if (count == 0 || scene->node_count < count) {
        return mari_fail(document->error, MARI_ERROR_CORRUPT,
                         "%s; export the file again, with its skeleton",
                         count ? "a node is its own ancestor" : "the FBX file holds no nodes");
    }
    for (int joint = count - 1; joint >= 0; joint--) {
        const fbx_node *node = &scene->nodes[joint];
        if (node->parent == MARI_NONE) continue;
        scene->nodes[node->parent].is_bone |= node->is_bone;
        scene->nodes[node->parent].hands_scale |= node->inheritance != FBX_SCALES_AS_MATRIX;
    }
    return true;
}
