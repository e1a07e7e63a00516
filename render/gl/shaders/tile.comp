// render/reference/reference.c, turned inside out: a work group is a tile, and an invocation keeps
// one pixel and takes the fragments that cover it, in order.
//
// The tile's candidates are taken a chunk at a time. Each pixel first notes which of them cover it
// and then shades only those, so neighbours work on different small triangles at the same moment.
//
// llvmpipe ends all loops once a shader has made 65,535 turns. A chunk takes under 100, and a batch
// has at most BATCH_PRIMITIVES / CHUNK chunks. It also runs a loop's body once more after a test
// at the top has failed, so the costly loops test at the bottom.

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;

layout(std430, binding = BINDING_EDGE_SETUPS) restrict readonly buffer EdgeSetups {
    EdgeSetup edge_setups[];
};
layout(std430, binding = BINDING_ATTRIBUTES) restrict readonly buffer AttributeSets {
    Attributes attribute_sets[];
};
layout(std430, binding = BINDING_MASKS) restrict readonly buffer Masks {
    uvec4 masks[];
};
layout(std430, binding = BINDING_COLOR) buffer Colors {
    uint colors[];
};
layout(std430, binding = BINDING_DEPTH) buffer Depths {
    uint depths[];
};
layout(std430, binding = BINDING_TAGS) buffer Tags {
    uint tags[];
};

// Each invocation looks after the mask bits of one of setup.comp's groups.
const uint GROUPS = TILE_SIDE * TILE_SIDE, GROUP_WORDS = GROUP_PRIMITIVES / 32;
const uint CHUNK = 32;

shared uint candidate_bits[GROUPS * GROUP_WORDS];
shared uint group_counts[GROUPS], group_starts[GROUPS];

// A candidate's edge set-up, from the tile's corner. Each edge is (slope.x, slope.y, origin).
shared ivec3 chunk_edges[CHUNK][3];
shared uvec2 chunk_boxes[CHUNK]; // a bit for each column | a bit for each row << 8; the primitive

uint gather_group(uint group) {
    const uint line_length = BATCH_PRIMITIVES / 128;
    uint column = gl_WorkGroupID.x, row = gl_NumWorkGroups.x + gl_WorkGroupID.y, count = 0;
    for (uint i = 0; i < GROUP_WORDS / 4; i++) {
        uint at = group * (GROUP_WORDS / 4) + i;
        uvec4 bits = masks[column * line_length + at] & masks[row * line_length + at];
        for (uint word = 0; word < 4; word++) {
            candidate_bits[4 * at + word] = bits[word];
            count += uint(bitCount(bits[word]));
        }
    }
    return count;
}

// Fills in the candidates' bits, and returns how many there are.
uint gather_candidates() {
    uint self = gl_LocalInvocationIndex;
    uint groups = (this_batch.primitive_count + GROUP_PRIMITIVES - 1) / GROUP_PRIMITIVES;
    if (self < groups)
        group_counts[self] = gather_group(self);
    barrier();
    uint start = 0, total = 0;
    for (uint group = 0; group < groups; group++) {
        uint count = group_counts[group];
        start += group < self ? count : 0;
        total += count;
    }
    group_starts[self] = start;
    return total;
}

uint nth_candidate(uint n) {
    uint group = 0;
    for (uint stride = GROUPS / 2; stride > 0; stride >>= 1)
        group += group_starts[group + stride] <= n ? stride : 0;
    n -= group_starts[group];
    uint word = group * GROUP_WORDS;
    for (uint i = 1; i < GROUP_WORDS; i++) {
        uint count = uint(bitCount(candidate_bits[word]));
        word += uint(n >= count);
        n -= n >= count ? count : 0;
    }
    uint bits = candidate_bits[word], bit = 0;
    for (uint stride = 16; stride > 0; stride >>= 1) {
        uint count = uint(bitCount(bits >> bit & ((1u << stride) - 1)));
        bit += n >= count ? stride : 0;
        n -= n >= count ? count : 0;
    }
    return 32 * word + bit;
}

ivec3 edge_in_tile(Plane edge, ivec2 corner) {
    // An edge moves less than this across a tile, so clamping keeps its sign.
    const double far = 1 << 30;
    return ivec3(edge.slope, int(clamp(plane_at(edge, corner), -far, far)));
}

void load_candidate(uint slot, uint primitive) {
    ivec2 corner = this_batch.area.xy + ivec2(gl_WorkGroupID.xy) * TILE_SIDE;
    EdgeSetup edge_setup = edge_setups[primitive];
    chunk_edges[slot][0] = edge_in_tile(edge_setup.edge0, corner);
    chunk_edges[slot][1] = edge_in_tile(edge_setup.edge1, corner);
    chunk_edges[slot][2] = edge_in_tile(edge_setup.edge2, corner);
    ivec4 ends = ivec4(1) << clamp(edge_setup.box - corner.xyxy, 0, TILE_SIDE);
    chunk_boxes[slot] = uvec2((ends.z - ends.x) | (ends.w - ends.y) << TILE_SIDE, primitive);
}

// A bit for each of the chunk's first `count` candidates that covers this invocation's pixel.
uint covering_candidates(uint count) {
    ivec2 at = ivec2(gl_LocalInvocationID.xy);
    uint own_bits = 1u << at.x | 1u << (TILE_SIDE + at.y), found = 0;
    for (uint slot = 0; slot < count; slot++) {
        int signs = 0;
        for (int i = 0; i < 3; i++) {
            ivec3 edge = chunk_edges[slot][i];
            signs |= edge.x * at.x + edge.y * at.y + edge.z;
        }
        found |= uint(signs >= 0 && (chunk_boxes[slot].x & own_bits) == own_bits) << slot;
    }
    return found;
}

void draw_chunk(uint count, ivec2 pixel, inout Stored stored) {
    uint left = covering_candidates(count);
    if (left == 0)
        return;
    do {
        Attributes attributes = attribute_sets[chunk_boxes[findLSB(left)].y];
        pixel_shade(attributes.draw_and_mapping >> 4, interpolate(attributes, pixel), stored);
        left &= left - 1;
    } while (left != 0);
}

void draw_candidates(uint total, ivec2 pixel, inout Stored stored) {
    uint self = gl_LocalInvocationIndex, done = 0;
    do {
        uint count = min(total - done, CHUNK);
        barrier();
        if (self < count)
            load_candidate(self, nth_candidate(done + self));
        barrier();
        draw_chunk(count, pixel, stored);
        done += count;
    } while (done < total);
}

// A pixel's word, the shift of its bits in that, and their mask.
uvec3 place_in(Target t, ivec2 pixel) {
    Layout l = Layout(t.psm, t.base, t.width, t.bits, t.stored_bits, t.shift);
    return t.bits == 0 ? uvec3(t.origin + pixel.y * t.pitch + pixel.x, 0, ~0u) : uvec3(locate(l, pixel), pixel_mask(l));
}

Stored load_pixel(ivec2 pixel) {
    uvec3 c = place_in(this_batch.color, pixel), z = place_in(this_batch.depth, pixel);
    uint color = colors[c.x] >> c.y & c.z;
    return Stored(c.z == 0xffffu ? color_from_16(color) : color,
                  this_batch.has_depth ? depths[z.x] >> z.y & z.z : 0,
                  this_batch.has_tags ? tags[place_in(this_batch.tags, pixel).x] : 0);
}

// Another pixel may have the rest of a word, so only the bits that have changed are turned over.
void store_pixel(ivec2 pixel, Stored old, Stored stored) {
    uvec3 c = place_in(this_batch.color, pixel), z = place_in(this_batch.depth, pixel);
    uint color = stored.color ^ old.color;
    if (c.z == ~0u)
        colors[c.x] = stored.color;
    else if (color != 0)
        atomicXor(colors[c.x], (c.z == 0xffffu ? color_to_16(color) : color & c.z) << c.y);
    if (this_batch.has_depth && z.z == ~0u)
        depths[z.x] = stored.z;
    else if (this_batch.has_depth && stored.z != old.z)
        atomicXor(depths[z.x], ((stored.z ^ old.z) & z.z) << z.y);
    if (this_batch.has_tags)
        tags[place_in(this_batch.tags, pixel).x] = stored.tag;
}

void main() {
    uint total = gather_candidates();
    ivec2 pixel = this_batch.area.xy + ivec2(gl_GlobalInvocationID.xy);
    bool may_change = all(lessThan(pixel, this_batch.area.zw)) && (total > 0 || this_batch.clear);
    Stored old = Stored(this_batch.clear_color, this_batch.clear_depth, TAG_NOTHING);
    if (may_change && !this_batch.clear)
        old = load_pixel(pixel);
    Stored stored = old;
    if (total > 0)
        draw_candidates(total, pixel, stored);
    if (may_change)
        store_pixel(pixel, old, stored);
}
