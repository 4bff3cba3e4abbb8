#include "gltf/made_file.h"

#include "base/buffer.h"
#include "formats/gltf/names.h"
#include "support/image.h"
#include "support/json.h"
#include <stdio.h>
#include <stdlib.h>

mari_load_options made_options;
test_warnings made_warnings;

static json_t *root;
static mari_buffer binary, glb;
static mari_avatar *avatar;
static mari_motion *motion;

int made_begin(void **state)
{
    (void)state;
    json_decref(root);
    mari_buffer_release(&binary);
    mari_buffer_release(&glb);
    mari_avatar_destroy(avatar);
    mari_motion_destroy(motion);
    avatar = NULL;
    motion = NULL;
    root = json_pack("{s{ss}s[{}]}", "asset", "version", "2.0", "buffers");
    made_warnings = (test_warnings){0};
    made_options = mari_load_defaults();
    made_options.observer = test_observer(&made_warnings);
    return 0;
}

static json_t *member(json_t *owner, const char *key)
{
    if (!json_is_array(owner)) return json_object_get(owner, key);
    return key[0] == '+' ? NULL : json_array_get(owner, strtoul(key, NULL, 10));
}

static json_t *put(json_t *owner, const char *key, json_t *value)
{
    if (!json_is_array(owner)) {
        json_object_set_new(owner, key, value);
    } else if (member(owner, key)) {
        json_array_set_new(owner, strtoul(key, NULL, 10), value);
    } else {
        json_array_append_new(owner, value);
    }
    return value;
}

void made_set(const char *path, const char *format, ...)
{
    char text[4096], parts[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL), *owner = root;
    if (!value) test_stop(__FILE__, __LINE__, "bad JSON for %s: %s", path, text);

    snprintf(parts, sizeof parts, "%s", path);
    char *key = parts;
    for (char *slash; (slash = strchr(key, '/')); key = slash + 1) {
        *slash = '\0';
        json_t *next = member(owner, key);
        owner =
            next ? next
                 : put(owner, key, strchr("+0123456789", slash[1]) ? json_array() : json_object());
    }
    put(owner, key, value);
}

json_t *made_find(json_t *owner, const char *path)
{
    char parts[256];
    snprintf(parts, sizeof parts, "%s", path);
    for (char *rest = parts; rest;) owner = member(owner, strsep(&rest, "/"));
    return owner;
}

static int last_of(const json_t *owner, const char *key)
{
    return (int)json_array_size(json_object_get(owner, key)) - 1;
}

int made_view(const void *data, size_t size)
{
    made_set("bufferViews/+", "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", binary.size, size);
    mari_buffer_append(&binary, data, size);
    mari_buffer_pad(&binary, 4, 0);
    return last_of(root, "bufferViews");
}

int made_accessor(const char *type, int component, int count, const void *data, size_t size)
{
    made_set("accessors/+", "{'type':'%s','componentType':%d,'count':%d,'bufferView':%d}", type,
             component, count, made_view(data, size));
    return last_of(root, "accessors");
}

int made_floats(const char *type, const float *values, size_t size)
{
    int width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : type[3] - '0';
    return made_accessor(type, MARI_GLTF_F32, (int)(size / sizeof(float)) / width, values, size);
}

static const struct {
    const char *name, *children;
    int x, y; /* centimetres */
} bones[BODY_NODES] = {
    {"hips", "1,9,12", 0, 100},      {"spine", "2,3,6", 0, 10},       {"head", "", 0, 40},
    {"leftUpperArm", "4", 20, 30},   {"leftLowerArm", "5", 25, 0},    {"leftHand", "", 25, 0},
    {"rightUpperArm", "7", -20, 30}, {"rightLowerArm", "8", -25, 0},  {"rightHand", "", -25, 0},
    {"leftUpperLeg", "10", 10, 0},   {"leftLowerLeg", "11", 0, -45},  {"leftFoot", "", 0, -45},
    {"rightUpperLeg", "13", -10, 0}, {"rightLowerLeg", "14", 0, -45}, {"rightFoot", "", 0, -45}};

void made_body(made_kind kind)
{
    if (kind == MADE_VRMA) made_set("extensions/VRMC_vrm_animation/specVersion", "'1.0'");
    for (int node = 0; node < BODY_NODES; node++) {
        made_set("nodes/+", "{'name':'%s','children':[%s],'translation':[%de-2,%de-2,0]}",
                 bones[node].name, bones[node].children,
                 kind == MADE_VRM0 ? -bones[node].x : bones[node].x, bones[node].y);
        if (kind == MADE_VRM0) {
            made_set("extensions/VRM/humanoid/humanBones/+", "{'bone':'%s','node':%d}",
                     bones[node].name, node);
            continue;
        }
        char path[128];
        snprintf(path, sizeof path, "extensions/VRMC_vrm%s/humanoid/humanBones/%s/node",
                 kind == MADE_VRMA ? "_animation" : "", bones[node].name);
        made_set(path, "%d", node);
    }
}

void made_skin(made_kind kind)
{
    static const mari_vec3 corners[] = {
        {-0.05f, -0.1f, -0.05f}, {0.05f, -0.1f, -0.05f}, {0, -0.1f, 0.1f}, {0, 0.05f, 0}};
    static const uint8_t faces[] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    mari_vec3 places[BODY_NODES] = {0}, positions[BODY_NODES][4];
    float matrices[BODY_NODES][16] = {0}, joints[BODY_NODES][4][4] = {0},
          weights[BODY_NODES][4][4] = {0};
    uint8_t indices[BODY_NODES][12];
    float side = kind == MADE_VRM0 ? -1.0f : 1.0f;
    for (int node = 0; node < BODY_NODES; node++) {
        mari_vec3 place = mari_vec3_add_scaled(
            places[node], XYZ(side * (float)bones[node].x, (float)bones[node].y, 0), 0.01f);
        for (char *next = (char *)bones[node].children; *next; next += *next == ',')
            places[strtol(next, &next, 10)] = place;
        for (int i = 0; i < 4; i++) {
            positions[node][i] =
                mari_vec3_add(place, mari_vec3_mul(corners[i], XYZ(side, 1, side)));
            joints[node][i][0] = (float)node;
            weights[node][i][0] = matrices[node][5 * i] = 1;
        }
        for (int i = 0; i < 12; i++) indices[node][i] = (uint8_t)(4 * node + faces[i]);
        matrices[node][12] = -place.x, matrices[node][13] = -place.y;
        made_set("skins/0/joints/+", "%d", node);
    }
    made_set("skins/0/inverseBindMatrices", "%d",
             made_floats("MAT4", (const float *)matrices, sizeof matrices));
    made_set("meshes/0/primitives/0/attributes/POSITION", "%d",
             made_floats("VEC3", (const float *)positions, sizeof positions));
    made_set("meshes/0/primitives/0/attributes/JOINTS_0", "%d",
             made_floats("VEC4", (const float *)joints, sizeof joints));
    made_set("meshes/0/primitives/0/attributes/WEIGHTS_0", "%d",
             made_floats("VEC4", (const float *)weights, sizeof weights));
    made_set("meshes/0/primitives/0/indices", "%d",
             made_accessor("SCALAR", MARI_GLTF_U8, sizeof indices, indices, sizeof indices));
    made_set("nodes/+", "{'name':'skin','mesh':0,'skin':0}");
}

void made_triangle(int node)
{
    int positions = MADE_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 2);
    int normals = MADE_FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    made_set("meshes/0/primitives/0",
             "{'attributes':{'POSITION':%d,'NORMAL':%d},'targets':[{'POSITION':%d}]}", positions,
             normals, MADE_FLOATS("VEC3", 0, 0, 0, 0, 0, 0, 1, 2, 3));
    char path[32];
    snprintf(path, sizeof path, "nodes/%d/mesh", node);
    made_set(path, "0");
}

void made_texture(uint32_t color)
{
    uint8_t rgba[8];
    for (int i = 0; i < 8; i++) rgba[i] = (uint8_t)(color >> (24 - i % 4 * 8));
    mari_buffer png = {0};
    require(mari_image_encode_png(&png, &(mari_pixels){2, 1, rgba}, NULL));
    made_set("images/+", "{'bufferView':%d}", made_view(png.data, png.size));
    made_set("textures/+", "{'source':%d}", last_of(root, "images"));
    mari_buffer_release(&png);
}

void made_channel(int node, const char *path, const char *interpolation, int times, int values)
{
    made_set("animations/0/samplers/+", "{'input':%d,'output':%d,'interpolation':'%s'}", times,
             values, interpolation);
    made_set("animations/0/channels/+", "{'sampler':%d,'target':{'node':%d,'path':'%s'}}",
             last_of(member(member(root, "animations"), "0"), "samplers"), node, path);
}

static void append_chunk(uint32_t type, const mari_buffer *content)
{
    mari_buffer_u32(&glb, (uint32_t)content->size);
    mari_buffer_u32(&glb, type);
    mari_buffer_append(&glb, content->data, content->size);
}

mari_bytes made_glb(void)
{
    mari_buffer text = {0};
    require(mari_json_write(&text, root, false, NULL));
    mari_buffer_pad(&text, 4, ' ');
    mari_buffer_release(&glb);
    mari_buffer_u32(&glb, MARI_GLB_MAGIC);
    mari_buffer_u32(&glb, 2);
    mari_buffer_u32(&glb, (uint32_t)(28 + text.size + binary.size));
    append_chunk(MARI_GLB_JSON_CHUNK, &text);
    append_chunk(MARI_GLB_BINARY_CHUNK, &binary);
    mari_buffer_release(&text);
    return mari_buffer_bytes(&glb);
}

const mari_avatar *made_avatar(void)
{
    mari_error error;
    mari_avatar_destroy(avatar);
    assert_done(avatar = mari_avatar_from_gltf(made_glb(), &made_options, &error), error);
    assert_avatar_sound(avatar);
    return avatar;
}

const mari_motion *made_motion(void)
{
    mari_error error;
    mari_motion_destroy(motion);
    assert_done(motion = mari_motion_from_gltf(made_glb(), &made_options, &error), error);
    return motion;
}

void assert_refused(mari_bytes bytes, mari_error_code code, const char *words)
{
    mari_error error;
    require(!mari_avatar_from_gltf(bytes, &made_options, &error));
    if (error.code != code || !strstr(error.message, words))
        test_stop(__FILE__, __LINE__, "expected \"%s\", but: %s", words, error.message);
}
