/* A picture of flat colours or tiles is left unfiltered, since its pixels repeat. Any other gets
 * the Paeth filter, and then hardly anything does. Bands of rows are packed apart, on any thread.
 */
#include "render/codecs/png_rows.h"

#include "render/codecs/deflate.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { FILTER_NONE = 0, FILTER_PAETH = 4, BAND_PIXELS = 1 << 15, PLAIN_BAND_PIXELS = 1 << 17 };

typedef uint8_t Sixteen __attribute__((vector_size(16)));

typedef struct {
    Buffer packed;
    uint32_t checksum; /* Adler's, of `size` bytes */
    size_t size;
} Band;

typedef struct {
    const PngHeader *header;
    const uint32_t *words;
    size_t pixel_bytes, band_rows;
    bool is_plain;
    Band *bands;
} Packing;

/* Whether, in a sample of rows, the colour seldom changes, or mostly to one that has been seen. */
static bool has_repeats(const PngHeader *header, const uint32_t *words, size_t pixel_bytes) {
    enum { HASH_BITS = 12, SAMPLE_ROWS = 28 };
    const uint32_t mask = UINT32_MAX >> (32 - 8 * pixel_bytes);
    const size_t width = (size_t)header->width;
    uint32_t seen[1 << HASH_BITS] = {0};
    size_t changes = 0, repeats = 0;
    for (int y = header->height / SAMPLE_ROWS / 2; y < header->height;
         y += header->height / SAMPLE_ROWS + 1) {
        const uint32_t *row = words + (size_t)y * width;
        for (size_t x = 1; x < width; x++) {
            const uint32_t key = (row[x] & mask) * 0x9e3779b1,
                           changed = ((row[x] ^ row[x - 1]) & mask) != 0;
            changes += changed;
            repeats += changed & (seen[key >> (32 - HASH_BITS)] == key);
            seen[key >> (32 - HASH_BITS)] = key;
        }
    }
    return 5 * repeats >= 3 * changes || changes < width * SAMPLE_ROWS / 16;
}

/* Writes whole words, so up to three bytes too many. */
static void pack_row(const Packing *p, size_t y, uint8_t *out) {
    const size_t width = (size_t)p->header->width, bytes = p->pixel_bytes;
    const uint32_t *word = p->words + y * width, *end = word + width;
    for (; p->header->layout == PNG_GREY_16 && word < end; word++, out += bytes)
        memcpy(out, &(uint16_t){__builtin_bswap16((uint16_t)*word)}, sizeof(uint16_t));
#pragma GCC unroll 8
    for (; word < end; word++, out += bytes)
        memcpy(out, word, sizeof *word);
}

static inline Sixteen sixteen_at(const uint8_t *at) {
    Sixteen v;
    memcpy(&v, at, sizeof v);
    return v;
}

static inline Sixteen either(Sixteen mask, Sixteen yes, Sixteen no) {
    return (yes & mask) | (no & ~mask);
}

/* Written by lanes, which compilers turn into one instruction. */
static inline Sixteen least_of(Sixteen a, Sixteen b) {
    for (int i = 0; i < 16; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

/* Paeth's choice in eight bits. With the corner outside the range of the other two, it is the one
 * farther from the corner. Within it, it is that one only if it is at least twice as far. */
static inline Sixteen paeth(Sixteen left, Sixteen up, Sixteen corner) {
    const Sixteen low = least_of(left, up), high = low ^ left ^ up;
    const Sixteen above = high - least_of(high, corner), below = corner - least_of(corner, low);
    const Sixteen takes_low = (Sixteen)(least_of(above, below >> 1) == above);
    const Sixteen takes_high = (Sixteen)(least_of(below, above >> 1) == below);
    return either(takes_low, low, either(takes_high, high, corner));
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
        for (size_t x = 0; x + 1 < stride; x += sizeof(Sixteen)) {
            const Sixteen v =
                sixteen_at(row + x) - paeth(sixteen_at(row + x - step), sixteen_at(above + x),
                                            sixteen_at(above + x - step));
            memcpy(out + 1 + x, &v, sizeof v);
        }
        uint8_t *spare = above;
        above = row;
        row = spare;
    }
}

static void pack_band(void *context, size_t index) {
    const Packing *p = context;
    Band *band = &p->bands[index];
    const size_t first = index * p->band_rows, left = (size_t)p->header->height - first;
    Rows rows = {NULL, 1 + (size_t)p->header->width * p->pixel_bytes,
                 left < p->band_rows ? left : p->band_rows, p->pixel_bytes, p->is_plain};
    band->size = rows.count * rows.stride;
    uint8_t *bytes = malloc(band->size + DEFLATE_PADDING),
            *lines = calloc(2, rows.stride + 2 * DEFLATE_PADDING);
    if (!(band->packed.failed = !bytes || !lines)) {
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
    p.is_plain = has_repeats(header, words, p.pixel_bytes);
    const size_t height = (size_t)header->height;
    const size_t wanted =
        ((size_t)header->width * height - 1) / (p.is_plain ? PLAIN_BAND_PIXELS : BAND_PIXELS) + 1;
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
