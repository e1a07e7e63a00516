/* libpng frames the chunks. The rows get the Up filter and libdeflate's fastest level, which takes
 * a twentieth of the time of libpng's defaults for files about a tenth larger. */
#include "render/codecs/png.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    uint8_t bytes, depth, color_type;
} layouts[] = {
    [PNG_RGB] = {3, 8, PNG_COLOR_TYPE_RGB},
    [PNG_RGBA] = {4, 8, PNG_COLOR_TYPE_RGBA},
    [PNG_GREY_8] = {1, 8, PNG_COLOR_TYPE_GRAY},
    [PNG_GREY_16] = {2, 16, PNG_COLOR_TYPE_GRAY},
};

static void append_bytes(png_structp png, png_bytep data, size_t size) {
    buffer_append(png_get_io_ptr(png), data, size);
}

static bool try_chunk(png_structp png, const char *name, Bytes head, Bytes body) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_write_chunk_start(png, (png_const_bytep)name, (png_uint_32)(head.size + body.size));
    png_write_chunk_data(png, head.data, head.size);
    png_write_chunk_data(png, body.data, body.size);
    png_write_chunk_end(png);
    return true;
}

static void add_chunk(Buffer *out, const char *name, Bytes head, Bytes body) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_set_write_fn(png, out, append_bytes, NULL);
    out->failed |= !png || !try_chunk(png, name, head, body);
    png_destroy_write_struct(&png, NULL);
}

void png_begin(Buffer *out, const PngHeader *header) {
    buffer_append(out, "\x89PNG\r\n\x1a\n", 8);
    uint8_t fields[13] = {[8] = layouts[header->layout].depth, layouts[header->layout].color_type};
    png_save_int_32(fields, header->width);
    png_save_int_32(fields + 4, header->height);
    add_chunk(out, "IHDR", (Bytes){fields, sizeof fields}, (Bytes){0});
    if (header->comment)
        add_chunk(out, "tEXt", (Bytes){(const uint8_t *)"refshot", sizeof "refshot"},
                  text_bytes(header->comment));
    if (header->frames) {
        uint8_t control[8] = {0};
        png_save_int_32(control, header->frames);
        add_chunk(out, "acTL", (Bytes){control, sizeof control}, (Bytes){0});
    }
}

/* Each byte of one word less the same byte of another. */
static inline uint32_t subtract_bytes(uint32_t a, uint32_t b) {
    const uint32_t tops = 0x80808080;
    return ((a | tops) - (b & ~tops)) ^ ((a ^ ~b) & tops);
}

/* Writes whole words, so up to three bytes past the last row. */
static void filter_rows(uint8_t *out, const PngHeader *header, const uint32_t *words) {
    const size_t bytes = layouts[header->layout].bytes, width = (size_t)header->width;
    const bool swapped = header->layout == PNG_GREY_16;
    for (int y = 0, height = header->height; y < height; y++, words += width) {
        const uint32_t *above = y ? words - width : words, has_above = y ? UINT32_MAX : 0;
        *out++ = PNG_FILTER_VALUE_UP;
        for (size_t x = 0; x < width; x++, out += bytes) {
            uint32_t word = subtract_bytes(words[x], above[x] & has_above);
            if (swapped)
                word = __builtin_bswap16((uint16_t)word);
            memcpy(out, &word, sizeof word);
        }
    }
}

/* Chunks of an animation are numbered: frame 0 has one such chunk, and each later frame two. */
static void add_frame_chunks(Buffer *out, const PngHeader *header, int number, Bytes packed) {
    uint8_t fields[26] = {0};
    if (header->frames) {
        png_save_int_32(fields, number ? 2 * number - 1 : 0);
        png_save_int_32(fields + 4, header->width);
        png_save_int_32(fields + 8, header->height);
        png_save_uint_16(fields + 20, 1);
        png_save_uint_16(fields + 22, (unsigned)header->frame_rate);
        add_chunk(out, "fcTL", (Bytes){fields, sizeof fields}, (Bytes){0});
    }
    png_save_int_32(fields, 2 * number);
    add_chunk(out, number ? "fdAT" : "IDAT", (Bytes){fields, number ? 4 : 0}, packed);
}

void png_add_frame(Buffer *out, const PngHeader *header, int number, const uint32_t *words) {
    size_t size =
        (size_t)header->height * (1 + (size_t)header->width * layouts[header->layout].bytes);
    size_t bound = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    uint8_t *rows = malloc(size + sizeof *words + bound);
    if (compressor && rows) {
        uint8_t *packed = rows + size + sizeof *words;
        filter_rows(rows, header, words);
        size = libdeflate_zlib_compress(compressor, rows, size, packed, bound);
        add_frame_chunks(out, header, number, (Bytes){packed, size});
    } else {
        out->failed = true;
    }
    free(rows);
    libdeflate_free_compressor(compressor);
}

void png_end(Buffer *out) {
    add_chunk(out, "IEND", (Bytes){0}, (Bytes){0});
}

void png_encode(Buffer *out, const PngHeader *header, const uint32_t *words) {
    png_begin(out, header);
    png_add_frame(out, header, 0, words);
    png_end(out);
}
