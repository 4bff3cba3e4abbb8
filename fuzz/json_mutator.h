/* Changes to JSON that leave it well formed. A changed byte seldom does, and the parser is not
 * ours, so without these little would reach the readers behind it. */
#ifndef MARI_FUZZ_JSON_MUTATOR_H
#define MARI_FUZZ_JSON_MUTATOR_H

#include "base/buffer.h"
#include "base/random.h"
#include "support/json.h"
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A member of an object, or with no key an item of an array. */
typedef struct json_slot {
    json_t *owner, *value;
    const char *key;
    size_t index;
} json_slot;

static inline size_t random_below(mari_random *random, size_t count)
{
    return (size_t)(mari_random_bits(random) % count);
}

/* By a walk from the top, so that long arrays do not take every change. */
static inline json_slot pick_slot(json_t *root, mari_random *random)
{
    json_slot slot = {.value = root};
    do {
        json_t *owner = slot.value;
        size_t count = json_array_size(owner) + json_object_size(owner);
        if (count == 0) break;
        slot = (json_slot){owner, .index = random_below(random, count)};
        void *member = json_object_iter(owner);
        for (size_t i = 0; member && i < slot.index; i++)
            member = json_object_iter_next(owner, member);
        slot.key = json_object_iter_key(member);
        slot.value = member ? json_object_iter_value(member) : json_array_get(owner, slot.index);
    } while (random_below(random, 8));
    return slot;
}

static inline json_t *changed_value(const json_t *value, mari_random *random)
{
    static const double edges[] = {0,    1,     -1,   2,     3,     4,      0.5,    255,
                                   5121, 5123,  5126, 32767, 65536, 1e-45,  1e-20,  1e6,
                                   1e9,  -1e19, 3e38, -3e38, 1e300, 0x1p31, 0x1p32, 0x7fffffff};
    if (json_is_boolean(value)) return json_boolean(json_is_false(value));
    if (json_is_string(value)) {
        char text[256] = {0};
        strncpy(text, json_string_value(value), sizeof text - 2);
        text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = 0;
        return json_string(text);
    }
    double number = random_below(random, 2)
                        ? edges[random_below(random, sizeof edges / sizeof *edges)]
                        : json_number_value(value) + (double)random_below(random, 9) - 4.0;
    bool whole = number > -1e15 && number < 1e15 && number == (double)(json_int_t)number;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static inline void change_slot(json_t *root, mari_random *random)
{
    json_slot slot = pick_slot(root, random), other = pick_slot(root, random);
    enum { drop, add, replace, kinds = 8 };
    size_t kind = random_below(random, kinds);
    json_t *value = kind == drop                     ? NULL
                    : kind == add && !slot.key       ? json_deep_copy(slot.value)
                    : kind == add || kind == replace ? json_deep_copy(other.value)
                                                     : changed_value(slot.value, random);
    if (kind == drop && slot.key) {
        json_object_del(slot.owner, slot.key);
    } else if (kind == drop) {
        json_array_remove(slot.owner, slot.index);
    } else if (slot.key) {
        json_object_set_new(slot.owner, kind == add && other.key ? other.key : slot.key, value);
    } else if (kind == add) {
        json_array_insert_new(slot.owner, slot.index, value);
    } else {
        json_array_set_new(slot.owner, slot.index, value);
    }
}

/* Changes the JSON at `start`, whose 32-bit length is at `length_at`; with both 0 it is the whole
 * input. Other inputs, and one in four of these, get libFuzzer's own changes. Returns the size. */
static inline size_t mutate_json_within(uint8_t *data, size_t size, size_t most, unsigned seed,
                                        size_t length_at, size_t start)
{
    mari_random random = {seed};
    uint32_t length = (uint32_t)size;
    if (length_at && start <= size) memcpy(&length, data + length_at, sizeof length);
    bool holds_json = start <= size && length <= size - start && random_below(&random, 4);
    json_t *root = holds_json ? mari_json_parse((mari_bytes){data + start, length}, NULL) : NULL;
    if (!root) return LLVMFuzzerMutate(data, size, most);
    do change_slot(root, &random);
    while (random_below(&random, 3) == 0);
    mari_buffer text = {0};
    size_t rest = size - start - length;
    if (mari_json_write(&text, root, false, NULL) && start + text.size + rest <= most) {
        memmove(data + start + text.size, data + start + length, rest);
        memcpy(data + start, text.data, text.size);
        length = (uint32_t)text.size;
        if (length_at) memcpy(data + length_at, &length, sizeof length);
    }
    mari_buffer_release(&text);
    json_decref(root);
    return start + length + rest;
}

#endif
