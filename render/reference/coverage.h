/* Which pixels a primitive covers, and its attributes at each. */
#pragma once

#include "render/list/drawlist.h"

typedef struct {
    int x, y;
    uint32_t z;
    uint32_t color;
    int fog;
    int u, v; /* 1/16 texel */
    float q;
    int uncovered; /* at an antialiased edge, from 1 to 128 */
} Fragment;

typedef void FragmentSink(void *context, const Fragment *fragment);

/* Hands over each fragment of one primitive, given by its vertex numbers, that lies in `clip`. */
void coverage_scan(const DrawList *list, const Draw *draw, const uint32_t corners[3], Rect clip,
                   FragmentSink *sink, void *context);
