/* What writing each register does. */
#include "engine/gs/gs.h"

#include "render/support/integer.h"

void gs_begin(Gs *gs, const GsState *state, MemoryFrame *frame) {
    memset(gs, 0, sizeof *gs);
    gs->state = *state;
    gs->frame = frame;
    gs->most_events = UINT32_MAX;
    gs_restart_queue(gs);
    memcpy(gs->staging.vertices, state->queue, sizeof state->queue);
    gs->staging.count = state->queued;
}

void gs_end(Gs *gs) {
    gs_end_draw(gs);
    gs_send_pixels(gs);
    gs_flush_vertices(gs);
    memcpy(gs->state.queue, gs->staging.vertices, sizeof gs->state.queue);
    gs->state.queued = gs->staging.count;
}

uint32_t gs_begin_event(Gs *gs, OpKind kind) {
    gs->totals.events[kind]++;
    return gs->events++;
}

void gs_emit(Gs *gs, MemoryOp *op, uint32_t event) {
    op->carries = CARRIES_NOTHING;
    op->delivers = false;
    op->steps_back = gs->steps_back;
    op->event = event;
    gs->bytes += sizeof *op;
    if (event < gs->most_events && (op->kind != OP_READBACK || gs->frame->has_details))
        memory_frame_add(gs->frame, op);
}

void gs_add(Gs *gs, MemoryOp *op) {
    gs_end_draw(gs);
    gs_send_pixels(gs);
    gs_emit(gs, op, gs_begin_event(gs, op->kind));
}

static void kick(Gs *gs, uint64_t xyz, bool draws) {
    const uint64_t *r = gs->state.registers;
    GsVertex *v = gs_kick(gs, draws);
    v->xy = (uint32_t)xyz;
    v->z = (uint32_t)(xyz >> 32);
    v->color = (uint32_t)r[RGBAQ];
    v->uv = (uint32_t)r[UV];
    v->s = (uint32_t)r[ST];
    v->t = (uint32_t)(r[ST] >> 32);
    v->q = (uint32_t)(r[RGBAQ] >> 32);
    v->fog = (uint16_t)(r[FOG] >> 56);
}

Transfer palette_from_registers(const uint64_t *registers, uint64_t tex0) {
    const uint64_t texclut = registers[TEXCLUT];
    const bool is_row = bit_of(tex0, 55), is_16_bit = bit_of(tex0, 52);
    const Layout from = layout_of(is_16_bit ? bits_of(tex0, 51, 54) & PSM_CT16S : PSM_CT32,
                                  bits_of(tex0, 37, 50), is_row ? bits_of(texclut, 0, 5) : 1);
    return palette_load(
        from, (PaletteUse){is_16_bit, bits_of(tex0, 56, 60)}, bits_of(tex0, 20, 22) == 3 ? 256 : 16,
        is_row, is_row ? 16 * int_of(texclut, 6, 11) : 0, is_row ? int_of(texclut, 12, 21) : 0);
}

void gs_load_palette(Gs *gs, int context) {
    const uint64_t tex0 = gs->state.registers[TEX0 + context];
    const uint32_t index_kind = bits_of(tex0, 20, 22), base = bits_of(tex0, 37, 50),
                   control = bits_of(tex0, 61, 63);
    uint32_t *kept = &gs->state.palette_bases[control % 2];
    if ((index_kind != 3 && index_kind != 4) || control == 0 || control > 5 ||
        (control >= 4 && *kept == base))
        return;
    if (control >= 2)
        *kept = base;
    MemoryOp op;
    op.kind = OP_PALETTE;
    op.transfer = palette_from_registers(gs->state.registers, tex0);
    gs->state.palette_is_square = !op.transfer.palette_is_row;
    gs_add(gs, &op);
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
        kick(gs, value << 8 >> 8, address == XYZF2);
        break;
    case XYZ2:
    case XYZ3:
        kick(gs, value, address == XYZ2);
        break;
    case PRIM:
        set_bits(gs, PRIM, value, bit_of(registers[PRMODECONT], 0) ? type | attributes : type);
        gs_restart_queue(gs);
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
    case TEXFLUSH:
        if (gs->draw && gs->watch.watches != WATCH_NOTHING) {
            gs_flush_vertices(gs);
            gs->watch.is_flushed = true;
        }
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
