#include "render/gs/local_memory.h"

#include "render/support/memory.h"

Layout layout_of(uint32_t psm, uint32_t base, uint32_t width) {
    static const struct {
        uint8_t psm, bits, stored_bits, shift;
    } formats[] = {
        {PSM_CT32, 32, 32},    {PSM_CT24, 24, 32}, {PSM_CT16, 16, 16},   {PSM_CT16S, 16, 16},
        {PSM_T8, 8, 8},        {PSM_T4, 4, 4},     {PSM_T8H, 8, 32, 24}, {PSM_T4HL, 4, 32, 24},
        {PSM_T4HH, 4, 32, 28}, {PSM_Z32, 32, 32},  {PSM_Z24, 24, 32},    {PSM_Z16, 16, 16},
        {PSM_Z16S, 16, 16},
    };
    size_t i = COUNT_OF(formats) - 1;
    while (i > 0 && formats[i].psm != psm)
        i--;
    return (Layout){formats[i].psm,  base, width, formats[i].bits, formats[i].stored_bits,
                    formats[i].shift};
}

/* Bit n of a coordinate, moved to bit `to`. */
static inline uint32_t bit(int coordinate, int n, int to) {
    return ((uint32_t)coordinate >> n & 1) << to;
}

static uint32_t block_in_page(const Layout *layout, int x, int y) {
    if (layout->stored_bits == 32)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(x, 4, 2) | bit(y, 3, 1) | bit(x, 3, 0);
    if (layout->stored_bits == 8)
        return bit(x, 6, 4) | bit(y, 5, 3) | bit(x, 5, 2) | bit(y, 4, 1) | bit(x, 4, 0);
    if (layout->stored_bits == 4)
        return bit(y, 6, 4) | bit(x, 6, 3) | bit(y, 5, 2) | bit(x, 5, 1) | bit(y, 4, 0);
    if (layout->psm & 8)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(y, 5, 2) | bit(x, 4, 1) | bit(y, 3, 0);
    return bit(y, 5, 4) | bit(x, 5, 3) | bit(y, 4, 2) | bit(x, 4, 1) | bit(y, 3, 0);
}

PixelOffset layout_offset(const Layout *layout, int x, int y) {
    x &= MEMORY_SIDE - 1;
    y &= MEMORY_SIDE - 1;
    int page = y / layout_page_height(layout) * layout_pages_across(layout) +
               x / layout_page_width(layout);
    PixelOffset at = {(uint32_t)page * PAGE_BLOCKS + block_in_page(layout, x, y),
                      bit(x, 1, 2) | bit(y, 0, 1) | bit(x, 0, 0)};
    if (layout->stored_bits >= 16) {
        at.word |= bit(y, 2, 5) | bit(y, 1, 4) | bit(x, 2, 3);
        at.place = layout->stored_bits == 16 ? bit(x, 3, 4) : 0;
    } else {
        at.word |= bit(y, 3, 5) | bit(y, 2, 4) | (bit(x, 2, 3) ^ bit(y, 1, 3) ^ bit(y, 2, 3));
        at.place = layout->stored_bits == 8 ? bit(x, 3, 4) | bit(y, 1, 3)
                                            : bit(x, 4, 4) | bit(x, 3, 3) | bit(y, 1, 2);
    }
    return at;
}

uint32_t memory_read(const uint32_t *memory, const Layout *layout, int x, int y) {
    PixelOffset at = layout_offset(layout, x, y);
    return memory[layout_block_start(layout, at.block) + at.word] >> (at.place + layout->shift) &
           layout_mask(layout);
}

void memory_write(uint32_t *memory, const Layout *layout, int x, int y, uint32_t value,
                  uint32_t keep) {
    PixelOffset at = layout_offset(layout, x, y);
    uint32_t *word = &memory[layout_block_start(layout, at.block) + at.word],
             shift = at.place + layout->shift;
    uint32_t mask = (layout_mask(layout) & ~keep) << shift;
    *word = (*word & ~mask) | (value << shift & mask);
}
