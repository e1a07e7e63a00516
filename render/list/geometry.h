/* The rules of coverage and interpolation that the CPU back ends share to the letter. */
#pragma once

#include "render/list/drawlist.h"
#include "render/support/integer.h"

/* Added before rounding down, so that a value which should be whole is not lost to float error. */
#define COLOR_BIAS 0x1p-10F
#define UV_BIAS 0x1p-5F
#define Z_BIAS 0x1p-10

/* A Q nearer to 0 than this counts as this. */
#define SMALLEST_Q 0x1p-60F

static inline int pixel_ceil(int sixteenths) {
    return (sixteenths + 15) >> 4;
}

/* The pixels whose sample points lie within the vertices' box. */
static inline Rect pixel_box(const Vertex *a, const Vertex *b, const Vertex *c) {
    return (Rect){pixel_ceil(min_int(a->x, min_int(b->x, c->x))),
                  pixel_ceil(min_int(a->y, min_int(b->y, c->y))),
                  pixel_ceil(max_int(a->x, max_int(b->x, c->x))),
                  pixel_ceil(max_int(a->y, max_int(b->y, c->y)))};
}

/* Whether a draw keeps to the pixels whose sample points its primitives hold. */
static inline bool is_sharp(const Draw *draw) {
    return draw->prim == PRIM_SPRITE ||
           (draw->prim >= PRIM_TRIANGLES && draw->state.antialias == ANTIALIAS_OFF);
}

/* How many pixels outside its vertices' box a primitive of the draw may reach. */
static inline int margin_of(const Draw *draw) {
    return is_sharp(draw) ? 0 : 2;
}

static inline Rect rect_grown(Rect box, int margin) {
    return (Rect){box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin};
}

/* A box round all that it may cover. */
static inline Rect primitive_bounds(const Draw *draw, const Vertex *a, const Vertex *b,
                                    const Vertex *c) {
    return rect_grown(pixel_box(a, b, c), margin_of(draw));
}

/* Twice the signed area of a, b and the point. */
static inline int64_t edge_function(const Vertex *a, const Vertex *b, int x, int y) {
    return (int64_t)(b->x - a->x) * (y - a->y) - (int64_t)(b->y - a->y) * (x - a->x);
}

/* A point on an edge belongs to the triangle if that is a top or a left edge. */
static inline bool is_top_left(const Vertex *a, const Vertex *b) {
    return (b->y < a->y) | ((b->y == a->y) & (b->x > a->x));
}

/* 1 / total, from its float by one Newton step, since a GPU need not divide doubles exactly. */
static inline double fine_reciprocal(int64_t total) {
    double scale = 1 / (float)total;
    return scale * (2 - (double)total * scale);
}

static inline float q_reciprocal(float q) {
    return 1 / (q < SMALLEST_Q && q > -SMALLEST_Q ? SMALLEST_Q : q);
}

static inline float clamp_coordinate(float value) {
    const float limit = COORDINATE_LIMIT;
    value = value > limit ? limit : value;
    return value < -limit ? -limit : value;
}

/* U or V at a vertex, from S or T already scaled to 1/16 texel, where Q does not vary. */
static inline float affine_coordinate(float scaled, float q) {
    return (float)(int)clamp_coordinate(scaled * q_reciprocal(q));
}
