/* Files that load although their shapes have collapsed or blown up. Each later step gives finite
 * numbers or an error that says what to do. */
#include "asset/bake_decode.h"
#include "asset/take.h"
#include "base/buffer.h"
#include "formats/bake/check.h"
#include "gltf/made_file.h"
#include "harness/checked.h"
#include "picture/picture.h"
#include <marionette/export.h>
#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <stdio.h>

typedef struct fault {
    const char *path, *value;
    const char *refusal; /* words of the error with which retargeting ends; NULL when it does not */
} fault;

#define SPRING "extensions/VRMC_springBone/"

enum { local_fault_count = 8 }; /* the first of these, which each spoil one bone */

static const fault faults[] = {
    {"nodes/4/translation", "[0,0,0]", NULL},
    {"nodes/10/translation", "[0,0,0]", NULL},
    {"nodes/17/translation", "[0,0,0]", NULL},
    {"nodes/2/scale", "[0,0,0]", NULL},
    {"nodes/3/scale", "[1,0,1]", NULL},
    {"nodes/16/scale", "[1e-30,1e-30,1e-30]", NULL},
    {"nodes/9/rotation", "[0,0,0,0]", NULL},
    {"nodes/6/matrix", "[1,1,0,0,1,1,0,0,0,0,0,0,0,0,0,1]", NULL},
    {"nodes/0/scale", "[-1,1,1]", NULL},
    {"nodes/0/scale", "[0,0,0]", "its scale"},
    {"nodes/0/scale", "[1e8,1e8,1e8]", "its scale"},
    {"nodes/0/scale", "[1e-12,1e-12,1e-12]", "its scale"},
    {"nodes/5/translation", "[9e8,0,0]", NULL},
    {"accessors/0/bufferView", "-1", NULL}, /* bind matrices of zeros */
    {"skins/0", "{'joints':[0],'inverseBindMatrices':5}", NULL},
    {"accessors/1/bufferView", "-1", NULL}, /* every vertex at the origin */
    {"accessors/3/bufferView", "-1", NULL}, /* no weights */
    {"skins/0/joints", "[0,0,0,99,-1]", NULL},
    {"meshes/0/weights", "[1e9]", NULL},
    {SPRING "springs/0/joints/0", "{'node':16,'stiffness':1e9,'gravityPower':-1e9,'hitRadius':1e9}",
     NULL},
    {SPRING "colliders/0/shape", "{'capsule':{'radius':1e9}}", NULL},
    {"nodes/16/extensions/VRMC_node_constraint/constraint/aim",
     "{'source':2,'aimAxis':'PositiveY'}", NULL},
    {"materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
     "{'scale':[0,1e9],'rotation':1e9}", NULL},
};

static mari_error error;

static void make_whole_avatar(void)
{
    made_begin(NULL);
    made_body(MADE_VRM1);
    made_skin(MADE_VRM1);
    MADE_FLOATS("MAT4", 1e-8f, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1); /* accessor 5 */
    made_texture(0x80c0ffff);
    made_set("materials/0", "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}");
    made_set("meshes/0/primitives/0/material", "0");
    made_set("meshes/0/primitives/0/targets", "[{'POSITION':1}]");
    made_set("nodes/2/children", "[16]");
    made_set("nodes/+", "{'children':[17],'mesh':0}");
    made_set("nodes/+", "{'translation':[0,0,-0.1]}");
    made_set(SPRING "colliders", "[{'node':2,'shape':{'sphere':{'radius':0.1}}}]");
    made_set(SPRING "colliderGroups", "[{'colliders':[0]}]");
    made_set(SPRING "springs", "[{'colliderGroups':[0],'joints':[{'node':16},{'node':17}]}]");
}

#define check(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            test_stop(__FILE__, __LINE__, "%s: %s (%s)", label, #condition, error.message);        \
    } while (0)

/* The glTF reader warns of numbers that are not finite, and text spells them out. */
static void check_exports(const mari_take *take, const char *label)
{
    mari_buffer file = {0};
    for (mari_export_format format = 0; format <= MARI_EXPORT_USDA; format++) {
        bool has_cache = format == MARI_EXPORT_GLB || format == MARI_EXPORT_USDA;
        for (int cache = 0; cache <= has_cache; cache++) {
            mari_export_options options = {cache ? MARI_EXPORT_VERTEX_CACHE : MARI_EXPORT_SKINNED,
                                           .key_tolerance = 0.001f};
            check(mari_export_to_bytes(&file, format, take->avatar, &take, 1, &options, &error));
            if (format == MARI_EXPORT_USDA || format == MARI_EXPORT_BVH) {
                static const char *const words[] = {" nan",  "-nan", "(nan",
                                                    " inf,", "-inf", "(inf"};
                for (int i = 0; i < MARI_COUNT_OF(words); i++)
                    check(!strstr((const char *)file.data, words[i]));
                continue;
            }
            made_warnings = (test_warnings){0};
            mari_motion *motion =
                mari_motion_from_bytes(mari_buffer_bytes(&file), &made_options, &error);
            check(motion && !strstr(made_warnings.text, "NaN"));
            mari_motion_destroy(motion);
        }
    }
    mari_buffer_release(&file);
}

static void check_bakes(const mari_take *take, const char *label)
{
    enum { most_vertices = 8 * BODY_NODES };
    mari_bake_options options = mari_bake_defaults();
    options.thread_count = 1;
    for (int kind = 0; kind < 4; kind++) {
        options.mode = (mari_bake_mode)(kind % 3);
        options.dual_quaternion = kind == 3;
        if (kind > 0) options.level_count = 1; /* the levels are the same in every mode */
        mari_bake *bake = mari_bake_create(take->avatar, &take, 1, &options, &error);
        check(bake && mari_bake_check_manifest(bake, &made_options.limits, &error) &&
              mari_bake_check_arrays(bake, &error));
        check(isfinite(bake->position_error) && isfinite(bake->normal_error) &&
              bake->mesh.vertex_count <= most_vertices);
        mari_vec3 positions[most_vertices], normals[most_vertices];
        mari_bake_decode(positions, normals, bake,
                         &(mari_bake_playback){.now = mari_bake_seek(bake->clips, 0.1f)});
        for (int i = 0; i < bake->mesh.vertex_count; i++)
            check(mari_vec3_is_finite(positions[i]) && mari_vec3_is_finite(normals[i]));
        mari_bake_destroy(bake);
    }
}

static void each_fault_goes_through_retargeting_exports_and_bakes(void **state)
{
    (void)state;
    mari_motion *walk = mari_sample_motion(MARI_SAMPLE_WALK, &error);
    assert_done(walk, error);
    mari_retarget_options options = mari_retarget_defaults();
    options.frame_rate = 4;
    for (const fault *row = faults; row < faults + MARI_COUNT_OF(faults); row++) {
        char label[256];
        snprintf(label, sizeof label, "%s = %s", row->path, row->value);
        make_whole_avatar();
        made_set(row->path, "%s", row->value);
        const mari_avatar *avatar = made_avatar();
        mari_take *take = mari_retarget(NULL, avatar, walk, 0, &options, &error);
        check(row->refusal ? !take && strstr(error.message, row->refusal) : take != NULL);
        if (!take) take = mari_take_from_own_clip(avatar, NULL, MARI_NONE, 30, &error);
        check(take);
        check_exports(take, label);
        check_bakes(take, label);
        mari_take_destroy(take);
    }
    mari_motion_destroy(walk);
}

/* The bones that are whole are drawn, whatever has become of the others. */
static void collapsed_bones_do_not_spoil_the_picture(void **state)
{
    (void)state;
    make_whole_avatar();
    for (int i = 0; i < local_fault_count; i++) made_set(faults[i].path, "%s", faults[i].value);
    const char *path = test_scratch_path("collapsed.vrm");
    mari_picture_options options = mari_picture_defaults();
    options.output = test_scratch_path("collapsed.png");
    options.size = (mari_picture_size){64, 64};
    options.transparent = true;
    options.floor = false;
    test_write_file(path, made_glb());
    bool drawn = mari_picture_from_files(&path, 1, &options, NULL, &error);
    if (!drawn && error.code == MARI_ERROR_GRAPHICS) test_skip("needs OpenGL");
    assert_done(drawn, error);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels = test_read_picture(&arena, options.output);
    require(pixels.width == 64 && pixels.height == 64);
    int covered = 0;
    for (int i = 0; i < 64 * 64; i++) covered += pixels.rgba[4 * i + 3] > 127;
    assert_in_range(covered, 50, 400); /* small tetrahedra: not none, and no smear */
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        made_test(each_fault_goes_through_retargeting_exports_and_bakes),
        made_test(collapsed_bones_do_not_spoil_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
