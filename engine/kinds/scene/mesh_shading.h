/* How a posed mesh is to be drawn, and what that makes of one vertex. */
#pragma once

#include "engine/kinds/scene/lens.h"
#include "engine/kinds/scene/light.h"
#include "engine/model/pose.h"

typedef struct {
    Matrix to_clip;
    PosedMesh posed;
    Lighting lighting;        /* in the mesh's space */
    float darkest, brightest; /* what light may multiply a colour by; both 1 if it is unlit */
    float opacity;
    float scroll[2];
    Fog fog;
    Sides sides;
    bool mirrored;                                       /* front faces run clockwise */
    enum { CUT_ALWAYS, CUT_IF_NEAR, CUT_NEVER } cutting; /* a triangle that is not cut is dropped */
    bool drops_unseen; /* triangles that lie between the pixels' sample points */
    bool is_in_bounds; /* every vertex is known to be */
} MeshShading;

/* The bounds that a vertex can be beyond. The first six are the planes at which triangles are cut;
 * then the frame's own sides. */
enum {
    CUT_PLANES = 6,
    BEYOND_CUT = (1 << CUT_PLANES) - 1,
    BEYOND_FRAME = 15 << CUT_PLANES,
    /* Z saturates nearer than twice the near plane, so it is no longer linear on the screen. */
    Z_SATURATED = 1 << 10,
};

/* Triangles that are ready for the list. Zeroed is empty. */
typedef struct {
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
    bool is_seen; /* some triangle faces the frame, even if it was dropped */
    bool failed;
} Yield;

/* These work number by number, so that a loop over them can take a vertex to a lane. */

static inline float shaded_channel(const MeshShading *s, uint32_t color, const float normal[3],
                                   int channel) {
    const float light =
        clamp_float(lighting_on(&s->lighting, normal, channel), s->darkest, s->brightest);
    return (float)channel_of(color, channel) * light;
}

static inline Vec shaded_color(const MeshShading *s, uint32_t color, const float normal[3]) {
    return (Vec){shaded_channel(s, color, normal, 0), shaded_channel(s, color, normal, 1),
                 shaded_channel(s, color, normal, 2),
                 (float)(int)((float)channel_of(color, 3) * s->opacity)};
}

static inline Vec scrolled(const MeshShading *s, float u, float v) {
    return (Vec){u + s->scroll[0], v + s->scroll[1], 1, 0};
}

/* As `tame` does, but that a NaN becomes a number. */
static inline float tamed(float value) {
    value = clamp_float(value, -0x1p30F, 0x1p30F);
    return fabsf(value) >= 0x1p-30F ? value : 0;
}

static inline int whole_level(float value) {
    return (int)clamp_float(value, 0, 255);
}

/* `at` has the position, Z and Q. */
static inline Vertex finished_vertex(const MeshShading *s, Vertex at, float w, Vec color, Vec uv) {
    return (Vertex){at.x,
                    at.y,
                    at.z,
                    rgba(whole_level(color[0]), whole_level(color[1]), whole_level(color[2]),
                         whole_level(color[3])),
                    tamed(uv[0] * at.q),
                    tamed(uv[1] * at.q),
                    tamed(uv[2] * at.q),
                    fog_factor_at(&s->fog, w) | 255U * !s->fog.on};
}
