/* In every format, eight pixels from a multiple of eight are at one place in words 0, 1, 4 and 5
 * from some word w, and in the same four from w ^ 8. So they are two vectors, and what is left at
 * a row's ends goes to the reference. A word is shared only by rows of one group of four. */
#include "render/soft/transfer.h"

#include "render/reference/transfer.h"
#include "render/support/integer.h"

#define INLINE static inline __attribute__((always_inline))

enum { SPAN = 8, SPANS = MEMORY_SIDE / SPAN, BAND = 16, WORTH_THREADS = 8192 };

typedef uint32_t Quad __attribute__((vector_size(16)));
typedef uint64_t Pairs __attribute__((vector_size(16)));

typedef struct {
    const HostPass *pass;
    Rect middle; /* the whole spans */
    PixelOffset columns[SPANS];
    uint32_t palette[256];
} Job;

INLINE Quad load_quad(const void *at) {
    Quad quad;
    memcpy(&quad, at, sizeof quad);
    return quad;
}

INLINE Quad gather(const uint32_t *words) {
    uint64_t low, high;
    memcpy(&low, words, sizeof low);
    memcpy(&high, words + 4, sizeof high);
    return (Quad)(Pairs){low, high};
}

INLINE void scatter(uint32_t *words, Quad quad) {
    memcpy(words, &(uint64_t){((Pairs)quad)[0]}, sizeof(uint64_t));
    memcpy(words + 4, &(uint64_t){((Pairs)quad)[1]}, sizeof(uint64_t));
}

INLINE Quad from_stream(const uint8_t *stream, size_t place, uint32_t bits) {
    const uint8_t *at = stream + place / 2;
    if (bits == 32)
        return load_quad(at);
    Quad quad;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t word;
        memcpy(&word, at + (bits == 4 ? 0 : i * bits / 8), sizeof word);
        quad[i] = bits == 4 ? word >> 4 * (place % 2 + i) : word;
    }
    return quad;
}

INLINE Quad colors_of(const Job *job, AlphaExpansion alpha, uint32_t bits, Quad v) {
    if (bits <= 8)
        return (Quad){job->palette[v[0]], job->palette[v[1]], job->palette[v[2]],
                      job->palette[v[3]]};
    if (bits == 32)
        return v;
    Quad plain = ((uint32_t)alpha.ta0 << 24) & ~((Quad)(v == 0) & -alpha.black_is_clear);
    if (bits == 24)
        return v | plain;
    Quad is_set = (Quad)(v > 0x7fff);
    return (v << 3 & 0xf8) | (v << 6 & 0xf800) | (v << 9 & 0xf80000) | (plain & ~is_set) |
           ((uint32_t)alpha.ta1 << 24 & is_set);
}

INLINE Quad packed_16(Quad v) {
    return (v >> 3 & 0x1f) | (v >> 6 & 0x3e0) | (v >> 9 & 0x7c00) | (v >> 16 & 0x8000);
}

/* `bits` is the width of a pixel in the stream, or of one that is converted; otherwise 32. */
INLINE void move_row(const Job *job, int y, TransferKind kind, uint32_t bits) {
    const Transfer t = job->pass->pass->transfer;
    const PixelOffset row = layout_offset(&t.layout, 0, y);
    const uint32_t mask = layout_mask(&t.layout) & ~(kind == TRANSFER_WRITE ? t.keep : 0);
    const uint8_t *stream = job->pass->list->stream.items;
    const int end = job->middle.x1;
    int x = job->middle.x0;
    uint32_t *memory = job->pass->memory->pixels;
    uint32_t *linear = kind == TRANSFER_UPLOAD ? NULL : transfer_word(&t, job->pass->color, x, y);
    for (size_t place = transfer_stream_place(&t, x, y); x < end; x += SPAN) {
        PixelOffset column = job->columns[(unsigned)x / SPAN % SPANS];
        uint32_t *block = memory + layout_block_start(&t.layout, row.block + column.block);
        uint32_t shift = row.place + column.place + t.layout.shift;
#pragma GCC unroll 2
        for (uint32_t half = 0; half < 2; half++, place += bits) {
            uint32_t *words = block + (row.word ^ 8 * half);
            if (kind == TRANSFER_READ || kind == TRANSFER_MERGE) {
                Quad colors = colors_of(job, t.alpha, bits, gather(words) >> shift & mask);
                for (int i = 0; kind == TRANSFER_MERGE && i < 4; i++)
                    colors[i] = transfer_merge(&t, colors[i], linear[i]);
                memcpy(linear, &colors, sizeof colors);
            } else {
                Quad v = kind == TRANSFER_UPLOAD ? from_stream(stream, place, bits)
                         : bits == 16            ? packed_16(load_quad(linear))
                                                 : load_quad(linear);
                scatter(words, (gather(words) & ~(mask << shift)) | (v & mask) << shift);
            }
            if (kind != TRANSFER_UPLOAD)
                linear += 4;
        }
    }
}

INLINE void move_row_as(const Job *job, int y, TransferKind kind) {
    const Transfer *t = &job->pass->pass->transfer;
    uint32_t bits = kind == TRANSFER_UPLOAD || t->as_color ? t->layout.bits : 32;
    if (bits == 32)
        move_row(job, y, kind, 32);
    else if (bits == 24)
        move_row(job, y, kind, 24);
    else if (bits == 16)
        move_row(job, y, kind, 16);
    else if (bits == 8 || kind != TRANSFER_UPLOAD)
        move_row(job, y, kind, 8);
    else
        move_row(job, y, kind, 4);
}

static void move_band(void *context, size_t index) {
    const Job *job = context;
    const Transfer *t = &job->pass->pass->transfer;
    int top = (t->area.y0 & -BAND) + (int)index * BAND;
    int first = max_int(top, t->area.y0), end = min_int(top + BAND, t->area.y1);
    transfer_plainly(job->pass, (Rect){t->area.x0, first, job->middle.x0, end});
    transfer_plainly(job->pass, (Rect){job->middle.x1, first, t->area.x1, end});
    for (int y = first; y < end; y++) {
        if (t->kind == TRANSFER_UPLOAD)
            move_row_as(job, y, TRANSFER_UPLOAD);
        else if (t->kind == TRANSFER_READ)
            move_row_as(job, y, TRANSFER_READ);
        else if (t->kind == TRANSFER_WRITE)
            move_row_as(job, y, TRANSFER_WRITE);
        else
            move_row_as(job, y, TRANSFER_MERGE);
    }
}

void transfer_quickly(const HostPass *pass, Pool *pool) {
    const Transfer *t = &pass->pass->transfer;
    const Rect area = t->area;
    Job job;
    job.pass = pass;
    job.middle = (Rect){(area.x0 + SPAN - 1) & -SPAN, area.y0, area.x1 & -SPAN, area.y1};
    if (rect_is_empty(job.middle) || t->kind == TRANSFER_PALETTE || t->kind == TRANSFER_CHANGES) {
        transfer_plainly(pass, area);
        return;
    }
    for (int x = job.middle.x0; x < job.middle.x1; x += SPAN)
        job.columns[x / SPAN % SPANS] = layout_offset(&t->layout, x, 0);
    for (uint32_t i = 0; t->as_color && t->layout.bits <= 8 && i < 1U << t->layout.bits; i++)
        job.palette[i] = transfer_color(t, pass->memory->pixels, i);
    bool is_large = (area.x1 - area.x0) * (area.y1 - area.y0) >= WORTH_THREADS;
    pool_run(is_large ? pool : NULL, (size_t)((area.y1 - 1) / BAND - area.y0 / BAND) + 1, move_band,
             &job);
}
