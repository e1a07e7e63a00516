/* The default back end: primitives are binned into tiles, which threads draw with SIMD kernels. */
#pragma once

#include "render/list/canvas.h"
#include "render/support/pool.h"
#include "render/support/simd.h"

/* The pool, which may be NULL, outlives the canvas. NULL if memory ran out. */
Canvas *soft_open(Pool *pool);

/* Does a transfer out of local memory, outside any list. */
void soft_read(const uint32_t *memory, const Transfer *read, uint32_t *out);
