#include "math/simd.h"

#include <stdlib.h>
#include <string.h>

mari_simd mari_simd_best(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return MARI_SIMD_4;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        return MARI_SIMD_16;
    }
    return MARI_SIMD_8;
#else
    return MARI_SIMD_4;
#endif
}

const char *mari_simd_name(mari_simd simd)
{
#if defined(__x86_64__)
    static const char *const names[MARI_SIMD_COUNT] = {"scalar", "sse2", "avx2", "avx512"};
#elif defined(__aarch64__)
    static const char *const names[MARI_SIMD_COUNT] = {"scalar", "neon", "", ""};
#else
    static const char *const names[MARI_SIMD_COUNT] = {"scalar", "simd128", "", ""};
#endif
    return names[simd];
}

mari_simd mari_simd_choose(void)
{
    const char *wanted = getenv("MARIONETTE_SIMD");
    mari_simd best = mari_simd_best();
    for (mari_simd simd = MARI_SIMD_SCALAR; wanted && simd < best; simd++) {
        if (strcmp(wanted, mari_simd_name(simd)) == 0) return simd;
    }
    return best;
}
