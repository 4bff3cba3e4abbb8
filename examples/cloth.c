/* Makes cloth of the skirt, and skins the character on the CPU as it walks into a rising wind. */
#include "stage.h"

#include <marionette/sample.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    stage s;
    mari_package_options options = mari_package_defaults();
    options.cloth.materials = MARI_SAMPLE_SKIRT;
    options.cloth.fabric.bend_length = 0.03f;
    options.cloth.fabric.shape_hertz = 0.0f;
    options.cloth.fabric.air_drag *= 2.0f;
    stage_open(&s, argc, argv, &options);
    mari_crowd *crowd = mari_crowd_create(&s.info->character, 1, NULL, &s.error);
    stage_check(&s, crowd);

    size_t count = (size_t)s.info->mesh.skin.vertex_count;
    mari_vertices mesh = {calloc(count, sizeof(mari_vec3)), calloc(count, sizeof(mari_vec3)), NULL};
    if (!mesh.positions || !mesh.normals) abort();

    mari_layer layers[] = {{.clip = mari_package_find_clip(s.package, "idle")},
                           {.clip = mari_package_find_clip(s.package, "walk")}};
    mari_character *puppet = mari_crowd_characters(crowd);
    puppet->layers = layers;
    puppet->layer_count = 2;
    mari_vec3 *place = &puppet->surroundings.world_from_model.translation;

    float trail = 0.0f;
    for (int frame = 0; frame < 5 * STAGE_RATE; frame++) {
        float time = layers[0].time = layers[1].time = (float)frame * STAGE_STEP;
        layers[1].weight = fminf(fmaxf(2.0f * time - 1.0f, 0.0f), 1.0f);
        layers[0].weight = 1.0f - layers[1].weight;
        place->z += layers[1].weight * clip_speed(layers[1].clip) * STAGE_STEP;
        puppet->surroundings.wind.z =
            -2.0f * fmaxf(time - 2.5f, 0.0f) * (1.0f + 0.3f * sinf(7.0f * time));

        mari_crowd_update(crowd, STAGE_STEP);
        mari_crowd_skin(mesh, crowd, 0, 0);
        for (size_t i = 0; i < count; i++) trail = fmaxf(trail, -mesh.positions[i].z);
        stage_show(&s, crowd, (mari_vec3){0.0f, 0.62f, place->z}, (mari_vec3){-2.3f, 0.3f, 1.5f});
    }
    printf("skinned %zu vertices, which trailed up to %.2f m behind\n", count, trail);
    free(mesh.positions);
    free(mesh.normals);
    return stage_close(&s, crowd);
}
