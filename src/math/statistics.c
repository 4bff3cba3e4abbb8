#include "math/statistics.h"

#include "base/sort.h"

static int compare_floats(const void *a, const void *b)
{
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

float mari_percentile(float *values, int count, float share)
{
    mari_sort(values, (size_t)count, sizeof *values, compare_floats);
    return values[(int)(share * (float)(count - 1) + 0.5f)];
}
