/* UsdSkel: the skeleton, its animation, and skinned meshes with their blend shapes. */
#include "asset/names.h"
#include "formats/usd/layer.h"
#include "math/geometry.h"

/* A UsdSkel joint has one bind matrix for all meshes, where glTF has one for each skin. When two
 * disagree, the joint gets a motionless child that carries the second. */
typedef struct usd_joint {
    int source; /* in the avatar's skeleton */
    int next;   /* another that stands for the same one, or MARI_NONE */
    bool bound;
    mari_mat34 model_from_joint; /* when bound */
} usd_joint;

typedef struct usd_rig {
    mari_usd_layer *layer;
    int joint_count, capacity;
    usd_joint *joints;
    uint32_t **mesh_joints; /* for each mesh, one for each of its influences */
    const char **names, **paths, **morph_ids;
    int animated_count;
    int *animated;
} usd_rig;

/* Places the mesh so that a usual skin's joints are bound where they rest. */
static mari_mat34 model_from_mesh(const mari_avatar *avatar, const mari_mesh *mesh)
{
    mari_mat34 placed = mari_avatar_model_from_mesh(avatar, mesh);
    return fabsf(mari_mat34_determinant(placed)) > 1e-15f ? placed : mari_mat34_identity();
}

static bool same_matrix(mari_mat34 a, mari_mat34 b)
{
    for (int column = 0; column < 4; column++) {
        mari_vec3 own = mari_mat34_column(a, column);
        float size = column < 3 ? mari_vec3_length(own) : 1.0f;
        if (mari_vec3_distance(own, mari_mat34_column(b, column)) > 2e-5f * size) return false;
    }
    return true;
}

static int joint_bound_at(usd_rig *rig, int source, mari_mat34 model_from_joint)
{
    int joint = source;
    while (rig->joints[joint].bound) {
        if (same_matrix(rig->joints[joint].model_from_joint, model_from_joint)) return joint;
        if (rig->joints[joint].next == MARI_NONE) {
            usd_joint *grown = mari_arena_grow(rig->layer->arena, rig->joints, rig->joint_count,
                                               &rig->capacity, sizeof *grown);
            if (!grown) return source;
            rig->joints = grown;
            grown[joint].next = rig->joint_count;
            grown[rig->joint_count++] = (usd_joint){.source = source, .next = MARI_NONE};
        }
        joint = rig->joints[joint].next;
    }
    rig->joints[joint].bound = true;
    rig->joints[joint].model_from_joint = model_from_joint;
    return joint;
}

static uint32_t *bind_mesh(usd_rig *rig, const mari_mesh *mesh, int *joint_of_bind)
{
    const mari_avatar *avatar = rig->layer->avatar;
    int count = mesh->vertex_count * mesh->influence_count;
    uint32_t *joints = MARI_NEW(rig->layer->arena, uint32_t, count);
    mari_mat34 placed = model_from_mesh(avatar, mesh);
    for (int bind = 0; bind < avatar->bind_count; bind++) joint_of_bind[bind] = MARI_NONE;
    for (int i = 0; joints && i < count; i++) {
        if (mesh->weights[i] <= 0.0f) continue;
        const mari_bind *bind = &avatar->binds[mesh->binds[i]];
        int *joint = &joint_of_bind[mesh->binds[i]];
        if (*joint == MARI_NONE) {
            *joint =
                joint_bound_at(rig, bind->joint,
                               mari_mat34_mul(placed, mari_mat34_inverse(bind->joint_from_mesh)));
        }
        joints[i] = (uint32_t)*joint;
    }
    return joints;
}

static bool bind_meshes(usd_rig *rig)
{
    const mari_avatar *avatar = rig->layer->avatar;
    mari_arena *arena = rig->layer->arena;
    rig->joint_count = rig->capacity = avatar->skeleton->joint_count;
    rig->joints = MARI_NEW(arena, usd_joint, rig->joint_count);
    rig->mesh_joints = MARI_NEW(arena, uint32_t *, avatar->mesh_count);
    int *joint_of_bind = MARI_NEW(arena, int, avatar->bind_count);
    if (!rig->joints || !rig->mesh_joints || !joint_of_bind) return false;
    for (int joint = 0; joint < rig->joint_count; joint++)
        rig->joints[joint] =
            (usd_joint){joint, MARI_NONE, false, avatar->skeleton->rest_model[joint]};
    for (int m = 0; m < avatar->mesh_count; m++) {
        if (mari_mesh_is_seen(&avatar->meshes[m]))
            rig->mesh_joints[m] = bind_mesh(rig, &avatar->meshes[m], joint_of_bind);
    }
    return arena->failure == MARI_OK;
}

static bool name_joints(usd_rig *rig)
{
    const mari_skeleton *skeleton = rig->layer->avatar->skeleton;
    mari_arena *arena = rig->layer->arena;
    rig->names = MARI_NEW(arena, const char *, rig->joint_count);
    if (!rig->names) return false;
    for (int joint = 0; joint < rig->joint_count; joint++)
        rig->names[joint] = skeleton->names[rig->joints[joint].source];
    rig->paths = mari_usd_identifiers(arena, rig->names, rig->joint_count, "joint");
    rig->names = mari_unique_names(arena, rig->names, rig->joint_count, "joint");
    for (int joint = 0; arena->failure == MARI_OK && joint < rig->joint_count; joint++) {
        int source = rig->joints[joint].source;
        int parent = source == joint ? skeleton->parents[joint] : source;
        if (parent == MARI_NONE) continue;
        rig->paths[joint] =
            mari_arena_format(arena, "%s/%s", rig->paths[parent], rig->paths[joint]);
    }
    return arena->failure == MARI_OK;
}

static bool name_morphs(usd_rig *rig)
{
    const mari_avatar *avatar = rig->layer->avatar;
    const char **names = MARI_NEW(rig->layer->arena, const char *, avatar->morph_count);
    for (const mari_mesh *mesh = avatar->meshes;
         names && mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        for (int i = 0; i < mesh->morph_count; i++)
            names[mesh->first_morph + i] = mesh->morphs[i].name;
    }
    rig->morph_ids = mari_usd_identifiers(rig->layer->arena, names, avatar->morph_count, "shape");
    return rig->morph_ids != NULL;
}

/* The rest stay at `restTransforms`, which are doubles: an animation's scales are only halves. */
static bool find_animated_joints(usd_rig *rig)
{
    const mari_usd_layer *layer = rig->layer;
    const mari_skeleton *skeleton = layer->avatar->skeleton;
    rig->animated = MARI_NEW(layer->arena, int, skeleton->joint_count);
    for (int joint = 0; rig->animated && joint < skeleton->joint_count; joint++) {
        mari_mat34 rest = mari_mat34_from_transform(skeleton->rest[joint]);
        bool moves = false;
        for (int i = 0; i < layer->take_count; i++) {
            for (int frame = 0; !moves && frame < layer->takes[i]->frame_count; frame++) {
                mari_transform local = mari_take_locals(layer->takes[i], frame)[joint];
                moves = !same_matrix(rest, mari_mat34_from_transform(local));
            }
        }
        if (moves) rig->animated[rig->animated_count++] = joint;
    }
    return rig->animated != NULL;
}

typedef struct joint_sampler {
    const usd_rig *rig;
    size_t offset; /* of the part in a mari_transform */
} joint_sampler;

static void sample_joints(mari_buffer *out, const void *context, const mari_take *take, int frame)
{
    const joint_sampler *sampler = context;
    mari_buffer_u8(out, '[');
    for (int i = 0; i < sampler->rig->animated_count; i++) {
        const mari_transform *local = &mari_take_locals(take, frame)[sampler->rig->animated[i]];
        mari_usd_comma(out, i);
        if (sampler->offset == offsetof(mari_transform, rotation)) {
            mari_usd_rotation(out, local->rotation);
        } else {
            mari_usd_tuple(out, (const char *)local + sampler->offset, 3);
        }
    }
    mari_buffer_u8(out, ']');
}

static void sample_morphs(mari_buffer *out, const void *context, const mari_take *take, int frame)
{
    (void)context;
    mari_usd_tuples(out, mari_take_morphs(take, frame), take->avatar->morph_count, 1);
}

static void write_tokens(mari_usd_layer *layer, const char *name, const char *const *texts,
                         int count)
{
    mari_usd_start(layer, "uniform token[] ");
    mari_buffer_format(layer->out, "%s = ", name);
    mari_usd_strings(layer->out, texts, count);
    mari_buffer_u8(layer->out, '\n');
}

static void write_joint_animation(const usd_rig *rig)
{
    mari_usd_layer *layer = rig->layer;
    const char **paths = MARI_NEW(layer->arena, const char *, rig->animated_count);
    if (!paths) return;
    for (int i = 0; i < rig->animated_count; i++) paths[i] = rig->paths[rig->animated[i]];
    write_tokens(layer, "joints", paths, rig->animated_count);
    mari_usd_samples(layer, "float3[] translations", sample_joints,
                     &(joint_sampler){rig, offsetof(mari_transform, translation)});
    mari_usd_samples(layer, "quatf[] rotations", sample_joints,
                     &(joint_sampler){rig, offsetof(mari_transform, rotation)});
    mari_usd_samples(layer, "half3[] scales", sample_joints,
                     &(joint_sampler){rig, offsetof(mari_transform, scale)});
}

static void write_morph_animation(const usd_rig *rig)
{
    mari_usd_layer *layer = rig->layer;
    int count = layer->avatar->morph_count;
    float *defaults = MARI_NEW(layer->arena, float, count);
    if (!defaults) return;
    mari_avatar_default_morphs(defaults, layer->avatar);
    write_tokens(layer, "blendShapes", rig->morph_ids, count);
    mari_usd_start(layer, "float[] blendShapeWeights = ");
    mari_usd_tuples(layer->out, defaults, count, 1);
    mari_buffer_u8(layer->out, '\n');
    if (layer->take_count)
        mari_usd_samples(layer, "float[] blendShapeWeights", sample_morphs, NULL);
}

static void write_matrices(const usd_rig *rig, bool bind)
{
    const mari_transform *rest = rig->layer->avatar->skeleton->rest;
    mari_buffer *out = rig->layer->out;
    mari_usd_start(rig->layer, bind ? "uniform matrix4d[] bindTransforms = ["
                                    : "uniform matrix4d[] restTransforms = [");
    for (int joint = 0; joint < rig->joint_count; joint++) {
        const usd_joint *own = &rig->joints[joint];
        mari_transform local = own->source == joint ? rest[joint] : mari_transform_identity();
        mari_usd_comma(out, joint);
        mari_usd_matrix(out, bind ? own->model_from_joint : mari_mat34_from_transform(local));
    }
    mari_buffer_text(out, "]\n");
}

static void write_skeleton(const usd_rig *rig)
{
    mari_usd_layer *layer = rig->layer;
    mari_usd_open(layer, "Skeleton", "Skeleton", NULL, "\"SkelBindingAPI\"");
    write_tokens(layer, "joints", rig->paths, rig->joint_count);
    write_tokens(layer, "jointNames", rig->names, rig->joint_count);
    write_matrices(rig, true);
    write_matrices(rig, false);
    if (rig->animated_count || layer->avatar->morph_count) {
        mari_usd_line(layer, "rel skel:animationSource = </Avatar/Skeleton/Animation>");
        mari_usd_open(layer, "SkelAnimation", "Animation", NULL, NULL);
        if (rig->animated_count) write_joint_animation(rig);
        if (layer->avatar->morph_count) write_morph_animation(rig);
        mari_usd_close(layer);
    }
    mari_usd_close(layer);
}

static void write_vectors(mari_usd_layer *layer, const char *start, const mari_vec3 *vectors,
                          int count)
{
    mari_usd_start(layer, start);
    mari_usd_tuples(layer->out, vectors, count, 3);
    mari_buffer_u8(layer->out, '\n');
}

static void write_blend_shape(mari_usd_layer *layer, mari_morph_target morph, const char *id)
{
    /* With no indices, the offsets would have to cover every point. */
    uint32_t first = 0;
    mari_vec3 zero = MARI_VEC3_ZERO;
    if (morph.delta_count == 0)
        morph = (mari_morph_target){morph.name, 0.0f, 1, &first, &zero, NULL};
    mari_usd_open(layer, "BlendShape", id, morph.name, NULL);
    mari_usd_start(layer, "uniform int[] pointIndices = ");
    mari_usd_indices(layer->out, morph.vertices, morph.delta_count);
    mari_buffer_u8(layer->out, '\n');
    write_vectors(layer, "uniform vector3f[] offsets = ", morph.position_deltas, morph.delta_count);
    if (morph.normal_deltas) {
        write_vectors(layer, "uniform vector3f[] normalOffsets = ", morph.normal_deltas,
                      morph.delta_count);
    }
    mari_usd_close(layer);
}

static void write_blend_shapes(const usd_rig *rig, int m)
{
    mari_usd_layer *layer = rig->layer;
    const mari_mesh *mesh = &layer->avatar->meshes[m];
    const char **ids = rig->morph_ids + mesh->first_morph;
    write_tokens(layer, "skel:blendShapes", ids, mesh->morph_count);
    mari_usd_line(layer, "rel skel:blendShapeTargets = [");
    for (int i = 0; i < mesh->morph_count; i++)
        mari_usd_line(layer, "    </Avatar/Meshes/%s/Shapes/%s>,", layer->mesh_ids[m], ids[i]);
    mari_usd_line(layer, "]");
    mari_usd_open(layer, "Scope", "Shapes", NULL, NULL);
    for (int i = 0; i < mesh->morph_count; i++) write_blend_shape(layer, mesh->morphs[i], ids[i]);
    mari_usd_close(layer);
}

static void end_influences(mari_buffer *out, const mari_mesh *mesh)
{
    mari_buffer_format(out, " (elementSize = %d; interpolation = \"vertex\")\n",
                       mesh->influence_count);
}

static void write_skinned_mesh(const usd_rig *rig, int m)
{
    mari_usd_layer *layer = rig->layer;
    const mari_mesh *mesh = &layer->avatar->meshes[m];
    int influences = mesh->vertex_count * mesh->influence_count;
    mari_usd_open_mesh(layer, m, "\"MaterialBindingAPI\", \"SkelBindingAPI\"");
    mari_usd_start(layer, "float3[] extent = ");
    mari_usd_extent(layer->out, mesh->positions, mesh->vertex_count);
    mari_buffer_u8(layer->out, '\n');
    write_vectors(layer, "point3f[] points = ", mesh->positions, mesh->vertex_count);
    write_vectors(layer, "normal3f[] normals = ", mesh->normals, mesh->vertex_count);
    mari_usd_line(layer, "rel skel:skeleton = </Avatar/Skeleton>");
    mari_usd_start(layer, "matrix4d primvars:skel:geomBindTransform = ");
    mari_usd_matrix(layer->out, model_from_mesh(layer->avatar, mesh));
    mari_buffer_u8(layer->out, '\n');
    mari_usd_start(layer, "int[] primvars:skel:jointIndices = ");
    mari_usd_indices(layer->out, rig->mesh_joints[m], influences);
    end_influences(layer->out, mesh);
    mari_usd_start(layer, "float[] primvars:skel:jointWeights = ");
    mari_usd_tuples(layer->out, mesh->weights, influences, 1);
    end_influences(layer->out, mesh);
    if (mesh->morph_count) write_blend_shapes(rig, m);
    mari_usd_close(layer);
}

void mari_usd_write_character(mari_usd_layer *layer)
{
    usd_rig rig = {.layer = layer};
    if (!bind_meshes(&rig) || !name_joints(&rig) || !name_morphs(&rig) ||
        !find_animated_joints(&rig))
        return;
    write_skeleton(&rig);
    if (layer->options->content == MARI_EXPORT_ANIMATION_ONLY) return;
    mari_usd_open(layer, "Xform", "Meshes", NULL, NULL);
    for (int m = 0; m < layer->avatar->mesh_count; m++)
        if (rig.mesh_joints[m]) write_skinned_mesh(&rig, m);
    mari_usd_close(layer);
}
