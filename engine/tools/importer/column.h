/* One attribute of many vertices, read where it lies. */
#pragma once

#include "engine/model/algebra.h"

#include <string.h>

/* With glTF's codes. */
typedef enum {
    INT8 = 5120,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    FLOAT32,
} NumberType;

/* Zeroed, the attribute is not there. */
typedef struct {
    const uint8_t *first;
    size_t count, stride;
    unsigned width; /* numbers in a row */
    NumberType type;
    bool normalized; /* whole numbers stand for 0 to 1, or -1 to 1 */
} Column;

static inline size_t number_size(NumberType type) {
    return type <= UINT8 ? 1 : type <= UINT16 ? 2 : 4;
}

static inline Column float_column(const void *first, size_t count, unsigned width) {
    return (Column){first, count, width * sizeof(float), first ? width : 0, FLOAT32};
}

/* What a normalised number of that type stands for. */
static inline double normalized_value(double whole, NumberType type) {
    const bool is_signed = type == INT8 || type == INT16 || type == INT32;
    return fmax(whole / (double)(((uint64_t)1 << (8 * number_size(type) - is_signed)) - 1), -1);
}

static inline double column_number(const Column *c, size_t row, size_t i) {
    const uint8_t *at = c->first + row * c->stride + i * number_size(c->type);
    union {
        uint16_t half;
        uint32_t word;
        float real;
    } raw = {0};
    if (c->type >= INT32)
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a column with rows has data */
        memcpy(&raw, at, sizeof raw.word);
    else if (c->type >= INT16)
        memcpy(&raw, at, sizeof raw.half);
    if (c->type == FLOAT32)
        return raw.real;
    const double whole = c->type == INT8     ? (double)(int8_t)*at
                         : c->type == UINT8  ? (double)*at
                         : c->type == INT16  ? (double)(int16_t)raw.half
                         : c->type == UINT16 ? (double)raw.half
                         : c->type == INT32  ? (double)(int32_t)raw.word
                                             : (double)raw.word;
    return c->normalized ? normalized_value(whole, c->type) : whole;
}

/* The row's first four numbers; those that it lacks are `otherwise`'s. */
static inline Vec column_at(const Column *c, size_t row, Vec otherwise) {
    float out[4] = {otherwise[0], otherwise[1], otherwise[2], otherwise[3]};
    for (size_t i = 0; i < c->width && i < 4; i++)
        out[i] = (float)column_number(c, row, i);
    return (Vec){out[0], out[1], out[2], out[3]};
}

/* The unit vector for a point of the square, from -1 to 1, that an octahedron is unfolded to. */
static inline void unfold_octahedron(double x, double y, double out[3]) {
    const double z = 1 - fabs(x) - fabs(y), fold = fmin(z, 0);
    x += x < 0 ? -fold : fold;
    y += y < 0 ? -fold : fold;
    const double length = sqrt(x * x + y * y + z * z);
    memcpy(out, (double[]){x / length, y / length, z / length}, 3 * sizeof *out);
}
