/* Walls, and what hangs on them. */
#include "engine/tools/map-maker/tiles/painters.h"

enum { CAP = 7 };

Ink ceiling(Spot s) {
    s = repeating(s, 8, 8);
    return taxi_distance(s) == 4 ? 'D' : 'C';
}

/* Three courses, darker towards the floor. `dark` is the first ink of a ramp of five. */
static Ink brick_ink(int along, int down, Ink dark) {
    const int course = down < 6 ? 0 : down < 11 ? 1 : 2;
    const int y = down - (course ? 5 * course + 1 : 0), height = course ? 5 : 6;
    const int x = floor_mod(along + (course % 2 ? 4 : 12), 16);
    if (x == 0 || y == height - 1)
        return dark + (course == 0 && y > 0 && y < height - 1);
    if (down == 0)
        return dark + 1;
    bool is_edge = y == (course == 0) || x == 1, is_worn = (x * 5 + y * 3 + course * 4) % 11 == 0;
    if (course == 2)
        return dark + (is_edge && x < 12 ? 2 : 1);
    return dark + (is_edge && x < 13 - 5 * course ? 3 : is_worn || x == 15 ? 1 : 2);
}

Ink wall_ink(int along, int depth, int variant) {
    const bool is_lower = variant & LOWER_WALL;
    const int joint = floor_mod(along + 4, 16);
    if (depth < 0)
        return is_lower ? GROUND : 'C';
    if (depth < CAP && joint == 0 && depth > 0 && depth < 5)
        return is_lower ? 'c' : '3';
    if (depth < CAP)
        return ink_at(is_lower ? "keeddck" : "k45554k", depth);
    if (depth < WALL_FACE - 1)
        return brick_ink(along, depth - CAP, is_lower ? 'a' : '1');
    if (depth == WALL_FACE + 2 && along % 2)
        return 'f';
    return ink_at("kffgggggh", depth - (WALL_FACE - 1));
}

Ink wall(Spot s) {
    return wall_ink(s.x, s.y, s.variant);
}

/* The line where two faces meet is dark in an inner corner, and catches the light on an outer. */
static Ink corner(Spot s, bool is_north, int seam) {
    int depth = is_north ? s.y : s.x;
    if (s.x == s.y && depth >= CAP && depth < WALL_FACE - 1)
        return (s.variant & LOWER_WALL ? 'a' : '1') + seam;
    return wall_ink(is_north ? s.x : s.y, depth, s.variant);
}

Ink inner_corner(Spot s) {
    if (s.x < 10 && s.y < 10)
        return s.variant & LOWER_WALL ? bevel(within(s, 0, 0, 10, 10), "kedce", "kcdec")
                                      : bevel(within(s, 0, 0, 10, 10), "k5435", "k3453");
    return corner(s, s.y < s.x, 0);
}

Ink outer_corner(Spot s) {
    return corner(s, s.y > s.x, 3);
}

/* One column, which is drawn again a tile further right and a tile higher. */
Ink diagonal_wall(Spot s) {
    int depth = s.x + s.y - 7;
    bool is_brick = depth >= CAP && depth < WALL_FACE - 1;
    return wall_ink(is_brick ? floor_mod(s.x - depth / 2, 8) + (depth < 13 || depth > 17 ? 4 : 12)
                             : s.x + 1,
                    depth, s.variant);
}

/* Where a straight wall turns into a diagonal one. */
Ink wall_bend(Spot s) {
    return wall_ink(s.x, s.y - max_int(s.x - 15, 0), s.variant);
}

Ink buttress(Spot s) {
    Spot shaft = within(s, 2, 0, 12, 28);
    if (from_edge(shaft) < 0)
        return s.x >= 14 && s.y >= CAP && s.y < WALL_FACE ? '1' : wall(s);
    if (s.y < 9 || s.y >= 22)
        return bevel(within(s, 2, s.y < 9 ? 0 : 22, 12, s.y < 9 ? 9 : 6), "ked", "kbd");
    return ink_at("kcedcdcdcbak", shaft.x);
}

Ink corbel(Spot s) {
    Spot stone = within(s, 2 + s.y / 4, 0, 12 - s.y / 4 * 2, 14);
    return from_edge(stone) < 0 ? wall_ink(s.x, s.y + 8, s.variant) : bevel(stone, "k54", "k24");
}

static Ink pit_ink(int along, int depth) {
    bool is_joint = floor_mod(along + depth / 5 * 4, 8) == 0 || depth % 5 == 4;
    return depth >= 12 && (along + depth) % 2 ? 'k'
                                              : ink_at(is_joint ? "aaak" : "cbak", (depth + 3) / 5);
}

Ink pit_wall(Spot s) {
    return pit_ink(s.x, s.y);
}

Ink pit_inner_corner(Spot s) {
    return pit_ink(max_int(s.x, s.y), min_int(s.x, s.y));
}

Ink pit_outer_corner(Spot s) {
    return pit_ink(min_int(s.x, s.y), max_int(s.x, s.y));
}

Ink sliding_wall(Spot s) {
    return wall_ink(s.x, min_int(s.y, from_side(s)), s.variant);
}

Ink on_wall(Spot s) {
    return sprite_over(s.sprite, within(s, 0, 8, s.width, 16), wall(s));
}

/* For a piece two tiles deep, which is placed below the cap. */
Ink on_wall_face(Spot s) {
    return sprite_over(s.sprite, s, wall_ink(s.x, s.y + 8, s.variant));
}

Ink curtain(Spot s) {
    const int fold = s.x % 8, hem = 26 + (fold > 1 && fold < 6);
    if (s.y < 6 || s.y > hem)
        return wall(s);
    if (s.y < 9)
        return ink_at("zxk", s.y - 6);
    return s.y == hem ? 'k' : s.y == hem - 2 ? 'y' : ink_at("pqrsrrqq", fold);
}

Ink banner(Spot s) {
    Spot cloth = within(s, s.width / 2 - 9, 6, 18, s.height - 7);
    int tip = cloth.height - 1 - cloth.y - (8 - from_side(cloth)) / 3;
    if (from_side(cloth) >= -2 && (cloth.y == 0 || cloth.y == -1))
        return cloth.y ? 'z' : 'x';
    if (from_edge(cloth) < 0 || tip < 0)
        return wall(s);
    int rim = min_int(from_side(cloth), tip);
    return rim < 2 ? ink_at("ky", rim)
                   : sprite_over("star", within(cloth, 0, 1, 18, 13), cloth.y == 1 ? 't' : 'u');
}

Ink window(Spot s) {
    Spot pane = within(s, s.width / 2 - 8, 7, 16, 15);
    int rim = min_int(from_edge(pane), from_side(pane) + pane.y - 3);
    if (rim < 2)
        return rim < 0 ? wall(s) : ink_at("kd", rim);
    return from_side(pane) == 7 || pane.y == 7 ? 'a' : pane.y < 7 ? 'w' : 'v';
}

Ink wall_hole(Spot s) {
    int round = roundness(within(repeating(s, 16, s.height), 2, 9, 12, 12));
    return round > 100 ? wall(s) : round > 75 ? 'a' : round > 40 ? s.y < 15 ? 'd' : 'c' : 'k';
}

Ink waterfall(Spot s) {
    static const int drops[8] = {0, 5, 2, 7, 3, 6, 1, 4};
    if (from_side(s) < 2)
        return ink_at("kw", from_side(s));
    if (s.y >= s.height - 3 - drops[s.x % 8] / 3)
        return (s.x + s.y) % 2 ? 'W' : 'w';
    return ink_at("uuvvvvww", (s.y + drops[s.x % 8]) % 8);
}

/* It runs if it reaches past the wall. */
Ink spout(Spot s) {
    Spot stream = within(s, 10, 16, 12, s.height - 16);
    if (s.height > WALL_FACE && from_edge(stream) >= 0)
        return waterfall(stream);
    int round = roundness(within(s, 6, 5, 20, 18));
    return round > 100 ? wall(s) : round > 82 ? 'k' : round > 60 ? 'd' : round > 35 ? 'c' : 'k';
}

/* The variant is whether it is open. */
Ink flood_gate(Spot s) {
    Spot gate = within(s, 8, 8, s.width - 16, s.height - 8);
    if (from_edge(gate) < 0)
        return bevel(from_side(s) < 8 ? repeating(s, 8, s.height) : within(s, 0, 0, s.width, 8),
                     "ked", "kbd");
    if (s.variant)
        return waterfall(gate);
    return gate.y % 8 == 3 && s.x % 8 == 3    ? 'e'
           : gate.y % 8 < 5 && gate.y % 8 > 1 ? 'b'
                                              : ink_at("lnmmmmmm", s.x % 8);
}
