/* Platforms and rails. Objects stretch these by repeating their middle tiles. */
#include "engine/tools/map-maker/tiles/painters.h"

static Ink front_face(int x, int down) {
    return down == 0    ? 'k'
           : down >= 10 ? ink_at("kfg", down - 10)
                        : wall_ink(x, down + 7, UPPER_WALL);
}

/* The top is of the floor's own colour, so that what stands on it does not show a square. */
static Ink top_face(Spot top) {
    const int rim = from_edge(top), along = rim == from_end(top) ? top.x : top.y;
    if (rim < 8)
        return rim > 0 && rim < 5 && along % 8 == 7 && from_side(top) + from_end(top) > 8
                   ? '3'
                   : ink_at("k5554kgg", rim);
    if (rim < 11)
        return ink_at("yxh", rim - 8);
    return taxi_distance(repeating(top, 8, 8)) < 2 ? 'i' : GROUND;
}

Ink dais(Spot s) {
    const int top = s.height - 13;
    return s.y >= top ? front_face(s.x, s.y - top + 1) : top_face(within(s, 0, 0, s.width, top));
}

/* Seven columns: it runs on northwards, and has steps in the middle of its front. */
Ink open_dais(Spot s) {
    const int column = from_side(s) / 8;
    if (column == 3)
        return s.y < 8 ? 'r' : ink_at(s.y < 16 ? "Weeb" : "ddca", s.y % 4);
    if (column == 2 && s.y < 8)
        return ink_at("hhhhkyxr", from_side(s) % 8);
    if (column == 2 && from_side(s) % 8 >= 3)
        return s.y == s.height - 1 ? 'k' : ink_at("k554k", from_side(s) % 8 - 3);
    if (s.y >= 13)
        return front_face(s.x % 8, s.y - 12);
    return ink_at("k5554kgh", s.y < 8 ? from_side(s) : min_int(from_side(s), 12 - s.y));
}

static Ink post(Spot s) {
    return bevel(s, "kzyz", "kxyy");
}

/* A post, a length of bar, and a post. */
Ink rail(Spot s) {
    return from_side(s) < 8 ? post(repeating(s, 8, 8)) : ink_at("hkedbkgh", s.y);
}

Ink thick_rail(Spot s) {
    Spot end = within(s, s.x < 16 ? 0 : s.width - 16, 0, 16, s.height);
    if (from_side(s) < 16)
        return s.y < 13             ? bevel(within(end, 0, 0, 16, 13), "k5443", "k3445")
               : s.y < s.height - 1 ? ink_at("k43333333333322k", end.x)
                                    : 'k';
    if (s.y < 11 || s.y >= s.height - 4)
        return s.y < 11 ? ink_at("hhk555443k1", s.y) : ink_at("4kfg", s.y - s.height + 4);
    return ink_at("ff1442ff", s.x % 8);
}

/* In the order that the object reads them: the wall beneath, two tiles of each end, and between
 * them the bar. */
Ink wall_rail(Spot s) {
    if (s.x < 8)
        return ink_at("kccbbaak", s.y);
    return s.x < 16 || s.x >= 40 ? post(repeating(s, 8, 8)) : ink_at("hkedbkgg", s.y);
}
