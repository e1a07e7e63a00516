/* The pixel pipeline: what becomes of one fragment. */
#pragma once

#include "render/list/host_canvas.h"
#include "render/reference/coverage.h"

/* `written` if the fragment wrote its colour, or else the test that stopped it. */
typedef enum {
    VERDICT_WRITTEN,
    VERDICT_ALPHA_TEST,
    VERDICT_DEST_ALPHA_TEST,
    VERDICT_DEPTH_TEST,
} Verdict;

/* A fragment's value after each stage. */
typedef struct {
    Fragment fragment;
    uint32_t texel;  /* filtered */
    uint32_t shaded; /* after the texture function */
    uint32_t z;      /* after the Z texture, in the depth buffer's format */
    int fog;         /* F; 255 without fog */
    uint32_t fogged;
    bool passed_alpha, wrote_z;
    Verdict verdict;
    uint32_t color_before, z_before, color_after;
} PixelTrace;

/* Runs one fragment through every stage and writes it to the pass's surfaces. The textures are the
 * draw's colour and Z ones. */
PixelTrace pixel_shade(const HostPass *pass, const Draw *draw, const HostTexture textures[2],
                       const Fragment *fragment);
