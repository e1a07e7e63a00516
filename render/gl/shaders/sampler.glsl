// render/reference/sampler.c. `d` is a draw's place in the batch.

// Four words to an element, because drivers limit how many elements there may be.
layout(binding = UNIT_HEAP) uniform usamplerBuffer heap;
layout(binding = UNIT_LOD_TABLES) uniform usamplerBuffer lod_tables;

struct Level {
    ivec2 size;
    int origin, pitch;
    bool is_indexed;
    uint colors;
};

Level level_of(uint d, int which, int level) {
    ivec2 size = ivec2(draws[d].textures[which].width, draws[d].textures[which].height);
    return Level(max(size >> level, 1), draws[d].textures[which].origins[level],
                 max(draws[d].textures[which].pitch >> level, draws[d].textures[which].least_pitch),
                 draws[d].textures[which].is_indexed, draws[d].textures[which].colors);
}

// Integer division is slow, and undefined below 0. With |i| up to 2^20 the float quotient is at
// most 1 out.
int floor_mod(int i, int size) {
    int rest = i - size * int(floor(float(i) / float(size)));
    return rest < 0 ? rest + size : rest >= size ? rest - size : rest;
}

int wrap_index(Wrap wrap, int i, int size, int level) {
    if (wrap.mode == WRAP_CLAMP)
        return clamp(i, 0, size - 1);
    if (wrap.mode == WRAP_REGION_CLAMP)
        return min(max(i, wrap.low >> level), wrap.high >> level);
    if (wrap.mode == WRAP_REGION_REPEAT)
        return (i & wrap.low >> level) | wrap.high >> level;
    i = floor_mod(i, wrap.mode == WRAP_MIRROR ? 2 * size : size);
    return i < size ? i : 2 * size - 1 - i;
}

ivec2 wrap_both(Wrap wrap[2], ivec2 at, ivec2 size, int level) {
    return ivec2(wrap_index(wrap[0], at.x, size.x, level),
                 wrap_index(wrap[1], at.y, size.y, level));
}

uint word_at(uint address) {
    uvec4 four = texelFetch(heap, int(address >> 2));
    uvec2 two = (address & 2u) == 0 ? four.xy : four.zw;
    return (address & 1u) == 0 ? two.x : two.y;
}

// A region can reach outside the image, where texels are 0.
uint texel(Level image, int i, int j) {
    bool is_inside = i < image.size.x && j < image.size.y;
    uint address = is_inside ? uint(image.origin + j * image.pitch + i) : 0;
    if (image.is_indexed)
        address = image.colors + (word_at(address >> 2) >> 8 * (address & 3u) & 255u);
    return is_inside ? word_at(address) : 0;
}

// From a to b by `weight` sixteenths, rounding down; two channels to a multiplication.
uint lerp(uint a, uint b, int weight) {
    const uint even = 0x00ff00ffu;
    uvec2 sums = (uvec2(a, a >> 8) & even) * uint(16 - weight) +
                 (uvec2(b, b >> 8) & even) * uint(weight);
    return (sums.x >> 4 & even) | (sums.y >> 4 & even) << 8;
}

uint read_level(uint d, int level, uint filtering, ivec2 uv) {
    Level image = level_of(d, COLOR_TEXTURE, level);
    Wrap wrap[2] = draws[d].state.texture.wrap;
    uv = (uv >> level) - (filtering == FILTER_LINEAR ? 8 : 0);
    if (draws[d].state.texture.saturates)
        uv = clamp(uv, -32768, 32767);
    ivec2 a = wrap_both(wrap, uv >> 4, image.size, level);
    uint first = texel(image, a.x, a.y);
    if (filtering == FILTER_NEAREST)
        return first;
    ivec2 b = wrap_both(wrap, (uv >> 4) + 1, image.size, level);
    uint top = lerp(first, texel(image, b.x, a.y), uv.x & 15);
    uint bottom = lerp(texel(image, a.x, b.y), texel(image, b.x, b.y), uv.x & 15);
    return lerp(top, bottom, uv.y & 15);
}

int sampler_lod(TextureState state, float q) {
    if (state.lod_fixed)
        return state.lod_k;
    int bits = floatBitsToInt(q);
    int exponent = (bits >> 23 & 255) - 127, mantissa = bits >> 16 & 127;
    return state.lod_k - exponent * (16 << state.lod_l) -
           int(texelFetch(lod_tables, state.lod_l * LOD_TABLE_SIZE + mantissa).x);
}

uint sampler_read(uint d, ivec2 uv, float q) {
    TextureState state = draws[d].state.texture;
    int lod = state.max_level > 0 ? clamp(sampler_lod(state, q), 0, 16 * state.max_level) : 0;
    uint filtering = lod == 0 ? state.mag_filter : state.min_filter;
    lod = state.mip == MIP_NONE ? 0 : state.mip == MIP_NEAREST ? (lod + 8) & ~15 : lod;
    uint color = read_level(d, lod >> 4, filtering, uv);
    if ((lod & 15) != 0)
        color = lerp(color, read_level(d, (lod >> 4) + 1, filtering, uv), lod & 15);
    return color;
}

uint sampler_read_z(uint d, ivec2 uv) {
    Level image = level_of(d, Z_TEXTURE, 0);
    ivec2 at = wrap_both(draws[d].state.z_texture.wrap, uv >> 4, image.size, 0);
    return texel(image, at.x, at.y);
}
