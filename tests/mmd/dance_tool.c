/* mmd_dance: writes dance.vmd, and the tests' model as dancer.pmx, for the guides and their
 * pictures. It also writes crouch.vmd, which sends a raw copy's limbs through a skirt. */
#include "harness/checked.h"
#include "mmd/files.h"

enum { BEATS = 4, BEAT_FRAMES = 12, BONES = 9, MORPHS = 2 };

static const mari_vec3 still = {0};

static void save(const char *path, mari_buffer file)
{
    test_write_file(path, mari_buffer_bytes(&file));
    mari_buffer_release(&file);
}

/* `at` is in MMD's units, and `roll_degrees` turns the bone about the axis of the view. */
static test_key bone_key(const char *name, int beat, mari_vec3 at, float roll_degrees)
{
    mari_quat turn = mari_quat_from_axis_angle((mari_vec3){0, 0, 1}, roll_degrees * MARI_PI / 180);
    return (test_key){name,
                      beat * BEAT_FRAMES,
                      {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w},
                      {50, 0, 77, 127}};
}

/* Steps to each side in turn, with that arm raised, and sings. */
static mari_buffer dance(void)
{
    test_key bones[(BEATS + 1) * BONES + 1] = {0}, morphs[(BEATS + 1) * MORPHS + 1] = {0};
    test_key *bone = bones, *morph = morphs;
    for (int beat = 0; beat <= BEATS; beat++) {
        float left = beat % BEATS == 1, right = beat % BEATS == 3, side = left - right;
        float dip = 1 - left - right;
        *bone++ = bone_key("センター", beat, (mari_vec3){1.2f * side, -0.3f - dip, 0}, 0);
        *bone++ = bone_key("上半身", beat, still, 10 * side);
        *bone++ = bone_key("頭", beat, still, -16 * side);
        *bone++ = bone_key("左腕", beat, still, 30 * left);
        *bone++ = bone_key("右腕", beat, still, -30 * right);
        *bone++ = bone_key("左ひじ", beat, still, 60 * left);
        *bone++ = bone_key("右ひじ", beat, still, -60 * right);
        *bone++ = bone_key("左足ＩＫ", beat, (mari_vec3){0.6f, 2.5f * right, 2 * right}, 0);
        *bone++ = bone_key("右足ＩＫ", beat, (mari_vec3){-0.6f, 2.5f * left, 2 * left}, 0);
        *morph++ = (test_key){"あ", beat * BEAT_FRAMES, .values = {0.8f * (1 - dip)}};
        *morph++ = (test_key){"ウィンク", beat * BEAT_FRAMES, .values = {left}};
    }
    return test_vmd(bones, morphs, NULL);
}

/* Stands with the arms at the sides, and then crouches. */
static mari_buffer crouch(void)
{
    const test_key bones[] = {bone_key("左腕", 0, still, -48),
                              bone_key("右腕", 0, still, 48),
                              bone_key("センター", 1, still, 0),
                              bone_key("センター", 3, (mari_vec3){0, -5.5f, 2}, 0),
                              bone_key("センター", 4, (mari_vec3){0, -5.5f, 2}, 0),
                              {0}};
    return test_vmd(bones, NULL, NULL);
}

int main(void)
{
    save("dance.vmd", dance());
    save("crouch.vmd", crouch());
    save("dancer.pmx", test_pmx());
    return 0;
}
