/* Reading a texture: wrapping, filtering and mip levels. Coordinates are in 1/16 texel. */
#pragma once

#include "render/list/host_canvas.h"

/* The level of detail at Q, in 1/16 level, before clamping. */
int sampler_lod(const TextureState *state, float q);

uint32_t sampler_read(const TextureState *state, const HostTexture *image, int u, int v, float q);

/* The nearest texel of level 0, as a Z texture reads it. */
uint32_t sampler_read_nearest(const Wrap wrap[2], const HostTexture *image, int u, int v);

/* Along an axis: the texel of level 0 that counts most, and on a tie the first. */
int sampler_heaviest(const TextureState *state, int axis, int side, int coordinate);
