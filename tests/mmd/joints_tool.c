/* mmd_joints DANCE MODEL STEP: where the humanoid's joints are on every STEP-th frame, as JSON. */
#include "formats/mmd/read.h"
#include "harness/checked.h"
#include "harness/motion_reader.h"
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 4) return 2;
    mari_error error;
    mari_motion *keyed = test_load_motion(argv[1]), *model = test_load_motion(argv[2]);
    mari_motion *solved = mari_mmd_solve_on(keyed, model, NULL, &error);
    assert_done(solved, error);
    int step = (int)test_number(argv[3]);
    for (int frame = 0; (float)frame / 30.0f <= solved->clips->duration; frame += step) {
        printf("%s{", frame ? "," : "[");
        for (mari_bone bone = MARI_BONE_SPINE; bone < MARI_BONE_COUNT; bone++) {
            if (solved->humanoid.joints[bone] == MARI_NONE) continue;
            const char *name = solved->skeleton->names[solved->humanoid.joints[bone]];
            mari_vec3 at = test_joint_position(solved, 0, (float)frame / 30.0f, name);
            printf("%s\"%s\":[%f,%f,%f]", bone == MARI_BONE_SPINE ? "" : ",", name, at.x, at.y,
                   at.z);
        }
        printf("}");
    }
    printf("]\n");
    mari_motion_destroy(solved);
    mari_motion_destroy(model);
    mari_motion_destroy(keyed);
    return 0;
}
