/* Fetching and mixing the texels of footprints.
 *
 * Texels are copied by plain loads, which beat the gather instructions. Two neighbours are copied
 * at once, and the few slots where wrapping has parted them are done again afterwards. */
#pragma once

#include "render/soft/kernel/footprints.h"

INLINE Colors lerp_colors(Colors a, Colors b, Shorts weight) {
    return (Colors){a.rb + ((b.rb - a.rb) * weight >> 4), a.ga + ((b.ga - a.ga) * weight >> 4)};
}

INLINE uint32_t texel_at(const HostTexture *image, uint32_t index_bits, int32_t at) {
    return index_bits ? image->colors[((const uint8_t *)image->words)[at]] : image->words[at];
}

/* For dot_bytes: 16 less the weight, and the weight, twice over. */
INLINE Ints byte_weights(Ints weight) {
    return (Ints)in_both_halves((weight << 8) - weight + 16);
}

/* The same as lerp_colors, for texels as load_pairs gives them. */
INLINE Colors lerp_pairs(const Ints pairs[2], Ints across) {
    if (LANES == 4) /* which have nothing as quick as dot_bytes */
        return lerp_colors(unpack_colors(first_of_pairs(pairs)),
                           unpack_colors(second_of_pairs(pairs)), in_both_halves(across));
    const Ints weights = byte_weights(across);
    const Ints order =
        choose(is_equal(lane_x & 1, splat(0)), splat(0x06020400), splat(0x07030501)) +
        (lane_x >> 1) * 0x08080808;
    const Ints sorted[2] = {look_up_bytes(pairs[0], order), look_up_bytes(pairs[1], order)};
    return (Colors){dot_bytes(first_of_pairs(sorted), weights) >> 4,
                    dot_bytes(second_of_pairs(sorted), weights) >> 4};
}

/* Where wrapping has parted some lanes' texels. */
static Colors filter_parted(const Footprint *p, const HostTexture *image) {
    uint32_t texels[2][2][LANES];
    for (size_t row = 0; row < 2; row++) {
        for (size_t i = 0; i < LANES; i++) {
            texels[row][0][i] = texel_at(image, image->index_bits, p->left[row][i]);
            texels[row][1][i] = texel_at(image, image->index_bits, p->right[row][i]);
        }
    }
    const Shorts across = in_both_halves(p->across);
    return lerp_colors(
        lerp_colors(unpack_colors(load(texels[0][0])), unpack_colors(load(texels[0][1])), across),
        lerp_colors(unpack_colors(load(texels[1][0])), unpack_colors(load(texels[1][1])), across),
        in_both_halves(p->down));
}

INLINE Colors filter_pairs(const Footprint *p, const Ints top[2], const Ints bottom[2]) {
    return lerp_colors(lerp_pairs(top, p->across), lerp_pairs(bottom, p->across),
                       in_both_halves(p->down));
}

static void filter_colors(const Footprint *prints, unsigned count, const HostTexture *image,
                          Colors *out) {
    const uint32_t *pixels = image->words;
    for (const Footprint *p = prints; p < prints + count; p++) {
        const uint32_t *top = (const uint32_t *)&p->left[0],
                       *bottom = (const uint32_t *)&p->left[1];
        *out++ = filter_pairs(
            p, (Ints[2]){load_pairs(pixels, top, 1), load_pairs(pixels, top + 2, 1)},
            (Ints[2]){load_pairs(pixels, bottom, 1), load_pairs(pixels, bottom + 2, 1)});
    }
}

/* Sets two vectors as load_pairs would give them, from the colours of neighbouring indices. */
INLINE void look_up_pairs(const uint8_t *indices, const uint32_t *colors, const int32_t *places,
                          Ints pairs[2]) {
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        const uint8_t *at = indices + (uint32_t)places[i];
        const uint32_t left = colors[at[0]], right = colors[at[1]];
        volatile uint32_t *pair =
            (uint32_t *)&pairs[i / 2 % 2] + i / 4 * 4 +
            i % 2 * 2; /* or they are put together in registers, which is slower */
        pair[0] = left;
        pair[1] = right;
    }
}

static void filter_bytes(const Footprint *prints, unsigned count, const HostTexture *image,
                         Colors *out) {
    const uint8_t *indices = (const uint8_t *)image->words;
    const uint32_t *colors = image->colors;
    Ints pairs[BATCH_SLOTS][2][2];
    for (unsigned s = 0; s < count; s++)
        for (size_t row = 0; row < 2; row++)
            look_up_pairs(indices, colors, (const int32_t *)&prints[s].left[row], pairs[s][row]);
    for (unsigned s = 0; s < count; s++)
        out[s] = filter_pairs(&prints[s], pairs[s][0], pairs[s][1]);
}

/* Sixteen colours, channel by channel, are four tables for look_up_bytes. A lane holds the indices
 * of all four texels. */
static void filter_nibbles(const Footprint *prints, unsigned count, const Program *program,
                           Colors *out) {
    const uint8_t *indices = (const uint8_t *)program->texture.words;
    Ints corners[BATCH_SLOTS][2], tables[4];
    for (unsigned s = 0; s < count; s++) {
        const uint32_t *places = (const uint32_t *)prints[s].left;
        volatile uint32_t *pairs = (uint32_t *)corners[s];
#pragma GCC unroll 32
        for (size_t i = 0; i < (size_t)2 * LANES; i++) {
            uint16_t pair;
            memcpy(&pair, indices + places[i], sizeof pair);
            pairs[i] = pair;
        }
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < 4; c++)
        tables[c] = in_each_quad(program->channels[c]);
    for (unsigned s = 0; s < count; s++) {
        const Ints four = corners[s][0] | corners[s][1] << 16,
                   across = byte_weights(prints[s].across),
                   down = (prints[s].down << 16) - prints[s].down + 16;
        Ints channels[4];
#pragma GCC unroll 4
        for (size_t c = 0; c < 4; c++)
            channels[c] =
                dot_pairs((Ints)(dot_bytes(look_up_bytes(tables[c], four), across) >> 4), down);
        out[s] = (Colors){(Shorts)(channels[0] | channels[2] << 16) >> 4,
                          (Shorts)(channels[1] | channels[3] << 16) >> 4};
    }
}

static void filter_footprints(Footprint *prints, unsigned count, bool is_parted,
                              const Program *program, Colors *out) {
    const HostTexture *image = &program->texture;
    if (image->index_bits == 4 && HAS_BYTE_TABLES)
        filter_nibbles(prints, count, program, out);
    else if (image->index_bits)
        filter_bytes(prints, count, image, out);
    else
        filter_colors(prints, count, image, out);
    for (unsigned s = 0; is_parted && s < count; s++)
        if (prints[s].parted)
            out[s] = filter_parted(&prints[s], image);
}
