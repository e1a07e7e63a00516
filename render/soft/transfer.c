/* What is left round the whole columns goes to the reference. A word is shared only by rows of one
 * column, so bands of them may move at once. */
#include "render/soft/transfer.h"

enum { BAND = 32, WORTH_THREADS = 1 << 17, PIXELS_BETWEEN_CHECKS = 1 << 22 };

typedef struct {
    HostTransfer ends;
    ColumnKernel *kernel;
} Move;

static void move_area(const Move *move, Rect area) {
    const Transfer *t = move->ends.transfer;
    const int width = column_width(t->layout.stored_bits),
              height = column_height(t->layout.stored_bits);
    const Rect middle = {(area.x0 + width - 1) & -width, (area.y0 + height - 1) & -height,
                         area.x1 & -width, area.y1 & -height};
    if (t->kind >= TRANSFER_PALETTE || rect_holds(middle, area)) {
        move->kernel(&move->ends, area);
    } else if (rect_is_empty(middle)) {
        transfer_plainly(&move->ends, area);
    } else {
        move->kernel(&move->ends, middle);
        transfer_plainly(&move->ends, (Rect){area.x0, area.y0, area.x1, middle.y0});
        transfer_plainly(&move->ends, (Rect){area.x0, middle.y0, middle.x0, middle.y1});
        transfer_plainly(&move->ends, (Rect){middle.x1, middle.y0, area.x1, middle.y1});
        transfer_plainly(&move->ends, (Rect){area.x0, middle.y1, area.x1, area.y1});
    }
}

static void move_band(void *context, size_t index) {
    const Move *move = context;
    const Rect area = move->ends.transfer->area;
    const int top = (area.y0 & -BAND) + (int)index * BAND;
    move_area(move, rect_intersect(area, (Rect){area.x0, top, area.x1, top + BAND}));
}

void transfer_by_columns(const HostTransfer *ends, ColumnKernel *kernel) {
    move_area(&(Move){*ends, kernel}, ends->transfer->area);
}

bool transfer_quickly(const HostPass *pass, ColumnKernel *kernel, Pool *pool, Error *error) {
    int64_t unchecked = 0;
    for (size_t i = 0; i < pass->pass->transfer_count; i++) {
        Move move = {host_transfer(pass, i), kernel};
        const Rect area = move.ends.transfer->area;
        if (rect_size(area) >= WORTH_THREADS && pool_threads(pool) > 1)
            pool_run(pool, (size_t)((area.y1 - 1) / BAND - area.y0 / BAND) + 1, move_band, &move);
        else
            move_area(&move, area);
        if ((unchecked += rect_size(area)) < PIXELS_BETWEEN_CHECKS)
            continue;
        unchecked = 0;
        if (!job_check(error))
            return false;
    }
    return true;
}
