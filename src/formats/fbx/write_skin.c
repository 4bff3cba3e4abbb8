/* Skin weights and the bind pose.
 *
 * Most importers take a bone's inverse bind matrix from its world matrix in the cluster, and assume
 * that the mesh lies where the bones were. So the vertices are moved onto the resting skeleton, and
 * each bone's matrix follows from its own inverse bind, which is exact whatever pose was bound. */
#include "formats/fbx/writer.h"

static void put_matrix(fbx_encoder *encoder, const char *name, mari_mat34 matrix)
{
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            fbx_gather_double(encoder,
                              matrix.m[row][column] * (column == 3 ? FBX_UNITS_PER_METRE : 1.0));
        }
        fbx_gather_double(encoder, column == 3);
    }
    mari_fbx_put_array(encoder, name, 'd');
}

/* By the mesh's bone nearest to the root. */
mari_mat34 mari_fbx_world_from_mesh(const fbx_writer *writer, const mari_mesh *mesh)
{
    const mari_avatar *avatar = writer->avatar;
    const mari_bind *top = &avatar->binds[mesh->binds[0]];
    for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
        const mari_bind *bind = &avatar->binds[mesh->binds[i]];
        if (mesh->weights[i] > 0.0f && bind->joint < top->joint) top = bind;
    }
    return mari_mat34_mul(
        mari_mat34_from_transform(writer->root_rest),
        mari_mat34_mul(avatar->skeleton->rest_model[top->joint], top->joint_from_mesh));
}

/* `first` and `next` chain the influences of this bind, each counted from 1. */
static int64_t write_cluster(fbx_writer *writer, const mari_mesh *mesh, int first, const int *next,
                             mari_mat34 world_from_joint)
{
    fbx_encoder *e = &writer->encoder;
    int64_t id = mari_fbx_open_object(writer, FBX_KIND_SUBDEFORMER, "", "Cluster");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_put(e, "UserData", "SS", "", "");
    for (int i = first; i; i = next[i - 1]) fbx_gather_int(e, (i - 1) / mesh->influence_count);
    mari_fbx_put_array(e, "Indexes", 'i');
    for (int i = first; i; i = next[i - 1]) fbx_gather_double(e, mesh->weights[i - 1]);
    mari_fbx_put_array(e, "Weights", 'd');
    put_matrix(e, "Transform", mari_mat34_inverse(world_from_joint));
    put_matrix(e, "TransformLink", world_from_joint);
    mari_fbx_close(e);
    return id;
}

void mari_fbx_write_skin(fbx_writer *writer, const mari_mesh *mesh, int64_t geometry,
                         mari_mat34 world_from_mesh)
{
    const mari_avatar *avatar = writer->avatar;
    int influences = mesh->vertex_count * mesh->influence_count;
    int *first = MARI_NEW(&writer->arena, int, avatar->bind_count),
        *next = MARI_NEW(&writer->arena, int, influences);
    if (!first || !next) return;
    for (int i = influences - 1; i >= 0; i--) {
        if (!(mesh->weights[i] > 0.0f)) continue;
        next[i] = first[mesh->binds[i]];
        first[mesh->binds[i]] = i + 1;
    }

    int64_t skin = mari_fbx_open_object(writer, FBX_KIND_DEFORMER, "", "Skin");
    mari_fbx_put(&writer->encoder, "Version", "I", 101);
    mari_fbx_put(&writer->encoder, "Link_DeformAcuracy", "D", 50.0);
    mari_fbx_close(&writer->encoder);
    mari_fbx_connect(writer, skin, geometry, NULL);
    for (int i = 0; i < avatar->bind_count; i++) {
        if (!first[i]) continue;
        fbx_bone *bone = &writer->bones[avatar->binds[i].joint];
        mari_mat34 bound =
            mari_mat34_mul(world_from_mesh, mari_mat34_inverse(avatar->binds[i].joint_from_mesh));
        bound = mari_fbx_unscale_world(writer, avatar->binds[i].joint, bound);
        if (!bone->is_bound) bone->bound = bound;
        bone->is_bound = true;
        int64_t cluster = write_cluster(writer, mesh, first[i], next, bound);
        mari_fbx_connect(writer, cluster, skin, NULL);
        mari_fbx_connect(writer, bone->id, cluster, NULL);
    }
}

static void put_pose_node(fbx_encoder *encoder, int64_t id, mari_mat34 world)
{
    if (!id) return;
    mari_fbx_open(encoder, "PoseNode", "");
    mari_fbx_put(encoder, "Node", "L", id);
    put_matrix(encoder, "Matrix", world);
    mari_fbx_close(encoder);
}

/* Unreal rejects a bind pose that lacks a mesh, or any ancestor of a bone. */
void mari_fbx_write_bind_pose(fbx_writer *writer)
{
    fbx_encoder *e = &writer->encoder;
    mari_fbx_open_object(writer, FBX_KIND_POSE, "BindPose", "BindPose");
    mari_fbx_put(e, "Type", "S", "BindPose");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_put(e, "NbPoseNodes", "I", writer->counts[FBX_KIND_MODEL]);
    for (int m = 0; m < writer->avatar->mesh_count; m++)
        put_pose_node(e, writer->mesh_ids[m], mari_mat34_identity());
    for (int joint = 0; joint <= writer->root; joint++)
        put_pose_node(e, writer->bones[joint].id, writer->bones[joint].bound);
    mari_fbx_close(e);
}
