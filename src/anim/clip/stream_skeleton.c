/* Names and the rest pose in a .mclip. */
#include "anim/clip/stream.h"

#include "math/geometry.h"

#include <string.h>

enum { guess_slots = 4096, longest_context = 6, most_streak = 3, transform_floats = 10 };

/* Names such as "LeftHandIndex2" mostly repeat parts of earlier ones, so each byte is first
 * guessed: it is whatever last followed the same few bytes. */
struct mari_name_model {
    uint16_t follower[guess_slots]; /* plus 1, or 0 for none */
    mari_bit_model guess_holds[longest_context + 1][most_streak + 1];
    mari_byte_model literal;
    uint64_t recent; /* the last bytes, the latest lowest */
    int streak;
};

mari_name_model *mari_name_model_create(mari_arena *arena)
{
    return MARI_NEW(arena, mari_name_model, 1);
}

static uint16_t *follower_of(mari_name_model *model, int length)
{
    uint64_t context = model->recent << (64 - 8 * length) | (uint64_t)length;
    context = (context ^ context >> 29) * 0x9e3779b97f4a7c15u;
    return &model->follower[(context >> 40) % guess_slots];
}

static uint8_t code_name_byte(mari_coder *coder, mari_name_model *model, uint8_t byte)
{
    int length = longest_context;
    while (length > 0 && !*follower_of(model, length)) length--;
    uint8_t guess = length ? (uint8_t)(*follower_of(model, length) - 1) : 0;
    bool holds = mari_code_bit(coder, &model->guess_holds[length][model->streak], byte == guess);
    byte = holds ? guess : mari_code_byte(coder, &model->literal, byte);
    model->streak = holds ? mari_min_int(model->streak + 1, most_streak) : 0;
    for (length = 1; length <= longest_context; length++) {
        *follower_of(model, length) = (uint16_t)(byte + 1);
    }
    model->recent = model->recent << 8 | byte;
    return byte;
}

bool mari_code_name(const char **name, mari_coder *coder, mari_name_model *model, mari_arena *arena)
{
    char text[MARI_CLIP_MOST_NAME_BYTES];
    size_t length = 0;
    for (; length < sizeof text; length++) {
        text[length] =
            (char)code_name_byte(coder, model, coder->output ? (uint8_t)(*name)[length] : 0);
        if (!text[length]) break;
    }
    if (!coder->output) *name = mari_arena_text(arena, text, length);
    return *name && !coder->input.overrun;
}

typedef struct rest_model {
    mari_number_model parent, distance;
    mari_bit_model repeats[transform_floats][2], same_distance, negative[transform_floats];
    mari_byte_model exponent;
    int last_distance;
    bool last_repeated;
} rest_model;

enum { sign_bit = 31, mantissa_bits = 23, furthest_twin = 1024 };

static uint32_t float_bits(const mari_transform *rest, int joint, int index)
{
    uint32_t bits = 0;
    memcpy(&bits, (const char *)&rest[joint] + (size_t)index * sizeof bits, sizeof bits);
    return bits;
}

static uint32_t magnitude(uint32_t bits)
{
    return bits & ~(1u << sign_bit);
}

/* How many joints back the same number stands, but for its sign; 0 when it is new. */
static int find_twin(const mari_transform *rest, int joint, int index, int likely)
{
    uint32_t wanted = magnitude(float_bits(rest, joint, index));
    if (likely && magnitude(float_bits(rest, joint - likely, index)) == wanted) return likely;
    for (int distance = 1; distance <= joint && distance <= furthest_twin; distance++) {
        if (magnitude(float_bits(rest, joint - distance, index)) == wanted) return distance;
    }
    return 0;
}

/* Zeros, ones and the mirrored half of a body repeat earlier joints. */
static bool code_rest_float(mari_transform *rest, int joint, int index, mari_coder *coder,
                            rest_model *model)
{
    uint32_t bits = float_bits(rest, joint, index);
    int distance = coder->output ? find_twin(rest, joint, index, model->last_distance) : 0;
    uint32_t negative = mari_code_bit(coder, &model->negative[index], bits >> sign_bit);
    model->last_repeated =
        mari_code_bit(coder, &model->repeats[index][model->last_repeated], distance > 0);
    if (model->last_repeated) {
        if (!mari_code_bit(coder, &model->same_distance, distance == model->last_distance)) {
            model->last_distance = mari_code_count(coder, &model->distance, distance);
        }
        if (model->last_distance < 1 || model->last_distance > joint) return false;
        bits = magnitude(float_bits(rest, joint - model->last_distance, index));
    } else {
        uint32_t exponent =
            mari_code_byte(coder, &model->exponent, (uint8_t)(bits >> mantissa_bits));
        bits = exponent << mantissa_bits | mari_code_raw(coder, mantissa_bits, bits);
    }
    bits |= negative << sign_bit;
    memcpy((char *)&rest[joint] + (size_t)index * sizeof bits, &bits, sizeof bits);
    return true;
}

bool mari_code_skeleton(mari_skeleton_desc *desc, mari_coder *coder, mari_name_model *names,
                        mari_arena *arena)
{
    int count = desc->joint_count;
    rest_model *model = MARI_NEW(arena, rest_model, 1);
    int *parents = MARI_NEW(arena, int, count);
    mari_transform *rest = MARI_NEW(arena, mari_transform, count);
    const char **texts = MARI_NEW(arena, const char *, count);
    if (!model || !parents || !rest || !texts) return false;
    for (int joint = 0; joint < count; joint++) {
        if (coder->output) {
            parents[joint] = desc->parents[joint];
            rest[joint] = desc->rest[joint];
            texts[joint] = desc->names[joint];
        }
        int between =
            mari_code_count(coder, &model->parent, coder->output ? joint - 1 - parents[joint] : 0);
        if (between > joint || !mari_code_name(&texts[joint], coder, names, arena)) return false;
        parents[joint] = joint - 1 - between;
        for (int index = 0; index < transform_floats; index++) {
            if (!code_rest_float(rest, joint, index, coder, model)) return false;
        }
        if (!mari_transform_is_finite(rest[joint])) return false;
    }
    *desc = (mari_skeleton_desc){count, parents, rest, texts};
    return true;
}
