#include "render/image/codecs/png_plain.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SIGNATURE = 8, FRAMING = 12, HEADER_FIELDS = 16, BEST_RATIO = 1032, PAGE = 4096 };

/* Finds the IDAT chunk, or joins several. */
static bool gather(Bytes file, Bytes *packed, Buffer *joined) {
    for (size_t at = SIGNATURE; file.size - at >= FRAMING;) {
        const uint8_t *name = file.data + at + 4;
        size_t size = png_get_uint_32(file.data + at);
        if (size > file.size - at - FRAMING || memcmp(name, "tRNS", 4) == 0 ||
            libdeflate_crc32(0, name, 4 + size) != png_get_uint_32(name + 4 + size))
            return false;
        at += FRAMING + size;
        if (memcmp(name, "IDAT", 4) != 0)
            continue;
        if (packed->size) {
            buffer_append(joined, packed->data, joined->size ? 0 : packed->size);
            buffer_append(joined, name + 4, size);
        }
        *packed = joined->size ? buffer_bytes(joined) : (Bytes){name + 4, size};
    }
    return !joined->failed;
}

/* A pixel is the first four lanes of a whole vector, as narrower ones compile badly. */
typedef uint8_t Pixel __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));
typedef int16_t Wide __attribute__((vector_size(16)));

static inline Pixel load(const void *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return (Pixel)(Words){word};
}

static inline Wide widen(Pixel p) {
    return (Wide)__builtin_shufflevector(p, (Pixel){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6,
                                         22, 7, 23);
}

static inline Pixel narrow(Wide w) {
    return __builtin_shufflevector((Pixel)w, (Pixel)w, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22,
                                   24, 26, 28, 30);
}

static inline Wide magnitude(Wide v) {
    return (v ^ (v >> 15)) - (v >> 15);
}

static inline Wide paeth(Wide left, Wide up, Wide corner) {
    Wide from_left = magnitude(up - corner), from_up = magnitude(left - corner),
         from_corner = magnitude(left + (up - corner - corner));
    Wide loses = (from_left > from_up) | (from_left > from_corner),
         other = up ^ ((up ^ corner) & (from_up > from_corner));
    return left ^ ((left ^ other) & loses);
}

typedef struct {
    const uint8_t *in; /* whole words are read, so one byte past the end */
    const uint32_t *above;
    uint32_t *out;
    size_t width, channels;
} Row;

/* Inlined, so that each filter has a loop of its own. */
__attribute__((always_inline)) static inline void unfilter_with(Row row, int filter) {
    const uint32_t opaque = row.channels == 3 ? 0xff000000 : 0;
    Wide left = {0}, corner = {0};
    for (size_t x = 0; x < row.width; x++) {
        Pixel above = load(row.above + x), pixel = load(row.in + x * row.channels);
        Wide up = widen(above);
        left = (widen(pixel) + (filter == PNG_FILTER_VALUE_SUB   ? left
                                : filter == PNG_FILTER_VALUE_AVG ? (left + up) >> 1
                                                                 : paeth(left, up, corner))) &
               255;
        corner = up;
        pixel = filter == PNG_FILTER_VALUE_NONE ? pixel
                : filter == PNG_FILTER_VALUE_UP ? pixel + above
                                                : narrow(left);
        row.out[x] = ((Words)pixel)[0] | opaque;
    }
}

static bool unfilter(Row row, int filter) {
    if (filter == PNG_FILTER_VALUE_SUB)
        unfilter_with(row, PNG_FILTER_VALUE_SUB);
    else if (filter == PNG_FILTER_VALUE_UP)
        unfilter_with(row, PNG_FILTER_VALUE_UP);
    else if (filter == PNG_FILTER_VALUE_AVG)
        unfilter_with(row, PNG_FILTER_VALUE_AVG);
    else if (filter == PNG_FILTER_VALUE_PAETH)
        unfilter_with(row, PNG_FILTER_VALUE_PAETH);
    else
        unfilter_with(row, PNG_FILTER_VALUE_NONE);
    return filter < PNG_FILTER_VALUE_LAST;
}

/* Fresh memory costs as much as inflating. So RGB rows go at the end of the image itself, where
 * widening them never overtakes what is still to be read; and pages are asked for all at once. */
static bool unpack(Bytes packed, Image *image, size_t channels) {
    size_t width = (size_t)image->width, stride = 1 + width * channels,
           size = stride * (size_t)image->height;
    if (size / BEST_RATIO > packed.size)
        return false;
    bool in_place = size <= image_bytes(image);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    uint32_t *zeros = calloc(1, width * sizeof *zeros + (in_place ? 0 : size));
    uint8_t *pixels = (uint8_t *)image->pixels;
    madvise(pixels - (uintptr_t)pixels % PAGE, image_bytes(image), MADV_POPULATE_WRITE);
    bool ok = inflater && zeros;
    uint8_t *rows = ok && !in_place ? (uint8_t *)(zeros + width)
                                    : pixels + image_bytes(image) - in_place * size;
    ok = ok && libdeflate_zlib_decompress(inflater, packed.data, packed.size, rows, size, NULL) ==
                   LIBDEFLATE_SUCCESS;
    for (size_t y = 0; ok && y < (size_t)image->height; y++) {
        uint32_t *out = image->pixels + y * width;
        ok = unfilter((Row){rows + y * stride + 1, y ? out - width : zeros, out, width, channels},
                      rows[y * stride]);
    }
    free(zeros);
    libdeflate_free_decompressor(inflater);
    return ok;
}

Image *png_decode_plain(Bytes file) {
    if (file.size < HEADER_FIELDS + 13 ||
        memcmp(file.data, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", HEADER_FIELDS) != 0)
        return NULL;
    const uint8_t *header = file.data + HEADER_FIELDS;
    uint32_t width = png_get_uint_32(header), height = png_get_uint_32(header + 4);
    size_t channels = memcmp(header + 8, "\x08\x02\0\0", 5) == 0   ? 3
                      : memcmp(header + 8, "\x08\x06\0\0", 5) == 0 ? 4
                                                                   : 0;
    Bytes packed = {0};
    Buffer joined = {0};
    Image *image = channels && width && height && gather(file, &packed, &joined)
                       ? image_create_checked(width, height, 1, &(Error){0})
                       : NULL;
    if (image && !unpack(packed, image, channels)) {
        image_release(image);
        image = NULL;
    }
    buffer_free(&joined);
    return image;
}
