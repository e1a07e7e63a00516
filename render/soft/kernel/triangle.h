/* A triangle's coverage and early depth test, as lists of hits. Z rounds exactly as it does in
 * reference/coverage.c. */
#pragma once

#include "render/soft/kernel/tile.h"

#include <stdlib.h>

/* An edge function: its value at the tile's corner, and its slopes for each 1/16 pixel. */
typedef struct {
    int64_t corner;
    int32_t dx, dy;
} Edge;

typedef struct {
    const Vertex *v[3]; /* ordered so that the area is positive */
    const Program *program;
    Edge edges[3]; /* edges[i] is the weight of vertex i, times the area */
    int64_t area;
    uint32_t flat_color, tag;
    /* Too large for 32-bit lanes. That takes four million pixels, or a side of half a million. */
    bool is_vast;
} Triangle;

INLINE Edge edge_in_tile(const Tile *tile, const Vertex *a, const Vertex *b) {
    return (Edge){edge_function(a, b, 16 * tile->area.x0, 16 * tile->area.y0), a->y - b->y,
                  b->x - a->x};
}

/* False if it has no area. */
INLINE bool triangle_set_up(Triangle *t, const Tile *tile, const Vertex *a, const Vertex *b,
                            const Vertex *c) {
    int64_t area = edge_function(a, b, c->x, c->y);
    t->flat_color = c->color;
    t->v[0] = a;
    t->v[1 + (area < 0)] = b;
    t->v[2 - (area < 0)] = c;
    t->area = llabs(area);
    t->edges[0] = edge_in_tile(tile, t->v[1], t->v[2]);
    t->edges[1] = edge_in_tile(tile, t->v[2], t->v[0]);
    t->edges[2] = edge_in_tile(tile, t->v[0], t->v[1]);
    int sides = abs(b->x - a->x) | abs(b->y - a->y) | abs(c->x - a->x) | abs(c->y - a->y);
    t->is_vast = (t->area > INT32_MAX) | (sides >= 1 << 22);
    return area != 0;
}

/* Exact, since it is below 2^53. */
INLINE double edge_at_lane(const Edge *edge, unsigned block, int lane) {
    return (double)edge->corner + 16.0 * edge->dx * (block_x(block) + lane % BLOCK_WIDTH) +
           16.0 * edge->dy * (block_y(block) + lane / BLOCK_WIDTH); /* NOLINT(*-integer-division) */
}

/* The least value of edge i at a pixel that the triangle covers. */
INLINE int edge_threshold(const Triangle *t, int i) {
    return !is_top_left(t->v[(i + 1) % 3], t->v[(i + 2) % 3]);
}

static unsigned cover_vast(const Triangle *t, Rect box, Hit *hits) {
    unsigned count = 0;
    for (int y = box.y0 & -BLOCK_HEIGHT; y < box.y1; y += BLOCK_HEIGHT) {
        for (int x = box.x0 & -BLOCK_WIDTH; x < box.x1; x += BLOCK_WIDTH) {
            unsigned block = block_at(x, y), lanes = ALL_LANES;
            for (int i = 0; i < 3; i++) {
                int threshold = edge_threshold(t, i);
                for (int lane = 0; lane < LANES; lane++)
                    lanes &=
                        ~((unsigned)(edge_at_lane(&t->edges[i], block, lane) < threshold) << lane);
            }
            hits[count] = (Hit){(uint16_t)block, (uint16_t)lanes};
            count += lanes != 0;
        }
    }
    return count;
}

/* Lists the blocks of `box` that the triangle covers, and returns how many. */
INLINE unsigned cover(const Triangle *t, Rect box, Hit *hits) {
    if (t->is_vast)
        return cover_vast(t, box, hits);
    /* Divided by 16, an edge moves less than 2^30 across a tile, so clamping keeps its sign. */
    const int64_t far = 1 << 30;
    int left = box.x0 & -BLOCK_WIDTH, top = box.y0 & -BLOCK_HEIGHT;
    Ints row[3], across[3], down[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Edge *edge = &t->edges[i];
        int64_t corner = (edge->corner - edge_threshold(t, i)) >> 4;
        corner = corner > far ? far : corner;
        corner = corner < -far ? -far : corner;
        row[i] = (lane_x + left) * edge->dx + (lane_y + top) * edge->dy + (int32_t)corner;
        across[i] = splat(edge->dx) * BLOCK_WIDTH;
        down[i] = splat(edge->dy) * BLOCK_HEIGHT;
    }
    unsigned count = 0;
    for (int y = top; y < box.y1; y += BLOCK_HEIGHT) {
        Ints e0 = row[0], e1 = row[1], e2 = row[2];
        unsigned last = block_at(box.x1 - 1, y);
        for (unsigned block = block_at(left, y); block <= last; block++) {
            unsigned lanes = sign_bits(e0 | e1 | e2) ^ ALL_LANES;
            hits[count] = (Hit){(uint16_t)block, (uint16_t)lanes};
            count += lanes != 0;
            e0 += across[0], e1 += across[1], e2 += across[2];
        }
        row[0] += down[0], row[1] += down[1], row[2] += down[2];
    }
    return count;
}

/* An edge function over the tile's first block. It wraps, but is true inside the triangle. */
typedef struct {
    Ints first;
    int32_t dx, dy; /* for each pixel */
} EdgeLanes;

INLINE EdgeLanes edge_lanes(const Edge *edge) {
    int32_t dx = 16 * edge->dx, dy = 16 * edge->dy;
    return (EdgeLanes){lane_x * dx + lane_y * dy + (int32_t)edge->corner, dx, dy};
}

INLINE Ints edge_at(const EdgeLanes *edge, unsigned block) {
    return edge->first + (block_x(block) * edge->dx + block_y(block) * edge->dy);
}

typedef struct {
    double base, by_1, by_2;
} DepthPlane;

INLINE DepthPlane depth_plane(const Triangle *t) {
    double scale = fine_reciprocal(t->area), z = t->v[0]->z;
    return (DepthPlane){z + Z_BIAS, (t->v[1]->z - z) * scale, (t->v[2]->z - z) * scale};
}

INLINE Ints depth_at(const DepthPlane *plane, Ints e1, Ints e2) {
    return truncate_doubles(
        plane->base + low_doubles(e1) * plane->by_1 + low_doubles(e2) * plane->by_2,
        plane->base + high_doubles(e1) * plane->by_1 + high_doubles(e2) * plane->by_2);
}

/* A block of a vast triangle: the two edge functions as floats, and Z. */
typedef struct {
    Floats e1, e2;
    Ints z;
} VastBlock;

static void measure_vast(const Triangle *t, unsigned block, VastBlock *out) {
    DepthPlane plane = depth_plane(t);
    Doubles z[2];
    for (int lane = 0; lane < LANES; lane++) {
        double e1 = edge_at_lane(&t->edges[1], block, lane);
        double e2 = edge_at_lane(&t->edges[2], block, lane);
        out->e1[lane] = (float)e1;
        out->e2[lane] = (float)e2;
        z[lane / (LANES / 2)][lane % (LANES / 2)] = plane.base + e1 * plane.by_1 + e2 * plane.by_2;
    }
    out->z = truncate_doubles(z[0], z[1]);
}

/* Keeps the hits that get through the early depth test, and returns how many. */
INLINE unsigned test_depth(Tile *tile, const Triangle *t, Hit *hits, unsigned count) {
    const Program program = *t->program;
    const EdgeLanes e1 = edge_lanes(&t->edges[1]), e2 = edge_lanes(&t->edges[2]);
    const DepthPlane plane = depth_plane(t);
    const bool is_level = (t->v[0]->z == t->v[1]->z) & (t->v[0]->z == t->v[2]->z);
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        Hit hit = hits[i];
        Ints z;
        if (is_level) {
            z = splat((int32_t)t->v[0]->z);
        } else if (t->is_vast) {
            VastBlock vast;
            measure_vast(t, hit.block, &vast);
            z = vast.z;
        } else {
            z = depth_at(&plane, edge_at(&e1, hit.block), edge_at(&e2, hit.block));
        }
        hit.lanes = (uint16_t)early_depth(tile, &program, hit, z);
        hits[kept] = hit;
        kept += hit.lanes != 0;
    }
    return kept;
}
