/* The GS's 4 MiB of local memory, and where each pixel of a buffer lies in it.
 *
 * It is kept as an image of words, with one more row for the palette's 16-bit slots, a word each.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MEMORY_WORDS = 1 << 20,
    MEMORY_WIDTH = 1024,
    MEMORY_HEIGHT = MEMORY_WORDS / MEMORY_WIDTH + 1,
    MEMORY_PAGES = 512,
    PAGE_BLOCKS = 32,
    BLOCK_WORDS = 64,
    PAGE_WORDS = PAGE_BLOCKS * BLOCK_WORDS,
    PALETTE_SLOTS = 512,
    MEMORY_SIDE = 2048, /* a buffer's coordinates wrap here */
};

/* The GS's own numbers. */
typedef enum {
    PSM_CT32 = 0x00,
    PSM_CT24 = 0x01,
    PSM_CT16 = 0x02,
    PSM_CT16S = 0x0a,
    PSM_T8 = 0x13,
    PSM_T4 = 0x14,
    PSM_T8H = 0x1b,
    PSM_T4HL = 0x24,
    PSM_T4HH = 0x2c,
    PSM_Z32 = 0x30,
    PSM_Z24 = 0x31,
    PSM_Z16 = 0x32,
    PSM_Z16S = 0x3a,
} Psm;

/* A buffer. Every field is a word, as the shaders take it as it is. */
typedef struct {
    Psm psm;
    uint32_t base, width; /* in blocks; in 64 pixels */
    uint32_t bits;        /* that a pixel has */
    uint32_t stored_bits; /* that it takes up: 32, 16, 8 or 4 */
    uint32_t shift;       /* of its bits, within those */
} Layout;

/* A number that is no format counts as CT32. */
Layout layout_of(uint32_t psm, uint32_t base, uint32_t width);

static inline bool psm_is_z(uint32_t psm) {
    return (psm & PSM_Z32) == PSM_Z32;
}

static inline bool layout_is_indexed(const Layout *layout) {
    return layout->bits <= 8;
}

/* Games keep other things in the top byte of a 24-bit buffer, so the two are told apart. */
typedef enum { LOW_BYTES, TOP_BYTE, BYTE_PARTS } BytePart;

static inline bool layout_has_part(const Layout *layout, BytePart part) {
    return part == LOW_BYTES ? layout->shift == 0 : layout->bits != 24;
}

static inline uint32_t layout_mask(const Layout *layout) {
    return UINT32_MAX >> (32 - layout->bits);
}

static inline int layout_page_width_log(const Layout *layout) {
    return layout->stored_bits >= 16 ? 6 : 7;
}

static inline int layout_page_height_log(const Layout *layout) {
    return layout->stored_bits == 32 ? 5 : layout->stored_bits == 4 ? 7 : 6;
}

static inline int layout_page_width(const Layout *layout) {
    return 1 << layout_page_width_log(layout);
}

static inline int layout_page_height(const Layout *layout) {
    return 1 << layout_page_height_log(layout);
}

static inline int layout_pages_across(const Layout *layout) {
    return (int)(layout->stored_bits >= 16 ? layout->width : layout->width / 2);
}

/* A column is 16 words, and a block is four columns, one above the other. */
static inline int column_width(uint32_t stored_bits) {
    return stored_bits == 32 ? 8 : stored_bits == 4 ? 32 : 16;
}

static inline int column_height(uint32_t stored_bits) {
    return stored_bits >= 16 ? 2 : 4;
}

/* Bit n of a coordinate, moved to bit `to`. */
static inline uint32_t moved_bit(int coordinate, int n, int to) {
    return ((uint32_t)coordinate >> n & 1) << to;
}

/* A pixel's block, from the buffer's base, is the sum of these two. */
static inline uint32_t layout_block_across(const Layout *layout, int x) {
    x &= MEMORY_SIDE - 1;
    const uint32_t page = (uint32_t)(x >> layout_page_width_log(layout)) * PAGE_BLOCKS;
    if (layout->stored_bits == 32)
        return page | moved_bit(x, 5, 4) | moved_bit(x, 4, 2) | moved_bit(x, 3, 0);
    if (layout->stored_bits == 8)
        return page | moved_bit(x, 6, 4) | moved_bit(x, 5, 2) | moved_bit(x, 4, 0);
    if (layout->stored_bits == 4)
        return page | moved_bit(x, 6, 3) | moved_bit(x, 5, 1);
    return page | moved_bit(x, 5, layout->psm & 8 ? 4 : 3) | moved_bit(x, 4, 1);
}

static inline uint32_t layout_block_down(const Layout *layout, int y) {
    y &= MEMORY_SIDE - 1;
    const uint32_t page =
        (uint32_t)((y >> layout_page_height_log(layout)) * layout_pages_across(layout)) *
        PAGE_BLOCKS;
    if (layout->stored_bits == 32)
        return page | moved_bit(y, 4, 3) | moved_bit(y, 3, 1);
    if (layout->stored_bits == 8)
        return page | moved_bit(y, 5, 3) | moved_bit(y, 4, 1);
    if (layout->stored_bits == 4)
        return page | moved_bit(y, 6, 4) | moved_bit(y, 5, 2) | moved_bit(y, 4, 0);
    if (layout->psm & 8)
        return page | moved_bit(y, 4, 3) | moved_bit(y, 5, 2) | moved_bit(y, 3, 0);
    return page | moved_bit(y, 5, 4) | moved_bit(y, 4, 2) | moved_bit(y, 3, 0);
}

/* A pixel's block from the buffer's base, its word in that, and its first bit in the word. */
typedef struct {
    uint32_t block, word, place;
} PixelOffset;

PixelOffset layout_offset(const Layout *layout, int x, int y);

/* The first word of a block, which is given from the base. */
static inline uint32_t layout_block_start(const Layout *layout, uint32_t block) {
    block = (layout->base + block) % (MEMORY_PAGES * PAGE_BLOCKS);
    return (psm_is_z(layout->psm) ? block ^ 24 : block) * BLOCK_WORDS;
}

static inline uint32_t layout_word(const Layout *layout, int x, int y) {
    const PixelOffset at = layout_offset(layout, x, y);
    return layout_block_start(layout, at.block) + at.word;
}

/* The bits of that word that the pixel has. */
static inline uint32_t layout_word_mask(const Layout *layout, int x, int y) {
    return layout_mask(layout) << (layout_offset(layout, x, y).place + layout->shift);
}

uint32_t memory_read(const uint32_t *memory, const Layout *layout, int x, int y);
/* The pixel keeps its bits that are set in `keep`. */
void memory_write(uint32_t *memory, const Layout *layout, int x, int y, uint32_t value,
                  uint32_t keep);
