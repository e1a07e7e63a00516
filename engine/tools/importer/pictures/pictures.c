#include "engine/tools/importer/pictures/pictures.h"

#include <stb/stb_image.h>
#include <stdlib.h>
#include <webp/decode.h>

Image *new_picture(int64_t width, int64_t height) {
    Error error;
    Image *image = image_create_checked(width, height, 1, &error);
    if (!image)
        fail_as(error.code, "%s", error.text);
    return image;
}

static Image *decode_webp(Bytes file) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK)
        fail("unreadable WebP: its header is damaged");
    if (features.has_animation)
        fail("an animated WebP is not read");
    Image *image = new_picture(features.width, features.height);
    if (!WebPDecodeRGBAInto(file.data, file.size, (uint8_t *)image->pixels, image_bytes(image),
                            4 * image->width))
        fail("unreadable WebP: it is damaged, or cut short at byte %zu", file.size);
    return image;
}

/* stb reads zeros past a file's end, and does not say so. */
typedef struct {
    Bytes rest;
    int block; /* the size that it first asks for, which it may get less of */
    bool has_run_out;
} Stream;

static void skip(void *stream, int count) {
    Bytes *rest = &((Stream *)stream)->rest;
    const size_t size = (size_t)count < rest->size ? (size_t)count : rest->size;
    *rest = (Bytes){rest->data + size, rest->size - size};
}

static int take(void *stream, char *out, int wanted) {
    Stream *s = stream;
    const int count = (size_t)wanted < s->rest.size ? wanted : (int)s->rest.size;
    s->block = s->block ? s->block : wanted;
    s->has_run_out |= count < wanted && (count == 0 || wanted != s->block);
    memcpy(out, s->rest.data, (size_t)count);
    skip(s, count);
    return count;
}

static int is_at_end(void *stream) {
    return ((Stream *)stream)->rest.size == 0;
}

static Image *decode_with_stb(Bytes file, const char *format) {
    int width, height;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL))
        fail("unreadable %s: its header is damaged, or of a sort that is not read", format);
    Image *image = new_picture(width, llabs(height));
    Stream stream = {file};
    stbi_uc *pixels = stbi_load_from_callbacks(&(stbi_io_callbacks){take, skip, is_at_end}, &stream,
                                               &width, &height, NULL, 4);
    if (!pixels || width != image->width || height != image->height)
        fail("unreadable %s: %s", format, stbi_failure_reason());
    if (stream.has_run_out)
        fail("unreadable %s: it is cut short at byte %zu", format, file.size);
    memcpy(image->pixels, pixels, image_bytes(image));
    stbi_image_free(pixels);
    return image;
}

Image *decode_picture(Bytes file) {
    const FileType type = file_type_of(file);
    return type == FILE_WEBP  ? decode_webp(file)
           : type == FILE_DDS ? decode_dds(file)
                              : decode_with_stb(file, type == FILE_BMP ? "BMP" : "TGA");
}
