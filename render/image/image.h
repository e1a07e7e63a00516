/* A rectangle of 32-bit words, rows from the top, with optional mip levels.
 *
 * A word is a colour (0xAABBGGRR, where alpha 128 is 1.0) or a Z value. An image that a draw list
 * names must not change afterwards: back ends may keep a copy, found again by its serial. */
#pragma once

#include "render/support/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read and written as bytes");

enum { IMAGE_MAX_LEVELS = 7, IMAGE_MAX_SIDE = 16384 };

typedef struct {
    int width, height, levels;
    int32_t offsets[IMAGE_MAX_LEVELS + 1]; /* in words, of each level and of the end */
    uint64_t serial;
    atomic_int references;
    uint32_t *pixels; /* two zero words follow the last level */
} Image;

/* An image with one reference and undefined content; NULL if memory ran out. */
Image *image_create(int width, int height, int levels);
/* The same for a size that a file states, which is refused if past the limit. */
Image *image_create_checked(int64_t width, int64_t height, int levels, Error *error);
Image *image_copy(const Image *image);
/* Any thread may retain and release. Both accept NULL. */
Image *image_retain(Image *image);
void image_release(Image *image);

/* A copy with further levels, each the mean of 2 x 2 texels, for as long as both sides halve
 * evenly: a level of any other size would drift against level 0 as it repeats. */
Image *image_with_mipmaps(const Image *image);

/* Each pixel is the rounded mean of a square of that side, which divides both of the image's. */
Image *image_reduced(const Image *image, int side);

static inline int image_level_side(int side, int level) {
    return side >> level ? side >> level : 1;
}

static inline size_t image_bytes(const Image *image) {
    return (size_t)image->offsets[image->levels] * sizeof(uint32_t);
}

static inline bool image_has(const Image *image, int x, int y) {
    return x >= 0 && x < image->width && y >= 0 && y < image->height;
}

static inline uint32_t image_at(const Image *image, int x, int y) {
    return image->pixels[(ptrdiff_t)y * image->width + x];
}

static inline uint32_t rgba(int r, int g, int b, int a) {
    return (uint32_t)r | (uint32_t)g << 8 | (uint32_t)b << 16 | (uint32_t)a << 24;
}

/* Channel 0 is red and 3 is alpha. */
static inline int channel_of(uint32_t color, int channel) {
    return (int)(color >> (8 * channel) & 255);
}
