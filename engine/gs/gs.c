/* What writing each register does, and vertex kicks. */
#include "engine/gs/gs.h"

#include "render/support/integer.h"

void gs_add(Gs *gs, const MemoryOp *op) {
    gs_send_pixels(gs);
    memory_frame_add(gs->frame, op);
    gs->is_drawing = false;
}

/* Primitives join the draw before them if nothing has come between, and its state is theirs. */
static void begin_draw(Gs *gs) {
    MemoryFrame *frame = gs->frame;
    MemoryOp op;
    memset(&op, 0, sizeof op);
    draw_from_registers(gs->state.registers, &op.draw, gs->st_scale);
    gs_send_pixels(gs);
    const MemoryOp *last =
        gs->draws && !frame->failed ? &frame->ops.items[frame->ops.count - 1] : NULL;
    if (last && last->kind == OP_DRAW) {
        op.draw.draw.first = last->draw.draw.first;
        op.draw.draw.count = last->draw.draw.count;
        op.draw.draw.id = last->draw.draw.id;
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): both were zeroed */
    if (!last || memcmp(last, &op, sizeof op) != 0) {
        op.draw.draw.first = (uint32_t)frame->vertices.count;
        op.draw.draw.count = 0;
        op.draw.draw.id = ++gs->draws;
        memory_frame_add(frame, &op);
    }
    gs->is_drawing = !frame->failed;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The GS has no infinities or NaNs: they are merely very large. */
static float tame_bits(uint32_t bits) {
    return tame(float_of((bits & 0x7f800000) == 0x7f800000 ? bits - 0x00800000 : bits));
}

/* S or T keeps at most 14 bits of its mantissa, and fewer if it is smaller than Q. */
static uint32_t shortened(uint32_t coordinate, uint32_t q) {
    int lost = min_int(23, 9 + max_int(0, int_of(q, 23, 30) - int_of(coordinate, 23, 30)));
    return coordinate >> lost << lost;
}

static void add_primitive(Gs *gs, int corners, bool is_sprite) {
    MemoryFrame *frame = gs->frame;
    if (!gs->is_drawing)
        begin_draw(gs);
    if ((frame->failed |= !ARRAY_RESERVE(frame->vertices, 3)))
        return;
    const uint64_t *registers = gs->state.registers,
                   offset = registers[XYOFFSET + bit_of(registers[PRIM], CTXT)];
    const GsVertex *queue = gs->state.queue;
    Draw *draw = &frame->ops.items[frame->ops.count - 1].draw.draw;
    const uint32_t last_q = (uint32_t)(queue[corners - 1].rgbaq >> 32);
    const bool has_one_q =
        is_sprite || (queue[0].rgbaq >> 32 == last_q && queue[corners / 2].rgbaq >> 32 == last_q);
    for (const GsVertex *from = queue; from < queue + corners; from++) {
        Vertex v = {from->x - int_of(offset, 0, 15),
                    from->y - int_of(offset, 32, 47),
                    from->z,
                    (uint32_t)from->rgbaq,
                    (float)int_of(from->uv, 0, 13),
                    (float)int_of(from->uv, 16, 29),
                    1,
                    from->fog};
        if (draw->state.stq) {
            uint32_t s = (uint32_t)from->st, t = (uint32_t)(from->st >> 32);
            v.s = tame(tame_bits(has_one_q ? shortened(s, last_q) : s) * gs->st_scale[0]);
            v.t = tame(tame_bits(has_one_q ? shortened(t, last_q) : t) * gs->st_scale[1]);
            v.q = tame_bits(has_one_q ? last_q & ~255U : (uint32_t)(from->rgbaq >> 32));
        }
        frame->vertices.items[frame->vertices.count++] = v;
    }
    draw->count += (uint32_t)corners;
}

void gs_kick(Gs *gs, uint64_t xyz, bool draws) {
    static const int corner_counts[] = {1, 2, 2, 3, 3, 3, 2, 1};
    GsState *s = &gs->state;
    const uint64_t *r = s->registers;
    const int type = int_of(r[PRIM], 0, 2), corners = corner_counts[type];
    s->queue[s->queued++] = (GsVertex){(uint16_t)xyz,
                                       (uint16_t)(xyz >> 16),
                                       (uint32_t)(xyz >> 32),
                                       (uint32_t)(r[FOG] >> 56),
                                       (uint32_t)r[UV],
                                       r[RGBAQ],
                                       r[ST]};
    if (s->queued < corners)
        return;
    if (draws && type != GS_NOTHING)
        add_primitive(gs, corners, type == GS_SPRITE);
    if (type != GS_FAN)
        s->queue[0] = s->queue[1];
    s->queue[1] = s->queue[2];
    s->queued = type == GS_LINE_STRIP || type == GS_STRIP || type == GS_FAN ? corners - 1 : 0;
}

void gs_load_palette(Gs *gs, int context) {
    const uint64_t tex0 = gs->state.registers[TEX0 + context],
                   texclut = gs->state.registers[TEXCLUT];
    const uint32_t index_kind = bits_of(tex0, 20, 22), base = bits_of(tex0, 37, 50),
                   control = bits_of(tex0, 61, 63);
    uint32_t *kept = &gs->state.palette_bases[control % 2];
    if ((index_kind != 3 && index_kind != 4) || control == 0 || control > 5 ||
        (control >= 4 && *kept == base))
        return;
    if (control >= 2)
        *kept = base;
    const bool is_row = bit_of(tex0, 55), is_16_bit = bit_of(tex0, 52);
    Layout from = layout_of(is_16_bit ? bits_of(tex0, 51, 54) & PSM_CT16S : PSM_CT32, base,
                            is_row ? bits_of(texclut, 0, 5) : 1);
    gs_add(gs, &(MemoryOp){OP_PALETTE, .transfer = palette_load(
                                           from, (PaletteUse){is_16_bit, bits_of(tex0, 56, 60)},
                                           index_kind == 3 ? 256 : 16, is_row,
                                           is_row ? 16 * int_of(texclut, 6, 11) : 0,
                                           is_row ? int_of(texclut, 12, 21) : 0)});
}

/* MTBA: the next three levels follow the first in memory, as if it were square. */
static void place_levels(uint64_t *registers, int context) {
    const uint64_t tex0 = registers[TEX0 + context];
    const Layout layout = layout_of(bits_of(tex0, 20, 25), bits_of(tex0, 0, 13), 0);
    const int log_width = int_of(tex0, 26, 29);
    if (psm_is_z(layout.psm) || log_width < 5 || log_width > (layout.stored_bits < 32 ? 10 : 9))
        return;
    uint64_t levels = 0, base = layout.base;
    for (int k = 0, blocks = ((int)layout.stored_bits << 2 * log_width) / 2048; k < 3;
         k++, blocks >>= 2) {
        base += (uint64_t)max_int(1, blocks);
        levels |= (bits_of(base, 0, 13) | (uint64_t)max_int(1, 1 << log_width >> (7 + k)) << 14)
                  << 20 * k;
    }
    registers[MIPTBP1 + context] = levels;
}

static void set_bits(Gs *gs, uint32_t address, uint64_t value, uint64_t mask) {
    uint64_t *known = &gs->state.registers[address];
    gs->is_drawing &= ((*known ^ value) & mask) == 0;
    *known = (*known & ~mask) | (value & mask);
}

void gs_write(Gs *gs, uint32_t address, uint64_t value) {
    const uint64_t type = 7, attributes = 0x7f8, tex2 = 0xffffffe003f00000;
    uint64_t *registers = gs->state.registers;
    switch (address) {
    case RGBAQ:
    case ST:
    case UV:
    case FOG:
        registers[address] = value;
        break;
    case XYZF2:
    case XYZF3:
        registers[FOG] = value;
        gs_kick(gs, value << 8 >> 8, address == XYZF2);
        break;
    case XYZ2:
    case XYZ3:
        gs_kick(gs, value, address == XYZ2);
        break;
    case PRIM:
        set_bits(gs, PRIM, value, bit_of(registers[PRMODECONT], 0) ? type | attributes : type);
        gs->state.queued = 0;
        break;
    case PRMODE:
        set_bits(gs, PRIM, value, bit_of(registers[PRMODECONT], 0) ? 0 : attributes);
        break;
    case TEX0:
    case TEX0 + 1:
    case TEX2:
    case TEX2 + 1:
        set_bits(gs, TEX0 + address % 2, value, address < TEX2 ? UINT64_MAX : tex2);
        if (address < TEX2 && bit_of(registers[TEX1 + address % 2], 9)) {
            place_levels(registers, (int)address % 2);
            gs->is_drawing = false;
        }
        gs_load_palette(gs, (int)address % 2);
        break;
    case TRXDIR:
        registers[TRXDIR] = value;
        gs_start_transfer(gs);
        break;
    case HWREG:
        gs_receive(gs, (Bytes){(const uint8_t *)&value, sizeof value});
        break;
    default:
        if (address < REGISTER_COUNT)
            set_bits(gs, address, value, UINT64_MAX);
    }
}
