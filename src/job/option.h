/* Named settings: one table row serves the command line, recipe files, help and the studio. */
#ifndef MARI_JOB_OPTION_H
#define MARI_JOB_OPTION_H

#include "base/arena.h"
#include <marionette/math.h>

typedef enum mari_option_kind {
    MARI_OPTION_FLAG,   /* bool; given bare, or as on or off */
    MARI_OPTION_SWITCH, /* bool; always given as on or off */
    MARI_OPTION_INT,    /* int from `low` to `high` */
    MARI_OPTION_FLOAT,  /* float from `low` to `high`, stored times `unit` unless that is 0 */
    MARI_OPTION_VECTOR, /* mari_vec3 as X,Y,Z, each as a float is */
    MARI_OPTION_CHOICE, /* an enum, numbered as `value` lists it: "auto|on|off" */
    MARI_OPTION_TEXT,   /* const char * */
    MARI_OPTION_PATH,   /* the same; in a recipe file it is relative to that file */
    MARI_OPTION_CUSTOM  /* through `parse` */
} mari_option_kind;

typedef struct mari_option {
    const char *name; /* without the dashes */
    mari_option_kind kind;
    size_t offset;     /* of the field, in the table's struct */
    const char *value; /* how help shows the value: "N", "MM", "auto|on|off" */
    const char *help;  /* one line, with the default in brackets */
    float low, high, unit;
    bool repeats; /* may be given many times, each of which is parsed */
    /* What it allocates from `arena` lasts as long as the settings. Says only the cause. */
    bool (*parse)(void *field, const char *text, mari_arena *arena, mari_error *error);
} mari_option;

typedef struct mari_option_table {
    const char *title;
    const mari_option *rows;
    int row_count;
    size_t size; /* of the struct that it fills */
} mari_option_table;

#define MARI_OPTION_TABLE(title, rows, type)                                                       \
    {                                                                                              \
        title, rows, MARI_COUNT_OF(rows), sizeof(type)                                             \
    }

const mari_option *mari_option_find(const mari_option_table *table, const char *name);

/* The first of `tables`, which ends with NULL, that has the setting; or NULL. */
const mari_option_table *mari_option_table_with(const mari_option_table *const *tables,
                                                const char *name);

/* Stores `text`, which must outlive `target`, in the setting's field of `target`. */
bool mari_option_apply(void *target, const mari_option *option, const char *text, mari_arena *arena,
                       mari_error *error);

/* For `parse` functions: exactly `count` numbers with `separator` between them. */
bool mari_option_numbers(float *values, int count, char separator, const char *text);

#endif
