/* Seeded random numbers, the same on every machine (the SplitMix64 generator). */
#ifndef MARI_BASE_RANDOM_H
#define MARI_BASE_RANDOM_H

#include <stdint.h>

typedef struct mari_random {
    uint64_t state;
} mari_random;

static inline uint64_t mari_random_bits(mari_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

static inline float mari_random_between(mari_random *random, float low, float high)
{
    return low + (high - low) * ((float)(mari_random_bits(random) >> 40) * 0x1p-24f);
}

#endif
