/* How matched shapes differ: in their state, their vertices and their textures. */
#include "engine/diff/difference.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

/* Two strokes, for as long as matched shapes are of those. */
typedef struct {
    StepDiff *diff;
    const Stroke *strokes[2];
    Meaning meanings[2];
    Aspects differing[OCCASION_COUNT], any;
    Change changes[ASPECT_COUNT];
    TexelChange texels;
    bool are_drawn; /* both their textures */
} Pair;

/* Each picture's counterpart is that of most of its shapes, if any has most. */
static void find_counterparts(StepDiff *diff, int side) {
    const Transcript *s = &diff->transcripts[side];
    uint32_t *leaders = diff->counterparts[side] = calloc(s->pictures.count, sizeof *leaders),
             *leads = calloc(s->pictures.count, sizeof *leads);
    diff->failed |= !leaders || !leads;
    for (size_t i = 0; !diff->failed && i < s->shapes.count; i++) {
        const int32_t partner = diff->alignment.partners[side][i];
        const uint32_t own = stroke_of(s, i)->picture,
                       other = partner == NO_SHAPE
                                   ? 0
                                   : stroke_of(&diff->transcripts[!side], (size_t)partner)->picture;
        leaders[own] = other && !leads[own] ? other : leaders[own];
        if (other)
            leads[own] = leaders[own] == other ? leads[own] + 1 : leads[own] - 1;
    }
    free(leads);
}

static void begin_pair(Pair *p, const Stroke *a, const Stroke *b) {
    StepDiff *diff = p->diff;
    *p = (Pair){
        diff, {a, b}, {meaning_of(&diff->transcripts[0], a), meaning_of(&diff->transcripts[1], b)}};
    const Aspects astray =
        (Aspects)!pictures_correspond(diff, (uint32_t[]){a->picture, b->picture}, true)
        << ASPECT_FBP;
    for (Aspect i = 0; i < ASPECT_COUNT; i++) {
        if (!(astray >> i & 1) && (!((p->meanings[0].used & p->meanings[1].used) >> i & 1) ||
                                   p->meanings[0].values[i] == p->meanings[1].values[i]))
            continue;
        p->differing[aspect_rows[i].occasion] |= (Aspects)1 << i;
        p->any |= (Aspects)1 << i;
        p->changes[i] = change_behind(diff->transcripts, p->strokes, p->meanings, i);
    }
    p->texels = texels_compare(diff, p->strokes);
    p->are_drawn = diff->transcripts[0].sampled.items[a->sampled].origin != SOURCE_SENT &&
                   diff->transcripts[1].sampled.items[b->sampled].origin != SOURCE_SENT;
}

/* The first value of each attribute that is past its tolerance, and the most that any is by. */
typedef struct {
    uint32_t attributes;
    struct {
        Value value;
        double was, is, most;
    } of[ATTRIBUTE_COUNT];
} Strays;

static void note_value(Strays *strays, const Tolerances *t, Value value, double was, double is) {
    const Attribute a = attribute_of[value];
    const double by = fabs(is - was),
                 allowed = value == AT_Q      ? fabs(was) * (t->texel > 0 ? 1 / 128.0 : 0x1p-21)
                           : a == OF_TEXELS   ? t->texel + fabs(was) * 0x1p-22
                           : a == OF_POSITION ? t->position
                           : a == OF_Z        ? t->z
                                              : t->color;
    if (by <= allowed)
        return;
    if (!(strays->attributes >> a & 1))
        strays->of[a] = (__typeof__(*strays->of)){value, was, is};
    strays->attributes |= 1U << a;
    strays->of[a].most = fmax(strays->of[a].most, value == AT_Q ? 0 : by);
}

/* With `whole` as a side, the other's shape is a piece of its own; with -1 they are corner for
 * corner. */
static void compare_corners(const StepDiff *diff, const int32_t shapes[2], int whole,
                            Strays *strays) {
    Corners c[2];
    int order[3] = {0, 1, 2};
    for (int side = 0; side < 2; side++)
        corners_of(&diff->transcripts[side], (size_t)shapes[side], &c[side]);
    if (whole < 0)
        corners_pair(&c[0], &c[1], order);
    for (int i = 0; i < c[0].count; i++) {
        for (Value v = whole < 0 ? AT_X : AT_Z; v < VALUE_COUNT; v++) {
            if (!((c[0].used & c[1].used) >> attribute_of[v] & 1) || (whole >= 0 && v == AT_Q))
                continue;
            double values[2] = {corner_value(&c[0].at[i], v), corner_value(&c[1].at[order[i]], v)},
                   range[2];
            if (whole >= 0) {
                clipped_range(&c[whole], &c[!whole].at[i], v, range);
                const bool is_within = values[!whole] >= range[0] && values[!whole] <= range[1];
                values[whole] = is_within ? values[!whole] : round(8 * (range[0] + range[1])) / 16;
            }
            note_value(strays, &diff->tolerances, v, values[0], values[1]);
        }
    }
}

static Strays strays_of(const StepDiff *diff, int32_t i, int32_t j) {
    const Alignment *a = &diff->alignment;
    Strays strays = {0};
    if (diff->transcripts[0].shapes.items[i].keys[KEY_BUT_TEXELS] ==
        diff->transcripts[1].shapes.items[j].keys[KEY_BUT_TEXELS])
        return strays;
    for (int n = 0, count = partner_count(a, 0, i); n < count; n++)
        compare_corners(diff, (int32_t[]){i, j + n},
                        a->is_piece[0][i]   ? 1
                        : a->is_piece[1][j] ? 0
                                            : -1,
                        &strays);
    return strays;
}

/* The edges of the two scissors that cut the shape differently. */
static Aspects cutting(const Pair *p, size_t shape) {
    const Rect box = shape_box(&p->diff->transcripts[0], shape),
               a = rect_intersect(box, p->strokes[0]->op.draw.state.scissor),
               b = rect_intersect(box, p->strokes[1]->op.draw.state.scissor);
    return rect_is_empty(a) && rect_is_empty(b)
               ? 0
               : (Aspects)(a.x0 != b.x0) << ASPECT_SCAX0 | (Aspects)(a.x1 != b.x1) << ASPECT_SCAX1 |
                     (Aspects)(a.y0 != b.y0) << ASPECT_SCAY0 |
                     (Aspects)(a.y1 != b.y1) << ASPECT_SCAY1;
}

/* The aspects of each axis on which either stroke would wrap the shape's texels. */
static Aspects wrapping(const Pair *p, size_t shape) {
    Corners c;
    corners_of(&p->diff->transcripts[0], shape, &c);
    Aspects found = 0;
    for (int n = 0; n < 4 * c.count; n++) {
        const int axis = n & 1;
        const MemoryDraw *op = &p->strokes[n >> 1 & 1]->op;
        const TextureState *t = &op->draw.state.texture;
        const Wrap wrap = t->wrap[axis];
        const double at = axis ? c.at[n >> 2].v : c.at[n >> 2].u,
                     margin = t->max_level                 ? 1 << t->max_level
                              : t->filter == FILTER_LINEAR ? 0.5
                                                           : 0;
        const bool has_region = wrap.mode == WRAP_REGION_CLAMP;
        if (wrap.mode == WRAP_REGION_REPEAT || at - margin < (has_region ? wrap.low : 0) ||
            at + margin > (has_region ? wrap.high + 1
                           : axis     ? op->texels.height
                                      : op->texels.width))
            found |= (Aspects)7 << (axis ? ASPECT_WMT : ASPECT_WMS) |
                     (Aspects)1 << (axis ? ASPECT_TH : ASPECT_TW);
    }
    return found;
}

/* The aspects that count for the shape. What they explain is taken out of the other two. */
static Aspects explain(const Pair *p, size_t shape, Strays *strays, bool *texels_differ) {
    const Aspects *differing = p->differing;
    Aspects aspects =
        differing[ALWAYS] | (differing[IF_IT_CUTS] ? differing[IF_IT_CUTS] & cutting(p, shape) : 0);
    if (differing[IF_IT_WRAPS] | differing[WITH_SIZE])
        aspects |= (differing[IF_IT_WRAPS] | differing[WITH_SIZE]) & wrapping(p, shape);
    const uint32_t colors = 1U << OF_COLOR | 1U << OF_ALPHA;
    const Aspects for_colors = strays->attributes & colors ? differing[WITH_COLORS] : 0,
                  for_coordinates = strays->attributes >> OF_TEXELS & 1
                                        ? differing[WITH_COORDINATES] | differing[WITH_SIZE]
                                        : 0,
                  for_texels = *texels_differ || p->are_drawn ? differing[WITH_TEXELS] : 0;
    strays->attributes &= ~(for_colors ? colors : 0) & ~(for_coordinates ? 1U << OF_TEXELS : 0);
    *texels_differ &= !for_texels;
    return aspects | for_colors | for_coordinates | for_texels;
}

static void note_state(const Pair *p, uint32_t shape, Aspect aspect) {
    const Change *change = &p->changes[aspect];
    Difference *d = difference_with(p->diff, DIFFERS_STATE,
                                    XXH3_64bits(change->field, strlen(change->field)), shape);
    if (!d)
        return;
    if (!d->change_count)
        d->changes[d->change_count++] = *change;
    d->varies |= d->changes[0].was != change->was || d->changes[0].is != change->is;
    d->aspects |= (Aspects)1 << aspect;
    d->is_sure = true;
}

static void note_vertices(const Pair *p, uint32_t shape, const Strays *strays, Attribute a) {
    Difference *d = difference_with(p->diff, DIFFERS_VERTICES, a, shape);
    if (!d)
        return;
    if (!d->attributes)
        d->value = strays->of[a].value, d->was = strays->of[a].was, d->is = strays->of[a].is;
    d->attributes = 1U << a;
    d->most = fmax(d->most, strays->of[a].most);
    d->is_sure = true;
}

/* Textures that are wrong by one palette have one cause. */
static void note_texture(const Pair *p, uint32_t shape, bool is_sure) {
    const Sampled *t = &p->diff->transcripts[0].sampled.items[p->strokes[0]->sampled];
    const TexelChange *change = &p->texels;
    Difference *d =
        difference_with(p->diff, DIFFERS_TEXTURE,
                        change->how != TEXELS_DIFFER ? change->how
                        : change->entry < 0          ? t->hash
                                            : XXH3_64bits(t->palette, 256 * sizeof *t->palette),
                        shape);
    if (d && !d->texels.how)
        d->texels = *change;
    if (d)
        d->is_sure |= is_sure;
}

static void compare_shape(const Pair *p, int32_t i, int32_t j) {
    Strays strays = strays_of(p->diff, i, j);
    bool is_sure = true, texels_differ = p->texels.how == TEXELS_DIFFER
                                             ? texels_reach(p->diff, (size_t)i, &is_sure)
                                             : p->texels.how != TEXELS_SAME;
    for (Aspects left = p->any ? explain(p, (size_t)i, &strays, &texels_differ) : 0; left;
         left &= left - 1)
        note_state(p, (uint32_t)i, (Aspect)__builtin_ctzll(left));
    for (uint32_t left = strays.attributes; left; left &= left - 1)
        note_vertices(p, (uint32_t)i, &strays, (Attribute)__builtin_ctz(left));
    if (texels_differ)
        note_texture(p, (uint32_t)i, is_sure);
}

static bool have_same_shapes(const StepDiff *diff, const Difference *a, const Difference *b) {
    (void)diff;
    return a->shapes.count == b->shapes.count &&
           !memcmp(a->shapes.items, b->shapes.items, a->shapes.count * sizeof *a->shapes.items);
}

static bool are_of_one_register(const StepDiff *diff, const Difference *a, const Difference *b) {
    return !strncmp(a->changes[0].field, b->changes[0].field,
                    strcspn(a->changes[0].field, ".") + 1) &&
           have_same_shapes(diff, a, b);
}

static const Sampled *first_sampled_in_b(const StepDiff *diff, const Difference *d) {
    return &diff->transcripts[1]
                .sampled.items[stroke_of(&diff->transcripts[1],
                                         (size_t)diff->alignment.partners[0][d->shapes.items[0]])
                                   ->sampled];
}

/* Such as one texture that stands in for several. */
static bool have_same_texture_in_b(const StepDiff *diff, const Difference *a, const Difference *b) {
    return a->texels.how == TEXELS_DIFFER && b->texels.how == TEXELS_DIFFER &&
           first_sampled_in_b(diff, a)->hash == first_sampled_in_b(diff, b)->hash;
}

void find_changes(StepDiff *diff) {
    find_counterparts(diff, 0);
    find_counterparts(diff, 1);
    Pair p = {diff};
    for (int32_t i = 0; i < shape_count(&diff->alignment, 0) && !diff->failed; i++) {
        const int32_t j = diff->alignment.partners[0][i];
        if (j == NO_SHAPE)
            continue;
        const Stroke *a = stroke_of(&diff->transcripts[0], (size_t)i),
                     *b = stroke_of(&diff->transcripts[1], (size_t)j);
        if (!p.strokes[0] || !p.strokes[1] || a != p.strokes[0] || b != p.strokes[1])
            begin_pair(&p, a, b);
        compare_shape(&p, i, j);
    }
    texels_forget(diff);
    differences_join(diff, DIFFERS_STATE, are_of_one_register);
    differences_join(diff, DIFFERS_VERTICES, have_same_shapes);
    differences_join(diff, DIFFERS_TEXTURE, have_same_texture_in_b);
}
