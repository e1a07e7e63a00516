#include "engine/gs/memory/bounds.h"

#include "render/list/geometry.h"

#include <math.h>

enum { ENDLESS = 1 << 21 };

Rect bounds_in_target(const Draw *draw, const Vertex *vertices) {
    Vertex low = {INT32_MAX / 2, INT32_MAX / 2}, high = {INT32_MIN / 2, INT32_MIN / 2};
    for (const Vertex *v = vertices + draw->first; v < vertices + draw->first + draw->count; v++) {
        low.x = min_int(low.x, v->x);
        low.y = min_int(low.y, v->y);
        high.x = max_int(high.x, v->x);
        high.y = max_int(high.y, v->y);
    }
    return draw->count
               ? rect_intersect(primitive_bounds(draw, &low, &high, &high), draw->state.scissor)
               : (Rect){0};
}

typedef struct {
    float low, high;
} Range;

static void widen(Range *range, float value) {
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

/* With Q of one sign, S/Q is greatest and least at vertices. Rounding moves it by less than a texel
 * as long as it is under 4,096 texels, and Q varies less than 256-fold. */
Rect bounds_in_texture(const Draw *draw, const Vertex *vertices, int width, int height) {
    const Rect endless = {-ENDLESS, -ENDLESS, ENDLESS, ENDLESS};
    const bool is_sprite = draw->prim == PRIM_SPRITE;
    Range u = {INFINITY, -INFINITY}, v = u, q = u;
    for (uint32_t i = 0; i < draw->count; i++) {
        const Vertex *at = &vertices[draw->first + i];
        float own_q = vertices[draw->first + (is_sprite ? i | 1 : i)].q,
              scale = 16 * q_reciprocal(own_q);
        widen(&u, draw->state.stq ? at->s * (float)width * scale : at->s);
        widen(&v, draw->state.stq ? at->t * (float)height * scale : at->t);
        widen(&q, own_q);
    }
    bool is_steady = !draw->state.stq || is_sprite || (q.low > 0 && q.high < 256 * q.low) ||
                     (q.high < 0 && q.low > 256 * q.high);
    if (!is_steady ||
        !(u.low <= u.high && fmaxf(-fminf(u.low, v.low), fmaxf(u.high, v.high)) < 65536))
        return endless;
    const TextureState *texture = &draw->state.texture;
    int margin = !draw->state.stq ? !is_sprite : q.low == q.high || is_sprite ? 2 : 16;
    if (texture->max_level > 0)
        margin += 16 << texture->max_level;
    else if (texture->filter == FILTER_LINEAR)
        margin += 8;
    return (Rect){((int)u.low - margin) >> 4, ((int)v.low - margin) >> 4,
                  (((int)u.high + margin) >> 4) + 1, (((int)v.high + margin) >> 4) + 1};
}

static void wrap_axis(int32_t *start, int32_t *end, Wrap wrap, int size) {
    int low = *start, high = *end - 1;
    bool is_in_one_period = high - low < size && floor_mod(low, size) <= floor_mod(high, size);
    if (wrap.mode == WRAP_CLAMP)
        wrap = (Wrap){WRAP_REGION_CLAMP, 0, size - 1};
    if (wrap.mode == WRAP_REGION_CLAMP) {
        low = clamp_int(low, wrap.low, wrap.high);
        high = clamp_int(high, wrap.low, wrap.high);
    } else if (wrap.mode == WRAP_REGION_REPEAT) {
        low = wrap.high;
        high = wrap.low | wrap.high;
    } else {
        low = wrap.mode == WRAP_REPEAT && is_in_one_period ? floor_mod(low, size) : 0;
        high = wrap.mode == WRAP_REPEAT && is_in_one_period ? floor_mod(high, size) : size - 1;
    }
    *start = min_int(low, size - 1);
    *end = min_int(high + 1, size);
}

Rect bounds_wrapped(Rect texels, const Wrap wrap[2], int width, int height) {
    wrap_axis(&texels.x0, &texels.x1, wrap[0], width);
    wrap_axis(&texels.y0, &texels.y1, wrap[1], height);
    return texels;
}
