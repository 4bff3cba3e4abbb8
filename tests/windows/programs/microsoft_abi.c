/* Calls the runtime's DLL from code that is compiled to Microsoft's conventions, with structs that
 * go in and come out by value. It has no C library, so it answers with its exit status: 0, or the
 * number of the check that failed. */
#include <marionette/marionette.h>

int _fltused; /* NOLINT: Microsoft's compilers expect the C library to define this */
__declspec(dllimport) void ExitProcess(unsigned status);

static int first_failure(void)
{
    static const float times[] = {0.0f, 2.0f}, values[] = {0, 0, 0, 2, 4, 6};
    static mari_curve curve = {.width = 3, .key_count = 2, .times = times, .values = values};
    curve.interpolation = MARI_INTERPOLATION_LINEAR;
    mari_vec3 middle = mari_curve_sample_vec3(&curve, 1.0f);
    if (middle.x != 1.0f || middle.y != 2.0f || middle.z != 3.0f) return 1;

    if (mari_clip_defaults().tolerance != 0.0001f) return 2;

    static const int parents[] = {MARI_NONE, 0};
    static const mari_transform rest[] = {
        {.translation = {1, 0, 0}, .rotation = {0, 0, 0, 1}, .scale = {2, 2, 2}},
        {.translation = {0, 3, 0}, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}};
    static const mari_skeleton_desc desc = {2, parents, rest, NULL};
    static mari_mat34 model[2];
    mari_skeleton *skeleton = mari_skeleton_create(&desc, NULL, NULL);
    if (!skeleton) return 3;
    mari_skeleton_to_model(model, skeleton, rest);
    mari_skeleton_destroy(skeleton);
    if (model[1].m[0][3] != 1.0f || model[1].m[1][3] != 6.0f) return 4;

    static mari_error error;
    static const uint8_t nonsense[64] = {1};
    if (mari_package_from_bytes((mari_bytes){nonsense, sizeof nonsense}, NULL, &error)) return 5;
    return error.code != MARI_OK && error.message[0] ? 0 : 6;
}

void start(void)
{
    ExitProcess((unsigned)first_failure());
}
