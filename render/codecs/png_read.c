#include "render/codecs/png.h"

#include <png.h>
#include <string.h>

typedef struct {
    Bytes rest;
    Image *image;
    Error *error;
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
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (ptrdiff_t y = 0; y < image->height; y++)
            png_read_row(png, (png_bytep)(image->pixels + y * image->width), NULL);
    return true;
}

Image *png_decode(Bytes file, Error *error) {
    Reading reading = {.rest = file, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? read_image(png, info, &reading) : error_no_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    if (ok)
        return reading.image;
    image_release(reading.image);
    return NULL;
}
