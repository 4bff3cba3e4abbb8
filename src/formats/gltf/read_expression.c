/* The expressions of VRM 1.0, and the blend shape groups of 0.x in the same terms. */
#include "formats/gltf/read_avatar.h"

typedef struct expression_reader {
    mari_gltf_reader *reader;
    json_t *taken_names;     /* as a set */
    json_t *material_places; /* of VRM 0.x, from name to index */
} expression_reader;

static bool out_of_memory(const expression_reader *context)
{
    return mari_fail(context->reader->file->error, MARI_ERROR_MEMORY,
                     "out of memory while reading expressions");
}

static bool read_morph_binds(mari_expression *expression, mari_gltf_reader *reader,
                             const json_t *object)
{
    bool is_vrm0 = reader->file->vrm0 != NULL;
    const char *key = is_vrm0 ? "binds" : "morphTargetBinds";
    mari_morph_bind *binds = NULL;
    int count = 0, capacity = 0;
    for (int i = 0; i < mari_gltf_count(object, key); i++) {
        const json_t *bind = mari_gltf_item(object, key, i);
        int morph = mari_json_int(bind, "index", MARI_NONE), before = count;
        float weight = mari_gltf_number(bind, "weight", 0.0f) / (is_vrm0 ? 100.0f : 1.0f);
        for (int index = mari_gltf_first_named_mesh(reader, bind); index != MARI_NONE;
             index = mari_gltf_next_named_mesh(reader, index)) {
            const mari_mesh *mesh = &reader->avatar->meshes[index];
            if (morph < 0 || morph >= mesh->morph_count) break;
            binds = mari_arena_grow(reader->arena, binds, count, &capacity, sizeof *binds);
            if (!binds) return mari_arena_fail(reader->arena, reader->file->error);
            binds[count++] = (mari_morph_bind){mesh->first_morph + morph, weight};
        }
        if (count == before)
            mari_gltf_warn(reader->file,
                           "the expression \"%s\" names a missing morph target, which was skipped",
                           expression->name);
    }
    expression->morph_bind_count = count;
    expression->morph_binds = binds;
    return true;
}

/* Each of the next three gives false for a bind that cannot be used. */
typedef bool material_bind_reader(mari_material_bind *bind, const expression_reader *context,
                                  const json_t *object);

static bool read_color_bind(mari_material_bind *bind, const expression_reader *context,
                            const json_t *object)
{
    int value = mari_gltf_choice(object, "type", mari_vrm_color_types, MARI_NONE);
    *bind = (mari_material_bind){mari_json_int(object, "material", MARI_NONE),
                                 (mari_material_value)mari_max_int(value, 0),
                                 {0, 0, 0, 1}};
    return value != MARI_NONE &&
           mari_gltf_item(context->reader->file->root, "materials", bind->material) &&
           (mari_gltf_numbers(&bind->target, 4, object, "targetValue") ||
            mari_gltf_numbers(&bind->target, 3, object, "targetValue"));
}

static bool read_uv_bind(mari_material_bind *bind, const expression_reader *context,
                         const json_t *object)
{
    mari_vec2 scale = {1.0f, 1.0f}, offset = {0.0f, 0.0f};
    mari_gltf_numbers(&scale, 2, object, "scale");
    mari_gltf_numbers(&offset, 2, object, "offset");
    *bind = (mari_material_bind){mari_json_int(object, "material", MARI_NONE),
                                 MARI_MATERIAL_UV_TRANSFORM,
                                 {scale.x, scale.y, offset.x, offset.y}};
    return mari_gltf_item(context->reader->file->root, "materials", bind->material) != NULL;
}

static bool read_vrm0_bind(mari_material_bind *bind, const expression_reader *context,
                           const json_t *object)
{
    /* In the order of mari_material_value. 0.x cannot tint a matcap, so no file has that name. */
    static const char *const properties[] = {
        "_Color",        "_EmissionColor", "_ShadeColor",   "_MatcapColor",  "_RimColor",
        "_OutlineColor", "_MainTex_ST",    "_MainTex_ST_S", "_MainTex_ST_T", NULL};
    enum { only_u = MARI_MATERIAL_UV_TRANSFORM + 1, only_v };
    int property = mari_gltf_choice(object, "propertyName", properties, MARI_NONE);
    int material = mari_json_int(context->material_places,
                                 mari_json_string(object, "materialName", ""), MARI_NONE);
    mari_vec4 target;
    if (property == MARI_NONE || material == MARI_NONE ||
        !mari_gltf_numbers(&target, 4, object, "targetValue"))
        return false;

    mari_material_value value =
        (mari_material_value)mari_min_int(property, MARI_MATERIAL_UV_TRANSFORM);
    if (value == MARI_MATERIAL_UV_TRANSFORM) {
        mari_vec4 base =
            mari_material_base_value(&context->reader->avatar->materials[material], value);
        target.w = 1.0f - target.w - target.y; /* Unity's V runs upwards */
        if (property == only_u) target = (mari_vec4){target.x, base.y, target.z, base.w};
        if (property == only_v) target = (mari_vec4){base.x, target.y, base.z, target.w};
    } else if (value != MARI_MATERIAL_EMISSION_COLOR) {
        target = mari_gltf_linear_from_srgb(target);
    }
    *bind = (mari_material_bind){material, value, target};
    return true;
}

static bool read_material_binds(mari_expression *expression, const expression_reader *context,
                                const json_t *object)
{
    static const struct {
        const char *key;
        material_bind_reader *read;
    } lists[] = {{"materialColorBinds", read_color_bind},
                 {"textureTransformBinds", read_uv_bind},
                 {"materialValues", read_vrm0_bind}};
    mari_gltf_reader *reader = context->reader;
    size_t room = 0;
    for (int i = 0; i < MARI_COUNT_OF(lists); i++)
        room += (size_t)mari_gltf_count(object, lists[i].key);
    mari_material_bind *binds = MARI_NEW(reader->arena, mari_material_bind, room);
    if (!binds) return mari_arena_fail(reader->arena, reader->file->error);
    expression->material_binds = binds;
    for (int i = 0; i < MARI_COUNT_OF(lists); i++) {
        for (int k = 0; k < mari_gltf_count(object, lists[i].key); k++) {
            if (lists[i].read(&binds[expression->material_bind_count], context,
                              mari_gltf_item(object, lists[i].key, k))) {
                expression->material_bind_count++;
            } else {
                mari_gltf_warn(reader->file,
                               "the expression \"%s\" names an unknown material or property, which "
                               "was skipped",
                               expression->name);
            }
        }
    }
    return true;
}

static bool add_expression(expression_reader *context, const char *name, const json_t *object)
{
    mari_gltf_reader *reader = context->reader;
    if (!name[0] || json_object_get(context->taken_names, name)) {
        mari_gltf_warn(
            reader->file,
            "an expression was left out, because its name \"%s\" is empty or already used", name);
        return true;
    }
    if (json_object_set_new(context->taken_names, name, json_true()) != 0)
        return out_of_memory(context);
    const mari_vrm_preset *preset = mari_vrm_find_preset(name);
    mari_expression *expression = &reader->avatar->expressions[reader->avatar->expression_count++];
    *expression = (mari_expression){.name = mari_arena_string(reader->arena, name),
                                    .binary = mari_json_bool(object, "isBinary", false),
                                    .group = preset ? preset->group : MARI_EXPRESSION_GROUP_NONE};
    for (int group = 0; group < MARI_EXPRESSION_GROUP_NONE; group++) {
        expression->overrides[group] = (mari_expression_override)mari_gltf_choice(
            object, mari_vrm_override_keys[group], mari_vrm_overrides,
            MARI_EXPRESSION_OVERRIDE_NONE);
    }
    return mari_gltf_has_memory(reader) && read_morph_binds(expression, reader, object) &&
           read_material_binds(expression, context, object);
}

static bool read_vrm1_expressions(expression_reader *context)
{
    mari_gltf_reader *reader = context->reader;
    const json_t *all = json_object_get(reader->file->vrm1, "expressions");
    json_t *sets[] = {json_object_get(all, "preset"), json_object_get(all, "custom")};
    reader->avatar->expressions = MARI_NEW(reader->arena, mari_expression,
                                           json_object_size(sets[0]) + json_object_size(sets[1]));
    if (!mari_gltf_has_memory(reader)) return false;
    for (int i = 0; i < MARI_COUNT_OF(sets); i++) {
        const char *name;
        json_t *object;
        json_object_foreach (sets[i], name, object) {
            if (json_is_object(object) && !add_expression(context, name, object)) return false;
        }
    }
    return true;
}

/* Where names repeat the first material wins, so they are entered from the last. */
static bool index_materials(expression_reader *context)
{
    const mari_avatar *avatar = context->reader->avatar;
    for (int i = avatar->material_count - 1; i >= 0; i--) {
        const json_t *properties =
            mari_gltf_item(context->reader->file->vrm0, "materialProperties", i);
        const char *names[] = {avatar->materials[i].name, mari_json_string(properties, "name", "")};
        for (int k = 0; k < MARI_COUNT_OF(names); k++) {
            if (names[k][0] &&
                json_object_set_new(context->material_places, names[k], json_integer(i)) != 0)
                return out_of_memory(context);
        }
    }
    return true;
}

/* Groups that state a preset go first. Any other takes the preset that its name spells, if that
 * is still free. */
static bool read_vrm0_expressions(expression_reader *context)
{
    mari_gltf_reader *reader = context->reader;
    const json_t *master = json_object_get(reader->file->vrm0, "blendShapeMaster");
    int count = mari_gltf_count(master, "blendShapeGroups");
    reader->avatar->expressions = MARI_NEW(reader->arena, mari_expression, count);
    if (!mari_gltf_has_memory(reader) || !index_materials(context)) return false;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            const json_t *group = mari_gltf_item(master, "blendShapeGroups", i);
            const mari_vrm_preset *preset =
                mari_vrm_guess_preset(mari_json_string(group, "presetName", ""));
            if ((preset != NULL) != (pass == 0)) continue;
            const char *name = mari_json_string(group, "name", "");
            if (!preset) preset = mari_vrm_guess_preset(name);
            if (preset && !json_object_get(context->taken_names, preset->name)) name = preset->name;
            if (!add_expression(context, name, group)) return false;
        }
    }
    return true;
}

bool mari_gltf_read_expressions(mari_gltf_reader *reader)
{
    expression_reader context = {reader, json_object(), json_object()};
    bool done =
        reader->file->vrm0 ? read_vrm0_expressions(&context) : read_vrm1_expressions(&context);
    json_decref(context.taken_names);
    json_decref(context.material_places);
    return done;
}
