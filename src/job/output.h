/* The kinds of output, and a job's last step: writing one. */
#ifndef MARI_JOB_OUTPUT_H
#define MARI_JOB_OUTPUT_H

#include "job/job.h"

#define MARI_OUTPUT_KINDS (MARI_OUTPUT_PACKAGE + 1)

typedef struct mari_output_kind {
    const char *name;
    const mari_option_table *table; /* its own options, beside MARI_JOB_TABLES */
    int format_use;                 /* the mari_format_use of its name; 0 for a folder */
    /* Checks what it can, then makes the takes and writes them. */
    bool (*write)(mari_job *job, mari_error *error);
} mari_output_kind;

extern const mari_output_kind mari_outputs[MARI_OUTPUT_KINDS];

/* Fails with MARI_ERROR_INVALID when the name does not suit that kind of output. */
bool mari_output_check(mari_output output, const char *path, mari_error *error);

#endif
