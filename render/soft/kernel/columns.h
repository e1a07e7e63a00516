/* Moving whole columns of local memory.
 *
 * A column is 16 words. In every format they hold two rows of eight pixels at each place within a
 * word, and pairs of words belong to the two rows by turns. So a column is two vectors. */
#pragma once

#include "render/reference/transfer.h"
#include "render/soft/kernel/vectors.h"
#include "render/soft/transfer.h"

typedef uint32_t Eight __attribute__((vector_size(32)));

INLINE Eight load_eight(const void *at) {
    Eight v;
    memcpy(&v, at, sizeof v);
    return v;
}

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

INLINE Eight expand_colors(AlphaExpansion alpha, uint32_t bits, Eight v) {
    if (bits == 32)
        return v;
    Eight plain = ((uint32_t)alpha.ta0 << 24) & ~((Eight)(v == 0) & -alpha.black_is_clear);
    if (bits == 24)
        return v | plain;
    Eight is_set = (Eight)(v > 0x7fff);
    return (v << 3 & 0xf8) | (v << 6 & 0xf800) | (v << 9 & 0xf80000) | (plain & ~is_set) |
           ((uint32_t)alpha.ta1 << 24 & is_set);
}

INLINE Eight packed_16(Eight v) {
    return (v >> 3 & 0x1f) | (v >> 6 & 0x3e0) | (v >> 9 & 0x7c00) | (v >> 16 & 0x8000);
}

INLINE void put_pixels(const ColumnJob *job, const Transfer *t, uint32_t bits, Eight v,
                       uint32_t *linear) {
    uint32_t colors[8];
    v = bits <= 8 ? v : expand_colors(t->alpha, bits, v);
    memcpy(colors, &v, sizeof v);
    if (t->kind == TRANSFER_MERGE) {
        for (int i = 0; i < 8; i++)
            linear[i] =
                transfer_merge(t, bits <= 8 ? job->palette[colors[i]] : colors[i], linear[i]);
    } else if (bits <= 8) {
        __asm__("" : "+m"(colors)); /* loading the indices is quicker than extracting them */
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            linear[i] = job->palette[colors[i]];
    } else {
        memcpy(linear, &v, sizeof v);
    }
}

INLINE Eight swap_halves(Eight v) {
    return __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
}

/* One row of columns. `bits` is the width of a pixel in the stream, or of one that is converted;
 * otherwise 32. */
INLINE void move_columns_as(const ColumnJob *job, int y, TransferKind kind, uint32_t stored,
                            uint32_t bits) {
    const Transfer t = job->pass->pass->transfer;
    const PixelOffset row = layout_offset(&t.layout, 0, y),
                      later = layout_offset(&t.layout, 0, y + 8);
    const uint32_t mask = layout_mask(&t.layout) & ~(kind == TRANSFER_WRITE ? t.keep : 0);
    const uint8_t *stream = job->pass->list->stream.items;
    const size_t width = (size_t)column_width(stored);
    const size_t pitch = kind == TRANSFER_UPLOAD
                             ? t.pitch
                             : (size_t)image_level_side(job->pass->color->width, t.level);
    uint32_t *memory = job->pass->memory->pixels;
    uint32_t *linear =
        kind == TRANSFER_UPLOAD ? NULL : transfer_word(&t, job->pass->color, job->middle.x0, y);
    const size_t first = transfer_stream_place(&t, job->middle.x0, y);
    for (size_t x = 0, end = (size_t)(job->middle.x1 - job->middle.x0); x < end; x += width) {
        uint32_t *words = memory +
                          layout_block_start(&t.layout, row.block + job->blocks[x / width]) +
                          (row.word & 48);
        __builtin_prefetch(memory +
                           layout_block_start(&t.layout, later.block + job->blocks[x / width]) +
                           (later.word & 48));
        const Eight low = load_eight(words), high = load_eight(words + 8);
        Eight rows[2] = {__builtin_shufflevector(low, high, 0, 1, 4, 5, 8, 9, 12, 13),
                         __builtin_shufflevector(low, high, 2, 3, 6, 7, 10, 11, 14, 15)};
        const size_t parts = 64 / stored;
#pragma GCC unroll 16
        for (size_t i = 0; i < parts; i++) {
            const size_t place = i / 2, is_lower = stored <= 8 && place % 2,
                         down = i % 2 + 2 * is_lower;
            const size_t across = x + 8 * (stored <= 8 ? place / 2 : place);
            const uint32_t shift = (uint32_t)place * stored + (stored == 32 ? t.layout.shift : 0);
            const bool is_swapped = stored <= 8 && is_lower != (y >> 2 & 1);
            if (kind == TRANSFER_READ) {
                Eight v = rows[i % 2] >> shift & mask;
                put_pixels(job, &t, bits, is_swapped ? swap_halves(v) : v,
                           linear + down * pitch + across);
                continue;
            }
            Eight v = kind == TRANSFER_UPLOAD
                          ? from_stream(stream, first + down * pitch + across * bits / 4, bits)
                          : load_eight(linear + down * pitch + across);
            v = (kind == TRANSFER_WRITE && bits == 16 ? packed_16(v) : v) & mask;
            rows[i % 2] = (rows[i % 2] & ~(mask << shift)) | (is_swapped ? swap_halves(v) : v)
                                                                 << shift;
        }
        if (kind != TRANSFER_READ) {
            const Eight out[2] = {
                __builtin_shufflevector(rows[0], rows[1], 0, 1, 8, 9, 2, 3, 10, 11),
                __builtin_shufflevector(rows[0], rows[1], 4, 5, 12, 13, 6, 7, 14, 15)};
            memcpy(words, &out[0], sizeof *out);
            memcpy(words + 8, &out[1], sizeof *out);
        }
    }
}

INLINE void move_by_format(const ColumnJob *job, int y, TransferKind kind) {
    const Transfer *t = &job->pass->pass->transfer;
    const uint32_t stored = t->layout.stored_bits;
    const uint32_t bits = kind == TRANSFER_UPLOAD || t->as_color ? t->layout.bits : 32;
    if (stored == 32 && bits == 32)
        move_columns_as(job, y, kind, 32, 32);
    else if (stored == 32)
        move_columns_as(job, y, kind, 32, bits);
    else if (stored == 16)
        move_columns_as(job, y, kind, 16, bits);
    else if (bits == 8)
        move_columns_as(job, y, kind, 8, 8);
    else if (bits == 4)
        move_columns_as(job, y, kind, 4, 4);
    else
        move_columns_as(job, y, kind, stored, 32);
}

static void move_columns(const ColumnJob *job, int y) {
    const TransferKind kind = job->pass->pass->transfer.kind;
    if (kind == TRANSFER_UPLOAD)
        move_by_format(job, y, TRANSFER_UPLOAD);
    else if (kind == TRANSFER_WRITE)
        move_by_format(job, y, TRANSFER_WRITE);
    else
        move_by_format(job, y, TRANSFER_READ);
}
