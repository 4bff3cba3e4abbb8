#include "player.h"

#include <string.h>

enum { most = 64, rate = 40 };

static struct {
    mari_arena arena;
    mari_skeleton *skeleton;
    mari_poser *poser;
    int clip_count, machine_count;
    mari_clip *clips[most];
    mari_machine *machines[most];
} made = {.arena.budget = SIZE_MAX};

const mari_skeleton *test_pair(void)
{
    if (made.skeleton) return made.skeleton;
    const int parents[] = {MARI_NONE, 0};
    const mari_transform rest[] = {mari_transform_identity(), mari_transform_identity()};
    made.skeleton = mari_skeleton_create(&(mari_skeleton_desc){2, parents, rest, NULL}, NULL, NULL);
    require(made.skeleton);
    made.poser = mari_poser_create(made.skeleton, &(mari_poser_options){.scalar_count = 1}, NULL);
    require(made.poser);
    return made.skeleton;
}

const mari_clip *test_make_clip(test_clip recipe)
{
    int frames = (int)lroundf(recipe.seconds * rate) + 1;
    mari_transform *locals = MARI_NEW(&made.arena, mari_transform, 2 * frames);
    mari_transform *travel = MARI_NEW(&made.arena, mari_transform, frames);
    float *scalars = MARI_NEW(&made.arena, float, frames);
    require(locals && travel && scalars && made.clip_count < most);
    for (ptrdiff_t frame = 0; frame < frames; frame++) {
        float time = (float)frame / rate, heading = recipe.turn * time;
        mari_transform *local = &locals[2 * frame];
        *local = travel[frame] = mari_transform_identity();
        scalars[frame] = local->translation.x = recipe.level + recipe.slope * time;
        local->rotation = mari_quat_from_axis_angle(MARI_AXIS_Z, recipe.angle);
        local[1] = *local;
        travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, heading);
        mari_vec3 way = {0.0f, 0.0f, time};
        if (recipe.turn != 0.0f) {
            way = (mari_vec3){(1.0f - cosf(heading)) / recipe.turn, 0.0f,
                              sinf(heading) / recipe.turn};
        }
        travel[frame].translation = mari_vec3_scale(way, recipe.speed);
    }
    mari_clip_desc desc = {test_pair(), "clip", frames,  rate,   recipe.loops,
                           locals,      1,      scalars, travel, .events = recipe.events};
    while (desc.event_count < 4 && recipe.events[desc.event_count].name) desc.event_count++;
    mari_clip_options options = {1e-5f, 0.03f, .scalar_tolerance = 4e-5f};
    mari_error error;
    assert_done(made.clips[made.clip_count] = mari_clip_create(&desc, &options, &error), error);
    return made.clips[made.clip_count++];
}

test_player *test_begin(mari_machine_desc desc)
{
    desc.skeleton = test_pair();
    desc.scalar_count = 1;
    mari_error error;
    test_player *player = MARI_NEW(&made.arena, test_player, 1);
    require(player && made.machine_count < most);
    assert_done(player->machine = mari_machine_create(&desc, NULL, &error), error);
    made.machines[made.machine_count++] = player->machine;
    require(mari_machine_most_pose_layers(player->machine) <= MARI_COUNT_OF(player->layers));
    player->character.memory =
        MARI_NEW(&made.arena, char, mari_machine_memory_size(player->machine));
    player->place = mari_transform_identity();
    return player;
}

test_player *test_begin_layer(const mari_machine_state *states, int state_count,
                              const mari_transition *transitions, int transition_count)
{
    static const mari_parameter parameters[] = {
        {.name = "x"}, {.name = "y"}, {"go", .is_trigger = true}, {"stop", .is_trigger = true}};
    mari_machine_layer layer = {"only", state_count, states, transition_count,
                                .transitions = transitions};
    return test_begin((mari_machine_desc){.parameter_count = MARI_COUNT_OF(parameters),
                                          .parameters = parameters,
                                          .layer_count = 1,
                                          .layers = &layer});
}

int test_clean_up(void **state)
{
    (void)state;
    while (made.machine_count) mari_machine_destroy(made.machines[--made.machine_count]);
    while (made.clip_count) mari_clip_destroy(made.clips[--made.clip_count]);
    mari_poser_destroy(made.poser);
    mari_skeleton_destroy(made.skeleton);
    mari_arena_release(&made.arena);
    made.arena = mari_arena_begin(NULL, SIZE_MAX);
    made.poser = NULL;
    made.skeleton = NULL;
    return 0;
}

void test_set(test_player *player, const char *parameter, float value)
{
    mari_machine_set(player->character.memory, player->machine,
                     mari_machine_find_parameter(player->machine, parameter), value);
}

void test_play(test_player *player, float seconds, int updates)
{
    static char scratch[1 << 16];
    require(mari_machine_scratch_size(player->machine) <= sizeof scratch);
    mari_machine_character *character = &player->character;
    for (int i = 0; i < updates; i++) {
        character->events = player->events + mari_min_int(player->event_count, TEST_MOST_EVENTS);
        character->event_capacity = mari_max_int(TEST_MOST_EVENTS - player->event_count, 0);
        mari_machine_update(character, 1, player->machine, seconds / (float)updates, scratch);
        player->event_count += character->event_count;
        player->place = mari_transform_mul(player->place, character->travel);
    }
    player->layer_count =
        mari_machine_pose_layers(player->layers, character->memory, player->machine);
    mari_pose_job job = {player->layers, player->layer_count, .local = player->local,
                         .scalars = &player->scalar};
    mari_pose_evaluate(made.poser, &job, 1, scratch);
}

const char *test_state_name(const test_player *player)
{
    return mari_machine_describe(player->character.memory, player->machine, 0).name;
}

int test_count_events(const test_player *player, const char *name)
{
    int count = 0;
    for (int i = 0; i < mari_min_int(player->event_count, TEST_MOST_EVENTS); i++) {
        count += strcmp(player->events[i].name, name) == 0;
    }
    return count;
}

mari_layer test_layer_of(const test_player *player, const mari_clip *clip)
{
    for (int i = 0; i < player->layer_count; i++) {
        if (player->layers[i].clip == clip) return player->layers[i];
    }
    return (mari_layer){0};
}
