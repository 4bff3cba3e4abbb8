#include "math/statistics.h"

#include "base/sort.h"

static int compare_floats(const void *a, const void *b)
{
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

void mari_sort_floats(float *values, int count)
{
    mari_sort(values, (size_t)count, sizeof *values, compare_floats);
}

float mari_percentile(float *values, int count, float share)
{
    mari_sort_floats(values, count);
    return values[(int)(share * (float)(count - 1) + 0.5f)];
}

float mari_median(float *values, int count)
{
    mari_sort_floats(values, count);
    return 0.5f * (values[(count - 1) / 2] + values[count / 2]);
}
