#include "formats/bake/manifest.h"

#include "support/names.h"
#include <limits.h>
#include <string.h>

typedef enum field_kind {
    FIELD_INTS,   /* `size` of them; one alone is written bare */
    FIELD_FLOATS, /* likewise */
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_CHOICE,  /* an enum, by `names` */
    FIELD_OBJECT,  /* with `members` */
    FIELD_TEXTURE, /* the same, for a mari_texture_use that is left out when it has no picture */
    FIELD_LIST,    /* a pointer to items of `size` bytes, each described by `members[0]` */
    FIELD_LEVELS   /* the same, but the items lie in the struct */
} field_kind;

/* A member of a JSON object, and where a struct keeps it. Each table ends with a NULL key. */
typedef struct field {
    const char *key;
    field_kind kind;
    int least; /* for integers */
    size_t offset, size;
    const struct field *members;
    size_t count_offset; /* of a list's count */
    const char *const *names;
} field;

/* clang-format off */
/* The tables below name members of the struct that TYPE stands for. */
#define AT(member) .offset = offsetof(TYPE, member)
#define INTS(key, member, count) {key, FIELD_INTS, AT(member), .size = (count)}
#define INT(key, member) INTS(key, member, 1)
#define INT_OR_NONE(key, member) {key, FIELD_INTS, AT(member), .size = 1, .least = MARI_NONE}
#define FLOATS(key, member, count) {key, FIELD_FLOATS, AT(member), .size = (count)}
#define FLOAT(key, member) FLOATS(key, member, 1)
#define BOOL(key, member) {key, FIELD_BOOL, AT(member)}
#define TEXT(key, member) {key, FIELD_TEXT, AT(member)}
#define CHOICE(key, member, list) {key, FIELD_CHOICE, AT(member), .names = (list)}
#define OBJECT(key, member, table) {key, FIELD_OBJECT, AT(member), .members = (table)}
#define TEXTURE(key, slot) {key, FIELD_TEXTURE, AT(slots[slot]), .members = texture_use_fields}
#define ITEMS(key, kind, member, count, type, item) \
    {key, kind, AT(member), sizeof(type), item, offsetof(TYPE, count), NULL}
#define LIST(key, member, count, type, table) \
    ITEMS(key, FIELD_LIST, member, count, type, \
          (&(const field){"", FIELD_OBJECT, .members = (table)}))
#define NAMES(key, member, count) \
    ITEMS(key, FIELD_LIST, member, count, char *, (&(const field){"", FIELD_TEXT, .offset = 0}))

static const char *const shadings[] = {"pbr", "unlit", "mtoon", NULL};
static const char *const alpha_modes[] = {"opaque", "mask", "blend", NULL};
static const char *const outline_modes[] = {"none", "world", "screen", NULL};
static const char *const groups[] = {"mouth", "blink", "gaze", "none", NULL};
static const char *const overrides[] = {"none", "block", "blend", NULL};
static const char *const values[] = {"baseColor", "emission",     "shadeColor",  "matcapColor",
                                     "rimColor",  "outlineColor", "uvTransform", NULL};

#define TYPE mari_box
static const field box_fields[] = {FLOATS("min", low, 3), FLOATS("max", high, 3), {0}};
#undef TYPE

#define TYPE mari_bake_level
static const field level_fields[] = {
    FLOAT("error", error),
    INTS("opaque", passes[MARI_PASS_OPAQUE], 2),
    INTS("blendDepth", passes[MARI_PASS_BLEND_DEPTH], 2),
    INTS("blend", passes[MARI_PASS_BLEND], 2),
    INTS("outline", passes[MARI_PASS_OUTLINE], 2),
    {0}};
static const field level_item = {"", FIELD_OBJECT, .members = level_fields};
#undef TYPE

#define TYPE mari_bake_mesh
static const field mesh_fields[] = {
    INT("vertexCount", vertex_count),
    INT("influenceSets", influence_sets),
    INT("indexCount", index_count),
    INT("indexSize", index_size),
    ITEMS("levels", FIELD_LEVELS, levels, level_count, mari_bake_level, &level_item),
    {0}};
#undef TYPE

#define TYPE mari_bake_picture
static const field picture_fields[] = {
    INT("layer", layer), INTS("rectangle", x, 4), INTS("wrap", wrap_u, 2), BOOL("nearest", nearest),
    {0}};
#undef TYPE

#define TYPE mari_texture_use
static const field texture_use_fields[] = {
    INT_OR_NONE("picture", texture), INT("uvSet", uv_set), FLOATS("offset", offset, 2),
    FLOATS("scale", scale, 2), FLOAT("rotation", rotation), FLOAT("strength", strength),
    {0}};
#undef TYPE

#define TYPE mari_material
static const field texture_fields[] = {
    OBJECT("base", slots[MARI_SLOT_BASE], texture_use_fields),
    TEXTURE("normal", MARI_SLOT_NORMAL),
    TEXTURE("emission", MARI_SLOT_EMISSION),
    TEXTURE("metallicRoughness", MARI_SLOT_METALLIC_ROUGHNESS),
    TEXTURE("occlusion", MARI_SLOT_OCCLUSION),
    TEXTURE("shade", MARI_SLOT_SHADE),
    TEXTURE("shadingShift", MARI_SLOT_SHADING_SHIFT),
    TEXTURE("matcap", MARI_SLOT_MATCAP),
    TEXTURE("rim", MARI_SLOT_RIM),
    TEXTURE("outlineWidth", MARI_SLOT_OUTLINE_WIDTH),
    TEXTURE("uvMask", MARI_SLOT_UV_MASK),
    {0}};
#undef TYPE

#define TYPE mari_mtoon
static const field mtoon_fields[] = {
    BOOL("blendWritesDepth", blend_writes_depth),
    {"renderQueueOffset", FIELD_INTS, AT(render_queue_offset), .size = 1, .least = -INT_MAX},
    FLOATS("shadeColor", shade_color, 3),
    FLOAT("shadingShift", shading_shift),
    FLOAT("shadingToony", shading_toony),
    FLOAT("giEqualization", gi_equalization),
    FLOATS("matcapColor", matcap_color, 3),
    FLOATS("rimColor", rim_color, 3),
    FLOAT("rimFresnelPower", rim_fresnel_power),
    FLOAT("rimLift", rim_lift),
    FLOAT("rimLightingMix", rim_lighting_mix),
    CHOICE("outlineMode", outline_mode, outline_modes),
    FLOAT("outlineWidth", outline_width),
    FLOATS("outlineColor", outline_color, 3),
    FLOAT("outlineLightingMix", outline_lighting_mix),
    FLOATS("uvScrollSpeed", uv_scroll_speed, 2),
    FLOAT("uvRotationSpeed", uv_rotation_speed),
    {0}};
#undef TYPE

#define TYPE mari_bake_material
static const field material_fields[] = {
    TEXT("name", surface.name),
    CHOICE("shading", surface.shading, shadings),
    FLOATS("baseColor", surface.base_color, 4),
    FLOATS("emission", surface.emission, 3),
    FLOAT("metallic", surface.metallic),
    FLOAT("roughness", surface.roughness),
    CHOICE("alphaMode", surface.alpha_mode, alpha_modes),
    FLOAT("alphaCutoff", surface.alpha_cutoff),
    BOOL("doubleSided", surface.double_sided),
    FLOATS("uvScale", uv_scale, 2),
    FLOATS("uvOffset", uv_offset, 2),
    {"driven", FIELD_INTS, AT(driven), .size = MARI_MATERIAL_VALUE_COUNT, .least = MARI_NONE},
    OBJECT("textures", surface, texture_fields),
    OBJECT("mtoon", surface.mtoon, mtoon_fields),
    {0}};
#undef TYPE

#define TYPE mari_event
static const field event_fields[] = {TEXT("name", name), FLOAT("time", time), {0}};
#undef TYPE

#define TYPE mari_bake_clip
static const field clip_fields[] = {
    TEXT("name", name),
    INT("firstFrame", first_frame),
    INT("frameCount", frame_count),
    FLOAT("frameRate", frame_rate),
    BOOL("loops", loops),
    BOOL("movesRoot", moves_root),
    INT("firstSpan", first_span),
    OBJECT("bounds", bounds, box_fields),
    LIST("events", events, event_count, mari_event, event_fields),
    {0}};
#undef TYPE

#define TYPE mari_morph_bind
static const field morph_bind_fields[] = {INT("morph", morph), FLOAT("weight", weight), {0}};
#undef TYPE

#define TYPE mari_material_bind
static const field material_bind_fields[] = {
    INT("material", material), CHOICE("value", value, values), FLOATS("target", target, 4), {0}};
#undef TYPE

#define TYPE mari_expression
static const field expression_fields[] = {
    TEXT("name", name),
    BOOL("binary", binary),
    CHOICE("group", group, groups),
    CHOICE("overrideMouth", overrides[MARI_EXPRESSION_GROUP_MOUTH], overrides),
    CHOICE("overrideBlink", overrides[MARI_EXPRESSION_GROUP_BLINK], overrides),
    CHOICE("overrideGaze", overrides[MARI_EXPRESSION_GROUP_GAZE], overrides),
    LIST("morphs", morph_binds, morph_bind_count, mari_morph_bind, morph_bind_fields),
    LIST("materials", material_binds, material_bind_count, mari_material_bind,
         material_bind_fields),
    {0}};
#undef TYPE

#define TYPE mari_bake_record
static const field record_fields[] = {
    INT("firstValue", first_value), INT("firstBone", first_bone), INT("size", size), {0}};
#undef TYPE

#define TYPE mari_bake_texture
static const field pages_fields[] = {
    INT("texelCount", texel_count), INT("rows", rows), INT("pages", pages), {0}};
#undef TYPE

#define TYPE mari_bake
static const field bake_fields[] = {
    TEXT("name", name),
    TEXT("credit", credit),
    CHOICE("mode", mode, mari_bake_mode_names),
    FLOAT("positionError", position_error),
    FLOAT("normalError", normal_error),
    OBJECT("bounds", bounds, box_fields),
    INT("frameCount", frame_count),
    LIST("clips", clips, clip_count, mari_bake_clip, clip_fields),
    OBJECT("mesh", mesh, mesh_fields),
    INT("valueCount", value_count),
    OBJECT("record", record, record_fields),
    OBJECT("frames", frames, pages_fields),
    OBJECT("constants", constants, pages_fields),
    OBJECT("vertices", vertices, pages_fields),
    OBJECT("vatBox", vat_box, box_fields),
    INT("spanCount", span_count),
    INT("boneTexels", bone_encoding),
    BOOL("dualQuaternion", dual_quaternion),
    FLOAT("deltaPositionRange", delta_position_range),
    FLOAT("deltaNormalRange", delta_normal_range),
    NAMES("bones", bone_names, bone_count),
    NAMES("morphs", morph_names, morph_count),
    LIST("expressions", expressions, expression_count, mari_expression, expression_fields),
    INT("layerCount", layer_count),
    INT("layerSide", layer_side),
    LIST("pictures", pictures, picture_count, mari_bake_picture, picture_fields),
    LIST("materials", materials, material_count, mari_bake_material, material_fields),
    {0}};
#undef TYPE
/* clang-format on */

/* ---- Writing ---- */

static int int_at(const char *place)
{
    int value;
    memcpy(&value, place, sizeof value);
    return value;
}

static const char *pointer_at(const char *place)
{
    const char *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static json_t *write_value(const field *row, const char *owner);

/* Both take over `value`. On failure they release the container and give NULL. */
static json_t *with_item(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0) return array;
    json_decref(array);
    return NULL;
}

static json_t *with_member(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

static json_t *write_members(json_t *object, const field *rows, const char *owner)
{
    for (const field *row = rows; row->key; row++) {
        if (row->kind == FIELD_TEXTURE && int_at(owner + row->offset) == MARI_NONE) continue;
        object = with_member(object, row->key, write_value(row, owner));
    }
    return object;
}

static json_t *write_number(field_kind kind, const char *place)
{
    float real;
    memcpy(&real, place, sizeof real);
    return kind == FIELD_INTS ? json_integer(int_at(place)) : json_real(real);
}

static json_t *write_numbers(const field *row, const char *place)
{
    if (row->size == 1) return write_number(row->kind, place);
    json_t *array = json_array();
    for (size_t i = 0; i < row->size; i++) {
        array = with_item(array, write_number(row->kind, place + 4 * i));
    }
    return array;
}

static json_t *write_items(const field *row, const char *items, int count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < (size_t)count; i++) {
        array = with_item(array, write_value(row->members, items + i * row->size));
    }
    return array;
}

static json_t *write_value(const field *row, const char *owner)
{
    const char *place = owner + row->offset;
    switch (row->kind) {
    case FIELD_INTS:
    case FIELD_FLOATS: return write_numbers(row, place);
    case FIELD_BOOL: return json_boolean(*place);
    case FIELD_TEXT: return json_string(pointer_at(place));
    case FIELD_CHOICE: return json_string(row->names[int_at(place)]);
    case FIELD_LIST: return write_items(row, pointer_at(place), int_at(owner + row->count_offset));
    case FIELD_LEVELS: return write_items(row, place, int_at(owner + row->count_offset));
    default: return write_members(json_object(), row->members, place);
    }
}

/* Each of them needs the newer version. */
static bool mark_feature(json_t *manifest, const char *key)
{
    return json_integer_set(json_object_get(manifest, "version"), MARI_MANIFEST_VERSION) == 0 &&
           json_object_set_new(manifest, key, json_true()) == 0;
}

json_t *mari_manifest_from_bake(const mari_bake *bake)
{
    json_t *manifest =
        json_pack("{sssiss}", "format", MARI_MANIFEST_FORMAT, "version",
                  MARI_MANIFEST_PLAIN_VERSION, "generator", "Marionette " MARI_VERSION);
    manifest = write_members(manifest, bake_fields, (const char *)bake);
    if (!bake->block_textures || mark_feature(manifest, "blockTextures")) return manifest;
    json_decref(manifest);
    return NULL;
}

bool mari_manifest_mark_compressed(json_t *manifest)
{
    return mark_feature(manifest, "compressed");
}

/* ---- Reading ---- */

typedef struct reader {
    mari_arena *arena;
    mari_error *error;
} reader;

static bool read_value(const reader *in, char *owner, const field *row, const json_t *value);

static bool expected(const reader *in, const char *what)
{
    return mari_fail(in->error, MARI_ERROR_CORRUPT, "must be %s; bake it again", what);
}

static bool read_members(const reader *in, char *owner, const field *rows, const json_t *object)
{
    if (!json_is_object(object)) return expected(in, "an object");
    for (const field *row = rows; row->key; row++) {
        if (read_value(in, owner, row, json_object_get(object, row->key))) continue;
        mari_error_prefix(in->error, "\"%s\"", row->key);
        return false;
    }
    return true;
}

static bool read_number(const reader *in, char *place, const field *row, const json_t *value)
{
    double number = json_number_value(value);
    if (row->kind == FIELD_FLOATS) {
        if (!json_is_number(value) || fabs(number) > 1e30) return expected(in, "a number");
        memcpy(place, &(float){(float)number}, sizeof(float));
        return true;
    }
    if (!json_is_number(value) || number != floor(number) || number < row->least ||
        number > INT_MAX) {
        return expected(in, "a whole number within range");
    }
    memcpy(place, &(int){(int)number}, sizeof(int));
    return true;
}

static bool read_numbers(const reader *in, char *place, const field *row, const json_t *value)
{
    if (row->size == 1) return read_number(in, place, row, value);
    if (json_array_size(value) != row->size) return expected(in, "a list of the right length");
    for (size_t i = 0; i < row->size; i++) {
        if (!read_number(in, place + 4 * i, row, json_array_get(value, i))) return false;
    }
    return true;
}

static bool read_text(const reader *in, char *place, const json_t *value)
{
    if (!json_is_string(value)) return expected(in, "text");
    const char *text = mari_arena_string(in->arena, json_string_value(value));
    memcpy(place, &text, sizeof text);
    return mari_arena_check(in->arena, in->error);
}

static bool read_choice(const reader *in, char *place, const field *row, const json_t *value)
{
    int choice = mari_names_find(row->names, json_string_value(value));
    if (choice == MARI_NONE) return expected(in, "one of the known words");
    memcpy(place, &choice, sizeof choice);
    return true;
}

static bool read_items(const reader *in, char *owner, const field *row, const json_t *array)
{
    size_t count = json_array_size(array);
    if (!json_is_array(array) ||
        count > (row->kind == FIELD_LIST ? 1u << 24 : MARI_BAKE_MAX_LEVELS)) {
        return expected(in, "a list within the limits");
    }
    char *items = owner + row->offset;
    if (row->kind == FIELD_LIST) {
        items = mari_arena_alloc(in->arena, count, row->size);
        if (!items) return mari_arena_fail(in->arena, in->error);
        memcpy(owner + row->offset, &items, sizeof items);
    }
    memcpy(owner + row->count_offset, &(int){(int)count}, sizeof(int));
    for (size_t i = 0; i < count; i++) {
        if (read_value(in, items + i * row->size, row->members, json_array_get(array, i))) continue;
        mari_error_prefix(in->error, "item %zu", i);
        return false;
    }
    return true;
}

static bool read_value(const reader *in, char *owner, const field *row, const json_t *value)
{
    char *place = owner + row->offset;
    if (row->kind == FIELD_TEXTURE && !value) {
        mari_material plain = mari_material_defaults();
        memcpy(place, plain.slots, sizeof *plain.slots);
        return true;
    }
    switch (row->kind) {
    case FIELD_INTS:
    case FIELD_FLOATS: return read_numbers(in, place, row, value);
    case FIELD_BOOL:
        *place = json_is_true(value);
        return json_is_boolean(value) || expected(in, "true or false");
    case FIELD_TEXT: return read_text(in, place, value);
    case FIELD_CHOICE: return read_choice(in, place, row, value);
    case FIELD_LIST:
    case FIELD_LEVELS: return read_items(in, owner, row, value);
    default: return read_members(in, place, row->members, value);
    }
}

bool mari_manifest_is_ours(const json_t *manifest)
{
    return strcmp(mari_json_string(manifest, "format", ""), MARI_MANIFEST_FORMAT) == 0;
}

bool mari_manifest_is_compressed(const json_t *manifest)
{
    return mari_json_bool(manifest, "compressed", false);
}

bool mari_manifest_to_bake(mari_bake *bake, const json_t *manifest, mari_error *error)
{
    int version = mari_json_int(manifest, "version", 0);
    if (!mari_manifest_is_ours(manifest) || version < 1) {
        return mari_fail(
            error, MARI_ERROR_UNSUPPORTED,
            "this is not the manifest of a bake; give a folder that 'marionette bake' wrote");
    }
    if (version > MARI_MANIFEST_VERSION) {
        return mari_fail(error, MARI_ERROR_VERSION,
                         "the bake is version %d, but this Marionette reads only up to %d; install "
                         "a newer Marionette",
                         version, MARI_MANIFEST_VERSION);
    }
    bake->block_textures = mari_json_bool(manifest, "blockTextures", false);
    return read_members(&(reader){&bake->arena, error}, (char *)bake, bake_fields, manifest);
}
