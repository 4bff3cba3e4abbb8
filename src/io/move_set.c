#include "io/move_set.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "support/file.h"

/* clang-format off */
static const char recipe[] =
    "{\n"
    "  \"format\": \"marionette-recipe\",\n"
    "  \"version\": 1,\n"
    "  \"avatar\": \"avatar.vrm\",\n"
    "  \"motions\": [\"idle.bvh\", \"walk.bvh\", \"run.bvh\", \"jump.bvh\", \"wave.vrma\", \"strike.bvh\"],\n"
    "  \"options\": {\n"
    "    \"prop\": [{\"file\": \"staff.glb\", \"bone\": \"rightHand\", \"proportional\": true}],\n"
    "    \"hold\": [{\"prop\": \"staff\", \"hand\": \"rightHand\"}],\n"
    "    \"clip\": [\"jump_start\", \"jump_air\", \"jump_land\", \"greet\", \"strike\", \"route\"]\n"
    "  },\n"
    "  \"clips\": {\n"
    "    \"route\": {\"join\": [\n"
    "      {\"clip\": \"pause\"}, {\"clip\": \"walk\", \"cycles\": 2}, {\"clip\": \"run\", \"cycles\": 3},\n"
    "      {\"clip\": \"jump\"}, {\"clip\": \"strike\"}\n"
    "    ]},\n"
    "    \"run\": {\"edit\": [{\"turn\": \"rightHand\", \"by\": [-15, -40, 0]}]},\n"
    "    \"pause\": {\"source\": \"idle\", \"end\": 1, \"loop\": \"off\"},\n"
    "    \"greet\": {\"source\": \"walk\", \"layer\": [{\"clip\": \"wave_left\", \"body\": \"leftArm\"}]},\n"
    "    \"wave_left\": {\"source\": \"wave\", \"mirror\": true},\n"
    "    \"strike\": {\n"
    "      \"hold\": [{\"prop\": \"staff\", \"hand\": \"leftHand\", \"at\": [0, 0.3, 0]}],\n"
    "      \"event\": [{\"name\": \"hit\", \"time\": 0.8}]\n"
    "    },\n"
    "    \"jump_start\": {\"source\": \"jump\", \"end\": 0.7333},\n"
    "    \"jump_air\": {\"source\": \"jump\", \"start\": 0.7333, \"end\": 1.2333},\n"
    "    \"jump_land\": {\"source\": \"jump\", \"start\": 1.2333}\n"
    "  }\n"
    "}\n";
/* clang-format on */

const char *mari_move_set_file_name(int file)
{
    switch (file) {
    case MARI_MOVE_SET_AVATAR: return "avatar.vrm";
    case MARI_MOVE_SET_PROP: return "staff.glb";
    case MARI_MOVE_SET_RECIPE: return "moves.json";
    default:
        return mari_sample_motion_file_name((mari_sample_clip)(file - MARI_MOVE_SET_FIRST_MOTION));
    }
}

/* `bytes` is empty. */
static bool make_file(mari_buffer *bytes, int file, mari_error *error)
{
    switch (file) {
    case MARI_MOVE_SET_AVATAR: return mari_sample_avatar_to_bytes(bytes, error);
    case MARI_MOVE_SET_PROP: return mari_sample_prop_to_bytes(bytes, error);
    case MARI_MOVE_SET_RECIPE:
        mari_buffer_text(bytes, recipe);
        return mari_buffer_check(bytes, error);
    default:
        return mari_sample_motion_to_bytes(
            bytes, (mari_sample_clip)(file - MARI_MOVE_SET_FIRST_MOTION), error);
    }
}

bool mari_move_set_write(const mari_storage *storage, const char *folder, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool done = true;
    for (int file = 0; done && file < MARI_MOVE_SET_FILE_COUNT; file++) {
        mari_buffer bytes = {0};
        const char *path = mari_path_join(&arena, folder, mari_move_set_file_name(file));
        done = mari_arena_check(&arena, error) && make_file(&bytes, file, error) &&
               mari_storage_write(storage, path, mari_buffer_bytes(&bytes), error);
        mari_buffer_release(&bytes);
    }
    mari_arena_release(&arena);
    return done;
}
