/* FBX files as avatars. */
#include "fbx/made_scene.h"
#include "harness/avatar_reader.h"
#include "harness/plain_skin.h"
#include "job/batch_stamp.h"
#include "support/image.h"
#include <string.h>

/* A clear pixel and a red one, as a PNG. */
#define PICTURE_START "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAA"
#define PICTURE_END "DklEQVR4nGNgAIL/QAQABQQB/2JtIyYAAAAASUVORK5CYII="

/* In inches, with Z up and -Y in front. An L of area 3 stands 10 up by its geometric transform. It
 * was bound with the bone 4 up, and the bone now stands 6 up. Its last corner has a blend shape. */
static mari_bytes made_model(made_scene *scene, const char *video)
{
    *scene = (made_scene){.settings = P("UnitScaleFactor", "2.54") P("UpAxis", "2")
                              P("FrontAxis", "1") P("FrontAxisSign", "-1")};
    int bone = made_bone(scene, 0, "bone", P("Lcl Translation", "0,0,6"));
    int model = made_object(scene, 0, "Model", "flag", "Mesh", P("GeometricTranslation", "0,0,10"));
    int material = made_object(scene, model, "Material", "cloth", "", P("DiffuseColor", "0,0.5,0"));
    mari_buffer_format(
        &scene->objects,
        "Geometry: 100, \"Geometry::\", \"Mesh\" {\n"
        "Vertices: *18 { a: 2,0,0, 2,0,1, 1,0,1, 1,0,2, 0,0,2, 0,0,0 }\n"
        "PolygonVertexIndex: *6 { a: 0,1,2,3,4,-6 }\n"
        "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\n"
        "UV: *4 { a: 0,0, 0.5,0.25 }\nUVIndex: *6 { a: 1,0,0,0,0,0 }\n}\n}\n"
        "Deformer: 101, \"Deformer::\", \"Skin\" {\n}\n"
        "Deformer: 102, \"SubDeformer::\", \"Cluster\" {\n"
        "Indexes: *6 { a: 0,1,2,3,4,5 }\nWeights: *6 { a: 1,1,1,1,1,0.5 }\n"
        "Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-4,1 }\n"
        "TransformLink: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,4,1 }\n}\n"
        "Deformer: 103, \"Deformer::\", \"BlendShape\" {\n}\n"
        "Deformer: 104, \"SubDeformer::Face.Fcl_MTH_A\", \"BlendShapeChannel\" {\n}\n"
        "Geometry: 105, \"Geometry::\", \"Shape\" {\n"
        "Indexes: *1 { a: 5 }\nVertices: *3 { a: 0,-1,0 }\n}\n"
        "Texture: 106, \"Texture::\", \"\" {\n}\nVideo: 107, \"Video::\", \"Clip\" {\n%s\n}\n",
        video);
    mari_buffer_format(&scene->connections,
                       "C: \"OO\",100,%d\nC: \"OO\",101,100\nC: \"OO\",102,101\nC: \"OO\",%d,102\n"
                       "C: \"OO\",103,100\nC: \"OO\",104,103\nC: \"OO\",105,104\n"
                       "C: \"OP\",106,%d,\"DiffuseColor\"\nC: \"OO\",107,106\n",
                       model, bone, material);
    return made_file(scene);
}

static const char embedded[] =
    "RelativeFilename: \"a.png\"\nContent: , \"" PICTURE_START "\",\n\"" PICTURE_END "\"";

static mari_vec3 inches(float x, float y, float z)
{
    return mari_vec3_scale((mari_vec3){x, y, z}, 0.0254f);
}

static void a_model_arrives_in_metres_as_it_was_bound(void **state)
{
    (void)state;
    made_scene scene;
    mari_error error;
    mari_avatar *avatar = mari_avatar_from_bytes(made_model(&scene, embedded), NULL, &error);
    assert_done(avatar, error);
    const mari_mesh *mesh = avatar->meshes;
    require(avatar->mesh_count == 1 && mesh->vertex_count == 6 && mesh->index_count == 12);
    assert_vec3_near(mari_mat34_translation(avatar->skeleton->rest_model[0]), inches(0, 4, 0),
                     1e-6);

    mari_vec3 at[6], normals[6];
    test_plain_skin(at, normals, avatar, avatar->skeleton->rest, NULL);
    assert_vec3_near(at[1], inches(2, 11, 0), 1e-6);
    assert_vec3_near(normals[1], MARI_AXIS_Z, 1e-5);
    require(mesh->uvs[0][0].x == 0.5f && mesh->uvs[0][0].y == 0.75f);
    float area = 0.0f; /* a fan would put a triangle across the notch, facing backwards */
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 12; t += 3) {
        mari_vec3 u = mari_vec3_sub(at[t[1]], at[t[0]]), v = mari_vec3_sub(at[t[2]], at[t[0]]);
        require(mari_vec3_cross(u, v).z > -1e-9f);
        area += 0.5f * mari_vec3_cross(u, v).z;
    }
    assert_near(area, 3 * 0.0254 * 0.0254, 1e-8);

    mari_transform raised[] = {avatar->skeleton->rest[0], avatar->skeleton->rest[1]};
    raised[0].translation = inches(0, 6, 0);
    test_plain_skin(at, NULL, avatar, raised, (const float[]){1.0f});
    assert_vec3_near(at[5], inches(0, 12, 1), 1e-6);

    require(avatar->expression_count == 1 && avatar->image_count == 1);
    assert_string_equal(avatar->expressions[0].name, "aa");
    assert_int_equal(avatar->materials[0].alpha_mode, MARI_ALPHA_MASK);
    mari_avatar_destroy(avatar);
    made_release(&scene);
}

/* Whether a model in "box/model" finds a picture that is stored at `path` and named as `name`. */
static bool finds(const char *name, const char *path)
{
    made_scene scene;
    mari_buffer video = {0}, png = {0};
    test_warnings warnings = {0};
    mari_error error;
    mari_storage *storage = mari_memory_storage_create(NULL);
    mari_buffer_format(&video, "RelativeFilename: \"%s\"", name);
    require(storage &&
            mari_image_encode_png(&png, &(mari_pixels){1, 1, (uint8_t[]){1, 2, 3, 255}}, NULL) &&
            mari_storage_write(storage, path, mari_buffer_bytes(&png), NULL) &&
            mari_storage_write(storage, "box/model/a.fbx",
                               made_model(&scene, (const char *)video.data), NULL));
    mari_load_options options = mari_load_defaults();
    options.storage = storage;
    options.observer = test_observer(&warnings);
    mari_avatar *avatar = mari_avatar_load("box/model/a.fbx", &options, &error);
    assert_done(avatar, error);
    bool found = avatar->materials[0].slots[MARI_SLOT_BASE].texture != MARI_NONE;
    require(found ? warnings.count == 0
                  : strstr(warnings.text, name) && avatar->materials[0].base_color.y == 0.5f);
    mari_avatar_destroy(avatar);
    mari_memory_storage_destroy(storage);
    mari_buffer_release(&video);
    mari_buffer_release(&png);
    made_release(&scene);
    return found;
}

static void textures_are_found_in_the_folder_and_only_there(void **state)
{
    (void)state;
    require(finds("Tex\\SKIN.PNG", "box/model/tex/skin.png"));
    require(finds("C:\\Users\\me\\hero.fbm\\skin.png", "box/model/hero.fbm/skin.png"));
    require(finds("..\\..\\maps\\skin.png", "box/model/skin.png"));
    require(finds("/home/me/skin.png", "box/model/Textures/skin.png"));
    require(!finds("skin.png", "box/model/other.png"));
    require(!finds("..\\skin.png", "box/skin.png"));
    require(!finds("tex/../../skin.png", "box/skin.png"));
}

static void a_batch_notices_a_texture_that_arrives(void **state)
{
    (void)state;
    made_scene scene;
    mari_buffer png = {0};
    mari_load_options options = mari_load_defaults();
    const char *path = test_scratch_path("a.fbx");
    require(mari_storage_write(NULL, path, made_model(&scene, "Filename: \"a.png\""), NULL));
    uint64_t before = mari_digest_of_avatar(path, &options);
    require(before != 0 && mari_digest_of_avatar(path, &options) == before);
    require(mari_image_encode_png(&png, &(mari_pixels){1, 1, (uint8_t[]){1, 2, 3, 255}}, NULL) &&
            mari_storage_write(NULL, test_scratch_path("a.png"), mari_buffer_bytes(&png), NULL));
    require(mari_digest_of_avatar(path, &options) != before);
    mari_buffer_release(&png);
    made_release(&scene);
}

static void cut_files_and_failing_allocators_are_survived(void **state)
{
    (void)state;
    made_scene scene;
    mari_bytes file = made_model(&scene, embedded);
    test_mistreat_avatar_reader(mari_avatar_from_fbx, file);
    mari_load_options options = mari_load_defaults();
    mari_error error;
    options.limits.vertices = 5;
    require(!mari_avatar_from_fbx(file, &options, &error) && error.code == MARI_ERROR_LIMIT);
    options = mari_load_defaults();
    options.limits.image_side = 1;
    require(!mari_avatar_from_fbx(file, &options, &error) && error.code == MARI_ERROR_LIMIT);
    made_release(&scene);
}

static void a_weapon_is_no_forearm(void **state)
{
    (void)state;
    mari_error error;
    mari_avatar *avatar =
        mari_avatar_load(test_corpus_path("characters/blender_barbarian.fbx"), NULL, &error);
    assert_done(avatar, error);
    assert_int_equal(avatar->humanoid.joints[MARI_BONE_LEFT_LOWER_ARM], MARI_NONE);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_arrives_in_metres_as_it_was_bound),
        cmocka_unit_test(textures_are_found_in_the_folder_and_only_there),
        cmocka_unit_test(a_batch_notices_a_texture_that_arrives),
        cmocka_unit_test(cut_files_and_failing_allocators_are_survived),
        cmocka_unit_test(a_weapon_is_no_forearm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
