#include "render/gs/local_memory.h"

#include "render/support/memory.h"

Layout layout_of(uint32_t psm, uint32_t base, uint32_t width) {
    static const struct {
        uint8_t bits, stored_bits, shift;
    } formats[PSM_Z16S + 1] = {
        [PSM_CT32] = {32, 32},   [PSM_CT24] = {24, 32},    [PSM_CT16] = {16, 16},
        [PSM_CT16S] = {16, 16},  [PSM_T8] = {8, 8},        [PSM_T4] = {4, 4},
        [PSM_T8H] = {8, 32, 24}, [PSM_T4HL] = {4, 32, 24}, [PSM_T4HH] = {4, 32, 28},
        [PSM_Z32] = {32, 32},    [PSM_Z24] = {24, 32},     [PSM_Z16] = {16, 16},
        [PSM_Z16S] = {16, 16},
    };
    psm = psm < COUNT_OF(formats) && formats[psm].bits ? psm : PSM_CT32;
    return (Layout){
        psm, base, width, formats[psm].bits, formats[psm].stored_bits, formats[psm].shift};
}

PixelOffset layout_offset(const Layout *layout, int x, int y) {
    PixelOffset at = {layout_block_across(layout, x) + layout_block_down(layout, y),
                      moved_bit(x, 1, 2) | moved_bit(y, 0, 1) | moved_bit(x, 0, 0)};
    if (layout->stored_bits >= 16) {
        at.word |= moved_bit(y, 2, 5) | moved_bit(y, 1, 4) | moved_bit(x, 2, 3);
        at.place = layout->stored_bits == 16 ? moved_bit(x, 3, 4) : 0;
    } else {
        at.word |= moved_bit(y, 3, 5) | moved_bit(y, 2, 4) |
                   (moved_bit(x, 2, 3) ^ moved_bit(y, 1, 3) ^ moved_bit(y, 2, 3));
        at.place = layout->stored_bits == 8
                       ? moved_bit(x, 3, 4) | moved_bit(y, 1, 3)
                       : moved_bit(x, 4, 4) | moved_bit(x, 3, 3) | moved_bit(y, 1, 2);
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
