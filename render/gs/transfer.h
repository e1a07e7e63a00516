/* Moving pixels between local memory and something linear: the list's stream, or a surface.
 *
 * Every field is a word, as the shaders take it as it is. In a transfer that writes memory no two
 * pixels share an address, so a back end may move them in any order. */
#pragma once

#include "render/gs/formats.h"
#include "render/gs/local_memory.h"

#include <stddef.h>

typedef enum {
    TRANSFER_NONE,
    TRANSFER_UPLOAD,  /* from the stream to memory */
    TRANSFER_WRITE,   /* from the surface to memory */
    TRANSFER_READ,    /* from memory to the surface */
    TRANSFER_INDICES, /* likewise, but a byte for each pixel; the area is whole columns */
    TRANSFER_MERGE,   /* from memory over the surface, as the display's first circuit goes */
    TRANSFER_PALETTE, /* from memory to the palette; the area's columns are the entries */
    TRANSFER_ENTRIES, /* the same entries, as colours to the surface instead */
    TRANSFER_COLORS,  /* from the palette to the surface; the area's columns are the indices */
} TransferKind;

typedef struct {
    Flag is_16_bit;
    uint32_t offset; /* CSA, in 16 entries */
    Flag is_spread;  /* a 4-bit index of 8 or more is 8 entries further on */
} PaletteUse;

enum { MERGE_BY_PIXEL = 256 };

typedef struct {
    TransferKind kind;
    Layout layout;
    Rect area; /* in the buffer */
    uint32_t surface;
    /* Where the area's corner is on the linear side, and how long a row is: in half bytes of the
     * stream, in bytes of indices, or else in words. */
    uint32_t first, pitch;
    /* Without `as_color`, a surface's words are the pixels' bits. */
    Flag as_color;
    AlphaExpansion alpha;
    uint32_t keep;   /* bits of memory's pixels, or in a merge of the surface's, that stay */
    uint32_t weight; /* in a merge: up to 255, or MERGE_BY_PIXEL */
    PaletteUse palette;
    uint32_t palette_size; /* 16 or 256 */
    Flag palette_is_row;   /* CSM2 */
    int32_t x, y;          /* where that row starts */
} Transfer;

static inline bool transfer_writes_memory(const Transfer *t) {
    return t->kind == TRANSFER_UPLOAD || t->kind == TRANSFER_WRITE;
}

static inline bool transfer_has_surface(const Transfer *t) {
    return t->kind >= TRANSFER_WRITE && t->kind != TRANSFER_PALETTE;
}

/* Where a pixel of the area is on the linear side. */
static inline size_t transfer_place(const Transfer *t, int x, int y) {
    return t->first + (size_t)(y - t->area.y0) * t->pitch +
           (size_t)(x - t->area.x0) * (t->kind == TRANSFER_UPLOAD ? t->layout.bits / 4 : 1);
}

/* The pixels of the buffer that hold what it moves. */
static inline Rect transfer_pixels(const Transfer *t) {
    const int entries = (int)t->palette_size;
    return t->kind != TRANSFER_PALETTE && t->kind != TRANSFER_ENTRIES ? t->area
           : t->palette_is_row ? (Rect){t->x, t->y, t->x + entries, t->y + 1}
           : entries == 16     ? (Rect){0, 0, 8, 2}
                               : (Rect){0, 0, 16, 16};
}

/* The slot that an index looks up: a 16-bit entry, or the low half of a 32-bit one. */
static inline uint32_t palette_slot(PaletteUse use, uint32_t index) {
    if (use.is_16_bit)
        return (16 * use.offset + index) % PALETTE_SLOTS;
    return ((16 * use.offset | index) + (use.is_spread ? index & 8 : 0)) % 256;
}
