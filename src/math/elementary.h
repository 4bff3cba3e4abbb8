/* The elementary functions that the library uses. */
#ifndef MARI_MATH_ELEMENTARY_H
#define MARI_MATH_ELEMENTARY_H

#include <math.h>

#define mari_acosf acosf
#define mari_atan2 atan2
#define mari_atan2f atan2f
#define mari_atanf atanf
#define mari_cbrtf cbrtf
#define mari_cosf cosf
#define mari_expf expf
#define mari_hypot hypot
#define mari_hypotf hypotf
#define mari_log10f log10f
#define mari_logf logf
#define mari_pow pow
#define mari_powf powf
#define mari_sinf sinf
#define mari_tanf tanf

#endif
