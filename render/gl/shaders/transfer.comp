// render/reference/transfer.c, for a wave of transfers. Each has a row of work groups, whose
// invocations share out its units.

layout(local_size_x = TRANSFER_INVOCATIONS) in;

const uint TRANSFER_UPLOAD = 1, TRANSFER_WRITE = 2, TRANSFER_READ = 3, TRANSFER_INDICES = 4,
           TRANSFER_MERGE = 5, TRANSFER_PALETTE = 6, TRANSFER_ENTRIES = 7, TRANSFER_COLORS = 8;

// render/gl/waves.h's GlTransfer, word for word.
struct Transfer {
    uint kind;
    Layout place;
    int x0, y0, x1, y1;
    uint surface, first, pitch;
    bool as_color;
    uint ta0, ta1;
    bool black_is_clear;
    uint keep, weight;
    bool palette_is_16_bit;
    uint palette_offset;
    bool palette_is_spread;
    uint palette_size;
    bool palette_is_row;
    int x, y;
    uint across, units;
    bool is_by_word;
};

layout(location = 0) uniform uint first_transfer;
layout(binding = UNIT_STREAM) uniform usamplerBuffer stream;

layout(std430, binding = BINDING_DRAWS) restrict readonly buffer Transfers {
    Transfer transfers[];
};
layout(std430, binding = BINDING_COLOR) buffer Colors {
    uint colors[];
};
layout(std430, binding = BINDING_DEPTH) buffer Depths {
    uint depths[];
};
layout(std430, binding = BINDING_TAGS) buffer Scratch {
    uint scratch[];
};
layout(std430, binding = BINDING_MEMORY) buffer Memory {
    uint memory[];
};

Transfer t;

uint memory_read(ivec2 pixel) {
    uvec2 at = locate(t.place, pixel);
    return memory[at.x] >> at.y & pixel_mask(t.place);
}

// Other invocations may be writing the word's other bits.
void memory_write(ivec2 pixel, uint value, uint keep) {
    uvec2 at = locate(t.place, pixel);
    uint mask = (pixel_mask(t.place) & ~keep) << at.y;
    if (mask == ~0u)
        memory[at.x] = value;
    else
        atomicXor(memory[at.x], (memory[at.x] ^ value << at.y) & mask);
}

uint texel_from_24(uint rgb) {
    return t.black_is_clear && rgb == 0 ? 0 : rgb | t.ta0 << 24;
}

uint texel_from_16(uint texel) {
    uint rgb = color_from_16(texel) & 0xffffffu;
    return texel > 0x7fffu ? rgb | t.ta1 << 24 : texel_from_24(rgb);
}

uint color_of(uint bits) {
    return !t.as_color || t.place.bits == 32 ? bits : t.place.bits == 24 ? texel_from_24(bits) : texel_from_16(bits);
}

uint look_up(uint index) {
    if (t.palette_is_16_bit)
        return texel_from_16(memory[MEMORY_WORDS + ((16 * t.palette_offset + index) & 511u)]);
    uint slot = ((16 * t.palette_offset | index) + (t.palette_is_spread ? index & 8u : 0)) & 255u;
    return memory[MEMORY_WORDS + slot] | memory[MEMORY_WORDS + slot + 256] << 16;
}

uint merge(uint front, uint back) {
    const uvec3 shifts = uvec3(0, 8, 16);
    uint weight = min(t.weight == MERGE_BY_PIXEL ? 2 * (front >> 24) : t.weight, 255u);
    uvec3 sum = weight * (uvec3(front) >> shifts & 255u) + (255 - weight) * (uvec3(back) >> shifts & 255u);
    uvec3 rgb = (sum + 127) / 255 << shifts;
    return ((rgb.r | rgb.g | rgb.b | (front & 0xff000000u)) & ~t.keep) | (back & t.keep);
}

uint read_entry(int i) {
    ivec2 square = ivec2((i & 7) | (i >> 1 & 8), (i >> 3 & 1) | (i >> 4 & 14));
    return memory_read(t.palette_is_row ? ivec2(t.x + i, t.y) : square);
}

void load_entry(int i) {
    uint entry = read_entry(i);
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

uint from_stream(ivec2 step) {
    uint place = t.first + uint(step.y) * t.pitch + uint(step.x) * (t.place.bits / 4), shift = 4 * (place & 7u);
    uint low = stream_word(place >> 3) >> shift;
    return shift + t.place.bits <= 32 ? low : low | stream_word((place >> 3) + 1) << (32 - shift);
}

// The units are the pixels that have the lowest bits of a word.
void upload_word(ivec2 unit) {
    int count = 32 / int(t.place.bits), is_index = int(count > 2);
    ivec2 step = ivec2((unit.x & 7) + (unit.x >> 3) * (count == 8 ? 32 : 16), unit.y + (unit.y & ~1) * is_index);
    uint word = 0;
    for (int i = 0; i < count; i++) {
        int is_lower = i & is_index;
        ivec2 own = ivec2((step.x ^ 4 * is_lower) + 8 * (i >> is_index), step.y + 2 * is_lower);
        word |= (from_stream(own) & pixel_mask(t.place)) << t.place.bits * i;
    }
    memory[locate(t.place, ivec2(t.x0, t.y0) + step).x] = word;
}

void move(ivec2 unit) {
    ivec2 pixel = ivec2(t.x0, t.y0) + unit;
    uint at = t.first + uint(unit.y) * t.pitch + uint(unit.x);
    if (t.is_by_word) {
        upload_word(unit);
    } else if (t.kind == TRANSFER_UPLOAD) {
        memory_write(pixel, from_stream(unit), 0);
    } else if (t.kind == TRANSFER_WRITE) {
        memory_write(pixel, scratch[at], t.keep);
    } else if (t.kind == TRANSFER_INDICES) {
        uint word = 0;
        for (int i = 0; i < 4; i++)
            word |= memory_read(pixel + ivec2(3 * unit.x + i, 0)) << 8 * i;
        scratch[(at + 3 * uint(unit.x)) / 4] = word;
    } else if (t.kind == TRANSFER_PALETTE) {
        load_entry(pixel.x);
    } else if (t.kind >= TRANSFER_ENTRIES) {
        scratch[at] = t.kind == TRANSFER_ENTRIES ? color_of(read_entry(pixel.x)) : look_up(uint(pixel.x));
    } else {
        uint color = color_of(memory_read(pixel));
        if (t.surface == SURFACE_COLOR)
            colors[at] = t.kind == TRANSFER_MERGE ? merge(color, colors[at]) : color;
        else if (t.surface == SURFACE_DEPTH)
            depths[at] = color;
        else
            scratch[at] = color;
    }
}

void main() {
    t = transfers[first_transfer + gl_WorkGroupID.y];
    for (uint n = gl_GlobalInvocationID.x; n < t.units; n += gl_NumWorkGroups.x * TRANSFER_INVOCATIONS)
        move(ivec2(n % t.across, n / t.across));
}
