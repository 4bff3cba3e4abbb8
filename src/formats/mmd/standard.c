/* The bones that MMD's models and motions have in common, and a skeleton that has them all. */
#include "anim/humanoid.h"
#include "formats/mmd/model.h"
#include "formats/mmd/read.h"
#include <stdio.h>
#include <string.h>

static const char *const side_names[] = {"左", "右"};

typedef struct standard_bone {
    const char *key;
    const char *parent; /* on the same side, if there is one of that name */
    int plays;          /* a humanoid bone on the left or the midline, or MARI_NONE */
    mari_vec3 position; /* in MMD's units and axes */
} standard_bone;

/* clang-format off */
static const standard_bone trunk[] = {
    {"全ての親", "", MARI_NONE, {0.0f, 0.0f, 0.0f}},
    {"センター", "全ての親", MARI_NONE, {0.0f, 8.0f, 0.0f}},
    {"グルーブ", "センター", MARI_NONE, {0.0f, 8.2f, 0.0f}},
    {"腰", "グルーブ", MARI_NONE, {0.0f, 12.0f, 0.25f}},
    {"下半身", "腰", MARI_BONE_HIPS, {0.0f, 13.24f, -0.26f}},
    {"上半身", "腰", MARI_BONE_SPINE, {0.0f, 13.3f, -0.26f}},
    {"上半身2", "上半身", MARI_BONE_CHEST, {0.0f, 14.4f, -0.26f}},
    {"上半身3", "上半身2", MARI_BONE_UPPER_CHEST, {0.0f, 15.3f, -0.2f}},
    {"首", "上半身3", MARI_BONE_NECK, {0.0f, 16.42f, 0.0f}},
    {"頭", "首", MARI_BONE_HEAD, {0.0f, 16.9f, 0.0f}},
    {"両目", "頭", MARI_NONE, {0.0f, 21.0f, -0.7f}},
};

/* From the shoulder joint, with the arm level. It is then lowered to the A-pose. */
static const standard_bone arm[] = {
    {"腕", "肩C", MARI_BONE_LEFT_UPPER_ARM, {0.0f, 0.0f, 0.0f}},
    {"腕捩", "腕", MARI_NONE, {1.5f, 0.0f, 0.0f}},
    {"ひじ", "腕捩", MARI_BONE_LEFT_LOWER_ARM, {3.0f, 0.0f, 0.0f}},
    {"手捩", "ひじ", MARI_NONE, {4.2f, 0.0f, 0.0f}},
    {"手首", "手捩", MARI_BONE_LEFT_HAND, {5.3f, 0.0f, 0.0f}},
    {"親指0", "手首", MARI_BONE_LEFT_THUMB_METACARPAL, {5.55f, -0.1f, -0.2f}},
    {"親指1", "親指0", MARI_BONE_LEFT_THUMB_PROXIMAL, {5.9f, -0.2f, -0.45f}},
    {"親指2", "親指1", MARI_BONE_LEFT_THUMB_DISTAL, {6.2f, -0.28f, -0.65f}},
    {"人指1", "手首", MARI_BONE_LEFT_INDEX_PROXIMAL, {6.4f, 0.0f, -0.27f}},
    {"人指2", "人指1", MARI_BONE_LEFT_INDEX_INTERMEDIATE, {6.78f, 0.0f, -0.27f}},
    {"人指3", "人指2", MARI_BONE_LEFT_INDEX_DISTAL, {7.05f, 0.0f, -0.27f}},
    {"中指1", "手首", MARI_BONE_LEFT_MIDDLE_PROXIMAL, {6.42f, 0.0f, -0.07f}},
    {"中指2", "中指1", MARI_BONE_LEFT_MIDDLE_INTERMEDIATE, {6.84f, 0.0f, -0.07f}},
    {"中指3", "中指2", MARI_BONE_LEFT_MIDDLE_DISTAL, {7.14f, 0.0f, -0.07f}},
    {"薬指1", "手首", MARI_BONE_LEFT_RING_PROXIMAL, {6.4f, 0.0f, 0.12f}},
    {"薬指2", "薬指1", MARI_BONE_LEFT_RING_INTERMEDIATE, {6.76f, 0.0f, 0.12f}},
    {"薬指3", "薬指2", MARI_BONE_LEFT_RING_DISTAL, {7.04f, 0.0f, 0.12f}},
    {"小指1", "手首", MARI_BONE_LEFT_LITTLE_PROXIMAL, {6.32f, 0.0f, 0.3f}},
    {"小指2", "小指1", MARI_BONE_LEFT_LITTLE_INTERMEDIATE, {6.6f, 0.0f, 0.3f}},
    {"小指3", "小指2", MARI_BONE_LEFT_LITTLE_DISTAL, {6.8f, 0.0f, 0.3f}},
};

#define SHOULDER_JOINT {0.95f, 15.75f, 0.3f}
static const standard_bone flank[] = {
    {"目", "頭", MARI_BONE_LEFT_EYE, {0.35f, 17.86f, -0.35f}},
    {"肩P", "上半身3", MARI_NONE, {0.2f, 16.05f, 0.26f}},
    {"肩", "肩P", MARI_BONE_LEFT_SHOULDER, {0.2f, 16.05f, 0.26f}},
    {"肩C", "肩", MARI_NONE, SHOULDER_JOINT},
    {"腰キャンセル", "下半身", MARI_NONE, {0.8f, 10.75f, -0.07f}},
    {"足", "腰キャンセル", MARI_BONE_LEFT_UPPER_LEG, {0.8f, 10.75f, -0.07f}},
    {"ひざ", "足", MARI_BONE_LEFT_LOWER_LEG, {0.84f, 5.93f, -0.07f}},
    {"足首", "ひざ", MARI_BONE_LEFT_FOOT, {0.88f, 1.34f, -0.07f}},
    {"つま先", "足首", MARI_NONE, {0.88f, 0.0f, -2.3f}},
    {"足先EX", "足首", MARI_BONE_LEFT_TOES, {0.88f, 0.35f, -1.4f}},
    {"足IK親", "全ての親", MARI_NONE, {0.88f, 0.0f, -0.07f}},
    {"足IK", "足IK親", MARI_NONE, {0.88f, 1.34f, -0.07f}},
    {"つま先IK", "足IK", MARI_NONE, {0.88f, 0.0f, -2.3f}},
};
/* clang-format on */

/* Models range from 30 to 40 degrees. */
static const float arm_slope = 35.0f * MARI_RADIANS_PER_DEGREE;

int mari_mmd_find_bone(const mmd_model *model, const char *key)
{
    for (int i = 0; i < model->bone_count; i++) {
        if (strcmp(model->bones[i].key, key) == 0) return i;
    }
    return MARI_NONE;
}

typedef struct sided_name {
    char text[48];
} sided_name;

static sided_name name_on_side(int side, const char *key)
{
    sided_name name;
    bool side_last = strcmp(key, "腰キャンセル") == 0;
    snprintf(name.text, sizeof name.text, "%s%s", side_last ? key : side_names[side],
             side_last ? side_names[side] : key);
    return name;
}

int mari_mmd_find_on_side(const mmd_model *model, int side, const char *key)
{
    return mari_mmd_find_bone(model, name_on_side(side, key).text);
}

static void map_rows(mari_humanoid *map, const mmd_model *model, const standard_bone *rows,
                     int count, int side)
{
    for (const standard_bone *row = rows; row < rows + count; row++) {
        if (row->plays == MARI_NONE) continue;
        if (side == MARI_NONE) {
            map->joints[row->plays] = mari_mmd_find_bone(model, row->key);
        } else {
            map->joints[mari_bone_on_side((mari_bone)row->plays, side)] =
                mari_mmd_find_on_side(model, side, row->key);
        }
    }
}

mari_humanoid mari_mmd_standard_bones(const mmd_model *model)
{
    mari_humanoid map = mari_humanoid_empty();
    map_rows(&map, model, trunk, MARI_COUNT_OF(trunk), MARI_NONE);
    for (int side = 0; side < 2; side++) {
        map_rows(&map, model, flank, MARI_COUNT_OF(flank), side);
        map_rows(&map, model, arm, MARI_COUNT_OF(arm), side);
    }
    /* Some models put the third spine bone below the second. */
    int *chest = &map.joints[MARI_BONE_CHEST], *upper = &map.joints[MARI_BONE_UPPER_CHEST];
    if (*upper != MARI_NONE && (*chest == MARI_NONE || model->bones[*chest].position.y >
                                                           model->bones[*upper].position.y)) {
        int lower = *upper;
        *upper = *chest;
        *chest = lower;
    }
    return map;
}

static void add_bone(mmd_model *model, mari_arena *arena, const standard_bone *row, int side,
                     mari_vec3 at)
{
    const char *name =
        side == MARI_NONE ? row->key : mari_arena_string(arena, name_on_side(side, row->key).text);
    int parent = side == MARI_NONE ? MARI_NONE : mari_mmd_find_on_side(model, side, row->parent);
    if (parent == MARI_NONE) parent = mari_mmd_find_bone(model, row->parent);
    if (!name) return;
    model->bones[model->bone_count++] =
        (mmd_bone){.name = name,
                   .key = name,
                   .position = mmd_point(side == MARI_RIGHT ? -at.x : at.x, at.y, at.z),
                   .parent = parent,
                   .append_source = MARI_NONE,
                   .body = MARI_NONE};
}

static void undo_turn(mmd_bone *bone, int source)
{
    bone->append_source = source;
    bone->append_share = -1.0f;
    bone->appends_rotation = true;
}

/* `links` has room for three. */
static void join_side(mmd_model *m, mmd_link *links, int side)
{
    undo_turn(&m->bones[mari_mmd_find_on_side(m, side, "肩C")],
              mari_mmd_find_on_side(m, side, "肩P"));
    undo_turn(&m->bones[mari_mmd_find_on_side(m, side, "腰キャンセル")],
              mari_mmd_find_bone(m, "腰"));
    int ankle = mari_mmd_find_on_side(m, side, "足首");
    links[0] =
        (mmd_link){mari_mmd_find_on_side(m, side, "ひざ"), true, .most = {MARI_PI, 0.0f, 0.0f}};
    links[1] = (mmd_link){.bone = mari_mmd_find_on_side(m, side, "足")};
    links[2] = (mmd_link){.bone = ankle};
    m->bones[mari_mmd_find_on_side(m, side, "足IK")].ik = (mmd_ik){
        ankle, .loops = 40, .step_limit = 2.0f, .bends_exactly = true, .link_count = 2, links};
    m->bones[mari_mmd_find_on_side(m, side, "つま先IK")].ik =
        (mmd_ik){mari_mmd_find_on_side(m, side, "つま先"), .loops = 3, .step_limit = 4.0f,
                 .link_count = 1, links + 2};
}

bool mari_mmd_standard_model(mmd_model *model, mari_arena *arena, mari_error *error)
{
    int count = MARI_COUNT_OF(trunk) + 2 * (MARI_COUNT_OF(flank) + MARI_COUNT_OF(arm));
    *model = (mmd_model){.name = "", .bones = MARI_NEW(arena, mmd_bone, count)};
    mmd_link *links = MARI_NEW(arena, mmd_link, 6);
    if (!model->bones || !links) return mari_arena_fail(arena, error);
    for (int i = 0; i < MARI_COUNT_OF(trunk); i++)
        add_bone(model, arena, &trunk[i], MARI_NONE, trunk[i].position);
    mari_transform lowered = {.translation = SHOULDER_JOINT,
                              .rotation = mari_quat_from_axis_angle(MARI_AXIS_Z, -arm_slope),
                              .scale = {1.0f, 1.0f, 1.0f}};
    for (int side = 0; side < 2; side++, links += 3) {
        for (int i = 0; i < MARI_COUNT_OF(flank); i++)
            add_bone(model, arena, &flank[i], side, flank[i].position);
        for (int i = 0; i < MARI_COUNT_OF(arm); i++)
            add_bone(model, arena, &arm[i], side, mari_transform_point(lowered, arm[i].position));
        if (!mari_arena_check(arena, error)) return false;
        join_side(model, links, side);
    }
    return true;
}
