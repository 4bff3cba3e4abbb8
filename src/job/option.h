/* Named options. One row of a table serves the command line, recipe files, help and the studios. */
#ifndef MARI_JOB_OPTION_H
#define MARI_JOB_OPTION_H

#include "base/arena.h"
#include "base/number.h"
#include "support/json.h"
#include <marionette/job.h>

typedef enum mari_option_kind {
    MARI_OPTION_FLAG,      /* bool; given bare, or as on or off */
    MARI_OPTION_SWITCH,    /* bool; always given as on or off */
    MARI_OPTION_INT,       /* int from `low` to `high` */
    MARI_OPTION_FLOAT,     /* float from `low` to `high`, stored in the library's own units */
    MARI_OPTION_MEGABYTES, /* the same, stored as a size_t of bytes */
    MARI_OPTION_VECTOR,    /* mari_vec3 as X,Y,Z, each as a float is */
    MARI_OPTION_COLOR,     /* mari_vec3 as RRGGBB, stored linear */
    MARI_OPTION_CHOICE,    /* an enum, numbered as `value` lists it: "auto|on|off" */
    MARI_OPTION_TEXT,      /* const char * */
    MARI_OPTION_PATH,      /* the same; in a recipe file it is relative to that file */
    MARI_OPTION_CUSTOM,    /* through `parse` */
    MARI_OPTION_OBJECT     /* the text of a JSON object, through `read` */
} mari_option_kind;

/* The unit in which people give a number. */
typedef enum mari_unit {
    MARI_UNIT_NONE,
    MARI_UNIT_FACTOR,
    MARI_UNIT_SHARE, /* from 0 to 1 */
    MARI_UNIT_METRES,
    MARI_UNIT_MILLIMETRES,
    MARI_UNIT_SECONDS,
    MARI_UNIT_DEGREES,
    MARI_UNIT_METRES_A_SECOND,
    MARI_UNIT_CENTIMETRES_A_SECOND,
    MARI_UNIT_PER_SECOND,
    MARI_UNIT_HERTZ,
    MARI_UNIT_PIXELS,
    MARI_UNIT_MEGABYTES
} mari_unit;

/* "mm", "m/s" and so on, or NULL for a plain number. */
const char *mari_unit_symbol(mari_unit unit);

/* "millimetres", "metres per second" and so on, or NULL for a plain number. */
const char *mari_unit_name(mari_unit unit);

typedef enum mari_path_use {
    MARI_PATH_READS_FILE,
    MARI_PATH_READS_FOLDER,
    MARI_PATH_WRITES
} mari_path_use;

typedef struct mari_option {
    const char *name;  /* without the dashes */
    const char *label; /* for a control that stands under its table's title */
    mari_option_kind kind;
    size_t offset;     /* of the field, in the table's struct */
    const char *help;  /* a sentence, which leaves the default out */
    const char *value; /* the choices; or, for what is no number, how help shows the value */
    mari_unit unit;
    float low, high;
    float slider_low, slider_high; /* the useful part of a wide range, or both 0 */
    /* What happens when it is not given, where the default is no value that could be given. */
    const char *unset;
    mari_path_use path_use;
    bool needs_clip; /* cannot be set for all clips */
    bool repeats;    /* may be given many times, each of which is parsed */
    /* What it allocates from `arena` lasts as long as the settings. Says only the cause. */
    bool (*parse)(void *field, const char *text, mari_arena *arena, mari_error *error);
    /* The same for an object, which is freed after the call. */
    bool (*read)(void *field, const json_t *object, mari_arena *arena, mari_error *error);
    /* The member of an object that names a file to read, and is treated as a path option is. */
    const char *path_member;
} mari_option;

typedef struct mari_option_table {
    const char *title;
    const mari_option *rows;
    int row_count;
    size_t size; /* of the struct that it fills */
    /* Fills that struct with what a job of that output starts from; NULL for all zeros. */
    void (*defaults)(void *target, mari_output output);
} mari_option_table;

#define MARI_OPTION_TABLE(title, rows, type, defaults)                                             \
    {                                                                                              \
        title, rows, MARI_COUNT_OF(rows), sizeof(type), defaults                                   \
    }

const mari_option *mari_option_find(const mari_option_table *table, const char *name);

/* The first of `tables`, which ends with NULL, that has the option; or NULL. */
const mari_option_table *mari_option_table_with(const mari_option_table *const *tables,
                                                const char *name);

/* Stores `text`, which must outlive `target`, in the option's field of `target`. */
bool mari_option_apply(void *target, const mari_option *option, const char *text, mari_arena *arena,
                       mari_error *error);

/* The file or folder that a valid value reads. NULL if there is none, or when the arena refuses. */
const char *mari_option_input(mari_arena *arena, const mari_option *option, const char *text);

/* The value that reads `path` instead. NULL on failure, and for a NULL `path`. */
const char *mari_option_with_input(mari_arena *arena, const mari_option *option, const char *text,
                                   const char *path);

/* The value of an object option, on one line. NULL on failure. */
const char *mari_option_object_text(mari_arena *arena, const json_t *object);

/* For an option that repeats: room for one more item in an array that only this has made. */
void *mari_option_grow(mari_arena *arena, const void *items, int count, size_t size);

/* For `parse` functions: exactly `count` numbers with `separator` between them. */
bool mari_option_numbers(float *values, int count, char separator, const char *text);

typedef struct mari_option_text {
    char text[3 * sizeof(mari_number_text)];
} mari_option_text;

/* The value that the table's defaults give the option, in the form that mari_option_apply takes.
 * It is empty where they give none. */
mari_option_text mari_option_default(const mari_option_table *table, const mari_option *option,
                                     mari_output output);

/* Whether that is not the same for every output. */
bool mari_option_default_varies(const mari_option_table *table, const mari_option *option);

/* How help shows the value: "MM", "auto|on|off"; NULL for a flag. */
const char *mari_option_placeholder(const mari_option *option);

/* The range of a number's slider. False when it has none. */
bool mari_option_slider(float *low, float *high, const mari_option *option);

#endif
