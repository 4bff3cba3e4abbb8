/* Choosing an instruction set at run time.
 *
 * A file named `<name>_kernel.c` is built once for each lane width that the processor family has
 * (see math/lanes.h), and names its functions with MARI_KERNEL. Its module supplies the plain
 * `<function>_scalar`, which is the specification, and picks among them:
 *
 *     typedef void skin_function(...);
 *     skin_function MARI_KERNEL_LIST(mari_skin_run);
 *     static skin_function *const builds[] = MARI_KERNEL_TABLE(mari_skin_run);
 *     ... builds[skin->simd](...)
 *
 * An object keeps the choice made when it was created, so there is no global state. */
#ifndef MARI_MATH_SIMD_H
#define MARI_MATH_SIMD_H

typedef enum mari_simd {
    MARI_SIMD_SCALAR,
    MARI_SIMD_4,  /* SSE2, NEON or WebAssembly's SIMD */
    MARI_SIMD_8,  /* AVX2 with FMA */
    MARI_SIMD_16, /* AVX-512 F, BW, DQ and VL */
    MARI_SIMD_COUNT
} mari_simd;

/* The widest set that this processor runs. */
mari_simd mari_simd_best(void);

/* The same, or the set that MARIONETTE_SIMD names when the processor runs it. */
mari_simd mari_simd_choose(void);

/* As MARIONETTE_SIMD spells it. */
const char *mari_simd_name(mari_simd simd);

/* clang-format off */
#if defined(__x86_64__)
#define MARI_KERNEL_LIST(name) name##_scalar, name##_4, name##_8, name##_16
#else
#define MARI_KERNEL_LIST(name) name##_scalar, name##_4
#endif
#define MARI_KERNEL_TABLE(name) {MARI_KERNEL_LIST(name)}
/* clang-format on */

#endif
