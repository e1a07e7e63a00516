#include "engine/gs/memory/frame.h"

#include <stdlib.h>

void memory_frame_add(MemoryFrame *frame, const MemoryOp *op) {
    frame->failed |= !ARRAY_PUSH(frame->ops, *op);
}

void memory_frame_copy(MemoryFrame *frame, const MemoryFrame *from) {
    frame->display = from->display;
    for (size_t i = 0; i < from->ops.count; i++)
        memory_frame_add(frame, &from->ops.items[i]);
    for (size_t i = 0; i < from->vertices.count; i++)
        frame->failed |= !ARRAY_PUSH(frame->vertices, from->vertices.items[i]);
    if (from->stream.count && !(frame->failed |= !ARRAY_RESERVE(frame->stream, from->stream.count)))
        memcpy(frame->stream.items, from->stream.items, frame->stream.count = from->stream.count);
}

size_t memory_frame_bytes(const MemoryFrame *frame) {
    return frame->ops.count * sizeof(MemoryOp) + frame->vertices.count * sizeof(Vertex) +
           frame->stream.count;
}

void memory_frame_free(MemoryFrame *frame) {
    free(frame->ops.items);
    free(frame->vertices.items);
    free(frame->stream.items);
}

void memory_frame_narrow(MemoryFrame *frame, const View *view) {
    size_t kept = 0, draws = 0;
    for (size_t i = 0; i < frame->ops.count; i++) {
        MemoryOp *op = &frame->ops.items[i];
        if (op->kind == OP_DRAW && view_hides_draw(view, &op->draw.draw))
            continue;
        if (op->kind == OP_DRAW && view->has_upto && draws++ == view->upto)
            break;
        if (op->kind == OP_DRAW && view->off[OFF_FOG])
            op->draw.draw.state.fog = (FogState){0};
        if (kept++ != i)
            frame->ops.items[kept - 1] = *op;
    }
    frame->ops.count = kept;
}

Transfer palette_load(Layout from, PaletteUse use, uint32_t size, bool is_row, int x, int y) {
    bool skips_start = size == 256 && !use.is_16_bit && !is_row;
    return (Transfer){TRANSFER_PALETTE,
                      from,
                      {skips_start ? 16 * (int)(use.offset & 15) : 0, 0, (int)size, 1},
                      x,
                      y,
                      .palette = use,
                      .palette_is_row = is_row,
                      .palette_size = size};
}
