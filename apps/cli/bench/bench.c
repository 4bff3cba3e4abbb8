#include "bench/bench.h"

#include "anim/skeleton.h"
#include "base/buffer.h"
#include "base/number.h"
#include "math/simd.h"
#include "support/clock.h"
#include <string.h>

/* In the order of the table. */
static mari_bench_group *const groups[] = {
    mari_bench_pose, mari_bench_skin, mari_bench_springs, mari_bench_crowd, mari_bench_assets,
};

typedef struct mari_bench_possession {
    struct mari_bench_possession *earlier;
    void *object;
    void (*destroy)(void *object);
} possession;

void *mari_bench_keep(mari_bench *bench, void *object, void (*destroy)(void *object),
                      mari_error *error)
{
    if (!object) return NULL;
    possession *kept = MARI_NEW(&bench->arena, possession, 1);
    if (!kept) {
        destroy(object);
        mari_arena_explain(&bench->arena, error);
        return NULL;
    }
    *kept = (possession){bench->possessions, object, destroy};
    bench->possessions = kept;
    return object;
}

void mari_bench_release(mari_bench *bench)
{
    for (possession *kept = bench->possessions; kept; kept = kept->earlier) {
        kept->destroy(kept->object);
    }
    bench->possessions = NULL;
    mari_arena_release(&bench->arena);
}

void mari_bench_add(mari_bench *bench, mari_bench_row row)
{
    mari_bench_row *rows = mari_arena_grow(&bench->arena, bench->rows, bench->row_count,
                                           &bench->row_capacity, sizeof row);
    if (!rows) return;
    if (row.run) row.value = NAN;
    bench->rows = rows;
    bench->rows[bench->row_count++] = row;
}

/* The first run only warms the caches. */
static void time_row(mari_bench_row *row)
{
    double (*now)(void) = row->wall_clock ? mari_clock_seconds : mari_clock_thread_seconds;
    row->run(row->context);
    double start = now();
    row->run(row->context);
    double figure = (now() - start) * 1e9 / row->units;
    if (figure > 0.0 && isfinite(figure)) row->value = fmin(row->value, figure);
}

static double value_of(const mari_bench *bench, const char *key)
{
    for (int row = 0; row < bench->row_count; row++) {
        if (strcmp(bench->rows[row].key, key) == 0) return bench->rows[row].value;
    }
    return NAN;
}

/* Rows take turns and each keeps its best, so a busy moment spoils none of them. */
static bool measure(mari_bench *bench, float seconds, const mari_observer *observer,
                    mari_error *error)
{
    double start = mari_clock_seconds();
    for (double done = 0.0; done < 1.0;) {
        for (int row = 0; row < bench->row_count; row++) {
            if (bench->rows[row].run) time_row(&bench->rows[row]);
        }
        done = fmin((mari_clock_seconds() - start) / seconds, 1.0);
        if (!mari_progress(observer, "Measuring", (float)done, error)) return false;
    }
    for (mari_bench_row *row = bench->rows; row < bench->rows + bench->row_count; row++) {
        if (!row->numerator) continue;
        row->value = value_of(bench, row->numerator) / value_of(bench, row->denominator);
    }
    return true;
}

bool mari_bench_run(mari_bench *bench, const char *const *paths, int path_count, float seconds,
                    const mari_load_options *load, mari_error *error)
{
    *bench = (mari_bench){.arena = mari_arena_begin(NULL, SIZE_MAX)};
    if (!mari_bench_load_scene(bench, paths, path_count, load, error)) return false;
    for (int group = 0; group < MARI_COUNT_OF(groups); group++) {
        if (!groups[group](bench, error) || !mari_arena_check(&bench->arena, error)) return false;
    }
    return measure(bench, seconds, &load->observer, error);
}

void mari_bench_text(mari_buffer *text, const mari_bench *bench)
{
    const mari_bench_scene *scene = &bench->scene;
    mari_buffer_format(text, "Instruction set  %s\n", mari_simd_name(mari_simd_choose()));
    mari_buffer_format(text, "Clips            %s: %d joints, %d frames in the first\n",
                       scene->clips_name, scene->descs->skeleton->joint_count,
                       scene->descs->frame_count);
    mari_buffer_format(text, "Avatar           %s: %d vertices\n\n", scene->avatar_name,
                       scene->avatar->vertex_count);
    for (const mari_bench_row *row = bench->rows; row < bench->rows + bench->row_count; row++) {
        bool known = isfinite(row->value);
        mari_buffer_format(text, "%-60s %9s%s%s\n", row->label,
                           known ? mari_number_fixed(row->value, row->decimals).text : "-",
                           known ? " " : "", known ? row->unit : "");
    }
}

static json_t *figure_json(const mari_bench_row *row)
{
    if (!isfinite(row->value)) return json_null();
    if (row->decimals == 0) return json_integer(llround(row->value));
    double scale = pow(10.0, row->decimals + 1);
    return json_real((float)(round(row->value * scale) / scale));
}

json_t *mari_bench_json(const mari_bench *bench)
{
    const mari_bench_scene *scene = &bench->scene;
    json_t *json =
        json_pack("{s:s, s:i, s:i}", "simd", mari_simd_name(mari_simd_choose()), "joints",
                  scene->descs->skeleton->joint_count, "vertices", scene->avatar->vertex_count);
    for (int row = 0; row < bench->row_count; row++) {
        json_object_set_new(json, bench->rows[row].key, figure_json(&bench->rows[row]));
    }
    return json;
}
