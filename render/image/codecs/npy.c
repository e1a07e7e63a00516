#include "render/image/codecs/npy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PREAMBLE = 10, HEADER = 128 };

void npy_begin(Buffer *out, const char *type, int width, int height, int channels) {
    char text[HEADER], last_axis[16] = "";
    if (channels > 1)
        snprintf(last_axis, sizeof last_axis, ", %d", channels);
    snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d%s), }",
             type, height, width, last_axis);
    buffer_append(out, "\x93NUMPY\1\0", 8);
    buffer_append(out, &(uint16_t){HEADER - PREAMBLE}, 2);
    buffer_printf(out, "%-*s\n", HEADER - PREAMBLE - 1, text);
}

Image *npy_decode_words(Bytes file, Error *error) {
    static const char start[] = "{'descr': '<u4', 'fortran_order': False, 'shape': (";
    char text[HEADER] = "", *end = text;
    long height = 0, width = 0;
    size_t offset = 0;
    if (file.size > HEADER) {
        offset = PREAMBLE + (file.data[8] | (size_t)file.data[9] << 8);
        memcpy(text, file.data + PREAMBLE, HEADER - PREAMBLE);
    }
    if (strncmp(text, start, strlen(start)) == 0) {
        height = strtol(text + strlen(start), &end, 10);
        width = *end == ',' ? strtol(end + 1, &end, 10) : 0;
    }
    if (*end != ')' || width < 1 || height < 1 || width > INT32_MAX || height > INT32_MAX ||
        file.size != offset + 4 * (size_t)width * (size_t)height) {
        error_set(error, ERROR_INVALID,
                  "expected a whole two-dimensional array of uint32, as buffer=depth gives");
        return NULL;
    }
    Image *image = image_create_checked(width, height, 1, error);
    if (image)
        memcpy(image->pixels, file.data + offset, image_bytes(image));
    return image;
}
