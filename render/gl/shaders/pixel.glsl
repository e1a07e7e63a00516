// render/reference/pixel.c: what becomes of one fragment.

// The target's words at one pixel.
struct Stored {
    uint color, z, tag;
};

const uint ALPHA_BITS = 0xff000000u;

bool passes(uint test, uint value, uint against) {
    // Which tests pass in each case, as a bit for each.
    const uint if_less =
        1u << TEST_ALWAYS | 1u << TEST_LESS | 1u << TEST_LEQUAL | 1u << TEST_NOTEQUAL;
    const uint if_equal =
        1u << TEST_ALWAYS | 1u << TEST_LEQUAL | 1u << TEST_EQUAL | 1u << TEST_GEQUAL;
    const uint if_greater =
        1u << TEST_ALWAYS | 1u << TEST_GEQUAL | 1u << TEST_GREATER | 1u << TEST_NOTEQUAL;
    uint passing = value < against ? if_less : value == against ? if_equal : if_greater;
    return (passing >> test & 1u) != 0;
}

// render/gs/formats.c
uint depth_encode(uint format, uint z) {
    if (format == DEPTH_Z32)
        return z;
    z = min(z, format == DEPTH_Z16 ? 0xffffu : 0xffffffu);
    if (format < DEPTH_GX16_LINEAR)
        return z;
    ivec2 form = format == DEPTH_GX16_LINEAR ? ivec2(16, 0)
                 : format == DEPTH_GX16_NEAR ? ivec2(14, 3)
                 : format == DEPTH_GX16_MID  ? ivec2(13, 7)
                                             : ivec2(12, 12);
    int mantissa = form.x, max_ones = form.y;
    int ones = min(23 - findMSB(z ^ 0xffffffu), max_ones);
    int shift = 24 - ones - mantissa - int(ones < max_ones);
    return uint(ones) << mantissa | (z >> shift & ((1u << mantissa) - 1));
}

ivec4 texture_function(uint function, bool use_alpha, ivec4 sampled, ivec4 color) {
    ivec4 product = sampled * color >> 7;
    ivec3 rgb = function == TFX_DECAL ? sampled.rgb
                                      : product.rgb + (function == TFX_MODULATE ? 0 : color.a);
    int alpha = !use_alpha                  ? color.a
                : function == TFX_MODULATE  ? product.a
                : function == TFX_HIGHLIGHT ? sampled.a + color.a
                                            : sampled.a;
    return min(ivec4(rgb, alpha), 255);
}

uint apply_z_texture(uint d, Fragment f) {
    uint base = draws[d].state.z_texture.op == ZTEX_ADD ? f.z : 0;
    return (base + sampler_read_z(d, f.uv) + draws[d].state.z_texture.bias) &
           draws[d].state.z_texture.mask;
}

int fog_factor(FogState state, int interpolated, uint z) {
    if (state.mode == FOG_VERTEX)
        return interpolated;
    precise float measure = float(z);
    if (state.mode == FOG_DISTANCE)
        measure = reciprocal(max(measure + state.z_offset, 1));
    precise float factor = state.offset + state.scale * measure;
    return int(min(max(factor, state.low), state.high));
}

ivec3 apply_fog(ivec3 color, uint fog_color, int f) {
    return (f * color + (256 - f) * channels_of(fog_color).rgb) >> 8;
}

bool passes_dest_alpha(uint test, uint stored) {
    return test == DEST_ALPHA_OFF ||
           (this_batch.color_format != COLOR_24 && stored >> 31 == uint(test == DEST_ALPHA_SET));
}

bool is_blended(uint d, int alpha) {
    return draws[d].state.blend.enabled && (!draws[d].state.blend.per_pixel || alpha >= 128);
}

ivec3 blend_color(uint which, ivec4 source, ivec4 dest) {
    return which == BLEND_SRC ? source.rgb : which == BLEND_DST ? dest.rgb : ivec3(0);
}

// Not yet clamped.
ivec3 blend_channels(BlendState blend, ivec4 source, ivec4 dest) {
    int factor = blend.c == BLEND_SRC_ALPHA   ? source.a
                 : blend.c == BLEND_DST_ALPHA ? dest.a
                                              : blend.fix;
    ivec3 difference = blend_color(blend.a, source, dest) - blend_color(blend.b, source, dest);
    return (difference * factor >> 7) + blend_color(blend.d, source, dest);
}

// Blend, dither, clamp and the alpha bit.
uint output_color(uint d, ivec2 pixel, bool blended, ivec4 source, uint stored) {
    ivec4 dest = channels_of(stored);
    if (this_batch.color_format == COLOR_24)
        dest.a = 128;
    ivec3 rgb = blended ? blend_channels(draws[d].state.blend, source, dest) : source.rgb;
    if (draws[d].state.output_stage.dither)
        rgb += draws[d].state.output_stage.dither_matrix[4 * (pixel.y & 3) + (pixel.x & 3)];
    rgb = draws[d].state.output_stage.wrap ? rgb & 255 : clamp(rgb, 0, 255);
    int alpha = source.a | (draws[d].state.output_stage.set_alpha_bit ? 128 : 0);
    return rgba(ivec4(rgb, alpha)) & (this_batch.color_format == COLOR_16 ? 0x80f8f8f8u : ~0u);
}

// The colour after the texture and fog stages, and F.
ivec4 shade(uint d, Fragment f, uint z, out int fog) {
    ivec4 color = f.color;
    if (draws[d].state.texture.enabled)
        color = texture_function(draws[d].state.texture.function, draws[d].state.texture.use_alpha,
                                 channels_of(sampler_read(d, f.uv, f.q)), color);
    if (draws[d].state.antialias == ANTIALIAS_ALL ||
        (draws[d].state.antialias == ANTIALIAS_OPAQUE && color.a == 128))
        color.a = 128 - f.uncovered;
    fog = 255;
    if (draws[d].state.fog.mode != FOG_OFF) {
        fog = fog_factor(draws[d].state.fog, f.fog, z);
        color.rgb = apply_fog(color.rgb, draws[d].state.fog.color, fog);
    }
    return color;
}

// The tests that need no colour come first here, so that a hidden fragment reads no texture.
void pixel_shade(uint d, Fragment f, inout Stored stored) {
    uint z = draws[d].state.z_texture.op == ZTEX_DISABLE ? f.z : apply_z_texture(d, f);
    uint code = depth_encode(this_batch.depth_format, z);
    if (f.uncovered < 0 ||
        draws[d].state.skip_rows == ((f.pixel.y & 1) != 0 ? SKIP_ODD_ROWS : SKIP_EVEN_ROWS) ||
        !passes_dest_alpha(draws[d].state.dest_alpha, stored.color) ||
        !passes(draws[d].state.depth.test, code, stored.z))
        return;

    int fog;
    ivec4 source = shade(d, f, z, fog);
    AlphaTestState alpha_test = draws[d].state.alpha_test;
    bool passed_alpha = passes(alpha_test.test, uint(source.a), uint(alpha_test.reference));
    if (this_batch.has_depth && draws[d].state.depth.write && f.uncovered == 0 &&
        (passed_alpha || alpha_test.fail == AFAIL_ZB_ONLY))
        stored.z = code;
    if (!passed_alpha && (alpha_test.fail == AFAIL_KEEP || alpha_test.fail == AFAIL_ZB_ONLY))
        return;

    uint keep = draws[d].state.output_stage.keep_bits, format = this_batch.color_format;
    if (format == COLOR_24 ||
        (format == COLOR_32 && !passed_alpha && alpha_test.fail == AFAIL_RGB_ONLY))
        keep |= ALPHA_BITS;
    bool blended = is_blended(d, source.a);
    uint color = output_color(d, f.pixel, blended, source, stored.color);
    stored.color = (color & ~keep) | (stored.color & keep);
    if (!draws[d].state.overlay && !(blended && source.a == 0))
        stored.tag = draws[d].id << 8 | uint(fog);
}
