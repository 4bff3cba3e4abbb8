/* What the `bones` mode keeps of the rig: the bones and morph targets in use, each vertex's
 * weights and deltas, and the expressions. */
#include "bake/baker.h"

#include "math/geometry.h"
#include <string.h>

/* A far level leaves out morphs that move a vertex by less than this share of its error. */
static const float least_seen_morph = 0.5f;

/* Skins that bind a joint alike share one bone. `known` holds each bind's bone plus one. */
static int bone_for_bind(mari_baker *baker, int *known, int bind)
{
    if (known[bind]) return known[bind] - 1;
    mari_bake *bake = baker->bake;
    const mari_bind *binds = baker->avatar->binds;
    int bone = 0;
    while (bone < bake->bone_count &&
           !mari_bind_same(&binds[bake->bone_binds[bone]], &binds[bind])) {
        bone++;
    }
    if (bone == bake->bone_count) {
        bake->bone_binds[bake->bone_count++] = bind;
        bake->bone_names[bone] =
            mari_arena_string(&bake->arena, baker->avatar->skeleton->names[binds[bind].joint]);
    }
    known[bind] = bone + 1;
    return bone;
}

static void copy_influences(mari_baker *baker, int *known, const mari_mesh *mesh, int vertex)
{
    mari_bake_mesh *merged = &baker->bake->mesh;
    int slot = baker->vertex_slots[mesh->first_vertex + vertex];
    if (slot == MARI_NONE) return;
    mari_bake_influences *sets = &merged->influences[slot * merged->influence_sets];
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    int left = UINT16_MAX;
    /* The heaviest comes last here, and takes up the rounding of the others. */
    for (int i = mesh->influence_count - 1; i >= 0; i--) {
        int steps = i == 0 ? left : (int)(mesh->weights[first + (size_t)i] * UINT16_MAX + 0.5f);
        if (steps == 0) continue;
        left -= steps;
        sets[i / 4].weights[i % 4] = (uint16_t)steps;
        sets[i / 4].bones[i % 4] =
            (uint16_t)bone_for_bind(baker, known, mesh->binds[first + (size_t)i]);
    }
}

/* The vertex of the whole mesh that one of a far level follows. */
static int source_slot(const mari_baker *baker, int slot)
{
    return baker->vertex_slots[baker->bake->vertex_sources[slot]];
}

static bool add_bones(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    const mari_avatar *avatar = baker->avatar;
    mari_bake_mesh *merged = &bake->mesh;
    for (int i = 0; i < avatar->mesh_count; i++) {
        if (!mari_baker_shows(&avatar->meshes[i])) continue;
        merged->influence_sets =
            mari_max_int(merged->influence_sets, avatar->meshes[i].influence_count / 4);
    }
    merged->influences =
        MARI_NEW(&bake->arena, mari_bake_influences, merged->vertex_count * merged->influence_sets);
    bake->bone_binds = MARI_NEW(&bake->arena, int, avatar->bind_count);
    bake->bone_names = MARI_NEW(&bake->arena, const char *, avatar->bind_count);
    int *known = MARI_NEW(&baker->scratch, int, avatar->bind_count);
    if (!mari_baker_check(baker)) return false;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->vertex_count; i++) copy_influences(baker, known, mesh, i);
    }
    for (int i = mari_bake_own_vertices(bake), sets = merged->influence_sets;
         i < merged->vertex_count; i++) {
        memcpy(&merged->influences[i * sets], &merged->influences[source_slot(baker, i) * sets],
               (size_t)sets * sizeof *merged->influences);
    }
    return true;
}

static void mark_used_morphs(bool *used, const mari_baker *baker)
{
    const mari_avatar *avatar = baker->avatar;
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        for (int k = 0; k < expression->morph_bind_count; k++) {
            used[expression->morph_binds[k].morph] = true;
        }
    }
    for (int clip = 0; clip < baker->bake->clip_count; clip++) {
        for (int frame = 0; frame < baker->takes[clip]->frame_count; frame++) {
            const float *weights = mari_take_morphs(baker->takes[clip], frame);
            for (int i = 0; i < avatar->morph_count; i++) used[i] |= weights[i] != 0.0f;
        }
    }
}

/* A morph target that the bake keeps. */
typedef struct kept_morph {
    const mari_morph_target *target;
    const int *vertex_slots; /* of its mesh */
} kept_morph;

/* `numbers` receives each avatar morph's number in the bake, or MARI_NONE. */
static bool choose_morphs(kept_morph *kept, int *numbers, mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    const mari_avatar *avatar = baker->avatar;
    bool *used = MARI_NEW(&baker->scratch, bool, avatar->morph_count);
    bake->morph_sources = MARI_NEW(&bake->arena, int, avatar->morph_count);
    bake->morph_names = MARI_NEW(&bake->arena, const char *, avatar->morph_count);
    if (!mari_baker_check(baker)) return false;
    mark_used_morphs(used, baker);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->morph_count; i++) {
            const mari_morph_target *target = &mesh->morphs[i];
            int source = mesh->first_morph + i;
            bool wanted = used[source] || baker->options.all_morphs || target->default_weight != 0;
            numbers[source] = wanted && mari_baker_shows(mesh) ? bake->morph_count++ : MARI_NONE;
            if (numbers[source] == MARI_NONE) continue;
            kept[numbers[source]] = (kept_morph){target, baker->vertex_slots + mesh->first_vertex};
            bake->morph_sources[numbers[source]] = source;
            bake->morph_names[numbers[source]] = mari_arena_string(&bake->arena, target->name);
        }
    }
    if (bake->morph_count <= UINT16_MAX) return true;
    return mari_fail(
        baker->error, MARI_ERROR_LIMIT,
        "the bones mode holds at most %d morph targets, but the model has %d; use the vat mode",
        UINT16_MAX, bake->morph_count);
}

static float widen_range(float range, const mari_vec3 *offsets, int count)
{
    for (int i = 0; offsets && i < count; i++) {
        mari_vec3 v = offsets[i];
        range = mari_max(range, mari_max(fabsf(v.x), mari_max(fabsf(v.y), fabsf(v.z))));
    }
    return range;
}

/* False when nothing is left of the offset. */
static bool pack_offset(int16_t steps[3], mari_vec3 offset, float range)
{
    const float parts[] = {offset.x, offset.y, offset.z};
    for (int i = 0; range > 0.0f && i < 3; i++) {
        steps[i] = (int16_t)lroundf(parts[i] / range * INT16_MAX);
    }
    return steps[0] || steps[1] || steps[2];
}

/* Counts each vertex's deltas and finds the longest, and stores them too once `texels` is given. */
static void gather_deltas(mari_bake_delta *texels, float *longest, mari_bake *bake,
                          const kept_morph *kept)
{
    for (int morph = 0; morph < bake->morph_count; morph++) {
        const mari_morph_target *target = kept[morph].target;
        for (int i = 0; i < target->delta_count; i++) {
            mari_bake_delta delta = {.morph = (uint16_t)morph};
            bool moves =
                pack_offset(delta.position, target->position_deltas[i], bake->delta_position_range);
            if (target->normal_deltas) {
                moves |=
                    pack_offset(delta.normal, target->normal_deltas[i], bake->delta_normal_range);
            }
            int slot = kept[morph].vertex_slots[target->vertices[i]];
            if (!moves || slot == MARI_NONE) continue;
            mari_bake_ids *ids = &bake->mesh.ids[slot];
            if (texels) texels[ids->first_delta + ids->delta_count] = delta;
            ids->delta_count++;
            longest[slot] = mari_max(longest[slot], mari_vec3_length(target->position_deltas[i]));
        }
    }
}

/* A vertex of a far level gets the deltas of its source only where they are large enough to be
 * seen, since those of a face are dozens for each vertex. */
static void count_fitted_deltas(mari_baker *baker, const mari_fitted_level *level,
                                const float *longest)
{
    mari_bake_ids *ids = baker->bake->mesh.ids;
    for (int i = 0; i < level->vertex_count; i++) {
        int slot = level->first_slot + i, source = source_slot(baker, slot);
        if (longest[source] * level->vertices[i].scale >= least_seen_morph * level->error)
            ids[slot].delta_count = ids[source].delta_count;
    }
}

static bool add_constants(mari_baker *baker, const kept_morph *kept)
{
    mari_bake *bake = baker->bake;
    for (int i = 0; i < bake->morph_count; i++) {
        const mari_morph_target *target = kept[i].target;
        bake->delta_position_range =
            widen_range(bake->delta_position_range, target->position_deltas, target->delta_count);
        bake->delta_normal_range =
            widen_range(bake->delta_normal_range, target->normal_deltas, target->delta_count);
    }
    int own_vertices = mari_bake_own_vertices(bake);
    float *longest = MARI_NEW(&baker->scratch, float, own_vertices);
    if (!mari_baker_check(baker)) return false;
    gather_deltas(NULL, longest, bake, kept);
    for (int i = 0; i < baker->fitted_count; i++)
        count_fitted_deltas(baker, &baker->fitted[i], longest);
    size_t texel_count = (size_t)bake->bone_count;
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        mari_bake_ids *ids = &bake->mesh.ids[i];
        ids->first_delta = (uint32_t)texel_count;
        texel_count += ids->delta_count;
        if (i < own_vertices) ids->delta_count = 0;
    }
    if (!mari_bake_texture_create(&bake->constants, &bake->arena, texel_count, 4, baker->error)) {
        return false;
    }
    mari_bake_delta *deltas = bake->constants.texels;
    gather_deltas(deltas, longest, bake, kept);
    for (int i = own_vertices; i < bake->mesh.vertex_count; i++) {
        const mari_bake_ids *ids = bake->mesh.ids;
        memcpy(deltas + ids[i].first_delta, deltas + ids[source_slot(baker, i)].first_delta,
               ids[i].delta_count * sizeof *deltas);
    }
    for (int bone = 0; bone < bake->bone_count; bone++) {
        mari_mat34 joint_from_mesh = baker->avatar->binds[bake->bone_binds[bone]].joint_from_mesh;
        mari_vec3 pivot = mari_mat34_translation(mari_mat34_inverse(joint_from_mesh));
        ((mari_vec4 *)bake->constants.texels)[bone] = mari_vec4_make(pivot, 0.0f);
    }
    return true;
}

static bool add_expressions(mari_baker *baker, const int *morph_numbers)
{
    mari_bake *bake = baker->bake;
    bake->expression_count = baker->avatar->expression_count;
    bake->expressions = MARI_NEW(&bake->arena, mari_expression, bake->expression_count);
    for (int i = 0; bake->expressions && i < bake->expression_count; i++) {
        const mari_expression *source = &baker->avatar->expressions[i];
        mari_expression *copy = &bake->expressions[i];
        mari_morph_bind *binds = MARI_NEW(&bake->arena, mari_morph_bind, source->morph_bind_count);
        *copy = *source;
        copy->name = mari_arena_string(&bake->arena, source->name);
        copy->material_binds = MARI_COPY(&bake->arena, mari_material_bind, source->material_binds,
                                         source->material_bind_count);
        copy->morph_binds = binds;
        copy->morph_bind_count = 0;
        for (int k = 0; binds && k < source->morph_bind_count; k++) {
            mari_morph_bind bind = source->morph_binds[k];
            bind.morph = morph_numbers[bind.morph];
            if (bind.morph != MARI_NONE) binds[copy->morph_bind_count++] = bind;
        }
    }
    return mari_baker_check(baker);
}

bool mari_baker_add_rig(mari_baker *baker)
{
    baker->bake->dual_quaternion = baker->options.dual_quaternion;
    kept_morph *kept = MARI_NEW(&baker->scratch, kept_morph, baker->avatar->morph_count);
    int *numbers = MARI_NEW(&baker->scratch, int, baker->avatar->morph_count);
    return add_bones(baker) && choose_morphs(kept, numbers, baker) && add_constants(baker, kept) &&
           add_expressions(baker, numbers);
}
