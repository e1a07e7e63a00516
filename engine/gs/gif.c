/* GIF tags, and the three forms of the data that follows them. */
#include "engine/gs/gs.h"

enum { PACKED, REGLIST, IMAGE };
enum { ADDRESS_AND_DATA = 0xe, OLD_PATH_1 = 0 };

static uint64_t read_64(const uint8_t *at) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static void write_packed(Gs *gs, uint32_t descriptor, uint64_t low, uint64_t high) {
    uint64_t *registers = gs->state.registers, xy = bits_of(low, 0, 15) | bits_of(low, 32, 47)
                                                                              << 16;
    switch (descriptor) {
    case PRIM:
        gs_write(gs, PRIM, bits_of(low, 0, 10));
        break;
    case RGBAQ:
        registers[RGBAQ] =
            (uint64_t)gs->state.q_latch << 32 |
            rgba(int_of(low, 0, 7), int_of(low, 32, 39), int_of(high, 0, 7), int_of(high, 32, 39));
        break;
    case ST:
        registers[ST] = low;
        gs->state.q_latch = (uint32_t)high;
        break;
    case UV:
        registers[UV] = xy;
        break;
    case XYZF2:
    case XYZF3:
        registers[FOG] = (uint64_t)bits_of(high, 36, 43) << 56;
        gs_kick(gs, xy | (uint64_t)bits_of(high, 4, 27) << 32,
                descriptor == XYZF2 && !bit_of(high, 47));
        break;
    case XYZ2:
    case XYZ3:
        gs_kick(gs, xy | high << 32, descriptor == XYZ2 && !bit_of(high, 47));
        break;
    case FOG:
        registers[FOG] = (uint64_t)bits_of(high, 36, 43) << 56;
        break;
    case ADDRESS_AND_DATA:
        gs_write(gs, bits_of(high, 0, 6), low);
        break;
    default:
        gs_write(gs, descriptor, low);
    }
}

static uint32_t take_descriptor(GifPath *path) {
    uint32_t descriptor = path->descriptors >> 4 * path->next & 15;
    path->next = (path->next + 1) % 16;
    if (path->next == bits_of(path->tag, 60, 63)) {
        path->next = 0;
        path->loops_left--;
    }
    return descriptor;
}

static void begin_tag(Gs *gs, GifPath *path, uint64_t tag, uint64_t descriptors) {
    const uint32_t one = 0x3f800000;
    *path = (GifPath){tag, descriptors, bits_of(tag, 0, 14)};
    if (path->loops_left)
        gs->state.q_latch = one;
    if (path->loops_left && bit_of(tag, 46) && bits_of(tag, 58, 59) == PACKED)
        gs_write(gs, PRIM, bits_of(tag, 47, 57));
}

void gif_feed(Gs *gs, int number, Bytes data) {
    GifPath *path = &gs->state.paths[number];
    for (const uint8_t *at = data.data, *end = at + data.size; at < end; at += QUADWORD) {
        uint64_t low = read_64(at), high = read_64(at + 8);
        uint32_t form = bits_of(path->tag, 58, 59);
        if (path->loops_left == 0) {
            begin_tag(gs, path, low, high);
        } else if (form == PACKED) {
            write_packed(gs, take_descriptor(path), low, high);
        } else if (form == REGLIST) {
            gs_write(gs, take_descriptor(path), low);
            if (path->loops_left)
                gs_write(gs, take_descriptor(path), high);
        } else {
            size_t count = (size_t)(end - at) / QUADWORD;
            count = count < path->loops_left ? count : path->loops_left;
            gs_receive(gs, (Bytes){at, count * QUADWORD});
            path->loops_left -= (uint32_t)count;
            at += (count - 1) * QUADWORD;
        }
        if (number == OLD_PATH_1 && path->loops_left == 0 && bit_of(path->tag, 15))
            break;
    }
    if (number == OLD_PATH_1)
        path->loops_left = 0;
}
