#include "render/image/codecs/jpeg.h"

#include "render/support/job.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
    Image *image;
    bool is_damaged;
} Reading;

static void give_up(j_common_ptr jpeg) {
    longjmp(((Reading *)jpeg)->on_error, 1);
}

/* Other warnings leave the picture whole. */
static void note_damage(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    ((Reading *)jpeg)->is_damaged |=
        level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC);
}

/* Adobe's programs store how much paper shows, and not how much ink there is. */
static void convert_inks(Image *image, bool is_adobes) {
    for (int i = 0; i < image->offsets[1]; i++) {
        const uint32_t paper = is_adobes ? image->pixels[i] : ~image->pixels[i];
        int rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = (channel_of(paper, c) * channel_of(paper, 3) + 127) / 255;
        image->pixels[i] = rgba(rgb[0], rgb[1], rgb[2], 255);
    }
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
    const bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg->do_block_smoothing = FALSE; /* of a file that is cut short; it varies with the version */
    jpeg->dct_method = JDCT_ISLOW;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        if (!job_check(error))
            return false;
        uint32_t *row = reading->image->pixels + (size_t)jpeg->output_scanline * jpeg->image_width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    if (has_inks)
        convert_inks(reading->image, jpeg->saw_Adobe_marker);
    return true;
}

Image *jpeg_decode(Bytes file, bool *is_damaged, Error *error) {
    Reading reading = {0};
    reading.jpeg.err = jpeg_std_error(&reading.errors);
    reading.errors.error_exit = give_up;
    reading.errors.emit_message = note_damage;
    bool ok = read_image(&reading, file, error);
    jpeg_destroy_decompress(&reading.jpeg);
    *is_damaged = reading.is_damaged;
    if (ok)
        return reading.image;
    image_release(reading.image);
    return NULL;
}
