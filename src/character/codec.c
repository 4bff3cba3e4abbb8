#include "character/codec.h"

#include "base/buffer.h"
#include "base/packed.h"
#include "base/text.h"

#include <assert.h>
#include <math.h>

/* Products of a few such numbers are still finite. */
static const float largest_float = 1e9f;

static const char cut_short[] = "a count is larger than the data that follows it";

bool mari_codec_expect(mari_codec *codec, bool condition, const char *fault)
{
    if (!condition && !codec->fault) codec->fault = fault;
    return condition;
}

static void code_raw(mari_codec *codec, void *value, size_t size)
{
    if (codec->output) {
        mari_buffer_append(codec->output, value, size);
        return;
    }
    mari_bytes bytes = mari_cursor_take(&codec->input, size);
    mari_codec_expect(codec, !codec->input.overrun, cut_short);
    if (mari_codec_is_sound(codec) && bytes.size) {
        memcpy(value, bytes.data, size);
    } else {
        memset(value, 0, size);
    }
}

int mari_codec_int(mari_codec *codec, int value)
{
    int32_t word = value;
    code_raw(codec, &word, sizeof word);
    return word;
}

bool mari_codec_flag(mari_codec *codec, bool value)
{
    int word = mari_codec_int(codec, value);
    mari_codec_expect(codec, word == 0 || word == 1, "a flag is neither 0 nor 1");
    return word == 1;
}

static mari_bytes code_padded(mari_codec *codec, const void *data, size_t size)
{
    mari_bytes bytes = {data, size};
    if (codec->output) {
        mari_buffer_append(codec->output, data, size);
    } else {
        bytes = mari_cursor_take(&codec->input, size);
    }
    uint32_t padding = 0;
    code_raw(codec, &padding, (0 - size) % sizeof padding);
    return mari_codec_is_sound(codec) ? bytes : (mari_bytes){0};
}

mari_bytes mari_codec_bytes(mari_codec *codec, mari_bytes bytes)
{
    int size = mari_codec_int(codec, bytes.size <= INT32_MAX ? (int)bytes.size : MARI_NONE);
    if (!mari_codec_expect(codec, size >= 0, "a size is out of range")) return (mari_bytes){0};
    return code_padded(codec, bytes.data, (size_t)size);
}

const char *mari_codec_text(mari_codec *codec, const char *text, bool optional)
{
    if (!text && !optional) text = "";
    int length = mari_codec_int(codec, text ? (int)strlen(text) : MARI_NONE);
    if (optional && length == MARI_NONE) return NULL;
    if (!mari_codec_expect(codec, length >= 0, "a size is out of range")) return NULL;
    mari_bytes bytes = code_padded(codec, text, (size_t)length);
    const char *letters = bytes.size ? (const char *)bytes.data : "";
    mari_codec_expect(codec,
                      !memchr(letters, 0, bytes.size) && mari_utf8_is_valid(letters, bytes.size),
                      "a name is not UTF-8");
    return codec->output ? text : mari_arena_text(codec->arena, letters, bytes.size);
}

static bool has_room(mari_codec *codec, int64_t count, size_t least_size)
{
    return mari_codec_expect(codec,
                             count >= 0 &&
                                 (codec->output ||
                                  (uint64_t)count <= mari_cursor_left(&codec->input) / least_size),
                             cut_short) &&
           mari_codec_is_sound(codec);
}

const char **mari_codec_texts(mari_codec *codec, const char *const *texts, int count)
{
    if (!has_room(codec, count, sizeof(int32_t))) return NULL;
    const char **coded = MARI_NEW(codec->arena, const char *, count);
    for (int i = 0; coded && i < count; i++) {
        coded[i] = mari_codec_text(codec, codec->output && texts ? texts[i] : NULL, false);
    }
    return coded;
}

static bool is_allowed(const void *field, char kind)
{
    float number;
    uint32_t word;
    memcpy(&number, field, sizeof number);
    memcpy(&word, field, sizeof word);
    if (kind == 'f') return fabsf(number) <= largest_float;
    if (kind == 'd') return number >= 0.0f;
    return kind == 'i' || word <= (uint32_t)(kind - '0');
}

void mari_codec_fields(mari_codec *codec, void *item, size_t size, const char *layout)
{
    size_t at = 0;
    for (; *layout; layout++) {
        size_t width = *layout == 'b' ? sizeof(bool) : *layout == 'h' ? 2 : 4;
        at = (at + width - 1) / width * width;
        void *field = (char *)item + at;
        at += width;
        assert(at <= size);
        if (*layout == 'b') {
            bool flag = mari_codec_flag(codec, *(bool *)field);
            if (!codec->output) *(bool *)field = flag;
            continue;
        }
        code_raw(codec, field, width);
        mari_codec_expect(codec, width == 2 || is_allowed(field, *layout),
                          "a number is out of range");
    }
    assert(size - at < 4);
}

static const void *code_plain(mari_codec *codec, const void *items, int64_t count, size_t size,
                              const char *layout)
{
    if (!has_room(codec, count, size)) return NULL;
    char *coded =
        codec->output ? (char *)items : mari_arena_alloc(codec->arena, (size_t)count, size);
    for (size_t i = 0; coded && i < (size_t)count; i++) {
        mari_codec_fields(codec, coded + i * size, size, layout);
    }
    return coded;
}

static void write_packed(mari_codec *codec, mari_number_table table)
{
    mari_buffer packed = {0};
    mari_numbers_pack(&packed, table);
    mari_codec_bytes(codec, mari_buffer_bytes(&packed));
    if (packed.out_of_memory) codec->output->out_of_memory = true;
    mari_buffer_release(&packed);
}

static void *read_packed(mari_codec *codec, mari_number_table table)
{
    mari_bytes packed = mari_codec_bytes(codec, (mari_bytes){0});
    uint64_t count = (uint64_t)table.rows * table.columns;
    if (!mari_codec_expect(
            codec, count / MARI_PACKED_MOST_GROWTH <= packed.size && count <= INT32_MAX, cut_short))
        return NULL;
    table.words = mari_arena_alloc(codec->arena, (size_t)count, table.word_size);
    if (table.words)
        mari_codec_expect(codec, mari_numbers_unpack(table, packed), "packed numbers are damaged");
    return table.words;
}

const void *mari_codec_table(mari_codec *codec, const void *numbers, int64_t rows, int columns,
                             const char *layout)
{
    size_t size = *layout == 'h' ? 2 : 4;
    if (!mari_codec_expect(codec, rows >= 0 && columns >= 0, cut_short)) return NULL;
    if (!codec->packs)
        return code_plain(codec, numbers, rows * columns, size, (char[]){*layout, 0});
    mari_number_table table = {(void *)numbers, (size_t)rows, (size_t)columns, size};
    if (codec->output) write_packed(codec, table);
    const char *coded = codec->output ? numbers : read_packed(codec, table);
    for (size_t i = 0; size == 4 && mari_codec_is_sound(codec) && i < table.rows * table.columns;
         i++)
        mari_codec_expect(codec, is_allowed(coded + i * size, *layout), "a number is out of range");
    return mari_codec_is_sound(codec) ? coded : NULL;
}

const void *mari_codec_array(mari_codec *codec, const void *items, int64_t count, size_t size,
                             const char *layout)
{
    size_t alike = strspn(layout, *layout == 'f' ? "f" : "i");
    if (codec->packs && !layout[alike])
        return mari_codec_table(codec, items, count, (int)alike, layout);
    return code_plain(codec, items, count, size, layout);
}

void *mari_codec_list(mari_codec *codec, const void *items, int *count, size_t size)
{
    *count = mari_codec_int(codec, *count);
    void *list = NULL;
    if (has_room(codec, *count, sizeof(int32_t))) {
        list = codec->output ? mari_arena_copy(codec->arena, items, (size_t)*count, size)
                             : mari_arena_alloc(codec->arena, (size_t)*count, size);
    }
    if (!list) *count = 0;
    return list;
}
