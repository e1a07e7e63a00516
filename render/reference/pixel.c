#include "render/reference/pixel.h"

#include "render/gs/formats.h"
#include "render/reference/sampler.h"
#include "render/support/integer.h"

#include <math.h>

enum { ALPHA = 3 };
static const uint32_t alpha_bits = 0xff000000;

static bool passes(Test test, uint32_t value, uint32_t against) {
    switch (test) {
    case TEST_ALWAYS:
        return true;
    case TEST_NEVER:
        return false;
    case TEST_LESS:
        return value < against;
    case TEST_LEQUAL:
        return value <= against;
    case TEST_EQUAL:
        return value == against;
    case TEST_GEQUAL:
        return value >= against;
    case TEST_GREATER:
        return value > against;
    case TEST_NOTEQUAL:
        return value != against;
    }
    return false;
}

static uint32_t texture_function(const TextureState *state, uint32_t texel, uint32_t color) {
    int texel_alpha = channel_of(texel, ALPHA), vertex_alpha = channel_of(color, ALPHA);
    int out[4];
    for (int c = 0; c < 3; c++) {
        int product = channel_of(texel, c) * channel_of(color, c) >> 7;
        if (state->function == TFX_DECAL)
            out[c] = channel_of(texel, c);
        else
            out[c] = min_int(product + (state->function == TFX_MODULATE ? 0 : vertex_alpha), 255);
    }
    if (!state->use_alpha)
        out[ALPHA] = vertex_alpha;
    else if (state->function == TFX_MODULATE)
        out[ALPHA] = min_int(texel_alpha * vertex_alpha >> 7, 255);
    else if (state->function == TFX_HIGHLIGHT)
        out[ALPHA] = min_int(texel_alpha + vertex_alpha, 255);
    else
        out[ALPHA] = texel_alpha;
    return rgba(out[0], out[1], out[2], out[ALPHA]);
}

static uint32_t apply_z_texture(const ZTextureState *state, const HostTexture *image,
                                const Fragment *f) {
    uint32_t texel = sampler_read_nearest(state->wrap, image, f->u, f->v);
    return ((state->op == ZTEX_ADD ? f->z : 0) + texel + state->bias) & state->mask;
}

static int fog_factor(const FogState *state, int interpolated, uint32_t z) {
    if (state->mode == FOG_OFF)
        return 255;
    if (state->mode == FOG_VERTEX)
        return interpolated;
    float measure = (float)z;
    if (state->mode == FOG_DISTANCE)
        measure = 1 / fmaxf(measure + state->z_offset, 1);
    return (int)fminf(fmaxf(state->offset + state->scale * measure, state->low), state->high);
}

static uint32_t apply_fog(uint32_t color, uint32_t fog_color, int f) {
    int out[3];
    for (int c = 0; c < 3; c++)
        out[c] = (f * channel_of(color, c) + (256 - f) * channel_of(fog_color, c)) >> 8;
    return rgba(out[0], out[1], out[2], channel_of(color, ALPHA));
}

static bool passes_dest_alpha(DestAlphaTest test, ColorFormat format, uint32_t stored) {
    if (test == DEST_ALPHA_OFF)
        return true;
    return format != COLOR_24 && stored >> 31 == (test == DEST_ALPHA_SET);
}

static bool is_blended(const BlendState *blend, uint32_t source) {
    return blend->enabled && (!blend->per_pixel || channel_of(source, ALPHA) >= 128);
}

/* Not yet clamped. */
static int blend_channel(const BlendState *blend, uint32_t source, uint32_t dest, int c) {
    const int colors[] = {channel_of(source, c), channel_of(dest, c), 0};
    const int factors[] = {channel_of(source, ALPHA), channel_of(dest, ALPHA), blend->fix};
    return ((colors[blend->a] - colors[blend->b]) * factors[blend->c] >> 7) + colors[blend->d];
}

/* Blend, dither, clamp and the alpha bit. */
static uint32_t output_color(const DrawState *state, ColorFormat format, const Fragment *f,
                             uint32_t source, uint32_t stored) {
    const OutputState *output = &state->output;
    uint32_t dest = format == COLOR_24 ? (stored & ~alpha_bits) | rgba(0, 0, 0, 128) : stored;
    int out[3];
    for (int c = 0; c < 3; c++) {
        out[c] = is_blended(&state->blend, source) ? blend_channel(&state->blend, source, dest, c)
                                                   : channel_of(source, c);
        if (output->dither)
            out[c] += output->dither_matrix[4 * (f->y & 3) + (f->x & 3)];
        out[c] = output->wrap ? out[c] & 255 : clamp_int(out[c], 0, 255);
    }
    int alpha = channel_of(source, ALPHA) | (output->set_alpha_bit ? 128 : 0);
    return rgba(out[0], out[1], out[2], alpha) & color_bits(format);
}

/* The stages up to fog, which do not look at the target. */
static PixelTrace shade(const HostPass *pass, const DrawState *state, const HostTexture textures[2],
                        const Fragment *f) {
    PixelTrace t = {.fragment = *f, .shaded = f->color};
    if (state->texture.enabled) {
        const HostTexture *image = &textures[0];
        t.texel = sampler_read(&state->texture, image, f->u, f->v, f->q);
        t.shaded = texture_function(&state->texture, t.texel, f->color);
    }
    if (state->antialias == ANTIALIAS_ALL ||
        (state->antialias == ANTIALIAS_OPAQUE && channel_of(t.shaded, ALPHA) == 128))
        t.shaded = (t.shaded & ~alpha_bits) | rgba(0, 0, 0, 128 - f->uncovered);
    uint32_t z = f->z;
    if (state->z_texture.op != ZTEX_DISABLE)
        z = apply_z_texture(&state->z_texture, &textures[1], f);
    t.z = depth_encode(pass->pass->depth_format, z);
    t.fog = fog_factor(&state->fog, f->fog, z);
    t.fogged = state->fog.mode == FOG_OFF ? t.shaded : apply_fog(t.shaded, state->fog.color, t.fog);
    return t;
}

static uint32_t *word_at(const HostPlane *plane, const Fragment *f) {
    return &plane->words[plane->rows.origin + f->y * plane->rows.pitch + f->x];
}

static uint32_t load(const HostPlane *plane, const Fragment *f, bool is_packed) {
    if (!plane->layout)
        return *word_at(plane, f);
    const uint32_t bits = memory_read(plane->words, plane->layout, f->x, f->y);
    return is_packed ? texel_from_16((uint16_t)bits, (AlphaExpansion){0, 128}) : bits;
}

static void store(const HostPlane *plane, const Fragment *f, bool is_packed, uint32_t word) {
    if (plane->layout)
        memory_write(plane->words, plane->layout, f->x, f->y, is_packed ? color_to_16(word) : word,
                     0);
    else
        *word_at(plane, f) = word;
}

PixelTrace pixel_shade(const HostPass *pass, const Draw *draw, const HostTexture textures[2],
                       const Fragment *fragment) {
    const DrawState *state = &draw->state;
    ColorFormat format = pass->pass->color_format;
    PixelTrace t = shade(pass, state, textures, fragment);
    t.color_before = t.color_after = load(&pass->color, fragment, format == COLOR_16);
    t.z_before = pass->depth.words ? load(&pass->depth, fragment, false) : 0;

    uint32_t alpha = t.fogged >> 24;
    AlphaFail fail = state->alpha_test.fail;
    t.passed_alpha = passes(state->alpha_test.test, alpha, (uint32_t)state->alpha_test.reference);
    if (!t.passed_alpha && fail == AFAIL_KEEP)
        t.verdict = VERDICT_ALPHA_TEST;
    else if (!passes_dest_alpha(state->dest_alpha, format, t.color_before))
        t.verdict = VERDICT_DEST_ALPHA_TEST;
    else if (!passes(state->depth.test, t.z, t.z_before))
        t.verdict = VERDICT_DEPTH_TEST;
    if (t.verdict != VERDICT_WRITTEN)
        return t;

    t.wrote_z = pass->depth.words && state->depth.write && !fragment->uncovered &&
                (t.passed_alpha || fail == AFAIL_ZB_ONLY);
    if (t.wrote_z)
        store(&pass->depth, fragment, false, t.z);
    if (!t.passed_alpha && fail == AFAIL_ZB_ONLY) {
        t.verdict = VERDICT_ALPHA_TEST;
        return t;
    }

    uint32_t keep = state->output.keep_bits;
    if (format == COLOR_24 || (format == COLOR_32 && !t.passed_alpha && fail == AFAIL_RGB_ONLY))
        keep |= alpha_bits;
    uint32_t color = output_color(state, format, fragment, t.fogged, t.color_before);
    t.color_after = (color & ~keep) | (t.color_before & keep);
    store(&pass->color, fragment, format == COLOR_16, t.color_after);
    if (pass->tags.words && !state->overlay && !(is_blended(&state->blend, t.fogged) && alpha == 0))
        store(&pass->tags, fragment, false, draw->id << 8 | (uint32_t)t.fog);
    return t;
}
