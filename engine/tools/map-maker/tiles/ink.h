/* The tile set is painted a pixel at a time, in a few inks that each have a letter.
 *
 *   k outline   W white      C D ceiling    1-5 wall     a-e grey    f-j floor    l-n wood
 *   p-s red     t-w water    x-z gold       o flame      G H moss    a space is transparent
 *
 * Each ramp runs from dark to light, so adding to a letter lightens it. */
#pragma once

#include "render/support/integer.h"

#include <stdbool.h>
#include <stdlib.h>

typedef int Ink;

/* A word replaces all of its cell, so whatever stands on a floor brings this with it. */
enum { GROUND = 'h', CLEAR = ' ' };

/* 0xAABBGGRR. */
uint32_t ink_color(Ink ink);

/* A pixel of a piece, as if the piece belonged to a north wall. */
typedef struct {
    int x, y, width, height;
    int variant;
    const char *sprite;
} Spot;

typedef Ink Painter(Spot s);

/* The named picture of sprites.txt, centred in the piece. Its dots, and all round it, are `under`.
 */
Ink sprite_over(const char *name, Spot s, Ink under);

/* The same pixel, within a rectangle of the piece. */
static inline Spot within(Spot s, int x, int y, int width, int height) {
    return (Spot){s.x - x, s.y - y, width, height, s.variant, s.sprite};
}

/* Pixels from the nearer side, from the nearer of top and bottom, and from any edge. Negative
 * outside. */
static inline int from_side(Spot s) {
    return min_int(s.x, s.width - 1 - s.x);
}

static inline int from_end(Spot s) {
    return min_int(s.y, s.height - 1 - s.y);
}

static inline int from_edge(Spot s) {
    return min_int(from_side(s), from_end(s));
}

/* Whether the nearest edge is the top or the left, which the light strikes. */
static inline bool is_lit(Spot s) {
    return min_int(s.x, s.y) <= min_int(s.width - 1 - s.x, s.height - 1 - s.y);
}

/* 0 at the centre, and 100 on the ellipse that fills the piece. It grows with the square. */
static inline int roundness(Spot s) {
    int across = 2 * s.x + 1 - s.width, down = 2 * s.y + 1 - s.height;
    return 100 * across * across / (s.width * s.width) + 100 * down * down / (s.height * s.height);
}

/* Steps from the centre, for diamonds. */
static inline int taxi_distance(Spot s) {
    return (abs(2 * s.x + 1 - s.width) + abs(2 * s.y + 1 - s.height)) / 2;
}

/* The place in a pattern that repeats. */
static inline Spot repeating(Spot s, int width, int height) {
    return (Spot){
        floor_mod(s.x, width), floor_mod(s.y, height), width, height, s.variant, s.sprite};
}

/* One of a row of inks; the first and last go on for ever. */
Ink ink_at(const char *inks, int index);

/* Rings from the edge inwards, one row of inks for the lit sides and one for the others. */
static inline Ink bevel(Spot s, const char *lit, const char *shaded) {
    return ink_at(is_lit(s) ? lit : shaded, from_edge(s));
}
