// The first half of render/reference/coverage.c, one invocation for each primitive; then binning.
//
// A primitive's bit is set in a mask for each row of tiles and each column of tiles that its box
// reaches. A tile's candidates are its row's mask AND its column's, already in drawing order.

layout(local_size_x = GROUP_PRIMITIVES) in;

layout(binding = UNIT_VERTICES) uniform usamplerBuffer vertices;
layout(binding = UNIT_INDICES) uniform usamplerBuffer indices;

layout(std430, binding = BINDING_EDGE_SETUPS) restrict writeonly buffer EdgeSetups {
    EdgeSetup edge_setups[];
};
layout(std430, binding = BINDING_ATTRIBUTES) restrict writeonly buffer AttributeSets {
    Attributes attribute_sets[];
};
layout(std430, binding = BINDING_MASKS) restrict writeonly buffer Masks {
    uint masks[];
};

struct Vertex {
    ivec2 at;
    uint z, color;
    vec2 st;
    float q;
    uint fog;
};

struct Primitive {
    Vertex v0, v1, v2;
    uint mapping;
    bool antialiased;
    EdgeSetup edge_setup;
    Plane weight1, weight2;
    dvec2 totals;
};

const Plane ZERO = Plane(0.0lf, ivec2(0));

uint draw_of(uint primitive) {
    uint found = 0;
    for (uint stride = 1u << findMSB(this_batch.draw_count); stride > 0; stride >>= 1) {
        uint next = min(found + stride, this_batch.draw_count - 1);
        found = draws[next].start <= primitive ? next : found;
    }
    return found;
}

uvec3 draw_corners(uint prim, uint first, uint n) {
    uint count = prim == PRIM_POINTS ? 1 : prim >= PRIM_TRIANGLES && prim <= PRIM_FAN ? 3 : 2;
    bool shares = prim == PRIM_LINE_STRIP || prim == PRIM_STRIP || prim == PRIM_FAN;
    uint start = first + (shares ? n : n * count);
    return uvec3(prim == PRIM_FAN ? first : start, start + uint(count > 1), start + count - 1);
}

Vertex vertex_at(uint corner, bool indexed) {
    int number = int(indexed ? texelFetch(indices, int(corner)).x : corner);
    uvec4 a = texelFetch(vertices, 2 * number), b = texelFetch(vertices, 2 * number + 1);
    return Vertex(ivec2(a.xy), a.z, a.w, uintBitsToFloat(b.xy), uintBitsToFloat(b.z), b.w);
}

vec2 scale_st(Vertex v, vec2 scale, bool perspective) {
    precise vec2 scaled = v.st * scale;
    precise vec2 divided = scaled * q_reciprocal(v.q);
    return perspective ? scaled
                       : trunc(vec2(clamp_coordinate(divided.x), clamp_coordinate(divided.y)));
}

void prepare_stq(inout Primitive p, vec2 scale, bool is_sprite) {
    if (is_sprite)
        p.v0.q = p.v1.q;
    bool perspective = p.v0.q != p.v1.q || p.v0.q != p.v2.q;
    p.mapping = perspective ? MAP_PERSPECTIVE : MAP_AFFINE;
    p.v0.st = scale_st(p.v0, scale, perspective);
    p.v1.st = scale_st(p.v1, scale, perspective);
    p.v2.st = scale_st(p.v2, scale, perspective);
}

ivec4 pixel_box(ivec2 a, ivec2 b, ivec2 c) {
    return (ivec4(min(a, min(b, c)), max(a, max(b, c))) + 15) >> 4;
}

// The plane that is `value` at the point `at` and rises by `slope` for each sixteenth.
Plane plane_through(ivec2 at, double value, ivec2 slope) {
    return Plane(value - double(slope.x) * at.x - double(slope.y) * at.y, 16 * slope);
}

// Negative wherever `plane` is below `least`. It is 16 times flatter, so that it fits 32 bits
// across a tile.
Plane at_least(Plane plane, int least) {
    return Plane(floor((plane.origin - least) * 0.0625lf), plane.slope >> 4);
}

void set_up_point(inout Primitive p) {
    ivec2 pixel = (p.v0.at + 8) >> 4;
    p.edge_setup.box = ivec4(pixel, pixel + 1);
    p.mapping = MAP_EXACT;
}

// `end` is (major, minor).
bool has_left_pixel(ivec2 end, int direction) {
    ivec2 offset = end - ((end + 8) & ~15);
    int along = offset.x * direction, reach = along + abs(offset.y);
    return along > 0 && (reach > 8 || (reach == 8 && offset.y >= 0));
}

// The reference rounds the line's minor coordinate at each step. The pixels that it picks are those
// between two parallel edges, half a pixel to either side; or with antialiasing a whole one.
void set_up_line(inout Primitive p) {
    ivec2 start = p.v0.at, span = p.v1.at - start;
    bool by_x = abs(span.x) >= abs(span.y);
    ivec2 a = by_x ? start : start.yx, b = by_x ? p.v1.at : p.v1.at.yx;
    int direction = b.x < a.x ? -1 : 1, extent = abs(b.x - a.x);
    int first = ((a.x + 8) >> 4) + (has_left_pixel(a, direction) ? direction : 0);
    int last = ((b.x + 8) >> 4) - (has_left_pixel(b, direction) ? 0 : direction);
    ivec4 box = ivec4(direction > 0 ? first : last, (min(a.y, b.y) >> 4) - 1,
                      (direction > 0 ? last : first) + 1, (max(a.y, b.y) >> 4) + 3);
    p.edge_setup.box = extent == 0 ? ivec4(0) : by_x ? box : box.yxwz;

    ivec2 along = ivec2(direction, 0), across = ivec2(direction * (b.y - a.y), -extent);
    along = by_x ? along : along.yx;
    across = by_x ? across : across.yx;
    double reach = (p.antialiased ? 16.0lf : 8.0lf) * extent;
    p.edge_setup.edge0 = at_least(plane_through(start, reach, across), 0);
    p.edge_setup.edge1 = at_least(plane_through(start, reach, -across), 1);
    p.weight1 = plane_through(start, 0, along);
    p.weight2 = plane_through(start, 0, across);
    p.totals = dvec2(extent);
    p.v2 = p.v0; // so that the second weight moves nothing but an exact V
    p.mapping = IS_LINE | (p.mapping == MAP_PERSPECTIVE ? MAP_PERSPECTIVE : MAP_EXACT);
}

void set_up_sprite(inout Primitive p) {
    Vertex a = p.v0, b = p.v1;
    p.edge_setup.box = pixel_box(a.at, b.at, b.at);
    p.weight1 = plane_through(a.at, 0, ivec2(sign(b.at.x - a.at.x), 0));
    p.weight2 = plane_through(a.at, 0, ivec2(0, sign(b.at.y - a.at.y)));
    p.totals = dvec2(abs(b.at - a.at));
    p.v0 = b;
    p.v0.st = a.st;
    p.mapping = MAP_EXACT;
}

Plane edge_function(ivec2 a, ivec2 b) {
    return plane_through(a, 0, ivec2(a.y - b.y, b.x - a.x));
}

Plane inner_side(ivec2 a, ivec2 b, bool antialiased) {
    Plane edge = edge_function(a, b);
    return at_least(edge, edge_threshold(edge.slope) - (antialiased ? edge_pixel(edge.slope) : 0));
}

void set_up_triangle(inout Primitive p) {
    dvec2 ab = dvec2(p.v1.at - p.v0.at), ac = dvec2(p.v2.at - p.v0.at);
    double area = ab.x * ac.y - ab.y * ac.x;
    if (area < 0) {
        Vertex second = p.v1;
        p.v1 = p.v2;
        p.v2 = second;
    }
    ivec2 a = p.v0.at, b = p.v1.at, c = p.v2.at;
    p.edge_setup.box = area == 0 ? ivec4(0) : pixel_box(a, b, c) + ivec4(-1, -1, 1, 1) * int(p.antialiased);
    p.edge_setup.edge0 = inner_side(b, c, p.antialiased);
    p.edge_setup.edge1 = inner_side(c, a, p.antialiased);
    p.edge_setup.edge2 = inner_side(a, b, p.antialiased);
    p.weight1 = edge_function(c, a);
    p.weight2 = edge_function(a, b);
    p.totals = dvec2(abs(area));
}

Primitive set_up(uint d, uint n) {
    uint prim = draws[d].prim;
    uvec3 corners = draw_corners(prim, draws[d].first, n);
    Primitive p;
    p.v0 = vertex_at(corners[0], draws[d].indexed);
    p.v1 = vertex_at(corners[1], draws[d].indexed);
    p.v2 = vertex_at(corners[2], draws[d].indexed);
    if (!draws[d].state.gouraud)
        p.v0.color = p.v1.color = p.v2.color;
    p.mapping = MAP_AFFINE;
    p.antialiased = draws[d].state.antialias != ANTIALIAS_OFF && prim != PRIM_POINTS &&
                    prim != PRIM_SPRITE;
    p.edge_setup = EdgeSetup(ivec4(0), ZERO, ZERO, ZERO);
    p.weight1 = p.weight2 = ZERO;
    p.totals = dvec2(1);
    if (draws[d].state.stq)
        prepare_stq(p, vec2(draws[d].st_scale[0], draws[d].st_scale[1]), prim == PRIM_SPRITE);

    if (prim == PRIM_POINTS)
        set_up_point(p);
    else if (prim == PRIM_SPRITE)
        set_up_sprite(p);
    else if (prim < PRIM_TRIANGLES)
        set_up_line(p);
    else
        set_up_triangle(p);
    return p;
}

Attributes attributes_of(Primitive p, uint d) {
    Vertex a = p.v0, b = p.v1, c = p.v2;
    dvec2 inverses = dvec2(fine_reciprocal(p.totals.x), fine_reciprocal(p.totals.y));
    precise dvec2 z_slopes = (dvec2(b.z, c.z) - double(a.z)) * inverses.x;
    return Attributes(p.weight1, p.weight2, p.totals, inverses, z_slopes,
                      uvec3(a.color, b.color, c.color), a.z,
                      vec3(a.st.x, b.st.x, c.st.x), reciprocal(float(p.totals.x)),
                      vec3(a.st.y, b.st.y, c.st.y), a.fog | b.fog << 8 | c.fog << 16,
                      vec3(a.q, b.q, c.q), d << 4 | p.mapping | (p.antialiased ? IS_ANTIALIASED : 0));
}

// Stores the primitive and returns its box, from the area's corner; or all zeros if that is empty.
ivec4 store_primitive(uint number) {
    uint d = draw_of(number);
    Primitive p = set_up(d, number - draws[d].start + draws[d].skipped);
    Rect scissor = draws[d].state.scissor;
    ivec4 box = ivec4(max(p.edge_setup.box.xy, max(ivec2(scissor.x0, scissor.y0), this_batch.area.xy)),
                      min(p.edge_setup.box.zw, min(ivec2(scissor.x1, scissor.y1), this_batch.area.zw)));
    if (box.x >= box.z || box.y >= box.w)
        return ivec4(0);
    edge_setups[number] = EdgeSetup(box, p.edge_setup.edge0, p.edge_setup.edge1, p.edge_setup.edge2);
    attribute_sets[number] = attributes_of(p, d);
    return box - this_batch.area.xyxy;
}

// By axis and primitive: the first tile reached | how many are << 16.
shared uint reaches[2][GROUP_PRIMITIVES];

uint mask_word(uint axis, uint line, uint word) {
    uint bits = 0;
    for (uint bit = 0; bit < 32; bit++) {
        uint reach = reaches[axis][32 * word + bit];
        bits |= uint(line - (reach & 0xffffu) < reach >> 16) << bit;
    }
    return bits;
}

void main() {
    uint self = gl_LocalInvocationIndex, number = gl_GlobalInvocationID.x;
    ivec4 box = ivec4(0);
    if (number < this_batch.primitive_count)
        box = store_primitive(number);
    uvec2 first = uvec2(box.xy) / TILE_SIDE, end = (uvec2(box.zw) + TILE_SIDE - 1) / TILE_SIDE;
    reaches[0][self] = first.x | (end.x - first.x) << 16;
    reaches[1][self] = first.y | (end.y - first.y) << 16;
    barrier();

    // The masks of the columns come first, and then those of the rows.
    uvec2 tiles = (uvec2(this_batch.area.zw - this_batch.area.xy) + TILE_SIDE - 1) / TILE_SIDE;
    uint word = self / 32;
    for (uint line = self % 32; line < tiles.x + tiles.y; line += 32) {
        bool is_row = line >= tiles.x;
        masks[line * (BATCH_PRIMITIVES / 32) + number / 32] =
            mask_word(uint(is_row), is_row ? line - tiles.x : line, word);
    }
}
