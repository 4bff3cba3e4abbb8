#include "retarget/fit/terms.h"

/* They begin, search, add and measure in this order. */
/* clang-format off */
const mari_fit_term *const mari_fit_terms[] = {
    &mari_ground_term,
    &mari_clearance_term,
    &mari_limbs_term,
    &mari_meeting_term,
    &mari_resting_term,
    &mari_skirt_term,
    &mari_bearing_term,
    &mari_rolls_term,
    &mari_goal_term,
};
/* clang-format on */

const int mari_fit_term_count = MARI_COUNT_OF(mari_fit_terms);
