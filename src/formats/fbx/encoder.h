/* Writing the records of binary FBX 7.4. Failure is sticky, and is reported at the end. */
#ifndef MARI_FORMATS_FBX_ENCODER_H
#define MARI_FORMATS_FBX_ENCODER_H

#include "base/buffer.h"

enum { FBX_WRITTEN_VERSION = 7400 };

typedef struct fbx_open_record {
    size_t start, values_start, values_end;
    uint32_t value_count;
} fbx_open_record;

typedef struct fbx_encoder {
    mari_buffer *out;
    mari_buffer array; /* the elements of the array being gathered */
    int depth;
    fbx_open_record open[6];
} fbx_encoder;

void mari_fbx_begin_file(fbx_encoder *encoder);

/* The identifier and time in the header that belong with the footer. */
void mari_fbx_put_file_identity(fbx_encoder *encoder);

/* Also frees what the encoder holds. */
bool mari_fbx_end_file(fbx_encoder *encoder, mari_error *error);

/* `types` has a letter for each value: C and I take an int, L an int64_t, D a double, S a string,
 * R a mari_bytes, and N an object's name and then its class. */
void mari_fbx_open(fbx_encoder *encoder, const char *name, const char *types, ...);
void mari_fbx_close(fbx_encoder *encoder);

/* A record with no children. */
void mari_fbx_put(fbx_encoder *encoder, const char *name, const char *types, ...);

/* A record inside Properties70. `types` has only the letters of its value. */
void mari_fbx_put_property(fbx_encoder *encoder, const char *name, const char *type,
                           const char *flags, const char *types, ...);

/* Writes the elements gathered so far as a record. `type` is d, f, i or l. */
void mari_fbx_put_array(fbx_encoder *encoder, const char *name, char type);

static inline void fbx_gather_double(fbx_encoder *encoder, double value)
{
    mari_buffer_append(&encoder->array, &value, sizeof value);
}

static inline void fbx_gather_int(fbx_encoder *encoder, int value)
{
    mari_buffer_u32(&encoder->array, (uint32_t)value);
}

#endif
