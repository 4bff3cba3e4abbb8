#include "harness/harness.h"

#include "rig/diffusion.h"

/* On a line whose halves have two labels, a share falls to e^(-x / length) / 2 past the border. */
static void a_share_decays_as_on_a_line(void **state)
{
    (void)state;
    enum { count = 400 };
    const float length = 8.0f;
    uint8_t labels[count];
    float pulls[count];
    mari_shell_edge edges[count];
    for (int i = 0; i < count; i++) {
        labels[i] = i >= count / 2;
        pulls[i] = 1.0f / (length * length);
        edges[i] = (mari_shell_edge){i, i + 1, 1.0f};
    }
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const mari_shares *shares = mari_diffuse(&arena, labels, pulls, count, edges, count - 1);
    require(shares);
    for (int i = 0; i < count / 2; i++) {
        float expected = 0.5f * expf(-((float)i + 0.5f) / length);
        assert_near(shares[count / 2 + i].of[0], expected, 0.01f);
        assert_near(shares[count / 2 - 1 - i].of[1], expected, 0.01f);
    }
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_share_decays_as_on_a_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
