/* Idle, walk and run by a state machine, up a staircase and down again, waving on the landing. */
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 5, SPEED = 0, WAVE = 1 };

/* Each is a slab that lies on the one before. */
static mari_film_box steps[STEPS];

static bool cast_down(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    *hit = (mari_ground_hit){0.0f, {0.0f, 1.0f, 0.0f}};
    for (const mari_film_box *step = steps; step < steps + STEPS; step++) {
        if (from.z >= step->min.z && from.z <= step->max.z) hit->height = step->max.y;
    }
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static mari_machine *make_machine(stage *s)
{
    const mari_character_desc *body = &s->info->character;
    const mari_clip *walk = mari_package_find_clip(s->package, "walk");
    const mari_clip *run = mari_package_find_clip(s->package, "run");
    const mari_parameter parameters[] = {
        [SPEED] = {"speed", .seconds = 0.6f}, [WAVE] = {"wave", .is_trigger = true}};

    const mari_blend_node gaits[] = {{mari_package_find_clip(s->package, "idle"), .own_time = true},
                                     {walk, .position.x = clip_speed(walk)},
                                     {run, .position.x = clip_speed(run)}};
    const mari_machine_state legs = {"move",
                                     .motion = {.x = "speed", .child_count = 3, .children = gaits}};

    const mari_machine_state arm[] = {
        {.name = "rest"}, {"wave", .motion.clip = mari_package_find_clip(s->package, "wave")}};
    const mari_condition asked = {.parameter = "wave"};
    const mari_transition changes[] = {
        {"rest", "wave", 1, &asked, .seconds = 0.3f},
        {"wave", "rest", .exit_time = 0.7f, .seconds = 0.4f, .inertial = true}};
    float *mask = calloc((size_t)mari_skeleton_joint_count(body->skeleton), sizeof *mask);
    if (!mask) abort();
    mari_pose_mask_branch(mask, body->skeleton, body->humanoid->joints[MARI_BONE_RIGHT_SHOULDER],
                          1.0f);

    const mari_machine_layer layers[] = {{"legs", 1, .states = &legs},
                                         {"arm", 2, arm, 2, changes, .mask = mask}};
    mari_machine_desc desc = {body->skeleton, .parameter_count = 2, .parameters = parameters,
                              .layer_count = 2, .layers = layers};
    mari_machine *machine = mari_machine_create(&desc, NULL, &s->error);
    stage_check(s, machine);
    free(mask);
    return machine;
}

int main(int argc, char **argv)
{
    stage s;
    stage_open(&s, argc, argv, NULL);
    for (int i = 0; i < STEPS; i++) {
        float in = 0.3f * (float)i, up = 0.11f * (float)i;
        steps[i] = (mari_film_box){{-0.5f, up, 1.0f + in}, {0.5f, up + 0.11f, 4.6f - in}};
    }
    s.film_options.box_count = STEPS;
    s.film_options.boxes = steps;

    mari_character_desc desc = s.info->character;
    mari_machine *machine = make_machine(&s);
    desc.machine = machine;
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = cast_down;
    mari_crowd *crowd = mari_crowd_create(&desc, 1, &options, &s.error);
    stage_check(&s, crowd);

    mari_character *puppet = mari_crowd_characters(crowd);
    const mari_vec3 *place = &puppet->surroundings.world_from_model.translation;
    float walking = clip_speed(mari_package_find_clip(s.package, "walk"));
    float running = clip_speed(mari_package_find_clip(s.package, "run"));
    float top = 0.0f, camera = 0.0f;
    for (int frame = 0; frame < 10 * STAGE_RATE; frame++) {
        bool stands = frame < STAGE_RATE / 2 || place->z > 8.5f;
        mari_machine_set(puppet->machine, machine, SPEED,
                         stands            ? 0.0f
                         : place->z < 4.9f ? walking
                                           : running);
        if (frame == 5 * STAGE_RATE / 2) mari_machine_set(puppet->machine, machine, WAVE, 1.0f);
        mari_crowd_update(crowd, STAGE_STEP);

        for (int i = 0; i < puppet->event_count; i++) {
            printf("%5.2f s  %s\n", (float)frame * STAGE_STEP, puppet->events[i].name);
        }
        top = fmaxf(top, place->y);
        camera += 0.05f * (place->y - camera);
        stage_show(&s, crowd, (mari_vec3){0.0f, camera + 0.6f, place->z},
                   (mari_vec3){-3.2f, 0.5f, 1.0f});
    }
    printf("climbed %.2f m and went %.1f m\n", top, place->z);
    int status = stage_close(&s, crowd);
    mari_machine_destroy(machine);
    return status;
}
