/* Where a read's texels are. Unused lanes read word 0, as a dump's texture may be held only where a
 * draw can reach. */
#pragma once

#include "render/soft/kernel/batch.h"

/* One axis of the level that each lane reads. */
typedef struct {
    Wrap wrap;
    bool is_power_of_two;
    Ints size, level;
} Axis;

typedef struct {
    Axis x, y;
    Ints origin, pitch;
    int32_t end; /* of the texture; an image has zeros there */
    bool has_regions;
} Level;

/* How a texture wraps. The two usual ways get loops of their own, in which this is a constant. */
typedef struct {
    Wrap wrap[2];
    bool is_power_of_two[2];
} Wrapping;

static const Wrapping repeating = {{{WRAP_REPEAT}, {WRAP_REPEAT}}, {true, true}},
                      clamping = {{{WRAP_CLAMP}, {WRAP_CLAMP}}};

INLINE Wrapping wrapping_of(const Wrap wrap[2], const HostTexture *image) {
    return (Wrapping){
        {wrap[0], wrap[1]},
        {(image->width & (image->width - 1)) == 0, (image->height & (image->height - 1)) == 0}};
}

INLINE bool is_like(Wrapping how, Wrapping usual) {
    return how.wrap[0].mode == usual.wrap[0].mode && how.wrap[1].mode == usual.wrap[1].mode &&
           (!usual.is_power_of_two[0] || (how.is_power_of_two[0] && how.is_power_of_two[1]));
}

INLINE Axis axis_at(Wrapping how, int axis, int side, Ints level) {
    return (Axis){how.wrap[axis], how.is_power_of_two[axis],
                  max_ints(splat(side) >> level, splat(1)), level};
}

INLINE Level level_at(Wrapping how, const HostTexture *image, Ints level) {
    return (Level){axis_at(how, 0, image->width, level),
                   axis_at(how, 1, image->height, level),
                   look_up_8(image->rows.origins, level),
                   max_ints(splat(image->rows.pitch) >> level, splat(image->rows.least_pitch)),
                   image->rows.end,
                   how.wrap[0].mode >= WRAP_REGION_CLAMP || how.wrap[1].mode >= WRAP_REGION_CLAMP};
}

/* |i| is at most 2^20 + 1, so the float quotient never rounds across a whole number. */
INLINE Ints modulo(Ints i, Ints size, bool is_power_of_two) {
    return is_power_of_two ? i & (size - 1)
                           : i - size * floor_floats(to_floats(i) / to_floats(size));
}

INLINE Ints wrap_indices(const Axis *axis, Ints i) {
    if (axis->wrap.mode == WRAP_REPEAT)
        return modulo(i, axis->size, axis->is_power_of_two);
    if (axis->wrap.mode == WRAP_CLAMP)
        return min_ints(max_ints(i, splat(0)), axis->size - 1);
    if (axis->wrap.mode == WRAP_MIRROR) {
        i = modulo(i, 2 * axis->size, axis->is_power_of_two);
        return min_ints(i, 2 * axis->size - 1 - i);
    }
    Ints low = splat(axis->wrap.low) >> axis->level, high = splat(axis->wrap.high) >> axis->level;
    return axis->wrap.mode == WRAP_REGION_CLAMP ? min_ints(max_ints(i, low), high)
                                                : (i & low) | high;
}

INLINE Ints address(const Level *level, Ints i, Ints j, Mask used) {
    /* Sides fit 16 bits, and so do i and j unless a region has put them outside. */
    Ints at = level->origin + dot_pairs(j, level->pitch) + i;
    if (level->has_regions)
        at = choose(is_less(i, level->x.size) & is_less(j, level->y.size), at, splat(level->end));
    return choose(used, at, splat(0));
}

/* The 2 x 2 texels round each of a slot's fragments. */
typedef struct {
    Ints left[2], right[2]; /* addresses in the top and the bottom row */
    Ints across, down;      /* weights, in sixteenths */
    unsigned parted;        /* lanes whose right texels do not follow their left ones */
} Footprint;

/* Past an edge, a read is one at the edge's texels, with no weight on those beyond. */
INLINE void locate_clamped(Footprint *p, const Level *level, Ints u, Ints v, Mask used) {
    u = min_ints(max_ints(u, splat(0)), (level->x.size - 1) << 4);
    v = min_ints(max_ints(v, splat(0)), (level->y.size - 1) << 4);
    const Ints top = address(level, u >> 4, v >> 4, used), down = v & 15;
    p->across = u & 15;
    p->down = down;
    p->left[0] = top;
    p->left[1] = choose(used & is_negative(-down), top + level->pitch, top);
}

/* u and v are in 1/16 texel of the level. Returns the lanes that are parted. */
INLINE unsigned locate(Footprint *p, const Level *level, Ints u, Ints v, Mask used) {
    u -= 8;
    v -= 8;
    if (level->x.wrap.mode == WRAP_CLAMP && level->y.wrap.mode == WRAP_CLAMP) {
        locate_clamped(p, level, u, v, used);
        return 0;
    }
    Ints i = wrap_indices(&level->x, u >> 4), next_i = wrap_indices(&level->x, (u >> 4) + 1);
    Ints j = wrap_indices(&level->y, v >> 4), next_j = wrap_indices(&level->y, (v >> 4) + 1);
    Ints across = choose(is_equal(i, next_i), splat(0), u & 15);
    p->across = across;
    p->down = v & 15;
    p->left[0] = address(level, i, j, used);
    p->left[1] = address(level, i, next_j, used);
    Ints gap = next_i - i - 1;
    if (level->has_regions)
        gap = choose(is_less(next_i, level->x.size), gap, splat(1));
    p->parted = mask_bits(used & ~is_equal(min_words(gap, across), splat(0)));
    if (p->parted) {
        p->right[0] = address(level, next_i, j, used);
        p->right[1] = address(level, next_i, next_j, used);
    }
    return p->parted;
}
