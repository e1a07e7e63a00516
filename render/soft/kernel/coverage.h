/* A group's coverage and early depth test.
 *
 * First each triangle lists the blocks that it may touch, a block to a lane. Then loops run over
 * all of the group's, for their edges and for their Z, so that no branch depends on a triangle's
 * shape. */
#pragma once

#include "render/soft/kernel/triangles.h"

enum {
    MOST_GROUP_HITS = LANES * TILE_BLOCKS,
    HIDES = 8,              /* candidates for each hit, past which a group is taken to be hidden */
    AT_ONCE = 1024 / LANES, /* candidates, whose edges then stay in the nearest cache */
};

/* A block that a triangle may touch. It fills a lane. */
typedef struct {
    uint16_t block, triangle;
} Candidate;

typedef struct {
    Candidate at;
    uint32_t lanes;
} TriangleHit;

INLINE unsigned list_candidates(const Outlines *o, unsigned base, Candidate *candidates) {
    enum { ACROSS_BLOCK = 16 * BLOCK_WIDTH, DOWN_BLOCK = 16 * BLOCK_HEIGHT << 16 };
    const Ints blocks = lane_x * ACROSS_BLOCK + lane_y * DOWN_BLOCK,
               to_block = splat(1 | TILE_WIDTH / BLOCK_HEIGHT << 16);
    int32_t *next = (int32_t *)candidates;
    for (unsigned lanes = o->drawn; lanes; lanes &= lanes - 1) {
        const int32_t lane = __builtin_ctz(lanes), first = o->first[lane], last = o->last[lane];
        for (int32_t start = first; start <= last;) {
            const Ints places = blocks + start, room = last - places;
            Ints outside = room | room << 16;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
                outside |= dot_pairs(places, splat(o->slopes[i][lane])) + o->most[i][lane];
            next +=
                keep_lanes(next, dot_pairs(places, to_block) >> 6 | ((int32_t)base + lane) << 16,
                           sign_bits(outside) ^ ALL_LANES);
            start += BLOCK_WIDTH * ACROSS_BLOCK;
            const int32_t next_row =
                (start & ~0xffff) + BLOCK_HEIGHT * DOWN_BLOCK + (first & 0xffff);
            start = (start & 0xffff) > (last & 0xffff) ? next_row : start;
        }
    }
    return (unsigned)(next - (int32_t *)candidates);
}

/* Where in the tile a group may draw. */
typedef struct {
    Rect box;
    RowMask skip_rows;
} Clip;

/* A hit's second and third edges, kept for its Z. */
typedef struct {
    Ints e1, e2;
} HitEdges;

/* Negative in the lanes that are outside the triangle, which is in that lane of the outlines. */
INLINE Ints find_outside(const Outlines *o, size_t lane, unsigned block, HitEdges *edges) {
    const Ints places = places_in(block);
    Ints e[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        e[i] = dot_pairs(places, splat(o->slopes[i][lane]));
    if (edges)
        *edges = (HitEdges){e[1] + o->corner[1][lane], e[2] + o->corner[2][lane]};
    return (e[0] + o->inside[0][lane]) | (e[1] + o->inside[1][lane]) | (e[2] + o->inside[2][lane]);
}

/* Lists the candidates that have pixels inside their triangles. With `rejects`, a pixel is dropped
 * if it is nearer already than all of its triangle. That, and whether there are `clip` and `edges`,
 * are constants. */
INLINE unsigned find_covered(const Tile *tile, const Outlines *o, size_t first,
                             const Candidate *candidates, unsigned count, const Clip *clip,
                             bool rejects, TriangleHit *hits, HitEdges *edges) {
    size_t found = 0;
    for (const Candidate *at = candidates; at < candidates + count; at++) {
        const size_t lane = at->triangle - first;
        const unsigned block = at->block;
        Ints outside = find_outside(o, lane, block, edges ? &edges[found] : NULL);
        if (rejects)
            outside |= o->nearest[lane] - shift_right(tile->depth[block], 1);
        unsigned lanes = sign_bits(outside) ^ ALL_LANES;
        lanes =
            clip ? clip_lanes((Hit){(uint16_t)block, (uint16_t)lanes}, clip->box, clip->skip_rows)
                 : lanes;
        hits[found].at = *at;
        hits[found].lanes = lanes;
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
    for (const TriangleHit *hit = hits; hit < hits + count; hit++, edges++) {
        const Candidate at = hit->at;
        const Ints z = is_level ? splat((int32_t)(uint32_t)t->depth.base[at.triangle])
                                : depth_at(t, at.triangle, edges->e1, edges->e2);
        const Mask covered = mask_of(hit->lanes);
        const unsigned lanes = is_usual
                                   ? raise_depth(tile, at.block, covered, min_words(z, largest))
                                   : meet_depth(tile, how, at.block, covered, z);
        next->at = at;
        next->lanes = lanes;
        next += lanes != 0;
    }
    return (unsigned)(next - hits);
}

/* Both steps at once, for the usual test. Where triangles are mostly seen, rejecting does not pay
 * for a second loop. */
INLINE unsigned cover_seen(Tile *tile, const Triangles *t, const Outlines *o, size_t first,
                           const Candidate *candidates, unsigned count, DepthFormat format,
                           TriangleHit *hits) {
    const Ints largest = splat(largest_depth(format));
    size_t kept = 0;
    for (const Candidate *at = candidates; at < candidates + count; at++) {
        const unsigned n = at->triangle, block = at->block;
        HitEdges edges;
        const Mask covered = ~is_negative(find_outside(o, n - first, block, &edges));
        const unsigned lanes = raise_depth(tile, block, covered,
                                           min_words(depth_at(t, n, edges.e1, edges.e2), largest));
        hits[kept].at = *at;
        hits[kept].lanes = lanes;
        kept += lanes != 0;
    }
    return (unsigned)kept;
}

/* Both of those steps, for a group that has vast triangles. */
static unsigned cover_vast(Tile *tile, const Triangles *t, const Outlines *o, const Group *group,
                           const Candidate *candidates, unsigned count, const Clip *clip,
                           TriangleHit *hits) {
    const EarlyDepth depth = group->program->early_depth;
    unsigned kept = 0;
    for (const Candidate *at = candidates; at < candidates + count; at++) {
        const unsigned n = at->triangle, lane = n - group->first, block = at->block;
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
            outside |= (Ints)(narrow(e[i]) - (float)(o->corner[i][lane] - o->inside[i][lane]));
        }
        unsigned lanes =
            clip_lanes((Hit){(uint16_t)block, (uint16_t)(sign_bits(outside) ^ ALL_LANES)},
                       clip->box, clip->skip_rows);
        lanes = is_depth_met(depth) ? meet_depth(tile, depth, block, mask_of(lanes),
                                                 vast_depth_at(t, n, e[1], e[2]))
                                    : lanes;
        hits[kept] = (TriangleHit){*at, lanes};
        kept += lanes != 0;
    }
    return kept;
}

/* Sets the group up, and lists its fragments that get through the early depth test, in the order
 * of their triangles. Returns how many hits that takes. `hides` is a guess that much will not, and
 * is made anew for the next group. */
static unsigned cover(Tile *tile, Triangles *t, const Group *group, bool *hides,
                      TriangleHit *hits) {
    const DrawState *state = &group->program->state;
    const Clip clip = {box_in_tile(tile, state, tile->area), state->skip_rows};
    Outlines o;
    set_up(t, &o, tile, group, clip.box);
    Candidate candidates[MOST_GROUP_HITS + LANES];
    const unsigned first = group->first, count = list_candidates(&o, first, candidates);
    if (o.has_vast)
        return cover_vast(tile, t, &o, group, candidates, count, &clip, hits);

    const bool is_clipped = state->skip_rows != SKIP_NO_ROWS || clip.box.x0 > 0 ||
                            clip.box.y0 > 0 || state->scissor.x1 < tile->area.x1 ||
                            state->scissor.y1 < tile->area.y1;
    const EarlyDepth depth = group->program->early_depth;
    if (!is_depth_met(depth))
        return is_clipped
                   ? find_covered(tile, &o, first, candidates, count, &clip, false, hits, NULL)
                   : find_covered(tile, &o, first, candidates, count, NULL, false, hits, NULL);
    const bool wants_nearer =
        depth.format <= DEPTH_Z16 && (depth.test == TEST_GEQUAL || depth.test == TEST_GREATER);
    const bool is_usual = wants_nearer && depth.test == TEST_GEQUAL && depth.write;
    /* The test will be made again, so for small triangles a rough one does. */
    if (wants_nearer && !is_clipped && group->program->order == ORDER_LATE && !o.has_large)
        return find_covered(tile, &o, first, candidates, count, NULL, true, hits, NULL);
    unsigned kept = 0;
    if (is_usual && !is_clipped && !*hides) {
        kept = cover_seen(tile, t, &o, first, candidates, count, depth.format, hits);
        *hides = HIDES * kept < count;
        return kept;
    }
    for (const Candidate *at = candidates; at < candidates + count; at += AT_ONCE) {
        const unsigned some = (unsigned)min_int((int)(candidates + count - at), AT_ONCE);
        HitEdges edges[AT_ONCE];
        TriangleHit *next = hits + kept;
        const unsigned found =
            is_clipped     ? find_covered(tile, &o, first, at, some, &clip, false, next, edges)
            : wants_nearer ? find_covered(tile, &o, first, at, some, NULL, true, next, edges)
                           : find_covered(tile, &o, first, at, some, NULL, false, next, edges);
        kept += is_usual ? keep_nearest(tile, t, depth, true, false, next, edges, found)
                         : keep_nearest(tile, t, depth, false, o.is_level, next, edges, found);
    }
    *hides = HIDES * kept < count;
    return kept;
}
