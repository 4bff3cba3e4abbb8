/* Decoding the arrays of a document. */
#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/document.h"
#include "support/inflate.h"
#include <limits.h>

/* No deflate stream grows by more than this. */
enum { highest_compression = 1032 };

static size_t element_size(char type)
{
    return type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
}

static double element_at(const uint8_t *bytes, char type)
{
    union {
        double d;
        int64_t l;
        float f;
        int32_t i;
        uint32_t u;
    } element;
    if (type == 'd' || type == 'l') {
        memcpy(&element, bytes, 8);
        return type == 'd' ? element.d : (double)element.l;
    }
    if (type != 'f' && type != 'i' && type != 'u') return bytes[0];
    memcpy(&element, bytes, 4);
    return type == 'f' ? (double)element.f : type == 'i' ? (double)element.i : (double)element.u;
}

static bool could_hold_its_count(const fbx_value *value)
{
    size_t stored = value->bytes.size, size = element_size(value->element);
    if (value->count > INT_MAX) return false;
    if (value->kind == FBX_ASCII_ARRAY) return value->count <= stored;
    if (value->kind == FBX_RAW_ARRAY) return value->count <= stored / size;
    return (uint64_t)value->count * size / highest_compression <= stored;
}

static bool decode_binary(double *numbers, const fbx_value *value, bool as_bits, mari_error *error)
{
    size_t size = element_size(value->element);
    char type = (char)(as_bits && size == 4 ? 'u' : value->element);
    const uint8_t *bytes = value->bytes.data;
    if (value->kind == FBX_DEFLATED_ARRAY) {
        if (!mari_inflate(numbers, value->count * size, value->bytes, error)) return false;
        bytes = (const uint8_t *)numbers;
    }
    /* From the end, so that inflated elements widen in place. */
    for (size_t i = value->count; i-- > 0;) numbers[i] = element_at(bytes + i * size, type);
    return true;
}

/* Most writers give the bits as a signed integer, but some give the float that they stand for. */
static double bits_from_ascii(double number, const char *text, size_t length)
{
    if (!memchr(text, '.', length) && number == floor(number) && fabs(number) < 0x1p32) {
        return number < 0.0 ? number + 0x1p32 : number;
    }
    float real = (float)number;
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static bool decode_ascii(double *numbers, const fbx_value *value, bool as_bits)
{
    const char *at = (const char *)value->bytes.data, *end = at + value->bytes.size;
    size_t count = 0;
    while (at < end) {
        if (*at == ';') {
            while (at < end && !mari_is_line_end(*at)) at++;
        } else if ((uint8_t)*at <= ' ' || *at == ',' || (!count && (*at == 'a' || *at == ':'))) {
            at++;
        } else {
            double number = NAN;
            size_t length = mari_number_skip_unreal(at, (size_t)(end - at));
            if (!length) length = mari_number_parse(&number, at, (size_t)(end - at));
            if (!length || count == value->count) return false;
            numbers[count++] = as_bits ? bits_from_ascii(number, at, length) : number;
            at += length;
        }
    }
    return count == value->count;
}

static bool damaged(const fbx_document *document, const char *name)
{
    return mari_fail(document->error, MARI_ERROR_CORRUPT,
                     "a %s array does not have the number of values that it states; %s", name,
                     document->binary ? "export the file again" : FBX_COMMA_ADVICE);
}

bool mari_fbx_array(fbx_array *array, fbx_document *document, mari_arena *arena,
                    const fbx_record *owner, const char *name, fbx_elements elements)
{
    bool as_bits = elements == FBX_BITS;
    *array = (fbx_array){0};
    const fbx_record *record = mari_fbx_child(owner, name);
    if (!record || !record->value_count) return true;
    const fbx_value *value = record->values;
    if (value->kind < FBX_RAW_ARRAY || !could_hold_its_count(value)) return damaged(document, name);
    if (!value->count) return true;

    double *numbers = MARI_NEW(arena, double, value->count);
    if (!numbers) return mari_arena_fail(arena, document->error);
    if (value->kind == FBX_ASCII_ARRAY) {
        if (!decode_ascii(numbers, value, as_bits)) return damaged(document, name);
    } else if (!decode_binary(numbers, value, as_bits, document->error)) {
        return false;
    }
    for (size_t i = 0; elements != FBX_MAYBE_LOST && i < value->count; i++) {
        if (!isfinite(numbers[i])) return damaged(document, name);
    }
    *array = (fbx_array){(int)value->count, numbers};
    return true;
}
