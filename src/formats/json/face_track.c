#include "formats/json/face_track.h"

#include "asset/curve_keys.h"
#include "support/stored.h"
#include <string.h>

static const char *const members[] = {"expressions", "gaze", "interpolation", NULL};
static const mari_stored_format format = {"face-track", 1, members};

/* Keys are arrays of a time and `curve->width` values. A smooth curve has level tangents. */
static bool read_curve(mari_curve *curve, mari_arena *arena, const json_t *keys, const char *name,
                       mari_error *error)
{
    const char *form = curve->width == 1 ? "[seconds, weight]" : "[seconds, yaw, pitch]";
    size_t count = json_array_size(keys), width = (size_t)curve->width;
    if (count == 0) {
        return mari_fail(error, MARI_ERROR_CORRUPT, "\"%s\" must be a list of keys, each %s", name,
                         form);
    }
    size_t stride = width * (size_t)mari_curve_values_a_key(curve);
    float *times = MARI_NEW(arena, float, count), *values = MARI_NEW(arena, float, stride *count);
    if (!times || !values) return mari_arena_fail(arena, error);
    for (size_t i = 0; i < count; i++) {
        const json_t *key = json_array_get(keys, i);
        float numbers[3];
        if (json_array_size(key) != 1 + width ||
            !mari_json_floats(numbers, 1 + curve->width, key)) {
            return mari_fail(error, MARI_ERROR_CORRUPT, "key %zu of \"%s\" must be %s", i + 1, name,
                             form);
        }
        if (i > 0 && numbers[0] <= times[i - 1]) {
            return mari_fail(error, MARI_ERROR_CORRUPT,
                             "key %zu of \"%s\" must come later than the one before it", i + 1,
                             name);
        }
        times[i] = numbers[0];
        memcpy(values + i * stride + (stride - width) / 2, numbers + 1, width * sizeof(float));
    }
    curve->key_count = (int)count;
    curve->times = times;
    curve->values = values;
    return true;
}

static bool read_interpolation(mari_interpolation *interpolation, const json_t *root,
                               mari_error *error)
{
    static const char *const names[] = {[MARI_INTERPOLATION_STEP] = "step",
                                        [MARI_INTERPOLATION_LINEAR] = "linear",
                                        [MARI_INTERPOLATION_CUBIC] = "smooth"};
    const char *absent = json_object_get(root, "interpolation") ? "" : "smooth";
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        *interpolation = (mari_interpolation)i;
        if (strcmp(mari_json_string(root, "interpolation", absent), names[i]) == 0) return true;
    }
    return mari_fail(error, MARI_ERROR_CORRUPT,
                     "\"interpolation\" must be \"smooth\", \"linear\" or \"step\"");
}

static bool read_root(mari_face_track *track, mari_arena *arena, json_t *root, mari_error *error)
{
    mari_interpolation interpolation;
    if (!read_interpolation(&interpolation, root, error)) return false;
    json_t *expressions = json_object_get(root, "expressions"), *keys;
    if (expressions && !json_is_object(expressions)) {
        return mari_fail(
            error, MARI_ERROR_CORRUPT,
            "\"expressions\" must be an object, such as {\"happy\": [[0, 0], [0.5, 1]]}");
    }
    track->names = MARI_NEW(arena, const char *, json_object_size(expressions));
    track->weights = MARI_NEW(arena, mari_curve, json_object_size(expressions));
    if (!track->names || !track->weights) return mari_arena_fail(arena, error);
    const char *name;
    json_object_foreach (expressions, name, keys) {
        int index = track->expression_count++;
        track->names[index] = mari_arena_string(arena, name);
        track->weights[index] = (mari_curve){.interpolation = interpolation, .width = 1};
        if (!read_curve(&track->weights[index], arena, keys, name, error)) return false;
    }
    track->gaze = (mari_curve){.interpolation = interpolation, .width = 2};
    keys = json_object_get(root, "gaze");
    return (!keys || read_curve(&track->gaze, arena, keys, "gaze", error)) &&
           mari_arena_check(arena, error);
}

bool mari_face_track_read(mari_face_track *track, mari_arena *arena, mari_bytes text,
                          const mari_observer *observer, mari_error *error)
{
    *track = (mari_face_track){0};
    if (text.size == 0) return true;
    json_t *root = mari_stored_parse(text, &format, NULL, observer, error);
    bool read = root && read_root(track, arena, root, error);
    json_decref(root);
    if (!read) mari_error_prefix(error, "the face track");
    return read;
}
