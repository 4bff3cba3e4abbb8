/* Spring bones and their colliders: the listed chains of VRM 1.0, and the subtrees of 0.x. */
#include "base/sort.h"
#include "formats/gltf/read_avatar.h"
#include <limits.h>

static const float vrm0_tail_metres = 0.07f;
static const mari_vec3 down = {0.0f, -1.0f, 0.0f};

typedef struct collider_group {
    int count;
    int *colliders;
} collider_group;

typedef struct spring_reader {
    mari_gltf_reader *reader;
    mari_gltf_file *file;
    const mari_skeleton *skeleton;
    const json_t *object; /* the extension, or 0.x's secondaryAnimation */

    mari_collider *colliders;
    int collider_count;
    collider_group *groups; /* in the file's slots, even when empty */

    /* No joint swings twice, so each of these has room for one entry a joint. */
    bool *swings;
    mari_spring_bone *bones;
    mari_spring_chain *chains;
    int bone_count, chain_count;
} spring_reader;

static float read_radius(const json_t *object, const char *key)
{
    return mari_max(mari_gltf_number(object, key, 0.0f), 0.0f);
}

/* MARI_NONE, with a warning, when the index names no node. */
static int find_joint(spring_reader *springs, const json_t *node_index, const char *what)
{
    int joint = mari_gltf_joint(springs->file, node_index);
    if (joint == MARI_NONE)
        mari_gltf_warn(springs->file, "a %s has no valid node, so it was dropped", what);
    return joint;
}

static bool read_shape(mari_collider *collider, const json_t *owner)
{
    for (int shape = 0; mari_vrm_collider_shapes[shape]; shape++) {
        const json_t *object =
            json_object_get(json_object_get(owner, "shape"), mari_vrm_collider_shapes[shape]);
        if (!json_is_object(object)) continue;
        collider->shape = (mari_collider_shape)shape;
        collider->offset = mari_gltf_vec3(object, "offset", MARI_VEC3_ZERO);
        collider->tail = mari_gltf_vec3(object, "tail", MARI_VEC3_ZERO);
        collider->normal =
            mari_vec3_normalize(mari_gltf_vec3(object, "normal", MARI_AXIS_Z), MARI_AXIS_Z);
        collider->radius = read_radius(object, "radius");
        collider->inside = shape != MARI_COLLIDER_PLANE && mari_json_bool(object, "inside", false);
        return true;
    }
    return false;
}

/* Gives the collider's new index, or MARI_NONE. */
static int add_vrm1_collider(spring_reader *springs, const json_t *object)
{
    mari_collider collider = {.joint =
                                  find_joint(springs, json_object_get(object, "node"), "collider")};
    if (collider.joint == MARI_NONE) return MARI_NONE;
    /* Beside an extended shape, the plain one is only a stand-in for older players. */
    if (!read_shape(&collider, mari_gltf_extension(object, "VRMC_springBone_extended_collider")) &&
        !read_shape(&collider, object)) {
        mari_gltf_warn(springs->file, "a collider has no known shape, and was dropped");
        return MARI_NONE;
    }
    springs->colliders[springs->collider_count] = collider;
    return springs->collider_count++;
}

static bool allocate_groups(spring_reader *springs, size_t *member_count)
{
    mari_arena *scratch = &springs->file->scratch;
    int count = mari_gltf_count(springs->object, "colliderGroups");
    springs->groups = MARI_NEW(scratch, collider_group, count);
    *member_count = 0;
    for (int i = 0; springs->groups && i < count; i++) {
        int members =
            mari_gltf_count(mari_gltf_item(springs->object, "colliderGroups", i), "colliders");
        springs->groups[i].colliders = MARI_NEW(scratch, int, members);
        *member_count += (size_t)members;
    }
    return mari_gltf_has_memory(springs->reader);
}

static bool read_vrm1_colliders(spring_reader *springs)
{
    int count = mari_gltf_count(springs->object, "colliders");
    int *map = MARI_NEW(&springs->file->scratch, int, count);
    springs->colliders = MARI_NEW(springs->reader->arena, mari_collider, count);
    if (!mari_gltf_has_memory(springs->reader)) return false;
    for (int i = 0; i < count; i++)
        map[i] = add_vrm1_collider(springs, mari_gltf_item(springs->object, "colliders", i));
    for (int i = 0; i < mari_gltf_count(springs->object, "colliderGroups"); i++) {
        const json_t *object = mari_gltf_item(springs->object, "colliderGroups", i);
        collider_group *group = &springs->groups[i];
        for (int k = 0; k < mari_gltf_count(object, "colliders"); k++) {
            int index = mari_gltf_index(mari_gltf_item(object, "colliders", k));
            if (index == MARI_NONE || index >= count) {
                mari_gltf_warn(springs->file, "collider group %d names a missing collider", i);
            } else if (map[index] != MARI_NONE) {
                group->colliders[group->count++] = map[index];
            }
        }
    }
    return true;
}

static bool read_vrm0_colliders(spring_reader *springs, size_t count)
{
    springs->colliders = MARI_NEW(springs->reader->arena, mari_collider, count);
    if (!mari_gltf_has_memory(springs->reader)) return false;
    for (int i = 0; i < mari_gltf_count(springs->object, "colliderGroups"); i++) {
        const json_t *object = mari_gltf_item(springs->object, "colliderGroups", i);
        collider_group *group = &springs->groups[i];
        int joint = find_joint(springs, json_object_get(object, "node"), "collider group");
        for (int k = 0; joint != MARI_NONE && k < mari_gltf_count(object, "colliders"); k++) {
            const json_t *sphere = mari_gltf_item(object, "colliders", k);
            group->colliders[group->count++] = springs->collider_count;
            springs->colliders[springs->collider_count++] =
                (mari_collider){.shape = MARI_COLLIDER_SPHERE,
                                .joint = joint,
                                .offset = mari_gltf_unity_vec3(sphere, "offset", MARI_VEC3_ZERO),
                                .normal = MARI_AXIS_Z,
                                .radius = read_radius(sphere, "radius")};
        }
    }
    return true;
}

static const collider_group *listed_group(const spring_reader *springs, const json_t *spring, int i)
{
    int index = mari_gltf_index(mari_gltf_item(spring, "colliderGroups", i));
    return mari_gltf_item(springs->object, "colliderGroups", index) ? &springs->groups[index]
                                                                    : NULL;
}

/* What all the chains of one spring share: everything but their bones. */
static bool read_chain_settings(mari_spring_chain *chain, spring_reader *springs,
                                const json_t *spring)
{
    mari_arena *arena = springs->reader->arena;
    int group_count = mari_gltf_count(spring, "colliderGroups");
    size_t total = 0;
    for (int i = 0; i < group_count; i++) {
        const collider_group *group = listed_group(springs, spring, i);
        if (group) total += (size_t)group->count;
        if (!group) mari_gltf_warn(springs->file, "a spring names a missing collider group");
    }
    int *colliders = MARI_NEW(arena, int, total <= INT_MAX ? total : SIZE_MAX);
    if (!colliders) return mari_arena_fail(arena, springs->file->error);
    *chain = (mari_spring_chain){
        .name = mari_gltf_copy_text(arena, spring, springs->file->vrm0 ? "comment" : "name", NULL),
        .colliders = colliders,
        .center_joint = MARI_NONE};
    for (int i = 0; i < group_count; i++) {
        const collider_group *group = listed_group(springs, spring, i);
        for (int k = 0; group && k < group->count; k++)
            colliders[chain->collider_count++] = group->colliders[k];
    }
    if (mari_json_int(spring, "center", MARI_NONE) != MARI_NONE)
        chain->center_joint =
            find_joint(springs, json_object_get(spring, "center"), "spring's center");
    return true;
}

static mari_spring_limit read_limit(const json_t *joint)
{
    const json_t *limits =
        json_object_get(mari_gltf_extension(joint, "VRMC_springBone_limit"), "limit");
    mari_spring_limit limit = {.rotation = mari_quat_identity()};
    for (int kind = MARI_SPRING_LIMIT_CONE; mari_vrm_limit_kinds[kind]; kind++) {
        const json_t *object = json_object_get(limits, mari_vrm_limit_kinds[kind]);
        if (!json_is_object(object)) continue;
        bool spherical = kind == MARI_SPRING_LIMIT_SPHERICAL;
        limit.kind = (mari_spring_limit_kind)kind;
        limit.angle = mari_clamp(mari_gltf_number(object, spherical ? "pitch" : "angle", MARI_PI),
                                 0.0f, MARI_PI);
        if (spherical)
            limit.yaw = mari_clamp(mari_gltf_number(object, "yaw", MARI_PI), 0.0f, 0.5f * MARI_PI);
        mari_gltf_numbers(&limit.rotation, 4, object, "rotation");
        limit.rotation = mari_quat_normalize(limit.rotation);
        break;
    }
    return limit;
}

/* From a joint of 1.0 or a group of 0.x. */
static mari_spring_bone read_bone_settings(const json_t *object, bool is_vrm0)
{
    return (mari_spring_bone){
        .stiffness = mari_max(
            mari_gltf_number(object, "stiffiness", mari_gltf_number(object, "stiffness", 1.0f)),
            0.0f),
        .drag =
            mari_clamp(mari_gltf_number(object, "dragForce", is_vrm0 ? 0.4f : 0.5f), 0.0f, 1.0f),
        .gravity_power = mari_gltf_number(object, "gravityPower", 0.0f),
        .gravity_direction = is_vrm0 ? mari_gltf_unity_vec3(object, "gravityDir", down)
                                     : mari_gltf_vec3(object, "gravityDir", down),
        .radius = read_radius(object, "hitRadius"),
        .limit = read_limit(object)};
}

/* `chain` is the one that the last bone joined, or NULL to start another. */
static mari_spring_chain *add_bone(spring_reader *springs, mari_spring_chain *chain,
                                   const mari_spring_chain *settings, mari_spring_bone bone)
{
    if (!chain) {
        chain = &springs->chains[springs->chain_count++];
        *chain = *settings;
        chain->bones = &springs->bones[springs->bone_count];
    }
    springs->swings[bone.joint] = true;
    springs->bones[springs->bone_count++] = bone;
    chain->bone_count++;
    return chain;
}

static void read_vrm1_spring(spring_reader *springs, const json_t *spring,
                             const mari_spring_chain *settings, int index)
{
    mari_spring_chain *chain = NULL;
    mari_spring_bone bone = {.joint = MARI_NONE};
    int count = mari_gltf_count(spring, "joints");
    if (count < 2)
        mari_gltf_warn(springs->file, "spring %d needs two joints to swing; add a tail joint",
                       index);
    for (int i = 0; i < count; i++) {
        const json_t *object = mari_gltf_item(spring, "joints", i);
        int joint = find_joint(springs, json_object_get(object, "node"), "spring joint");
        if (joint == MARI_NONE || joint == bone.joint) continue;
        if (bone.joint != MARI_NONE) {
            bone.tail_joint = joint;
            bool usable = !springs->swings[bone.joint] &&
                          mari_skeleton_is_under(springs->skeleton, joint, bone.joint);
            chain = usable ? add_bone(springs, chain, settings, bone) : NULL;
            if (!usable) {
                mari_gltf_warn(springs->file,
                               "spring %d skips node %d, which is already a spring bone or is not "
                               "an ancestor of the next joint",
                               index, springs->file->node_of_joint[bone.joint]);
            }
        }
        bone = read_bone_settings(object, false);
        bone.joint = joint;
    }
}

/* A leaf's tail carries on along the line from its parent. */
static mari_vec3 leaf_tail(const mari_skeleton *skeleton, int joint)
{
    int parent = skeleton->parents[joint];
    mari_vec3 line = skeleton->rest[joint].translation;
    if (parent != MARI_NONE) line = mari_mat34_vector(skeleton->rest_model[parent], line);
    line = mari_vec3_scale(mari_vec3_normalize(line, down), vrm0_tail_metres);
    mari_vec3 tail = mari_mat34_vector(mari_mat34_inverse(skeleton->rest_model[joint]), line);
    return mari_vec3_length(tail) <= MARI_GLTF_LARGEST ? tail : line;
}

/* Every node under `root` swings, aimed at its first child; each other child starts a chain. */
static void add_subtree(spring_reader *springs, int *pending, int root,
                        const mari_spring_chain *settings, mari_spring_bone bone)
{
    int pending_count = 0;
    mari_spring_chain *chain = NULL;
    springs->swings[root] = true;
    pending[pending_count++] = root;
    while (pending_count > 0) {
        bone.joint = pending[--pending_count];
        bone.tail_joint = MARI_NONE;
        const json_t *node = mari_gltf_node(springs->file, bone.joint);
        for (int i = mari_gltf_count(node, "children") - 1; i >= 0; i--) {
            int child = mari_gltf_joint(springs->file, mari_gltf_item(node, "children", i));
            if (child == MARI_NONE || springs->skeleton->parents[child] != bone.joint) continue;
            bone.tail_joint = child;
            if (!springs->swings[child]) pending[pending_count++] = child;
            springs->swings[child] = true;
        }
        bone.tail = bone.tail_joint == MARI_NONE ? leaf_tail(springs->skeleton, bone.joint)
                                                 : MARI_VEC3_ZERO;
        chain = add_bone(springs, chain, settings, bone);
        if (pending_count == 0 || pending[pending_count - 1] != bone.tail_joint) chain = NULL;
    }
}

static void read_vrm0_group(spring_reader *springs, int *pending, const json_t *group,
                            const mari_spring_chain *settings)
{
    for (int i = 0; i < mari_gltf_count(group, "bones"); i++) {
        int root = find_joint(springs, mari_gltf_item(group, "bones", i), "spring root");
        if (root != MARI_NONE && !springs->swings[root])
            add_subtree(springs, pending, root, settings, read_bone_settings(group, true));
    }
}

static bool read_chains(spring_reader *springs)
{
    mari_gltf_file *file = springs->file;
    const char *key = file->vrm0 ? "boneGroups" : "springs";
    int *pending = MARI_NEW(&file->scratch, int, file->node_count);
    springs->swings = MARI_NEW(&file->scratch, bool, file->node_count);
    springs->bones = MARI_NEW(springs->reader->arena, mari_spring_bone, file->node_count);
    springs->chains = MARI_NEW(springs->reader->arena, mari_spring_chain, file->node_count);
    if (!mari_gltf_has_memory(springs->reader)) return false;
    for (int i = 0; i < mari_gltf_count(springs->object, key); i++) {
        const json_t *spring = mari_gltf_item(springs->object, key, i);
        mari_spring_chain settings;
        if (!read_chain_settings(&settings, springs, spring)) return false;
        if (file->vrm0) {
            read_vrm0_group(springs, pending, spring, &settings);
        } else {
            read_vrm1_spring(springs, spring, &settings, i);
        }
    }
    return true;
}

/* Parents have the lower index, so this puts a chain after any that it hangs from. */
static int compare_first_joints(const void *a, const void *b)
{
    return ((const mari_spring_chain *)a)->bones[0].joint -
           ((const mari_spring_chain *)b)->bones[0].joint;
}

bool mari_gltf_read_springs(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    spring_reader springs = {.reader = reader,
                             .file = file,
                             .skeleton = reader->avatar->skeleton,
                             .object = file->vrm0
                                           ? json_object_get(file->vrm0, "secondaryAnimation")
                                           : mari_gltf_extension(file->root, "VRMC_springBone")};
    if (!springs.object) return true;
    size_t member_count;
    if (!allocate_groups(&springs, &member_count)) return false;
    if (!(file->vrm0 ? read_vrm0_colliders(&springs, member_count)
                     : read_vrm1_colliders(&springs)) ||
        !read_chains(&springs))
        return false;
    mari_sort(springs.chains, (size_t)springs.chain_count, sizeof *springs.chains,
              compare_first_joints);
    reader->avatar->springs = (mari_springs_desc){
        springs.chain_count, springs.chains, springs.collider_count, springs.colliders, 0, NULL};
    return true;
}
