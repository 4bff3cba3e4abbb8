#include "retarget/fit/terms.h"

/* They begin, search, add and measure in this order. */
const mari_fit_term *const mari_fit_terms[] = {
    &mari_ground_term,
    &mari_clearance_term,
    &mari_touch_term,
    &mari_skirt_term,
};

const int mari_fit_term_count = MARI_COUNT_OF(mari_fit_terms);
