/* VRMC_springBone. There a spring is a list of nodes, each the tail of the one before, and no node
 * may be in two. Chains from VRM 0.x break both rules, so they are cut and given tail nodes. */
#include "formats/gltf/write_vrm.h"
#include "math/geometry.h"

/* How far away, or how large, the plain stand-in for an extended collider is. */
static const float far_metres = 1000.0f;

static json_t *put_shape(mari_glb_writer *writer, json_t *holder, const mari_collider *collider)
{
    json_t *shape = mari_glb_member(writer, mari_glb_member(writer, holder, "shape"),
                                    mari_vrm_collider_shapes[collider->shape]);
    mari_glb_put_floats(writer, shape, "offset", &collider->offset, 3);
    if (collider->shape == MARI_COLLIDER_PLANE) {
        mari_glb_put_floats(writer, shape, "normal", &collider->normal, 3);
    } else {
        mari_glb_put(writer, shape, "radius", json_real(mari_max(collider->radius, 0.0f)));
    }
    if (collider->shape == MARI_COLLIDER_CAPSULE)
        mari_glb_put_floats(writer, shape, "tail", &collider->tail, 3);
    return shape;
}

static json_t *collider_json(mari_glb_writer *writer, const mari_collider *collider)
{
    json_t *json = json_pack("{si}", "node", collider->joint);
    bool plane = collider->shape == MARI_COLLIDER_PLANE;
    if (!plane && !collider->inside) {
        put_shape(writer, json, collider);
        return json;
    }
    mari_collider stand_in = {.shape = MARI_COLLIDER_SPHERE, .offset = {0.0f, -far_metres, 0.0f}};
    if (plane) {
        stand_in.offset = mari_vec3_add_scaled(collider->offset, collider->normal, -far_metres);
        stand_in.radius = far_metres;
    }
    put_shape(writer, json, &stand_in);
    json_t *shape =
        put_shape(writer, mari_glb_vrm_extension(writer, json, "VRMC_springBone_extended_collider"),
                  collider);
    if (!plane) mari_glb_put(writer, shape, "inside", json_true());
    return json;
}

/* The group with exactly the chain's colliders, added unless another chain had the same. */
static int collider_group(mari_glb_writer *writer, json_t *extension,
                          const mari_spring_chain *chain)
{
    json_t *group = json_object();
    for (int i = 0; i < chain->collider_count; i++)
        mari_glb_push(writer, group, "colliders", json_integer(chain->colliders[i]));
    const json_t *groups = json_object_get(extension, "colliderGroups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        if (!json_equal(json_array_get(groups, i), group)) continue;
        json_decref(group);
        return (int)i;
    }
    return mari_glb_push(writer, extension, "colliderGroups", group);
}

static void put_limit(mari_glb_writer *writer, json_t *joint, const mari_spring_limit *limit)
{
    json_t *extension = mari_glb_extension(writer, joint, "VRMC_springBone_limit");
    mari_glb_put_text(writer, extension, "specVersion", "1.0-draft");
    json_t *json = mari_glb_member(writer, mari_glb_member(writer, extension, "limit"),
                                   mari_vrm_limit_kinds[limit->kind]);
    bool spherical = limit->kind == MARI_SPRING_LIMIT_SPHERICAL;
    mari_glb_put_floats(writer, json, spherical ? "pitch" : "angle", &limit->angle, 1);
    if (spherical) mari_glb_put_floats(writer, json, "yaw", &limit->yaw, 1);
    mari_glb_put_floats(writer, json, "rotation", &limit->rotation, 4);
}

static json_t *joint_json(mari_glb_writer *writer, int node, const mari_spring_bone *bone)
{
    json_t *json = json_pack("{si}", "node", node);
    mari_glb_put_floats(writer, json, "hitRadius", &bone->radius, 1);
    mari_glb_put_floats(writer, json, "stiffness", &bone->stiffness, 1);
    mari_glb_put_floats(writer, json, "gravityPower", &bone->gravity_power, 1);
    mari_glb_put_floats(writer, json, "gravityDir", &bone->gravity_direction, 3);
    mari_glb_put_floats(writer, json, "dragForce", &bone->drag, 1);
    if (node == bone->joint && bone->limit.kind != MARI_SPRING_LIMIT_NONE)
        put_limit(writer, json, &bone->limit);
    return json;
}

/* The node that ends a spring after `bone`: its own tail if that is in no other, or a new one. */
static int end_node(mari_glb_writer *writer, bool *taken, const mari_spring_bone *bone)
{
    const mari_skeleton *skeleton = writer->avatar->skeleton;
    mari_transform end = mari_transform_identity();
    bool available = bone->tail_joint != MARI_NONE;
    if (!available) end.translation = bone->tail;
    for (int joint = bone->tail_joint; joint > bone->joint; joint = skeleton->parents[joint]) {
        available &= !taken[joint];
        end.translation = mari_transform_point(skeleton->rest[joint], end.translation);
    }
    if (available) {
        taken[bone->tail_joint] = true;
        return bone->tail_joint;
    }
    const char *name = mari_arena_format(&writer->arena, "%s_end", skeleton->names[bone->joint]);
    return mari_glb_add_node(writer, name, bone->joint, end);
}

static void write_chain(mari_glb_writer *writer, json_t *extension, bool *taken,
                        const mari_spring_chain *chain)
{
    for (int next = 0; next < chain->bone_count;) {
        json_t *spring = json_object();
        mari_glb_put_text(writer, spring, "name", chain->name);
        const mari_spring_bone *bone;
        do {
            bone = &chain->bones[next++];
            mari_glb_push(writer, spring, "joints", joint_json(writer, bone->joint, bone));
        } while (next < chain->bone_count && chain->bones[next].joint == bone->tail_joint);
        mari_glb_push(writer, spring, "joints",
                      joint_json(writer, end_node(writer, taken, bone), bone));
        if (chain->collider_count) {
            mari_glb_push(writer, spring, "colliderGroups",
                          json_integer(collider_group(writer, extension, chain)));
        }
        if (chain->center_joint != MARI_NONE)
            mari_glb_put_int(writer, spring, "center", chain->center_joint);
        mari_glb_push(writer, extension, "springs", spring);
    }
}

void mari_glb_write_springs(mari_glb_writer *writer)
{
    const mari_springs_desc *springs = &writer->avatar->springs;
    bool *taken = mari_glb_swinging_joints(writer);
    if (!taken || springs->chain_count + springs->collider_count == 0) return;
    json_t *extension = mari_glb_vrm_extension(writer, writer->json, "VRMC_springBone");
    for (int i = 0; i < springs->collider_count; i++)
        mari_glb_push(writer, extension, "colliders",
                      collider_json(writer, &springs->colliders[i]));
    for (int i = 0; i < springs->chain_count; i++)
        write_chain(writer, extension, taken, &springs->chains[i]);
}

bool *mari_glb_swinging_joints(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    bool *swings = MARI_NEW(&writer->arena, bool, avatar->skeleton->joint_count);
    for (int i = 0; swings && i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        for (int bone = 0; bone < chain->bone_count; bone++)
            swings[chain->bones[bone].joint] = true;
    }
    return swings;
}
