#include "engine/diff/corners.h"

#include <math.h>
#include <stdlib.h>

const char *const attribute_names[] = {"position", "z", "color", "alpha", "texels", "fog"};
const char *const value_names[] = {"x",     "y", "Z", "red", "green", "blue",
                                   "alpha", "U", "V", "Q",   "F"};
const Attribute attribute_of[] = {OF_POSITION, OF_POSITION, OF_Z,     OF_COLOR,
                                  OF_COLOR,    OF_COLOR,    OF_ALPHA, OF_TEXELS,
                                  OF_TEXELS,   OF_TEXELS,   OF_FOG};

static uint32_t attributes_used(const MemoryDraw *op) {
    const DrawState *s = &op->draw.state;
    const TextureFunction function = s->texture.enabled ? s->texture.function : TFX_MODULATE;
    const bool writes_rgb = state_writes_color(s) && (~s->output.keep_bits & 0xffffff);
    const bool needs_alpha =
        (s->alpha_test.test != TEST_ALWAYS && s->alpha_test.test != TEST_NEVER) ||
        (s->blend.enabled && (s->blend.c == BLEND_SRC_ALPHA || s->blend.per_pixel)) ||
        s->antialias ||
        (op->frame.bits != 24 && state_writes_color(s) && ~s->output.keep_bits >> 24);
    const bool gives_alpha =
        !s->texture.use_alpha || function == TFX_MODULATE || function == TFX_HIGHLIGHT;
    return 1U << OF_POSITION | (state_uses_z(s) || s->fog.mode > FOG_VERTEX) << OF_Z |
           (writes_rgb && function != TFX_DECAL) << OF_COLOR |
           ((needs_alpha && gives_alpha) || (writes_rgb && function >= TFX_HIGHLIGHT)) << OF_ALPHA |
           state_is_textured(s) << OF_TEXELS | (s->fog.mode == FOG_VERTEX) << OF_FOG;
}

static void turn_sprite(Corner *a, Corner *b) {
    const Corner first = *a;
    if (first.x > b->x)
        a->x = b->x, a->u = b->u, b->x = first.x, b->u = first.u;
    if (first.y > b->y)
        a->y = b->y, a->v = b->v, b->y = first.y, b->v = first.v;
}

void corners_of(const Transcript *transcript, size_t shape, Corners *out) {
    const MemoryDraw *op = &stroke_of(transcript, shape)->op;
    const DrawState *state = &op->draw.state;
    const int count = out->count = prim_corner_count(out->prim = op->draw.prim);
    const uint32_t used = out->used = attributes_used(op),
                   channels = (used >> OF_COLOR & 1 ? 0xffffff : 0) |
                              (used >> OF_ALPHA & 1 ? 0xff000000 : 0);
    const bool is_sprite = op->draw.prim == PRIM_SPRITE;
    const Vertex *last = shape_vertex(transcript, shape, count - 1);
    float most_q = 0;
    for (int i = 0; i < count; i++) {
        const Vertex *v = shape_vertex(transcript, shape, i), *rest = is_sprite ? last : v;
        Corner *c = &out->at[i];
        *c = (Corner){v->x,
                      v->y,
                      used >> OF_Z & 1 ? rest->z : 0,
                      (state->gouraud ? rest : last)->color & channels,
                      used >> OF_FOG & 1 ? rest->fog : 0,
                      .q = 1};
        if (used >> OF_TEXELS & 1) {
            c->q = state->stq && rest->q != 0 ? rest->q : 1;
            /* Adding 0 takes the sign off a zero. */
            c->u = (state->stq ? v->s / c->q * (float)op->texels.width : v->s / 16) + 0;
            c->v = (state->stq ? v->t / c->q * (float)op->texels.height : v->t / 16) + 0;
        }
        most_q = fabsf(c->q) > fabsf(most_q) ? c->q : most_q;
    }
    for (int i = 0;
         i < count && state->stq && (!state->texture.max_level || state->texture.lod_fixed); i++)
        out->at[i].q /= most_q;
    if (is_sprite)
        turn_sprite(&out->at[0], &out->at[1]);
}

bool corners_have_area(const Corners *c) {
    const Corner *a = c->at;
    return c->prim == PRIM_SPRITE
               ? a[0].x != a[1].x && a[0].y != a[1].y
               : c->count < 3 || (int64_t)(a[1].x - a[0].x) * (a[2].y - a[0].y) !=
                                     (int64_t)(a[1].y - a[0].y) * (a[2].x - a[0].x);
}

/* Sums, so that the corners' order does not count. */
void corners_hash(const Corners *c, uint64_t state, uint64_t texels, uint64_t keys[KEY_COUNT]) {
    uint64_t places = c->prim, looks = c->prim, both = c->prim;
    for (int i = 0; i < c->count; i++) {
        uint64_t words[4];
        _Static_assert(sizeof words == sizeof(Corner), "");
        memcpy(words, &c->at[i], sizeof words);
        const uint64_t place = mixed(words[0], 0),
                       look = mixed(mixed(words[1], words[2]), words[3]);
        places += place;
        looks += look;
        both += mixed(place, look);
    }
    keys[KEY_BUT_TEXELS] = mixed(both, state);
    keys[KEY_ALL] = mixed(keys[KEY_BUT_TEXELS], texels);
    keys[KEY_PLACE] = places;
    keys[KEY_LOOK] = mixed(looks, state);
}

double corner_value(const Corner *c, Value value) {
    switch (value) {
    case AT_X:
    case AT_Y:
        return (value == AT_X ? c->x : c->y) / 16.0;
    case AT_Z:
        return c->z;
    case AT_U:
    case AT_V:
    case AT_Q:
        return value == AT_U ? c->u : value == AT_V ? c->v : c->q;
    case AT_F:
        return c->fog;
    default:
        return channel_of(c->color, (int)value - AT_R);
    }
}

/* The order with the least sum of squares is the same however far the shape has moved. */
int corners_pair(const Corners *a, const Corners *b, int order[3]) {
    static const int orders[6][3] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                     {2, 0, 1}, {0, 2, 1}, {2, 1, 0}};
    int64_t least = INT64_MAX;
    int distance = 0;
    for (int n = 0; least && n < (a->count == 3 ? 6 : a->prim == PRIM_LINES ? 2 : 1); n++) {
        int64_t sum = 0;
        int farthest = 0;
        for (int i = 0; i < a->count; i++) {
            const int dx = abs(a->at[i].x - b->at[orders[n][i]].x),
                      dy = abs(a->at[i].y - b->at[orders[n][i]].y);
            sum += (int64_t)dx * dx + (int64_t)dy * dy;
            farthest = max_int(farthest, max_int(dx, dy));
        }
        if (sum < least) {
            least = sum, distance = farthest;
            memcpy(order, orders[n], sizeof orders[n]);
        }
    }
    return distance;
}
