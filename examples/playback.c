/* Plays one clip, with live hair, eyes that follow a point, and a socket in the hand. */
#include "stage.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    stage s;
    stage_open(&s, argc, argv, NULL);
    const mari_character_desc *desc = &s.info->character;
    mari_crowd *crowd = mari_crowd_create(desc, 1, NULL, &s.error);
    stage_check(&s, crowd);

    mari_layer layer = {.clip = mari_package_find_clip(s.package, "wave"), .weight = 1.0f};
    mari_character *puppet = mari_crowd_characters(crowd);
    puppet->layers = &layer;
    puppet->layer_count = 1;
    puppet->head_weight = 0.5f;
    puppet->eye_weight = 1.0f;
    mari_socket hand = mari_socket_make(
        desc->skeleton, desc->humanoid->joints[MARI_BONE_RIGHT_HAND], mari_transform_identity());

    float duration = mari_clip_describe(layer.clip)->duration, highest = 0.0f;
    for (int frame = 0; frame < (int)roundf(duration * STAGE_RATE); frame++) {
        layer.time = (float)frame * STAGE_STEP;
        puppet->look_target = (mari_vec3){sinf(2.0f * MARI_PI * layer.time / duration), 1.0f, 2.0f};
        mari_crowd_update(crowd, STAGE_STEP);
        highest = fmaxf(highest, mari_mat34_translation(mari_character_socket(puppet, &hand)).y);
        stage_show(&s, crowd, (mari_vec3){0.0f, 0.65f, 0.0f}, (mari_vec3){0.5f, 0.4f, 2.8f});
    }
    printf("waved for %.1f s, with the hand up to %.2f m high\n", duration, highest);
    return stage_close(&s, crowd);
}
