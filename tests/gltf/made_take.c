#include "gltf/made_take.h"

mari_motion *played_motion;
mari_take *made_take;
static mari_error error;

int made_take_begin(void **state)
{
    mari_take_destroy(made_take);
    mari_motion_destroy(played_motion);
    made_take = NULL, played_motion = NULL;
    return made_begin(state);
}

void hold(int node, float x, float y, float z, float w)
{
    made_channel(node, "rotation", "LINEAR", MADE_FLOATS("SCALAR", 0),
                 MADE_FLOATS("VEC4", x, y, z, w));
}

void begin_avatar(made_kind kind)
{
    made_channel(NODE_HIPS, "translation", "LINEAR", MADE_FLOATS("SCALAR", 0, 1),
                 MADE_FLOATS("VEC3", 0, 1, 0, 0, 1, 1));
    assert_done(played_motion = mari_motion_from_bytes(made_glb(), NULL, &error), error);
    made_begin(NULL);
    made_body(kind);
    made_skin(kind);
}

void begin_pointing(made_kind kind)
{
    made_body(MADE_VRMA);
    hold(NODE_LEFT_ARM, 0, -HALF, 0, HALF);
    begin_avatar(kind);
}

mari_retarget_options plain_copy(void)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.loop = MARI_LOOP_OFF;
    options.frame_rate = 10;
    return options;
}

void play_with(mari_retarget_options options)
{
    assert_done(made_take = mari_retarget(NULL, made_avatar(), played_motion, 0, &options, &error),
                error);
}

mari_mat34 last_pose_of(int joint)
{
    mari_mat34 model[32];
    mari_skeleton_to_model(model, made_take->avatar->skeleton,
                           mari_take_locals(made_take, made_take->frame_count - 1));
    return model[joint];
}

void turn_the_arms_axes(float side)
{
    made_set("nodes/3/rotation", "[0,0,%d,1]", (int)side);
    made_set("nodes/4/translation", "[0,-0.25,0]");
    made_set("nodes/5/translation", "[0,-0.25,0]");
}

void add_sleeve(void)
{
    made_set("nodes/1/children", "[2,3,6,16]");
    made_set("nodes/+",
             "{'name':'sleeve','children':[17],"
             "'extensions':{'VRMC_node_constraint':{'constraint':{'rotation':{'source':3}}}}}");
    made_set("nodes/+", "{'name':'tassel','children':[18]}");
    made_set("nodes/+", "{'translation':[0.1,0,0]}");
    made_set("extensions/VRMC_springBone/springs",
             "[{'center':0,'joints':[{'node':17,'gravityPower':1},{'node':18}]}]");
}
