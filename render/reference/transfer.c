#include "render/reference/transfer.h"

static uint32_t look_up(const Transfer *t, const uint32_t *slots, uint32_t index) {
    if (t->palette.is_16_bit)
        return texel_from_16((uint16_t)slots[(16 * t->palette.offset + index) % PALETTE_SLOTS],
                             t->alpha);
    uint32_t entry = 16 * (t->palette.offset & 15) | index;
    return slots[entry] | slots[entry + 256] << 16;
}

uint32_t transfer_color(const Transfer *t, const uint32_t *memory, uint32_t bits) {
    if (!t->as_color || t->layout.bits == 32)
        return bits;
    if (t->layout.bits == 24)
        return texel_from_24(bits, t->alpha);
    return t->layout.bits == 16 ? texel_from_16((uint16_t)bits, t->alpha)
                                : look_up(t, memory + MEMORY_WORDS, bits);
}

static uint32_t bits_of(const Transfer *t, uint32_t word) {
    if (!t->as_color || t->layout.bits != 16)
        return word;
    return (word >> 3 & 0x1f) | (word >> 6 & 0x3e0) | (word >> 9 & 0x7c00) | (word >> 16 & 0x8000);
}

/* A square palette has bits 3 and 4 of the index swapped. */
static void load_entry(const Transfer *t, uint32_t *memory, int i) {
    int x = t->palette_is_row ? t->x + i : (i & 7) | (i >> 1 & 8);
    int y = t->palette_is_row ? t->y : (i >> 3 & 1) | (i >> 4 & 14);
    uint32_t entry = memory_read(memory, &t->layout, x, y), *slots = memory + MEMORY_WORDS;
    uint32_t place =
        (uint32_t)i + (t->palette.is_16_bit || t->palette_size == 16 ? 16 * t->palette.offset : 0);
    if (t->palette.is_16_bit) {
        slots[place % PALETTE_SLOTS] = entry;
    } else {
        slots[place % 256] = entry & 0xffff;
        slots[place % 256 + 256] = entry >> 16;
    }
}

static void move_pixel(const HostPass *pass, const Transfer *t, int x, int y) {
    uint32_t *memory = pass->memory->pixels;
    if (t->kind == TRANSFER_PALETTE) {
        load_entry(t, memory, x);
    } else if (t->kind == TRANSFER_UPLOAD) {
        size_t place = transfer_stream_place(t, x, y);
        uint32_t bits;
        memcpy(&bits, pass->list->stream.items + place / 2, sizeof bits);
        memory_write(memory, &t->layout, x, y, bits >> 4 * (place % 2), 0);
    } else if (t->kind == TRANSFER_READ || t->kind == TRANSFER_MERGE) {
        uint32_t color = transfer_color(t, memory, memory_read(memory, &t->layout, x, y));
        uint32_t *word = transfer_word(t, pass->color, x, y);
        *word = t->kind == TRANSFER_MERGE ? transfer_merge(t, color, *word) : color;
    } else {
        uint32_t word = *transfer_word(t, pass->color, x, y);
        if (t->kind == TRANSFER_WRITE ||
            word != *transfer_word(t, pass->surfaces[t->original], x, y))
            memory_write(memory, &t->layout, x, y, bits_of(t, word), t->keep);
    }
}

void transfer_plainly(const HostPass *pass, Rect area) {
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            move_pixel(pass, &pass->pass->transfer, x, y);
}
