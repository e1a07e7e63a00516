/* A pass that moves pixels to or from local memory, so that draws only ever see linear surfaces.
 *
 * Every field is a word, as the shaders take it as it is. In a transfer that writes memory no two
 * pixels share an address, so a back end may move them in any order. */
#pragma once

#include "render/gs/formats.h"
#include "render/gs/local_memory.h"

typedef enum {
    TRANSFER_NONE,
    TRANSFER_UPLOAD,  /* from the list's stream to memory */
    TRANSFER_READ,    /* from memory to the pass's colour surface */
    TRANSFER_WRITE,   /* from that surface to memory */
    TRANSFER_CHANGES, /* likewise, but only where it differs from the surface `original` */
    TRANSFER_MERGE,   /* from memory over that surface, as the display's first circuit goes */
    TRANSFER_PALETTE, /* from memory to the palette; the area's columns are the entries */
} TransferKind;

typedef struct {
    Flag is_16_bit;
    uint32_t offset; /* CSA, in 16 entries */
} PaletteUse;

enum { MERGE_BY_PIXEL = 256 };

typedef struct {
    TransferKind kind;
    Layout layout;
    Rect area;    /* in the buffer */
    int32_t x, y; /* where its corner is on the surface; or where a row of palette entries starts */
    int32_t level;
    /* Without `as_color`, a surface's words are the pixels' bits. */
    Flag as_color;
    AlphaExpansion alpha;
    PaletteUse palette;
    Flag palette_is_row;   /* CSM2 */
    uint32_t palette_size; /* 16 or 256 */
    uint32_t keep;         /* bits of memory's pixels, or in a merge of the surface's, that stay */
    uint32_t weight;       /* in a merge: up to 255, or MERGE_BY_PIXEL */
    uint32_t original;
    uint32_t first, pitch; /* in the stream, in half bytes: the area's corner, and a row's length */
} Transfer;

static inline bool transfer_has_surface(const Transfer *t) {
    return t->kind != TRANSFER_UPLOAD && t->kind != TRANSFER_PALETTE;
}
