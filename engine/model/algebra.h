/* Vectors, matrices and trigonometry, with no call to libm but the square root, which is exact.
 *
 * Sums run left to right and a multiply-add is two operations, as on the console. Results depend on
 * the rounding mode, which is toward zero while a frame is built. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef float Vec __attribute__((vector_size(16))); /* x, y, z, w */
typedef int32_t IntVec __attribute__((vector_size(16)));

typedef struct {
    Vec columns[4];
} Matrix;

typedef struct {
    Vec low, high;
} Box;

#define PI_FLOAT 0x1.921fb6p1F
#define IDENTITY ((Matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}})
#define EMPTY_BOX ((Box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline Vec vec_of(const float xyz[3]) {
    return (Vec){xyz[0], xyz[1], xyz[2], 0};
}

/* These take no notice of w. */
static inline float dot(Vec a, Vec b) {
    Vec product = a * b;
    return product[0] + product[1] + product[2];
}

static inline Vec cross(Vec a, Vec b) {
    return (Vec){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0],
                 0};
}

static inline float length_of(Vec v) {
    return sqrtf(dot(v, v));
}

/* A vector of no length stays zero. */
static inline Vec normalized(Vec v) {
    float length = length_of(v);
    return length > 0 ? v / length : (Vec){0};
}

/* With no infinity or NaN: dividing by zero gives the largest float. */
static inline float divide(float a, float b) {
    return b != 0 ? a / b : a < 0 ? -FLT_MAX : FLT_MAX;
}

/* A NaN becomes `low`. */
static inline float clamp_float(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

static inline Vec vec_clamp(Vec v, float low, float high) {
    IntVec above = v > low, below = v < high;
    return (Vec)(((IntVec)v & above & below) | ((IntVec)((Vec){0} + low) & ~above) |
                 ((IntVec)((Vec){0} + high) & above & ~below));
}

static inline Vec transform_direction(const Matrix *m, Vec v) {
    return m->columns[0] * v[0] + m->columns[1] * v[1] + m->columns[2] * v[2];
}

static inline Vec transform_point(const Matrix *m, Vec v) {
    return transform_direction(m, v) + m->columns[3];
}

static inline Matrix multiply(const Matrix *a, const Matrix *b) {
    Matrix product;
    for (int i = 0; i < 4; i++)
        product.columns[i] =
            transform_direction(a, b->columns[i]) + a->columns[3] * b->columns[i][3];
    return product;
}

/* Whether it turns right-handed axes into left-handed ones. */
static inline bool is_mirror(const Matrix *m) {
    return dot(cross(normalized(m->columns[0]), normalized(m->columns[1])), m->columns[2]) < 0;
}

static inline float radians_of(float degrees) {
    return PI_FLOAT * degrees / 180;
}

/* The game's polynomial, for -pi..pi. */
void sine_and_cosine(float radians, float *sine, float *cosine);
/* For 0..pi/2, to the nearest float. */
float tangent(float radians);

/* Translation * Rz * Ry * Rx * scale, with angles in degrees. */
Matrix placement(Vec position, Vec degrees, Vec scale);
/* The same with a quaternion. */
Matrix placement_by_quaternion(Vec position, Vec rotation, Vec scale);
Vec quaternion_normalized(Vec q);
/* Along the shorter arc. */
Vec quaternion_slerp(Vec from, Vec to, float t);

/* The unit vector that the matrix turns into a multiple of `direction`. */
Vec direction_before(const Matrix *m, Vec direction);

Vec box_corner(const Box *box, int number);

static inline void box_add(Box *box, Vec point) {
    const IntVec xyz = {-1, -1, -1}, is_lower = (point < box->low) & xyz,
                 is_higher = (point > box->high) & xyz;
    box->low = (Vec)(((IntVec)point & is_lower) | ((IntVec)box->low & ~is_lower));
    box->high = (Vec)(((IntVec)point & is_higher) | ((IntVec)box->high & ~is_higher));
}

static inline bool box_is_empty(const Box *box) {
    return box->low[0] > box->high[0];
}

static inline Vec box_centre(const Box *box) {
    return (box->low + box->high) * 0.5F;
}
