/* Transfers, a pixel at a time. */
#pragma once

#include "render/list/host_canvas.h"

/* Does the part of the pass's transfer that lies in `area`. */
void transfer_plainly(const HostPass *pass, Rect area);

/* The colour that a read gives for a pixel's bits. */
uint32_t transfer_color(const Transfer *t, const uint32_t *memory, uint32_t bits);

static inline uint32_t transfer_merge(const Transfer *t, uint32_t front, uint32_t back) {
    uint32_t weight = t->weight == MERGE_BY_PIXEL ? 2 * (front >> 24) : t->weight,
             out = front & 0xff000000;
    weight = weight < 255 ? weight : 255;
    for (int shift = 0; shift < 24; shift += 8)
        out |=
            (weight * (front >> shift & 255) + (255 - weight) * (back >> shift & 255) + 127) / 255
            << shift;
    return (out & ~t->keep) | (back & t->keep);
}

/* The word of the pass's surface, or of one like it, for a pixel of the area. */
static inline uint32_t *transfer_word(const Transfer *t, const Image *surface, int x, int y) {
    return surface->pixels + surface->offsets[t->level] +
           (ptrdiff_t)(t->y + y - t->area.y0) * image_level_side(surface->width, t->level) + t->x +
           x - t->area.x0;
}

/* Where a pixel of the area is in the stream, in half bytes. */
static inline size_t transfer_stream_place(const Transfer *t, int x, int y) {
    return t->first + (size_t)(y - t->area.y0) * t->pitch +
           (size_t)(x - t->area.x0) * t->layout.bits / 4;
}
