/* A group's coverage and early depth test.
 *
 * First each triangle lists the blocks that it may touch, a block to a lane. Then one loop runs
 * over all of the group's, so that no branch depends on a triangle's shape. */
#pragma once

#include "render/soft/kernel/triangles.h"

enum { MOST_GROUP_HITS = LANES * TILE_BLOCKS };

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

/* What a group's fragments meet. Where its members are constants, the loop has no branch. */
typedef struct {
    EarlyDepth depth;
    bool has_vast, is_level, is_clipped;
    Rect clip;
    RowMask skip_rows;
} Meeting;

/* Sets the sign of each lane that a vast triangle misses. */
static void measure_vast(const Triangles *t, const Outlines *o, unsigned first, unsigned lane,
                         unsigned block, Ints *outside, Ints *z) {
    Wide e[3];
    *outside = splat(0);
    for (int i = 0; i < 3; i++) {
        e[i] = vast_edge_at(&t->vast[first + lane][i], places_in(block));
        *outside |= (Ints)(narrow(e[i]) - (float)o->least[i][lane]);
    }
    *z = vast_depth_at(t, first + lane, e[1], e[2]);
}

INLINE unsigned test_candidates(Tile *tile, const Triangles *t, const Outlines *o, unsigned first,
                                const int32_t *candidates, unsigned count, const Meeting m,
                                TriangleHit *hits) {
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        const unsigned word = (unsigned)candidates[i], lane = word & 15, n = first + lane;
        const unsigned block = block_at((int)(word >> 4 & 0xfff), (int)(word >> 20));
        Ints outside, z = splat(0);
        if (m.has_vast && t->flags[n] & IS_VAST) {
            Ints vast[2];
            measure_vast(t, o, first, lane, block, &vast[0], &vast[1]);
            outside = vast[0], z = vast[1];
        } else {
            const Ints places = ((lane_x | lane_y << 16) << 4) + (int32_t)(word - lane);
            const Ints e1 = edge_at(&t->edges[1], n, places), e2 = edge_at(&t->edges[2], n, places);
            outside = (edge_at(&t->edges[0], n, places) - o->least[0][lane]) |
                      (e1 - o->least[1][lane]) | (e2 - o->least[2][lane]);
            if (is_depth_met(m.depth))
                z = m.is_level ? splat((int32_t)(uint32_t)t->depth.base[n])
                               : depth_at(t, n, e1, e2);
        }
        Mask covered = is_less(splat(-1), outside);
        if (m.is_clipped)
            covered &= mask_of(clip_lanes((Hit){(uint16_t)block, ALL_LANES}, m.clip, m.skip_rows));
        const unsigned lanes = is_depth_met(m.depth) ? meet_depth(tile, m.depth, block, covered, z)
                                                     : mask_bits(covered);
        hits[kept] = (TriangleHit){{(uint16_t)block, (uint16_t)lanes}, n};
        kept += lanes != 0;
    }
    return kept;
}

/* Sets the group up, and lists its fragments that get through the early depth test, in the order
 * of their triangles. Returns how many hits that takes. */
static unsigned cover(Tile *tile, Triangles *t, const Group *group, TriangleHit *hits) {
    const DrawState *state = &group->program->state;
    const Rect clip = box_in_tile(tile, state, tile->area);
    Outlines o;
    set_up(t, &o, tile, group, clip);
    int32_t candidates[MOST_GROUP_HITS + LANES];
    const unsigned count = list_candidates(&o, candidates);

    const bool is_clipped = state->skip_rows != SKIP_NO_ROWS || clip.x0 > 0 || clip.y0 > 0 ||
                            state->scissor.x1 < tile->area.x1 || state->scissor.y1 < tile->area.y1;
    const EarlyDepth depth = group->program->early_depth, usual = {DEPTH_Z32, TEST_GEQUAL, true};
    const bool is_simple = !is_clipped && !o.has_vast;
    if (is_simple && !is_depth_met(depth))
        return test_candidates(tile, t, &o, group->first, candidates, count,
                               (Meeting){.depth.test = TEST_ALWAYS}, hits);
    if (is_simple && depth.format == usual.format && depth.test == usual.test && depth.write)
        return test_candidates(tile, t, &o, group->first, candidates, count, (Meeting){usual},
                               hits);
    return test_candidates(
        tile, t, &o, group->first, candidates, count,
        (Meeting){depth, o.has_vast, o.is_level, is_clipped, clip, state->skip_rows}, hits);
}
