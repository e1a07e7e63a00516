// render/gs/local_memory.c and render/reference/transfer.c, one invocation for each pixel.

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

const uint TRANSFER_UPLOAD = 1, TRANSFER_READ = 2, TRANSFER_WRITE = 3, TRANSFER_CHANGES = 4,
           TRANSFER_MERGE = 5, TRANSFER_PALETTE = 6;

// render/gl/device.h's GlTransfer: render/gs/transfer.h's words, and where the surface's level lies.
layout(std140, binding = 1) uniform Transfer {
    uint kind;
    uint psm, base, width, bits, stored_bits, shift;
    int x0, y0, x1, y1;
    int x, y, level;
    bool as_color;
    uint ta0, ta1;
    bool black_is_clear;
    bool palette_is_16_bit;
    uint palette_offset;
    bool palette_is_row;
    uint palette_size;
    uint keep, weight, original;
    uint first, pitch;
    int level_start, level_width;
} t;

layout(binding = UNIT_STREAM) uniform usamplerBuffer stream;

layout(std430, binding = BINDING_COLOR) buffer Surface {
    uint surface[];
};
layout(std430, binding = BINDING_DEPTH) buffer Memory {
    uint memory[];
};
layout(std430, binding = BINDING_TAGS) buffer Original {
    uint original[];
};

uint bit(int coordinate, int n, int to) {
    return uint(coordinate >> n & 1) << to;
}

uint block_in_page(int x, int y) {
    if (t.stored_bits == 32)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(x, 4, 2) | bit(y, 3, 1) | bit(x, 3, 0);
    if (t.stored_bits == 8)
        return bit(x, 6, 4) | bit(y, 5, 3) | bit(x, 5, 2) | bit(y, 4, 1) | bit(x, 4, 0);
    if (t.stored_bits == 4)
        return bit(y, 6, 4) | bit(x, 6, 3) | bit(y, 5, 2) | bit(x, 5, 1) | bit(y, 4, 0);
    if ((t.psm & 8u) != 0)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(y, 5, 2) | bit(x, 4, 1) | bit(y, 3, 0);
    return bit(y, 5, 4) | bit(x, 5, 3) | bit(y, 4, 2) | bit(x, 4, 1) | bit(y, 3, 0);
}

// A pixel's word, and the shift of its bits in that.
uvec2 locate(ivec2 pixel) {
    int x = pixel.x & (MEMORY_SIDE - 1), y = pixel.y & (MEMORY_SIDE - 1);
    int across = t.stored_bits >= 16 ? 6 : 7;
    int down = t.stored_bits == 32 ? 5 : t.stored_bits == 4 ? 7 : 6;
    uint page = uint(y >> down) * (64 * t.width >> across) + uint(x >> across);
    uint block = (t.base + 32 * page + block_in_page(x, y)) & 16383u;
    uint word = bit(x, 1, 2) | bit(y, 0, 1) | bit(x, 0, 0), place = 0;
    if (t.stored_bits >= 16) {
        word |= bit(y, 2, 5) | bit(y, 1, 4) | bit(x, 2, 3);
        place = t.stored_bits == 16 ? bit(x, 3, 4) : 0;
    } else {
        word |= bit(y, 3, 5) | bit(y, 2, 4) | (bit(x, 2, 3) ^ bit(y, 1, 3) ^ bit(y, 2, 3));
        place = t.stored_bits == 8 ? bit(x, 3, 4) | bit(y, 1, 3)
                                   : bit(x, 4, 4) | bit(x, 3, 3) | bit(y, 1, 2);
    }
    return uvec2(64 * ((t.psm & 0x30u) == 0x30u ? block ^ 24u : block) + word, place + t.shift);
}

uint pixel_mask() {
    return ~0u >> (32 - t.bits);
}

uint memory_read(ivec2 pixel) {
    uvec2 at = locate(pixel);
    return memory[at.x] >> at.y & pixel_mask();
}

// Other invocations may be writing the word's other bits.
void memory_write(ivec2 pixel, uint value, uint keep) {
    uvec2 at = locate(pixel);
    uint mask = (pixel_mask() & ~keep) << at.y;
    if (mask == ~0u) {
        memory[at.x] = value;
    } else {
        atomicAnd(memory[at.x], ~mask);
        atomicOr(memory[at.x], value << at.y & mask);
    }
}

uint texel_from_24(uint rgb) {
    return t.black_is_clear && rgb == 0 ? 0 : rgb | t.ta0 << 24;
}

uint texel_from_16(uint texel) {
    uint rgb = (texel << 3 & 0xf8u) | (texel << 6 & 0xf800u) | (texel << 9 & 0xf80000u);
    return texel > 0x7fffu ? rgb | t.ta1 << 24 : texel_from_24(rgb);
}

uint look_up(uint index) {
    if (t.palette_is_16_bit)
        return texel_from_16(memory[MEMORY_WORDS + ((16 * t.palette_offset + index) & 511u)]);
    uint entry = MEMORY_WORDS + (16 * (t.palette_offset & 15u) | index);
    return memory[entry] | memory[entry + 256] << 16;
}

uint color_of(uint bits) {
    if (!t.as_color || t.bits == 32)
        return bits;
    return t.bits == 24 ? texel_from_24(bits) : t.bits == 16 ? texel_from_16(bits) : look_up(bits);
}

uint bits_of(uint word) {
    if (!t.as_color || t.bits != 16)
        return word;
    return (word >> 3 & 0x1fu) | (word >> 6 & 0x3e0u) | (word >> 9 & 0x7c00u) | (word >> 16 & 0x8000u);
}

uint merge(uint front, uint back) {
    const uvec3 shifts = uvec3(0, 8, 16);
    uint weight = min(t.weight == MERGE_BY_PIXEL ? 2 * (front >> 24) : t.weight, 255u);
    uvec3 sum = weight * (uvec3(front) >> shifts & 255u) + (255 - weight) * (uvec3(back) >> shifts & 255u);
    uvec3 rgb = (sum + 127) / 255 << shifts;
    return ((rgb.r | rgb.g | rgb.b | (front & 0xff000000u)) & ~t.keep) | (back & t.keep);
}

void load_entry(int i) {
    ivec2 square = ivec2((i & 7) | (i >> 1 & 8), (i >> 3 & 1) | (i >> 4 & 14));
    uint entry = memory_read(t.palette_is_row ? ivec2(t.x + i, t.y) : square);
    uint place = uint(i) + (t.palette_is_16_bit || t.palette_size == 16 ? 16 * t.palette_offset : 0);
    if (t.palette_is_16_bit) {
        memory[MEMORY_WORDS + (place & 511u)] = entry;
    } else {
        memory[MEMORY_WORDS + (place & 255u)] = entry & 0xffffu;
        memory[MEMORY_WORDS + (place & 255u) + 256] = entry >> 16;
    }
}

uint stream_word(uint index) {
    return texelFetch(stream, int(index >> 2))[index & 3u];
}

uint from_stream(uvec2 step) {
    uint place = t.first + step.y * t.pitch + step.x * (t.bits / 4), shift = 4 * (place & 7u);
    uint low = stream_word(place >> 3) >> shift;
    return shift == 0 ? low : low | stream_word((place >> 3) + 1) << (32 - shift);
}

void main() {
    ivec2 step = ivec2(gl_GlobalInvocationID.xy), pixel = ivec2(t.x0, t.y0) + step;
    if (pixel.x >= t.x1 || pixel.y >= t.y1)
        return;
    int at = t.level_start + (t.y + step.y) * t.level_width + t.x + step.x;
    if (t.kind == TRANSFER_PALETTE) {
        load_entry(pixel.x);
    } else if (t.kind == TRANSFER_UPLOAD) {
        memory_write(pixel, from_stream(uvec2(step)), 0);
    } else if (t.kind == TRANSFER_READ) {
        surface[at] = color_of(memory_read(pixel));
    } else if (t.kind == TRANSFER_MERGE) {
        surface[at] = merge(color_of(memory_read(pixel)), surface[at]);
    } else if (t.kind == TRANSFER_WRITE || surface[at] != original[at]) {
        memory_write(pixel, bits_of(surface[at]), t.keep);
    }
}
