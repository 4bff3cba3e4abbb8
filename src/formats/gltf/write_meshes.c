/* Meshes, their skins and their morph targets. Each part becomes a primitive with its own
 * vertices, since importers would otherwise copy the whole mesh for every material. */
#include "asset/names.h"
#include "asset/take_morphs.h"
#include "asset/takes.h"
#include "base/text.h"
#include "formats/gltf/write_document.h"
#include "math/geometry.h"
#include <string.h>

/* A skin of the file: the binds of one of the avatar's, and any others that its meshes use. */
typedef struct written_skin {
    int index;
    int slot_count;
    int *binds; /* by slot */
    int *slots; /* by bind, or MARI_NONE; NULL until the skin is written */
} written_skin;

static void give_slot(written_skin *skin, int bind)
{
    if (skin->slots[bind] != MARI_NONE) return;
    skin->slots[bind] = skin->slot_count;
    skin->binds[skin->slot_count++] = bind;
}

static void gather_binds(written_skin *skin, const mari_avatar *avatar, const mari_mesh *user)
{
    for (int bind = 0; bind < avatar->bind_count; bind++) skin->slots[bind] = MARI_NONE;
    if (user->skin == MARI_NONE) {
        give_slot(skin, user->binds[0]);
        return;
    }
    mari_bind_range range = avatar->skins[user->skin];
    for (int i = 0; i < range.bind_count; i++) give_slot(skin, range.first_bind + i);
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        if (mesh->skin != user->skin) continue;
        for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++)
            if (mesh->weights[i] > 0.0f) give_slot(skin, mesh->binds[i]);
    }
}

static void to_columns(float *columns, mari_mat34 matrix)
{
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) columns[4 * column + row] = matrix.m[row][column];
        columns[4 * column + 3] = column == 3 ? 1.0f : 0.0f;
    }
}

/* Engines look for root motion on a bone, and only the joints of a skin become bones. */
static bool root_is_bone(const mari_glb_writer *writer)
{
    return writer->options->root_bone == MARI_EXPORT_ON ||
           mari_takes_extract_travel(writer->takes, writer->take_count);
}

static bool write_skin(written_skin *skin, mari_glb_writer *writer, const mari_mesh *user)
{
    const mari_avatar *avatar = writer->avatar;
    bool *listed = MARI_NEW(&writer->arena, bool, avatar->skeleton->joint_count);
    int *binds = MARI_NEW(&writer->arena, int, avatar->bind_count);
    int *slots = MARI_NEW(&writer->arena, int, avatar->bind_count);
    float *matrices = mari_glb_scratch(writer, avatar->bind_count + 1, 16 * sizeof(float));
    if (!listed || !binds || !slots || !matrices) return false;
    *skin = (written_skin){.binds = binds, .slots = slots};
    gather_binds(skin, avatar, user);

    json_t *json = json_object();
    if (user->skin != MARI_NONE)
        mari_glb_put_text(writer, json, "name", avatar->skins[user->skin].name);
    int count = 0;
    for (; count < skin->slot_count; count++) {
        const mari_bind *bind = &avatar->binds[skin->binds[count]];
        int node = bind->joint;
        if (listed[node]) { /* a skin may not list a node twice, so a child stands in */
            node = mari_glb_add_node(writer, avatar->skeleton->names[node], node,
                                     mari_transform_identity());
        }
        listed[bind->joint] = true;
        mari_glb_push(writer, json, "joints", json_integer(node));
        to_columns(matrices + 16 * count, bind->joint_from_mesh);
    }
    if (root_is_bone(writer)) {
        mari_glb_push(writer, json, "joints", json_integer(writer->root_node));
        to_columns(matrices + 16 * count++, mari_mat34_identity());
    }
    mari_glb_array array = {matrices, count, 16, MARI_GLTF_F32, MARI_GLB_OTHER, false};
    writer->shared_view = MARI_NONE; /* a view of bind matrices may hold nothing else */
    mari_glb_put_int(writer, json, "inverseBindMatrices", mari_glb_add_accessor(writer, array));
    writer->shared_view = MARI_NONE;
    skin->index = mari_glb_push(writer, writer->json, "skins", json);
    return true;
}

void mari_glb_put_attribute(mari_glb_writer *writer, json_t *attributes, const char *name,
                            const void *items, int width, const mari_mesh_part *part)
{
    if (!items) return;
    mari_glb_array array = {items,         part->vertex_count, width,
                            MARI_GLTF_F32, MARI_GLB_VERTICES,  strcmp(name, "POSITION") == 0};
    bool direction = strcmp(name, "NORMAL") == 0 || strcmp(name, "TANGENT") == 0;
    mari_glb_meaning meaning = direction                                ? MARI_GLB_DIRECTIONS
                               : mari_text_starts_with(name, "WEIGHTS") ? MARI_GLB_WEIGHTS
                                                                        : MARI_GLB_NUMBERS;
    mari_glb_put_int(writer, attributes, name, mari_glb_add_accessor_of(writer, array, meaning));
}

static void put_joints(mari_glb_writer *writer, json_t *attributes, const mari_mesh *mesh,
                       const mari_mesh_part *part, const written_skin *skin, int set)
{
    bool wide = skin->slot_count > UINT8_MAX + 1;
    void *joints = mari_glb_scratch(writer, part->vertex_count, wide ? 8 : 4);
    if (!joints) return;
    for (int i = 0; i < 4 * part->vertex_count; i++) {
        int at = (part->first_vertex + i / 4) * mesh->influence_count + 4 * set + i % 4;
        int slot = mesh->weights[at] > 0.0f ? skin->slots[mesh->binds[at]] : 0;
        if (wide) {
            ((uint16_t *)joints)[i] = (uint16_t)slot;
        } else {
            ((uint8_t *)joints)[i] = (uint8_t)slot;
        }
    }
    mari_glb_array array = {
        joints, part->vertex_count, 4, wide ? MARI_GLTF_U16 : MARI_GLTF_U8, MARI_GLB_VERTICES,
        false};
    mari_glb_put_int(writer, attributes, set ? "JOINTS_1" : "JOINTS_0",
                     mari_glb_add_accessor(writer, array));
}

static void put_weights(mari_glb_writer *writer, json_t *attributes, const mari_mesh *mesh,
                        const mari_mesh_part *part, int set)
{
    mari_vec4 *weights = mari_glb_scratch(writer, part->vertex_count, sizeof *weights);
    for (int i = 0; weights && i < part->vertex_count; i++) {
        const float *all = mesh->weights + (part->first_vertex + i) * mesh->influence_count;
        const float *own = all + 4 * set;
        weights[i] = (mari_vec4){own[0], own[1], own[2], own[3]};
        /* The heaviest takes up the rounding, of which glTF allows very little. */
        double others = 0.0;
        for (int k = 1; k < mesh->influence_count; k++) others += all[k];
        if (set == 0) weights[i].x = (float)(1.0 - others);
    }
    mari_glb_put_attribute(writer, attributes, set ? "WEIGHTS_1" : "WEIGHTS_0", weights, 4, part);
}

static void put_tangents(mari_glb_writer *writer, json_t *attributes, const mari_mesh *mesh,
                         const mari_mesh_part *part)
{
    mari_vec4 *tangents = mari_glb_scratch(writer, part->vertex_count, sizeof *tangents);
    for (int i = 0; tangents && i < part->vertex_count; i++) {
        mari_vec4 given = mesh->tangents[part->first_vertex + i];
        mari_vec3 unit =
            mari_vec3_normalize((mari_vec3){given.x, given.y, given.z},
                                mari_vec3_perpendicular(mesh->normals[part->first_vertex + i]));
        tangents[i] = (mari_vec4){unit.x, unit.y, unit.z, given.w < 0.0f ? -1.0f : 1.0f};
    }
    mari_glb_put_attribute(writer, attributes, "TANGENT", tangents, 4, part);
}

static void put_colors(mari_glb_writer *writer, json_t *attributes, const mari_mesh *mesh,
                       const mari_mesh_part *part)
{
    const float *given = (const float *)(mesh->colors + part->first_vertex);
    float *colors = mari_glb_scratch(writer, part->vertex_count, sizeof(mari_vec4));
    for (int i = 0; colors && i < 4 * part->vertex_count; i++)
        colors[i] = mari_clamp(given[i], 0.0f, 1.0f);
    mari_glb_put_attribute(writer, attributes, "COLOR_0", colors, 4, part);
}

/* Sets may not be skipped, nor be missing when a texture asks for them: zeros fill in. */
static void put_uvs(mari_glb_writer *writer, json_t *attributes, const mari_mesh *mesh,
                    const mari_mesh_part *part)
{
    const mari_texture_use *slots = writer->avatar->materials[part->material].slots;
    int set_count = mesh->uvs[1] ? 2 : mesh->uvs[0] != NULL;
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (slots[slot].texture != MARI_NONE)
            set_count = mari_max_int(set_count, slots[slot].uv_set ? 2 : 1);
    }
    for (int set = 0; set < set_count; set++) {
        const void *uvs = mesh->uvs[set]
                              ? mesh->uvs[set] + part->first_vertex
                              : mari_glb_scratch(writer, part->vertex_count, sizeof(mari_vec2));
        mari_glb_put_attribute(writer, attributes, set ? "TEXCOORD_1" : "TEXCOORD_0", uvs, 2, part);
    }
}

json_t *mari_glb_primitive(mari_glb_writer *writer, const mari_mesh *mesh,
                           const mari_mesh_part *part)
{
    json_t *primitive = json_pack("{si}", "material", part->material);
    json_t *attributes = mari_glb_member(writer, primitive, "attributes");
    put_uvs(writer, attributes, mesh, part);
    if (mari_avatar_shows_part_colors(writer->avatar, mesh, (int)(part - mesh->parts)))
        put_colors(writer, attributes, mesh, part);
    mari_glb_array indices =
        mari_glb_indices(writer, mesh->indices + part->first_index, part->index_count, part);
    if (indices.items)
        mari_glb_put_int(writer, primitive, "indices", mari_glb_add_accessor(writer, indices));
    return primitive;
}

/* How many of a target's vertices come before `vertex`. */
static int deltas_before(const mari_morph_target *morph, int vertex)
{
    int low = 0, high = morph->delta_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (morph->vertices[middle] < (uint32_t)vertex) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* `unmoved` is the part's accessor of all zeros, made on first use. */
static int add_part_deltas(mari_glb_writer *writer, const mari_morph_target *morph,
                           const mari_vec3 *deltas, const mari_mesh_part *part, int *unmoved)
{
    int first = deltas_before(morph, part->first_vertex);
    int count = deltas_before(morph, part->first_vertex + part->vertex_count) - first;
    if (deltas && count)
        return mari_glb_add_deltas(writer, deltas + first, morph->vertices + first, count, part);
    if (*unmoved == MARI_NONE) *unmoved = mari_glb_add_deltas(writer, NULL, NULL, 0, part);
    return *unmoved;
}

static void put_targets(mari_glb_writer *writer, json_t *primitive, const mari_mesh *mesh,
                        const mari_mesh_part *part)
{
    bool has_normals = false; /* for all targets or for none, as some importers need */
    for (int i = 0; i < mesh->morph_count; i++)
        has_normals |= mesh->morphs[i].normal_deltas != NULL;
    int unmoved = MARI_NONE;
    for (int i = 0; i < mesh->morph_count; i++) {
        const mari_morph_target *morph = &mesh->morphs[i];
        json_t *target = json_object();
        mari_glb_put_int(writer, target, "POSITION",
                         add_part_deltas(writer, morph, morph->position_deltas, part, &unmoved));
        if (has_normals) {
            mari_glb_put_int(writer, target, "NORMAL",
                             add_part_deltas(writer, morph, morph->normal_deltas, part, &unmoved));
        }
        mari_glb_push(writer, primitive, "targets", target);
    }
}

static void put_target_names(mari_glb_writer *writer, json_t *json, const mari_mesh *mesh)
{
    const char **names = MARI_NEW(&writer->arena, const char *, mesh->morph_count);
    if (!names) return;
    for (int i = 0; i < mesh->morph_count; i++) names[i] = mesh->morphs[i].name;
    names = mari_unique_names(&writer->arena, names, mesh->morph_count, "morph");
    for (int i = 0; names && i < mesh->morph_count; i++) {
        mari_glb_push(writer, json, "weights", json_real(mesh->morphs[i].default_weight));
        mari_glb_push(writer, mari_glb_member(writer, json, "extras"), "targetNames",
                      json_string(names[i]));
    }
}

/* `skin` is NULL for a mesh that moves with its node. */
static int write_mesh(mari_glb_writer *writer, const mari_mesh *mesh, const written_skin *skin)
{
    json_t *json = json_object();
    mari_glb_put_text(writer, json, "name", mesh->name);
    for (int p = 0; p < mesh->part_count; p++) {
        const mari_mesh_part *part = &mesh->parts[p];
        if (part->index_count == 0) continue;
        json_t *primitive = mari_glb_primitive(writer, mesh, part);
        json_t *attributes = json_object_get(primitive, "attributes");
        int first = part->first_vertex;
        mari_glb_put_attribute(writer, attributes, "POSITION", mesh->positions + first, 3, part);
        mari_glb_put_attribute(writer, attributes, "NORMAL", mesh->normals + first, 3, part);
        if (mesh->tangents) put_tangents(writer, attributes, mesh, part);
        for (int set = 0; skin && set < mesh->influence_count / 4; set++) {
            put_joints(writer, attributes, mesh, part, skin, set);
            put_weights(writer, attributes, mesh, part, set);
        }
        put_targets(writer, primitive, mesh, part);
        mari_glb_push(writer, json, "primitives", primitive);
    }
    put_target_names(writer, json, mesh);
    return mari_glb_push(writer, writer->json, "meshes", json);
}

/* glTF lets only a node with morph targets have weights animated. So that a file of animation
 * alone can still move the face, such a node shows a single point with the targets' names. */
static int write_stand_in(mari_glb_writer *writer, const mari_mesh *mesh)
{
    const mari_vec3 origin = MARI_VEC3_ZERO;
    const mari_mesh_part point = {.vertex_count = 1};
    json_t *json = json_object(), *primitive = json_pack("{si}", "mode", 0);
    json_t *attributes = mari_glb_member(writer, primitive, "attributes");
    mari_glb_put_attribute(writer, attributes, "POSITION", &origin, 3, &point);
    for (int i = 0; i < mesh->morph_count; i++)
        mari_glb_push(writer, primitive, "targets", json_incref(attributes));
    mari_glb_put_text(writer, json, "name", mesh->name);
    mari_glb_push(writer, json, "primitives", primitive);
    put_target_names(writer, json, mesh);
    return mari_glb_push(writer, writer->json, "meshes", json);
}

static bool moves_with_node(const mari_avatar *avatar, const mari_mesh *mesh)
{
    return mesh->skin == MARI_NONE &&
           mari_bind_same(&avatar->binds[mesh->binds[0]],
                          &(mari_bind){mesh->joint, mari_mat34_identity()});
}

/* A node shows one mesh at most, so meshes that share a joint get a child of it each. */
static int node_for(mari_glb_writer *writer, const mari_mesh *mesh)
{
    int sharing = 0;
    for (int m = 0; m < writer->avatar->mesh_count; m++)
        sharing += writer->avatar->meshes[m].joint == mesh->joint;
    if (sharing == 1) return mesh->joint;
    return mari_glb_add_node(writer, mesh->name, mesh->joint, mari_transform_identity());
}

bool mari_glb_shows_mesh(const mari_glb_writer *writer, const mari_mesh *mesh)
{
    if (writer->is_vrm || mesh->view != MARI_VIEW_FIRST_PERSON) return mesh->index_count > 0;
    mari_warn(&writer->options->observer,
              "the mesh \"%s\" was left out, because it is visible only in first person; only a "
              ".vrm keeps such a mesh",
              mesh->name);
    return false;
}

void mari_glb_write_meshes(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    written_skin *skins = MARI_NEW(&writer->arena, written_skin, avatar->skin_count);
    writer->mesh_nodes = MARI_NEW(&writer->arena, int, avatar->mesh_count);
    for (int m = 0; skins && writer->mesh_nodes && m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        writer->mesh_nodes[m] = MARI_NONE;
        if (!mari_glb_shows_mesh(writer, mesh)) continue;
        written_skin own = {0};
        written_skin *skin = mesh->skin == MARI_NONE ? &own : &skins[mesh->skin];
        if (moves_with_node(avatar, mesh)) skin = NULL;
        if (skin && !skin->slots && !write_skin(skin, writer, mesh)) return;
        bool whole = writer->options->content == MARI_EXPORT_SKINNED;
        if (!whole && !mari_takes_morph_mesh(writer->takes, writer->take_count, mesh)) continue;

        writer->mesh_nodes[m] = node_for(writer, mesh);
        json_t *node = mari_glb_item(writer, "nodes", writer->mesh_nodes[m]);
        mari_glb_put_int(writer, node, "mesh",
                         whole ? write_mesh(writer, mesh, skin) : write_stand_in(writer, mesh));
        if (whole && skin) mari_glb_put_int(writer, node, "skin", skin->index);
    }
}
