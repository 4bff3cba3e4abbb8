/* What we do to COLLADA before and after assimp, which is not run. The input is the text, a zero
 * byte, and the bytes from which a scene is made in assimp's place. */
#include "base/cursor.h"
#include "formats/collada/import.h"
#include "formats/collada/read.h"
#include "read_motion.h"
#include <assimp/scene.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { most_items = 4, deepest = 3 };

static mari_cursor choices;
static mari_arena arena;

/* Zero bytes, which follow the last, give the first choice: an ordinary one. */
static unsigned choose_count(void)
{
    return (mari_cursor_u8(&choices) + 1u) % most_items;
}

static float choose_number(float usual)
{
    uint8_t choice = mari_cursor_u8(&choices);
    return choice >= 0xf0 ? mari_cursor_f32(&choices) : usual + (float)(int8_t)choice / 16.0f;
}

static void choose_name(struct aiString *name)
{
    name->length = choose_count();
    for (unsigned i = 0; i < name->length; i++)
        name->data[i] = (char)(mari_cursor_u8(&choices) ^ 'a');
}

static void choose_matrix(struct aiMatrix4x4 *matrix)
{
    float cells[16];
    for (int i = 0; i < MARI_COUNT_OF(cells); i++) cells[i] = choose_number(i % 5 == 0);
    memcpy(matrix, cells, sizeof cells);
}

static struct aiVector3D choose_vector(float usual)
{
    float x = choose_number(usual), y = choose_number(usual);
    return (struct aiVector3D){x, y, choose_number(usual)};
}

/* Fills a count and its array of pointers, and runs the statement that follows with each `item`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `item` */
#define FOR_CHOSEN(type, item, count, items)                                                       \
    (count) = choose_count();                                                                      \
    (items) = mari_arena_alloc(&arena, count, sizeof(void *));                                     \
    for (type **item##_at = (items), *item;                                                        \
         item##_at < (items) + (count) && (item = *item##_at = MARI_NEW(&arena, type, 1));         \
         item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

static void choose_node(struct aiNode *node, int depth)
{
    choose_name(&node->mName);
    choose_matrix(&node->mTransformation);
    if (depth == deepest) return;
    FOR_CHOSEN (struct aiNode, child, node->mNumChildren, node->mChildren) {
        choose_node(child, depth + 1);
    }
}

static void choose_channel(struct aiNodeAnim *channel)
{
    choose_name(&channel->mNodeName);
    unsigned count = channel->mNumPositionKeys = channel->mNumScalingKeys = choose_count();
    channel->mNumRotationKeys = mari_cursor_u8(&choices) == 0xff ? 0 : count;
    channel->mPositionKeys = MARI_NEW(&arena, struct aiVectorKey, count);
    channel->mScalingKeys = MARI_NEW(&arena, struct aiVectorKey, count);
    channel->mRotationKeys = MARI_NEW(&arena, struct aiQuatKey, channel->mNumRotationKeys);
    for (unsigned i = 0; i < count; i++) {
        channel->mPositionKeys[i].mTime = choose_number((float)i / 30.0f);
        channel->mPositionKeys[i].mValue = choose_vector(0.0f);
        channel->mScalingKeys[i].mValue = choose_vector(1.0f);
    }
    for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiVector3D v = choose_vector(0.0f);
        channel->mRotationKeys[i].mValue =
            (struct aiQuaternion){choose_number(1.0f), v.x, v.y, v.z};
    }
}

static void choose_scene(struct aiScene *scene)
{
    FOR_CHOSEN (struct aiAnimation, animation, scene->mNumAnimations, scene->mAnimations) {
        choose_name(&animation->mName);
        animation->mTicksPerSecond = choose_number(1.0f);
        FOR_CHOSEN (struct aiNodeAnim, channel, animation->mNumChannels, animation->mChannels) {
            choose_channel(channel);
        }
    }
    FOR_CHOSEN (struct aiMesh, mesh, scene->mNumMeshes, scene->mMeshes) {
        FOR_CHOSEN (struct aiBone, bone, mesh->mNumBones, mesh->mBones) {
            choose_name(&bone->mName);
            choose_matrix(&bone->mOffsetMatrix);
        }
    }
    FOR_CHOSEN (struct aiCamera, camera, scene->mNumCameras, scene->mCameras) {
        choose_name(&camera->mName);
    }
    FOR_CHOSEN (struct aiLight, light, scene->mNumLights, scene->mLights) {
        choose_name(&light->mName);
    }
    scene->mRootNode = MARI_NEW(&arena, struct aiNode, 1);
    choose_node(scene->mRootNode, 0);
}

/* The linker takes this one, and leaves the library's own out. */
bool mari_collada_import(mari_motion *motion, mari_bytes file, collada_traits traits,
                         const mari_load_options *options, mari_error *error)
{
    (void)file;
    struct aiScene scene = {0};
    arena = mari_arena_begin(NULL, SIZE_MAX);
    choose_scene(&scene);
    bool done = mari_collada_convert(motion, &scene, traits, options, error);
    mari_arena_release(&arena);
    return done;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *zero = memchr(data, 0, size);
    choices = mari_cursor_begin((mari_bytes){data, size});
    mari_bytes text = mari_cursor_take(&choices, zero ? (size_t)(zero - data) : size);
    mari_collada_recognise(text);
    fuzz_read_motion(mari_motion_from_collada, text);
    return 0;
}
