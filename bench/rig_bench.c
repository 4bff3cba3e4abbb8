/* rig_bench: the CPU time and memory of rigging a generated figure of 30,000 vertices, and one of
 * ten times as many. */
#include "base/buffer.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include <marionette/rig.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

/* Overlapping spindles, in metres. Those of the left side are also mirrored. */
static const struct {
    mari_vec3 from, to;
    float radius;
} parts[] = {
    {{0, 0.8f, 0}, {0, 1.48f, 0}, 0.16f},
    {{0, 1.45f, 0.02f}, {0, 1.72f, 0.02f}, 0.1f},
    {{0.09f, 0.02f, 0}, {0.09f, 1, 0}, 0.065f},
    {{0.09f, 0.04f, -0.07f}, {0.09f, 0.04f, 0.2f}, 0.04f},
    {{0.05f, 1.38f, 0}, {0.7f, 1.38f, 0}, 0.04f},
    {{0.67f, 1.38f, 0}, {0.8f, 1.38f, 0}, 0.04f},
    {{0.7f, 1.38f, 0.02f}, {0.77f, 1.38f, 0.1f}, 0.01f},
    {{0.77f, 1.38f, 0.025f}, {0.87f, 1.38f, 0.03f}, 0.01f},
    {{0.77f, 1.38f, 0}, {0.88f, 1.38f, 0}, 0.01f},
    {{0.77f, 1.38f, -0.025f}, {0.87f, 1.38f, -0.03f}, 0.01f},
};
enum { part_count = sizeof parts / sizeof parts[0], spindle_count = 2 * part_count - 2 };

/* An OBJ's `n` by `n` vertices, in micrometres, and their faces. */
static void add_spindle(mari_buffer *text, mari_vec3 from, mari_vec3 to, float radius, int n)
{
    mari_vec3 axis = mari_vec3_normalize(mari_vec3_sub(to, from), MARI_AXIS_Y);
    mari_vec3 u = mari_vec3_perpendicular(axis), v = mari_vec3_cross(axis, u);
    for (int ring = 0; ring < n; ring++) {
        float t = ((float)ring + 0.01f) / ((float)n - 0.98f);
        float r = radius * sqrtf(sqrtf(4.0f * t * (1.0f - t)));
        for (int i = 0; i < n; i++) {
            float angle = 2.0f * MARI_PI * (float)i / (float)n;
            mari_vec3 at =
                mari_vec3_add_scaled(mari_vec3_lerp(from, to, t), u, r * mari_cosf(angle));
            at = mari_vec3_scale(mari_vec3_add_scaled(at, v, r * mari_sinf(angle)), 1e6f);
            mari_buffer_format(text, "v %d %d %d\n", (int)at.x, (int)at.y, (int)at.z);
        }
    }
    for (int i = 0; i < n * (n - 1); i++) {
        int a = i - n * n, b = i - i % n + (i + 1) % n - n * n;
        mari_buffer_format(text, "f %d %d %d %d\n", a, b, b + n, a + n);
    }
}

static bool measure(int vertex_count, mari_error *error)
{
    mari_buffer text = {0};
    int n = (int)ceilf(sqrtf((float)vertex_count / (float)spindle_count));
    mari_buffer_format(&text, "s 1\n");
    for (int i = 0; i < part_count; i++) {
        mari_vec3 from = parts[i].from, to = parts[i].to;
        add_spindle(&text, from, to, parts[i].radius, n);
        if (from.x > 0.0f)
            add_spindle(&text, mari_vec3_mirror(from), mari_vec3_mirror(to), parts[i].radius, n);
    }
    mari_avatar *avatar = mari_avatar_from_bytes(mari_buffer_bytes(&text), NULL, error);
    mari_buffer_release(&text);
    clock_t start = clock();
    bool done = avatar && mari_avatar_rig(avatar, NULL, error);
    struct rusage usage;
    if (done && getrusage(RUSAGE_SELF, &usage) == 0) {
        printf("%d vertices: %.2f CPU seconds, %ld MB at the peak\n",
               mari_avatar_describe_mesh(avatar, 0).vertex_count,
               (double)(clock() - start) / CLOCKS_PER_SEC, usage.ru_maxrss / 1024);
    }
    mari_avatar_destroy(avatar);
    return done;
}

int main(void)
{
    mari_error error;
    if (measure(30000, &error) && measure(300000, &error)) return 0;
    fprintf(stderr, "rig_bench: %s\n", error.message);
    return 1;
}
