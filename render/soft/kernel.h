/* A kernel finds the tiles of primitives, draws one tile, or moves columns of memory. kernel/ holds
 * the code, written once over a few vector operations; each kernel_LEVEL.c supplies those
 * operations and is compiled for its own instruction set. */
#pragma once

#include "render/soft/bins.h"
#include "render/soft/program.h"
#include "render/soft/transfer.h"

/* As much of a pass as the bins hold at once. */
typedef struct {
    const HostPass *pass;
    const Program *const *programs; /* by draw, from the pass's first */
    const Bins *bins;
    bool clear, load_depth, store_depth;
} Round;

typedef struct {
    SpreadKernel *find_spread;
    void (*draw_tile)(const Round *round, size_t tile);
    ColumnKernel *move_columns;
} Kernel;

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512;
