/* From the arrays of an AnimationCurve to keys with explicit tangents. */
#include "formats/fbx/curve.h"

static const float plain_weight = 1.0f / 3.0f;

typedef struct curve_arrays {
    fbx_array times, values;
    /* Runs of keys share their flags and four words of data. */
    fbx_array run_lengths, flags, data;
} curve_arrays;

/* The straight lines from a key to its neighbours. A missing side lasts 0 seconds. */
typedef struct chords {
    double seconds_in, seconds_out;
    double slope_in, slope_out;
} chords;

static chords chords_at(const fbx_curve *curve, int index)
{
    const fbx_key *key = &curve->keys[index];
    chords c = {0};
    if (index > 0) c.seconds_in = key->time - key[-1].time;
    if (index + 1 < curve->key_count) c.seconds_out = key[1].time - key->time;
    if (c.seconds_in > 0) c.slope_in = ((double)key->value - key[-1].value) / c.seconds_in;
    if (c.seconds_out > 0) c.slope_out = ((double)key[1].value - key->value) / c.seconds_out;
    return c;
}

static uint32_t to_word(double number)
{
    return fabs(number) < 0x1p32 ? (uint32_t)(int64_t)number : 0;
}

static float to_float(double word)
{
    uint32_t bits = to_word(word);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0.0f;
}

/* Kochanek and Bartels' tension, continuity and bias. */
static void set_tcb_slopes(fbx_key *key, chords c, const double *data)
{
    double tension = to_float(data[0]), continuity = to_float(data[1]), bias = to_float(data[2]);
    double share = (1.0 - tension) * (c.seconds_in > 0 && c.seconds_out > 0 ? 0.5 : 1.0);
    double in = share * (1.0 + bias) * c.slope_in, out = share * (1.0 - bias) * c.slope_out;
    key->slope_in = (float)(in * (1.0 - continuity) + out * (1.0 + continuity));
    key->slope_out = (float)(in * (1.0 + continuity) + out * (1.0 - continuity));
}

/* A bias leans the slope towards one chord, by per cent; past 500 it also adds a square term. */
static double lean(double slope, double chord, double bias)
{
    double share = fabs(bias) / 100.0, excess = fmax(share - 5.0, 0.0);
    double direction = fabs(chord - slope) > 1e-5 ? chord - slope : bias;
    return slope + (chord - slope) * share + copysign(40.0 * excess * excess, direction);
}

/* The steepest slope, up to the given one, whose handles stay between the neighbours' values. */
static double without_overshoot(double slope, const fbx_key *key, chords c)
{
    if (slope * c.slope_in <= 0 || slope * c.slope_out <= 0) return 0.0;
    if (key->weight_in <= 0 || key->weight_out <= 0) return 0.0;
    double most = fmin(fabs(c.slope_in) / key->weight_in, fabs(c.slope_out) / key->weight_out);
    return copysign(fmin(fabs(slope), most), slope);
}

static float automatic_slope(const fbx_key *key, chords c, double bias)
{
    bool inner = c.seconds_in > 0 && c.seconds_out > 0;
    if (!inner) {
        c.slope_in = c.slope_out = c.slope_in + c.slope_out;
        c.seconds_in = c.seconds_out = 1.0;
    }
    if ((key->flags & FBX_KEY_CLAMPED) && (c.slope_in == 0 || c.slope_out == 0)) return 0.0f;
    double slope =
        (c.slope_in * c.seconds_in + c.slope_out * c.seconds_out) / (c.seconds_in + c.seconds_out);
    if (!(key->flags & FBX_KEY_TIME_INDEPENDENT)) {
        slope = lean((c.slope_in + c.slope_out) / 2.0, bias > 0 ? c.slope_out : c.slope_in, bias);
    }
    if (key->flags & FBX_KEY_NO_OVERSHOOT) slope = inner ? without_overshoot(slope, key, c) : 0.0;
    return (float)slope;
}

/* A key's data holds its own outgoing tangent and the incoming one of the next key. For an
 * automatic key, the numbers in place of the slopes are biases. */
static void set_tangents(fbx_curve *curve, int index, const double *data)
{
    fbx_key *key = &curve->keys[index];
    chords c = chords_at(curve, index);
    float next_slope = 0.0f, next_weight = plain_weight;
    if (key->flags & FBX_KEY_STEPPED) {
        key->flags &= FBX_KEY_STEPPED | FBX_KEY_STEPS_AT_ONCE;
    } else if (!(key->flags & FBX_KEY_CUBIC)) {
        key->flags = FBX_KEY_LINEAR;
        key->slope_out = next_slope = (float)c.slope_out;
    } else if (key->flags & FBX_KEY_TCB) {
        set_tcb_slopes(key, c, data);
    } else {
        uint32_t weights = to_word(data[2]); /* two numbers, in ten-thousandths */
        if (key->flags & FBX_KEY_WEIGHTED_OUT) {
            key->weight_out = fminf((float)(weights & 0xffff) / 1e4f, 1.0f);
        }
        if (key->flags & FBX_KEY_WEIGHTED_NEXT_IN) {
            next_weight = fminf((float)(weights >> 16) / 1e4f, 1.0f);
        }
        key->slope_out = to_float(data[0]);
        next_slope = to_float(data[1]);
        if (!(key->flags & FBX_KEY_USER_SLOPES)) {
            key->slope_in = automatic_slope(key, c, -key->slope_in);
            key->slope_out = automatic_slope(key, c, key->slope_out);
        }
    }
    if (index + 1 == curve->key_count) return;
    key[1].slope_in = next_slope;
    key[1].weight_in = next_weight;
}

/* Keys that no run covers are linear. */
static void apply_runs(fbx_curve *curve, const curve_arrays *arrays)
{
    static const double no_data[4] = {0};
    int run = -1;
    double left = 0;
    for (int i = 0; i < curve->key_count; i++) {
        while (left < 1 && run + 1 < arrays->run_lengths.count) {
            left = arrays->run_lengths.numbers[++run];
        }
        bool covered = left >= 1 && run < arrays->flags.count;
        bool has_data = covered && run < arrays->data.count / 4;
        curve->keys[i].flags = covered ? to_word(arrays->flags.numbers[run]) : FBX_KEY_LINEAR;
        set_tangents(curve, i, has_data ? arrays->data.numbers + 4 * run : no_data);
        left--;
    }
}

/* Puts each value that is not finite on the straight line between the sound keys around it. */
static int bridge_keys(fbx_key *keys, int count)
{
    int bridged = 0;
    for (int key = 0, before = MARI_NONE; key < count; before = key++) {
        int after = key;
        while (after < count && !isfinite(keys[after].value)) after++;
        if (before == MARI_NONE && after == count) return MARI_NONE;
        const fbx_key *a = &keys[before == MARI_NONE ? after : before],
                      *b = &keys[after == count ? before : after];
        for (; key < after; key++, bridged++) {
            double share =
                b->time > a->time ? (keys[key].time - a->time) / (b->time - a->time) : 0.0;
            keys[key].value = (float)(a->value + ((double)b->value - a->value) * share);
        }
    }
    return bridged;
}

static bool make_keys(fbx_curve *curve, const fbx_document *document, mari_arena *arena,
                      const curve_arrays *arrays, double ticks_per_second)
{
    int count = arrays->times.count;
    if (count != arrays->values.count) {
        return mari_fail(document->error, MARI_ERROR_CORRUPT,
                         "a curve has %d times but %d values; export the file again", count,
                         arrays->values.count);
    }
    fbx_key *keys = MARI_NEW(arena, fbx_key, count);
    if (!keys) return mari_arena_fail(arena, document->error);
    for (int i = 0; i < count; i++) {
        keys[i] = (fbx_key){.time = arrays->times.numbers[i] / ticks_per_second,
                            .value = (float)arrays->values.numbers[i],
                            .weight_in = plain_weight,
                            .weight_out = plain_weight};
        if (i > 0 && keys[i].time < keys[i - 1].time) {
            return mari_fail(document->error, MARI_ERROR_CORRUPT,
                             "the keys of a curve are not in time order; export the file again");
        }
    }
    curve->keys = keys;
    curve->bridged = bridge_keys(keys, count);
    curve->key_count = curve->bridged == MARI_NONE ? 0 : count;
    apply_runs(curve, arrays);
    return true;
}

static bool varies(const fbx_curve *curve)
{
    static const float noise = 1e-6f; /* of a scale that an exporter took from matrices */
    for (int i = 1; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        double swing =
            (fabsf(key[-1].slope_out) + fabsf(key->slope_in)) * (key->time - key[-1].time);
        if (fabsf(key->value - curve->keys[0].value) > noise || !(swing <= 4 * noise)) return true;
    }
    return false;
}

static fbx_outside read_outside(const fbx_record *record)
{
    const fbx_record *type = mari_fbx_child(record, "Type");
    mari_bytes letter = mari_fbx_text(type, 0);
    char rule = (char)(letter.size ? letter.data[0] : mari_fbx_integer(type, 0) & 0x7f);
    double cycles = mari_fbx_number(mari_fbx_child(record, "Repetition"), 0, -1);
    return (fbx_outside){(char)(rule && strchr("KRMA", rule) ? rule : 'C'),
                         cycles >= 0 ? floor(cycles) : HUGE_VAL};
}

bool mari_fbx_read_curve(fbx_curve *curve, fbx_document *document, mari_arena *arena,
                         const fbx_record *record, double ticks_per_second)
{
    *curve = (fbx_curve){.before = read_outside(mari_fbx_child(record, "Pre-Extrapolation")),
                         .after = read_outside(mari_fbx_child(record, "Post-Extrapolation"))};
    mari_arena scratch = mari_arena_begin(&arena->allocator, arena->budget);
    scratch.spent = arena->spent;
    curve_arrays a;
    bool done =
        mari_fbx_array(&a.times, document, &scratch, record, "KeyTime", FBX_FINITE) &&
        mari_fbx_array(&a.values, document, &scratch, record, "KeyValueFloat", FBX_MAYBE_LOST) &&
        mari_fbx_array(&a.run_lengths, document, &scratch, record, "KeyAttrRefCount", FBX_FINITE) &&
        mari_fbx_array(&a.flags, document, &scratch, record, "KeyAttrFlags", FBX_FINITE) &&
        mari_fbx_array(&a.data, document, &scratch, record, "KeyAttrDataFloat", FBX_BITS) &&
        make_keys(curve, document, arena, &a, ticks_per_second);
    mari_arena_release(&scratch);
    curve->varies = done && varies(curve);
    return done;
}
