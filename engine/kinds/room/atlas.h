/* A texture that has each tile word of a painting once, coloured and flipped. */
#pragma once

#include "engine/kinds/room/painting.h"
#include "engine/kinds/room/tiles.h"
#include "render/image/image.h"

enum { ATLAS_COLUMNS = 32 };

typedef struct {
    uint16_t slot;        /* counting across the texture, and then down */
    bool is_animated : 1; /* the frames are in the slots from this one on */
    bool is_clear : 1;    /* no pixel is opaque, in any frame */
    bool has_gaps : 1;    /* some pixel is not */
    bool is_used : 1;
} AtlasPlace;

typedef struct {
    const Image *image;
    AtlasPlace places[1 << 15];
} Atlas;

static inline size_t atlas_key(int word) {
    return (size_t)((word & (WORD_PRIORITY - 1)) | (word >> 1 & ~(WORD_PRIORITY - 1)));
}

/* Fills a zeroed atlas, and returns its image for the caller to own; NULL if memory ran out.
 * Unless `widens`, a channel's low three bits are 0, so that blending is in five bits. */
Image *atlas_make(Atlas *atlas, const Painting *painting, const Tiles *tiles, bool widens);
