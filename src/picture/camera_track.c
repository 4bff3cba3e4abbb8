#include "picture/camera_track.h"

#include "math/elementary.h"
#include "math/geometry.h"

/* The standard deviation of the smoothing, and how many of those it reaches to each side. */
static const float smoothing_seconds = 0.5f, smoothing_reach = 6.0f;

/* A character that strays less than this share of its height only sways. */
static const float sway_in_heights = 0.25f;

typedef struct straight_line {
    const mari_character_path *path;
    mari_vec3 first, last;
    int intervals;
} straight_line;

/* From the line to the character. */
static mari_vec3 stray_at(const straight_line *line, int index)
{
    const mari_character_path *path = line->path;
    float share = path->shares ? path->shares[index] : (float)index / (float)line->intervals;
    return mari_vec3_sub(path->places[index], mari_vec3_lerp(line->first, line->last, share));
}

static mari_vec3 mean_stray(const straight_line *line)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int i = 0; i < line->intervals; i++) sum = mari_vec3_add(sum, stray_at(line, i));
    return mari_vec3_scale(sum, 1.0f / (float)line->intervals);
}

/* A Gaussian mean that wraps round the clip's end. */
static mari_vec3 smoothed_stray(const straight_line *line, int index)
{
    int intervals = line->intervals;
    float duration = line->path->duration;
    float share = mari_clamp(smoothing_reach * smoothing_seconds / duration, 0.0f, 1.0f);
    int reach = (int)(share * (float)intervals);
    int count = mari_min_int(2 * reach + 1, intervals);
    int first = count == intervals ? 0 : index - reach + intervals;
    mari_vec3 sum = MARI_VEC3_ZERO;
    float total = 0.0f;
    for (int step = 0; step < count; step++) {
        int other = (first + step) % intervals;
        float apart = remainderf((float)(other - index) / (float)intervals, 1.0f) * duration /
                      smoothing_seconds;
        float weight = mari_expf(-0.5f * apart * apart);
        sum = mari_vec3_add_scaled(sum, stray_at(line, other), weight);
        total += weight;
    }
    return mari_vec3_scale(sum, 1.0f / total);
}

void mari_camera_track(mari_vec3 *track, const mari_character_path *path, bool follows)
{
    int intervals = path->count - 1;
    straight_line line = {path, path->places[0], path->places[intervals], intervals};
    if (!follows) line.first = line.last = mari_vec3_lerp(line.first, line.last, 0.5f);
    mari_vec3 mean = mean_stray(&line);
    bool roams = false;
    for (int i = 0; follows && i < intervals; i++)
        roams |= mari_vec3_distance(stray_at(&line, i), mean) > sway_in_heights * path->height;
    for (int i = 0; i <= intervals; i++) {
        mari_vec3 on_line = mari_vec3_lerp(line.first, line.last, (float)i / (float)intervals);
        track[i] = mari_vec3_add(on_line, roams ? smoothed_stray(&line, i) : mean);
    }
}
