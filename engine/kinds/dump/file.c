#include "engine/kinds/dump/file.h"

#include "engine/input/limits.h"

enum { NEW_HEADER_BYTES = 36, OLDEST_STATE = 5, NEWEST_STATE = 9, MEMORY_BYTES = 4 * MEMORY_WORDS };

/* No version has anything of use past this. */
enum { MOST_STATE_READ = MEMORY_BYTES + 4096 };

static uint32_t word_at(Bytes file, size_t offset) {
    uint32_t word = 0;
    if (offset <= file.size && file.size - offset >= sizeof word)
        memcpy(&word, file.data + offset, sizeof word);
    return word;
}

static bool has_new_header(Bytes file) {
    return word_at(file, 0) == UINT32_MAX;
}

/* Under the old header, a state of no bytes and then a transfer of whole quadwords. */
static bool starts_from_power_on(Bytes start) {
    size_t at = 8 + PRIVILEGED_BYTES;
    if ((uint8_t)word_at(start, at) == PACKET_REGISTERS)
        at += 1 + PRIVILEGED_BYTES;
    const uint32_t head = word_at(start, at), size = word_at(start, at + 2);
    return word_at(start, 4) == 0 && (uint8_t)head == PACKET_TRANSFER && (uint8_t)(head >> 8) < 4 &&
           size % 16 == 0 && size - 1 < 16 * MIB;
}

/* The old header has no mark, but its state's size can only be a little over that of memory. */
bool dump_is_likely(Bytes start) {
    return has_new_header(start) || starts_from_power_on(start) ||
           (word_at(start, 4) - MEMORY_BYTES < 4096 && word_at(start, 8) < 256);
}

/* Reads on through a state. Past its end it gives zeros. */
typedef struct {
    Bytes state;
    size_t at;
} Cursor;

static uint32_t take_32(Cursor *c) {
    c->at += 4;
    return word_at(c->state, c->at - 4);
}

static uint64_t take_64(Cursor *c) {
    uint64_t low = take_32(c);
    return low | (uint64_t)take_32(c) << 32;
}

static void take_registers(Cursor *c, uint64_t *registers, const uint8_t *addresses, size_t count) {
    for (size_t i = 0; i < count; i++)
        registers[addresses[i]] = take_64(c);
}

#define TAKE(registers, ...)                                                                       \
    take_registers(c, registers, (const uint8_t[]){__VA_ARGS__},                                   \
                   sizeof((const uint8_t[]){__VA_ARGS__}))

static void read_registers(Cursor *c, uint32_t version, uint64_t *r) {
    enum { SIX_WITHOUT_TEX2 = 4194760 }; /* from a few builds of October 2021 */
    TAKE(r, PRIM);
    if (version <= 6)
        TAKE(r, PRMODE);
    TAKE(r, PRMODECONT, TEXCLUT, SCANMSK, TEXA, FOGCOL, DIMX, DTHE, COLCLAMP, PABE, BITBLTBUF,
         TRXDIR, TRXPOS, TRXREG);
    c->at += 8;
    for (int context = 0; context < 2; context++) {
        TAKE(r + context, XYOFFSET, TEX0, TEX1);
        c->at += version <= 6 && c->state.size != SIX_WITHOUT_TEX2 ? 8 : 0;
        TAKE(r + context, CLAMP, MIPTBP1, MIPTBP2, SCISSOR, ALPHA, TEST, FBA, FRAME, ZBUF);
    }
    TAKE(r, RGBAQ, ST);
    r[UV] = take_32(c);
    r[FOG] = (uint64_t)take_32(c) << 56;
    c->at += 16;
    if (version <= 6 && !bit_of(r[PRMODECONT], 0))
        r[PRIM] = (r[PRIM] & 7) | (r[PRMODE] & 0x7f8);
}

static void read_inflow(Cursor *c, uint32_t version, GsState *state) {
    uint64_t latched[REGISTER_COUNT];
    memcpy(latched, state->registers, sizeof latched);
    int64_t x = (int32_t)take_32(c), y = (int32_t)take_32(c);
    bool is_from_host = bits_of(latched[TRXDIR], 0, 1) == 0;
    if (version >= 9) {
        c->at += 8;
        TAKE(latched, BITBLTBUF, TRXPOS, TRXREG);
        c->at += 28;
        is_from_host &= (word_at(c->state, c->at++) & 255) != 0;
    }
    Inflow in = inflow_of(latched[BITBLTBUF], latched[TRXPOS], latched[TRXREG]);
    if (is_from_host && x >= in.area.x0 && x < in.area.x1 && y >= in.area.y0 && y < in.area.y1) {
        in.done = (uint32_t)((y - in.area.y0) * (in.area.x1 - in.area.x0) + x - in.area.x0);
        state->inflow = in;
    }
}

static void read_paths(Cursor *c, uint32_t version, GsState *state) {
    for (int i = 0; i < (version == 5 ? 3 : GIF_PATHS); i++) {
        GifPath *path = &state->paths[i];
        path->tag = take_64(c);
        path->descriptors = take_64(c);
        path->loops_left = bits_of(path->tag, 0, 14);
        path->next = take_32(c) % ((bits_of(path->tag, 60, 63) + 15) % 16 + 1);
    }
    state->q_latch = take_32(c);
}

static bool read_state(Bytes state, size_t offset, DumpStart *start, Error *error) {
    Cursor *c = &(Cursor){state};
    uint32_t version = take_32(c);
    if (version < OLDEST_STATE || version > NEWEST_STATE)
        return FAIL(error, ERROR_INVALID,
                    "offset %zu: the state is version %u; refshot reads %d to %d", offset, version,
                    OLDEST_STATE, NEWEST_STATE);
    read_registers(c, version, start->state.registers);
    read_inflow(c, version, &start->state);
    size_t memory = c->at;
    c->at += MEMORY_BYTES;
    read_paths(c, version, &start->state);
    if (c->at > state.size)
        return FAIL(error, ERROR_INVALID,
                    "offset %zu: the state has %zu bytes, and one of version %u needs %zu", offset,
                    state.size, version, c->at);
    start->memory = state.data + memory;
    return true;
}

bool dump_check_state(Bytes state, Error *error) {
    return read_state(state, 0, &(DumpStart){0}, error);
}

/* One that the header does not hold whole counts as none. */
static Screenshot screenshot_of(Bytes header) {
    const uint64_t width = word_at(header, 28), height = word_at(header, 32),
                   offset = word_at(header, 36);
    const bool is_sound = has_new_header(header) && width <= TARGET_MAX_SIDE && height &&
                          height <= TARGET_MAX_SIDE && word_at(header, 40) == 4 * width * height &&
                          offset + word_at(header, 40) <= word_at(header, 4);
    return is_sound ? (Screenshot){8 + offset, (int)width, (int)height} : (Screenshot){0};
}

bool dump_read_start(SpoolReader *file, DumpStart *start, Error *error) {
    const Bytes header = spool_read(file, 0, 8 + NEW_HEADER_BYTES);
    const bool is_new = has_new_header(header);
    const size_t state = is_new ? 8 + (size_t)word_at(header, 4) : 8,
                 size = word_at(header, is_new ? 12 : 4);
    *start = (DumpStart){.screenshot = screenshot_of(header),
                         .packets = state + size + PRIVILEGED_BYTES};
    if (is_new && header.size >= 8 && word_at(header, 4) < NEW_HEADER_BYTES)
        return FAIL(error, ERROR_INVALID, "offset 4: the header's size is %u; expected %d or more",
                    word_at(header, 4), NEW_HEADER_BYTES);
    const Bytes privileged = spool_read(file, state + size, PRIVILEGED_BYTES);
    if (privileged.size < PRIVILEGED_BYTES)
        return FAIL(
            error, ERROR_INVALID,
            "offset %zu: the dump ends before its first packet, which its header puts at %zu",
            file->spool->size, start->packets);
    memcpy(start->privileged, privileged.data, PRIVILEGED_BYTES);
    start->state.registers[PRMODECONT] =
        1; /* as at power-on, which a state of no bytes stands for */
    return size == 0 ||
           read_state(spool_read(file, state, size < MOST_STATE_READ ? size : MOST_STATE_READ),
                      state, start, error);
}

bool dump_read_packet(SpoolReader *file, size_t *at, Packet *packet, Error *error) {
    static const size_t heads[] = {
        [PACKET_TRANSFER] = 6, [PACKET_VSYNC] = 2, [PACKET_READ_FIFO] = 5, [PACKET_REGISTERS] = 1};
    const Bytes head = spool_read(file, *at, heads[PACKET_TRANSFER]);
    const uint8_t kind = head.data[0];
    if (kind > PACKET_REGISTERS)
        return FAIL(error, ERROR_INVALID, "offset %zu: the packet's type is %d; expected 0 to 3",
                    *at, kind);
    const size_t size = kind == PACKET_REGISTERS  ? PRIVILEGED_BYTES
                        : kind == PACKET_TRANSFER ? word_at(head, 2)
                                                  : 0;
    *packet =
        (Packet){PACKET_CUT_SHORT, kind == PACKET_TRANSFER && head.size > 1 ? head.data[1] : 0};
    if (packet->path >= GIF_PATHS)
        return FAIL(error, ERROR_INVALID, "offset %zu: the packet's path is %d; expected 0 to 3",
                    *at + 1, packet->path);
    if (size % QUADWORD)
        return FAIL(error, ERROR_INVALID,
                    "offset %zu: the packet has %zu bytes, which is not whole quadwords", *at + 2,
                    size);
    if (!spool_reaches(file->spool, *at + heads[kind] + size))
        return true;
    if (size > LIMIT_DUMP_STEP_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "offset %zu: the packet is over the limit of %zu MiB",
                    *at, LIMIT_DUMP_STEP_BYTES / MIB);
    packet->data = spool_read(file, *at + heads[kind], size);
    if (packet->data.size == size) {
        packet->kind = kind;
        *at += heads[kind] + size;
    }
    return true;
}
