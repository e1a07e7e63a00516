/* The frame as a texture. Each capture is an internal pass of one sprite, so back ends need no
 * code for it. It sees the draws added so far, and later draws go where they went before. */
#pragma once

#include "render/list/drawlist.h"

/* A copy of that rectangle of the frame; texels off the frame are 0. Returns the surface. */
uint32_t capture_rect(DrawList *list, int x, int y, int width, int height);

/* The whole frame at another size: each texel is a clamped bilinear read at its own centre. */
uint32_t capture_scaled(DrawList *list, int width, int height);

typedef struct {
    int width, height;
    uint32_t clear_color, clear_depth;
    bool frame_depth; /* its Z starts as the frame's so far, point-sampled */
} TargetSetup;

/* Makes an off-screen target and sends later draws to it. Returns a pass to resume it by. */
size_t capture_target(DrawList *list, TargetSetup setup);
