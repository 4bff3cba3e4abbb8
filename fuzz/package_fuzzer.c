/* Loads a package, and plays whatever passes the checks. build/tests/character_seed writes a file
 * to start from. The checksum is repaired first, or no change would get past it. */
#include "anim/machine/machine.h"
#include "base/buffer.h"
#include "character/package.h"
#include "little_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool cast_on_step(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    *hit = (mari_ground_hit){from.x > 0.0f ? 0.1f : 0.0f, {0.0f, 1.0f, 0.0f}};
    return from.y - hit->height <= distance;
}

static void direct(mari_character *character, const mari_machine *machine, int frame)
{
    for (int i = 0; machine && i < machine->parameter_count; i++) {
        mari_machine_set(character->machine, machine, i, 0.7f * (float)((frame + i) % 4 - 1));
    }
    character->level = frame / 4;
    character->look_target.z = 2.0f;
    character->head_weight = character->eye_weight = 0.5f;
    character->can_fall = true;
    character->limp = frame == 2 ? 1.0f : 0.0f;
}

static void play(const mari_package_info *info, mari_allocator allocator)
{
    const mari_detail levels[] = {{.interval = 0.0f},
                                  {0.1f, .body_only = true, .no_springs = true}};
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = cast_on_step;
    options.level_count = MARI_COUNT_OF(levels);
    options.levels = levels;
    options.allocator = allocator;
    mari_crowd *crowd = mari_crowd_create(&info->character, 1, &options, NULL);
    size_t count = (size_t)info->mesh.skin.vertex_count + 1;
    mari_vertices mesh = {calloc(count, sizeof(mari_vec3)), calloc(count, sizeof(mari_vec3)), NULL};
    for (int frame = 0; crowd && mesh.positions && frame < 7; frame++) {
        direct(mari_crowd_characters(crowd), info->character.machine, frame);
        mari_crowd_update(crowd, frame == 4 ? 0.6f : 0.02f);
        mari_crowd_skin(mesh, crowd, 0, 0);
    }
    for (int i = 0; mesh.positions && i < info->mesh.index_count; i++) {
        mesh.positions[info->mesh.indices[i]].x = info->mesh.uvs[info->mesh.indices[i]].x;
    }
    free(mesh.positions);
    free(mesh.normals);
    mari_crowd_destroy(crowd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t memory_left = (size_t)64 << 20;
    mari_allocator allocator = little_memory(&memory_left);
    mari_buffer bytes = {0};
    mari_buffer_append(&bytes, data, size);
    mari_package_seal(bytes.data, bytes.size);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&bytes), &allocator, NULL);
    mari_buffer_release(&bytes);
    if (package) play(mari_package_describe(package), allocator);
    mari_package_destroy(package);
    return 0;
}
