#include "engine/map/picture.h"

#include "engine/input/file_type.h"
#include "render/image/codecs/jpeg.h"
#include "render/image/codecs/png.h"
#include "render/support/budget.h"

bool picture_expect(size_t *total, Bytes start, Error *error) {
    const size_t width = png_side(start, 0), height = png_side(start, 1);
    if (width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE)
        *total += sizeof(uint32_t) * width * height;
    return map_check_texture_bytes(*total, error) && budget_expect(*total, error);
}

const Image *picture_keep(Map *map, Image *image, bool mipmaps, Error *error) {
    if (image && mipmaps) {
        Image *plain = image;
        image = image_with_mipmaps(plain);
        image_release(plain);
        if (!image)
            error_no_memory(error);
    }
    return map_keep_image(map, image, error);
}

static Image *decode_in_sandbox(Importer *importer, Bytes file, Error *error) {
    Buffer result = {0};
    Image *image = NULL;
    int size[2] = {0};
    if (importer_run(importer, &(ImportJob){MESSAGE_READ_PICTURE, file}, error) &&
        importer_next_result(importer, &result, error)) {
        memcpy(size, result.data, result.size == sizeof size ? sizeof size : 0);
        if (importer_next_result(importer, &result, error) &&
            (result.size == 4 * (uint64_t)size[0] * (uint64_t)size[1] ||
             FAIL(error, ERROR_INVALID, "the picture is damaged")))
            image = image_create_checked(size[0], size[1], 1, error);
    }
    if (image)
        memcpy(image->pixels, result.data, result.size);
    buffer_free(&result);
    return image;
}

const Image *picture_load(const Source *source, const char *name, Bytes file, bool mipmaps,
                          Error *error) {
    const FileType type = file_type_of(file);
    if (!file_type_is_picture(type)) {
        fail_file_type(error, type, "a picture that refshot reads",
                       "PNG, JPEG, WebP, DDS, BMP or TGA");
        return NULL;
    }
    bool is_damaged = false;
    Image *image = type == FILE_PNG    ? png_decode(file, error)
                   : type == FILE_JPEG ? jpeg_decode(file, &is_damaged, error)
                                       : decode_in_sandbox(source->pictures, file, error);
    if (image && is_damaged)
        map_warn(source->map,
                 "texture %.300s: the JPEG is cut short or damaged; a part of it is drawn", name);
    for (int i = 0; image && i < image->offsets[1]; i++) {
        uint32_t word = image->pixels[i];
        image->pixels[i] = (word & 0xffffff) | ((word >> 24) + 1) / 2 << 24;
    }
    return picture_keep(source->map, image, mipmaps, error);
}
