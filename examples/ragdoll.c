/* Trips a runner, lets the body come to rest, and blends it back into an animation. */
#include "stage.h"

#include <stdio.h>

static const char moves[] =
    "{\"layers\": [{\"states\": [{\"name\": \"run\", \"clip\": \"run\"},"
    "                            {\"name\": \"idle\", \"clip\": \"idle\"}]}]}";

static void play(stage *s, mari_crowd *crowd)
{
    static mari_vec3 focus = {0.0f, 0.5f, 0.0f};
    mari_crowd_update(crowd, STAGE_STEP);
    mari_vec3 hips = mari_ragdoll_hips(mari_crowd_characters(crowd)->ragdoll).translation;
    focus = mari_vec3_lerp(focus, (mari_vec3){hips.x, 0.5f, hips.z}, 0.2f);
    stage_show(s, crowd, focus, (mari_vec3){-3.2f, 1.0f, 1.3f});
}

int main(int argc, char **argv)
{
    stage s;
    mari_package_options options = mari_package_defaults();
    options.machine = (mari_bytes){(const uint8_t *)moves, sizeof moves - 1};
    stage_open(&s, argc, argv, &options);
    const mari_character_desc *desc = &s.info->character;
    mari_crowd *crowd = mari_crowd_create(desc, 1, NULL, &s.error);
    stage_check(&s, crowd);

    mari_character *puppet = mari_crowd_characters(crowd);
    puppet->surroundings.has_floor = true;
    puppet->can_fall = true;
    for (int frame = 0; frame < STAGE_RATE; frame++) play(&s, crowd);

    puppet->limp = 1.0f;
    mari_ragdoll_push(puppet->ragdoll, desc->ragdoll, MARI_BONE_LEFT_FOOT,
                      (mari_vec3){0.0f, 0.0f, -2.0f});
    int frames = 0;
    for (; frames < 10 * STAGE_RATE && !mari_ragdoll_is_at_rest(puppet->ragdoll); frames++) {
        play(&s, crowd);
    }
    mari_vec3 hips = mari_ragdoll_hips(puppet->ragdoll).translation;
    printf("at rest after %.1f s, with the hips %.2f m high\n", (float)frames * STAGE_STEP, hips.y);

    /* A game would play a clip that gets up from the floor. */
    puppet->surroundings.world_from_model.translation = (mari_vec3){hips.x, 0.0f, hips.z};
    mari_machine_play(puppet->machine, desc->machine, 0,
                      mari_machine_find_state(desc->machine, 0, "idle"), 0.0f, 0.0f);
    for (int frame = 0; frame < 3 * STAGE_RATE / 2; frame++) {
        puppet->limp = 0.5f + 0.5f * cosf(fminf((float)frame * STAGE_STEP / 0.8f, 1.0f) * MARI_PI);
        play(&s, crowd);
    }
    return stage_close(&s, crowd);
}
