// The second half of render/reference/coverage.c: a primitive's attributes at a pixel it covers.

struct Fragment {
    ivec2 pixel;
    uint z;
    ivec4 color;
    int fog;
    ivec2 uv; // 1/16 texel
    float q;
    int uncovered; // -1 if the pixel is not drawn after all
};

float mix_floats(vec2 w, float bias, vec3 a) {
    precise float mixed = (a[0] + bias) + w.x * (a[1] - a[0]) + w.y * (a[2] - a[0]);
    return mixed;
}

int mix_byte(vec2 w, uvec3 words, int shift) {
    return clamp(int(mix_floats(w, COLOR_BIAS, vec3(ivec3(words >> shift & 255u)))), 0, 255);
}

uint mix_z(dvec2 e, uint z, dvec2 slopes) {
    precise double mixed = (double(z) + Z_BIAS) + e.x * slopes.x + e.y * slopes.y;
    return uint(mixed);
}

int mix_coordinate(vec2 w, float bias, vec3 a, float scale) {
    precise float scaled = mix_floats(w, bias, a) * scale;
    return int(floor(clamp_coordinate(scaled)));
}

// The estimated quotient is at most 1 out, and its remainder, which is exact, says which way.
int coordinate_along(vec3 ends, double travelled, double total, double inverse_total) {
    double dividend = double(int(ends[1]) - int(ends[0])) * travelled;
    double quotient = floor(dividend * inverse_total);
    double remainder = dividend - quotient * total;
    return int(ends[0]) + int(quotient) + int(remainder >= total) - int(remainder < 0);
}

int uncovered_at(double away, double pixel) {
    return min(coordinate_along(vec3(0, 128, 0), away, pixel, fine_reciprocal(pixel)) + 1, 128);
}

// The edge set-up has already kept to within a pixel of each edge.
int uncovered_in_triangle(Attributes a, dvec2 e) {
    ivec2 slope1 = a.weight1.slope, slope2 = a.weight2.slope, slope0 = -slope1 - slope2;
    double e0 = a.totals.x - e.x - e.y;
    bvec3 outside = bvec3(e0 < edge_threshold(slope0), e.x < edge_threshold(slope1),
                          e.y < edge_threshold(slope2));
    int count = int(outside.x) + int(outside.y) + int(outside.z);
    if (count != 1)
        return -int(count > 1);
    return uncovered_at(-(outside.x ? e0 : outside.y ? e.x : e.y),
                        edge_pixel(outside.x ? slope0 : outside.y ? slope1 : slope2));
}

Fragment interpolate(Attributes a, ivec2 pixel) {
    dvec2 e = dvec2(plane_at(a.weight1, pixel), plane_at(a.weight2, pixel)), color_e = e;
    bool is_antialiased = (a.draw_and_mapping & IS_ANTIALIASED) != 0;
    Fragment f;
    f.uncovered = 0;
    if ((a.draw_and_mapping & IS_LINE) != 0) {
        if (is_antialiased)
            f.uncovered = uncovered_at(abs(e.y), 16 * a.totals.x);
        color_e = e.xx;
        e = clamp(e.xx, dvec2(0), a.totals);
    } else if (is_antialiased) {
        f.uncovered = uncovered_in_triangle(a, e);
        e.x = clamp(e.x, 0.0lf, a.totals.x);
        e.y = clamp(e.y, 0.0lf, a.totals.x - e.x);
        color_e = e;
    }
    precise vec2 w = vec2(e) * a.scale, color_w = vec2(color_e) * a.scale;
    f.pixel = pixel;
    f.z = mix_z(e, a.z, a.z_slopes);
    f.color = ivec4(mix_byte(color_w, a.colors, 0), mix_byte(color_w, a.colors, 8),
                    mix_byte(color_w, a.colors, 16), mix_byte(color_w, a.colors, 24));
    f.fog = mix_byte(w, uvec3(a.fogs) >> uvec3(0, 8, 16), 0);
    f.q = mix_floats(w, 0, a.q);
    uint mapping = a.draw_and_mapping & 3u;
    if (mapping == MAP_EXACT) {
        f.uv = ivec2(coordinate_along(a.s, e.x, a.totals.x, a.inverse_totals.x),
                     coordinate_along(a.t, e.y, a.totals.y, a.inverse_totals.y));
    } else {
        float bias = mapping == MAP_PERSPECTIVE ? 0 : UV_BIAS;
        float scale = mapping == MAP_PERSPECTIVE ? q_reciprocal(f.q) : 1;
        f.uv = ivec2(mix_coordinate(w, bias, a.s, scale), mix_coordinate(w, bias, a.t, scale));
    }
    return f;
}
