/* The vector instructions that the whole process uses. Every level gives the same results. */
#pragma once

/* Slowest first. */
typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512, SIMD_LEVEL_COUNT } SimdLevel;

extern const char *const simd_names[SIMD_LEVEL_COUNT + 1];

/* The highest level that this CPU runs. It runs all the lower ones too. */
SimdLevel simd_best(void);

/* The best, unless it is lowered. Change it only while nothing is at work. */
extern SimdLevel simd_level;

/* Begins the definition of a function of plain loops, which is compiled with all that it calls for
 * each level. It returns nothing, and may be static:
 *
 *     static WIDE(add, (int *sums, size_t count), (sums, count)) { ... }
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#ifdef __x86_64__
#define WIDE_AVX2 "avx2,bmi,bmi2,lzcnt,movbe,popcnt"
#define WIDE_AVX512 WIDE_AVX2 ",avx512f,avx512bw,avx512cd,avx512dq,avx512vl"
#define WIDE_COPY(name, level, features, parameters, arguments)                                    \
    __attribute__((flatten, noinline, target(features))) static void name##_##level parameters {   \
        name##_loops arguments;                                                                    \
    }
#define WIDE(name, parameters, arguments)                                                          \
    void name parameters;                                                                          \
    static inline void name##_loops parameters;                                                    \
    WIDE_COPY(name, portable, "sse2", parameters, arguments)                                       \
    WIDE_COPY(name, avx2, WIDE_AVX2, parameters, arguments)                                        \
    WIDE_COPY(name, avx512, WIDE_AVX512, parameters, arguments)                                    \
    void name parameters {                                                                         \
        (simd_level == SIMD_AVX512 ? name##_avx512                                                 \
         : simd_level == SIMD_AVX2 ? name##_avx2                                                   \
                                   : name##_portable) arguments;                                   \
    }                                                                                              \
    static inline void name##_loops parameters
#else
#define WIDE(name, parameters, arguments) __attribute__((flatten)) void name parameters
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
