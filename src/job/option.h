/* Named settings: one table row serves the command line, recipe files, help and the studio. */
#ifndef MARI_JOB_OPTION_H
#define MARI_JOB_OPTION_H

#include "base/arena.h"
#include <marionette/math.h>

typedef enum mari_setting_kind {
    MARI_SETTING_FLAG,   /* bool; given bare, or as on or off */
    MARI_SETTING_SWITCH, /* bool; always given as on or off */
    MARI_SETTING_INT,    /* int from `low` to `high` */
    MARI_SETTING_FLOAT,  /* float from `low` to `high`, stored times `unit` unless that is 0 */
    MARI_SETTING_VECTOR, /* mari_vec3 as X,Y,Z, each as a float is */
    MARI_SETTING_CHOICE, /* an enum, numbered as `value` lists it: "auto|on|off" */
    MARI_SETTING_TEXT,   /* const char * */
    MARI_SETTING_PATH,   /* the same; in a recipe file it is relative to that file */
    MARI_SETTING_CUSTOM  /* through `parse` */
} mari_setting_kind;

typedef struct mari_setting {
    const char *name; /* without the dashes */
    mari_setting_kind kind;
    size_t offset;     /* of the field, in the table's struct */
    const char *value; /* how help shows the value: "N", "MM", "auto|on|off" */
    const char *help;  /* one line, with the default in brackets */
    float low, high, unit;
    bool repeats; /* may be given many times, each of which is parsed */
    /* What it allocates from `arena` lasts as long as the settings. Says only the cause. */
    bool (*parse)(void *field, const char *text, mari_arena *arena, mari_error *error);
} mari_setting;

typedef struct mari_setting_table {
    const char *title;
    const mari_setting *rows;
    int row_count;
    size_t size; /* of the struct that it fills */
} mari_setting_table;

#define MARI_SETTING_TABLE(title, rows, type)                                                      \
    {                                                                                              \
        title, rows, MARI_COUNT_OF(rows), sizeof(type)                                             \
    }

const mari_setting *mari_setting_find(const mari_setting_table *table, const char *name);

/* The first of `tables`, which ends with NULL, that has the setting; or NULL. */
const mari_setting_table *mari_setting_table_with(const mari_setting_table *const *tables,
                                                  const char *name);

/* Stores `text`, which must outlive `target`, in the setting's field of `target`. */
bool mari_setting_apply(void *target, const mari_setting *setting, const char *text,
                        mari_arena *arena, mari_error *error);

/* For `parse` functions: exactly `count` numbers with `separator` between them. */
bool mari_setting_numbers(float *values, int count, char separator, const char *text);

#endif
