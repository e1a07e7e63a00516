/* Floors, and what lies flat on them. A floor repeats every 32 x 16 pixels. */
#include "engine/tools/map-maker/tiles/painters.h"

static bool is_speck(Spot s, int one_in) {
    return (s.x * s.x * 7 + s.y * s.y * 13 + s.x * s.y * 3 + s.x * 5 + s.y) % one_in == 0;
}

/* A stone with a joint below it and to its right. */
static Ink paving(Spot stone, Ink face, Ink joint) {
    if (stone.x == stone.width - 1 || stone.y == stone.height - 1)
        return joint;
    return (stone.y == 0 && stone.x < stone.width - 3) ||
                   (stone.x == 0 && stone.y < stone.height - 3)
               ? face + 1
               : face;
}

static Ink bricks(Spot s) {
    return paving(repeating(within(s, s.y / 8 % 2 * 8, 0, 0, 0), 16, 8), 'h', 'g');
}

static Ink flagstones(Spot s) {
    Spot stone = repeating(s, 16, 16);
    if (from_edge(stone) > 1 && is_speck(s, 37))
        return s.x % 2 ? 'g' : 'i';
    return from_side(stone) + from_end(stone) == 0 ? 'g' : paving(stone, 'h', 'g');
}

static Ink ripples(Spot s, const char *inks) {
    static const int swell[16] = {0, 0, 0, 1, 1, 2, 2, 2, 2, 2, 1, 1, 0, 0, 0, 0};
    const int x = floor_mod(s.x + s.y / 8 * 8, 16), y = floor_mod(s.y, 8) - swell[x];
    return ink_at(inks, y == 2                      ? x > 4 && x < 9    ? 3
                                                      : x > 1 && x < 13 ? 2
                                                                        : 1
                        : y == 3 && x > 3 && x < 12 ? 0
                                                    : 1);
}

/* Plates of crust round a few points, with a glowing vein wherever two are equally near. */
static Ink lava(Spot s) {
    static const int points[][2] = {{3, 3}, {14, 6}, {25, 1}, {7, 12}, {20, 13}, {28, 9}};
    int nearest = INT32_MAX, next = INT32_MAX;
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        int dx = floor_mod(s.x - points[i][0] + 16, 32) - 16;
        int dy = floor_mod(s.y - points[i][1] + 8, 16) - 8;
        next = min_int(next, max_int(nearest, dx * dx + dy * dy));
        nearest = min_int(nearest, dx * dx + dy * dy);
    }
    return ink_at("yoorrqqqqqp", (next - nearest) / 6);
}

static Ink stone_floor(Floor floor, Spot s) {
    const Spot large = repeating(s, 16, 16), small = repeating(s, 8, 8);
    switch (floor) {
    case FLOOR_BRICKS:
        return bricks(s);
    case FLOOR_CHECKS:
        return paving(small, (s.x / 8 + s.y / 8) % 2 ? 'h' : 'i', 'g');
    case FLOOR_DIAMONDS:
        return ink_at("jjihhhhgihhhhgg", taxi_distance(large));
    case FLOOR_COBBLES: {
        Spot cobble = repeating(within(s, s.y / 8 % 2 * 4, 0, 0, 0), 8, 8);
        return roundness(cobble) > 95 ? 'f' : bevel(cobble, "gih", "ggh");
    }
    case FLOOR_MOSSY: {
        int tuft = min_int(roundness(within(s, 9, 10, 12, 6)), roundness(within(s, 23, 2, 6, 4)));
        return tuft < 100 && (tuft < 45 || (s.x + s.y) % 2) ? 'G' : bricks(s);
    }
    case FLOOR_MARBLE:
        return taxi_distance(large) < 3 ? 'b' : paving(large, s.x / 16 % 2 ? 'c' : 'd', 'b');
    default:
        return flagstones(s);
    }
}

Ink floor_ink(Floor floor, Spot s) {
    s = repeating(s, 32, 16);
    const Spot small = repeating(s, 8, 8);
    switch (floor) {
    case FLOOR_PLANKS:
        return s.y % 4 == 3 || (s.x + s.y / 4 * 12) % 32 == 0 ? 'l'
               : s.y % 4 == 0 && s.x % 16 > 4                 ? 'n'
                                                              : 'm';
    case FLOOR_PLAIN:
        return is_speck(repeating(s, 16, 16), 29) ? 'i' : GROUND;
    case FLOOR_EARTH:
        return is_speck(s, 13) ? '3' : is_speck(s, 11) ? '1' : '2';
    case FLOOR_GRATE:
        return bevel(small, "dck", "bak");
    case FLOOR_ICE:
        return (s.x + s.y) % 16 < 2 ? 'W' : s.x % 16 == 15 || s.y == 15 ? 'v' : 'w';
    case FLOOR_LAVA:
        return lava(s);
    case FLOOR_WATER:
        return ripples(s, "tuvw");
    case FLOOR_SHALLOWS:
        return ripples(s, "uvwW");
    case FLOOR_SLIME:
        return ripples(s, "fGHz");
    case FLOOR_SPIKES:
        return small.y == 7                         ? 'f'
               : 3 - from_side(small) > small.y / 2 ? 'g'
               : small.x < 4                        ? 'e'
                                                    : 'b';
    case FLOOR_BELT:
        return s.x % 16 == 0 ? 'k'
                             : ink_at("ycbbbbaa", (s.y + from_side(repeating(s, 16, 16))) % 8);
    case FLOOR_CLEAR:
        return CLEAR;
    default:
        return stone_floor(floor, s);
    }
}

Ink flooring(Spot s) {
    return floor_ink((Floor)s.variant, s);
}

Ink cracked_floor(Spot s) {
    Ink crack = sprite_over("crack", repeating(s, 16, 16), '.');
    return crack == 'k' ? 'f' : crack == '4' ? 'j' : flagstones(repeating(s, 16, 16));
}

/* It has no border of its own, so that pieces join either way. */
Ink carpet(Spot s) {
    return ink_at("yyxrrrrqrrrrrqs", taxi_distance(repeating(s, 16, 16)));
}

Ink carpet_trim(Spot s) {
    return from_edge(s) == 0 ? is_lit(s) ? 'y' : 'x' : ink_at("zzyqqqq", taxi_distance(s));
}

/* Three tiles each way: the corners, edges and middle of a hole in the floor. */
Ink basin(Spot s) {
    const int rim = from_edge(s), along = rim == from_end(s) ? s.x : s.y;
    if (rim < 4)
        return along % 8 == 7 && rim > 0 && rim < 3 ? 'c' : ink_at("fedk", rim);
    if (s.y < 8)
        return ink_at(s.x % 8 == 3 ? "aaak" : "bbak", s.y - 4);
    if (s.variant == FLOOR_CLEAR)
        return rim == 4 ? 'a' : 'k';
    return rim == 4 ? 'w' : s.variant == FLOOR_WATER ? 'u' : 'v';
}

Ink ledge(Spot s) {
    return ink_at("hhfeddck", s.y);
}

/* The variant has a bit for each arm: north, south, west, east. */
Ink track(Spot s) {
    bool is_down = from_side(s) >= 2 && (s.variant & (s.y < 4 ? 1 : 2) || from_end(s) >= 2);
    bool is_across = from_end(s) >= 2 && (s.variant & (s.x < 4 ? 4 : 8) || from_side(s) >= 2);
    return !is_down && !is_across                                              ? 'k'
           : (is_down && from_side(s) == 3) || (is_across && from_end(s) == 3) ? 'y'
                                                                               : 'x';
}

Ink light_pool(Spot s) {
    int round = roundness(s);
    return round < 45 ? 'j' : round < 70 ? (s.x + s.y) % 2 ? 'j' : 'i' : round < 100 ? 'i' : GROUND;
}

/* A mask for the lower map: clear where the lamp shines. */
Ink lamp_cone(Spot s) {
    return roundness(s) < 80 ? CLEAR : 'k';
}
