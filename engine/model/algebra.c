#include "engine/model/algebra.h"

void sine_and_cosine(float radians, float *sine, float *cosine) {
    static const float factors[] = {-0x1.555548p-3F, 0x1.110e7cp-7F, -0x1.9f643ep-13F,
                                    0x1.5d3828p-19F};
    float t = PI_FLOAT / 2 - fabsf(radians), square = t * t;
    *cosine = t;
    for (int i = 0; i < 4; i++) {
        float term = factors[i] * t;
        for (int power = 0; power <= i; power++)
            term *= square;
        *cosine += term;
    }
    *sine = copysignf(sqrtf(fabsf(1 - *cosine * *cosine)), radians);
}

/* The Taylor series that starts with `term`, of degree `degree`: sine for 1, cosine for 0. */
static double series(double x, double term, int degree) {
    double sum = term;
    for (int n = degree + 2; n < 26; n += 2) {
        term *= -x * x / (n * (n - 1));
        sum += term;
    }
    return sum;
}

float tangent(float radians) {
    double exact = series(radians, radians, 1) / series(radians, 1, 0);
    float near = (float)exact, beyond = nextafterf(near, exact > near ? FLT_MAX : 0);
    return fabs(beyond - exact) < fabs(near - exact) ? beyond : near;
}

static Matrix rotation_about(int axis, float degrees) {
    Matrix m = IDENTITY;
    degrees = remainderf(degrees, 360); /* exact */
    float sine, cosine;
    sine_and_cosine(radians_of(degrees), &sine, &cosine);
    /* The polynomial misses these by enough to open seams between walls. */
    if (remainderf(degrees, 90) == 0) {
        sine = truncf(sine * 1.5F);
        cosine = truncf(cosine * 1.5F);
    }
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    m.columns[u][u] = m.columns[v][v] = cosine;
    m.columns[u][v] = sine;
    m.columns[v][u] = -sine;
    return m;
}

static Matrix scaled_and_moved(Matrix m, Vec position, Vec scale) {
    for (int i = 0; i < 3; i++)
        m.columns[i] *= scale[i];
    m.columns[3] = (Vec){position[0], position[1], position[2], 1};
    return m;
}

Matrix placement(Vec position, Vec degrees, Vec scale) {
    Matrix m = IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        if (degrees[axis] != 0) {
            Matrix turn = rotation_about(axis, degrees[axis]);
            m = multiply(&turn, &m);
        }
    }
    return scaled_and_moved(m, position, scale);
}

Matrix placement_by_quaternion(Vec position, Vec rotation, Vec scale) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    Matrix m = {{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                 {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                 {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}}};
    return scaled_and_moved(m, position, scale);
}

Vec quaternion_normalized(Vec q) {
    float length = sqrtf(dot(q, q) + q[3] * q[3]);
    return length > 0 ? q / length : (Vec){0, 0, 0, 1};
}

Vec quaternion_slerp(Vec from, Vec to, float t) {
    double cosine = dot(from, to) + from[3] * to[3];
    to = cosine < 0 ? -to : to;
    cosine = fabs(cosine);
    if (cosine > 0.9995)
        return quaternion_normalized(from + (to - from) * t);
    /* Newton's method, from the chord, which is a little shorter than the arc. */
    double angle = sqrt(2 - 2 * cosine);
    for (int i = 0; i < 3; i++)
        angle += (series(angle, 1, 0) - cosine) / series(angle, angle, 1);
    double before = angle * t, after = angle - before;
    return quaternion_normalized(from * (float)series(after, after, 1) +
                                 to * (float)series(before, before, 1));
}

Vec direction_before(const Matrix *m, Vec direction) {
    const Vec *c = m->columns;
    float size = length_of(c[0]) + length_of(c[1]) + length_of(c[2]);
    if (size <= 0)
        return (Vec){0};
    Vec x = c[0] / size, y = c[1] / size, z = c[2] / size;
    Vec back = {dot(cross(y, z), direction), dot(cross(z, x), direction),
                dot(cross(x, y), direction)};
    return normalized(is_mirror(m) ? -back : back);
}

Vec box_corner(const Box *box, int number) {
    return (Vec){(number & 1 ? box->high : box->low)[0], (number & 2 ? box->high : box->low)[1],
                 (number & 4 ? box->high : box->low)[2], 0};
}
