/* How a posed mesh is to be drawn, and what that makes of one vertex. */
#pragma once

#include "engine/model/pose.h"
#include "engine/scene/lens.h"
#include "engine/scene/light.h"

typedef struct {
    Matrix to_clip;
    PosedMesh posed;
    bool is_lit;
    Lighting lighting; /* in the mesh's space */
    float brightest;   /* the most that light may multiply a colour by */
    float opacity;
    float scroll[2];
    Fog fog;
    Sides sides;
    bool mirrored;                                       /* front faces run clockwise */
    enum { CUT_ALWAYS, CUT_IF_NEAR, CUT_NEVER } cutting; /* a triangle that is not cut is dropped */
    bool drops_unseen; /* triangles that lie between the pixels' sample points */
} Surfacing;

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

static inline Vec shaded_color(const Surfacing *s, uint32_t vertex, bool turned) {
    const IntVec word = (IntVec){0} + (int32_t)s->posed.vertices[vertex].color,
                 alpha = {0, 0, 0, -1};
    const IntVec bytes = (word & (IntVec){0xff, 0xff00, 0xff0000, 0}) | (word >> 24 & 255 & alpha);
    const Vec given = __builtin_convertvector(bytes, Vec) * (Vec){1, 0x1p-8F, 0x1p-16F, s->opacity};
    const Vec whole = __builtin_convertvector(__builtin_convertvector(given, IntVec), Vec);
    Vec color = given;
    if (s->is_lit) {
        const Vec normal =
            (Vec)((IntVec)posed_normal(&s->posed, vertex) ^ (turned ? INT32_MIN : 0));
        color *= vec_clamp(lighting_on(&s->lighting, normal), 0, s->brightest);
    }
    return (Vec)(((IntVec)color & ~alpha) | ((IntVec)whole & alpha));
}

static inline Vec uv_of(const Surfacing *s, uint32_t vertex) {
    const float *uv = s->posed.vertices[vertex].uv;
    return (Vec){uv[0], uv[1], 1, 0} + (Vec){s->scroll[0], s->scroll[1], 0, 0};
}

/* `at` has the position, Z and Q. */
static inline Vertex finished_vertex(const Surfacing *s, Vertex at, float w, Vec color, Vec uv) {
    IntVec bytes = __builtin_convertvector(vec_clamp(color, 0, 255), IntVec);
    Vec stq = vec_clamp(uv * at.q, -0x1p30F, 0x1p30F);
    stq = (Vec)((IntVec)stq & ((stq >= 0x1p-30F) | (stq <= -0x1p-30F))); /* tame */
    return (Vertex){at.x,   at.y,   at.z,   rgba(bytes[0], bytes[1], bytes[2], bytes[3]),
                    stq[0], stq[1], stq[2], s->fog.on ? fog_factor_at(&s->fog, w) : 255};
}
