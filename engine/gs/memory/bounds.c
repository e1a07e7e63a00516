#include "engine/gs/memory/bounds.h"

#include "render/list/geometry.h"
#include "render/reference/sampler.h"
#include "render/support/simd.h"

#include <math.h>

enum { ENDLESS = 1 << 21 };

typedef int32_t FourInts __attribute__((vector_size(16)));
typedef float FourFloats __attribute__((vector_size(16)));

/* The least or the most of each quantity over some vertices. */
typedef struct {
    FourInts places;   /* x, y, nothing, and alpha */
    FourFloats ratios; /* S / Q, T / Q, Q, and nothing */
} Extreme;

static inline FourInts either(FourInts is_first, FourInts first, FourInts second) {
    return (first & is_first) | (second & ~is_first);
}

static inline void widen(Extreme *low, Extreme *high, const Vertex *v, float q) {
    FourInts places;
    FourFloats ratios;
    memcpy(&places, &v->x, sizeof places);
    memcpy(&ratios, &v->s, sizeof ratios);
    places = (places >> (FourInts){0, 0, 0, 24}) & (FourInts){-1, -1, 0, 255};
    const FourFloats qs = q - (FourFloats){0};
    ratios = __builtin_shufflevector(__builtin_shufflevector(ratios, ratios, 0, 1, 0, 1) / qs, qs,
                                     0, 1, 6, 7);
    low->places = either(places < low->places, places, low->places);
    high->places = either(places > high->places, places, high->places);
    low->ratios = (FourFloats)either(ratios < low->ratios, (FourInts)ratios, (FourInts)low->ratios);
    high->ratios =
        (FourFloats)either(ratios > high->ratios, (FourInts)ratios, (FourInts)high->ratios);
}

static WIDE(find_extremes,
            (const MemoryFrame *frame, const MemoryDraw *op, uint32_t first, uint32_t count,
             Extreme out[2]),
            (frame, op, first, count, out)) {
    const Draw *draw = &op->draw;
    Extreme low = {{INT32_MAX / 2, INT32_MAX / 2, 0, 255}, {INFINITY, INFINITY, INFINITY}};
    Extreme high = {{INT32_MIN / 2, INT32_MIN / 2}, {-INFINITY, -INFINITY, -INFINITY}};
    const uint32_t *indices = draw->indexed ? frame->indices.items + first : NULL;
    if (indices && op->vertex_count && count == draw->count)
        indices = NULL, first = op->first_vertex, count = op->vertex_count;
    const Vertex *v = frame->vertices.items;
    const uint32_t partner = draw->prim == PRIM_SPRITE;
    const bool stq = draw->state.stq;
    for (uint32_t i = 0; i < count; i++) {
        const Vertex *at = &v[indices ? indices[i] : first + i];
        widen(&low, &high, at, stq ? at[~i & partner].q : 1);
    }
    out[0] = low, out[1] = high;
}

/* Before wrapping; as good as endless if they cannot be bounded. With Q of one sign, S/Q is
 * greatest and least at vertices. Rounding moves it by less than a texel as long as it is under
 * 4,096 texels, and Q varies less than 256-fold. */
static Rect texels_between(const MemoryDraw *op, FourFloats low, FourFloats high) {
    const DrawState *state = &op->draw.state;
    const bool is_sprite = op->draw.prim == PRIM_SPRITE;
    const float across = state->stq ? 16 * (float)op->texels.width : 1,
                down = state->stq ? 16 * (float)op->texels.height : 1;
    const float u[2] = {low[0] * across, high[0] * across}, v[2] = {low[1] * down, high[1] * down};
    const bool is_steady = (low[2] > 0 && (is_sprite || high[2] < 256 * low[2])) ||
                           (high[2] < 0 && (is_sprite || low[2] > 256 * high[2]));
    if (!is_steady || !(u[0] > -65536 && v[0] > -65536 && u[1] < 65536 && v[1] < 65536))
        return (Rect){-ENDLESS, -ENDLESS, ENDLESS, ENDLESS};
    int margin = !state->stq ? !is_sprite : low[2] == high[2] || is_sprite ? 2 : 16;
    if (state->texture.max_level > 0)
        margin += 16 << state->texture.max_level;
    else if (state->texture.filter == FILTER_LINEAR)
        margin += 8;
    return (Rect){((int)u[0] - margin) >> 4, ((int)v[0] - margin) >> 4,
                  (((int)u[1] + margin) >> 4) + 1, (((int)v[1] + margin) >> 4) + 1};
}

static void wrap_axis(int32_t *start, int32_t *end, Wrap wrap, int size) {
    int low = *start, high = *end - 1;
    const bool is_in_one_period = (low & -size) == (high & -size);
    if (wrap.mode == WRAP_CLAMP)
        wrap = (Wrap){WRAP_REGION_CLAMP, 0, size - 1};
    if (wrap.mode == WRAP_REGION_CLAMP) {
        low = clamp_int(low, wrap.low, wrap.high);
        high = clamp_int(high, wrap.low, wrap.high);
    } else {
        low = is_in_one_period ? low & (size - 1) : 0;
        high = is_in_one_period ? high & (size - 1) : size - 1;
    }
    if (wrap.mode == WRAP_REGION_REPEAT) {
        /* Its mask takes away at most the bits that it lacks, and its fixed bits add at most those.
         */
        low = max_int(low - (~wrap.low & (size - 1)), wrap.high);
        high = min_int(high + wrap.high, wrap.low | wrap.high);
    }
    *start = min_int(low, size - 1);
    *end = min_int(high + 1, size);
}

/* The level of detail falls as Q grows. Interpolating errs by far less than 1%. */
static uint32_t levels_between(const DrawState *state, float low_q, float high_q) {
    const TextureState *t = &state->texture;
    if (t->max_level == 0 || t->mip == MIP_NONE)
        return 1;
    int finest = 0, coarsest = t->max_level;
    if (t->lod_fixed || (state->stq && low_q > 0 && high_q < 256 * low_q)) {
        finest = clamp_int(sampler_lod(t, high_q * 1.01F) >> 4, 0, t->max_level);
        coarsest = clamp_int((sampler_lod(t, low_q * 0.99F) + 15) >> 4, 0, t->max_level);
    }
    return (2U << coarsest) - (1U << finest);
}

Bounds bounds_of(const MemoryFrame *frame, const MemoryDraw *op, uint32_t first, uint32_t count) {
    const Draw *draw = &op->draw;
    const TextureState *texture = &draw->state.texture;
    if (count == 0)
        return (Bounds){0};
    Extreme e[2];
    find_extremes(frame, op, draw->first + first, count, e);
    const Vertex low = {e[0].places[0], e[0].places[1]}, high = {e[1].places[0], e[1].places[1]};
    Bounds b = {rect_intersect(
                    rect_intersect(primitive_bounds(draw, &low, &high, &high), draw->state.scissor),
                    (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE}),
                {(uint8_t)e[0].places[3], (uint8_t)(255 - e[1].places[3])}};
    if (!texture->enabled)
        return b;
    const Rect whole = {0, 0, op->texels.width, op->texels.height};
    b.texels = texels_between(op, e[0].ratios, e[1].ratios);
    b.levels = levels_between(&draw->state, e[0].ratios[2], e[1].ratios[2]);
    b.may_saturate = texture->saturates && !rect_holds((Rect){-2048, -2048, 2048, 2048}, b.texels);
    if (b.may_saturate || texture->max_level > 0) {
        b.texels = whole;
    } else {
        wrap_axis(&b.texels.x0, &b.texels.x1, texture->wrap[0], whole.x1);
        wrap_axis(&b.texels.y0, &b.texels.y1, texture->wrap[1], whole.y1);
    }
    return b;
}
