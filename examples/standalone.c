/* Plays each clip of a package, and skins the mesh. It links libmarionette-runtime alone.
 *
 *     marionette package girl.vrm Walking.fbx -o girl.mpack
 *     build/examples/standalone girl.mpack */
#include <marionette/package.h>
#include <stdio.h>
#include <stdlib.h>

static mari_package *load(const char *path, mari_error *error)
{
    snprintf(error->message, sizeof error->message, "cannot be read");
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = size > 0 && size <= INT32_MAX ? malloc((size_t)size) : NULL;
    mari_package *package = NULL;
    if (bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, (size_t)size, 1, file) == 1) {
        package = mari_package_from_bytes((mari_bytes){bytes, (size_t)size}, NULL, error);
    }
    free(bytes);
    fclose(file);
    return package;
}

static void play(mari_crowd *crowd, const mari_clip *clip, mari_vec3 *positions, int vertex_count)
{
    const float step = 1.0f / 60.0f;
    const mari_clip_info *info = mari_clip_describe(clip);
    mari_layer layer = {.clip = clip, .weight = 1.0f};
    mari_crowd_reset(crowd, 0);
    mari_character *character = mari_crowd_characters(crowd);
    character->layers = &layer;
    character->layer_count = 1;

    float lowest = INFINITY, highest = -INFINITY;
    for (int frame = 0; frame <= (int)(info->duration / step); frame++) {
        layer.time = (float)frame * step;
        character->surroundings.world_from_model = mari_clip_travel(clip, 0.0, layer.time);
        mari_crowd_update(crowd, step);
        mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 0, 0);
        for (int i = 0; i < vertex_count; i++) {
            lowest = fminf(lowest, positions[i].y);
            highest = fmaxf(highest, positions[i].y);
        }
    }
    printf("%s: %.2f s, travels %.2f m, heights %.3f to %.3f m\n", info->name, info->duration,
           mari_vec3_length(character->surroundings.world_from_model.translation), lowest, highest);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: %s CHARACTER.mpack\n", argv[0]);
        return 2;
    }
    mari_error error;
    mari_package *package = load(argv[1], &error);
    mari_crowd *crowd = NULL;
    if (package) {
        const mari_package_info *info = mari_package_describe(package);
        mari_character_desc desc = info->character;
        desc.machine = NULL;
        crowd = mari_crowd_create(&desc, 1, NULL, &error);
        int vertex_count = info->mesh.skin.vertex_count;
        mari_vec3 *positions = calloc((size_t)vertex_count + 1, sizeof *positions);
        if (!positions) abort();
        for (int i = 0; crowd && i < info->clip_count; i++) {
            play(crowd, info->clips[i], positions, vertex_count);
        }
        free(positions);
    }
    int status = crowd ? 0 : 1;
    if (status) fprintf(stderr, "%s: %s\n", argv[1], error.message);
    mari_crowd_destroy(crowd);
    mari_package_destroy(package);
    return status;
}
