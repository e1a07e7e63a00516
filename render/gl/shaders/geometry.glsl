// render/list/geometry.h, and the form in which setup.comp hands primitives to tile.comp.
//
// Where the reference has 64-bit integers these shaders have doubles, which every GL 4 driver
// offers. No such value reaches 2^53, so they are exact. Arithmetic that does round is `precise`,
// which forbids fusing and reordering it.
//
// No double may be in a local array, or in a struct that has one: NVIDIA's compiler (580) keeps
// those in 32-bit registers and so rounds them to floats.

const float COLOR_BIAS = 1.0 / 1024, UV_BIAS = 1.0 / 32;
const double Z_BIAS = 1.0lf / 1024;
const float SMALLEST_Q = 1.0 / 1073741824.0 / 1073741824.0;

// Over the pixels, origin + slope.x * x + slope.y * y.
struct Plane {
    double origin;
    ivec2 slope;
};

// Every kind of primitive covers the pixels of a box at which three planes are not negative.
struct EdgeSetup {
    ivec4 box;
    Plane edge0, edge1, edge2;
};

// Vertices 1 and 2 weigh weight1 / totals.x and weight2 / totals.y. Only in a sprite do the two
// totals differ. In a line, weight2 is instead the way from the pixel to the line.
struct Attributes {
    Plane weight1, weight2;
    dvec2 totals, inverse_totals;
    dvec2 z_slopes;
    uvec3 colors;
    uint z;
    vec3 s;
    float scale; // 1 / totals.x
    vec3 t;
    uint fogs; // a byte for each vertex
    vec3 q;
    uint draw_and_mapping; // the draw's place in the batch << 4 | IS_ bits | a MAP_ value
};

const uint MAP_AFFINE = 0, MAP_PERSPECTIVE = 1, MAP_EXACT = 2, IS_LINE = 4, IS_ANTIALIASED = 8;

double plane_at(Plane plane, ivec2 pixel) {
    return plane.origin + double(plane.slope.x) * pixel.x + double(plane.slope.y) * pixel.y;
}

// For an edge function with this slope: its least value inside, and its rise over a whole pixel
// across the edge's longer axis.
int edge_threshold(ivec2 slope) {
    return slope.x > 0 || (slope.x == 0 && slope.y > 0) ? 0 : 1;
}

int edge_pixel(ivec2 slope) {
    return max(abs(slope.x), abs(slope.y));
}

// 1 / x, correctly rounded, which GLSL's division need not be. The refined value is within 2^-51
// of the truth, and a float's reciprocal is never within 2^-49 of a tie between two floats.
float reciprocal(float x) {
    double guess = 1 / x;
    precise double miss = 1 - guess * x;
    precise double refined = guess + guess * (miss + miss * miss);
    return float(refined);
}

double fine_reciprocal(double total) {
    double scale = reciprocal(float(total));
    precise double refined = scale * (2 - total * scale);
    return refined;
}

float q_reciprocal(float q) {
    return reciprocal(abs(q) < SMALLEST_Q ? SMALLEST_Q : q);
}

float clamp_coordinate(float value) {
    return clamp(value, -float(COORDINATE_LIMIT), float(COORDINATE_LIMIT));
}
