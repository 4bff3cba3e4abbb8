/* A USD layer as read from text or from a crate: a tree of prims, and one sorted table of all that
 * is said about them. */
#ifndef MARI_FORMATS_USD_DOCUMENT_H
#define MARI_FORMATS_USD_DOCUMENT_H

#include "base/arena.h"
#include <marionette/load.h>

/* Tuples, matrices and arrays are flattened. A quaternion starts with its real part. Tokens,
 * strings, assets and paths are all texts, in UTF-8. */
typedef struct mari_usd_data {
    int number_count, text_count, sample_count;
    bool unreal;  /* a number is NaN, or too large for any scene */
    bool present; /* it is neither empty nor blocked, even if none of it was kept */
    const double *numbers;
    const char *const *texts;
    const struct mari_usd_sample *samples; /* in order of time; none is empty */
} mari_usd_data;

typedef struct mari_usd_sample {
    double time;
    mari_usd_data data;
} mari_usd_sample;

/* `name` is a property's, or empty for the prim itself. `key` is the crate's word, such as
 * "default", "timeSamples", "targetPaths", "connectionPaths" or "interpolation". The layer's
 * "customLayerData" is a name too, with keys such as "clip_0:start". A child of the prim has its
 * name here, and the key "prim". */
typedef struct mari_usd_field {
    int prim;
    const char *name, *key;
    mari_usd_data data;
    int child;
} mari_usd_field;

typedef struct mari_usd_prim {
    const char *name;
    int parent, depth;
} mari_usd_prim;

enum { MARI_USD_DEF, MARI_USD_OVER, MARI_USD_CLASS }; /* the values of the key "specifier" */

/* Prim 0 is the layer, and parents come before their children. */
typedef struct mari_usd_document {
    mari_arena *arena;
    const mari_limits *limits;
    mari_error *error;
    int prim_count, prim_capacity;
    mari_usd_prim *prims;
    int field_count, field_capacity;
    mari_usd_field *fields;
} mari_usd_document;

/* The document starts with its first three members. */
bool mari_usd_parse(mari_usd_document *document, mari_bytes layer);

/* For the two parsers. A prim is MARI_NONE on failure. */
bool mari_usd_parse_text(mari_usd_document *document, mari_bytes text);
bool mari_usd_parse_crate(mari_usd_document *document, mari_bytes crate);
int mari_usd_add_prim(mari_usd_document *document, int parent, const char *name);
bool mari_usd_add_field(mari_usd_document *document, mari_usd_field field);
mari_usd_data mari_usd_data_of_numbers(const double *numbers, int count);
mari_usd_data mari_usd_data_of_samples(mari_usd_sample *samples, int count);

/* The place in the table of the first field that is not before this one. */
int mari_usd_seek(const mari_usd_document *document, int prim, const char *name, const char *key);

/* Empty when the field is absent, or `prim` is MARI_NONE. */
mari_usd_data mari_usd_find(const mari_usd_document *document, int prim, const char *name,
                            const char *key);

/* An attribute's default, or else its first sample. */
mari_usd_data mari_usd_attribute(const mari_usd_document *document, int prim, const char *name);

/* The prim to which a path leads from `prim`, or MARI_NONE. `property`, which may be NULL, receives
 * what follows the dot. */
int mari_usd_follow(const char **property, const mari_usd_document *document, int prim,
                    const char *path);

static inline const char *mari_usd_text_or(mari_usd_data data, const char *otherwise)
{
    return data.text_count ? data.texts[0] : otherwise;
}

static inline double mari_usd_number_or(mari_usd_data data, double otherwise)
{
    return data.number_count && !data.unreal ? data.numbers[0] : otherwise;
}

#endif
