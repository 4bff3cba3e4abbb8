#include "retarget/source/units.h"

#include "anim/skeleton.h"
#include "asset/precision.h"
#include "math/geometry.h"

/* Metres, centimetres, inches, millimetres, and the unit of the CMU library. */
static const float common_units[] = {1.0f, 0.01f, 0.0254f, 0.001f, 0.056444f};

/* Metres, of an adult: from the hip joint to the ankle, and the height or the span of the arms. */
static const float usual_leg_length = 0.85f, usual_body_size = 1.7f;

/* People's legs, a child's included, are within this factor of the usual length. */
static const float max_leg_ratio = 2.0f;

/* In the file's units. A skeleton smaller than this is a point, and has no size to go by. */
static const float min_size = 1e-6f;

/* The longest side of the box round the joints that hang from another. */
static float skeleton_size(const mari_skeleton *skeleton)
{
    mari_box box = MARI_BOX_EMPTY;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] == MARI_NONE) continue;
        mari_box_grow(&box, mari_skeleton_rest_place(skeleton, joint));
    }
    return mari_longest_side(box.low, box.high);
}

static float unit_from_legs(float leg_length)
{
    float exact = usual_leg_length / leg_length, best = exact, best_ratio = max_leg_ratio;
    for (int i = 0; i < MARI_COUNT_OF(common_units); i++) {
        float ratio = mari_max(common_units[i] / exact, exact / common_units[i]);
        if (ratio >= best_ratio) continue;
        best = common_units[i];
        best_ratio = ratio;
    }
    return best;
}

mari_unit mari_motion_unit(const mari_motion *motion, float leg_length)
{
    if (motion->states_units) return (mari_unit){motion->metres_per_unit, false};
    if (motion->implied_unit > 0.0f) return (mari_unit){motion->implied_unit, false};
    if (leg_length > min_size && isfinite(leg_length))
        return (mari_unit){unit_from_legs(leg_length), true};
    float size = skeleton_size(motion->skeleton);
    return size > min_size ? (mari_unit){usual_body_size / size, true} : (mari_unit){1.0f, false};
}
