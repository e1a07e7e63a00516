/* Transfers, a column at a time. */
#pragma once

#include "render/soft/kernel/columns.h"
#include "render/soft/transfer.h"
#include "render/support/integer.h"

/* `place` is in half bytes. */
INLINE Eight from_stream(const uint8_t *stream, size_t place, uint32_t bits) {
    const uint8_t *at = stream + place / 2;
    const Eight lane = {0, 1, 2, 3, 4, 5, 6, 7};
    uint64_t next;
    memcpy(&next, at, sizeof next);
    if (bits == 4)
        return ((Eight){0} + (uint32_t)(next >> place % 2 * 4)) >> 4 * lane;
    if (bits == 8) {
        Eight halves = {(uint32_t)next, (uint32_t)(next >> 32)};
        return __builtin_shufflevector(halves, halves, 0, 0, 0, 0, 1, 1, 1, 1) >> 8 * (lane & 3);
    }
    if (bits == 32)
        return load_eight(at);
    uint32_t words[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        memcpy(&words[i], at + i * bits / 8, sizeof *words);
    return load_eight(words);
}

/* The division by 255 is exact for any sum that can arise. */
INLINE Eight merged(const Transfer *t, Eight front, Eight back) {
    typedef uint16_t Pairs __attribute__((vector_size(32)));
    const Eight doubled = (front >> 23 & 254) | (-(front >> 31) & 255);
    const Eight weight = t->weight == MERGE_BY_PIXEL ? doubled : (Eight){0} + t->weight;
    const Pairs a = (Pairs)(weight | weight << 16), b = 255 - a;
    const Pairs even = ((Pairs)front & 255) * a + ((Pairs)back & 255) * b + 128,
                odd = ((Pairs)front >> 8) * a + ((Pairs)back >> 8) * b + 128;
    const Eight mixed = (Eight)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xff00));
    return (((mixed & 0xffffff) | (front & 0xff000000)) & ~t->keep) | (back & t->keep);
}

INLINE void put_pixels(const Transfer *t, TransferKind kind, uint32_t bits, Eight v, void *linear,
                       size_t place) {
    if (kind == TRANSFER_INDICES) {
        typedef uint8_t Bytes32 __attribute__((vector_size(32)));
        const Sixteen bytes = __builtin_shufflevector((Bytes32)v, (Bytes32)v, 0, 4, 8, 12, 16, 20,
                                                      24, 28, -1, -1, -1, -1, -1, -1, -1, -1);
        memcpy((uint8_t *)linear + place, &bytes, 8);
        return;
    }
    uint32_t *words = (uint32_t *)linear + place;
    v = expand_colors(t->alpha, bits, v);
    store_eight(words, kind == TRANSFER_MERGE ? merged(t, v, load_eight(words)) : v);
}

INLINE Eight swap_halves(Eight v) {
    return __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
}

/* Any format. `bits` is the width of a pixel in the stream, or of one that is converted; otherwise
 * 32. */
INLINE void move_column(const Transfer *t, TransferKind kind, uint32_t bits, uint32_t *words,
                        bool y2, void *linear, size_t first) {
    const uint32_t stored = t->layout.stored_bits;
    const uint32_t mask = layout_mask(&t->layout) & ~(kind == TRANSFER_WRITE ? t->keep : 0);
    const bool writes = kind == TRANSFER_UPLOAD || kind == TRANSFER_WRITE;
    Eight rows[2];
    load_column(words, rows);
    const size_t parts = 64 / stored;
#pragma GCC unroll 16
    for (size_t i = 0; i < parts; i++) {
        const size_t place = i / 2, is_lower = stored <= 8 && place % 2,
                     down = i % 2 + 2 * is_lower;
        const size_t across = 8 * (stored <= 8 ? place / 2 : place), row = first + down * t->pitch;
        const uint32_t shift = (uint32_t)place * stored + t->layout.shift;
        const bool is_swapped = stored <= 8 && is_lower != y2;
        if (!writes) {
            const Eight v = rows[i % 2] >> shift & mask;
            put_pixels(t, kind, bits, is_swapped ? swap_halves(v) : v, linear, row + across);
            continue;
        }
        const Eight v =
            mask & (kind == TRANSFER_UPLOAD ? from_stream(linear, row + across * bits / 4, bits)
                                            : load_eight((uint32_t *)linear + row + across));
        rows[i % 2] = (rows[i % 2] & ~(mask << shift)) | (is_swapped ? swap_halves(v) : v) << shift;
    }
    if (writes)
        store_column(words, rows);
}

/* Block by block. The last four arguments are constants, so that each use has its own loop.
 * `is_whole` says that a pixel has all the bits that it takes up, and in T4 that rows are whole
 * bytes. */
INLINE void move_as(const HostTransfer *ends, Rect area, TransferKind kind, uint32_t stored,
                    uint32_t bits, bool is_whole) {
    Transfer t = *ends->transfer;
    t.kind = kind;
    t.layout.stored_bits = stored;
    t.layout.bits = is_whole ? stored : t.layout.bits;
    t.layout.shift = is_whole ? 0 : t.layout.shift;
    const int width = column_width(stored), height = column_height(stored);
    uint32_t *memory = ends->memory;
    uint8_t *linear = ends->linear;
    const bool is_wide = area.x1 - area.x0 > layout_page_width(&t.layout);
    for (int top = area.y0, bottom; top < area.y1; top = bottom) {
        bottom = min_int((top | (4 * height - 1)) + 1, area.y1);
        const uint32_t down = layout_block_down(&t.layout, top);
        for (int x = area.x0; x < area.x1; x += width) {
            uint32_t *words =
                memory + layout_block_start(&t.layout, down + layout_block_across(&t.layout, x)) +
                (size_t)top / (size_t)height % 4 * COLUMN_WORDS;
            size_t first = transfer_place(&t, x, top);
            /* The page to the right is the next in memory. */
            for (size_t i = 0; is_wide && i < 4; i++)
                __builtin_prefetch(
                    memory + (size_t)(words - memory + PAGE_WORDS + (ptrdiff_t)i * COLUMN_WORDS) %
                                 MEMORY_WORDS);
            for (int y = top; y < bottom;
                 y += height, words += COLUMN_WORDS, first += (size_t)height * t.pitch) {
                const bool is_bytes = stored <= 8 && bits == stored;
                if (is_bytes && kind == TRANSFER_INDICES)
                    y & 4 ? read_indices(words, stored, true, linear + first, t.pitch)
                          : read_indices(words, stored, false, linear + first, t.pitch);
                else if (is_bytes && is_whole)
                    y & 4 ? write_indices(words, stored, true, linear + first / 2, t.pitch / 2)
                          : write_indices(words, stored, false, linear + first / 2, t.pitch / 2);
                else
                    move_column(&t, kind, bits, words, y & 4, linear, first);
            }
        }
    }
}

/* Colours, or the bits of any format. */
INLINE void move_words(const HostTransfer *ends, Rect area, TransferKind kind) {
    const Transfer *t = ends->transfer;
    const uint32_t stored = t->layout.stored_bits, bits = t->as_color ? t->layout.bits : 32;
    if (t->layout.bits == 32)
        move_as(ends, area, kind, 32, 32, true);
    else if (stored == 32)
        move_as(ends, area, kind, 32, bits, false);
    else if (stored == 16)
        move_as(ends, area, kind, 16, bits, true);
    else if (stored == 8)
        move_as(ends, area, kind, 8, 32, true);
    else
        move_as(ends, area, kind, 4, 32, true);
}

static void upload(const HostTransfer *ends, Rect area) {
    const Transfer *t = ends->transfer;
    const uint32_t stored = t->layout.stored_bits;
    if (t->layout.bits == 32)
        move_as(ends, area, TRANSFER_UPLOAD, 32, 32, true);
    else if (stored == 32)
        move_as(ends, area, TRANSFER_UPLOAD, 32, t->layout.bits, false);
    else if (stored == 16)
        move_as(ends, area, TRANSFER_UPLOAD, 16, 16, true);
    else if (stored == 8)
        move_as(ends, area, TRANSFER_UPLOAD, 8, 8, true);
    else if ((transfer_place(t, area.x0, area.y0) | t->pitch) % 2 == 0)
        move_as(ends, area, TRANSFER_UPLOAD, 4, 4, true);
    else /* rows start in the middle of bytes */
        move_as(ends, area, TRANSFER_UPLOAD, 4, 4, false);
}

static void read_all_indices(const HostTransfer *ends, Rect area) {
    const uint32_t stored = ends->transfer->layout.stored_bits;
    if (stored == 8)
        move_as(ends, area, TRANSFER_INDICES, 8, 8, true);
    else if (stored == 4)
        move_as(ends, area, TRANSFER_INDICES, 4, 4, true);
    else
        move_as(ends, area, TRANSFER_INDICES, 32, 32, false);
}

/* In a square, each 16 entries are the two rows of a column, or of its half. */
INLINE void load_square(const HostTransfer *ends, uint32_t stored) {
    const Transfer *t = ends->transfer;
    uint32_t *memory = ends->memory,
             *colors = t->kind == TRANSFER_ENTRIES ? (uint32_t *)ends->linear + t->first : NULL;
    Layout layout = t->layout;
    layout.stored_bits = stored;
    const uint32_t offset = stored == 16 || t->palette_size == 16 ? t->palette.offset : 0;
    for (int group = t->area.x0 / 16; group < t->area.x1 / 16; group++) {
        const int x = group % 2 * 8, y = group / 2 * 2;
        const uint32_t block = layout_block_across(&layout, x) + layout_block_down(&layout, y);
        uint32_t *slots =
            memory + MEMORY_WORDS + 16 * ((offset + (uint32_t)group) % (512 / stored));
        Eight rows[2];
        load_column(memory + layout_block_start(&layout, block) + group / 2 % 4 * COLUMN_WORDS,
                    rows);
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++) {
            const Eight entries = stored == 16 ? rows[i] >> 2 * x & 0xffff : rows[i];
            if (colors) {
                store_eight(colors + 16 * (size_t)group + 8 * i,
                            expand_colors(t->alpha, stored, entries));
                continue;
            }
            store_eight(slots + 8 * i, entries & 0xffff);
            if (stored == 32)
                store_eight(slots + 256 + 8 * i, entries >> 16);
        }
    }
}

static void read_colors(const HostTransfer *ends) {
    const Transfer t = *ends->transfer;
    const uint32_t *slots = ends->memory + MEMORY_WORDS;
    for (uint32_t index = 0; index < (uint32_t)t.area.x1; index += 8) {
        const uint32_t *low = slots + palette_slot(t.palette, index);
        store_eight((uint32_t *)ends->linear + t.first + index,
                    t.palette.is_16_bit ? expand_colors(t.alpha, 16, load_eight(low))
                                        : load_eight(low) | load_eight(low + 256) << 16);
    }
}

static void move_columns(const HostTransfer *ends, Rect area) {
    const Transfer *t = ends->transfer;
    if (t->kind == TRANSFER_UPLOAD)
        upload(ends, area);
    else if (t->kind == TRANSFER_INDICES)
        read_all_indices(ends, area);
    else if (t->kind == TRANSFER_READ)
        move_words(ends, area, TRANSFER_READ);
    else if (t->kind == TRANSFER_WRITE)
        move_words(ends, area, TRANSFER_WRITE);
    else if (t->kind == TRANSFER_MERGE)
        move_words(ends, area, TRANSFER_MERGE);
    else if (t->kind == TRANSFER_COLORS)
        read_colors(ends);
    else if (t->palette_is_row)
        transfer_plainly(ends, area);
    else if (t->palette.is_16_bit)
        load_square(ends, 16);
    else
        load_square(ends, 32);
}
