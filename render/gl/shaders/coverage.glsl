// The second half of render/reference/coverage.c: a primitive's attributes at a pixel it covers.

struct Fragment {
    ivec2 pixel;
    uint z;
    ivec4 color;
    int fog;
    ivec2 uv; // 1/16 texel
    float q;
};

float mix_floats(vec2 w, float bias, vec3 a) {
    precise float mixed = (a[0] + bias) + w.x * (a[1] - a[0]) + w.y * (a[2] - a[0]);
    return mixed;
}

int mix_byte(vec2 w, uvec3 words, int shift) {
    return int(mix_floats(w, COLOR_BIAS, vec3(ivec3(words >> shift & 255u))));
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

Fragment interpolate(Attributes a, ivec2 pixel) {
    // Only the pixel at a line's end can lie beyond its vertices.
    dvec2 e = dvec2(plane_at(a.weight1, pixel), plane_at(a.weight2, pixel));
    e = clamp(e, dvec2(0), a.totals);
    precise vec2 w = vec2(e) * a.scale;
    Fragment f;
    f.pixel = pixel;
    f.z = mix_z(e, a.z, a.z_slopes);
    f.color = ivec4(mix_byte(w, a.colors, 0), mix_byte(w, a.colors, 8), mix_byte(w, a.colors, 16),
                    mix_byte(w, a.colors, 24));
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
