/* Transfers, by whole columns of local memory and on all threads. */
#pragma once

#include "render/list/host_canvas.h"
#include "render/support/pool.h"

/* A column's size in pixels, by the bits that each takes up. */
static inline int column_width(uint32_t stored_bits) {
    return stored_bits == 32 ? 8 : stored_bits == 4 ? 32 : 16;
}

static inline int column_height(uint32_t stored_bits) {
    return stored_bits >= 16 ? 2 : 4;
}

typedef struct ColumnJob ColumnJob;

/* Moves the whole columns that start at row y. */
typedef void ColumnKernel(const ColumnJob *job, int y);

struct ColumnJob {
    const HostPass *pass;
    ColumnKernel *kernel;
    Rect middle;                          /* the whole columns */
    uint32_t blocks[TARGET_MAX_SIDE / 8]; /* of each of them across, from the row's first */
    uint32_t palette[256];
};

void transfer_quickly(const HostPass *pass, ColumnKernel *kernel, Pool *pool);
