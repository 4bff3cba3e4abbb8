/* fbx_skin MODEL FRAME: prints, as JSON, every vertex of the model at that frame of its last clip,
 * which plays at 120 frames a second. */
#include "asset/motion.h"
#include "harness/plain_skin.h"
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    if (count != 3) return 2;
    mari_error error = {0};
    mari_avatar *avatar = mari_avatar_load(words[1], NULL, &error);
    mari_motion *motion = avatar ? mari_motion_load(words[1], NULL, &error) : NULL;
    mari_take *take =
        motion ? mari_take_from_own_clip(avatar, motion, motion->clip_count - 1, 120.0f, &error)
               : NULL;
    mari_vec3 *points = take ? MARI_NEW(&take->arena, mari_vec3, avatar->vertex_count) : NULL;
    if (points) {
        int frame = (int)strtol(words[2], NULL, 10);
        test_plain_skin(points, NULL, avatar, mari_take_locals(take, frame),
                        mari_take_morphs(take, frame));
        for (int i = 0; i < avatar->vertex_count; i++)
            printf("%c[%f,%f,%f]", i ? ',' : '[', points[i].x, points[i].y, points[i].z);
        puts("]");
    }
    fputs(error.message, stderr);
    mari_take_destroy(take);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
    return !points;
}
