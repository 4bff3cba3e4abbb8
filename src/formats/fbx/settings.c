/* The units of time and length that a file declares, and its axes. */
#include "formats/fbx/scene.h"
#include "math/geometry.h"

/* By TimeMode; 0 where the mode names no rate. Modes 8 and 9 are NTSC's. */
static const float frame_rates[] = {
    0,  120, 100,  60,          50, 48, 30, 30,          30 / 1.001f, 30 / 1.001f,
    25, 24,  1000, 24 / 1.001f, 0,  96, 72, 60 / 1.001f, 120 / 1.001f};

enum { custom_mode = 14 };

int mari_fbx_time_mode(float rate)
{
    for (int mode = 0; mode < MARI_COUNT_OF(frame_rates); mode++) {
        if (frame_rates[mode] == rate) return mode;
    }
    return custom_mode;
}

static double setting(const fbx_record *settings, const char *name, double fallback)
{
    return mari_fbx_number(mari_fbx_property(settings, name), FBX_PROPERTY_VALUE, fallback);
}

/* Since FBX 2020 a file can ask for a coarser tick; definition 127 is the classic one. */
static double ticks_per_second(const fbx_document *document)
{
    const fbx_record *header = mari_fbx_child(&document->root, "FBXHeaderExtension");
    const fbx_record *definition =
        mari_fbx_child(mari_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool stated =
        definition && mari_fbx_integer(mari_fbx_child(header, "FBXHeaderVersion"), 0) >= 1004;
    bool classic = stated ? mari_fbx_integer(definition, 0) == 127 : document->version < 8000;
    return classic ? FBX_TICKS_PER_SECOND : 141120000.0;
}

static float frame_rate(const fbx_record *settings)
{
    double mode = setting(settings, "TimeMode", 0),
           custom = setting(settings, "CustomFrameRate", 0);
    if (mode == custom_mode) return custom > 0 && custom <= 1e4 ? (float)custom : 0.0f;
    return mode >= 0 && mode < MARI_COUNT_OF(frame_rates) ? frame_rates[(int)mode] : 0.0f;
}

static mari_vec3 axis(const fbx_record *settings, const char *name, const char *sign_name,
                      int usual)
{
    double index = setting(settings, name, usual);
    float sign = setting(settings, sign_name, 1) < 0 ? -1.0f : 1.0f;
    return (mari_vec3){index == 0 ? sign : 0.0f, index == 1 ? sign : 0.0f,
                       index == 2 ? sign : 0.0f};
}

static void read_axes(fbx_scene *scene, const fbx_record *settings)
{
    mari_vec3 side = axis(settings, "CoordAxis", "CoordAxisSign", 0);
    mari_vec3 up = axis(settings, "UpAxis", "UpAxisSign", 1);
    mari_vec3 front = axis(settings, "FrontAxis", "FrontAxisSign", 2);
    float handedness = mari_vec3_dot(side, mari_vec3_cross(up, front));
    scene->model_from_file = mari_quat_identity();
    if (handedness == 0.0f) {
        mari_warn(&scene->document->options->observer,
                  "the file's axes are not at right angles, so Y was taken as up");
        return;
    }
    scene->left_handed = handedness < 0.0f;
    if (scene->left_handed) {
        side.x = -side.x;
        up.x = -up.x;
        front.x = -front.x;
    }
    scene->model_from_file = mari_quat_inverse(mari_quat_from_axes(side, up, front));
}

void mari_fbx_read_settings(fbx_scene *scene)
{
    const fbx_record *settings = mari_fbx_child(&scene->document->root, "GlobalSettings");
    double centimetres = setting(settings, "UnitScaleFactor", 1);
    if (!(centimetres >= 1e-6 && centimetres <= 1e6)) {
        mari_warn(&scene->document->options->observer,
                  "the file's unit of length is not valid, so centimetres were used");
        centimetres = 1;
    }
    scene->metres_per_unit = (float)(centimetres / 100.0);
    scene->ticks_per_second = ticks_per_second(scene->document);
    scene->frame_rate = frame_rate(settings);
    read_axes(scene, settings);
}

mari_vec3 mari_fbx_convert_translation(const fbx_scene *scene, int joint, mari_vec3 translation)
{
    mari_vec3 metres = mari_vec3_scale(translation, scene->metres_per_unit);
    if (scene->left_handed) metres.x = -metres.x;
    bool is_root = scene->nodes[joint].parent == MARI_NONE;
    return is_root ? mari_quat_rotate(scene->model_from_file, metres) : metres;
}

mari_quat mari_fbx_convert_rotation(const fbx_scene *scene, int joint, mari_quat rotation)
{
    if (scene->left_handed) rotation = mari_quat_mirror(rotation);
    bool is_root = scene->nodes[joint].parent == MARI_NONE;
    return is_root ? mari_quat_mul(scene->model_from_file, rotation) : rotation;
}
