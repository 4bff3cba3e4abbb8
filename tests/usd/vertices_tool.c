/* usd_vertices FILE CLIP SECONDS: prints the time in the file, and then each vertex of the file's
 * avatar as its own clip poses it. */
#include "harness/checked.h"
#include "usd/posed.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    require(argc == 4);
    mari_avatar *avatar = test_load_avatar(argv[1]);
    mari_motion *motion = test_load_motion(argv[1]);
    int clip = motion->clip_count ? (int)test_number(argv[2]) : MARI_NONE;
    float time = test_number(argv[3]);
    mari_vec3 *vertices = test_usd_pose(avatar, motion, clip, time);
    printf("%.7f\n", clip == MARI_NONE ? 0.0 : (double)(motion->clips[clip].start + time));
    for (int i = 0; i < avatar->vertex_count; i++)
        printf("%.7f %.7f %.7f\n", (double)vertices[i].x, (double)vertices[i].y,
               (double)vertices[i].z);
    free(vertices);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
    return 0;
}
