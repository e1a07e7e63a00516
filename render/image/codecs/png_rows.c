/* A picture of flat colours or tiles is left unfiltered, since its pixels repeat. Any other gets
 * the Paeth filter. After that hardly anything repeats, unless the picture has few colours and
 * smooth ramps of them. Bands of rows are packed apart, on any thread. */
#include "render/image/codecs/png_rows.h"

#include "render/support/job.h"

#include "render/image/codecs/deflate.h"
#include "render/support/simd.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { FILTER_NONE = 0, FILTER_PAETH = 4, BAND_PIXELS = 1 << 15 };

typedef struct {
    Buffer packed;
    uint32_t checksum; /* Adler's, of `size` bytes */
    size_t size;
} Band;

typedef struct {
    const PngHeader *header;
    const uint32_t *words;
    size_t pixel_bytes, band_pixels, band_rows;
    bool is_plain, has_repeats;
    Band *bands;
} Packing;

/* By a sample of rows: how often the colour changes, to one that has been seen, or by a step. */
static void choose_method(Packing *p) {
    const PngHeader *header = p->header;
    enum { HASH_BITS = 12, SAMPLE_ROWS = 28 };
    const uint32_t mask = UINT32_MAX >> (32 - 8 * p->pixel_bytes);
    const size_t width = (size_t)header->width;
    uint32_t seen[1 << HASH_BITS] = {0};
    size_t changes = 0, repeats = 0, steps = 0;
    for (int y = header->height / SAMPLE_ROWS / 2; y < header->height;
         y += header->height / SAMPLE_ROWS + 1) {
        const uint32_t *row = p->words + (size_t)y * width;
        for (size_t x = 1; x < width; x++) {
            if (!((row[x] ^ row[x - 1]) & mask))
                continue;
            const uint32_t key = (row[x] & mask) * 0x9e3779b1;
            changes++;
            steps += !((row[x] - row[x - 1] + 0x02020202) & 0xfcfcfcfc & mask);
            repeats += seen[key >> (32 - HASH_BITS)] == key;
            seen[key >> (32 - HASH_BITS)] = key;
        }
    }
    const bool is_sparse = changes < width * SAMPLE_ROWS / 16;
    p->has_repeats = is_sparse || 5 * repeats >= 3 * changes;
    /* Tiles repeat from far away, and finding any repeats takes some rows to get going. */
    const bool is_tiled = repeats >= changes - changes / 32;
    p->band_pixels = BAND_PIXELS << (p->has_repeats ? 1 + is_tiled : 0);
    p->is_plain = is_sparse || (p->has_repeats && 3 * steps < changes);
}

static inline void pack_pixels(const uint32_t *restrict words, size_t count, size_t bytes,
                               uint8_t *restrict out) {
    for (size_t x = 0; x < count; x++)
        for (size_t i = 0; i < bytes; i++)
            out[bytes * x + i] = (uint8_t)(words[x] >> 8 * (bytes == 2 ? 1 - i : i));
}

/* Four pixels at a time, writing four bytes too many. */
static inline size_t pack_fours(const uint32_t *words, size_t count, uint8_t *out) {
    typedef uint8_t Sixteen __attribute__((vector_size(16)));
#pragma GCC unroll 4
    for (size_t x = 0; x < count / 4; x++) {
        Sixteen v;
        memcpy(&v, words + 4 * x, sizeof v);
        v = __builtin_shufflevector(v, v, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 15, 15, 15, 15);
        memcpy(out + 12 * x, &v, sizeof v);
    }
    return count / 4 * 4;
}

static void pack_row(const Packing *p, size_t y, uint8_t *out) {
    const size_t width = (size_t)p->header->width;
    const uint32_t *words = p->words + y * width;
    if (p->header->layout == PNG_RGB) {
        const size_t done = pack_fours(words, width, out);
        pack_pixels(words + done, width - done, 3, out + 3 * done);
    } else if (p->header->layout == PNG_RGBA) {
        memcpy(out, words, 4 * width);
    } else if (p->header->layout == PNG_GREY_16) {
        pack_pixels(words, width, 2, out);
    } else {
        pack_pixels(words, width, 1, out);
    }
}

static inline uint8_t least_of(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

/* Paeth's choice in eight bits. With the corner outside the range of the other two, it is the one
 * farther from the corner. Within it, it is that one only if it is at least twice as far. */
static inline uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner) {
    const uint8_t low = least_of(left, up), high = low ^ left ^ up;
    const uint8_t above = high - least_of(high, corner), below = corner - least_of(corner, low);
    const uint8_t half_above = above >> 1, half_below = below >> 1;
    const uint8_t unless_low = below <= half_above ? high : corner;
    return above <= half_below ? low : unless_low;
}

static inline void filter_row(const uint8_t *restrict row, const uint8_t *restrict above,
                              size_t size, size_t step, uint8_t *restrict out) {
    for (size_t x = 0; x < size; x++)
        out[x] = row[x] - paeth((row - step)[x], above[x], (above - step)[x]);
}

/* `lines` has room for two rows, each after zeros. */
static void filter_rows(const Packing *p, size_t first, const Rows *rows, uint8_t *out,
                        uint8_t *lines) {
    uint8_t *row = lines + DEFLATE_PADDING, *above = row + rows->stride + DEFLATE_PADDING;
    if (first > 0)
        pack_row(p, first - 1, above);
    for (size_t y = 0, step = p->pixel_bytes, stride = rows->stride; y < rows->count;
         y++, out += stride) {
        pack_row(p, first + y, row);
        out[0] = FILTER_PAETH;
        filter_row(row, above, stride - 1, step, out + 1);
        uint8_t *spare = above;
        above = row;
        row = spare;
    }
}

static WIDE(pack_band, (void *context, size_t index), (context, index)) {
    const Packing *p = context;
    Band *band = &p->bands[index];
    const size_t first = index * p->band_rows, left = (size_t)p->header->height - first;
    Rows rows = {NULL, 1 + (size_t)p->header->width * p->pixel_bytes,
                 left < p->band_rows ? left : p->band_rows, p->pixel_bytes, p->has_repeats};
    band->size = rows.count * rows.stride;
    uint8_t *bytes = malloc(band->size + DEFLATE_PADDING),
            *lines = calloc(2, rows.stride + 2 * DEFLATE_PADDING);
    if (!(band->packed.failed = !bytes || !lines || job_is_stopped())) {
        for (size_t y = 0; p->is_plain && y < rows.count; y++) {
            bytes[y * rows.stride] = FILTER_NONE;
            pack_row(p, first + y, bytes + y * rows.stride + 1);
        }
        if (!p->is_plain)
            filter_rows(p, first, &rows, bytes, lines);
        memset(bytes + band->size, 0, DEFLATE_PADDING);
        rows.data = bytes;
        band->checksum = libdeflate_adler32(1, bytes, band->size);
        deflate_rows(&rows, left == rows.count, &band->packed);
    }
    free(bytes);
    free(lines);
}

/* Adler's checksum of what came before and then the band. */
static uint32_t joined_checksum(uint32_t before, const Band *band) {
    const uint64_t prime = 65521, carried = (before & 0xffff) + prime - 1;
    return (uint32_t)((carried + (band->checksum & 0xffff)) % prime |
                      ((before >> 16) + (band->checksum >> 16) + band->size * carried) % prime
                          << 16);
}

void png_pack_rows(Buffer *out, const PngHeader *header, const uint32_t *words) {
    static const size_t pixel_bytes[] = {
        [PNG_RGB] = 3, [PNG_RGBA] = 4, [PNG_GREY_8] = 1, [PNG_GREY_16] = 2};
    Packing p = {header, words, pixel_bytes[header->layout]};
    choose_method(&p);
    const size_t height = (size_t)header->height;
    const size_t wanted = ((size_t)header->width * height - 1) / p.band_pixels + 1;
    p.band_rows = (height - 1) / wanted + 1;
    const size_t count = (height - 1) / p.band_rows + 1;
    if ((out->failed |= !(p.bands = calloc(count, sizeof(Band)))))
        return free(p.bands);
    pool_run(header->pool, count, pack_band, &p);
    uint32_t checksum = 1;
    buffer_append(out, "\x78\x01", 2);
    for (Band *band = p.bands; band < p.bands + count; band++) {
        out->failed |= band->packed.failed;
        buffer_append(out, band->packed.data, band->packed.size);
        checksum = joined_checksum(checksum, band);
        buffer_free(&band->packed);
    }
    buffer_append(out, &(uint32_t){__builtin_bswap32(checksum)}, sizeof checksum);
    free(p.bands);
}
