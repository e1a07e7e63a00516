#include "render/codecs/jpeg.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
    Image *image;
} Reading;

static void give_up(j_common_ptr jpeg) {
    longjmp(((Reading *)jpeg)->on_error, 1);
}

static void stay_quiet(j_common_ptr jpeg) {
    (void)jpeg;
}

static bool read_image(Reading *reading, Bytes file, Error *error) {
    struct jpeg_decompress_struct *jpeg = &reading->jpeg;
    if (setjmp(reading->on_error)) {
        char message[JMSG_LENGTH_MAX];
        reading->errors.format_message((j_common_ptr)jpeg, message);
        return FAIL(error, ERROR_INVALID, "unreadable JPEG: %s", message);
    }
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
    reading->image = image_create_checked(jpeg->image_width, jpeg->image_height, 1, error);
    if (!reading->image)
        return false;
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        uint32_t *row = reading->image->pixels + (size_t)jpeg->output_scanline * jpeg->image_width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    return true;
}

Image *jpeg_decode(Bytes file, Error *error) {
    Reading reading = {0};
    reading.jpeg.err = jpeg_std_error(&reading.errors);
    reading.errors.error_exit = give_up;
    reading.errors.output_message = stay_quiet;
    bool ok = read_image(&reading, file, error);
    jpeg_destroy_decompress(&reading.jpeg);
    if (ok)
        return reading.image;
    image_release(reading.image);
    return NULL;
}
