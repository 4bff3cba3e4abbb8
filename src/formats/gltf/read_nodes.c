/* The node hierarchy as a skeleton, and what avatars and motions both take from nodes. */
#include "asset/load_faults.h"
#include "formats/gltf/read_file.h"

static mari_mat34 from_columns(const float *columns)
{
    mari_mat34 matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            matrix.m[row][column] = columns[4 * column + row];
    }
    return matrix;
}

static mari_transform read_transform(mari_gltf_file *file, int node)
{
    const json_t *object = mari_gltf_item(file->root, "nodes", node);
    mari_transform rest = mari_transform_identity();
    float columns[16];
    if (mari_gltf_numbers(columns, 16, object, "matrix"))
        rest = mari_transform_from_mat34(from_columns(columns));

    /* Some exporters write an identity matrix as well as the parts. */
    void *parts[] = {&rest.translation, &rest.rotation, &rest.scale};
    for (int i = 0; i < MARI_COUNT_OF(parts); i++) {
        const char *key = mari_gltf_paths[i];
        if (json_object_get(object, key) &&
            !mari_gltf_numbers(parts[i], parts[i] == &rest.rotation ? 4 : 3, object, key))
            mari_gltf_warn(file, "the %s of node %d is unusable, and was ignored", key, node);
    }
    mari_vec3 axis = mari_gltf_turn(file, mari_quat_vector(rest.rotation));
    rest.rotation = mari_quat_normalize((mari_quat){axis.x, axis.y, axis.z, rest.rotation.w});
    rest.translation = mari_gltf_turn(file, rest.translation);
    return rest;
}

static void find_parents(int *parents, mari_gltf_file *file)
{
    for (int node = 0; node < file->node_count; node++) parents[node] = MARI_NONE;
    for (int node = 0; node < file->node_count; node++) {
        const json_t *object = mari_gltf_item(file->root, "nodes", node);
        for (int i = 0; i < mari_gltf_count(object, "children"); i++) {
            int child = mari_gltf_index(mari_gltf_item(object, "children", i));
            if (child == MARI_NONE || child >= file->node_count || parents[child] != MARI_NONE) {
                mari_gltf_warn(
                    file, "node %d lists a child that is missing or already has a parent", node);
            } else {
                parents[child] = node;
            }
        }
    }
}

/* Numbers each node after its ancestors. `path` and `depths` have room for every node. */
static bool number_joints(mari_gltf_file *file, const int *parents, int *path, int *depths)
{
    int joint_count = 0, limit = file->options->limits.depth;
    for (int first = 0; first < file->node_count; first++) {
        int length = 0, node = first;
        for (; node != MARI_NONE && depths[node] == 0; node = parents[node]) {
            if (length == file->node_count)
                return mari_gltf_corrupt(file, "node %d is its own ancestor", node);
            path[length++] = node;
        }
        int depth = node == MARI_NONE ? 0 : depths[node];
        if (depth + length > limit) return mari_refuse_depth(&file->options->limits, file->error);
        while (length > 0) {
            node = path[--length];
            depths[node] = ++depth;
            file->node_of_joint[joint_count] = node;
            file->joint_of_node[node] = joint_count++;
        }
    }
    return true;
}

static bool is_within_reach(mari_mat34 matrix)
{
    for (int column = 0; column < 4; column++) {
        if (!(mari_vec3_length(mari_mat34_column(matrix, column)) <= MARI_GLTF_LARGEST))
            return false;
    }
    return true;
}

static bool check_extent(mari_gltf_file *file, const mari_skeleton *skeleton)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (is_within_reach(skeleton->rest_model[joint])) continue;
        return mari_gltf_corrupt(file, "node %d is too large, or too far from the origin",
                                 file->node_of_joint[joint]);
    }
    return true;
}

static mari_skeleton *create_skeleton(mari_gltf_file *file, const int *node_parents)
{
    int count = file->node_count;
    int *parents = MARI_NEW(&file->scratch, int, count);
    mari_transform *rest = MARI_NEW(&file->scratch, mari_transform, count);
    const char **names = MARI_NEW(&file->scratch, const char *, count);
    if (!mari_arena_check(&file->scratch, file->error)) return NULL;
    for (int joint = 0; joint < count; joint++) {
        int node = file->node_of_joint[joint], parent = node_parents[node];
        parents[joint] = parent == MARI_NONE ? MARI_NONE : file->joint_of_node[parent];
        rest[joint] = read_transform(file, node);
        names[joint] = mari_json_string(mari_gltf_node(file, joint), "name", "");
    }
    mari_skeleton_desc desc = {count, parents, rest, names};
    mari_skeleton *skeleton = mari_skeleton_create(&desc, &file->options->allocator, file->error);
    if (!skeleton || check_extent(file, skeleton)) return skeleton;
    mari_skeleton_destroy(skeleton);
    return NULL;
}

mari_skeleton *mari_gltf_read_skeleton(mari_gltf_file *file)
{
    int count = file->node_count = mari_gltf_count(file->root, "nodes");
    if (count > file->options->limits.joints) {
        mari_refuse_nodes(count, &file->options->limits, file->error);
        return NULL;
    }
    file->joint_of_node = MARI_NEW(&file->scratch, int, count);
    file->node_of_joint = MARI_NEW(&file->scratch, int, count);
    int *parents = MARI_NEW(&file->scratch, int, count);
    int *path = MARI_NEW(&file->scratch, int, count);
    int *depths = MARI_NEW(&file->scratch, int, count);
    if (!mari_arena_check(&file->scratch, file->error)) return NULL;
    find_parents(parents, file);
    return number_joints(file, parents, path, depths) ? create_skeleton(file, parents) : NULL;
}

int mari_gltf_joint(const mari_gltf_file *file, const json_t *node_index)
{
    int node = mari_gltf_index(node_index);
    return node == MARI_NONE || node >= file->node_count ? MARI_NONE : file->joint_of_node[node];
}

const json_t *mari_gltf_node(const mari_gltf_file *file, int joint)
{
    return mari_gltf_item(file->root, "nodes", file->node_of_joint[joint]);
}

/* H * matrix * H, with H the half turn about Y. */
static mari_mat34 turn_matrix(mari_mat34 matrix)
{
    static const mari_mat34 half_turn = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}};
    return mari_mat34_mul(half_turn, mari_mat34_mul(matrix, half_turn));
}

const mari_mat34 *mari_gltf_read_inverse_binds(mari_gltf_file *file, const json_t *skin)
{
    int count = mari_gltf_count(skin, "joints");
    int accessor = mari_json_int(skin, "inverseBindMatrices", MARI_NONE);
    mari_gltf_floats stored = {0};
    if (accessor != MARI_NONE) {
        if (!mari_gltf_read_floats(&stored, file, accessor)) return NULL;
        if (stored.width != 16 || stored.count < count || stored.damaged) {
            (void)mari_gltf_corrupt(file, "accessor %d does not hold %d inverse bind matrices",
                                    accessor, count);
            return NULL;
        }
    }
    mari_mat34 *matrices = MARI_NEW(&file->scratch, mari_mat34, count);
    if (!mari_arena_check(&file->scratch, file->error)) return NULL;
    for (int i = 0; i < count; i++) {
        matrices[i] =
            stored.values ? from_columns(stored.values + 16 * (size_t)i) : mari_mat34_identity();
        if (file->vrm0) matrices[i] = turn_matrix(matrices[i]);
        if (is_within_reach(mari_mat34_inverse(matrices[i]))) continue;
        (void)mari_gltf_corrupt(
            file, "accessor %d binds a joint that is too large, or too far from the origin",
            accessor);
        return NULL;
    }
    return matrices;
}

int mari_gltf_morph_count(const json_t *mesh)
{
    int count = 0;
    for (int i = 0; i < mari_gltf_count(mesh, "primitives"); i++)
        count =
            mari_max_int(count, mari_gltf_count(mari_gltf_item(mesh, "primitives", i), "targets"));
    return count;
}
