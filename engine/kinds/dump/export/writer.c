#include "engine/kinds/dump/export/writer.h"

#include "engine/kinds/dump/file.h"
#include "render/support/integer.h"

enum { PACKED, REGLIST, IMAGE };
enum { ADDRESS_AND_DATA = 0xe, MOST_LOOPS = 0x7fff, USUAL_PATH = 3 };
enum { VERSION = 8, PAST_ANY_TRANSFER = 8192 };

static uint8_t *add_zeros(Buffer *out, size_t size) {
    uint8_t *bytes = buffer_extend(out, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

void writer_start_file(Buffer *out, Bytes state, const uint8_t *privileged) {
    enum { HEADER_BYTES = 36 };
    const uint32_t header[] = {UINT32_MAX,
                               HEADER_BYTES,
                               state.size ? state.data[0] : VERSION,
                               (uint32_t)state.size,
                               HEADER_BYTES,
                               0,
                               0,
                               0,
                               0,
                               HEADER_BYTES,
                               0};
    buffer_append(out, header, sizeof header);
    buffer_append(out, state.data, state.size);
    uint8_t *registers = add_zeros(out, PRIVILEGED_BYTES);
    if (registers && privileged)
        memcpy(registers, privileged, PRIVILEGED_BYTES);
}

static void add_registers(Buffer *out, const uint64_t *registers, const uint8_t *addresses,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_append(out, &registers[addresses[i]], sizeof *registers);
}

static void add_state(Buffer *out, const GsState *gs, const uint32_t *memory) {
    static const uint8_t common[] = {PRIM,      PRMODECONT, TEXCLUT, SCANMSK,  TEXA,
                                     FOGCOL,    DIMX,       DTHE,    COLCLAMP, PABE,
                                     BITBLTBUF, TRXDIR,     TRXPOS,  TRXREG,   TRXREG},
                         context[] = {XYOFFSET, TEX0,  TEX1, CLAMP, MIPTBP1, MIPTBP2,
                                      SCISSOR,  ALPHA, TEST, FBA,   FRAME,   ZBUF};
    const uint64_t *r = gs->registers;
    const Inflow *in = &gs->inflow;
    const uint32_t width = (uint32_t)max_int(1, in->area.x1 - in->area.x0);
    const bool is_idle = rect_is_empty(in->area) && r[TRXREG];
    buffer_append(out, &(uint32_t){VERSION}, sizeof(uint32_t));
    add_registers(out, r, common, COUNT_OF(common));
    add_registers(out, r, context, COUNT_OF(context));
    add_registers(out, r + 1, context, COUNT_OF(context));
    add_registers(out, r, (const uint8_t[]){RGBAQ, ST}, 2);
    const uint32_t words[] = {(uint32_t)r[UV],
                              (uint32_t)(r[FOG] >> 56),
                              0,
                              0,
                              0,
                              0,
                              (uint32_t)in->area.x0 + in->done % width,
                              is_idle ? PAST_ANY_TRANSFER
                                      : (uint32_t)in->area.y0 + in->done / width};
    buffer_append(out, words, sizeof words);
    uint8_t *pixels = add_zeros(out, MEMORY_WORDS * sizeof *memory);
    if (pixels && memory)
        memcpy(pixels, memory, MEMORY_WORDS * sizeof *memory);
    for (const GifPath *path = gs->paths; path < gs->paths + GIF_PATHS; path++) {
        buffer_append(
            out,
            (uint64_t[]){(path->tag & ~(uint64_t)MOST_LOOPS) | path->loops_left, path->descriptors},
            QUADWORD);
        buffer_append(out, &path->next, sizeof path->next);
    }
    buffer_append(out, &gs->q_latch, sizeof gs->q_latch);
}

DumpWriter writer_begin_at(Buffer *out, const GsState *state, const uint32_t *memory,
                           const uint8_t *privileged) {
    Buffer frozen = {0};
    add_state(&frozen, state, memory);
    out->failed |= frozen.failed;
    writer_start_file(out, buffer_bytes(&frozen), privileged);
    buffer_free(&frozen);
    DumpWriter w = {out};
    memcpy(w.registers, state->registers, sizeof w.registers);
    return w;
}

DumpWriter writer_begin(Buffer *out) {
    return writer_begin_at(out, &(GsState){{[PRMODECONT] = 1}}, NULL, NULL);
}

/* A packet of one tag, with its data padded to whole quadwords. */
static void add_packet(DumpWriter *w, int mode, size_t loops, int descriptor_count,
                       uint64_t descriptors, Bytes data) {
    const uint32_t size = (uint32_t)(data.size + QUADWORD - 1) / QUADWORD * QUADWORD;
    const uint64_t tag[] = {
        loops | bits_at(1, 15) | bits_at(mode, 58) | bits_at(descriptor_count, 60), descriptors};
    buffer_append(w->out, (uint8_t[]){PACKET_TRANSFER, USUAL_PATH}, 2);
    buffer_append(w->out, &(uint32_t){QUADWORD + size}, sizeof size);
    buffer_append(w->out, tag, sizeof tag);
    buffer_append(w->out, data.data, data.size);
    add_zeros(w->out, size - data.size);
}

void writer_write(DumpWriter *w, uint32_t address, uint64_t value) {
    w->registers[address] = value;
    add_packet(w, PACKED, 1, 1, ADDRESS_AND_DATA,
               (Bytes){(const uint8_t *)(uint64_t[]){value, address}, QUADWORD});
}

void writer_set(DumpWriter *w, uint32_t address, uint64_t value) {
    if (w->registers[address] != value)
        writer_write(w, address, value);
}

void writer_primitive(DumpWriter *w, const VertexRegisters *vertices, int count) {
    const bool has_uv = bit_of(w->registers[PRIM], FST);
    uint64_t data[4 * 4], *next = data;
    for (const VertexRegisters *v = vertices; v < vertices + count; v++) {
        *next++ = has_uv ? v->uv : v->st;
        *next++ = v->rgbaq;
        *next++ = bits_at(v->fog, 56);
        *next++ = v->x | bits_at(v->y, 16) | bits_at(v->z, 32);
    }
    add_packet(w, REGLIST, (size_t)count, 4,
               (has_uv ? UV : ST) | RGBAQ << 4 | FOG << 8 | XYZ2 << 12,
               (Bytes){(const uint8_t *)data, (size_t)(next - data) * sizeof *data});
}

void writer_upload(DumpWriter *w, Layout to, int width, int height, const void *pixels) {
    const size_t size = to.bits * (size_t)width * (size_t)height / 8,
                 most = (size_t)MOST_LOOPS * QUADWORD;
    writer_set(w, BITBLTBUF, bits_at(to.base, 32) | bits_at(to.width, 48) | bits_at(to.psm, 56));
    writer_set(w, TRXREG, (uint32_t)width | bits_at(height, 32));
    writer_write(w, TRXDIR, 0);
    for (size_t done = 0; done < size; done += most) {
        Bytes part = {(const uint8_t *)pixels + done, size - done < most ? size - done : most};
        add_packet(w, IMAGE, (part.size + QUADWORD - 1) / QUADWORD, 0, 0, part);
    }
    writer_write(w, TEXFLUSH, 0);
}

/* An interlaced video mode: what it shows, in pixels and in clocks; where that starts; and SMODE1.
 */
typedef struct {
    int width, height, line_clocks;
    int left, top;
    int lc, cmod;
} VideoMode;

/* The first that shows all of the picture, or else the largest: NTSC, PAL or 1080i. */
static const VideoMode *mode_for(int width, int height) {
    static const VideoMode modes[] = {
        {640, 448, 2560, 636, 50, 32, 2},
        {640, 512, 2560, 656, 72, 32, 3},
        {1920, 1080, 1920, 238, 80, 22, 0},
    };
    const VideoMode *mode = modes;
    while (mode < modes + COUNT_OF(modes) - 1 && (width > mode->width || height > mode->height))
        mode++;
    return mode;
}

void writer_show(DumpWriter *w, Layout layout, int width, int height, int field) {
    const VideoMode *mode = mode_for(width, height);
    const int across = clamp_int(mode->line_clocks / width, 1, 16);
    uint64_t block[PRIVILEGED_BYTES / 8] = {
        [PMODE / 8] = 1 | bits_at(1, 2) | bits_at(1, 5) | bits_at(255, 8),
        [SMODE1 / 8] = bits_at(mode->lc, 3) | bits_at(mode->cmod, 13),
        [SMODE2 / 8] = 1,
        [DISPFB1 / 8] =
            layout.base / PAGE_BLOCKS | bits_at(layout.width, 9) | bits_at(layout.psm, 15),
        [DISPLAY1 / 8] = bits_at(mode->left, 0) | bits_at(mode->top, 12) | bits_at(across - 1, 23) |
                         bits_at(width * across - 1, 32) | bits_at(height - 1, 44),
    };
    buffer_append(w->out, &(uint8_t){PACKET_REGISTERS}, 1);
    buffer_append(w->out, block, sizeof block);
    buffer_append(w->out, (uint8_t[]){PACKET_VSYNC, (uint8_t)field}, 2);
}
