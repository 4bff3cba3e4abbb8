#include "export/truth.h"

#include "export/fixture.h"
#include "harness/harness.h"
#include "harness/json_parts.h"
#include "support/json.h"
#include <stdio.h>
#include <stdlib.h>

static json_t *joints_json(const mari_take *take, int frame)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    mari_mat34 *model = calloc((size_t)skeleton->joint_count, sizeof *model);
    require(model);
    mari_skeleton_to_model(model, skeleton, mari_take_locals(take, frame));
    json_t *joints = json_array();
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        mari_vec3 position = mari_mat34_translation(model[joint]);
        json_array_append_new(
            joints, test_json_point(mari_transform_point(mari_take_root(take, frame), position)));
    }
    free(model);
    return joints;
}

static json_t *meshes_json(const mari_take *take, int frame, int stride)
{
    mari_vec3 *skin = fixture_skin(take, frame);
    json_t *meshes = json_array();
    for (int m = 0; m < take->avatar->mesh_count; m++) {
        const mari_mesh *mesh = &take->avatar->meshes[m];
        json_t *points = json_array();
        for (int v = 0; v < mesh->vertex_count; v += stride)
            json_array_append_new(points, test_json_point(skin[mesh->first_vertex + v]));
        json_array_append_new(meshes, points);
    }
    free(skin);
    return meshes;
}

static json_t *frame_json(const mari_take *take, int index, int frame, int stride)
{
    json_t *expressions = json_object();
    for (int i = 0; i < take->avatar->expression_count; i++) {
        json_object_set_new(expressions, take->avatar->expressions[i].name,
                            json_real(mari_take_expressions(take, frame)[i]));
    }
    mari_gaze_angles gaze = take->gaze ? take->gaze[frame] : (mari_gaze_angles){0};
    return json_pack("{sisisfsososos[ff]}", "take", index, "frame", frame, "time",
                     (double)((float)frame / take->frame_rate), "joints", joints_json(take, frame),
                     "meshes", meshes_json(take, frame, stride), "expressions", expressions, "gaze",
                     (double)gaze.yaw, (double)gaze.pitch);
}

void truth_print(const mari_avatar *avatar, const mari_take *const *takes, int take_count,
                 int stride, int frame_step)
{
    json_t *bones = json_object(), *names = json_array(), *frames = json_array();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint != MARI_NONE)
            json_object_set_new(bones, mari_bone_name(bone), json_integer(joint));
    }
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++)
        json_array_append_new(names, json_string(avatar->skeleton->names[joint]));
    for (int i = 0; i < take_count; i++) {
        int last = takes[i]->frame_count - 1;
        const int chosen[] = {last / 7, last / 2, last};
        int count = frame_step ? last / frame_step + 1 : MARI_COUNT_OF(chosen);
        for (int k = 0; k < count; k++) {
            int frame = frame_step ? k * frame_step : chosen[k];
            json_array_append_new(frames, frame_json(takes[i], i, frame, stride));
        }
    }
    int swinging = 0;
    for (int i = 0; i < avatar->springs.chain_count; i++)
        swinging += avatar->springs.chains[i].bone_count;
    json_t *truth =
        json_pack("{sososisisiso}", "bones", bones, "names", names, "stride", stride, "swinging",
                  swinging, "constraints", avatar->constraint_count, "frames", frames);
    json_t *mesh_names = json_array();
    for (int m = 0; m < avatar->mesh_count; m++)
        json_array_append_new(mesh_names, json_string(avatar->meshes[m].name));
    json_object_set_new(truth, "meshNames", mesh_names);
    mari_error error;
    mari_buffer text = {0};
    assert_done(mari_json_write(&text, truth, false, &error), error);
    fwrite(text.data, 1, text.size, stdout);
    mari_buffer_release(&text);
    json_decref(truth);
}
