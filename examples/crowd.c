/* A crowd that stands, walks and runs, on every core, with less detail far from the camera. */
#include "stage.h"

#include <marionette/pool.h>
#include <stdio.h>

enum { COLUMNS = 8, COUNT = 48 };

/* With no positions given, each clip lies at its own speed. */
static const char moves[] =
    "{\"parameters\": [{\"name\": \"speed\", \"seconds\": 1}],"
    " \"layers\": [{\"states\": [{\"name\": \"move\", \"x\": \"speed\", \"children\":"
    "     [{\"clip\": \"idle\", \"ownTime\": true}, {\"clip\": \"walk\"}, {\"clip\": "
    "\"run\"}]}]}]}";

static const mari_detail levels[] = {
    {.interval = 0.0f},
    {.interval = 1.0f / 30.0f, .no_feet = true, .no_springs = true},
    {.interval = 1.0f / 15.0f, .body_only = true}};

static void update_some(void *crowd, int first, int count, int worker)
{
    mari_crowd_update_range(crowd, first, count, worker, STAGE_STEP);
}

/* Evenly spread from 0 to 1. */
static float scatter(int index)
{
    return fmodf(0.618034f * (float)index, 1.0f);
}

int main(int argc, char **argv)
{
    stage s;
    mari_package_options packaging = mari_package_defaults();
    packaging.machine = (mari_bytes){(const uint8_t *)moves, sizeof moves - 1};
    stage_open(&s, argc, argv, &packaging);
    s.film_options.width = 640;
    s.film_options.frame_rate = 20.0f;
    const mari_machine *machine = s.info->character.machine;

    mari_pool *pool = mari_pool_create(0, &s.error);
    stage_check(&s, pool);
    mari_crowd_options options = mari_crowd_defaults();
    options.worker_count = mari_pool_thread_count(pool);
    options.level_count = 3;
    options.levels = levels;
    mari_crowd *crowd = mari_crowd_create(&s.info->character, COUNT, &options, &s.error);
    stage_check(&s, crowd);

    mari_character *all = mari_crowd_characters(crowd);
    for (int i = 0; i < COUNT; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        all[i].surroundings.world_from_model.translation =
            (mari_vec3){0.8f * ((float)column - 3.5f), 0.0f, -1.9f * (float)row - scatter(3 * i)};
        mari_machine_play(all[i].machine, machine, 0, 0, scatter(i), 0.0f);
    }

    int speed = mari_machine_find_parameter(machine, "speed"), events = 0;
    mari_vec3 target = {0.0f, 0.4f, -2.5f}, offset = {2.5f, 2.4f, 8.0f};
    for (int frame = 0; frame < 4 * STAGE_RATE; frame++) {
        for (int i = 0; i < COUNT; i++) {
            float time = (float)frame * STAGE_STEP - 0.5f * scatter(i % COLUMNS);
            mari_machine_set(all[i].machine, machine, speed,
                             time < 0.2f   ? 0.0f
                             : time < 2.2f ? 0.9f
                                           : 2.2f);
            mari_vec3 place = all[i].surroundings.world_from_model.translation;
            all[i].level = (int)(mari_vec3_distance(place, mari_vec3_add(target, offset)) / 7.0f);
        }
        mari_pool_run(pool, COUNT, 16, update_some, crowd);
        for (int i = 0; i < COUNT; i++) events += all[i].event_count;
        target.z += all[COLUMNS / 2].travel.translation.z;
        stage_show(&s, crowd, target, offset);
    }
    printf("%d characters on %d threads met %d events\n", COUNT, options.worker_count, events);
    mari_pool_destroy(pool);
    return stage_close(&s, crowd);
}
