#include "render/image/codecs/png.h"

#include "render/support/job.h"

#include <png.h>
#include <string.h>

typedef struct {
    Bytes rest;
    Image *image;
    Error *error;
    bool low_bytes;
    Buffer wide; /* 16-bit rows */
} Reading;

bool png_is_file(Bytes file) {
    return file.size >= 8 && png_sig_cmp(file.data, 0, 8) == 0;
}

static void on_error(png_structp png, png_const_charp message) {
    Reading *reading = png_get_error_ptr(png);
    error_set(reading->error, ERROR_INVALID, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep out, size_t size) {
    Bytes *rest = png_get_io_ptr(png);
    job_give_way();
    if (size > rest->size)
        png_error(png, "the file is cut short");
    memcpy(out, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
}

static bool read_image(png_structp png, png_infop info, Reading *reading) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, &reading->rest, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    Image *image = reading->image = image_create_checked(
        png_get_image_width(png, info), png_get_image_height(png, info), 1, reading->error);
    if (!image)
        return false;
    png_set_expand(png);
    if (!reading->low_bytes)
        png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t stride = png_get_rowbytes(png, info), size = stride * (size_t)image->height;
    uint8_t *rows =
        reading->low_bytes ? buffer_extend(&reading->wide, size) : (uint8_t *)image->pixels;
    if (!rows)
        return error_no_memory(reading->error);
    for (int pass = 0; pass < passes; pass++)
        for (size_t at = 0; at < size && !job_is_stopped(); at += stride)
            png_read_row(png, rows + at, NULL);
    for (size_t i = 0; reading->low_bytes && i < size / 2; i++)
        ((uint8_t *)image->pixels)[i] = rows[2 * i + 1];
    return job_check(reading->error);
}

static Image *decode(Bytes file, bool low_bytes, Error *error) {
    Reading reading = {.rest = file, .error = error, .low_bytes = low_bytes};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? read_image(png, info, &reading) : error_no_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    buffer_free(&reading.wide);
    if (ok)
        return reading.image;
    image_release(reading.image);
    return NULL;
}

Image *png_decode(Bytes file, Error *error) {
    return decode(file, false, error);
}

enum { DEPTH_OFFSET = 24, HEADER_END = 33 };

bool png_is_deep(Bytes file) {
    return png_is_file(file) && file.size > HEADER_END && file.data[DEPTH_OFFSET] == 16;
}

Image *png_decode_low_bytes(Bytes file, Error *error) {
    return decode(file, true, error);
}

Bytes png_comment(Bytes file) {
    static const char start[] = "tEXtrefshot";
    const size_t text = HEADER_END + 4 + sizeof start;
    if (file.size < text || memcmp(file.data + HEADER_END + 4, start, sizeof start) != 0)
        return (Bytes){0};
    size_t size = png_get_uint_32(file.data + HEADER_END) - sizeof "refshot";
    return (Bytes){file.data + text, size <= file.size - text ? size : 0};
}

Bytes png_attachment(Bytes file) {
    const Bytes comment = png_comment(file);
    const size_t at =
        comment.size ? (size_t)(comment.data - file.data) + comment.size + 12 : SIZE_MAX;
    if (at > file.size || memcmp(file.data + at - 4, "rfSh", 4) != 0)
        return (Bytes){0};
    const size_t size = png_get_uint_32(file.data + at - 8);
    return (Bytes){file.data + at, size <= file.size - at ? size : 0};
}

uint32_t png_side(Bytes file, int axis) {
    enum { WIDTH_AT = 16 };
    return png_is_file(file) && file.size >= WIDTH_AT + 8
               ? png_get_uint_32(file.data + WIDTH_AT + 4 * (size_t)axis)
               : 0;
}
