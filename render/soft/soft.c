#include "render/soft/soft.h"

#include "render/soft/kernel.h"

#include <stdlib.h>

static const Kernel *const kernels[SIMD_LEVEL_COUNT] = {
    [SIMD_PORTABLE] = &kernel_portable,
#ifdef __x86_64__
    [SIMD_AVX2] = &kernel_avx2,
    [SIMD_AVX512] = &kernel_avx512,
#endif
};

void soft_read(const uint32_t *memory, const Transfer *read, uint32_t *out) {
    transfer_by_columns(&(HostTransfer){read, (uint32_t *)memory, out},
                        kernels[simd_level]->move_columns);
}

typedef struct {
    HostCanvas host;
    Pool *pool;
    Programs programs;
    Bins bins;
    Round round;
} Soft;

static void draw_tile(void *context, size_t tile) {
    const Soft *soft = context;
    if ((soft->round.clear || !bins_tile_is_empty(&soft->bins, tile)) && !job_is_stopped())
        kernels[simd_level]->draw_tile(&soft->round, tile);
}

static bool run_pass(HostCanvas *canvas, const HostPass *pass, Error *error) {
    Soft *soft = (Soft *)canvas;
    if (pass->pass->transfer_count)
        return transfer_quickly(pass, kernels[simd_level]->move_columns, soft->pool, error);
    if (!programs_compile(&soft->programs, pass))
        return error_no_memory(error);
    bins_begin(&soft->bins, pass, kernels[simd_level]->find_spread);
    bool clear = pass->pass->clear;
    do {
        if (!bins_fill(&soft->bins, soft->pool))
            return error_no_memory(error);
        bool depth_is_wanted = pass->keep_depth || !bins_are_done(&soft->bins);
        soft->round = (Round){
            .pass = pass,
            .programs = soft->programs.by_draw.items,
            .bins = &soft->bins,
            .clear = clear,
            .load_depth = soft->programs.use_depth,
            .store_depth =
                pass->depth.words && depth_is_wanted && (clear || soft->programs.write_depth),
        };
        pool_run(soft->pool, bins_tile_count(&soft->bins), draw_tile, soft);
        if (!job_check(error))
            return false;
        clear = false;
    } while (!bins_are_done(&soft->bins));
    return true;
}

static void close_canvas(Canvas *canvas) {
    Soft *soft = (Soft *)canvas;
    host_canvas_release(&soft->host);
    programs_free(&soft->programs);
    bins_free(&soft->bins);
    free(soft);
}

Canvas *soft_open(Pool *pool) {
    Soft *soft = calloc(1, sizeof *soft);
    if (!soft)
        return NULL;
    host_canvas_init(&soft->host);
    soft->host.canvas.close = close_canvas;
    soft->host.run_pass = run_pass;
    soft->pool = pool;
    return &soft->host.canvas;
}
