/* replay PACKAGE FRAMES: poses a character with the C runtime, and prints its joints in the world.
 * FRAMES is floats: a count of blocks; each block's corners; then for each frame a `frame`. */
#include "base/buffer.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include <marionette/package.h>
#include <stdio.h>

typedef struct block {
    mari_vec3 min, max;
} block;

typedef struct frame {
    float seconds, speed, jump, grounded, floor, gaze;
    mari_vec3 look_target, wind;
    mari_transform place;
} frame;

static const block *blocks;
static int block_count;

static bool cast_down(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    *hit = (mari_ground_hit){0.0f, MARI_AXIS_Y};
    for (const block *b = blocks; b < blocks + block_count; b++) {
        if (from.x >= b->min.x && from.x <= b->max.x && from.z >= b->min.z && from.z <= b->max.z)
            hit->height = fmaxf(hit->height, b->max.y);
    }
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static void play(mari_crowd *crowd, const mari_character_desc *desc, const frame *now)
{
    mari_character *hero = mari_crowd_characters(crowd);
    const mari_machine *machine = desc->machine;
    mari_machine_set(hero->machine, machine, mari_machine_find_parameter(machine, "speed"),
                     now->speed);
    if (now->jump != 0.0f)
        mari_machine_set(hero->machine, machine, mari_machine_find_parameter(machine, "jump"),
                         1.0f);
    hero->surroundings =
        (mari_surroundings){now->place, now->wind, true, .floor_height = now->floor};
    hero->grounded = now->grounded;
    hero->look_target = now->look_target;
    hero->head_weight = hero->eye_weight = now->gaze;
    mari_crowd_update(crowd, now->seconds);
    for (int joint = 0; joint < mari_skeleton_joint_count(desc->skeleton); joint++) {
        mari_vec3 at = mari_transform_point(now->place, mari_mat34_translation(hero->model[joint]));
        printf("%.7f %.7f %.7f\n", at.x, at.y, at.z);
    }
}

int main(int count, char **words)
{
    if (count != 3) return 2;
    mari_buffer file = test_read_file(words[1]), script = test_read_file(words[2]);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&file), NULL, NULL);
    if (!package) return 1;
    const mari_character_desc *desc = &mari_package_describe(package)->character;
    const float *floats = (const float *)script.data;
    block_count = (int)floats[0];
    blocks = (const block *)(floats + 1);
    mari_crowd_options options = mari_crowd_defaults();
    options.root_motion = false;
    options.ground.cast = cast_down;
    mari_crowd *crowd = mari_crowd_create(desc, 1, &options, NULL);
    const frame *end = (const frame *)(script.data + script.size);
    for (const frame *now = (const frame *)(blocks + block_count); crowd && now < end; now++)
        play(crowd, desc, now);
    mari_crowd_destroy(crowd);
    mari_package_destroy(package);
    mari_buffer_release(&file);
    mari_buffer_release(&script);
    return 0;
}
