#include "person.h"

#include "math/euler.h"
#include <stdio.h>
#include <string.h>

static const mari_euler_order x_first = {{2, 1, 0}};

static person_joint new_joint(const person *who, const char *name, int parent, mari_vec3 offset)
{
    size_t frames = (size_t)who->frame_count;
    person_joint joint = {name,
                          parent,
                          offset,
                          mari_quat_identity(),
                          scratch(frames, sizeof(mari_quat)),
                          scratch(frames, sizeof(mari_vec3))};
    for (size_t frame = 0; frame < frames; frame++) joint.turns[frame] = mari_quat_identity();
    return joint;
}

/* `side` is "", "Left" or "Right"; the offset is the left's. */
static int add(person *who, int parent, const char *side, const char *name, float x, float y,
               float z)
{
    char *whole = scratch(32, 1);
    snprintf(whole, 32, "%s%s", side, name);
    who->joints[who->joint_count] =
        new_joint(who, whole, parent, (mari_vec3){*side == 'R' ? -x : x, y, z});
    return who->joint_count++;
}

static void add_fingers(person *who, int hand, const char *side)
{
    static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
    for (int finger = 0; finger < 5; finger++) {
        mari_vec3 base = finger ? (mari_vec3){9, 0, 5 - 2 * (float)finger} : (mari_vec3){3, -2, 3};
        mari_vec3 next = finger ? (mari_vec3){3, 0, 0} : (mari_vec3){2.31f, -1.35f, 1.35f};
        for (int number = 1, parent = hand; number <= 4; number++, base = next) {
            char name[24];
            snprintf(name, sizeof name, "Hand%s%d", fingers[finger], number);
            parent = add(who, parent, side, name, base.x, base.y, base.z);
        }
    }
}

person *person_make(int frame_count, bool with_fingers)
{
    static const char *const sides[] = {"Left", "Right"};
    person *who = scratch(1, sizeof *who);
    who->frame_count = frame_count;
    int hips = add(who, MARI_NONE, "", "Hips", 0, 100, 0);
    int spine = add(who, add(who, hips, "", "Spine", 0, 10, 0), "", "Spine1", 0, 12, 0);
    int chest = add(who, spine, "", "Spine2", 0, 13, 0);
    int head = add(who, add(who, chest, "", "Neck", 0, 15, 0), "", "Head", 0, 10, 0);
    add(who, head, "", "HeadTop_End", 0, 18, 0);
    for (int i = 0; i < 2; i++) {
        int arm =
            add(who, add(who, chest, sides[i], "Shoulder", 6, 9, 0), sides[i], "Arm", 12, 0, 0);
        int hand =
            add(who, add(who, arm, sides[i], "ForeArm", 28, 0, 0), sides[i], "Hand", 27, 0, 0);
        if (with_fingers) add_fingers(who, hand, sides[i]);
    }
    for (int i = 0; i < 2; i++) {
        int shin =
            add(who, add(who, hips, sides[i], "UpLeg", 9, -6, 0), sides[i], "Leg", 0, -42, 0);
        int toes =
            add(who, add(who, shin, sides[i], "Foot", 0, -42, 0), sides[i], "ToeBase", 0, -10, 14);
        add(who, toes, sides[i], "Toe_End", 0, 0, 8);
    }
    return who;
}

person_joint *person_find(person *who, const char *name)
{
    for (int i = 0; i < who->joint_count; i++) {
        if (strcmp(who->joints[i].name, name) == 0) return &who->joints[i];
    }
    test_stop(__FILE__, __LINE__, "no joint is called %s", name);
}

void person_insert(person *who, const char *name, const char *child, float share)
{
    require(who->joint_count < PERSON_MOST_JOINTS);
    person_joint *place = person_find(who, child);
    int at = (int)(place - who->joints);
    memmove(place + 1, place, (size_t)(who->joint_count++ - at) * sizeof *place);
    for (int i = at + 2; i < who->joint_count; i++)
        who->joints[i].parent += who->joints[i].parent >= at;
    place[0] = new_joint(who, name, place[1].parent, mari_vec3_scale(place[1].offset, share));
    place[1].parent = at;
    place[1].offset = mari_vec3_sub(place[1].offset, place[0].offset);
}

void person_aim_axes(person *who, mari_vec3 along)
{
    for (int i = who->joint_count - 1; i > 0; i--) {
        mari_vec3 way = mari_vec3_normalize(who->joints[i].offset, along);
        who->joints[who->joints[i].parent].axes = mari_quat_between(along, way);
    }
}

void person_turn(person *who, int frame, const char *name, mari_vec3 axis, float degrees)
{
    mari_quat *turns = person_find(who, name)->turns;
    for (int i = 0; i < who->frame_count; i++) {
        if (i != frame && frame != PERSON_EVERY_FRAME) continue;
        turns[i] = mari_quat_mul(mari_quat_from_axis_angle(axis, degrees * DEGREES), turns[i]);
    }
}

void person_shift(person *who, int frame, const char *name, mari_vec3 centimetres)
{
    mari_vec3 *shifts = person_find(who, name)->shifts;
    for (int i = 0; i < who->frame_count; i++) {
        if (i == frame || frame == PERSON_EVERY_FRAME)
            shifts[i] = mari_vec3_add(shifts[i], centimetres);
    }
}

mari_quat person_turn_of(person *who, int frame, const char *name)
{
    mari_quat turn = mari_quat_identity();
    for (int i = (int)(person_find(who, name) - who->joints); i != MARI_NONE;
         i = who->joints[i].parent) {
        turn = mari_quat_mul(who->joints[i].turns[frame], turn);
    }
    return turn;
}

/* In the axes that the file gives the joint and its parent; with MARI_NONE, of the T-pose. */
static mari_transform local_of(const person *who, const person_joint *joint, int frame)
{
    mari_transform local = {joint->offset, joint->axes, {1, 1, 1}},
                   undo = mari_transform_identity();
    if (frame != MARI_NONE) {
        local.translation = mari_vec3_add(local.translation, joint->shifts[frame]);
        local.rotation = mari_quat_mul(joint->turns[frame], local.rotation);
    }
    if (joint->parent != MARI_NONE)
        undo.rotation = mari_quat_inverse(who->joints[joint->parent].axes);
    return mari_transform_mul(undo, local);
}

static void put_three(mari_buffer *text, mari_vec3 v, const char *between)
{
    const float parts[] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++) {
        mari_buffer_text(text, between);
        mari_buffer_number(text, parts[i]);
    }
}

static mari_vec3 angles_of(mari_quat rotation)
{
    double degrees[3] = {0};
    mari_quat_to_euler(degrees, rotation, x_first);
    return (mari_vec3){(float)degrees[0], (float)degrees[1], (float)degrees[2]};
}

const char *person_bvh(const person *who, float metres_per_unit, mari_vec3 stage)
{
    float factor = 0.01f / metres_per_unit;
    mari_buffer text = {0};
    mari_buffer_text(&text, "HIERARCHY\n");
    for (int i = 0; i < who->joint_count; i++) {
        const person_joint *joint = &who->joints[i];
        mari_buffer_format(&text, "%s %s\n{\nOFFSET", i ? "JOINT" : "ROOT", joint->name);
        put_three(&text,
                  mari_vec3_scale(i ? local_of(who, joint, MARI_NONE).translation : stage, factor),
                  " ");
        mari_buffer_text(
            &text, "\nCHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n");
        int next_parent = i + 1 < who->joint_count ? joint[1].parent : MARI_NONE;
        for (int open = i; open != next_parent; open = who->joints[open].parent)
            mari_buffer_text(&text, "}\n");
    }
    mari_buffer_format(&text, "MOTION\nFrames: %d\nFrame Time: 0.033333\n", who->frame_count);
    for (int frame = 0; frame < who->frame_count; frame++) {
        for (int i = 0; i < who->joint_count; i++) {
            mari_transform local = local_of(who, &who->joints[i], frame);
            mari_vec3 angles = angles_of(local.rotation);
            put_three(&text, mari_vec3_scale(local.translation, factor), " ");
            put_three(&text, (mari_vec3){angles.z, angles.y, angles.x}, " ");
        }
        mari_buffer_text(&text, "\n");
    }
    char *kept = memcpy(scratch(text.size + 1, 1), text.data, text.size);
    mari_buffer_release(&text);
    return kept;
}

mari_motion *person_motion(const person *who)
{
    return motion_from(test_text(person_bvh(who, 0.01f, who->joints[0].offset)));
}

/* A translation, or the rotation that follows the pre-rotation. */
static mari_vec3 fbx_value(const person *who, const person_joint *joint, int frame,
                           bool is_rotation)
{
    mari_transform local = local_of(who, joint, frame);
    mari_quat before = local_of(who, joint, MARI_NONE).rotation;
    return is_rotation ? angles_of(mari_quat_mul(mari_quat_inverse(before), local.rotation))
                       : local.translation;
}

static void put_property(mari_buffer *text, const char *name, mari_vec3 value)
{
    mari_buffer_format(text, "P: \"%s\", \"\", \"\", \"\"", name);
    put_three(text, value, ",");
    mari_buffer_text(text, "\n");
}

static void animate(made_scene *scene, const person *who, const person_joint *joint, int id,
                    bool is_rotation)
{
    static const char *const parts[] = {"d|X", "d|Y", "d|Z"};
    int node = made_curve_node(scene, id, is_rotation ? "Lcl Rotation" : "Lcl Translation");
    for (int axis = 0; axis < 3; axis++) {
        made_curve curve = {.key_count = who->frame_count};
        for (int frame = 0; frame < who->frame_count; frame++) {
            mari_vec3 value = fbx_value(who, joint, frame, is_rotation);
            curve.seconds[frame] = frame / 30.0;
            curve.values[frame] = axis == 0 ? value.x : axis == 1 ? value.y : value.z;
        }
        made_keys(scene, node, parts[axis], curve);
    }
}

int person_fbx(made_scene *scene, const person *who, int parent, bool rests_in_first_frame)
{
    require(who->frame_count <= 4);
    int first = scene->last_id + 1, rest = rests_in_first_frame ? 0 : MARI_NONE;
    for (const person_joint *joint = who->joints; joint < who->joints + who->joint_count; joint++) {
        char name[64];
        snprintf(name, sizeof name, "mixamorig:%s", joint->name);
        mari_buffer properties = {0};
        put_property(&properties, "PreRotation",
                     angles_of(local_of(who, joint, MARI_NONE).rotation));
        put_property(&properties, "Lcl Translation", fbx_value(who, joint, rest, false));
        put_property(&properties, "Lcl Rotation", fbx_value(who, joint, rest, true));
        made_bone(scene, joint->parent == MARI_NONE ? parent : first + joint->parent, name,
                  (const char *)properties.data);
        mari_buffer_release(&properties);
    }
    made_stack(scene, "mixamo.com", "");
    for (int i = 0; i < who->joint_count; i++) {
        if (strcmp(who->joints[i].name, "Hips") == 0)
            animate(scene, who, &who->joints[i], first + i, false);
        animate(scene, who, &who->joints[i], first + i, true);
    }
    return first;
}
