/* Keys in a .mclip: each is predicted from the frames before it, and only the miss is coded. */
#include "anim/clip/stream.h"

#include "math/geometry.h"

#include <stdlib.h>

enum { taps = 4, tap_unit = 8, predictor_bits = 3, miss_classes = 40, unrest_unit = 16 };

/* Weights of the last keys, in eighths: from holding still, through constant speed, to constant
 * acceleration. Higher orders suit smooth motion, but they amplify the rounding of their keys. */
static const int predictors[1 << predictor_bits][taps] = {
    {8, 0, 0, 0},    {12, -4, 0, 0},   {12, 0, -4, 0},  {16, -8, 0, 0},
    {20, -16, 4, 0}, {18, -6, -10, 6}, {24, -24, 8, 0}, {24, -26, 12, -2}};

typedef struct track_model {
    mari_bit_model leaves_rest[MARI_PART_COUNT][2], moves[MARI_PART_COUNT], channel_moves;
    mari_number_model step, first_key[2], predictor, pivot_miss, opening_miss[2];
    mari_number_model miss[miss_classes];
    int last_step_code[MARI_PART_COUNT][2];
    bool last_left_rest;
    int64_t key_count;
} track_model;

typedef struct channel_state {
    bool moves;
    int predictor;
    int64_t unrest; /* a running mean of the misses' size, in sixteenths */
} channel_state;

typedef struct track_stream {
    mari_coder *coder;
    track_model *model;
    mari_key_track *track;
    int width;
    float rest[4];
    channel_state channels[4];
} track_stream;

static int32_t predict(const track_stream *stream, int frame, int channel, int predictor)
{
    const int32_t *key = &stream->track->keys[frame * stream->width + channel];
    if (frame < taps) {
        int32_t last = key[-stream->width];
        return frame == 1 || predictor == 0 ? last : 2 * last - key[-2 * stream->width];
    }
    int32_t sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        sum += predictors[predictor][tap] * key[-(tap + 1) * stream->width];
    }
    return (sum + (sum < 0 ? -tap_unit : tap_unit) / 2) / tap_unit;
}

/* The cost of a miss is about its logarithm. */
static int best_predictor(const track_stream *stream, int channel)
{
    int best = 0;
    int64_t least_cost = INT64_MAX;
    for (int predictor = 0; predictor < MARI_COUNT_OF(predictors); predictor++) {
        int64_t cost = 0;
        for (int frame = 1; frame < stream->track->frame_count; frame++) {
            int32_t key = stream->track->keys[frame * stream->width + channel];
            int32_t miss =
                mari_min_int(abs(key - predict(stream, frame, channel, predictor)), 30000);
            cost += mari_bit_length((uint32_t)((miss + 1) * (miss + 1)));
        }
        if (cost < least_cost) {
            least_cost = cost;
            best = predictor;
        }
    }
    return best;
}

static bool open_channel(track_stream *stream, int channel)
{
    const mari_key_track *track = stream->track;
    channel_state *state = &stream->channels[channel];
    bool writes = stream->coder->output != NULL;
    for (int frame = 1; writes && frame < track->frame_count && !state->moves; frame++) {
        state->moves = track->keys[frame * stream->width + channel] != track->keys[channel];
    }
    state->moves = mari_code_bit(stream->coder, &stream->model->channel_moves, state->moves);
    if (!state->moves) return true;
    state->predictor = mari_code_count(stream->coder, &stream->model->predictor,
                                       writes ? best_predictor(stream, channel) : 0);
    return state->predictor < MARI_COUNT_OF(predictors);
}

/* Sets the key, and gives false when it is out of range. */
static bool code_key(mari_coder *coder, mari_number_model *model, int32_t *key, int32_t guess)
{
    int64_t value = (int64_t)guess + mari_code_signed(coder, model, *key - guess);
    *key = (int32_t)(value % (MARI_MOST_KEY + 1));
    return *key == value;
}

/* Two classes to the octave. */
static int miss_class(int64_t unrest)
{
    int64_t size = unrest + unrest_unit / 4;
    uint32_t capped = size < INT32_MAX ? (uint32_t)size : INT32_MAX;
    int length = mari_max_int(mari_bit_length(capped), 3);
    return mari_min_int(2 * (length - 3) + (int)(capped >> (length - 2) & 1), miss_classes - 1);
}

static bool code_predicted(track_stream *stream, int frame, int channel)
{
    channel_state *state = &stream->channels[channel];
    int32_t *key = &stream->track->keys[frame * stream->width + channel];
    int32_t guess = predict(stream, frame, channel, state->predictor);
    mari_number_model *model = frame <= 2 ? &stream->model->opening_miss[frame - 1]
                                          : &stream->model->miss[miss_class(state->unrest)];
    if (!code_key(stream->coder, model, key, guess)) return false;
    int64_t miss = (int64_t)abs(*key - guess) * unrest_unit;
    state->unrest += (miss - state->unrest) / mari_clamp_int(frame - 1, 1, 4);
    return true;
}

static bool code_frame(track_stream *stream, int frame)
{
    static const int32_t at_rest[4] = {0};
    int32_t *keys = &stream->track->keys[frame * stream->width];
    const int32_t *previous = frame ? keys - stream->width : at_rest;
    float step = stream->width == 4 ? mari_step_size(stream->track->step_code) : 0.0f;
    int pivot = stream->width == 4 ? mari_rotation_pivot(previous, stream->rest, step) : MARI_NONE;
    if (frame && pivot != MARI_NONE && !stream->channels[pivot].moves) pivot = MARI_NONE;
    for (int channel = 0; channel < stream->width; channel++) {
        if (channel == pivot) continue;
        if (frame == 0) {
            mari_number_model *model = &stream->model->first_key[stream->track->frame_count > 1];
            if (!code_key(stream->coder, model, &keys[channel], 0)) return false;
        } else if (!stream->channels[channel].moves) {
            keys[channel] = previous[channel];
        } else if (!code_predicted(stream, frame, channel)) {
            return false;
        }
    }
    return pivot == MARI_NONE ||
           code_key(stream->coder, &stream->model->pivot_miss, &keys[pivot],
                    mari_rotation_guess(keys, previous, pivot, stream->rest, step));
}

/* Whether the track leaves rest or moves, and its step. */
static bool code_heading(track_stream *stream, mari_part part, int frame_count)
{
    mari_coder *coder = stream->coder;
    track_model *model = stream->model;
    mari_key_track *track = stream->track;
    model->last_left_rest = mari_code_bit(coder, &model->leaves_rest[part][model->last_left_rest],
                                          track->frame_count > 0);
    if (!model->last_left_rest) return true;
    bool moves = mari_code_bit(coder, &model->moves[part], track->frame_count > 1);
    int *last_code = &model->last_step_code[part][moves];
    if (!code_key(coder, &model->step, &track->step_code, *last_code)) return false;
    *last_code = track->step_code;
    track->frame_count = moves ? frame_count : 1;
    model->key_count += track->frame_count * stream->width;
    return track->step_code >= 0 && track->step_code < MARI_STEP_CODES &&
           model->key_count <= MARI_CLIP_MOST_KEYS;
}

/* A moving track spends more than 1/2,048 of a byte on every frame. */
static bool could_hold(const mari_coder *coder, int frame_count)
{
    return (size_t)frame_count / 2048 <= mari_cursor_left(&coder->input) + sizeof coder->code;
}

static bool code_track(track_stream *stream, mari_arena *arena)
{
    mari_key_track *track = stream->track;
    if (!stream->coder->output) {
        if (!could_hold(stream->coder, track->frame_count)) return false;
        track->keys = MARI_NEW(arena, int32_t, track->frame_count * stream->width);
        if (!track->keys) return false;
    }
    bool moves = track->frame_count == 1;
    for (int channel = 0; track->frame_count > 1 && channel < stream->width; channel++) {
        if (!open_channel(stream, channel)) return false;
        moves = moves || stream->channels[channel].moves;
    }
    for (int frame = 0; moves && frame < track->frame_count; frame++) {
        if (!code_frame(stream, frame) || stream->coder->input.overrun) return false;
    }
    return moves;
}

bool mari_code_tracks(const mari_clip_keys *keys, mari_coder *coder, mari_arena *arena)
{
    track_model *model = MARI_NEW(arena, track_model, 1);
    if (!model) return false;
    for (mari_part part = 0; part < MARI_PART_COUNT; part++) {
        for (int index = 0; index < keys->map.count[part]; index++) {
            track_stream stream = {.coder = coder,
                                   .model = model,
                                   .track = mari_clip_track(keys, part, index),
                                   .width = mari_part_width(part)};
            mari_track_rest(stream.rest, keys->skeleton, part, index);
            if (!code_heading(&stream, part, keys->frame_count)) return false;
            if (stream.track->frame_count && !code_track(&stream, arena)) return false;
        }
    }
    return true;
}
