/* Reads a .mclip, and plays and saves whatever passes the checks. `marionette pack` writes files to
 * start from. The checksum is repaired first, or no change would get past it. */
#include "anim/clip/clip.h"
#include "base/buffer.h"
#include "little_memory.h"
#include <marionette/pose.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void play(const mari_clip *clip)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    mari_poser_options options = {.scalar_count = info->scalar_count};
    mari_poser *poser = mari_poser_create(clip->skeleton, &options, NULL);
    if (!poser) return;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_layer layers[] = {{clip, info->duration * 0.37f, .weight = 1.0f},
                           {clip, info->duration, 0.5f, .blend = MARI_BLEND_ADDITIVE}};
    mari_pose_job job = {.layers = layers, .layer_count = 2};
    job.model = MARI_NEW(&arena, mari_mat34, clip->skeleton->joint_count);
    job.local = MARI_NEW(&arena, mari_transform, clip->skeleton->joint_count);
    job.scalars = MARI_NEW(&arena, float, info->scalar_count);
    void *scratch = MARI_NEW(&arena, char, mari_poser_scratch_size(poser));
    if (arena.failure == MARI_OK) {
        mari_pose_evaluate(poser, &job, 1, scratch);
        mari_clip_sample(job.local, job.scalars, clip, -1e9f);
    }
    const mari_event *events[4];
    mari_clip_events(events, MARI_COUNT_OF(events), clip, 7.5, -1.0);
    mari_clip_travel(clip, -1.0, 1e4);
    mari_arena_release(&arena);
    mari_poser_destroy(poser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t memory_left = (size_t)64 << 20;
    mari_allocator allocator = little_memory(&memory_left);
    mari_buffer bytes = {0};
    mari_buffer_append(&bytes, data, size);
    mari_clip_seal(bytes.data, bytes.size);
    mari_clip *clip = mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, &allocator, NULL);
    if (clip) {
        play(clip);
        mari_clip_to_bytes(&bytes, clip, true, NULL);
    }
    mari_clip_destroy(clip);
    mari_buffer_release(&bytes);
    return 0;
}
