/* The default back end: primitives are binned into tiles, which threads draw with SIMD kernels. */
#pragma once

#include "render/list/canvas.h"
#include "render/support/pool.h"

/* The kernels' instruction sets, slowest first. */
typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512, SIMD_LEVEL_COUNT } SimdLevel;

extern const char *const simd_names[SIMD_LEVEL_COUNT + 1];

/* The highest level that this CPU runs. It runs all the lower ones too. */
SimdLevel simd_best(void);

/* The pool, which may be NULL, outlives the canvas. NULL if memory ran out. */
Canvas *soft_open(Pool *pool, SimdLevel level);

/* Does a transfer out of local memory, outside any list. */
void soft_read(const uint32_t *memory, const Transfer *read, uint32_t *out);
