/* The units in which options are given. */
#ifndef MARI_JOB_OPTION_UNITS_H
#define MARI_JOB_OPTION_UNITS_H

#include "job/option.h"

typedef struct mari_unit_facts {
    const char *symbol, *name, *placeholder;
    float scale; /* to the library's own unit */
} mari_unit_facts;

/* One for each mari_unit. */
extern const mari_unit_facts mari_option_units[];

enum { MARI_MEGABYTE_BITS = 20 };

#endif
