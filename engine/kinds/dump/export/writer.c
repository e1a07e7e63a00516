#include "engine/kinds/dump/export/writer.h"

#include "engine/kinds/dump/file.h"
#include "render/support/integer.h"

enum { PACKED, REGLIST, IMAGE };
enum { ADDRESS_AND_DATA = 0xe, MOST_LOOPS = 0x7fff, USUAL_PATH = 3 };

static uint8_t *add_zeros(Buffer *out, size_t size) {
    uint8_t *bytes = buffer_extend(out, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

DumpWriter writer_begin(Buffer *out) {
    enum { HEADER_BYTES = 36, VERSION = 8 };
    const uint32_t header[] = {
        UINT32_MAX, HEADER_BYTES, VERSION, STATE_8_BYTES, HEADER_BYTES, 0, 0, 0,
        0,          HEADER_BYTES, 0};
    buffer_append(out, header, sizeof header);
    uint8_t *state = add_zeros(out, STATE_8_BYTES + PRIVILEGED_BYTES);
    if (state) {
        state[0] = VERSION;
        state[STATE_8_PRMODECONT] = 1;
    }
    return (DumpWriter){out, {[PRMODECONT] = 1}};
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

static void write_register(DumpWriter *w, uint32_t address, uint64_t value) {
    w->registers[address] = value;
    add_packet(w, PACKED, 1, 1, ADDRESS_AND_DATA,
               (Bytes){(const uint8_t *)(uint64_t[]){value, address}, QUADWORD});
}

void writer_set(DumpWriter *w, uint32_t address, uint64_t value) {
    if (w->registers[address] != value)
        write_register(w, address, value);
}

void writer_primitive(DumpWriter *w, const VertexRegisters *vertices, int count) {
    const bool has_uv = bit_of(w->registers[PRIM], FST);
    uint64_t data[3 * 4], *next = data;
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

void writer_upload(DumpWriter *w, Layout to, int width, int height, const uint32_t *words) {
    const size_t size = sizeof *words * (size_t)width * (size_t)height,
                 most = (size_t)MOST_LOOPS * QUADWORD;
    writer_set(w, BITBLTBUF, bits_at(to.base, 32) | bits_at(to.width, 48) | bits_at(to.psm, 56));
    writer_set(w, TRXREG, (uint32_t)width | bits_at(height, 32));
    write_register(w, TRXDIR, 0);
    for (size_t done = 0; done < size; done += most) {
        Bytes part = {(const uint8_t *)words + done, size - done < most ? size - done : most};
        add_packet(w, IMAGE, (part.size + QUADWORD - 1) / QUADWORD, 0, 0, part);
    }
    write_register(w, TEXFLUSH, 0);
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

/* PCSX2 writes an even number of vertical syncs, so this does too. */
void writer_show(DumpWriter *w, Layout layout, int width, int height) {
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
    for (uint8_t field = 0; field < 2; field++) {
        buffer_append(w->out, &(uint8_t){PACKET_REGISTERS}, 1);
        buffer_append(w->out, block, sizeof block);
        buffer_append(w->out, (uint8_t[]){PACKET_VSYNC, field}, 2);
    }
}
