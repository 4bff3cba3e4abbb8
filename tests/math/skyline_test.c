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

/* Equations that one chosen solution meets exactly, in a system that has shrunk since it was made.
 * Each joins unknowns up to a band apart, round a ring, in no order and with one named twice. */
static void every_instruction_set_finds_the_chosen_solution(void **state)
{
    (void)state;
    enum { size = 93, band = 21 };
    double plain[size];
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_skyline system;
    require(mari_skyline_create(&system, 120, band, band, &arena));
    for (system.simd = MARI_SIMD_SCALAR; system.simd <= mari_simd_best(); system.simd++) {
        mari_skyline_clear(&system, size, band);
        for (int i = 0; i < size; i++) {
            int columns[4] = {(i + band) % size, i, (i + 1 + i % 7) % size, i};
            float slopes[4] = {1.0f, 3.0f, (float)(i % 3 - 1), 2.0f}, goal = 0.0f;
            for (int k = 0; k < 4; k++) goal += slopes[k] * (float)(columns[k] % 11);
            mari_skyline_add(&system, columns, slopes, 4, goal, (float)(1 + i % 5));
        }
        mari_skyline_solve(&system);
        for (int i = 0; i < size; i++) {
            assert_near(system.right[i], i % 11, 1e-9);
            if (system.simd == MARI_SIMD_SCALAR) plain[i] = system.right[i];
        }
        assert_memory_equal(plain, system.right, sizeof plain);
    }
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cyclic_smoothing_matches_its_closed_form),
        cmocka_unit_test(every_instruction_set_finds_the_chosen_solution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
