/* GIF tags, and the three forms of the data that follows them. */
#include "engine/gs/gs.h"

enum { PACKED, REGLIST, IMAGE };
enum { ADDRESS_AND_DATA = 0xe, NO_REGISTER = 0xf, OLD_PATH_1 = 0 };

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
        gs_write(gs, bit_of(high, 47) ? XYZF3 : descriptor,
                 xy | (uint64_t)bits_of(high, 4, 27) << 32 | (uint64_t)bits_of(high, 36, 43) << 56);
        break;
    case XYZ2:
    case XYZ3:
        gs_write(gs, bit_of(high, 47) ? XYZ3 : descriptor, xy | high << 32);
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

/* A vertex loop sets each of a vertex's registers at most once, ST before RGBAQ, and then kicks. */
static void study_loop(VertexLoop *loop, uint64_t descriptors, uint32_t length) {
    *loop = (VertexLoop){descriptors, length, true};
    memset(loop->places, -1, sizeof loop->places);
    int8_t *places = loop->places;
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t d = descriptors >> 4 * i & 15;
        if (d == NO_REGISTER)
            continue;
        loop->is_vertex &= ((d >= RGBAQ && d <= XYZ2) || d == FOG) && places[d] < 0 &&
                           places[XYZF2] < 0 && places[XYZ2] < 0 && (d != ST || places[RGBAQ] < 0);
        places[d] = (int8_t)i;
    }
    loop->is_vertex &= places[XYZF2] >= 0 || places[XYZ2] >= 0;
}

/* One part of each vertex: in the loop, or else in a quadword that stands still. */
typedef struct {
    const uint8_t *at;
    size_t stride;
} Part;

static Part part_of(const VertexLoop *loop, int descriptor, const uint8_t *data,
                    const void *otherwise) {
    const int8_t place = loop->places[descriptor];
    return place < 0 ? (Part){otherwise, 0}
                     : (Part){data + (ptrdiff_t)place * QUADWORD, (size_t)loop->length * QUADWORD};
}

/* What write_packed does for each quadword of `count` vertex loops, with no branch on a descriptor.
 */
static void kick_vertices(Gs *gs, const uint8_t *data, size_t count) {
    const VertexLoop *loop = &gs->loop;
    uint64_t *r = gs->state.registers;
    const bool has_f = loop->places[XYZF2] >= 0, has_color = loop->places[RGBAQ] >= 0;
    const uint32_t c = (uint32_t)r[RGBAQ],
                   colors[4] = {c & 255, c >> 8 & 255, c >> 16 & 255, c >> 24};
    const uint64_t sts[2] = {r[ST], gs->state.q_latch},
                   uvs = bits_of(r[UV], 0, 15) | (uint64_t)bits_of(r[UV], 16, 31) << 32,
                   fogs[2] = {0, r[FOG] >> 56 << 36};
    const uint32_t kept_q = has_color ? 0 : (uint32_t)(r[RGBAQ] >> 32),
                   q_mask = has_color ? UINT32_MAX : 0;
    const Part color = part_of(loop, RGBAQ, data, colors), st = part_of(loop, ST, data, sts),
               uv = part_of(loop, UV, data, &uvs),
               fog = part_of(loop, has_f ? XYZF2 : FOG, data, fogs),
               xyz = part_of(loop, has_f ? XYZF2 : XYZ2, data, NULL);
    const int z_shift = has_f ? 4 : 0;
    const uint32_t z_mask = has_f ? 0xffffff : UINT32_MAX;
    GsVertex *v = NULL;
    for (size_t i = 0; i < count; i++) {
        /* The queue repeats itself every six vertices, and holds only the last two and a fan's
         * first. */
        if (gs->skims && gs->is_drawing && i > 2 && count - i > 8) {
            gs_count_vertices(gs, (count - i - 3) / 6 * 6);
            i += (count - i - 3) / 6 * 6;
        }
        const uint64_t xy = read_64(xyz.at + i * xyz.stride),
                       zf = read_64(xyz.at + i * xyz.stride + 8),
                       texel = read_64(uv.at + i * uv.stride);
        const uint64_t channels = (read_64(color.at + i * color.stride) & 0xff000000ff) |
                                  (read_64(color.at + i * color.stride + 8) & 0xff000000ff) << 16;
        v = gs_kick(gs, !bit_of(zf, 47));
        v->xy = (uint32_t)(xy & 0xffff) | (uint32_t)(xy >> 32) << 16;
        v->z = (uint32_t)(zf >> z_shift) & z_mask;
        v->color = (uint32_t)(channels | channels >> 24);
        v->uv = (uint32_t)(texel & 0xffff) | (uint32_t)(texel >> 32) << 16;
        memcpy(&v->s, st.at + i * st.stride, sizeof(uint64_t));
        v->q = ((uint32_t)read_64(st.at + i * st.stride + 8) & q_mask) | kept_q;
        v->fog = (uint16_t)bits_of(read_64(fog.at + i * fog.stride + 8), 36, 43);
    }
    if (!v)
        return;
    gs->state.q_latch = (uint32_t)read_64(st.at + (count - 1) * st.stride + 8);
    r[RGBAQ] = v->color | (uint64_t)v->q << 32;
    r[ST] = v->s | (uint64_t)v->t << 32;
    r[UV] = v->uv;
    r[FOG] = (uint64_t)v->fog << 56;
}

/* Each takes some of the `count` quadwords at `at`, within the path's tag, and returns how many. */
static size_t feed_packed(Gs *gs, GifPath *path, const uint8_t *at, size_t count) {
    const uint32_t length = (bits_of(path->tag, 60, 63) + 15) % 16 + 1;
    const size_t whole = length == 1 ? count : count / length,
                 loops = whole < path->loops_left ? whole : path->loops_left;
    if (length == 1 && path->descriptors % 16 == ADDRESS_AND_DATA) {
        for (const uint8_t *end = at + loops * QUADWORD; at < end; at += QUADWORD)
            gs_write(gs, at[8] & 127, read_64(at));
        path->loops_left -= (uint32_t)loops;
        return loops;
    }
    if (gs->loop.descriptors != path->descriptors || gs->loop.length != length)
        study_loop(&gs->loop, path->descriptors, length);
    if (gs->loop.is_vertex && path->next == 0 && loops > 0) {
        kick_vertices(gs, at, loops);
        path->loops_left -= (uint32_t)loops;
        return loops * length;
    }
    size_t done = 0;
    do {
        write_packed(gs, take_descriptor(path), read_64(at + done * QUADWORD),
                     read_64(at + done * QUADWORD + 8));
    } while (++done < count && path->next != 0);
    return done;
}

static size_t feed_list(Gs *gs, GifPath *path, const uint8_t *at, size_t count) {
    size_t halves = 0;
    for (; halves < 2 * count && path->loops_left; halves++)
        gs_write(gs, take_descriptor(path), read_64(at + 8 * halves));
    return (halves + 1) / 2;
}

static size_t feed_image(Gs *gs, GifPath *path, const uint8_t *at, size_t count) {
    count = count < path->loops_left ? count : path->loops_left;
    gs_receive(gs, (Bytes){at, count * QUADWORD});
    path->loops_left -= (uint32_t)count;
    return count;
}

void gif_feed(Gs *gs, int number, Bytes data) {
    GifPath *path = &gs->state.paths[number];
    for (size_t done = 0, count = data.size / QUADWORD; done < count;) {
        const uint8_t *at = data.data + done * QUADWORD;
        const uint32_t form = bits_of(path->tag, 58, 59);
        if (path->loops_left == 0) {
            begin_tag(gs, path, read_64(at), read_64(at + 8));
            done++;
        } else {
            done += (form == PACKED    ? feed_packed
                     : form == REGLIST ? feed_list
                                       : feed_image)(gs, path, at, count - done);
        }
        if (number == OLD_PATH_1 && path->loops_left == 0 && bit_of(path->tag, 15))
            break;
    }
    if (number == OLD_PATH_1)
        path->loops_left = 0;
}
