#include "render/image/image.h"

#include "render/support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

Image *image_create(int width, int height, int levels) {
    static atomic_uint_fast64_t serials;
    assert(width > 0 && width <= IMAGE_MAX_SIDE && height > 0 && height <= IMAGE_MAX_SIDE);
    assert(levels > 0 && levels <= IMAGE_MAX_LEVELS);
    Image shape = {.width = width, .height = height, .levels = levels, .references = 1};
    for (int level = 0; level < levels; level++)
        shape.offsets[level + 1] =
            shape.offsets[level] + image_level_side(width, level) * image_level_side(height, level);
    Image *image =
        allocate_large(sizeof shape + CACHE_LINE + image_bytes(&shape) + 2 * sizeof(uint32_t));
    if (!image)
        return NULL;
    memcpy(image, &shape, sizeof shape);
    char *after = (char *)(image + 1);
    image->pixels = (uint32_t *)(after + -(uintptr_t)after % CACHE_LINE);
    memset(image->pixels + image->offsets[levels], 0, 2 * sizeof(uint32_t));
    image->serial = atomic_fetch_add(&serials, 1) + 1;
    return image;
}

Image *image_create_checked(int64_t width, int64_t height, int levels, Error *error) {
    if (!width || !height) {
        error_set(error, ERROR_INVALID, "the picture has no pixels");
        return NULL;
    }
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE) {
        error_set(error, ERROR_TOO_LARGE, "the picture is %lld x %lld; the limit is %d a side",
                  (long long)width, (long long)height, IMAGE_MAX_SIDE);
        return NULL;
    }
    Image *image = image_create((int)width, (int)height, levels);
    if (!image)
        error_no_memory(error);
    return image;
}

Image *image_copy(const Image *image) {
    Image *copy = image_create(image->width, image->height, image->levels);
    if (copy)
        memcpy(copy->pixels, image->pixels, image_bytes(image));
    return copy;
}

Image *image_retain(Image *image) {
    if (image)
        atomic_fetch_add(&image->references, 1);
    return image;
}

void image_release(Image *image) {
    if (image && atomic_fetch_sub(&image->references, 1) == 1)
        free(image);
}

static uint32_t mean_of_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t mask = 0x00ff00ff, half = 0x00020002;
    uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + half;
    uint32_t odd = (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + half;
    return (even >> 2 & mask) | (odd >> 2 & mask) << 8;
}

Image *image_with_mipmaps(const Image *image) {
    int levels = 1;
    while (levels < IMAGE_MAX_LEVELS && (image->width | image->height) % (1 << levels) == 0)
        levels++;
    Image *result = image_create(image->width, image->height, levels);
    if (!result)
        return NULL;
    memcpy(result->pixels, image->pixels, (size_t)image->offsets[1] * sizeof(uint32_t));
    for (int level = 1; level < levels; level++) {
        size_t width = (size_t)image->width >> level, height = (size_t)image->height >> level;
        uint32_t *out = result->pixels + result->offsets[level];
        for (size_t y = 0; y < height; y++) {
            const uint32_t *top = result->pixels + result->offsets[level - 1] + 4 * y * width;
            const uint32_t *bottom = top + 2 * width;
            for (size_t x = 0; x < width; x++)
                *out++ = mean_of_four(top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]);
        }
    }
    return result;
}

Image *image_reduced(const Image *image, int side) {
    Image *small = image_create(image->width / side, image->height / side, 1);
    const int64_t count = (int64_t)side * side;
    for (int i = 0; small && i < small->offsets[1]; i++) {
        int64_t sums[4] = {count / 2, count / 2, count / 2, count / 2};
        for (int y = i / small->width * side, end = y + side; y < end; y++)
            for (int n = 0; n < 4 * side; n++)
                sums[n & 3] +=
                    channel_of(image_at(image, i % small->width * side + n / 4, y), n & 3);
        small->pixels[i] = rgba((int)(sums[0] / count), (int)(sums[1] / count),
                                (int)(sums[2] / count), (int)(sums[3] / count));
    }
    return small;
}
