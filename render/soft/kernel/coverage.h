/* A group's coverage and early depth test.
 *
 * First each triangle lists the blocks that it may touch, a block to a lane. Then loops run over
 * all of the group's, for their edges and for their Z, so that no branch depends on a triangle's
 * shape. */
#pragma once

#include "render/soft/kernel/triangles.h"

enum {
    MOST_GROUP_HITS = LANES * TILE_BLOCKS,
    AT_ONCE = 1024 / LANES, /* candidates, whose edges then stay in the nearest cache */
};

typedef struct {
    Hit hit;
    uint32_t triangle;
} TriangleHit;

/* A candidate is its block's first place, with its triangle's lane in the lowest bits. */
INLINE unsigned list_candidates(const Outlines *o, int32_t *candidates) {
    enum { ACROSS_BLOCK = 16 * BLOCK_WIDTH, DOWN_BLOCK = 16 * BLOCK_HEIGHT << 16 };
    const Ints blocks = lane_x * ACROSS_BLOCK + lane_y * DOWN_BLOCK;
    unsigned count = 0;
    for (unsigned lanes = o->drawn; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes), first = o->first[lane], last = o->last[lane];
        for (int32_t start = first; start <= last;) {
            const Ints places = blocks + start, room = last - places;
            Ints outside = room | room << 16;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
                outside |= dot_pairs(places, splat(o->slopes[i][lane])) + o->most[i][lane];
            count += keep_lanes(candidates + count, places + lane, is_less(splat(-1), outside));
            start += BLOCK_WIDTH * ACROSS_BLOCK;
            const int32_t next_row =
                (start & ~0xffff) + BLOCK_HEIGHT * DOWN_BLOCK + (first & 0xffff);
            start = (start & 0xffff) > (last & 0xffff) ? next_row : start;
        }
    }
    return count;
}

/* Where in the tile a group may draw. */
typedef struct {
    Rect box;
    RowMask skip_rows;
} Clip;

INLINE unsigned block_of(int32_t candidate) {
    return block_at(candidate >> 4 & 0xfff, (int)((unsigned)candidate >> 20));
}

/* A hit's second and third edges, kept for its Z. */
typedef struct {
    Ints e1, e2;
} HitEdges;

/* Lists the candidates that have pixels inside their triangles. With `rejects`, a pixel is dropped
 * if it is nearer already than all of its triangle. That and whether there is a `clip` are
 * constants. */
INLINE unsigned find_covered(const Tile *tile, const Outlines *o, unsigned first,
                             const int32_t *candidates, unsigned count, const Clip *clip,
                             bool rejects, TriangleHit *hits, HitEdges *edges) {
    size_t found = 0;
    for (const int32_t *at = candidates; at < candidates + count; at++) {
        const unsigned lane = (unsigned)*at & 15, block = block_of(*at);
        const Ints places = ((lane_x | lane_y << 16) << 4) + (splat(*at) & ~15);
        Ints outside = rejects ? o->nearest[lane] - shift_right(tile->depth[block], 1) : splat(0),
             e[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            outside |= e[i] = dot_pairs(places, splat(o->slopes[i][lane])) + o->inside[i][lane];
        unsigned lanes = sign_bits(outside) ^ ALL_LANES;
        lanes =
            clip ? clip_lanes((Hit){(uint16_t)block, (uint16_t)lanes}, clip->box, clip->skip_rows)
                 : lanes;
        hits[found] = (TriangleHit){{(uint16_t)block, (uint16_t)lanes}, first + lane};
        edges[found].e1 = e[1] + o->least[1][lane];
        edges[found].e2 = e[2] + o->least[2][lane];
        found += lanes != 0;
    }
    return (unsigned)found;
}

/* Keeps those of the hits that get through the depth test. `is_usual` is a constant, and says that
 * this is TEST_GEQUAL, with a write, in one of the GS's formats. */
INLINE unsigned keep_nearest(Tile *tile, const Triangles *t, EarlyDepth how, bool is_usual,
                             bool is_level, TriangleHit *hits, const HitEdges *edges,
                             unsigned count) {
    const Ints largest = splat(is_usual ? largest_depth(how.format) : 0);
    TriangleHit *next = hits;
    for (const TriangleHit *at = hits; at < hits + count; at++, edges++) {
        TriangleHit one = *at;
        const unsigned n = one.triangle, block = one.hit.block;
        const Ints z = is_level ? splat((int32_t)(uint32_t)t->depth.base[n])
                                : depth_at(t, n, edges->e1, edges->e2);
        one.hit.lanes =
            (uint16_t)(is_usual ? meet_depth(tile, (EarlyDepth){DEPTH_Z32, TEST_GEQUAL, true},
                                             block, mask_of(one.hit.lanes), min_words(z, largest))
                                : meet_depth(tile, how, block, mask_of(one.hit.lanes), z));
        *next = one;
        next += one.hit.lanes != 0;
    }
    return (unsigned)(next - hits);
}

/* Both steps at once, for the usual test. Where small triangles are mostly seen, rejecting does not
 * pay for a second loop. */
INLINE unsigned cover_small(Tile *tile, const Triangles *t, const Outlines *o, unsigned first,
                            const int32_t *candidates, unsigned count, DepthFormat format,
                            TriangleHit *hits) {
    const Ints largest = splat(largest_depth(format));
    size_t kept = 0;
    for (const int32_t *at = candidates; at < candidates + count; at++) {
        const unsigned lane = (unsigned)*at & 15, block = block_of(*at), n = first + lane;
        const Ints places = ((lane_x | lane_y << 16) << 4) + (splat(*at) & ~15);
        Ints e[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            e[i] = dot_pairs(places, splat(o->slopes[i][lane])) + o->inside[i][lane];
        const Ints z = depth_at(t, n, e[1] + o->least[1][lane], e[2] + o->least[2][lane]);
        const unsigned lanes =
            meet_depth(tile, (EarlyDepth){DEPTH_Z32, TEST_GEQUAL, true}, block,
                       is_less(splat(-1), e[0] | e[1] | e[2]), min_words(z, largest));
        hits[kept] = (TriangleHit){{(uint16_t)block, (uint16_t)lanes}, n};
        kept += lanes != 0;
    }
    return (unsigned)kept;
}

/* Both of those steps, for a group that has vast triangles. */
static unsigned cover_vast(Tile *tile, const Triangles *t, const Outlines *o, const Group *group,
                           const int32_t *candidates, unsigned count, const Clip *clip,
                           TriangleHit *hits) {
    const EarlyDepth depth = group->program->early_depth;
    unsigned kept = 0;
    for (const int32_t *at = candidates; at < candidates + count; at++) {
        const unsigned lane = (unsigned)*at & 15, n = group->first + lane, block = block_of(*at);
        if (!(t->flags[n] & IS_VAST)) {
            HitEdges edges;
            const unsigned found =
                find_covered(tile, o, group->first, at, 1, clip, false, hits + kept, &edges);
            kept += is_depth_met(depth)
                        ? keep_nearest(tile, t, depth, false, false, hits + kept, &edges, found)
                        : found;
            continue;
        }
        Wide e[3];
        Ints outside = splat(0);
        for (int i = 0; i < 3; i++) {
            e[i] = vast_edge_at(&t->vast[n][i], places_in(block));
            outside |= (Ints)(narrow(e[i]) - (float)o->least[i][lane]);
        }
        unsigned lanes =
            clip_lanes((Hit){(uint16_t)block, (uint16_t)(sign_bits(outside) ^ ALL_LANES)},
                       clip->box, clip->skip_rows);
        lanes = is_depth_met(depth) ? meet_depth(tile, depth, block, mask_of(lanes),
                                                 vast_depth_at(t, n, e[1], e[2]))
                                    : lanes;
        hits[kept] = (TriangleHit){{(uint16_t)block, (uint16_t)lanes}, n};
        kept += lanes != 0;
    }
    return kept;
}

/* Sets the group up, and lists its fragments that get through the early depth test, in the order
 * of their triangles. Returns how many hits that takes. `hides` is a guess that much will not. */
static unsigned cover(Tile *tile, Triangles *t, const Group *group, bool hides, TriangleHit *hits) {
    const DrawState *state = &group->program->state;
    const Clip clip = {box_in_tile(tile, state, tile->area), state->skip_rows};
    Outlines o;
    set_up(t, &o, tile, group, clip.box);
    int32_t candidates[MOST_GROUP_HITS + LANES];
    unsigned count = list_candidates(&o, candidates);
    if (o.has_vast)
        return cover_vast(tile, t, &o, group, candidates, count, &clip, hits);

    const bool is_clipped = state->skip_rows != SKIP_NO_ROWS || clip.box.x0 > 0 ||
                            clip.box.y0 > 0 || state->scissor.x1 < tile->area.x1 ||
                            state->scissor.y1 < tile->area.y1;
    const EarlyDepth depth = group->program->early_depth;
    const bool wants_nearer =
        depth.format <= DEPTH_Z16 && (depth.test == TEST_GEQUAL || depth.test == TEST_GREATER);
    if (wants_nearer && depth.test == TEST_GEQUAL && depth.write && !is_clipped &&
        count <= 8 * LANES && !hides)
        return cover_small(tile, t, &o, group->first, candidates, count, depth.format, hits);
    unsigned kept = 0;
    for (const int32_t *at = candidates; at < candidates + count; at += AT_ONCE) {
        const unsigned first = group->first,
                       some = (unsigned)min_int((int)(candidates + count - at), AT_ONCE);
        HitEdges edges[AT_ONCE];
        TriangleHit *next = hits + kept;
        const unsigned found =
            is_clipped     ? find_covered(tile, &o, first, at, some, &clip, false, next, edges)
            : wants_nearer ? find_covered(tile, &o, first, at, some, NULL, true, next, edges)
                           : find_covered(tile, &o, first, at, some, NULL, false, next, edges);
        kept += !is_depth_met(depth) ? found
                : wants_nearer && depth.test == TEST_GEQUAL && depth.write
                    ? keep_nearest(tile, t, depth, true, false, next, edges, found)
                    : keep_nearest(tile, t, depth, false, o.is_level, next, edges, found);
    }
    return kept;
}
