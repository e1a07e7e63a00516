/* What is left round the whole columns goes to the reference. A word is shared only by rows of one
 * column, so bands of them may move at once. */
#include "render/soft/transfer.h"

#include "render/reference/transfer.h"

enum { BAND = 32, WORTH_THREADS = 1 << 16 };

static void move_band(void *context, size_t index) {
    const ColumnJob *job = context;
    const Transfer *t = &job->pass->pass->transfer;
    const int top = (job->middle.y0 & -BAND) + (int)index * BAND;
    const Rect band =
        rect_intersect(job->middle, (Rect){job->middle.x0, top, job->middle.x1, top + BAND});
    transfer_plainly(job->pass, (Rect){t->area.x0, band.y0, band.x0, band.y1});
    transfer_plainly(job->pass, (Rect){band.x1, band.y0, t->area.x1, band.y1});
    for (int y = band.y0; y < band.y1; y += column_height(t->layout.stored_bits))
        job->kernel(job, y);
}

void transfer_quickly(const HostPass *pass, ColumnKernel *kernel, Pool *pool) {
    const Transfer *t = &pass->pass->transfer;
    const int width = column_width(t->layout.stored_bits),
              height = column_height(t->layout.stored_bits);
    const Rect area = t->area,
               middle = {(area.x0 + width - 1) & -width, (area.y0 + height - 1) & -height,
                         area.x1 & -width, area.y1 & -height};
    if (rect_is_empty(middle) || t->kind == TRANSFER_PALETTE || t->kind == TRANSFER_CHANGES) {
        transfer_plainly(pass, area);
        return;
    }
    ColumnJob job;
    job.pass = pass;
    job.kernel = kernel;
    job.middle = middle;
    for (int x = middle.x0; x < middle.x1; x += width)
        job.blocks[(x - middle.x0) / width] = layout_offset(&t->layout, x, 0).block;
    for (uint32_t i = 0; t->as_color && t->layout.bits <= 8 && i < 1U << t->layout.bits; i++)
        job.palette[i] = transfer_color(t, pass->memory->pixels, i);
    transfer_plainly(pass, (Rect){area.x0, area.y0, area.x1, middle.y0});
    transfer_plainly(pass, (Rect){area.x0, middle.y1, area.x1, area.y1});
    const bool is_large = (area.x1 - area.x0) * (area.y1 - area.y0) >= WORTH_THREADS;
    pool_run(is_large ? pool : NULL, (size_t)((middle.y1 - 1) / BAND - middle.y0 / BAND) + 1,
             move_band, &job);
}
