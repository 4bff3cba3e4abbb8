/* The Unity materials of VRM 0.x, converted to MToon 1.0 or to unlit. */
#include "formats/gltf/read_avatar.h"
#include "math/color.h"

/* MToon's `_BlendMode`, and the order of the unlit shaders. */
enum { BLEND_OPAQUE, BLEND_CUTOUT, BLEND_TRANSPARENT, BLEND_TRANSPARENT_WITH_DEPTH };
enum { SHADER_MTOON = BLEND_TRANSPARENT_WITH_DEPTH + 1 };

static const char *const shaders[] = {
    "VRM/UnlitTexture",           "VRM/UnlitCutout", "VRM/UnlitTransparent",
    "VRM/UnlitTransparentZWrite", "VRM/MToon",       NULL};

static const char *const texture_properties[MARI_SLOT_COUNT] = {
    [MARI_SLOT_BASE] = "_MainTex",
    [MARI_SLOT_NORMAL] = "_BumpMap",
    [MARI_SLOT_EMISSION] = "_EmissionMap",
    [MARI_SLOT_SHADE] = "_ShadeTexture",
    [MARI_SLOT_MATCAP] = "_SphereAdd",
    [MARI_SLOT_RIM] = "_RimTexture",
    [MARI_SLOT_OUTLINE_WIDTH] = "_OutlineWidthTexture",
    [MARI_SLOT_UV_MASK] = "_UvAnimMaskTexture",
};

static float linear_from_srgb(float value)
{
    return mari_srgb_to_linear(mari_clamp(value, 0.0f, 1000.0f));
}

mari_vec4 mari_gltf_linear_from_srgb(mari_vec4 color)
{
    return (mari_vec4){linear_from_srgb(color.x), linear_from_srgb(color.y),
                       linear_from_srgb(color.z), color.w};
}

static mari_vec3 read_color(const json_t *vectors, const char *key, mari_vec3 srgb_fallback)
{
    mari_vec3 srgb = mari_gltf_vec3(vectors, key, srgb_fallback);
    return (mari_vec3){linear_from_srgb(srgb.x), linear_from_srgb(srgb.y),
                       linear_from_srgb(srgb.z)};
}

static void read_textures(mari_material *material, const mari_gltf_reader *reader,
                          const json_t *properties)
{
    const json_t *textures = json_object_get(properties, "textureProperties");
    mari_texture_use *slots = material->slots;
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (!texture_properties[slot]) continue;
        int index = mari_json_int(textures, texture_properties[slot], MARI_NONE);
        int texture = mari_gltf_mapped(reader, reader->texture_map, "textures", index);
        if (texture != MARI_NONE) slots[slot].texture = texture;
    }
    if (material->shading == MARI_SHADING_MTOON && slots[MARI_SLOT_SHADE].texture == MARI_NONE)
        slots[MARI_SLOT_SHADE] = slots[MARI_SLOT_BASE];

    /* The main texture's placement moves them all. Unity's V runs upwards. */
    float place[4];
    if (!mari_gltf_numbers(place, 4, json_object_get(properties, "vectorProperties"), "_MainTex"))
        return;
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (!texture_properties[slot] || slot == MARI_SLOT_MATCAP) continue;
        slots[slot].offset = (mari_vec2){place[0], 1.0f - place[1] - place[3]};
        slots[slot].scale = (mari_vec2){place[2], place[3]};
    }
}

static void read_shading(mari_mtoon *mtoon, const json_t *floats, const json_t *vectors)
{
    float low = mari_gltf_number(floats, "_ShadeShift", 0.0f);
    float high = mari_lerp(1.0f, low, mari_gltf_number(floats, "_ShadeToony", 0.9f));
    mtoon->shading_toony = mari_clamp(1.0f - 0.5f * (high - low), 0.0f, 1.0f);
    mtoon->shading_shift = mari_clamp(-0.5f * (high + low), -1.0f, 1.0f);
    mtoon->shade_color = read_color(vectors, "_ShadeColor", (mari_vec3){0.97f, 0.81f, 0.86f});
    mtoon->gi_equalization =
        mari_clamp(1.0f - mari_gltf_number(floats, "_IndirectLightIntensity", 0.1f), 0.0f, 1.0f);
    mtoon->rim_color = read_color(vectors, "_RimColor", MARI_VEC3_ZERO);
    mtoon->rim_fresnel_power = mari_gltf_number(floats, "_RimFresnelPower", 1.0f);
    mtoon->rim_lift = mari_gltf_number(floats, "_RimLift", 0.0f);
    mtoon->rim_lighting_mix = mari_gltf_number(floats, "_RimLightingMix", 0.0f);
    mtoon->uv_scroll_speed = (mari_vec2){mari_gltf_number(floats, "_UvAnimScrollX", 0.0f),
                                         0.0f - mari_gltf_number(floats, "_UvAnimScrollY", 0.0f)};
    mtoon->uv_rotation_speed = 2.0f * MARI_PI * mari_gltf_number(floats, "_UvAnimRotation", 0.0f);
}

static void read_outline(mari_mtoon *mtoon, const json_t *floats, const json_t *vectors)
{
    /* Centimetres in the world; on the screen, hundredths of half its height. */
    static const float width_units[] = {0.0f, 0.01f, 0.005f};
    int mode = mari_json_int(floats, "_OutlineWidthMode", MARI_OUTLINE_NONE);
    if (mode != MARI_OUTLINE_WORLD && mode != MARI_OUTLINE_SCREEN) mode = MARI_OUTLINE_NONE;
    mtoon->outline_mode = (mari_outline_mode)mode;
    mtoon->outline_width =
        width_units[mode] * mari_max(mari_gltf_number(floats, "_OutlineWidth", 0.0f), 0.0f);
    mtoon->outline_color = read_color(vectors, "_OutlineColor", MARI_VEC3_ZERO);
    bool is_lit = mari_json_int(floats, "_OutlineColorMode", 0) == 1;
    mtoon->outline_lighting_mix =
        is_lit ? mari_gltf_number(floats, "_OutlineLightingMix", 1.0f) : 0.0f;
}

/* MARI_NONE when the properties do not say. */
static int mtoon_blend_mode(const json_t *properties)
{
    const json_t *floats = json_object_get(properties, "floatProperties");
    const json_t *keywords = json_object_get(properties, "keywordMap");
    int mode = mari_json_int(floats, "_BlendMode", MARI_NONE);
    if (mode >= BLEND_OPAQUE && mode <= BLEND_TRANSPARENT_WITH_DEPTH) return mode;
    if (mari_json_bool(keywords, "_ALPHABLEND_ON", false))
        return mari_json_int(floats, "_ZWrite", 0) == 1 ? BLEND_TRANSPARENT_WITH_DEPTH
                                                        : BLEND_TRANSPARENT;
    return mari_json_bool(keywords, "_ALPHATEST_ON", false) ? BLEND_CUTOUT : MARI_NONE;
}

static void convert(mari_material *material, const mari_gltf_reader *reader,
                    const json_t *properties)
{
    int shader = mari_gltf_choice(properties, "shader", shaders, MARI_NONE);
    if (shader == MARI_NONE) return; /* the glTF material stands */
    const json_t *floats = json_object_get(properties, "floatProperties");
    const json_t *vectors = json_object_get(properties, "vectorProperties");
    material->shading = shader == SHADER_MTOON ? MARI_SHADING_MTOON : MARI_SHADING_UNLIT;
    if (mari_gltf_numbers(&material->base_color, 4, vectors, "_Color"))
        material->base_color = mari_gltf_linear_from_srgb(material->base_color);
    read_textures(material, reader, properties);

    int blend = shader == SHADER_MTOON ? mtoon_blend_mode(properties) : shader;
    if (blend != MARI_NONE)
        material->alpha_mode = (mari_alpha_mode)mari_min_int(blend, MARI_ALPHA_BLEND);
    material->mtoon.blend_writes_depth = blend == BLEND_TRANSPARENT_WITH_DEPTH;
    material->alpha_cutoff =
        mari_max(mari_gltf_number(floats, "_Cutoff", material->alpha_cutoff), 0.0f);
    if (shader != SHADER_MTOON) return;

    enum { cull_back = 2 }; /* culling the front has no form in glTF, so both sides are drawn */
    material->double_sided =
        mari_json_int(floats, "_CullMode", material->double_sided ? 0 : cull_back) != cull_back;
    material->emission = mari_vec3_max(
        mari_gltf_vec3(vectors, "_EmissionColor", material->emission), MARI_VEC3_ZERO);
    material->slots[MARI_SLOT_NORMAL].strength = mari_gltf_number(floats, "_BumpScale", 1.0f);
    read_shading(&material->mtoon, floats, vectors);
    read_outline(&material->mtoon, floats, vectors);
}

/* Packs the distinct render queues of one class of blended materials into its ten offsets: 0 up
 * to 9 from the earliest when they write depth, and otherwise 0 down to -9 from the latest. */
static void rank_queues(mari_gltf_reader *reader, int count, bool writes_depth)
{
    int direction = writes_depth ? 1 : -1;
    int64_t ranked = INT64_MIN; /* queues up to this one, times the direction, have their offset */
    for (int offset = 0; offset <= 9; offset++) {
        int64_t next = INT64_MAX;
        for (int i = 0; i < count; i++) {
            mari_material *material = &reader->avatar->materials[i];
            if (material->alpha_mode != MARI_ALPHA_BLEND ||
                material->shading != MARI_SHADING_MTOON ||
                material->mtoon.blend_writes_depth != writes_depth)
                continue;
            const json_t *properties = mari_gltf_item(reader->file->vrm0, "materialProperties", i);
            int64_t queue = (int64_t)direction *
                            mari_json_int(properties, "renderQueue", writes_depth ? 2501 : 3000);
            if (queue <= ranked) continue;
            material->mtoon.render_queue_offset = direction * offset;
            if (queue < next) next = queue;
        }
        ranked = next;
    }
}

bool mari_gltf_read_vrm0_materials(mari_gltf_reader *reader)
{
    const json_t *vrm = reader->file->vrm0;
    int count =
        mari_min_int(mari_gltf_count(vrm, "materialProperties"), reader->avatar->material_count);
    for (int i = 0; i < count; i++)
        convert(&reader->avatar->materials[i], reader,
                mari_gltf_item(vrm, "materialProperties", i));
    rank_queues(reader, count, true);
    rank_queues(reader, count, false);
    return true;
}
