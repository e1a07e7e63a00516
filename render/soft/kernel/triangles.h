/* Setting triangles up for a tile, one to a lane.
 *
 * Everything rounds exactly as it does in reference/coverage.c. Each quantity has an array of its
 * own, from which later stages broadcast at no cost. */
#pragma once

#include "render/soft/kernel/batch.h"

#include <stdlib.h>

enum {
    MOST_TRIANGLES = 768,
    TRIANGLE_ROOM = MOST_TRIANGLES + LANES,
    /* In sixteenths. Up to this size, slopes fit 16 bits and edge functions in a tile 32. A larger
     * triangle is vast, and its edges are worked out in doubles. */
    LONGEST_SIDE = 30000,
};

/* Of a triangle. The last three only choose the faster of two ways. */
enum { IS_VAST = 1, HAS_PERSPECTIVE = 2, IS_FLAT = 4, HAS_ONE_ALPHA = 8, IS_LARGE = 16 };

typedef enum { RED, GREEN, BLUE, ALPHA, ACROSS, DOWN, Q, FOG, ATTRIBUTE_COUNT } Attribute;

/* Edge i is the weight of vertex i, times the area. */
typedef struct {
    int32_t corner[TRIANGLE_ROOM]; /* its value at the tile's */
    int32_t slopes[TRIANGLE_ROOM]; /* for a sixteenth across, and in the high half one down */
} Edges;

typedef struct {
    double corner, across, down; /* for a pixel */
} VastEdge;

typedef struct {
    float base[TRIANGLE_ROOM], by_1[TRIANGLE_ROOM], by_2[TRIANGLE_ROOM];
} Planes;

typedef struct {
    Edges edges[3];
    struct {
        double base[TRIANGLE_ROOM], by_1[TRIANGLE_ROOM], by_2[TRIANGLE_ROOM];
    } depth;
    Planes planes[ATTRIBUTE_COUNT];
    float scale[TRIANGLE_ROOM]; /* from an edge to a weight */
    int32_t flags[TRIANGLE_ROOM], flat_color[TRIANGLE_ROOM];
    uint32_t tag[TRIANGLE_ROOM];
    const Program *program[TRIANGLE_ROOM];
    VastEdge vast[TRIANGLE_ROOM][3];
} Triangles;

/* Triangles of one program that follow each other. Unused lanes repeat the first. */
typedef struct {
    const Vertex *corners[3][LANES];
    int32_t tags[LANES];
    const Program *program;
    unsigned first, count; /* among the tile's Triangles */
} Group;

/* What only finding a group's pixels needs. Places are pairs, from the tile's corner. */
typedef struct {
    Ints first, last; /* of the box, the first at the start of its block */
    Ints corner[3];   /* an edge's value at the tile's */
    Ints slopes[3];   /* or 0 if it is vast */
    Ints inside[3];   /* that, less its least at a covered pixel, which is 0 or 1 */
    Ints nearest;     /* half the largest Z */
    Ints most[3];     /* its most in the tile's first block, less the same; or 0 likewise */
    unsigned drawn;   /* lanes */
    bool has_vast, has_large, is_level;
} Outlines;

/* One vertex of each triangle: its eight words. */
typedef union {
    struct {
        Ints x, y, z, color;
        Floats s, t, q;
        Ints fog;
    };
    Ints words[8];
} Corners;

_Static_assert(sizeof(Corners) == LANES * sizeof(Vertex), "Corners is Vertex, transposed");

#define STORE(array, group, vector) memcpy((array) + (group)->first, &(vector), sizeof(vector))

/* By halves, as gcc 12 crashes on converting the whole at -O0. */
INLINE Wide widen(Ints v) {
    const Doubles halves[2] = {low_doubles(v), high_doubles(v)};
    Wide wide;
    memcpy(&wide, halves, sizeof wide);
    return wide;
}

/* Four words of each vertex, from word `first`. */
INLINE void load_words(Corners *out, const Vertex *const vertices[LANES], size_t first) {
    Ints rows[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        rows[i] = load_quads((const void *const *)vertices + i, 4 * first);
    const Ints even[2] = {first_of_pairs(rows), first_of_pairs(rows + 2)};
    const Ints odd[2] = {second_of_pairs(rows), second_of_pairs(rows + 2)};
    out->words[first] = first_of_pairs(even);
    out->words[first + 1] = first_of_pairs(odd);
    out->words[first + 2] = second_of_pairs(even);
    out->words[first + 3] = second_of_pairs(odd);
}

INLINE void swap_words(Corners v[3], Mask swapped, size_t first) {
#pragma GCC unroll 4
    for (size_t i = first; i < first + 4; i++) {
        const Ints second = v[1].words[i];
        v[1].words[i] = choose(swapped, v[2].words[i], second);
        v[2].words[i] = choose(swapped, second, v[2].words[i]);
    }
}

INLINE Ints least_of_3(Ints a, Ints b, Ints c) {
    return min_ints(a, min_ints(b, c));
}

INLINE Ints most_of_3(Ints a, Ints b, Ints c) {
    return max_ints(a, max_ints(b, c));
}

INLINE Ints pair_of(Ints across, Ints down) {
    return (across & 0xffff) | down << 16;
}

/* Returns the lanes that are vast. `clip` is from the tile's corner, as are the vertices. */
INLINE Mask set_boxes(Outlines *o, const Corners v[3], Rect clip) {
    const Ints left = least_of_3(v[0].x, v[1].x, v[2].x), top = least_of_3(v[0].y, v[1].y, v[2].y);
    const Ints right = most_of_3(v[0].x, v[1].x, v[2].x),
               bottom = most_of_3(v[0].y, v[1].y, v[2].y);
    const Ints x0 = max_ints((left + 15) >> 4, splat(clip.x0)),
               y0 = max_ints((top + 15) >> 4, splat(clip.y0));
    const Ints x1 = min_ints((right + 15) >> 4, splat(clip.x1)),
               y1 = min_ints((bottom + 15) >> 4, splat(clip.y1));
    o->first = pair_of(x0 & -BLOCK_WIDTH, y0 & -BLOCK_HEIGHT) << 4;
    o->last = pair_of(x1 - 1, y1 - 1) << 4;
    return is_less(splat(LONGEST_SIDE), max_ints(right - left, bottom - top));
}

INLINE void set_edges(Triangles *t, Outlines *o, const Group *group, const Corners v[3],
                      Mask vast) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Corners *a = &v[(i + 1) % 3], *b = &v[(i + 2) % 3];
        const Ints across = a->y - b->y, down = b->x - a->x, zero = splat(0);
        const Ints slopes = choose(vast, zero, pair_of(across, down));
        const Ints corner = -dot_pairs(pair_of(a->x, a->y), slopes);
        const Mask is_top_left =
            is_less(zero, across) | (is_equal(across, zero) & is_less(zero, down));
        const Ints farthest = pair_of(splat(BLOCK_WIDTH - 1), splat(BLOCK_HEIGHT - 1)) << 4;
        o->corner[i] = corner;
        o->slopes[i] = slopes;
        o->inside[i] = choose(is_top_left, corner, corner - 1);
        o->most[i] = choose(vast, zero,
                            o->inside[i] +
                                dot_pairs((Ints)max_shorts((Shorts)slopes, (Shorts){0}), farthest));
        STORE(t->edges[i].corner, group, corner);
        STORE(t->edges[i].slopes, group, slopes);
    }
}

/* Exact, since every value is below 2^53. */
static void set_vast_edges(Triangles *t, const Group *group, const Corners v[3], unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        for (int i = 0; i < 3; i++) {
            const Corners *a = &v[(i + 1) % 3], *b = &v[(i + 2) % 3];
            const int64_t across = a->y[lane] - b->y[lane], down = b->x[lane] - a->x[lane];
            t->vast[group->first + (unsigned)lane][i] =
                (VastEdge){(double)(-across * a->x[lane] - down * a->y[lane]),
                           (double)(16 * across), (double)(16 * down)};
        }
    }
}

/* As fine_reciprocal does. */
INLINE void set_depth_planes(Triangles *t, const Group *group, const Corners v[3], Wide area,
                             Floats rough) {
    const Wide guess = __builtin_convertvector(rough, Wide), scale = guess * (2 - area * guess);
    const Wide z = widen(v[0].z ^ INT32_MIN), base = z + 0x1p31 + Z_BIAS;
    const Wide by_1 = (widen(v[1].z ^ INT32_MIN) - z) * scale,
               by_2 = (widen(v[2].z ^ INT32_MIN) - z) * scale;
    STORE(t->depth.base, group, base);
    STORE(t->depth.by_1, group, by_1);
    STORE(t->depth.by_2, group, by_2);
}

INLINE void set_planes(Planes *planes, const Group *group, Floats a, Floats b, Floats c,
                       Floats bias) {
    const Floats base = a + bias, by_1 = b - a, by_2 = c - a;
    STORE(planes->base, group, base);
    STORE(planes->by_1, group, by_1);
    STORE(planes->by_2, group, by_2);
}

/* Returns IS_FLAT or HAS_ONE_ALPHA, if that holds for every triangle. */
INLINE int32_t set_colors(Triangles *t, const Group *group, const Corners v[3]) {
    const Ints varying = (v[0].color ^ v[1].color) | (v[0].color ^ v[2].color);
    if (!group->program->state.gouraud || mask_bits(is_equal(varying, splat(0))) == ALL_LANES)
        return IS_FLAT;
    const bool has_one_alpha = mask_bits(is_equal(varying >> 24, splat(0))) == ALL_LANES;
#pragma GCC unroll 4
    for (int c = RED; c <= ALPHA; c++)
        if (c != ALPHA || !has_one_alpha)
            set_planes(&t->planes[c], group, to_floats(v[0].color >> 8 * c & 255),
                       to_floats(v[1].color >> 8 * c & 255), to_floats(v[2].color >> 8 * c & 255),
                       splat_float(COLOR_BIAS));
    return has_one_alpha ? HAS_ONE_ALPHA : 0;
}

/* As affine_coordinate does, in the lanes that are `affine`. */
INLINE Floats projected_if(Mask affine, Floats scaled, Floats reciprocal) {
    return (Floats)choose(affine,
                          (Ints)to_floats(truncate_floats(clamp_coordinates(scaled * reciprocal))),
                          (Ints)scaled);
}

/* Returns each triangle's HAS_PERSPECTIVE. */
INLINE Ints set_coordinates(Triangles *t, const Group *group, Corners v[3]) {
    const Program *program = group->program;
    Mask affine = mask_of(ALL_LANES);
    if (program->state.stq) {
        affine = is_equal(((Ints)(v[0].q - v[1].q) | (Ints)(v[0].q - v[2].q)) << 1, splat(0));
        for (int i = 0; i < 3; i++) {
            v[i].s *= program->size_in_sixteenths[0];
            v[i].t *= program->size_in_sixteenths[1];
        }
        for (int i = 0; mask_bits(affine) && i < 3; i++) {
            const Floats reciprocal = q_reciprocals(v[i].q);
            v[i].s = projected_if(affine, v[i].s, reciprocal);
            v[i].t = projected_if(affine, v[i].t, reciprocal);
        }
    }
    const Floats bias = (Floats)choose(affine, (Ints)splat_float(UV_BIAS), splat(0));
    set_planes(&t->planes[ACROSS], group, v[0].s, v[1].s, v[2].s, bias);
    set_planes(&t->planes[DOWN], group, v[0].t, v[1].t, v[2].t, bias);
    set_planes(&t->planes[Q], group, v[0].q, v[1].q, v[2].q, splat_float(0));
    return choose(affine, splat(0), splat(HAS_PERSPECTIVE));
}

/* Returns the flags that they decide. */
INLINE Ints set_attributes(Triangles *t, const Group *group, Corners v[3], Mask swapped) {
    const Program *program = group->program;
    Ints flags = splat(set_colors(t, group, v));
    if (!program->is_textured && !program->has_vertex_fog)
        return flags;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        load_words(&v[i], group->corners[i], 4);
    swap_words(v, swapped, 4);
    if (program->has_vertex_fog)
        set_planes(&t->planes[FOG], group, to_floats(v[0].fog), to_floats(v[1].fog),
                   to_floats(v[2].fog), splat_float(COLOR_BIAS));
    return program->is_textured ? flags | set_coordinates(t, group, v) : flags;
}

/* Each triangle's box meets `clip`. */
static void set_up(Triangles *t, Outlines *o, const Tile *tile, const Group *group, Rect clip) {
    const float large_area = 2 * 256 * TILE_WIDTH * TILE_HEIGHT / 8.0F;
    Corners v[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        load_words(&v[i], group->corners[i], 0);
        v[i].x -= 16 * tile->area.x0;
        v[i].y -= 16 * tile->area.y0;
    }
    STORE(t->flat_color, group, v[2].color);
    STORE(t->tag, group, group->tags);
    const Program *program = group->program, **programs = t->program + group->first;
    for (size_t lane = 0; lane < LANES; lane++)
        programs[lane] = program;
    const Wide signed_area = widen(v[1].x - v[0].x) * widen(v[2].y - v[0].y) -
                             widen(v[1].y - v[0].y) * widen(v[2].x - v[0].x);
    const Ints area_bits = (Ints)narrow(signed_area), size = area_bits & INT32_MAX;
    const Mask swapped = is_less(area_bits, splat(0)), vast = set_boxes(o, v, clip);
    swap_words(v, swapped, 0);
    o->drawn = mask_bits(is_less(splat(0), size)) & ((1U << group->count) - 1);
    o->has_vast = mask_bits(vast) != 0;
    o->is_level = mask_bits(is_equal(v[0].z, v[1].z) & is_equal(v[0].z, v[2].z)) == ALL_LANES;
    o->nearest = most_of_3(shift_right(v[0].z, 1), shift_right(v[1].z, 1), shift_right(v[2].z, 1));
    set_edges(t, o, group, v, vast);
    if (o->has_vast)
        set_vast_edges(t, group, v, mask_bits(vast) & o->drawn);

    const Floats scale = 1 / (Floats)size;
    STORE(t->scale, group, scale);
    set_depth_planes(t, group, v, signed_area * widen(choose(swapped, splat(-1), splat(1))), scale);
    const Mask large = is_less((Ints)splat_float(large_area), size);
    o->has_large = mask_bits(large) != 0;
    const Ints flags = set_attributes(t, group, v, swapped) |
                       choose(vast, splat(IS_VAST), splat(0)) |
                       choose(large, splat(IS_LARGE), splat(0));
    STORE(t->flags, group, flags);
}

INLINE Ints edge_at(const Edges *edges, unsigned n, Ints places) {
    return dot_pairs(places, splat(edges->slopes[n])) + edges->corner[n];
}

INLINE Wide vast_edge_at(const VastEdge *edge, Ints places) {
    return edge->corner + edge->across * widen(places >> 4 & 0xfff) +
           edge->down * widen(places >> 20);
}

INLINE Doubles depth_from(const Triangles *t, unsigned n, Doubles e1, Doubles e2) {
    return t->depth.base[n] + e1 * t->depth.by_1[n] + e2 * t->depth.by_2[n];
}

INLINE Ints depth_at(const Triangles *t, unsigned n, Ints e1, Ints e2) {
    return truncate_doubles(depth_from(t, n, low_doubles(e1), low_doubles(e2)),
                            depth_from(t, n, high_doubles(e1), high_doubles(e2)));
}

INLINE Ints vast_depth_at(const Triangles *t, unsigned n, Wide e1, Wide e2) {
    return truncate_doubles(depth_from(t, n, half_of(e1, 0), half_of(e2, 0)),
                            depth_from(t, n, half_of(e1, 1), half_of(e2, 1)));
}
