#include "engine/gs/memory/frame.h"

#include <stdlib.h>

static void keep(MemoryFrame *frame, const MemoryOp *op) {
    if (frame->take)
        frame->take(frame, op);
    else
        frame->failed |= !ARRAY_PUSH(frame->ops, *op);
}

void memory_frame_add(MemoryFrame *frame, const MemoryOp *op) {
    const View *view = frame->view;
    const bool is_draw = op->kind == OP_DRAW;
    if (frame->failed || (view && is_draw && view_hides_draw(view, &op->draw.draw)))
        return;
    frame->draws_offered += is_draw;
    if (view && view->has_upto && frame->draws_offered > view->upto)
        return;
    if (view && is_draw && view->off[OFF_FOG]) {
        MemoryOp clear = *op;
        clear.draw.draw.state.fog = (FogState){0};
        keep(frame, &clear);
    } else {
        keep(frame, op);
    }
}

void memory_frame_copy(MemoryFrame *frame, const MemoryFrame *from) {
    frame->display = from->display;
    frame->failed |= !ARRAY_APPEND(frame->vertices, from->vertices) ||
                     !ARRAY_APPEND(frame->indices, from->indices) ||
                     !ARRAY_APPEND(frame->snapshots, from->snapshots) ||
                     !ARRAY_APPEND(frame->stream, from->stream);
    for (size_t i = 0; i < from->ops.count; i++)
        memory_frame_add(frame, &from->ops.items[i]);
}

size_t memory_frame_bytes(const MemoryFrame *frame) {
    return frame->ops.count * sizeof(MemoryOp) + frame->vertices.count * sizeof(Vertex) +
           (frame->indices.count + frame->snapshots.count) * sizeof(uint32_t) + frame->stream.count;
}

void memory_frame_free(MemoryFrame *frame) {
    free(frame->ops.items);
    free(frame->vertices.items);
    free(frame->indices.items);
    free(frame->snapshots.items);
    free(frame->stream.items);
}

Transfer palette_load(Layout from, PaletteUse use, uint32_t size, bool is_row, int x, int y) {
    bool skips_start = size == 256 && !use.is_16_bit && !is_row;
    return (Transfer){TRANSFER_PALETTE,
                      from,
                      {skips_start ? 16 * (int)(use.offset & 15) : 0, 0, (int)size, 1},
                      .palette = use,
                      .palette_size = size,
                      .palette_is_row = is_row,
                      x,
                      y};
}

Transfer circuit_read(const Circuit *c, int width, int height) {
    return (Transfer){TRANSFER_READ,
                      c->layout,
                      rect_intersect(c->area, (Rect){0, 0, c->area.x0 + width - c->x,
                                                     c->area.y0 + height - c->y}),
                      SURFACE_COLOR,
                      (uint32_t)(c->y * width + c->x),
                      (uint32_t)width};
}
