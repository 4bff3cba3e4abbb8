#include "harness/harness.h"

#include "math/skyline.h"

/* On a ring, a sine is an eigenvector of the second difference, so smoothing only scales it. */
static void a_cyclic_smoothing_matches_its_closed_form(void **state)
{
    (void)state;
    enum { count = 37 };
    static const float stencil[3] = {1.0f, -2.0f, 1.0f}, stiffness = 50.0f,
                       pitch = 6.0f * MARI_PI / count;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_skyline system;
    require(mari_skyline_create(&system, count, 2, 2, &arena));
    for (int i = 0; i < count; i++) {
        mari_skyline_add(&system, &i, stencil, 1, sinf(pitch * (float)i), 1.0f);
        mari_skyline_add(&system, (int[]){(i + count - 1) % count, i, (i + 1) % count}, stencil, 3,
                         0.0f, stiffness);
    }
    mari_skyline_solve(&system);
    float bend = 2.0f - 2.0f * cosf(pitch);
    for (int i = 0; i < count; i++)
        assert_near(system.right[i], sinf(pitch * (float)i) / (1.0f + stiffness * bend * bend),
                    1e-5);
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cyclic_smoothing_matches_its_closed_form)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
