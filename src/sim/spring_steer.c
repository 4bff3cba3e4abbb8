/* Reaching into a state between two updates, for a caller that knows more than the springs do. */
#include "math/geometry.h"
#include "sim/spring.h"

mari_spring_place mari_springs_find(const mari_springs *springs, int joint)
{
    for (int level = 0; level < springs->level_count; level++) {
        int end = springs->levels[level].first_row + springs->levels[level].row_count;
        for (int row = springs->levels[level].first_row; row < end; row++) {
            const mari_row_joints *bones = &springs->rows[row].bones;
            for (int lane = 0; lane < bones->count; lane++) {
                if (bones->joints[lane] == joint) return (mari_spring_place){level, row, lane};
            }
        }
    }
    return (mari_spring_place){MARI_NONE, MARI_NONE, MARI_NONE};
}

mari_vec3 mari_springs_tail(const void *state, mari_spring_place place)
{
    return mari_row_vec3(((const mari_row_state *)state)[place.row].tail, place.lane);
}

void mari_springs_nudge(void *state, const mari_springs *springs, mari_spring_place place,
                        mari_vec3 shift, mari_vec3 velocity)
{
    mari_row_state *row = (mari_row_state *)state + place.row;
    const mari_row_state *before = row;
    mari_spring_store_tail(row, &springs->rows[place.row], place.lane,
                           mari_vec3_add(mari_row_vec3(before->tail, place.lane), shift),
                           mari_vec3_add(mari_row_vec3(before->velocity, place.lane), velocity));
}
