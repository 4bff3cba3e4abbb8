/* An FBX scene as an avatar: its rest pose, the meshes that it shows, and their skins. */
#include "formats/fbx/read_avatar.h"

#include "base/text.h"
#include "formats/fbx/pose.h"
#include "formats/fbx/read.h"
#include "math/geometry.h"

static mari_mat34 scaling(mari_vec3 scale)
{
    return (mari_mat34){{{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}}};
}

static bool is_usable(mari_mat34 matrix)
{
    bool usable = true;
    for (int column = 0; column < 4; column++)
        usable &= mari_vec3_is_in_reach(mari_mat34_column(matrix, column));
    return usable;
}

static bool can_invert(mari_mat34 matrix)
{
    return fabsf(mari_mat34_determinant(matrix)) > 1e-30f && is_usable(mari_mat34_inverse(matrix));
}

static bool find_handed_scales(fbx_avatar_reader *reader)
{
    const fbx_scene *scene = reader->scene;
    mari_arena *arena = reader->document->arena;
    fbx_pose pose = {scene, MARI_NEW(arena, fbx_node_state, scene->node_count), 0};
    mari_mat34 *matrices = MARI_NEW(arena, mari_mat34, scene->node_count);
    if (!pose.nodes || !matrices) return mari_arena_fail(arena, reader->document->error);
    mari_fbx_pose_prepare(&pose);
    for (int joint = 0; joint < scene->node_count; joint++) {
        matrices[joint] = scene->nodes[joint].hands_scale ? scaling(pose.nodes[joint].scale.whole)
                                                          : mari_mat34_identity();
    }
    reader->joint_from_node = matrices;
    return true;
}

/* The static pose is often just a frame of the clip, so bones rest as they were bound. The groups
 * above them stay as they are, since a rig may be turned or scaled as a whole after binding. */
static bool make_rest_pose(fbx_avatar_reader *reader, const mari_skeleton *posed)
{
    const fbx_scene *scene = reader->scene;
    fbx_document *document = reader->document;
    int count = scene->node_count;
    mari_bound_joint *bound = mari_fbx_read_bound_joints(scene);
    if (!bound) return false;
    mari_transform *rest = MARI_COPY(document->arena, mari_transform, posed->rest, count);
    if (!rest) return mari_arena_fail(document->arena, document->error);
    for (int joint = 0; joint < count; joint++) {
        int parent = posed->parents[joint];
        mari_mat34 above = parent == MARI_NONE ? mari_mat34_identity() : bound[parent].model;
        mari_mat34 model =
            mari_mat34_mul(bound[joint].model, mari_mat34_inverse(reader->joint_from_node[joint]));
        if (!bound[joint].known || !can_invert(model) || !can_invert(above)) {
            bound[joint].model = mari_mat34_mul(above, mari_mat34_from_transform(rest[joint]));
            continue;
        }
        bound[joint].model = model;
        const fbx_object *node = scene->nodes[joint].object;
        bool is_limb = fbx_is_a(node, FBX_MODEL, "LimbNode") || fbx_is_a(node, FBX_MODEL, "Limb");
        if (is_limb) mari_rest_as_bound(&rest[joint], model, above);
    }
    mari_skeleton_desc desc = {count, posed->parents, rest, posed->names};
    const mari_skeleton *made = reader->avatar->skeleton =
        mari_skeleton_create(&desc, &document->options->allocator, document->error);
    for (int joint = 0; made && joint < count; joint++) {
        if (is_usable(made->rest_model[joint])) continue;
        return mari_fail(
            document->error, MARI_ERROR_CORRUPT,
            "node \"%s\" is too far from the origin, or is too large; export the file again",
            made->names[joint]);
    }
    return made;
}

static bool add_bind(fbx_avatar_reader *reader, mari_bind bind)
{
    mari_avatar *avatar = reader->avatar;
    mari_error *error = reader->document->error;
    if (!is_usable(bind.joint_from_mesh)) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "the bind matrix of node \"%s\" is damaged; export the file again",
                         avatar->skeleton->names[bind.joint]);
    }
    return mari_avatar_add_bind(avatar, &reader->bind_capacity, bind, error);
}

/* From a geometry's points to the space of the node that shows it, in metres. The geometric
 * transform moves a node's own mesh, and none of its children. */
static mari_mat34 node_from_file(const fbx_scene *scene, const fbx_object *model)
{
    double move[3] = {0}, degrees[3] = {0}, size[3] = {1, 1, 1};
    mari_fbx_vector_setting(move, scene, model, "GeometricTranslation");
    mari_fbx_vector_setting(degrees, scene, model, "GeometricRotation");
    mari_fbx_vector_setting(size, scene, model, "GeometricScaling");
    mari_transform geometric = {{(float)move[0], (float)move[1], (float)move[2]},
                                mari_quat_from_euler(degrees, FBX_ORDER_XYZ),
                                {(float)size[0], (float)size[1], (float)size[2]}};
    float unit = scene->metres_per_unit;
    return mari_mat34_mul(scaling((mari_vec3){scene->left_handed ? -unit : unit, unit, unit}),
                          mari_mat34_from_transform(geometric));
}

typedef struct skin_reader {
    fbx_avatar_reader *reader;
    fbx_mesh *mesh;
    int first_bind, capacity;
    mari_point_weight *weights;
    bool *weighted; /* for each point */
} skin_reader;

/* A cluster's Transform takes the mesh's node to the bone. Without one, the mesh is taken to have
 * been bound where it lies. */
static bool read_inverse_bind(mari_bind *bind, const skin_reader *skin, const fbx_record *cluster)
{
    const fbx_avatar_reader *reader = skin->reader;
    fbx_document *document = reader->document;
    fbx_array numbers;
    if (!mari_fbx_array(&numbers, document, document->arena, cluster, "Transform", FBX_FINITE))
        return false;
    int node = skin->mesh->model->joint;
    const mari_mat34 *rest = reader->avatar->skeleton->rest_model;
    bind->joint_from_mesh =
        numbers.count == 16
            ? mari_mat34_mul(reader->joint_from_node[bind->joint],
                             mari_fbx_convert_matrix(reader->scene, numbers.numbers))
            : mari_mat34_mul(mari_mat34_inverse(rest[bind->joint]),
                             mari_mat34_mul(rest[node], reader->joint_from_node[node]));
    return true;
}

static bool read_cluster(skin_reader *skin, const fbx_object *cluster)
{
    fbx_document *document = skin->reader->document;
    mari_polygons *polygons = &skin->mesh->polygons;
    const fbx_link *bone = cluster->first;
    while (bone && bone->source->kind != FBX_MODEL) bone = bone->next;
    if (!bone) return true;
    fbx_array points, weights;
    const fbx_record *record = cluster->record;
    if (!mari_fbx_array(&points, document, document->arena, record, "Indexes", FBX_FINITE) ||
        !mari_fbx_array(&weights, document, document->arena, record, "Weights", FBX_MAYBE_LOST))
        return false;
    int before = polygons->weight_count;
    for (int i = 0; i < mari_min_int(points.count, weights.count); i++) {
        double point = points.numbers[i], weight = weights.numbers[i];
        if (point < 0 || point >= polygons->point_count || !(weight > 1e-12 && weight < 1e9))
            continue;
        skin->weights = mari_arena_grow(document->arena, skin->weights, polygons->weight_count,
                                        &skin->capacity, sizeof *skin->weights);
        if (!skin->weights) return mari_arena_fail(document->arena, document->error);
        skin->weights[polygons->weight_count++] =
            (mari_point_weight){(int)point, skin->reader->avatar->bind_count, (float)weight};
        skin->weighted[(int)point] = true;
    }
    mari_bind bind = {.joint = bone->source->joint};
    return polygons->weight_count == before ||
           (read_inverse_bind(&bind, skin, record) && add_bind(skin->reader, bind));
}

/* A point without weight stays with the mesh's node, as in the programs that write FBX. */
static bool bind_unweighted(const skin_reader *skin)
{
    fbx_avatar_reader *reader = skin->reader;
    mari_polygons *polygons = &skin->mesh->polygons;
    const fbx_object *model = skin->mesh->model;
    bool any = false;
    for (int i = 0; i < polygons->corner_count; i++) any |= !skin->weighted[polygons->corners[i]];
    polygons->spare_bind = any ? reader->avatar->bind_count : skin->first_bind;
    if (!any) return true;
    mari_warn(&reader->document->options->observer,
              "some vertices of \"%s\" have no weight, so they follow no bone", model->name);
    return add_bind(reader, (mari_bind){model->joint, reader->joint_from_node[model->joint]});
}

/* Leaves the mesh rigid when no skin gives it a weight. Otherwise its points go to where they are
 * at rest, in metres, whatever space the file kept them in. */
static bool read_skin(mari_mesh *made, fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_avatar *avatar = reader->avatar;
    mari_arena *arena = reader->document->arena;
    skin_reader skin = {reader, mesh, avatar->bind_count,
                        .weighted = MARI_NEW(arena, bool, mesh->polygons.point_count)};
    if (!skin.weighted) return mari_arena_fail(arena, reader->document->error);
    const fbx_link *owner = mesh->geometry->first;
    while (owner && !fbx_is_a(owner->source, FBX_DEFORMER, "Skin")) owner = owner->next;
    for (const fbx_link *link = owner ? owner->source->first : NULL; link; link = link->next) {
        if (link->source->kind == FBX_DEFORMER && !read_cluster(&skin, link->source)) return false;
    }
    if (!mesh->polygons.weight_count) return true;
    mesh->polygons.weights = skin.weights;
    if (!bind_unweighted(&skin)) return false;

    mari_bind *binds = avatar->binds + skin.first_bind;
    int count = avatar->bind_count - skin.first_bind;
    made->skin = avatar->skin_count++;
    avatar->skins[made->skin] = (mari_bind_range){made->name, skin.first_bind, count};
    mari_mat34 model_from_node =
        mari_mat34_mul(avatar->skeleton->rest_model[binds->joint], binds->joint_from_mesh);
    if (!can_invert(model_from_node)) return true;
    mari_mat34 node_from_model = mari_mat34_inverse(model_from_node);
    for (int i = 0; i < count; i++)
        binds[i].joint_from_mesh = mari_mat34_mul(binds[i].joint_from_mesh, node_from_model);
    mesh->mesh_from_file = mari_mat34_mul(model_from_node, mesh->mesh_from_file);
    return true;
}

static bool has_triangle(const mari_polygons *polygons)
{
    for (int i = 0; i < polygons->polygon_count; i++)
        if (polygons->sizes[i] >= 3) return true;
    return false;
}

static bool read_mesh(fbx_avatar_reader *reader, const fbx_object *model,
                      const fbx_object *geometry)
{
    mari_avatar *avatar = reader->avatar;
    fbx_mesh mesh = {model, geometry, .mesh_from_file = node_from_file(reader->scene, model)};
    if (!mari_fbx_read_polygons(&mesh, reader)) return false;
    if (!has_triangle(&mesh.polygons)) return true;
    mari_mesh *made = &avatar->meshes[avatar->mesh_count++];
    *made = (mari_mesh){mari_arena_string(&avatar->arena, model->name), model->joint,
                        .skin = MARI_NONE};
    if (!fbx_has_memory(reader) || !read_skin(made, &mesh, reader)) return false;
    if (made->skin == MARI_NONE) {
        mesh.mesh_from_file =
            mari_mat34_mul(reader->joint_from_node[model->joint], mesh.mesh_from_file);
        mesh.polygons.spare_bind = avatar->bind_count;
        if (!add_bind(reader, (mari_bind){model->joint, mari_mat34_identity()})) return false;
    }
    return mari_fbx_read_surface(&mesh, reader) &&
           mari_mesh_from_polygons(made, avatar, &mesh.polygons, reader->document->options,
                                   reader->document->error);
}

/* Why a node's mesh is no part of the character's look, or NULL. */
static const char *reason_to_leave_out(const fbx_scene *scene, int joint)
{
    static const char *const colliders[] = {"UCX_", "UBX_", "UCP_", "USP_"}; /* Unreal's */
    const fbx_object *model = scene->nodes[joint].object;
    if (mari_fbx_setting(scene, model, "Visibility", 1) == 0) return "is hidden";
    for (int i = 0; i < MARI_COUNT_OF(colliders); i++)
        if (mari_text_starts_with(model->name, colliders[i])) return "is a collision shape";
    for (; model->target; model = model->target) {
        bool is_first = model->joint == model->target->joint + 1;
        if (fbx_is_a(model->target, FBX_MODEL, "LodGroup") && !is_first)
            return "is a lower level of detail";
    }
    return NULL;
}

static bool read_meshes(fbx_avatar_reader *reader)
{
    const fbx_scene *scene = reader->scene;
    mari_avatar *avatar = reader->avatar;
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, scene->node_count);
    avatar->skins = MARI_NEW(&avatar->arena, mari_bind_range, scene->node_count);
    if (!fbx_has_memory(reader)) return false;
    for (int joint = 0; joint < scene->node_count; joint++) {
        const fbx_object *model = scene->nodes[joint].object;
        const fbx_link *link = model->first;
        while (link && !fbx_is_a(link->source, FBX_GEOMETRY, "Mesh")) link = link->next;
        if (!link) continue;
        const char *reason = reason_to_leave_out(scene, joint);
        if (reason) {
            mari_warn(&reader->document->options->observer, "the mesh \"%s\" %s, and was left out",
                      model->name, reason);
        } else if (!read_mesh(reader, model, link->source)) {
            return false;
        }
    }
    mari_avatar_count_meshes(avatar);
    return true;
}

static bool fill_avatar(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    fbx_document document = {.arena = scratch, .options = options, .error = error};
    fbx_scene scene = {.document = &document, .has_surfaces = true};
    fbx_avatar_reader reader = {&scene, &document, avatar, .plain_material = MARI_NONE};
    mari_skeleton *posed = mari_fbx_read_scene(&scene, file);
    bool done = posed && find_handed_scales(&reader) && make_rest_pose(&reader, posed) &&
                mari_fbx_begin_materials(&reader) && read_meshes(&reader);
    mari_skeleton_destroy(posed);
    return done;
}

mari_avatar *mari_avatar_from_fbx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_avatar_read_with(fill_avatar, file, options, error);
}
