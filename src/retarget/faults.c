#include "retarget/faults.h"

#include "math/geometry.h"
#include <assert.h>

#define MILLIMETRES "mm", 1000.0f
#define CENTIMETRES_A_SECOND "cm/s", 100.0f
#define DEGREES "deg", 1.0f / MARI_RADIANS_PER_DEGREE
#define FIELD(name) offsetof(mari_retarget_report, name)

/* clang-format off */
const mari_fault_name mari_fault_names[MARI_ALL_FAULT_COUNT] = {
    [MARI_FAULT_SOLE_DEPTH] = {"sole depth", "Feet in floor", "soleDepthMm", MILLIMETRES, 0},
    [MARI_FAULT_BODY_DEPTH] = {"body depth", "Body in floor", "bodyDepthMm", MILLIMETRES, 0},
    [MARI_FAULT_HOVER] = {"hover", "Feet hover", "hoverMm", MILLIMETRES, 0},
    [MARI_FAULT_SKATE] = {"skate", "Feet slide", "skateCmS", CENTIMETRES_A_SECOND, 0},
    [MARI_FAULT_PENETRATION] = {"penetration", "Arms in body", "penetrationMm", MILLIMETRES, 0},
    [MARI_FAULT_SEAM] = {"loop seam", "Loop jump", "loopSeamDeg", DEGREES, 0},
    [MARI_FAULT_ARM_IN_ARM] = {"arm in arm", "Arm in arm", "armInArmMm", MILLIMETRES, FIELD(arm_in_arm)},
    [MARI_FAULT_LEG_IN_LEG] = {"leg in leg", "Leg in leg", "legInLegMm", MILLIMETRES, FIELD(leg_in_leg)},
    [MARI_FAULT_ARM_IN_HEAD] = {"arm in head", "Arm in head", "armInHeadMm", MILLIMETRES, FIELD(arm_in_head)},
    [MARI_FAULT_LOST_TOUCH] = {"lost touch", "Lost touch", "lostTouchMm", MILLIMETRES, FIELD(lost_touch)},
    [MARI_FAULT_SLIDE] = {"slide", "Palms slide", "slideCmS", CENTIMETRES_A_SECOND, FIELD(slide)},
    [MARI_FAULT_WRIST_TWIST] = {"wrist twist", "Wrist twist", "wristTwistDeg", DEGREES, FIELD(wrist_twist)},
    [MARI_FAULT_TURN] = {"turn", "Turned away", "turnDeg", DEGREES, FIELD(turn)},
    [MARI_FAULT_POP] = {"pop", "Sudden move", "popMm", MILLIMETRES, FIELD(pop)},
    [MARI_FAULT_HAIR_IN_BODY] = {"hair in body", "Hair in body", "hairInBodyMm", MILLIMETRES, FIELD(hair_in_body)},
    [MARI_FAULT_LEG_IN_CLOTH] = {"leg in cloth", "Legs through cloth", "legInClothMm", MILLIMETRES, FIELD(leg_in_cloth)},
    [MARI_FAULT_HAND_IN_CLOTH] = {"hand in cloth", "Hands in cloth", "handInClothMm", MILLIMETRES, FIELD(hand_in_cloth)},
    [MARI_FAULT_FLOATING] = {"floating", "Body floats", "floatingMm", MILLIMETRES, FIELD(floating)},
};
/* clang-format on */

/* In a fault's own unit. Less is printed as 0.0. */
static const float least_shown = 0.05f;

static const mari_measure no_fault = {.worst_frame = MARI_NONE};

static mari_fault_measures *field_of(mari_retarget_report *report, int fault)
{
    return (void *)((char *)report + mari_fault_names[fault].field);
}

mari_retarget_report mari_report_empty(void)
{
    mari_retarget_report report = {0};
    for (int fault = 0; fault < MARI_FAULT_COUNT; fault++)
        report.before[fault] = report.after[fault] = no_fault;
    for (int fault = MARI_FAULT_COUNT; fault < MARI_ALL_FAULT_COUNT; fault++)
        *field_of(&report, fault) = (mari_fault_measures){no_fault, no_fault, false};
    return report;
}

mari_fault_measures mari_retarget_fault(const mari_retarget_report *report, mari_fault fault)
{
    assert((int)fault >= 0 && fault < MARI_ALL_FAULT_COUNT);
    if (fault < MARI_FAULT_COUNT)
        return (mari_fault_measures){report->before[fault], report->after[fault], true};
    const void *field = (const char *)report + mari_fault_names[fault].field;
    return *(const mari_fault_measures *)field;
}

void mari_report_set(mari_retarget_report *report, mari_fault fault, bool after,
                     const float *values, int stride, int frame_count)
{
    mari_measure measure = no_fault;
    for (int frame = 0, count = 0; frame < frame_count; frame++) {
        float value = values[(size_t)frame * (size_t)stride];
        if (value < 0.0f) continue;
        measure.mean += (value - measure.mean) / (float)++count;
        if (value <= measure.worst) continue;
        measure.worst = value;
        measure.worst_frame = frame;
    }
    if (fault < MARI_FAULT_COUNT) {
        (after ? report->after : report->before)[fault] = measure;
        return;
    }
    mari_fault_measures *field = field_of(report, (int)fault);
    *(after ? &field->after : &field->before) = measure;
    field->measured = true;
}

bool mari_fault_shows(mari_measure measure, int fault)
{
    return measure.worst_frame != MARI_NONE &&
           measure.worst * mari_fault_names[fault].per_si_unit >= least_shown;
}

bool mari_fault_is_listed(const mari_retarget_report *report, int fault, bool loops)
{
    if (fault < MARI_FAULT_COUNT)
        return fault != MARI_FAULT_SEAM || loops || report->after[fault].worst_frame != MARI_NONE;
    mari_fault_measures measures = mari_retarget_fault(report, (mari_fault)fault);
    return mari_fault_shows(measures.before, fault) || mari_fault_shows(measures.after, fault);
}
