/* The bench's rows for making and storing the first clip. */
#include "bench/bench.h"

#include "base/buffer.h"

bool mari_bench_assets(mari_bench *bench, mari_error *error)
{
    const mari_clip *clip = bench->scene.clips[0];
    const mari_clip_info *info = mari_clip_describe(clip);
    mari_buffer bytes = {0};
    bool saved = mari_clip_to_bytes(&bytes, clip, false, error);
    const mari_bench_row rows[] = {
        {"clip_stored_bytes", "First clip at 0.1 mm, stored without its skeleton", "bytes", 0,
         .value = (double)bytes.size},
        {"clip_memory_bytes", "  in memory, as played", "bytes", 0,
         .value = (double)info->memory_bytes},
        {"clip_error_mm", "  measured error", "mm", 3, .value = info->error * 1e3},
        {"retarget_ms", "Retargeting the first motion, with all corrections", "ms", 1,
         .value = bench->scene.retarget_seconds * 1e3},
    };
    for (int row = 0; row < MARI_COUNT_OF(rows); row++) mari_bench_add(bench, rows[row]);
    mari_buffer_release(&bytes);
    return saved;
}
