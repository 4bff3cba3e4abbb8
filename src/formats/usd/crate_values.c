/* The values of a crate, and its two kinds of compression. */
#include "formats/usd/crate.h"
#include "support/inflate.h"
#include <limits.h>
#include <math.h>

/* LZ4 gives at most 255 bytes for one, and a byte stands for at most four integers. */
enum { most_expansion = 255, integers_a_byte = 4, least_compressed_count = 16 };

enum { array_bit = 63, inline_bit = 62, compressed_bit = 61, type_shift = 48 };

enum {
    STRING = 10,
    TOKEN = 11,
    ASSET = 12,
    DICTIONARY = 31,
    PATH_LIST_EDIT = 34,
    REFERENCE_LIST_EDIT = 35,
    TOKEN_VECTOR = 41,
    VARIANT_SELECTIONS = 45,
    TIME_SAMPLES = 46,
    PAYLOAD = 47,
    DOUBLE_VECTOR = 48,
    STRING_VECTOR = 50,
    PAYLOAD_LIST_EDIT = 55,
    RELOCATES = 58
};

typedef enum scalar { BYTE, INT, HALF, FLOAT, DOUBLE } scalar;
static const size_t scalar_sizes[] = {1, 4, 2, 4, 8};

typedef struct numeric_type {
    scalar scalar;
    int width; /* 0 for a type that is not numeric */
    int side;  /* of a matrix */
    bool is_quaternion;
} numeric_type;

/* clang-format off */
static const numeric_type numeric_types[] = {
    [1] = {BYTE, .width = 1}, [2] = {BYTE, .width = 1}, [3] = {INT, .width = 1}, [4] = {INT, .width = 1},
    [7] = {HALF, .width = 1}, [8] = {FLOAT, .width = 1}, [9] = {DOUBLE, .width = 1},
    [15] = {DOUBLE, 16, .side = 4},
    [16] = {DOUBLE, 4, 0, true}, [17] = {FLOAT, 4, 0, true}, [18] = {HALF, 4, 0, true},
    [19] = {DOUBLE, .width = 2}, [20] = {FLOAT, .width = 2}, [21] = {HALF, .width = 2},
    [23] = {DOUBLE, .width = 3}, [24] = {FLOAT, .width = 3}, [25] = {HALF, .width = 3},
    [27] = {DOUBLE, .width = 4}, [28] = {FLOAT, .width = 4}, [29] = {HALF, .width = 4},
    [42] = {INT, .width = 1}, /* a specifier */
    [56] = {DOUBLE, .width = 1}, /* a time code */
};
/* clang-format on */

mari_cursor mari_usd_crate_at(mari_usd_crate *crate, uint64_t offset)
{
    crate->damaged |= offset > crate->file.size;
    return (mari_cursor){crate->file, crate->damaged ? 0 : (size_t)offset, crate->damaged};
}

mari_bytes mari_usd_crate_take(mari_usd_crate *crate, mari_cursor *cursor, uint64_t size)
{
    crate->damaged |= cursor->overrun || size > mari_cursor_left(cursor);
    return mari_cursor_take(cursor, crate->damaged ? 0 : (size_t)size);
}

static int check_count(mari_usd_crate *crate, const mari_cursor *cursor, uint64_t count,
                       size_t size)
{
    uint64_t left = mari_cursor_left(cursor);
    uint64_t most = size ? left / size : left * most_expansion * integers_a_byte;
    crate->damaged |= cursor->overrun || count > most || count > INT_MAX / 16;
    return mari_usd_crate_is_sound(crate) ? (int)count : 0;
}

int mari_usd_crate_count(mari_usd_crate *crate, mari_cursor *cursor, size_t size)
{
    return check_count(crate, cursor, mari_cursor_u64(cursor), size);
}

const char *mari_usd_crate_name(mari_usd_crate *crate, const mari_usd_names *names, uint64_t index)
{
    crate->damaged |= index >= (uint64_t)names->count;
    return mari_usd_crate_is_sound(crate) && names->texts[index] ? names->texts[index] : "";
}

/* The first byte counts the chunks. There are none unless the data passes 2 GB. */
mari_bytes mari_usd_crate_expand(mari_usd_crate *crate, mari_cursor *cursor, uint64_t room)
{
    mari_bytes packed = mari_usd_crate_take(crate, cursor, mari_cursor_u64(cursor));
    crate->damaged |= !packed.size || packed.data[0] != 0;
    if (room > (uint64_t)packed.size * most_expansion)
        room = (uint64_t)packed.size * most_expansion;
    crate->damaged |= room > INT_MAX;
    uint8_t *out = crate->damaged ? NULL : MARI_NEW(crate->arena, uint8_t, room);
    size_t size = (size_t)room;
    if (out && mari_lz4_expand(out, &size, (mari_bytes){packed.data + 1, packed.size - 1}))
        return (mari_bytes){out, size};
    crate->damaged = true;
    return (mari_bytes){NULL, 0};
}

/* Each is a step from the one before: the commonest step, or one of 1, 2 or 4 bytes. */
int32_t *mari_usd_crate_integers(mari_usd_crate *crate, mari_cursor *cursor, int count)
{
    uint64_t code_bytes = ((uint64_t)count + integers_a_byte - 1) / integers_a_byte;
    mari_cursor steps = mari_cursor_begin(
        mari_usd_crate_expand(crate, cursor, 4 + code_bytes + 4 * (uint64_t)count));
    int32_t commonest = count ? mari_cursor_i32(&steps) : 0;
    uint32_t sum = 0;
    mari_bytes codes = mari_usd_crate_take(crate, &steps, code_bytes);
    int32_t *values = crate->damaged ? NULL : MARI_NEW(crate->arena, int32_t, count);
    for (int i = 0; values && i < count; i++) {
        int code = codes.data[i / integers_a_byte] >> 2 * (i % integers_a_byte) & 3;
        int32_t step = code == 1   ? (int8_t)mari_cursor_u8(&steps)
                       : code == 2 ? (int16_t)mari_cursor_u16(&steps)
                       : code == 3 ? mari_cursor_i32(&steps)
                                   : commonest;
        sum += (uint32_t)step;
        values[i] = (int32_t)sum;
    }
    crate->damaged |= steps.overrun;
    return crate->damaged ? NULL : values;
}

static double from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (double)(fraction + 1024) * (1 << exponent) : 2.0 * fraction;
    return exponent == 31 ? NAN : (bits >> 15 ? -size : size) / (1 << 25);
}

static double read_scalar(mari_cursor *cursor, scalar kind)
{
    if (kind == BYTE) return mari_cursor_u8(cursor);
    if (kind == INT) return mari_cursor_i32(cursor);
    if (kind == HALF) return from_half(mari_cursor_u16(cursor));
    return kind == FLOAT ? mari_cursor_f32(cursor) : mari_cursor_f64(cursor);
}

static mari_usd_data read_plain(mari_usd_crate *crate, mari_cursor *cursor, numeric_type type,
                                int count)
{
    count =
        check_count(crate, cursor, (uint64_t)count, scalar_sizes[type.scalar] * (size_t)type.width);
    double *numbers = MARI_NEW(crate->arena, double, count *type.width);
    for (int i = 0; numbers && i < count * type.width; i++) {
        int place = !type.is_quaternion ? i : i % 4 == 3 ? i - 3 : i + 1; /* it stores xyzw */
        numbers[place] = read_scalar(cursor, type.scalar);
    }
    return mari_usd_data_of_numbers(numbers, count * type.width);
}

/* Real numbers are either whole ones, or places in a table. */
static mari_usd_data read_compressed(mari_usd_crate *crate, mari_cursor *cursor, numeric_type type,
                                     int count)
{
    int method = type.scalar == INT ? 'i' : mari_cursor_u8(cursor);
    crate->damaged |= type.width != 1 || (method != 'i' && method != 't');
    mari_usd_data table = {0};
    if (method == 't')
        table =
            read_plain(crate, cursor, type, check_count(crate, cursor, mari_cursor_u32(cursor), 1));
    const int32_t *integers = mari_usd_crate_integers(crate, cursor, count);
    double *numbers = integers ? MARI_NEW(crate->arena, double, count) : NULL;
    for (int i = 0; numbers && i < count; i++) {
        bool listed = integers[i] >= 0 && integers[i] < table.number_count;
        crate->damaged |= method == 't' && !listed;
        numbers[i] = listed ? table.numbers[integers[i]] : integers[i];
    }
    return mari_usd_data_of_numbers(numbers, count);
}

/* What fits four bytes is itself, and a double is a float. A vector, or the diagonal of a matrix,
 * is a signed byte for each number. */
static mari_usd_data read_inline(mari_usd_crate *crate, numeric_type type, uint32_t bits)
{
    mari_cursor cursor = mari_cursor_begin((mari_bytes){(const uint8_t *)&bits, sizeof bits});
    if (type.scalar == DOUBLE && type.width == 1) type.scalar = FLOAT;
    if (scalar_sizes[type.scalar] * (size_t)type.width <= sizeof bits)
        return read_plain(crate, &cursor, type, 1);
    double *numbers = MARI_NEW(crate->arena, double, type.width);
    for (int i = 0; numbers && i < type.width; i += type.side + 1)
        numbers[i] = (int8_t)mari_cursor_u8(&cursor);
    return mari_usd_data_of_numbers(numbers, type.width);
}

static mari_usd_data read_names(mari_usd_crate *crate, mari_cursor *cursor,
                                const mari_usd_names *names, int count)
{
    count = check_count(crate, cursor, (uint64_t)count, sizeof(uint32_t));
    const char **texts = MARI_NEW(crate->arena, const char *, count);
    if (!texts) return (mari_usd_data){0};
    for (int i = 0; i < count; i++)
        texts[i] = mari_usd_crate_name(crate, names, mari_cursor_u32(cursor));
    return (mari_usd_data){.text_count = count, .present = count > 0, .texts = texts};
}

static int type_of(uint64_t handle)
{
    return (int)(handle >> type_shift & 0xff);
}

static uint64_t payload_of(uint64_t handle)
{
    return handle & (((uint64_t)1 << type_shift) - 1);
}

static numeric_type numeric_type_of(uint64_t handle)
{
    int type = type_of(handle);
    return type < MARI_COUNT_OF(numeric_types) ? numeric_types[type] : (numeric_type){0};
}

static mari_usd_data read_array(mari_usd_crate *crate, uint64_t handle)
{
    numeric_type type = numeric_type_of(handle);
    bool of_names = type_of(handle) == TOKEN || type_of(handle) == STRING;
    if (!payload_of(handle) || (!type.width && !of_names)) return (mari_usd_data){0};
    mari_cursor cursor = mari_usd_crate_at(crate, payload_of(handle));
    if (crate->version < 5) mari_cursor_u32(&cursor); /* the rank */
    uint64_t stated = crate->version < 7 ? mari_cursor_u32(&cursor) : mari_cursor_u64(&cursor);
    int count = check_count(crate, &cursor, stated, 0);
    if (of_names)
        return read_names(crate, &cursor,
                          type_of(handle) == TOKEN ? &crate->tokens : &crate->strings, count);
    bool compressed = handle >> compressed_bit & 1 && count >= least_compressed_count;
    return (compressed ? read_compressed : read_plain)(crate, &cursor, type, count);
}

static mari_usd_data read_small(mari_usd_crate *crate, uint64_t handle)
{
    int type = type_of(handle);
    uint32_t bits = (uint32_t)handle;
    if (numeric_type_of(handle).width) return read_inline(crate, numeric_type_of(handle), bits);
    if (type != STRING && type != TOKEN && type != ASSET) return (mari_usd_data){0};
    mari_cursor cursor = mari_cursor_begin((mari_bytes){(const uint8_t *)&bits, sizeof bits});
    return read_names(crate, &cursor, type == STRING ? &crate->strings : &crate->tokens, 1);
}

/* A byte says which lists follow. Those that add to the result come first. */
static bool list_edit_adds(mari_cursor *cursor)
{
    enum { stated = 1 << 1, added = 1 << 2, prepended = 1 << 5, appended = 1 << 6 };
    return (mari_cursor_u8(cursor) & (stated | added | prepended | appended)) != 0;
}

static mari_usd_data read_unsampled(mari_usd_crate *crate, uint64_t handle)
{
    if (handle >> array_bit & 1) return read_array(crate, handle);
    if (handle >> inline_bit & 1) return read_small(crate, handle);
    mari_cursor cursor = mari_usd_crate_at(crate, payload_of(handle));
    if (numeric_type_of(handle).width)
        return read_plain(crate, &cursor, numeric_type_of(handle), 1);
    switch (type_of(handle)) {
    case DOUBLE_VECTOR:
        return read_plain(crate, &cursor, (numeric_type){DOUBLE, .width = 1},
                          mari_usd_crate_count(crate, &cursor, sizeof(double)));
    case PATH_LIST_EDIT:
        if (!list_edit_adds(&cursor)) return (mari_usd_data){0};
        return read_names(crate, &cursor, &crate->paths, mari_usd_crate_count(crate, &cursor, 4));
    case REFERENCE_LIST_EDIT:
    case PAYLOAD_LIST_EDIT: return (mari_usd_data){.present = list_edit_adds(&cursor)};
    case PAYLOAD: return (mari_usd_data){.present = true};
    case DICTIONARY:
    case TOKEN_VECTOR:
    case STRING_VECTOR:
    case VARIANT_SELECTIONS:
    case RELOCATES: return (mari_usd_data){.present = mari_cursor_u64(&cursor) > 0};
    default: return (mari_usd_data){0};
    }
}

/* A value inside another is the distance to its handle, with its own data in between. */
static void jump(mari_usd_crate *crate, mari_cursor *cursor)
{
    uint64_t from = cursor->offset, distance = mari_cursor_u64(cursor);
    crate->damaged |= cursor->overrun;
    *cursor = mari_usd_crate_at(crate, from + distance);
}

mari_usd_data mari_usd_crate_value(mari_usd_crate *crate, uint64_t handle)
{
    if (type_of(handle) != TIME_SAMPLES) return read_unsampled(crate, handle);
    mari_cursor cursor = mari_usd_crate_at(crate, payload_of(handle));
    jump(crate, &cursor);
    mari_usd_data times = read_unsampled(crate, mari_cursor_u64(&cursor));
    jump(crate, &cursor);
    int count = mari_usd_crate_count(crate, &cursor, sizeof handle);
    crate->damaged |= count != times.number_count;
    mari_usd_sample *samples =
        crate->damaged ? NULL : MARI_NEW(crate->arena, mari_usd_sample, count);
    if (!samples) return (mari_usd_data){0};
    for (int i = 0; i < count; i++)
        samples[i] =
            (mari_usd_sample){times.numbers[i], read_unsampled(crate, mari_cursor_u64(&cursor))};
    return mari_usd_data_of_samples(samples, count);
}

/* NOLINTNEXTLINE(misc-no-recursion): two levels at most */
void mari_usd_crate_layer_data(mari_usd_crate *crate, uint64_t handle, const char *outer)
{
    if (type_of(handle) != DICTIONARY || handle >> inline_bit & 1) return;
    mari_cursor cursor = mari_usd_crate_at(crate, payload_of(handle));
    int count = mari_usd_crate_count(crate, &cursor, sizeof(uint32_t) + 2 * sizeof handle);
    for (int i = 0; i < count && mari_usd_crate_is_sound(crate); i++) {
        const char *key = mari_usd_crate_name(crate, &crate->strings, mari_cursor_u32(&cursor));
        jump(crate, &cursor);
        uint64_t value = mari_cursor_u64(&cursor);
        if (outer) key = mari_arena_format(crate->arena, "%s:%s", outer, key);
        mari_usd_add_field(crate->document, (mari_usd_field){0, "customLayerData", key,
                                                             .data = read_unsampled(crate, value)});
        if (!outer) mari_usd_crate_layer_data(crate, value, key);
    }
}
