/* Finding the tiles that a few primitives' boxes meet, with a primitive to a lane. */
#pragma once

#include "render/soft/kernel/triangles.h"

enum { FEW_VECTORS = BIN_FEW / LANES, VERTEX_WORDS = sizeof(Vertex) / sizeof(uint32_t) };

/* Where each corner's words start. The last vector is filled with copies of the first primitive. */
INLINE void find_places(const DrawList *list, const Draw *draw, uint32_t first, uint32_t count,
                        uint32_t places[BIN_FEW][3]) {
    uint32_t n = 0;
    if (draw->indexed && draw->prim == PRIM_TRIANGLES) {
        const uint32_t *indices = list->indices.items + draw->first + 3 * (size_t)first;
        for (; n + LANES <= count; n += LANES)
#pragma GCC unroll 3
            for (size_t i = 0; i < 3; i++)
                ((Ints *)places[n])[i] = load(indices + 3 * (size_t)n + i * LANES) * VERTEX_WORDS;
    }
    const CornerFinder finder = corner_finder(list, draw);
    for (; n < count; n++) {
        uint32_t corners[3];
        corners_by(&finder, first + n, corners);
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++)
            places[n][i] = corners[i] * VERTEX_WORDS;
    }
    for (; n % LANES; n++)
        memcpy(places[n], places[0], sizeof places[n]);
}

/* A column of tiles, and in the high half a row. A box that is empty ends before it starts. */
typedef struct {
    Ints first, last;
} TileBoxes;

INLINE TileBoxes find_tile_boxes(const uint32_t *words, const uint32_t *places, Rect clip,
                                 int margin) {
    Ints x[3], y[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const Ints pairs[2] = {load_pairs(words, places + i, 3),
                               load_pairs(words, places + 6 + i, 3)};
        x[i] = first_of_pairs(pairs), y[i] = second_of_pairs(pairs);
    }
    const int before = 15 - 16 * margin, after = 16 * margin - 1;
    const Ints x0 = max_ints((least_of_3(x[0], x[1], x[2]) + before) >> 4, splat(clip.x0)),
               y0 = max_ints((least_of_3(y[0], y[1], y[2]) + before) >> 4, splat(clip.y0)),
               x1 = min_ints((most_of_3(x[0], x[1], x[2]) + after) >> 4, splat(clip.x1 - 1)),
               y1 = min_ints((most_of_3(y[0], y[1], y[2]) + after) >> 4, splat(clip.y1 - 1));
    const Mask is_empty = is_negative((x1 - x0) | (y1 - y0));
    return (TileBoxes){
        choose(is_empty, splat(BIN_MOST_LINES * 0x10001),
               pair_of((Ints)((Words)x0 / TILE_WIDTH), (Ints)((Words)y0 / TILE_HEIGHT))),
        choose(is_empty, splat(0),
               pair_of((Ints)((Words)x1 / TILE_WIDTH), (Ints)((Words)y1 / TILE_HEIGHT)))};
}

/* The least of the low halves, and of the high ones. */
INLINE int32_t least_pair(Shorts v) {
#pragma GCC unroll 4
    for (int apart = LANES / 2; apart; apart /= 2)
        v = min_shorts(v, (Shorts)lanes_swapped((Ints)v, apart));
    return ((Ints)v)[0];
}

static void find_spread(const DrawList *list, const Draw *draw, uint32_t first, uint32_t count,
                        Rect clip, Spread *out) {
    _Alignas(Ints) uint32_t places[BIN_FEW][3];
    find_places(list, draw, first, count, places);
    const size_t vectors = (count + LANES - 1) / LANES;
    const uint64_t all = UINT64_MAX >> (BIN_FEW - count);
    TileBoxes boxes[FEW_VECTORS];
    Shorts least = (Shorts){0} + BIN_MOST_LINES, most = {0};
    out->sprawling = 0;
    for (size_t v = 0; v < vectors; v++) {
        boxes[v] = find_tile_boxes((const uint32_t *)list->vertices.items, places[v * LANES], clip,
                                   margin_of(draw));
        least = min_shorts(least, (Shorts)boxes[v].first);
        most = max_shorts(most, (Shorts)boxes[v].last);
        const Ints sides = (Ints)((Shorts)boxes[v].last - (Shorts)boxes[v].first);
        out->sprawling |= (uint64_t)sign_bits(1 - dot_pairs(sides & 0xffff, sides >> 16))
                          << v * LANES;
    }
    const int32_t starts = least_pair(least), ends = ~least_pair(~most);
    for (int axis = 0; axis < 2; axis++) {
        out->first[axis] = (int16_t)(starts >> 16 * axis);
        out->count[axis] = max_int(0, (int16_t)(ends >> 16 * axis) + 1 - out->first[axis]);
        for (int i = 0; i < out->count[axis]; i++) {
            const Shorts line = (Shorts){0} + (int16_t)(out->first[axis] + i);
            uint64_t outside = 0;
            for (size_t v = 0; v < vectors; v++) {
                const Ints room =
                    (Ints)((line - (Shorts)boxes[v].first) | ((Shorts)boxes[v].last - line));
                outside |= (uint64_t)sign_bits(axis ? room : room << 16) << v * LANES;
            }
            out->members[axis][i] = all & ~outside;
        }
    }
}
