/* The bounds of a draw, in its target and in its texture. Both err on the large side. */
#pragma once

#include "render/list/drawlist.h"

/* Pixels, within the draw's scissor. It is not indexed. */
Rect bounds_in_target(const Draw *draw, const Vertex *vertices);

/* Texels of level 0 before wrapping; as good as endless if they cannot be bounded. */
Rect bounds_in_texture(const Draw *draw, const Vertex *vertices, int width, int height);

/* The same after wrapping. */
Rect bounds_wrapped(Rect texels, const Wrap wrap[2], int width, int height);

/* Whether GS's saturation of coordinates leaves these alone. */
static inline bool bounds_are_unsaturated(Rect texels) {
    return texels.x0 >= -2048 && texels.y0 >= -2048 && texels.x1 <= 2048 && texels.y1 <= 2048;
}
