/* From the tree of prims, and the joints of each Skeleton, to one skeleton. */
#include "base/sort.h"
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

bool mari_usd_refuse(const mari_usd_scene *scene, int prim, const char *property)
{
    return mari_fail(scene->error, MARI_ERROR_CORRUPT,
                     "\"%.80s\" of the prim \"%.80s\" has the wrong size or an invalid value; "
                     "export the file again",
                     property, scene->document.prims[prim].name);
}

const char *mari_usd_display_name(const mari_usd_scene *scene, int prim)
{
    const char *name =
        mari_usd_text_or(mari_usd_find(&scene->document, prim, "", "displayName"), "");
    return *name ? name : scene->document.prims[prim].name;
}

bool mari_usd_is_ours(const mari_usd_scene *scene)
{
    mari_usd_data creator = mari_usd_find(&scene->document, 0, "customLayerData", "creator");
    return !strncmp(mari_usd_text_or(creator, ""), "Marionette", strlen("Marionette"));
}

bool mari_usd_is(const mari_usd_scene *scene, int prim, const char *type)
{
    return prim != MARI_NONE && scene->nodes[prim].exists && !strcmp(scene->nodes[prim].type, type);
}

int mari_usd_holder(const mari_usd_scene *scene, int prim, const char *name, const char *key)
{
    while (prim != MARI_NONE && !mari_usd_find(&scene->document, prim, name, key).present)
        prim = scene->document.prims[prim].parent;
    return prim;
}

int mari_usd_bound(const mari_usd_scene *scene, int prim, const char *relationship,
                   const char *type)
{
    const mari_usd_document *document = &scene->document;
    int holder = mari_usd_holder(scene, prim, relationship, "targetPaths");
    const char *path =
        mari_usd_text_or(mari_usd_find(document, holder, relationship, "targetPaths"), NULL);
    int target = mari_usd_follow(NULL, document, holder, path);
    return mari_usd_is(scene, target, type) ? target : MARI_NONE;
}

int mari_usd_rig_find(const mari_usd_rig *rig, const char *path)
{
    for (int low = 0, high = rig->joint_count; low < high;) {
        int middle = low + (high - low) / 2, order = strcmp(rig->sorted[middle].path, path);
        if (order == 0) return rig->sorted[middle].index;
        if (order < 0) low = middle + 1;
        if (order > 0) high = middle;
    }
    return MARI_NONE;
}

static bool check_composition(const mari_usd_scene *scene, int prim)
{
    /* Text and crates differ on the word for variants. */
    static const char *const arcs[][2] = {
        {"subLayers", "sublayers"},       {"references", "references"},
        {"payload", "payloads"},          {"inherits", "inheritance"},
        {"inheritPaths", "inheritance"},  {"variants", "variants"},
        {"clips", "value clips"},         {"variantSelection", "variants"},
        {"specializes", "inheritance"},   {"relocates", "relocations"},
        {"layerRelocates", "relocations"}};
    for (int i = 0; i < MARI_COUNT_OF(arcs); i++) {
        if (!mari_usd_find(&scene->document, prim, "", arcs[i][0]).present) continue;
        return mari_fail(scene->error, MARI_ERROR_UNSUPPORTED,
                         "\"/%.80s\" is composed with %s, but only a single layer can be read; "
                         "flatten it with 'usdcat --flatten FILE -o flat.usdc', or export it as "
                         "one flattened layer without instancing",
                         scene->document.prims[prim].name, arcs[i][1]);
    }
    return true;
}

static bool has_text(const mari_usd_scene *scene, int prim, const char *name, const char *text)
{
    return !strcmp(mari_usd_text_or(mari_usd_attribute(&scene->document, prim, name), ""), text);
}

/* A plain hierarchy may be the motion itself, so without a Skeleton every Xform is kept. */
static bool survey_prims(mari_usd_scene *scene)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_node *nodes = scene->nodes;
    bool has_rig = false;
    nodes[0] = (mari_usd_node){"", .exists = true, .joint = MARI_NONE};
    if (!check_composition(scene, 0)) return false;
    for (int prim = 1; prim < document->prim_count; prim++) {
        const mari_usd_node *parent = &nodes[document->prims[prim].parent];
        double specifier = mari_usd_number_or(mari_usd_find(document, prim, "", "specifier"), 0.0);
        bool active = parent->exists && specifier != MARI_USD_CLASS &&
                      mari_usd_number_or(mari_usd_find(document, prim, "", "active"), 1.0) != 0.0;
        if (active && !check_composition(scene, prim)) return false;
        nodes[prim] = (mari_usd_node){
            .type = mari_usd_text_or(mari_usd_find(document, prim, "", "typeName"), ""),
            .exists = active && specifier == MARI_USD_DEF,
            .hidden = parent->hidden || has_text(scene, prim, "visibility", "invisible") ||
                      has_text(scene, prim, "purpose", "guide") ||
                      has_text(scene, prim, "purpose", "proxy")};
        has_rig |= mari_usd_is(scene, prim, "Skeleton");
    }
    for (int prim = document->prim_count - 1; prim > 0; prim--) {
        nodes[prim].needed |= mari_usd_is(scene, prim, "Skeleton") ||
                              (mari_usd_is(scene, prim, "Mesh") && !nodes[prim].hidden) ||
                              (!has_rig && mari_usd_is(scene, prim, "Xform"));
        nodes[document->prims[prim].parent].needed |= nodes[prim].needed;
    }
    return true;
}

typedef struct joint_list {
    int count;
    int *parents;
    mari_transform *rest;
    const char **names;
} joint_list;

static int compare_paths(const void *left, const void *right)
{
    const mari_usd_joint_path *a = left, *b = right;
    return strcmp(a->path, b->path);
}

/* The nearest joint whose path starts this one's. */
static int parent_in_rig(mari_arena *arena, const mari_usd_rig *rig, const char *path)
{
    char *start = mari_arena_string(arena, path);
    for (size_t at = start ? strlen(start) : 0; at-- > 0;) {
        if (start[at] != '/') continue;
        start[at] = 0;
        int parent = mari_usd_rig_find(rig, start);
        if (parent != MARI_NONE) return parent;
    }
    return MARI_NONE;
}

/* Without rest transforms, the joints rest as they were bound. */
static bool add_rig(joint_list *list, mari_usd_scene *scene, int prim)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_data paths = mari_usd_attribute(document, prim, "joints");
    mari_usd_data names = mari_usd_attribute(document, prim, "jointNames");
    mari_usd_data pose = mari_usd_attribute(document, prim, "restTransforms");
    bool is_local = pose.present;
    if (!is_local) pose = mari_usd_attribute(document, prim, "bindTransforms");
    int count = paths.text_count;
    if (pose.unreal || pose.number_count / 16 != count)
        return mari_usd_refuse(scene, prim, "restTransforms");
    mari_usd_rig *rig = &scene->nodes[prim].rig;
    *rig = (mari_usd_rig){list->count, count, MARI_NEW(scene->scratch, mari_usd_joint_path, count)};
    if (!rig->sorted) return false;
    for (int i = 0; i < count; i++) rig->sorted[i] = (mari_usd_joint_path){paths.texts[i], i};
    mari_sort(rig->sorted, (size_t)count, sizeof *rig->sorted, compare_paths);

    for (int i = 0; i < count; i++, list->count++) {
        int parent = parent_in_rig(scene->scratch, rig, paths.texts[i]);
        if (parent >= i) return mari_usd_refuse(scene, prim, "joints");
        mari_mat34 local = mari_usd_matrix_at(scene, pose.numbers + 16 * (size_t)i);
        if (!is_local && parent != MARI_NONE) {
            mari_mat34 above = mari_usd_matrix_at(scene, pose.numbers + 16 * (size_t)parent);
            local = mari_mat34_mul(mari_mat34_inverse(above), local);
        }
        const char *slash = strrchr(paths.texts[i], '/'), *own = slash ? slash + 1 : paths.texts[i];
        list->names[list->count] = names.text_count == count ? names.texts[i] : own;
        list->parents[list->count] =
            parent == MARI_NONE ? scene->nodes[prim].joint : rig->first_joint + parent;
        list->rest[list->count] = mari_transform_from_mat34(local);
        if (!mari_transform_is_finite(list->rest[list->count]))
            return mari_usd_refuse(scene, prim, "restTransforms");
    }
    return true;
}

static bool add_joints(joint_list *list, mari_usd_scene *scene)
{
    for (int prim = 1; prim < scene->document.prim_count; prim++) {
        mari_usd_node *node = &scene->nodes[prim];
        int above = node->joint = scene->nodes[scene->document.prims[prim].parent].joint;
        if (!node->needed) continue;
        node->joint = list->count++;
        list->parents[node->joint] = mari_usd_resets_transform(scene, prim) ? MARI_NONE : above;
        list->names[node->joint] = mari_usd_display_name(scene, prim);
        if (!mari_usd_local_transform(&list->rest[node->joint], scene, prim, NULL) ||
            (mari_usd_is(scene, prim, "Skeleton") && !add_rig(list, scene, prim)))
            return false;
    }
    return true;
}

static bool check_depth(const mari_usd_scene *scene, const joint_list *list)
{
    int *depths = MARI_NEW(scene->scratch, int, list->count), limit = scene->options.limits.depth;
    for (int i = 0; depths && i < list->count; i++) {
        depths[i] = list->parents[i] == MARI_NONE ? 1 : depths[list->parents[i]] + 1;
        if (depths[i] <= limit) continue;
        return mari_fail(scene->error, MARI_ERROR_LIMIT,
                         "joints are nested more than %d deep; shorten the chain, or raise the "
                         "option 'limit-depth'",
                         limit);
    }
    return depths != NULL;
}

static bool count_joints(int *count, const mari_usd_scene *scene)
{
    int64_t total = 0;
    for (int prim = 1; prim < scene->document.prim_count; prim++) {
        total += scene->nodes[prim].needed;
        if (mari_usd_is(scene, prim, "Skeleton"))
            total += mari_usd_attribute(&scene->document, prim, "joints").text_count;
    }
    *count = (int)total;
    if (total == 0) {
        return mari_fail(scene->error, MARI_ERROR_UNSUPPORTED,
                         "the layer defines no Skeleton, Mesh or Xform; if it adds to another "
                         "layer, flatten the two with 'usdcat --flatten FILE -o flat.usdc'");
    }
    return total <= scene->options.limits.joints ||
           mari_fail(
               scene->error, MARI_ERROR_LIMIT,
               "there are more than %d joints; remove some, or raise the option 'limit-joints'",
               scene->options.limits.joints);
}

mari_skeleton *mari_usd_read_nodes(mari_usd_scene *scene)
{
    int count = 0;
    scene->nodes = MARI_NEW(scene->scratch, mari_usd_node, scene->document.prim_count);
    if (!scene->nodes || !survey_prims(scene) || !count_joints(&count, scene)) return NULL;
    joint_list list = {0, MARI_NEW(scene->scratch, int, count),
                       MARI_NEW(scene->scratch, mari_transform, count),
                       MARI_NEW(scene->scratch, const char *, count)};
    if (!list.parents || !list.rest || !list.names || !add_joints(&list, scene) ||
        !check_depth(scene, &list))
        return NULL;
    mari_skeleton *skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){list.count, list.parents, list.rest, list.names},
                             &scene->options.allocator, scene->error);
    scene->skeleton = skeleton;
    return skeleton;
}
