/* Transfers from the host, and within local memory. Those to the host change nothing. */
#include "engine/gs/gs.h"

#include "render/support/integer.h"

enum { FROM_HOST, TO_HOST, LOCAL };

/* The source's fields of BITBLTBUF and TRXPOS are the low word, and the destination's the high. */
static Layout buffer_of(uint64_t bitbltbuf) {
    return layout_of(bits_of(bitbltbuf, 24, 29), bits_of(bitbltbuf, 0, 13),
                     bits_of(bitbltbuf, 16, 21));
}

static Rect area_of(uint64_t trxpos, uint64_t trxreg) {
    int x = int_of(trxpos, 0, 10), y = int_of(trxpos, 16, 26);
    return (Rect){x, y, x + int_of(trxreg, 0, 11), y + int_of(trxreg, 32, 43)};
}

Inflow inflow_of(uint64_t bitbltbuf, uint64_t trxpos, uint64_t trxreg) {
    return (Inflow){buffer_of(bitbltbuf >> 32), area_of(trxpos >> 32, trxreg)};
}

void gs_start_transfer(Gs *gs) {
    const uint64_t *r = gs->state.registers;
    const Inflow to = inflow_of(r[BITBLTBUF], r[TRXPOS], r[TRXREG]);
    gs_send_pixels(gs);
    gs->state.inflow = bits_of(r[TRXDIR], 0, 1) == FROM_HOST ? to : (Inflow){0};
    gs->upload_end = 0;
    if (bits_of(r[TRXDIR], 0, 1) == TO_HOST)
        gs_add(gs, &(MemoryOp){OP_READBACK, .transfer = {TRANSFER_READ, buffer_of(r[BITBLTBUF]),
                                                         area_of(r[TRXPOS], r[TRXREG])}});
    if (bits_of(r[TRXDIR], 0, 1) == LOCAL && !rect_is_empty(to.area))
        gs_add(gs,
               &(MemoryOp){OP_COPY, .copy = {buffer_of(r[BITBLTBUF]), to.layout,
                                             area_of(r[TRXPOS], r[TRXREG]), to.area.x0, to.area.y0,
                                             bit_of(r[TRXPOS], 60), bit_of(r[TRXPOS], 59)}});
}

void gs_receive(Gs *gs, Bytes data) {
    MemoryFrame *frame = gs->frame;
    Inflow *in = &gs->state.inflow;
    size_t left =
        (size_t)(in->area.x1 - in->area.x0) * (size_t)(in->area.y1 - in->area.y0) - in->done;
    if (left == 0 ||
        (frame->failed |= !gs->skims && !ARRAY_RESERVE(frame->stream, data.size + in->split_size)))
        return;
    size_t size = in->split_size + data.size, pixels = 8 * size / in->layout.bits;
    pixels = pixels < left ? pixels : left;
    size_t used = (pixels * in->layout.bits + 7) / 8;
    gs->unsent_start = gs->unsent ? gs->unsent_start : frame->stream.count;
    if (!gs->skims) {
        uint8_t *end = frame->stream.items + frame->stream.count;
        memcpy(end, in->split, sizeof in->split);
        memcpy(end + in->split_size, data.data, data.size);
        frame->stream.count += used;
    }
    in->split_size = pixels < left ? (uint8_t)(size - used) : 0;
    for (size_t i = 0; i < in->split_size; i++)
        in->split[i] = data.data[data.size - in->split_size + i];
    gs->unsent += (uint32_t)pixels;
    gs->is_drawing = false;
    in->done += (uint32_t)pixels;
    gs->bytes += used;
    gs->totals.upload_bytes += used;
}

/* They make up to three rectangles: the end of a row, whole rows, and the start of one. */
void gs_send_pixels(Gs *gs) {
    if (!gs->unsent)
        return;
    gs_end_draw(gs);
    if (!gs->upload_end || gs->upload_end != gs->events)
        gs->upload_end = gs_begin_event(gs, OP_UPLOAD) + 1;
    MemoryOp op;
    op.kind = OP_UPLOAD;
    const Inflow *in = &gs->state.inflow;
    const int width = in->area.x1 - in->area.x0;
    const uint32_t half_bytes = in->layout.bits / 4;
    for (uint32_t first = 2 * (uint32_t)gs->unsent_start; gs->unsent;) {
        int next = (int)(in->done - gs->unsent), left = (int)gs->unsent;
        int x = in->area.x0 + next % width, y = in->area.y0 + next / width;
        int across = min_int(in->area.x1 - x, left), down = across == width ? left / width : 1;
        op.transfer = (Transfer){TRANSFER_UPLOAD,
                                 in->layout,
                                 {x, y, x + across, y + down},
                                 .first = first,
                                 .pitch = (uint32_t)across * half_bytes};
        gs_emit(gs, &op, gs->upload_end - 1);
        first += (uint32_t)(across * down) * half_bytes;
        gs->unsent -= (uint32_t)(across * down);
    }
}
