/* The pose in which the skins were bound, recovered from their inverse bind matrices. */
#include "body/bind_pose.h"
#include "formats/gltf/read_motion.h"

typedef struct bind_reader {
    mari_gltf_file *file;
    const mari_skeleton *skeleton;
    mari_bound_joint *joints;
    bool any;
    int *skin_sizes;  /* of the skin that placed each joint; the largest wins */
    int *mesh_joints; /* for each skin, 1 + a joint that shows it */
} bind_reader;

static float distance_from_identity(mari_mat34 matrix)
{
    float sum = 0.0f;
    for (int axis = 0; axis < 3; axis++)
        sum += mari_vec3_distance(mari_mat34_column(matrix, axis),
                                  mari_mat34_column(mari_mat34_identity(), axis));
    return sum;
}

typedef struct space_choice {
    mari_mat34 held; /* the space that would leave the top joint exactly in its static pose */
    mari_mat34 best;
    float least;
} space_choice;

static void consider_space(space_choice *choice, mari_mat34 space)
{
    mari_mat34 change = mari_mat34_mul(mari_mat34_inverse(space), choice->held);
    float distance = distance_from_identity(change);
    if (fabsf(mari_mat34_determinant(change) - 1.0f) < 0.03f && distance < choice->least - 1e-3f) {
        choice->least = distance;
        choice->best = space;
    }
}

/* The matrices lead from the space of the vertices, and exporters differ on where that lies: in
 * the scene, on the mesh's node or on a node above the skin. The one taken is that which leaves
 * the skin's top joint nearest to its static pose. Quantised vertices have a scale and origin of
 * their own that match none, and then the top joint is held where it stands. */
static mari_mat34 find_model_from_mesh(const bind_reader *reader, int skin, int top,
                                       mari_mat34 top_from_mesh)
{
    const mari_mat34 *rest = reader->skeleton->rest_model;
    const int *parents = reader->skeleton->parents;
    mari_mat34 held = mari_mat34_mul(rest[top], top_from_mesh);
    space_choice choice = {held, held, INFINITY};
    consider_space(&choice, mari_mat34_identity());
    if (reader->mesh_joints[skin]) consider_space(&choice, rest[reader->mesh_joints[skin] - 1]);
    for (int joint = parents[top]; joint != MARI_NONE; joint = parents[joint])
        consider_space(&choice, rest[joint]);
    return choice.best;
}

static bool place_skin(bind_reader *reader, int index)
{
    const json_t *skin = mari_gltf_item(reader->file->root, "skins", index);
    if (mari_json_int(skin, "inverseBindMatrices", MARI_NONE) == MARI_NONE) return true;
    const mari_mat34 *matrices = mari_gltf_read_inverse_binds(reader->file, skin);
    if (!matrices)
        return reader->file->error->code == MARI_ERROR_CORRUPT; /* the clips do without */
    int count = mari_gltf_count(skin, "joints"), top = MARI_NONE, top_place = 0;
    for (int i = 0; i < count; i++) {
        int joint = mari_gltf_joint(reader->file, mari_gltf_item(skin, "joints", i));
        if (joint == MARI_NONE || (top != MARI_NONE && joint >= top)) continue;
        top = joint;
        top_place = i;
    }
    if (top == MARI_NONE) return true;
    mari_mat34 model_from_mesh = find_model_from_mesh(reader, index, top, matrices[top_place]);
    for (int i = 0; i < count; i++) {
        int joint = mari_gltf_joint(reader->file, mari_gltf_item(skin, "joints", i));
        if (joint == MARI_NONE || reader->skin_sizes[joint] >= count ||
            mari_mat34_determinant(matrices[i]) == 0.0f)
            continue;
        reader->skin_sizes[joint] = count;
        reader->joints[joint] = (mari_bound_joint){
            true, mari_mat34_mul(model_from_mesh, mari_mat34_inverse(matrices[i]))};
        reader->any = true;
    }
    return true;
}

bool mari_gltf_read_bind_pose(mari_motion *motion, mari_gltf_file *file)
{
    int skin_count = mari_gltf_count(file->root, "skins"), count = file->node_count;
    if (skin_count == 0) return true;
    bind_reader reader = {.file = file,
                          .skeleton = motion->skeleton,
                          .joints = MARI_NEW(&file->scratch, mari_bound_joint, count),
                          .skin_sizes = MARI_NEW(&file->scratch, int, count),
                          .mesh_joints = MARI_NEW(&file->scratch, int, skin_count)};
    if (!mari_arena_check(&file->scratch, file->error)) return false;
    for (int joint = 0; joint < count; joint++) {
        int skin = mari_json_int(mari_gltf_node(file, joint), "skin", MARI_NONE);
        if (skin >= 0 && skin < skin_count) reader.mesh_joints[skin] = 1 + joint;
    }
    for (int skin = 0; skin < skin_count; skin++) {
        if (!place_skin(&reader, skin)) return false;
    }
    return !reader.any ||
           mari_motion_set_bind_pose(motion, reader.joints, &file->options->observer, file->error);
}
