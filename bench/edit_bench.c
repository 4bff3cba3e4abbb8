/* How fast a studio answers a drag: the pose while it lasts, and the fitted clip after it. */
#include "studio/model.h"
#include "support/clock.h"
#include <stdio.h>
#include <time.h>

enum { rounds = 5, moves_a_drag = 50 };

static mari_studio studio;

static void run_tasks(void)
{
    for (mari_task *task; (task = mari_studio_next_task(&studio));) {
        mari_task_run(task, NULL, NULL);
        mari_studio_finish_task(&studio, task);
    }
}

/* Drags the left hand upwards, with a key whose range is one second. */
static bool time_drag(int round)
{
    mari_handles handles;
    mari_edit key = mari_edit_defaults(MARI_EDIT_MOVE, MARI_BONE_LEFT_HAND);
    key.ease_in = key.ease_out = 0.5f;
    mari_studio_seek(&studio, 0.5f * mari_take_duration(mari_studio_take(&studio)));
    if (round == 0 && !mari_studio_add_key(&studio, key)) return false;
    run_tasks();
    if (!mari_studio_handles(&handles, &studio)) return false;
    mari_vec2 at = handles.of[key.bone].at;
    if (!mari_studio_grab(&studio, at, 0.01f)) return false;

    double start = mari_clock_seconds();
    for (int move = 0; move < moves_a_drag; move++) {
        at.y -= 0.0004f;
        mari_studio_drag(&studio, at);
        mari_studio_handles(&handles, &studio);
    }
    double let_go = mari_clock_seconds();
    clock_t work = clock();
    mari_studio_let_go(&studio, true);
    run_tasks();
    printf("%.2f ms a move; fitted after %.3f s, with %.3f s of processor time\n",
           1e3 * (let_go - start) / moves_a_drag, mari_clock_seconds() - let_go,
           (double)(clock() - work) / CLOCKS_PER_SEC);
    return true;
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("Usage: edit_bench AVATAR MOTION\n", stderr);
        return 2;
    }
    mari_studio_begin(&studio,
                      &(mari_studio_host){.places = {.scratch = "."}, .clock = mari_clock_seconds});
    bool done = mari_recipe_add_input(&studio.recipe, words[1], NULL) &&
                mari_recipe_add_input(&studio.recipe, words[2], NULL);
    mari_studio_open(&studio, NULL, 0, MARI_ROLE_ANY);
    run_tasks();
    mari_studio_set_editing(&studio, true);
    for (int round = 0; done && round < rounds; round++)
        done = mari_studio_take(&studio) && time_drag(round);
    if (!done) {
        fprintf(stderr, "%s\n",
                studio.message.text.size ? (const char *)studio.message.text.data
                                         : "this clip cannot be edited");
    }
    mari_studio_release(&studio);
    return !done;
}
