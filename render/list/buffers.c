#include "render/list/buffers.h"

#include "render/gs/formats.h"
#include "render/image/codecs/npy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Plane buffer_plane(BufferKind kind) {
    if (kind == BUFFER_COLOR)
        return PLANE_COLOR;
    return kind == BUFFER_FOG || kind == BUFFER_ID ? PLANE_TAG : PLANE_DEPTH;
}

static size_t pixel_count(const ShotBuffer *buffer) {
    return (size_t)buffer->plane->width * (size_t)buffer->plane->height;
}

static float distance_of(const DrawList *list, uint32_t code) {
    const Pass *frame = &list->passes.items[0];
    double divisor = depth_decode(frame->depth_format, code) / 16.0 - list->projection.cz;
    if (list->projection.az == 0 || code == frame->clear_depth || divisor <= 0)
        return INFINITY;
    return (float)(list->projection.az / divisor);
}

void shot_buffer_write_raw(const ShotBuffer *buffer, Buffer *out) {
    const uint32_t *words = buffer->plane->pixels;
    size_t count = pixel_count(buffer);
    uint8_t *bytes = buffer_extend(out, buffer->kind == BUFFER_FOG ? count : 4 * count);
    if (!bytes)
        return;
    if (buffer->kind == BUFFER_FOG) {
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)words[i];
    } else if (buffer->kind == BUFFER_ID) {
        for (size_t i = 0; i < count; i++)
            memcpy(bytes + 4 * i, &(uint32_t){words[i] >> 8}, 4);
    } else if (buffer->kind == BUFFER_DISTANCE) {
        for (size_t i = 0; i < count; i++)
            memcpy(bytes + 4 * i, &(float){distance_of(buffer->list, words[i])}, 4);
    } else {
        memcpy(bytes, words, 4 * count);
    }
}

void shot_buffer_write_npy(const ShotBuffer *buffer, Buffer *out) {
    static const char *const types[BUFFER_COUNT] = {"|u1", "<u4", "<f4", "|u1", "<u4"};
    npy_begin(out, types[buffer->kind], buffer->plane->width, buffer->plane->height,
              buffer->kind == BUFFER_COLOR ? 4 : 1);
    shot_buffer_write_raw(buffer, out);
}

/* Infinite where nothing wrote Z. */
static double depth_or_distance(const ShotBuffer *buffer, size_t i) {
    uint32_t code = buffer->plane->pixels[i];
    if (buffer->kind == BUFFER_DISTANCE)
        return distance_of(buffer->list, code);
    return code == buffer->list->passes.items[0].clear_depth ? INFINITY : (double)code;
}

/* Nearer is brighter in both pictures. */
static GreyRange stretch(const ShotBuffer *buffer, uint32_t *greys) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < pixel_count(buffer); i++) {
        double value = depth_or_distance(buffer, i);
        low = value < low ? value : low;
        high = value > high && isfinite(value) ? value : high;
    }
    low = isfinite(low) ? low : 0;
    GreyRange range =
        buffer->kind == BUFFER_DEPTH ? (GreyRange){low, high} : (GreyRange){high, low};
    double scale = high > low ? 65534 / (range.white - range.black) : 0;
    for (size_t i = 0; i < pixel_count(buffer); i++) {
        double value = depth_or_distance(buffer, i);
        greys[i] = isfinite(value) ? (uint32_t)(65535.5 - (range.white - value) * scale) : 0;
    }
    return range;
}

/* Never dark, and far apart for neighbouring ids. */
static uint32_t false_color(uint32_t id) {
    return id ? rgba(64 + (int)(id * 119 % 192), 64 + (int)(id * 73 % 191),
                     64 + (int)(id * 157 % 181), 0)
              : 0;
}

void shot_buffer_write_png(const ShotBuffer *buffer, const char *comment, Buffer *out,
                           GreyRange *range) {
    static const PngLayout layouts[BUFFER_COUNT] = {PNG_RGB, PNG_GREY_16, PNG_GREY_16, PNG_GREY_8,
                                                    PNG_RGB};
    const Image *plane = buffer->plane;
    PngHeader header = {layouts[buffer->kind], plane->width, plane->height, comment,
                        .pool = buffer->pool};
    if (buffer->kind == BUFFER_COLOR || buffer->kind == BUFFER_FOG) {
        png_encode(out, &header, plane->pixels);
        return;
    }
    uint32_t *words = malloc(image_bytes(plane));
    if (!words) {
        out->failed = true;
        return;
    }
    if (buffer->kind == BUFFER_ID)
        for (size_t i = 0; i < pixel_count(buffer); i++)
            words[i] = false_color(plane->pixels[i] >> 8);
    else
        *range = stretch(buffer, words);
    png_encode(out, &header, words);
    free(words);
}
