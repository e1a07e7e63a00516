/* Paints: procedural textures, each with the way that meshes use it. */
#pragma once

#include "engine/tools/map-maker/noise.h"

typedef struct {
    const char *name;
    /* RGB in 0..255 and, in w, how clear the texel is: 0 is opaque. NULL for no texture. */
    Vec (*texel)(float u, float v);
    int width, height;
    float span;          /* centimetres to a repeat */
    const char *options; /* the mesh's further fields, as for `json` */
} Paint;

#define SOLID "'cull':true"
#define TWO_SIDED "'cull':false"
#define CUT_OUT "'alpha_mode':'mask','alpha_ref':56,'wrap':'clamp'"
#define DECAL "'alpha_mode':'blend','wrap':'clamp'"

static inline Vec cut_out(Vec color, bool is_solid) {
    return (Vec){color[0], color[1], color[2], is_solid ? 0 : 1};
}

static inline Vec with_alpha(Vec color, float alpha) {
    return (Vec){color[0], color[1], color[2], 1 - clamp_float(alpha, 0, 1)};
}

/* paint_land.c */
extern const Paint paint_grass, paint_trail, paint_rock, paint_bark, paint_leaves, paint_needles,
    paint_tuft, paint_flowers, paint_water;
/* paint_air.c */
extern const Paint paint_plain, paint_cloud, paint_glow, paint_flame, paint_moon, paint_sigil;
/* paint_built.c */
extern const Paint paint_masonry, paint_cobbles, paint_flagstones, paint_tiles, paint_planks,
    paint_plaster, paint_shutters, paint_timbers, paint_doorway, paint_awning, paint_banner,
    paint_sail, paint_embers;
/* figure.c */
extern const Paint paint_cloth;
