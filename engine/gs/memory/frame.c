#include "engine/gs/memory/frame.h"

#include "engine/gs/follow/roles.h"

#include <stdlib.h>

static void keep(MemoryFrame *frame, const MemoryOp *op) {
    if (frame->take)
        frame->take(frame, op);
    else
        frame->failed |= !ARRAY_PUSH(frame->ops, *op);
}

static void offer(MemoryFrame *frame, const MemoryOp *op) {
    const View *view = frame->view;
    const bool is_draw = op->kind == OP_DRAW;
    if (view && is_draw && view_hides_draw(view, &op->draw.draw))
        return;
    frame->draws_offered += is_draw;
    if (view && view->has_upto && frame->draws_offered > view->upto &&
        !(op->delivers && frame->display.follows))
        return;
    if (view && is_draw && view->off[OFF_FOG]) {
        MemoryOp clear = *op;
        clear.draw.draw.state.fog = (FogState){0};
        keep(frame, &clear);
    } else {
        keep(frame, op);
    }
}

void memory_frame_add(MemoryFrame *frame, const MemoryOp *op) {
    if (frame->failed)
        return;
    if (frame->roles) {
        MemoryOp cast = *op;
        roles_cast(frame->roles, frame, &cast);
        offer(frame, &cast);
    } else {
        offer(frame, op);
    }
}

void memory_frame_copy(MemoryFrame *frame, const MemoryFrame *from) {
    frame->display = from->display;
    frame->display.follows &= !frame->view || !frame->view->is_unfollowed;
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
    free(frame->registers.items);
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

Transfer circuit_colors(const Circuit *c, int width, int height) {
    Transfer t = circuit_read(c, width, height);
    t.as_color = !layout_is_indexed(&t.layout);
    t.alpha = (AlphaExpansion){t.layout.bits == 24 ? 128 : 0, 128};
    return t;
}

uint32_t palette_groups_loaded(const Transfer *load) {
    const PaletteUse use = load->palette;
    const uint32_t run = (1U << (load->area.x1 - load->area.x0) / 16) - 1;
    const uint64_t moved = (uint64_t)run << use.offset;
    if (use.is_16_bit)
        return (uint32_t)(moved | moved >> PALETTE_GROUPS);
    return 0x10001U *
           (run << (load->palette_size == 16 ? use.offset % 16 : (uint32_t)load->area.x0 / 16));
}

uint32_t palette_groups_read(const Texels *texels) {
    uint32_t groups = 0;
    for (uint32_t index = 0;
         layout_is_indexed(&texels->levels[0]) && index <= layout_mask(&texels->levels[0]);
         index += 8)
        groups |= (texels->palette.is_16_bit ? 1U : 0x10001U)
                  << palette_slot(texels->palette, index) / 16;
    return groups;
}
