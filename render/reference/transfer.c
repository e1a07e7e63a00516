#include "render/reference/transfer.h"

static uint32_t color_of(const Transfer *t, uint32_t bits) {
    if (!t->as_color || t->layout.bits == 32)
        return bits;
    return t->layout.bits == 24 ? texel_from_24(bits, t->alpha)
                                : texel_from_16((uint16_t)bits, t->alpha);
}

static uint32_t merged(const Transfer *t, uint32_t front, uint32_t back) {
    uint32_t weight = t->weight == MERGE_BY_PIXEL ? 2 * (front >> 24) : t->weight,
             out = front & 0xff000000;
    weight = weight < 255 ? weight : 255;
    for (int shift = 0; shift < 24; shift += 8)
        out |=
            (weight * (front >> shift & 255) + (255 - weight) * (back >> shift & 255) + 127) / 255
            << shift;
    return (out & ~t->keep) | (back & t->keep);
}

/* A square palette has bits 3 and 4 of the index swapped. */
static uint32_t read_entry(const Transfer *t, const uint32_t *memory, int i) {
    int x = t->palette_is_row ? t->x + i : (i & 7) | (i >> 1 & 8);
    int y = t->palette_is_row ? t->y : (i >> 3 & 1) | (i >> 4 & 14);
    return memory_read(memory, &t->layout, x, y);
}

static void load_entry(const Transfer *t, uint32_t *memory, int i) {
    uint32_t entry = read_entry(t, memory, i), *slots = memory + MEMORY_WORDS;
    uint32_t place =
        (uint32_t)i + (t->palette.is_16_bit || t->palette_size == 16 ? 16 * t->palette.offset : 0);
    if (t->palette.is_16_bit) {
        slots[place % PALETTE_SLOTS] = entry;
    } else {
        slots[place % 256] = entry & 0xffff;
        slots[place % 256 + 256] = entry >> 16;
    }
}

static uint32_t look_up(const Transfer *t, const uint32_t *slots, int index) {
    const uint32_t slot = palette_slot(t->palette, (uint32_t)index);
    return t->palette.is_16_bit ? texel_from_16((uint16_t)slots[slot], t->alpha)
                                : slots[slot] | slots[slot + 256] << 16;
}

static void move_pixel(const HostTransfer *ends, int x, int y) {
    const Transfer *t = ends->transfer;
    const size_t place = transfer_place(t, x, y);
    uint32_t *memory = ends->memory, *words = ends->linear, bits;
    uint8_t *bytes = ends->linear;
    switch (t->kind) {
    case TRANSFER_UPLOAD:
        memcpy(&bits, bytes + place / 2, sizeof bits);
        memory_write(memory, &t->layout, x, y, bits >> 4 * (place % 2), 0);
        break;
    case TRANSFER_WRITE:
        memory_write(memory, &t->layout, x, y, words[place], t->keep);
        break;
    case TRANSFER_READ:
        words[place] = color_of(t, memory_read(memory, &t->layout, x, y));
        break;
    case TRANSFER_INDICES:
        bytes[place] = (uint8_t)memory_read(memory, &t->layout, x, y);
        break;
    case TRANSFER_MERGE:
        words[place] = merged(t, color_of(t, memory_read(memory, &t->layout, x, y)), words[place]);
        break;
    case TRANSFER_PALETTE:
        load_entry(t, memory, x);
        break;
    case TRANSFER_ENTRIES:
        words[place] = color_of(t, read_entry(t, memory, x));
        break;
    case TRANSFER_COLORS:
        words[place] = look_up(t, memory + MEMORY_WORDS, x);
        break;
    case TRANSFER_NONE:
        break;
    }
}

void transfer_plainly(const HostTransfer *ends, Rect area) {
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            move_pixel(ends, x, y);
}
