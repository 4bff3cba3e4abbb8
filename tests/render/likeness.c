#include "likeness.h"

#include "base/number.h"
#include "harness/harness.h"
#include <stdlib.h>

float test_differing_share(const uint8_t *a, const uint8_t *b, int pixel_count, int levels)
{
    int count = 0;
    for (int i = 0; i < pixel_count; i++, a += 4, b += 4) {
        bool differs = false;
        for (int c = 0; c < 4; c++) differs |= abs(a[c] - b[c]) > levels;
        count += differs;
    }
    return (float)count / (float)pixel_count;
}

void test_same_picture(const char *name, mari_pixels found, mari_pixels expected)
{
    require(found.width == expected.width && found.height == expected.height);
    int count = found.width * found.height;
    float share = test_differing_share(found.rgba, expected.rgba, count, 8);
    float shifted = test_differing_share(expected.rgba + 4, expected.rgba, count - 1, 8);
    print_message("%s: %s%% of the pixels differ by over 8 of 255; shifted by one, %s%% would\n",
                  name, mari_number_fixed(100 * share, 2).text,
                  mari_number_fixed(100 * shifted, 1).text);
    assert_at_most(share, 0.002);
    require(shifted > 0.03f); /* so there is something in it */
}
