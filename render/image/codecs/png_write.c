/* A PNG's chunks. */
#include "render/image/codecs/png_rows.h"

#include <libdeflate.h>
#include <png.h>

static const struct {
    uint8_t depth, color_type;
} layouts[] = {
    [PNG_RGB] = {8, PNG_COLOR_TYPE_RGB},
    [PNG_RGBA] = {8, PNG_COLOR_TYPE_RGBA},
    [PNG_GREY_8] = {8, PNG_COLOR_TYPE_GRAY},
    [PNG_GREY_16] = {16, PNG_COLOR_TYPE_GRAY},
};

/* Returns where its name starts. */
static size_t begin_chunk(Buffer *out, const char *name) {
    buffer_extend(out, 4);
    buffer_append(out, name, 4);
    return out->size - 4;
}

static void end_chunk(Buffer *out, size_t start) {
    const size_t size = out->size - start;
    uint8_t *checksum = buffer_extend(out, 4);
    if (!checksum)
        return;
    png_save_uint_32(out->data + start - 4, (png_uint_32)size - 4);
    png_save_uint_32(checksum, libdeflate_crc32(0, out->data + start, size));
}

static void add_chunk(Buffer *out, const char *name, Bytes head, Bytes body) {
    const size_t start = begin_chunk(out, name);
    buffer_append(out, head.data, head.size);
    buffer_append(out, body.data, body.size);
    end_chunk(out, start);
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
    if (header->attachment.size)
        add_chunk(out, "rfSh", header->attachment, (Bytes){0});
    if (header->frames) {
        uint8_t control[8] = {0};
        png_save_int_32(control, header->frames);
        add_chunk(out, "acTL", (Bytes){control, sizeof control}, (Bytes){0});
    }
}

/* Chunks of an animation are numbered: frame 0 has one such chunk, and each later frame two. */
void png_add_frame(Buffer *out, const PngHeader *header, int number, const uint32_t *words) {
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
    const size_t start = begin_chunk(out, number ? "fdAT" : "IDAT");
    buffer_append(out, fields, number ? 4 : 0);
    png_pack_rows(out, header, words);
    end_chunk(out, start);
}

void png_end(Buffer *out) {
    add_chunk(out, "IEND", (Bytes){0}, (Bytes){0});
}

void png_encode(Buffer *out, const PngHeader *header, const uint32_t *words) {
    png_begin(out, header);
    png_add_frame(out, header, 0, words);
    png_end(out);
}
