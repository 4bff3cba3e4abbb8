/* A glTF's JSON: parsing it within the limits, and taking values from it without trust. */
#include "asset/load_faults.h"
#include "formats/gltf/read_file.h"
#include "support/legacy_text.h"
#include <limits.h>
#include <string.h>

static size_t match(const char *text, size_t left, const char *word)
{
    size_t length = strlen(word);
    return length <= left && memcmp(text, word, length) == 0 ? length : 0;
}

/* Python and Unity write these words for numbers that are not finite. */
static size_t match_non_finite(const char *text, size_t left)
{
    if (*text != 'N' && *text != 'I' && *text != '-') return 0;
    return match(text, left, "NaN") + match(text, left, "Infinity") +
           match(text, left, "-Infinity");
}

/* jansson takes neither a raw control character nor an escaped zero. */
static size_t match_control(const char *text, size_t left)
{
    return *text == '\\' ? match(text, left, "\\u0000") : (uint8_t)*text < ' ';
}

/* Exporters write a few things that JSON forbids and jansson has no flag for. A control character
 * becomes a space, and a number that is not finite an empty object, which every lookup takes as
 * absent. `text` is pointed at a copy only if it needs this. False when the arena refuses. */
static bool mend(mari_bytes *text, mari_arena *scratch)
{
    const char *source = (const char *)text->data;
    char *copy = NULL;
    bool quoted = false;
    for (size_t at = 0; at < text->size; at++) {
        quoted ^= source[at] == '"';
        size_t left = text->size - at;
        size_t length =
            quoted ? match_control(source + at, left) : match_non_finite(source + at, left);
        if (!length) {
            at += quoted && source[at] == '\\';
            continue;
        }
        if (!copy) copy = MARI_COPY(scratch, char, source, text->size);
        if (!copy) return false;
        const char *stand_in = !quoted ? "{}       " : length == 1 ? " " : "\\u0020";
        memcpy(copy + at, stand_in, length);
        at += length - 1;
    }
    if (copy) text->data = (const uint8_t *)copy;
    return true;
}

json_t *mari_gltf_parse_json(mari_gltf_file *file, mari_bytes text)
{
    mari_charset_hints hints = {file->options->encoding, MARI_UTF8};
    if (!mari_legacy_text_decode(&text, &file->scratch, hints, &file->options->observer,
                                 file->error))
        return NULL;
    while (text.size && text.data[text.size - 1] == 0) text.size--; /* padding of the wrong kind */
    if (!mari_check_json_limits(text, &file->options->limits, file->error)) return NULL;
    mari_bytes mended = text;
    if (!mend(&mended, &file->scratch)) {
        mari_arena_explain(&file->scratch, file->error);
        return NULL;
    }
    json_t *root = mari_json_parse(mended, file->error);
    if (root && mended.data != text.data) {
        mari_gltf_warn(file,
                       "the JSON holds NaN, infinities or control characters, which were ignored");
    }
    return root;
}

int mari_gltf_count(const json_t *object, const char *key)
{
    size_t count = json_array_size(json_object_get(object, key));
    return count < INT_MAX ? (int)count : INT_MAX;
}

const json_t *mari_gltf_item(const json_t *object, const char *key, int index)
{
    return index < 0 ? NULL : json_array_get(json_object_get(object, key), (size_t)index);
}

const json_t *mari_gltf_extension(const json_t *object, const char *name)
{
    const json_t *extension = json_object_get(json_object_get(object, "extensions"), name);
    return json_is_object(extension) ? extension : NULL;
}

int mari_gltf_index(const json_t *number)
{
    double value = json_number_value(number);
    bool usable =
        json_is_number(number) && value >= 0.0 && value <= INT_MAX && value == floor(value);
    return usable ? (int)value : MARI_NONE;
}

float mari_gltf_number(const json_t *object, const char *key, float fallback)
{
    float value = mari_json_float(object, key, fallback);
    return fabsf(value) <= MARI_GLTF_LARGEST ? value : fallback;
}

int mari_gltf_choice(const json_t *object, const char *key, const char *const *names, int fallback)
{
    return mari_gltf_find_name(names, mari_json_string(object, key, NULL), fallback);
}

const char *mari_gltf_copy_text(mari_arena *arena, const json_t *object, const char *key,
                                const char *fallback)
{
    const char *text = mari_json_string(object, key, "");
    const char *copy = text[0] ? mari_arena_string(arena, text) : NULL;
    return copy ? copy : fallback;
}

bool mari_gltf_numbers(void *values, int count, const json_t *object, const char *key)
{
    float read[16];
    if (!mari_json_floats(read, count, json_object_get(object, key))) return false;
    for (int i = 0; i < count; i++) {
        if (fabsf(read[i]) > MARI_GLTF_LARGEST) return false;
    }
    memcpy(values, read, (size_t)count * sizeof *read);
    return true;
}

mari_vec3 mari_gltf_vec3(const json_t *object, const char *key, mari_vec3 fallback)
{
    mari_gltf_numbers(&fallback, 3, object, key);
    return fallback;
}

mari_vec3 mari_gltf_unity_vec3(const json_t *object, const char *key, mari_vec3 fallback)
{
    const json_t *v = json_object_get(object, key);
    if (!json_is_object(v)) return fallback;
    return (mari_vec3){0.0f - mari_gltf_number(v, "x", 0.0f), mari_gltf_number(v, "y", 0.0f),
                       mari_gltf_number(v, "z", 0.0f)};
}

uint64_t mari_gltf_size(const json_t *object, const char *key)
{
    static const double too_large = 0x1p48; /* yet small enough to multiply by a stride */
    const json_t *number = json_object_get(object, key);
    if (!number) return 0;
    double value = json_number_value(number);
    bool usable =
        json_is_number(number) && value >= 0.0 && value < too_large && value == floor(value);
    return (uint64_t)(usable ? value : too_large);
}
