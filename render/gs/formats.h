/* The GS's and the GameCube's storage formats, and the level-of-detail tables. */
#pragma once

#include "render/list/state.h"

#include <stdbool.h>

/* The bits of a colour word that a target of this format stores. */
static inline uint32_t color_bits(ColorFormat format) {
    return format == COLOR_16 ? 0x80f8f8f8 : UINT32_MAX;
}

/* What a depth buffer of this format compares and stores for `z`. */
uint32_t depth_encode(DepthFormat format, uint32_t z);
/* The least Z that is stored as `code`. */
uint32_t depth_decode(DepthFormat format, uint32_t code);

/* TEXA: the alpha that texels without one of their own are given. */
typedef struct {
    int ta0, ta1;
    Flag black_is_clear; /* AEM */
} AlphaExpansion;

uint32_t texel_from_24(uint32_t rgb, AlphaExpansion alpha);
uint32_t texel_from_16(uint16_t texel, AlphaExpansion alpha);

/* The 16 bits that are stored for a colour. */
static inline uint32_t color_to_16(uint32_t color) {
    return (color >> 3 & 0x1f) | (color >> 6 & 0x3e0) | (color >> 9 & 0x7c00) |
           (color >> 16 & 0x8000);
}

enum { LOD_TABLE_SIZE = 128, LOD_MAX_L = 3 };

/* 16 * 2^L * log2(1 + m / 128) as the console rounds it, by L and then m. */
typedef struct {
    _Alignas(4) uint8_t entries[LOD_MAX_L + 1][LOD_TABLE_SIZE];
} LodTables;

const LodTables *lod_tables(void);
