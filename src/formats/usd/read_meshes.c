/* Mesh prims: their polygons, primvars, materials and skins. */
#include "asset/polygons.h"
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

/* Meshes share a skin when they lie alike on one Skeleton. */
typedef struct skin_key {
    int skeleton;
    mari_mat34 bound_from_mesh;
} skin_key;

typedef struct mesh_reader {
    const mari_usd_scene *scene;
    const mari_usd_document *document;
    mari_avatar *avatar;
    mari_usd_materials materials;
    skin_key *skins;
    int bind_capacity;

    int prim; /* and what follows is about this one */
    mari_polygons polygons;
    const char *uv_names[2];
} mesh_reader;

static bool is_index(double number, int count)
{
    return number >= 0.0 && number < count;
}

static bool read_polygons(mesh_reader *r)
{
    const mari_usd_scene *scene = r->scene;
    mari_usd_data points = mari_usd_attribute(r->document, r->prim, "points");
    mari_usd_data sizes = mari_usd_attribute(r->document, r->prim, "faceVertexCounts");
    mari_usd_data corners = mari_usd_attribute(r->document, r->prim, "faceVertexIndices");
    const char *winding =
        mari_usd_text_or(mari_usd_attribute(r->document, r->prim, "orientation"), "");
    int point_count = points.number_count / 3, left = corners.number_count;
    mari_vec3 *places = MARI_NEW(scene->scratch, mari_vec3, point_count);
    int *own_sizes = MARI_NEW(scene->scratch, int, sizes.number_count);
    int *own_corners = MARI_NEW(scene->scratch, int, corners.number_count);
    if (!places || !own_sizes || !own_corners) return false;
    if (points.unreal) return mari_usd_refuse(scene, r->prim, "points");
    for (int i = 0; i < point_count; i++)
        places[i] = mari_usd_vector_at(points.numbers + 3 * (size_t)i, scene->metres_per_unit);
    for (int i = 0; i < sizes.number_count; i++) {
        if (!is_index(sizes.numbers[i], left + 1))
            return mari_usd_refuse(scene, r->prim, "faceVertexCounts");
        left -= own_sizes[i] = (int)sizes.numbers[i];
    }
    for (int i = 0; i < corners.number_count; i++) {
        if (left || !is_index(corners.numbers[i], point_count))
            return mari_usd_refuse(scene, r->prim, "faceVertexIndices");
        own_corners[i] = (int)corners.numbers[i];
    }
    r->polygons = (mari_polygons){point_count,
                                  places,
                                  sizes.number_count,
                                  own_sizes,
                                  .clockwise = !strcmp(winding, "leftHanded"),
                                  .corner_count = corners.number_count,
                                  .corners = own_corners};
    return true;
}

/* MARI_NONE on failure. */
static int bind_material(mesh_reader *r, int holder)
{
    int prim = mari_usd_bound(r->scene, holder, "material:binding:preview", "Material");
    if (prim == MARI_NONE) prim = mari_usd_bound(r->scene, holder, "material:binding", "Material");
    if (prim == MARI_NONE) prim = 0;
    int material = mari_usd_use_material(&r->materials, prim);
    if (material == MARI_NONE) return MARI_NONE;
    for (int set = 0; set < 2; set++)
        if (!r->uv_names[set]) r->uv_names[set] = r->materials.uv_names[prim][set];
    r->avatar->materials[material].double_sided |=
        mari_usd_number_or(mari_usd_attribute(r->document, r->prim, "doubleSided"), 0.0) != 0.0;
    return material;
}

/* `faces` counts materials from 1. */
static bool bind_subset(int *faces, mesh_reader *r, int subset)
{
    mari_usd_data indices = mari_usd_attribute(r->document, subset, "indices");
    const char *kind =
        mari_usd_text_or(mari_usd_attribute(r->document, subset, "elementType"), "face");
    if (strcmp(kind, "face") != 0 ||
        mari_usd_holder(r->scene, subset, "material:binding", "targetPaths") != subset)
        return true;
    int material = bind_material(r, subset);
    for (int i = 0; material != MARI_NONE && i < indices.number_count; i++) {
        if (!is_index(indices.numbers[i], r->polygons.polygon_count))
            return mari_usd_refuse(r->scene, subset, "indices");
        faces[(int)indices.numbers[i]] = material + 1;
    }
    return material != MARI_NONE;
}

static bool read_face_materials(mesh_reader *r)
{
    const mari_usd_document *document = r->document;
    int *faces = MARI_NEW(r->scene->scratch, int, r->polygons.polygon_count), own = MARI_NONE;
    if (!faces) return false;
    r->uv_names[0] = r->uv_names[1] = NULL;
    for (int at = mari_usd_seek(document, r->prim, "", "");
         at < document->field_count && document->fields[at].prim == r->prim; at++) {
        int child = document->fields[at].child;
        if (mari_usd_is(r->scene, child, "GeomSubset") && !bind_subset(faces, r, child))
            return false;
    }
    for (int i = 0; i < r->polygons.polygon_count; i++) {
        if (!faces[i] && own == MARI_NONE) own = bind_material(r, r->prim);
        faces[i] = faces[i] ? faces[i] - 1 : own;
        if (faces[i] == MARI_NONE) return false;
    }
    r->polygons.materials = faces;
    return true;
}

/* A value for each corner, `stride` floats apart with ones in any gap. NULL when there is none that
 * can be used. */
static void *read_primvar(const mesh_reader *r, const char *name, int width, int stride)
{
    const mari_polygons *polygons = &r->polygons;
    mari_arena *scratch = r->scene->scratch;
    mari_usd_data values = mari_usd_attribute(r->document, r->prim, name);
    if (!values.present) return NULL;
    mari_usd_data indices =
        mari_usd_attribute(r->document, r->prim, mari_arena_format(scratch, "%s:indices", name));
    const char *scope = mari_usd_text_or(mari_usd_find(r->document, r->prim, name, "interpolation"),
                                         strcmp(name, "normals") ? "constant" : "vertex");
    bool by_corner = !strcmp(scope, "faceVarying"), by_face = !strcmp(scope, "uniform");
    bool by_point = !strcmp(scope, "vertex") || !strcmp(scope, "varying");
    float *out =
        mari_arena_alloc(scratch, (size_t)polygons->corner_count, (size_t)stride * sizeof *out);
    float *next = out;
    for (int face = 0, corner = 0; out && face < polygons->polygon_count; face++) {
        for (int end = corner + polygons->sizes[face]; corner < end; corner++) {
            int at = by_corner ? corner : by_face ? face : by_point ? polygons->corners[corner] : 0;
            double index = !indices.present            ? at
                           : at < indices.number_count ? indices.numbers[at]
                                                       : -1;
            if (values.unreal || !is_index(index, values.number_count / width)) {
                mari_warn(&r->scene->options.observer,
                          "\"%s\" of the mesh \"%s\" is damaged, and was left out", name,
                          r->document->prims[r->prim].name);
                return NULL;
            }
            for (int i = 0; i < stride; i++)
                *next++ = i < width ? (float)values.numbers[(int)index * width + i] : 1.0f;
        }
    }
    return out;
}

static const char *any_uv_primvar(const mesh_reader *r)
{
    const mari_usd_document *document = r->document;
    for (int at = mari_usd_seek(document, r->prim, "primvars:", "");
         at < document->field_count && document->fields[at].prim == r->prim; at++) {
        const mari_usd_field *field = &document->fields[at];
        if (!strcmp(field->key, "typeName") &&
            !strcmp(mari_usd_text_or(field->data, ""), "texCoord2f[]"))
            return field->name;
    }
    return NULL;
}

static void read_primvars(mesh_reader *r)
{
    mari_polygons *polygons = &r->polygons;
    polygons->normals = read_primvar(r, "primvars:normals", 3, 3);
    if (!polygons->normals) polygons->normals = read_primvar(r, "normals", 3, 3);
    polygons->colors = read_primvar(r, "primvars:displayColor", 3, 4);
    for (int set = 0; set < 2; set++) {
        const char *name = r->uv_names[set] ? r->uv_names[set] : set ? "st1" : "st";
        name = mari_arena_format(r->scene->scratch, "primvars:%s", name);
        if (!set && !mari_usd_attribute(r->document, r->prim, name).present)
            name = any_uv_primvar(r);
        mari_vec2 *uvs = read_primvar(r, name, 2, 2);
        for (int i = 0; uvs && i < polygons->corner_count; i++) uvs[i].y = 1.0f - uvs[i].y;
        polygons->uvs[set] = uvs;
    }
}

/* USD shows display colours only where no material does. In our own files they tint it. */
static void drop_hidden_colors(mesh_reader *r)
{
    if (mari_usd_is_ours(r->scene)) return;
    for (int i = 0; r->polygons.colors && i < r->polygons.polygon_count; i++) {
        const mari_material *material = &r->avatar->materials[r->polygons.materials[i]];
        mari_vec4 color = material->base_color;
        if (material->slots[MARI_SLOT_BASE].texture != MARI_NONE ||
            color.x + color.y + color.z < 3.0f)
            r->polygons.colors = NULL;
    }
}

static bool add_bind(mesh_reader *r, int joint, mari_mat34 joint_from_mesh)
{
    for (int column = 0; column < 4; column++) {
        if (!mari_vec3_is_finite(mari_mat34_column(joint_from_mesh, column)))
            return mari_usd_refuse(r->scene, r->prim, "primvars:skel:geomBindTransform");
    }
    return mari_avatar_add_bind(r->avatar, &r->bind_capacity, (mari_bind){joint, joint_from_mesh},
                                r->scene->error);
}

static mari_usd_data inherited(const mesh_reader *r, const char *name)
{
    return mari_usd_attribute(r->document, mari_usd_holder(r->scene, r->prim, name, "default"),
                              name);
}

static bool choose_skin(mari_mesh *mesh, mesh_reader *r, int skeleton)
{
    const mari_usd_scene *scene = r->scene;
    mari_avatar *avatar = r->avatar;
    mari_usd_data placed = inherited(r, "primvars:skel:geomBindTransform");
    mari_bind own = {skeleton, mari_mat34_identity()};
    if (placed.number_count == 16) own.joint_from_mesh = mari_usd_matrix_at(scene, placed.numbers);
    for (mesh->skin = 0; mesh->skin < avatar->skin_count; mesh->skin++) {
        const skin_key *key = &r->skins[mesh->skin];
        if (mari_bind_same(&own, &(mari_bind){key->skeleton, key->bound_from_mesh})) return true;
    }
    const mari_usd_rig *rig = &scene->nodes[skeleton].rig;
    mari_usd_data bound = mari_usd_attribute(r->document, skeleton, "bindTransforms");
    if (bound.unreal || bound.number_count / 16 != rig->joint_count || !rig->joint_count)
        return mari_usd_refuse(scene, skeleton, "bindTransforms");
    r->skins[avatar->skin_count] = (skin_key){skeleton, own.joint_from_mesh};
    avatar->skins[avatar->skin_count++] =
        (mari_bind_range){mesh->name, avatar->bind_count, rig->joint_count};
    for (int i = 0; i < rig->joint_count; i++) {
        mari_mat34 inverse =
            mari_mat34_inverse(mari_usd_matrix_at(scene, bound.numbers + 16 * (size_t)i));
        if (!add_bind(r, rig->first_joint + i, mari_mat34_mul(inverse, own.joint_from_mesh)))
            return false;
    }
    return true;
}

/* A mesh may number the joints by a list of its own. Constant weights hold for every point. */
static bool read_weights(mesh_reader *r, const mari_usd_rig *rig, int first_bind)
{
    static const char name[] = "primvars:skel:jointIndices";
    const mari_usd_scene *scene = r->scene;
    int holder = mari_usd_holder(scene, r->prim, name, "default"), points = r->polygons.point_count;
    mari_usd_data joints = inherited(r, name), own_order = inherited(r, "skel:joints");
    mari_usd_data weights = inherited(r, "primvars:skel:jointWeights");
    double size = mari_usd_number_or(mari_usd_find(r->document, holder, name, "elementSize"), 1.0);
    bool constant = joints.number_count == size;
    if (size < 1.0 || !is_index(size * points, INT32_MAX) || weights.unreal ||
        weights.number_count != joints.number_count ||
        (!constant && joints.number_count != size * points))
        return mari_usd_refuse(scene, r->prim, "primvars:skel:jointWeights");
    int each = points ? (int)size : 0;
    mari_point_weight *list = MARI_NEW(scene->scratch, mari_point_weight, each * points);
    for (int i = 0; list && i < each * points; i++) {
        int at = constant ? i % each : i;
        if (!(weights.numbers[at] > 0.0)) continue;
        if (!is_index(joints.numbers[at],
                      own_order.present ? own_order.text_count : rig->joint_count))
            return mari_usd_refuse(scene, r->prim, name);
        int joint = (int)joints.numbers[at];
        if (own_order.present) joint = mari_usd_rig_find(rig, own_order.texts[joint]);
        if (joint == MARI_NONE) return mari_usd_refuse(scene, r->prim, "skel:joints");
        list[r->polygons.weight_count++] =
            (mari_point_weight){i / each, first_bind + joint, (float)weights.numbers[at]};
    }
    r->polygons.weights = list;
    r->polygons.spare_bind = first_bind;
    return list != NULL;
}

static bool read_skin(mari_mesh *mesh, mesh_reader *r)
{
    int skeleton = mari_usd_bound(r->scene, r->prim, "skel:skeleton", "Skeleton");
    bool weighted = inherited(r, "primvars:skel:jointIndices").present;
    if (weighted && skeleton != MARI_NONE) {
        return choose_skin(mesh, r, skeleton) &&
               read_weights(r, &r->scene->nodes[skeleton].rig,
                            r->avatar->skins[mesh->skin].first_bind);
    }
    if (weighted) {
        mari_warn(&r->scene->options.observer,
                  "the mesh \"%s\" has weights but is bound to no Skeleton, so it does not bend",
                  mesh->name);
    }
    r->polygons.spare_bind = r->avatar->bind_count;
    return add_bind(r, mesh->joint, mari_mat34_identity());
}

static bool read_mesh(mesh_reader *r)
{
    const mari_usd_scene *scene = r->scene;
    mari_avatar *avatar = r->avatar;
    mari_mesh *mesh = &avatar->meshes[avatar->mesh_count];
    *mesh = (mari_mesh){mari_arena_string(&avatar->arena, mari_usd_display_name(scene, r->prim)),
                        scene->nodes[r->prim].joint, .skin = MARI_NONE};
    if (!mesh->name || !read_polygons(r) || !read_face_materials(r)) return false;
    read_primvars(r);
    drop_hidden_colors(r);
    if (!read_skin(mesh, r) || !mari_usd_read_shapes(&r->polygons, scene, r->prim) ||
        !mari_mesh_from_polygons(mesh, avatar, &r->polygons, &scene->options, scene->error))
        return false;
    avatar->mesh_count += mesh->vertex_count > 0;
    return true;
}

static void warn_of_other_geometry(const mari_usd_scene *scene)
{
    static const char *const kinds[] = {"Sphere",      "Cube",       "Cylinder",      "Cone",
                                        "Capsule",     "Plane",      "Points",        "BasisCurves",
                                        "NurbsCurves", "NurbsPatch", "PointInstancer"};
    for (int kind = 0; kind < MARI_COUNT_OF(kinds); kind++) {
        for (int prim = 0; prim < scene->document.prim_count; prim++) {
            if (scene->nodes[prim].hidden || !mari_usd_is(scene, prim, kinds[kind])) continue;
            mari_warn(&scene->options.observer,
                      "%s prims, such as \"%s\", were left out; convert them to meshes",
                      kinds[kind], scene->document.prims[prim].name);
            break;
        }
    }
}

bool mari_usd_read_meshes(mari_avatar *avatar, const mari_usd_scene *scene)
{
    mesh_reader r = {scene, &scene->document, .avatar = avatar};
    int count = 0;
    for (int prim = 0; prim < r.document->prim_count; prim++)
        count += mari_usd_is(scene, prim, "Mesh");
    mari_mesh *meshes = MARI_NEW(&avatar->arena, mari_mesh, count);
    avatar->skins = MARI_NEW(&avatar->arena, mari_bind_range, count);
    r.skins = MARI_NEW(scene->scratch, skin_key, count);
    if (!mari_usd_begin_materials(&r.materials, scene, avatar)) return false;
    avatar->meshes = meshes;
    for (r.prim = 1; r.prim < r.document->prim_count; r.prim++) {
        if (mari_usd_is(scene, r.prim, "Mesh") && !scene->nodes[r.prim].hidden && !read_mesh(&r))
            return false;
    }
    mari_avatar_count_meshes(avatar);
    warn_of_other_geometry(scene);
    return true;
}
