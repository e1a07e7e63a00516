#include "render/support/simd.h"

#include <stddef.h>

const char *const simd_names[] = {"portable", "avx2", "avx512", NULL};

SimdLevel simd_level;

/* A CPU that has the features named here has the others of their level. */
SimdLevel simd_best(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return SIMD_AVX2;
#endif
    return SIMD_PORTABLE;
}

__attribute__((constructor)) static void begin_with_the_best(void) {
    simd_level = simd_best();
}
