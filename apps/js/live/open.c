/* Loading the package, and telling the host what it holds. */
#include "anim/skeleton.h"
#include "asset/material.h"
#include "asset/mesh.h"
#include "live.h"

live_state live;

static void tell_text(const char *key, const char *text)
{
    live_tell(key, 't', text, 0);
}

static void tell_floats(const char *key, const void *floats, int count)
{
    live_tell(key, 'f', floats, floats ? count : 0);
}

static void tell_character(const mari_character_desc *desc)
{
    const mari_skeleton *skeleton = desc->skeleton;
    for (int i = 0; i < skeleton->joint_count; i++) tell_text("joints", skeleton->names[i]);
    live_tell("parents", 'i', skeleton->parents, skeleton->joint_count);
    tell_floats("rest", skeleton->rest_model, 12 * skeleton->joint_count);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        tell_text("bones", mari_bone_name(bone));
    live_tell("boneJoints", 'i', desc->humanoid->joints, MARI_BONE_COUNT);
    for (int i = 0; i < desc->expression_count; i++) {
        tell_text("expressions", desc->expressions[i].name);
    }
}

static void tell_clip(const mari_clip *clip)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    mari_vec3 way = mari_clip_travel(clip, 0.0, info->duration).translation;
    const float facts[] = {info->duration, info->loops, way.x, way.z};
    tell_text("clips", info->name);
    tell_floats("clipFacts", facts, MARI_COUNT_OF(facts));
}

/* In the order in which players/web/live/look.js reads them. */
static void tell_material(const mari_material *material)
{
    const mari_mtoon *toon = &material->mtoon;
    float outline = mari_material_has_outline(material) ? toon->outline_width : 0.0f;
    const mari_vec4 settings[] = {{(float)material->shading, (float)material->alpha_mode,
                                   material->double_sided, material->alpha_cutoff},
                                  {toon->shading_shift, toon->shading_toony,
                                   toon->blend_writes_depth, (float)toon->render_queue_offset},
                                  {toon->rim_fresnel_power, toon->rim_lift, toon->rim_lighting_mix,
                                   toon->outline_lighting_mix},
                                  {toon->outline_mode == MARI_OUTLINE_WORLD ? outline : 0.0f,
                                   toon->outline_mode == MARI_OUTLINE_SCREEN ? outline : 0.0f,
                                   material->roughness, material->metallic},
                                  {toon->uv_scroll_speed.x, toon->uv_scroll_speed.y,
                                   toon->uv_rotation_speed, mari_material_moves_uvs(material)}};
    mari_vec4 values[MARI_MATERIAL_VALUE_COUNT], uses[MARI_SLOT_COUNT][2];
    for (mari_material_value i = 0; i < MARI_MATERIAL_VALUE_COUNT; i++) {
        values[i] = mari_material_base_value(material, i);
    }
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        const mari_texture_use *use = &material->slots[slot];
        uses[slot][0] = (mari_vec4){use->scale.x, use->scale.y, use->offset.x, use->offset.y};
        uses[slot][1] =
            (mari_vec4){use->rotation, (float)use->uv_set, use->strength, (float)use->texture};
    }
    tell_text("materials", material->name);
    tell_floats("materialSettings", settings, 4 * MARI_COUNT_OF(settings));
    tell_floats("materialValues", values, 4 * MARI_MATERIAL_VALUE_COUNT);
    tell_floats("materialSlots", uses, 8 * MARI_SLOT_COUNT);
}

static void tell_appearance(const mari_package_mesh *mesh)
{
    const mari_package_appearance *appearance = &mesh->appearance;
    for (int i = 0; i < mesh->material_count; i++) tell_material(&appearance->materials[i]);
    for (int i = 0; i < appearance->texture_count; i++)
        live_tell("textures", 'i', &appearance->textures[i], 5);
    for (int i = 0; i < mesh->image_count; i++) {
        live_tell("images", 'b', mesh->images[i].data, (int)mesh->images[i].size);
    }
    for (int i = 0; i < live.value_count; i++) live_tell("driven", 'i', &live.values[i], 2);
    for (int set = 0; set < 2; set++)
        tell_floats("uvs", appearance->uvs[set], 2 * mesh->skin.vertex_count);
    tell_floats("colors", appearance->colors, 4 * mesh->skin.vertex_count);
}

static void tell_mesh(const mari_package_mesh *mesh, const uint16_t *binds)
{
    const mari_skin_desc *skin = &mesh->skin;
    tell_floats("positions", skin->positions, 3 * skin->vertex_count);
    tell_floats("normals", skin->normals, 3 * skin->vertex_count);
    tell_floats("weights", skin->weights, skin->influence_count * skin->vertex_count);
    live_tell("binds", 'h', binds, skin->influence_count * skin->vertex_count);
    live_tell("indices", 'i', mesh->indices, mesh->index_count);
    for (int i = 0; i < mesh->part_count; i++) live_tell("parts", 'i', &mesh->parts[i], 3);
    for (const mari_morph *morph = skin->morphs; morph < skin->morphs + skin->morph_count;
         morph++) {
        live_tell("morphVertices", 'i', morph->vertices, morph->delta_count);
        tell_floats("morphPositions", morph->position_deltas, 3 * morph->delta_count);
        tell_floats("morphNormals", morph->normal_deltas, 3 * morph->delta_count);
    }
}

static int place_of_bind(const mari_skin_desc *skin, int bind)
{
    mari_bind wanted = {skin->bind_joints[bind], skin->joint_from_mesh[bind]};
    for (int i = 0; i < live.bind_count; i++) {
        mari_bind known = {skin->bind_joints[live.binds[i]], skin->joint_from_mesh[live.binds[i]]};
        if (mari_bind_same(&known, &wanted)) return i;
    }
    live.binds[live.bind_count] = bind;
    return live.bind_count++;
}

/* Gives the vertices' binds as places in `live.binds`. */
static const uint16_t *gather_binds(mari_arena *arena, const mari_skin_desc *skin)
{
    int count = skin->influence_count * skin->vertex_count;
    uint16_t *binds = MARI_NEW(arena, uint16_t, count);
    int *places = MARI_NEW(arena, int, skin->bind_count); /* counted from 1 */
    live.binds = MARI_NEW(arena, int, skin->bind_count);
    for (int i = 0; binds && places && live.binds && i < count; i++) {
        if (!(skin->weights[i] > 0.0f)) continue;
        int *place = &places[skin->binds[i]];
        if (*place == 0) *place = 1 + place_of_bind(skin, skin->binds[i]);
        binds[i] = (uint16_t)(*place - 1);
    }
    return binds;
}

static void gather_values(mari_arena *arena, const mari_package_info *info)
{
    int most = info->mesh.material_count * MARI_MATERIAL_VALUE_COUNT;
    bool *seen = MARI_NEW(arena, bool, most);
    live.values = MARI_NEW(arena, live_value, most);
    for (int i = 0; seen && live.values && i < info->character.expression_count; i++) {
        const mari_expression *expression = &info->character.expressions[i];
        for (int k = 0; k < expression->material_bind_count; k++) {
            live_value value = {expression->material_binds[k].material,
                                (int)expression->material_binds[k].value};
            bool *known = &seen[value.material * MARI_MATERIAL_VALUE_COUNT + value.value];
            if (!*known) live.values[live.value_count++] = value;
            *known = true;
        }
    }
}

LIVE_EXPORT(words) float *live_words(void)
{
    return live.words;
}

LIVE_EXPORT(errorCode) int live_error_code(void)
{
    return (int)live.error.code;
}

LIVE_EXPORT(errorMessage) const char *live_error_message(void)
{
    return live.error.message;
}

LIVE_EXPORT(open) bool live_open(const uint8_t *bytes, size_t size)
{
    live.package = mari_package_from_bytes((mari_bytes){bytes, size}, NULL, &live.error);
    if (!live.package) return false;
    const mari_package_info *info = live.info = mari_package_describe(live.package);
    const uint16_t *binds = gather_binds(&live.package->arena, &info->mesh.skin);
    gather_values(&live.package->arena, info);
    if (!mari_arena_check(&live.package->arena, &live.error)) return false;
    const int facts[] = {live.bind_count, info->mesh.skin.influence_count,
                         info->character.machine != NULL, info->character.ragdoll != NULL};
    live_tell("facts", 'i', facts, MARI_COUNT_OF(facts));
    tell_text("credit", info->credit);
    tell_character(&info->character);
    for (int i = 0; i < info->clip_count; i++) tell_clip(info->clips[i]);
    tell_mesh(&info->mesh, binds);
    tell_appearance(&info->mesh);
    return true;
}
