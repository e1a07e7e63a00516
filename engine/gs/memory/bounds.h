/* What a draw may touch, in its target and in its texture. It errs on the large side. */
#pragma once

#include "engine/gs/memory/frame.h"

typedef struct {
    Rect pixels; /* within the scissor, and where coordinates wrap */
    uint8_t alpha_margins[2];
    /* The rest is for a draw with a texture. */
    Rect texels;     /* of level 0, after wrapping */
    uint32_t levels; /* a bit for each */
    bool may_saturate;
} Bounds;

/* Of `count` of the op's vertices, from the draw's vertex `first`. */
Bounds bounds_of(const MemoryFrame *frame, const MemoryDraw *op, uint32_t first, uint32_t count);
