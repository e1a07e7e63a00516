/* The state of the pixel pipeline for one draw. docs/pixels.md gives each stage's arithmetic.
 *
 * Zeroed, every stage is off. Every field is 32 bits wide, so there is no padding: two states can
 * be compared as bytes, and the GL back end hands them to its shaders as they are. */
#pragma once

#include "render/support/rect.h"

#include <stdbool.h>
#include <string.h>

typedef uint32_t Flag; /* 0 or 1 */

typedef enum {
    TEST_ALWAYS,
    TEST_NEVER,
    TEST_LESS,
    TEST_LEQUAL,
    TEST_EQUAL,
    TEST_GEQUAL,
    TEST_GREATER,
    TEST_NOTEQUAL,
} Test;

typedef enum {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
    WRAP_REGION_CLAMP,
    WRAP_REGION_REPEAT
} WrapMode;

/* How one axis wraps. A region clamp is to low..high; a region repeat is (i & low) | high. */
typedef struct {
    WrapMode mode;
    int32_t low, high;
} Wrap;

typedef enum { FILTER_NEAREST, FILTER_LINEAR } Filter;
typedef enum { MIP_NONE, MIP_NEAREST, MIP_LINEAR } MipMode;
typedef enum { TFX_MODULATE, TFX_DECAL, TFX_HIGHLIGHT, TFX_HIGHLIGHT2 } TextureFunction;

typedef struct {
    Flag enabled;
    uint32_t surface;
    Wrap wrap[2];
    Filter filter, min_filter; /* where LOD <= 0 or max_level is 0; elsewhere */
    MipMode mip;
    int32_t max_level;    /* below the surface's number of levels */
    int32_t lod_k, lod_l; /* LOD = K + 16 * 2^L * log2(1 / |Q|), in 1/16 level */
    Flag lod_fixed;       /* LOD = K */
    TextureFunction function;
    Flag use_alpha;
    Flag saturates; /* coordinates stop at 2,048 texels either way, before they wrap */
} TextureState;

typedef enum { ZTEX_DISABLE, ZTEX_ADD, ZTEX_REPLACE } ZTextureOp;

typedef struct {
    ZTextureOp op;
    uint32_t surface;
    Wrap wrap[2];
    uint32_t bias;
    uint32_t mask; /* of the sum: 24 or 32 one bits */
} ZTextureState;

typedef enum {
    FOG_OFF,
    FOG_VERTEX,   /* F is interpolated */
    FOG_Z,        /* F = offset + scale * Z */
    FOG_DISTANCE, /* F = offset + scale / (Z + z_offset) */
} FogMode;

typedef struct {
    FogMode mode;
    uint32_t color;
    float scale, offset, z_offset; /* per-pixel modes only; each 0, or 2^-60..2^60 in size */
    float low, high;               /* F is clamped to these, which lie in 0..255 */
} FogState;

typedef enum { AFAIL_KEEP, AFAIL_FB_ONLY, AFAIL_ZB_ONLY, AFAIL_RGB_ONLY } AlphaFail;

typedef struct {
    Test test;
    int32_t reference;
    AlphaFail fail;
} AlphaTestState;

/* Which value of the stored alpha's top bit lets a fragment through. */
typedef enum { DEST_ALPHA_OFF, DEST_ALPHA_CLEAR, DEST_ALPHA_SET } DestAlphaTest;

typedef struct {
    Test test;
    Flag write;
} DepthState;

typedef enum { BLEND_SRC, BLEND_DST, BLEND_ZERO } BlendColor;
typedef enum { BLEND_SRC_ALPHA, BLEND_DST_ALPHA, BLEND_FIX } BlendFactor;

/* ((a - b) * c >> 7) + d */
typedef struct {
    Flag enabled;
    BlendColor a, b;
    BlendFactor c;
    BlendColor d;
    int32_t fix;
    Flag per_pixel; /* PABE: only where the source alpha is 128 or more */
} BlendState;

/* The usual blend: from the stored colour towards the source, by the source's alpha. */
static inline BlendState blend_mix(void) {
    return (BlendState){
        .enabled = 1, .a = BLEND_SRC, .b = BLEND_DST, .c = BLEND_SRC_ALPHA, .d = BLEND_DST};
}

typedef struct {
    Flag dither;
    int32_t dither_matrix[16]; /* -4..3, by 4 * (y & 3) + (x & 3) */
    Flag wrap;                 /* keep a channel's low 8 bits instead of clamping it */
    Flag set_alpha_bit;        /* FBA */
    uint32_t keep_bits;        /* FBMSK */
} OutputState;

typedef enum { SKIP_NO_ROWS, SKIP_EVEN_ROWS, SKIP_ODD_ROWS } RowMask;

/* AA1: lines and triangles get soft edges. It says which fragments have their alpha replaced by
 * their coverage: all, or those of alpha 128. */
typedef enum { ANTIALIAS_OFF, ANTIALIAS_ALL, ANTIALIAS_OPAQUE } Antialias;

typedef struct {
    Rect scissor; /* may reach outside the target */
    RowMask skip_rows;
    Antialias antialias;
    Flag gouraud;
    Flag stq;     /* vertices carry S, T and Q rather than U and V */
    Flag overlay; /* a screen effect: leaves the fog and id buffers alone */
    TextureState texture;
    ZTextureState z_texture;
    FogState fog;
    AlphaTestState alpha_test;
    DestAlphaTest dest_alpha;
    DepthState depth;
    BlendState blend;
    OutputState output;
} DrawState;

/* A target always holds RGBA words. A 24-bit one keeps its alpha byte and reads it as 128; a 16-bit
 * one holds each channel's top five bits and alpha's top bit. */
typedef enum { COLOR_32, COLOR_24, COLOR_16 } ColorFormat;

typedef enum {
    DEPTH_Z32,
    DEPTH_Z24,
    DEPTH_Z16,
    DEPTH_GX16_LINEAR,
    DEPTH_GX16_NEAR,
    DEPTH_GX16_MID,
    DEPTH_GX16_FAR,
} DepthFormat;

static inline bool states_are_alike(const DrawState *a, const DrawState *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding */
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool state_uses_z(const DrawState *state) {
    return state->depth.write || state->depth.test != TEST_ALWAYS;
}

static inline bool state_writes_color(const DrawState *state) {
    const AlphaTestState *alpha = &state->alpha_test;
    return state->output.keep_bits != UINT32_MAX &&
           (alpha->test != TEST_NEVER || alpha->fail == AFAIL_FB_ONLY ||
            alpha->fail == AFAIL_RGB_ONLY);
}
