/* Makes cloth of an avatar's materials. */
#include "asset/names.h"
#include "base/text.h"
#include "body/parts.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include <string.h>

/* A vertex with less of its weight than this on swinging bones is held firmly by the body. */
static const float least_loose_weight = 0.05f;

/* A fitted capsule runs through the middle of the skin's bumps, and cloth must clear them. */
static const float capsule_padding = 1.15f;

mari_cloth_options mari_cloth_defaults(void)
{
    return (mari_cloth_options){.fabric = mari_fabric_defaults()};
}

static bool refuse_material(const mari_avatar *avatar, const char *name, mari_arena *arena,
                            mari_error *error)
{
    const char *known = "none";
    for (int i = 0; i < avatar->material_count; i++) {
        known = mari_names_append(arena, known, i, avatar->materials[i].name);
    }
    if (!known) return mari_arena_fail(arena, error);
    return mari_fail(error, MARI_ERROR_INVALID,
                     "the avatar has no material \"%s\" to simulate as cloth; its materials are %s",
                     name, known);
}

/* A whole name wins over the names that only contain it. */
static bool choose_named(bool *chosen, const mari_avatar *avatar, const char *name)
{
    bool found = false;
    for (int pass = 0; pass < 2 && !found; pass++) {
        for (int i = 0; i < avatar->material_count; i++) {
            const char *own = avatar->materials[i].name;
            if (pass == 0 ? mari_text_same(own, name) : mari_text_contains(own, name)) {
                found = chosen[i] = true;
            }
        }
    }
    return found;
}

bool *mari_cloth_choose_materials(mari_arena *arena, const mari_avatar *avatar,
                                  const mari_cloth_options *options, mari_error *error)
{
    bool *chosen = MARI_NEW(arena, bool, avatar->material_count);
    for (const char *list = options->materials; chosen && list && *(list += strspn(list, ", "));) {
        size_t length = strcspn(list, ",");
        size_t trimmed = length;
        while (list[trimmed - 1] == ' ') trimmed--;
        const char *name = mari_arena_text(arena, list, trimmed);
        if (name && !choose_named(chosen, avatar, name)) {
            refuse_material(avatar, name, arena, error);
            return NULL;
        }
        list += length;
    }
    return mari_arena_check(arena, error) ? chosen : NULL;
}

static float loose_weight(const mari_avatar *avatar, const mari_mesh *mesh, int vertex,
                          const uint8_t *joint_parts)
{
    float sum = 0.0f;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    for (size_t k = first; k < first + (size_t)mesh->influence_count; k++) {
        if (joint_parts[avatar->binds[mesh->binds[k]].joint] == MARI_PART_LOOSE) {
            sum += mesh->weights[k];
        }
    }
    return sum;
}

/* Where the artist gave a part swinging bones, their weights say what of it hangs free: the skirt
 * of a dress, but not its bodice. */
static void free_part(float *freedom, const mari_avatar *avatar, const mari_mesh *mesh,
                      const mari_mesh_part *part, const uint8_t *joint_parts)
{
    bool any_loose = false;
    int end = part->first_vertex + part->vertex_count;
    for (int v = part->first_vertex; v < end; v++) {
        bool loose = loose_weight(avatar, mesh, v, joint_parts) >= least_loose_weight;
        freedom[mesh->first_vertex + v] = loose ? INFINITY : 0.0f;
        any_loose |= loose;
    }
    for (int v = part->first_vertex; v < end && !any_loose; v++) {
        freedom[mesh->first_vertex + v] = INFINITY;
    }
}

static bool describe_surface(mari_cloth_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                             const bool *chosen, mari_error *error)
{
    size_t most_indices = 0;
    for (int m = 0; m < avatar->mesh_count; m++)
        most_indices += (size_t)avatar->meshes[m].index_count;
    uint32_t *indices = MARI_NEW(arena, uint32_t, most_indices);
    float *freedom = MARI_NEW(arena, float, avatar->vertex_count);
    const uint8_t *joint_parts = mari_avatar_joint_parts(arena, avatar);
    desc->vertex_count = avatar->vertex_count;
    desc->positions = mari_avatar_rest_positions(arena, avatar);
    desc->indices = indices;
    desc->freedom = freedom;
    if (!mari_arena_check(arena, error)) return false;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
             part++) {
            if (!chosen[part->material]) continue;
            free_part(freedom, avatar, mesh, part, joint_parts);
            for (int i = part->first_index; i < part->first_index + part->index_count; i++) {
                indices[desc->index_count++] = (uint32_t)mesh->first_vertex + mesh->indices[i];
            }
        }
    }
    return true;
}

/* Whether the cloth hangs from nearer the shoulders than the hips, as a cape does. */
static bool hangs_high(const mari_cloth_desc *desc, const mari_avatar *avatar)
{
    const int *joints = avatar->humanoid.joints;
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    float level = 0.5f * (mari_mat34_translation(rest[joints[MARI_BONE_HIPS]]).y +
                          mari_mat34_translation(rest[joints[MARI_BONE_HEAD]]).y);
    for (int i = 0; i < desc->index_count; i++) {
        uint32_t vertex = desc->indices[i];
        if (desc->freedom[vertex] > 0.0f && desc->positions[vertex].y > level) return true;
    }
    return false;
}

bool mari_cloth_describe(mari_cloth_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                         const mari_cloth_options *options, mari_error *error)
{
    *desc = (mari_cloth_desc){.fabric = options->fabric};
    mari_body_shape *shape = MARI_NEW(arena, mari_body_shape, 1);
    if (!shape) return mari_arena_fail(arena, error);
    const bool *chosen = mari_cloth_choose_materials(arena, avatar, options, error);
    if (!chosen || !describe_surface(desc, arena, avatar, chosen, error) ||
        !mari_body_shape_fit(shape, avatar, chosen, error)) {
        return false;
    }
    bool wants_arms = shape->count > 0 && hangs_high(desc, avatar);
    for (int i = 0; i < shape->count; i++) {
        shape->capsules[i].radius *= capsule_padding;
        if (wants_arms || !mari_body_shape_is_arm(shape, i)) {
            shape->capsules[desc->collider_count++] = shape->capsules[i];
        }
    }
    desc->colliders = shape->capsules;
    return true;
}
