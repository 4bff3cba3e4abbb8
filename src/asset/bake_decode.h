/* Playing a bake on the CPU, step for step as the decode_ files of shaders/ do. It is plain and
 * slow: it measures a bake's error, and is the reference for other players. */
#ifndef MARI_ASSET_BAKE_DECODE_H
#define MARI_ASSET_BAKE_DECODE_H

#include "asset/bake.h"
#include "math/geometry.h"

/* A moment between two records. */
typedef struct mari_bake_cursor {
    int frame, next;
    float blend;
} mari_bake_cursor;

/* A loop wraps `seconds`, negative ones too; any other clip holds its ends. */
static inline mari_bake_cursor mari_bake_seek(const mari_bake_clip *clip, float seconds)
{
    int intervals = clip->frame_count - 1;
    float at = seconds * clip->frame_rate;
    if (clip->loops && intervals > 0) at -= (float)intervals * floorf(at / (float)intervals);
    at = mari_clamp(at, 0.0f, (float)intervals);
    int whole = mari_min_int((int)at, mari_max_int(intervals - 1, 0));
    return (mari_bake_cursor){clip->first_frame + whole,
                              clip->first_frame + mari_min_int(whole + 1, intervals),
                              at - (float)whole};
}

/* One texel of the record at the cursor. */
mari_vec4 mari_bake_record_at(const mari_bake *bake, mari_bake_cursor cursor, int texel);

int mari_bake_clip_of_frame(const mari_bake *bake, int frame);

/* The span of `geometry` that is live at the cursor. */
static inline int mari_bake_live_span(const mari_bake_clip *clip, mari_bake_cursor cursor)
{
    return clip->first_span + (cursor.frame - clip->first_frame) / (MARI_BAKE_SPAN_FRAMES - 1);
}

typedef struct mari_bake_playback {
    mari_bake_cursor now, before;
    float fade;            /* the share of `before`; `geometry` ignores it */
    const mari_vec4 *face; /* the head of a record with the instance's own expressions, or NULL */
} mari_bake_playback;

/* Of the root or the travel in a record. */
mari_transform mari_bake_ground_transform(mari_vec4 place_and_turn);

/* The RGBA bytes nearest to one of the avatar's own UVs; white where there is no picture. */
const uint8_t *mari_bake_texel(const mari_bake *bake, const mari_texture_use *use, mari_vec2 uv);

/* Each receives an item a vertex, the root applied. In `geometry` a normal belongs to a corner of
 * a triangle, and a vertex gets that of the last triangle to use it. */
void mari_bake_decode(mari_vec3 *positions, mari_vec3 *normals, const mari_bake *bake,
                      const mari_bake_playback *playback);

/* The positions alone of `count` listed vertices, the root applied. Not for `geometry`. */
void mari_bake_decode_positions(mari_vec3 *positions, const mari_bake *bake,
                                mari_bake_cursor moment, const uint32_t *vertices, int count);

/* The normals that the geometry shader gives to the corners of one triangle, before the root.
 * `at` counts frames from the start of the span. */
void mari_bake_span_normals(mari_vec3 normals[3], const mari_bake_span_vertex *const corners[3],
                            float at);

#endif
