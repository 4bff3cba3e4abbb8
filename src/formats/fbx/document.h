/* The syntax of FBX: a tree of named records, each with a list of values. Binary and ASCII files
 * give the same tree. It points into the file, and arrays are decoded only when asked for. */
#ifndef MARI_FORMATS_FBX_DOCUMENT_H
#define MARI_FORMATS_FBX_DOCUMENT_H

#include "base/arena.h"
#include "base/text.h"
#include <marionette/load.h>
#include <string.h>

#define FBX_BINARY_MAGIC "Kaydara FBX Binary  \0\x1a" /* the terminating zero is part of it */
#define FBX_TICKS_PER_SECOND 46186158000.0
#define FBX_COMMA_ADVICE                                                                           \
    "if the file has decimal commas, export it again with points, or as binary FBX"

typedef enum fbx_value_kind {
    FBX_NUMBER,
    FBX_TEXT,
    FBX_RAW_ARRAY,
    FBX_DEFLATED_ARRAY,
    FBX_ASCII_ARRAY
} fbx_value_kind;

typedef struct fbx_value {
    fbx_value_kind kind;
    char element; /* the type code of a binary array */
    union {
        struct {
            double real;
            int64_t integer; /* 0 for a number written as a real */
        };
        struct {
            mari_bytes bytes;
            size_t count; /* that an array claims */
        };
    };
} fbx_value;

typedef struct fbx_record {
    mari_bytes name;
    const fbx_value *values;
    int value_count;
    size_t end; /* the offset at which a binary record ends */
    struct fbx_record *parent, *first, *last, *next;
} fbx_record;

typedef struct fbx_document {
    mari_arena *arena;
    const mari_load_options *options;
    mari_error *error;
    bool binary;
    bool decoded; /* its text is UTF-8 already */
    int version;  /* 7400 for FBX 7.4; 0 when the file does not say */
    fbx_record root;
} fbx_document;

/* Both fill `root` and `version`, and refuse a version before 7 as soon as they meet it. */
bool mari_fbx_parse_binary(fbx_document *document, mari_bytes file);
bool mari_fbx_parse_ascii(fbx_document *document, mari_bytes file);

/* For the parsers. The first returns NULL on failure; `depth` is that of the new record. */
fbx_record *mari_fbx_add_record(fbx_document *document, fbx_record *parent, mari_bytes name,
                                int depth);
bool mari_fbx_set_version(fbx_document *document, double version);

static inline bool fbx_is(mari_bytes text, const char *expected)
{
    return mari_bytes_same(text, mari_bytes_of_text(expected));
}

/* All of these take NULL for a record that is missing, and give NULL, nothing or `fallback`. */
const fbx_record *mari_fbx_first(const fbx_record *record);
const fbx_record *mari_fbx_child(const fbx_record *record, const char *name);
mari_bytes mari_fbx_text(const fbx_record *record, int index);
int64_t mari_fbx_integer(const fbx_record *record, int index);
double mari_fbx_number(const fbx_record *record, int index, double fallback);

/* A property is a "P" record in "Properties70": four texts, then its value. */
enum { FBX_PROPERTY_VALUE = 4 };
const fbx_record *mari_fbx_property(const fbx_record *owner, const char *name);

/* Whether a property is one of the pivots, offsets and fixed rotations of a node. */
bool mari_fbx_is_fixed_part(mari_bytes property);

typedef struct fbx_array {
    int count;
    double *numbers;
} fbx_array;

typedef enum fbx_elements {
    FBX_FINITE,
    FBX_MAYBE_LOST, /* some may be NaN or infinite */
    FBX_BITS /* the unsigned bit patterns of floats: FBX packs integers among the floats of an array
              */
} fbx_elements;

/* Decodes the array in the child called `name`, which is empty when there is no such child. */
bool mari_fbx_array(fbx_array *array, fbx_document *document, mari_arena *arena,
                    const fbx_record *owner, const char *name, fbx_elements elements);

#endif
