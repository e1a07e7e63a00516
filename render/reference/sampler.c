#include "render/reference/sampler.h"

#include "render/gs/formats.h"
#include "render/support/integer.h"

#include <string.h>

static int wrap_index(Wrap wrap, int i, int size, int level) {
    switch (wrap.mode) {
    case WRAP_REPEAT:
        return floor_mod(i, size);
    case WRAP_CLAMP:
        return clamp_int(i, 0, size - 1);
    case WRAP_MIRROR:
        i = floor_mod(i, 2 * size);
        return i < size ? i : 2 * size - 1 - i;
    case WRAP_REGION_CLAMP:
        return clamp_int(i, wrap.low >> level, wrap.high >> level);
    case WRAP_REGION_REPEAT:
        return (i & wrap.low >> level) | wrap.high >> level;
    }
    return 0;
}

/* A region can reach outside the image, where texels are 0. */
static uint32_t texel(const Wrap wrap[2], const HostTexture *image, int level, int i, int j) {
    int width = image_level_side(image->width, level);
    int height = image_level_side(image->height, level);
    i = wrap_index(wrap[0], i, width, level);
    j = wrap_index(wrap[1], j, height, level);
    if (i >= width || j >= height)
        return 0;
    const TexelRows *rows = &image->rows;
    const int at = rows->origins[level] + j * max_int(rows->pitch >> level, rows->least_pitch) + i;
    return image->index_bits ? image->colors[((const uint8_t *)image->words)[at]]
                             : image->words[at];
}

/* From a to b by `weight` sixteenths, rounding down. */
static uint32_t lerp(uint32_t a, uint32_t b, int weight) {
    int out[4];
    for (int c = 0; c < 4; c++)
        out[c] = channel_of(a, c) + ((channel_of(b, c) - channel_of(a, c)) * weight >> 4);
    return rgba(out[0], out[1], out[2], out[3]);
}

static int in_level(const TextureState *state, int coordinate, int level, Filter filter) {
    coordinate = (coordinate >> level) - (filter == FILTER_LINEAR ? 8 : 0);
    return state->saturates ? clamp_int(coordinate, INT16_MIN, INT16_MAX) : coordinate;
}

static uint32_t read_level(const TextureState *state, const HostTexture *image, int level,
                           Filter filter, int u, int v) {
    const Wrap *wrap = state->wrap;
    u = in_level(state, u, level, filter);
    v = in_level(state, v, level, filter);
    if (filter == FILTER_NEAREST)
        return texel(wrap, image, level, u >> 4, v >> 4);
    int i = u >> 4, j = v >> 4;
    uint32_t top =
        lerp(texel(wrap, image, level, i, j), texel(wrap, image, level, i + 1, j), u & 15);
    uint32_t bottom =
        lerp(texel(wrap, image, level, i, j + 1), texel(wrap, image, level, i + 1, j + 1), u & 15);
    return lerp(top, bottom, v & 15);
}

int sampler_lod(const TextureState *state, float q) {
    if (state->lod_fixed)
        return state->lod_k;
    uint32_t bits;
    memcpy(&bits, &q, sizeof bits);
    int exponent = (int)(bits >> 23 & 255) - 127;
    int mantissa = (int)(bits >> 16 & 127);
    return state->lod_k - exponent * (16 << state->lod_l) -
           lod_tables()->entries[state->lod_l][mantissa];
}

uint32_t sampler_read(const TextureState *state, const HostTexture *image, int u, int v, float q) {
    int lod = state->max_level > 0 ? min_int(sampler_lod(state, q), 16 * state->max_level) : 0;
    if (lod <= 0)
        return read_level(state, image, 0, state->filter, u, v);
    if (state->mip == MIP_NONE)
        return read_level(state, image, 0, state->min_filter, u, v);
    if (state->mip == MIP_NEAREST)
        return read_level(state, image, (lod + 8) >> 4, state->min_filter, u, v);
    int level = lod >> 4, next = min_int(level + 1, state->max_level);
    return lerp(read_level(state, image, level, state->min_filter, u, v),
                read_level(state, image, next, state->min_filter, u, v), lod & 15);
}

uint32_t sampler_read_nearest(const Wrap wrap[2], const HostTexture *image, int u, int v) {
    return texel(wrap, image, 0, u >> 4, v >> 4);
}

int sampler_heaviest(const TextureState *state, int axis, int side, int coordinate) {
    const Filter filter = state->max_level ? state->min_filter : state->filter;
    return wrap_index(
        state->wrap[axis],
        (in_level(state, coordinate, 0, filter) + (filter == FILTER_LINEAR ? 7 : 0)) >> 4, side, 0);
}
