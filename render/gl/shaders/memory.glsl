// render/gs/local_memory.c, and 16-bit colours.

struct Layout {
    uint psm, base, width, bits, stored_bits, shift;
};

uint bit(int coordinate, int n, int to) {
    return uint(coordinate >> n & 1) << to;
}

uint block_in_page(Layout l, int x, int y) {
    if (l.stored_bits == 32)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(x, 4, 2) | bit(y, 3, 1) | bit(x, 3, 0);
    if (l.stored_bits == 8)
        return bit(x, 6, 4) | bit(y, 5, 3) | bit(x, 5, 2) | bit(y, 4, 1) | bit(x, 4, 0);
    if (l.stored_bits == 4)
        return bit(y, 6, 4) | bit(x, 6, 3) | bit(y, 5, 2) | bit(x, 5, 1) | bit(y, 4, 0);
    if ((l.psm & 8u) != 0)
        return bit(x, 5, 4) | bit(y, 4, 3) | bit(y, 5, 2) | bit(x, 4, 1) | bit(y, 3, 0);
    return bit(y, 5, 4) | bit(x, 5, 3) | bit(y, 4, 2) | bit(x, 4, 1) | bit(y, 3, 0);
}

// A pixel's word, and the shift of its bits in that.
uvec2 locate(Layout l, ivec2 pixel) {
    int x = pixel.x & (MEMORY_SIDE - 1), y = pixel.y & (MEMORY_SIDE - 1);
    int across = l.stored_bits >= 16 ? 6 : 7;
    int down = l.stored_bits == 32 ? 5 : l.stored_bits == 4 ? 7 : 6;
    uint page = uint(y >> down) * (64 * l.width >> across) + uint(x >> across);
    uint block = (l.base + 32 * page + block_in_page(l, x, y)) & 16383u;
    uint word = bit(x, 1, 2) | bit(y, 0, 1) | bit(x, 0, 0), place = 0;
    if (l.stored_bits >= 16) {
        word |= bit(y, 2, 5) | bit(y, 1, 4) | bit(x, 2, 3);
        place = l.stored_bits == 16 ? bit(x, 3, 4) : 0;
    } else {
        word |= bit(y, 3, 5) | bit(y, 2, 4) | (bit(x, 2, 3) ^ bit(y, 1, 3) ^ bit(y, 2, 3));
        place = l.stored_bits == 8 ? bit(x, 3, 4) | bit(y, 1, 3)
                                   : bit(x, 4, 4) | bit(x, 3, 3) | bit(y, 1, 2);
    }
    return uvec2(64 * ((l.psm & 0x30u) == 0x30u ? block ^ 24u : block) + word, place + l.shift);
}

uint pixel_mask(Layout l) {
    return ~0u >> (32 - l.bits);
}

uint color_from_16(uint bits) {
    return (bits << 3 & 0xf8u) | (bits << 6 & 0xf800u) | (bits << 9 & 0xf80000u) | bits >> 15 << 31;
}

uint color_to_16(uint color) {
    return (color >> 3 & 0x1fu) | (color >> 6 & 0x3e0u) | (color >> 9 & 0x7c00u) | (color >> 16 & 0x8000u);
}
