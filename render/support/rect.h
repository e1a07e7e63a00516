#pragma once

#include <stdint.h>

/* Pixels x0 <= x < x1, y0 <= y < y1. */
typedef struct {
    int32_t x0, y0, x1, y1;
} Rect;

static inline Rect rect_intersect(Rect a, Rect b) {
    return (Rect){a.x0 > b.x0 ? a.x0 : b.x0, a.y0 > b.y0 ? a.y0 : b.y0, a.x1 < b.x1 ? a.x1 : b.x1,
                  a.y1 < b.y1 ? a.y1 : b.y1};
}

/* The box round two that are not empty. */
static inline Rect rect_union(Rect a, Rect b) {
    return (Rect){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                  a.y1 > b.y1 ? a.y1 : b.y1};
}

static inline int rect_holds(Rect outer, Rect inner) {
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
           outer.y1 >= inner.y1;
}

static inline int64_t rect_size(Rect rect) {
    return (int64_t)(rect.x1 - rect.x0) * (rect.y1 - rect.y0);
}

static inline int rect_is_empty(Rect rect) {
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

/* To multiples of two powers of two. */
static inline Rect rect_rounded_out(Rect rect, int width, int height) {
    return (Rect){rect.x0 & -width, rect.y0 & -height, (rect.x1 + width - 1) & -width,
                  (rect.y1 + height - 1) & -height};
}
