/* Doors and stairs. A doorway's variant is its Leaf, added to that of its wall. */
#include "engine/tools/map-maker/tiles/painters.h"

static Ink planks(Spot s) {
    if (s.y == 5 || s.y == 13)
        return s.x % 4 == 2 ? 'e' : 'b';
    return s.y == 6 || s.y == 14 ? 'l' : ink_at("lnmm", s.x % 4);
}

static Ink leaf_ink(Leaf leaf, Spot s) {
    switch (leaf) {
    case LEAF_WOOD:
        return from_side(s) == 7 ? 'k' : planks(s);
    case LEAF_LOCKED:
        return sprite_over("keyhole", s, planks(s));
    case LEAF_GREAT:
        return sprite_over("keyhole", s, from_edge(s) == 1 ? 'y' : from_side(s) == 7 ? 'p' : 'r');
    case LEAF_BARS:
        return s.y % 7 == 4 ? 'd' : s.y % 7 == 5 ? 'b' : ink_at("kebk", s.x % 4);
    case LEAF_STAIRS_UP:
        return ink_at(s.y < 8 ? "Wedb" : "edca", s.y % 4);
    case LEAF_STAIRS_DOWN:
        return ink_at("kkkkaakkbbakccbadc", s.y);
    default:
        return s.y < 11 ? 'k' : s.y < 14 ? (s.x + s.y) % 2 ? 'k' : 'f' : s.y < 16 ? 'f' : 'g';
    }
}

static Ink broken_wall(Spot s) {
    int round = roundness(within(s, 5, 8, 22, 32)) + (from_side(s) * 7 + s.y * 13) % 5 * 6;
    return round > 115 ? wall(s) : round > 85 ? '1' : leaf_ink(LEAF_NONE, within(s, 8, 6, 16, 18));
}

Ink doorway(Spot s) {
    const Leaf leaf = (Leaf)(s.variant & ~LOWER_WALL);
    if (leaf == LEAF_CRACKED)
        return sprite_over("crack", within(s, 0, 8, s.width, 14), wall(s));
    if (leaf == LEAF_BROKEN)
        return broken_wall(s);
    /* Pixels into the opening, whose top corners are cut off; the frame is at -1 to -6. */
    const int side = from_side(s) - 8, top = s.y - 6;
    const int inside = min_int(min_int(side, top), (side + top - 3) * 3 / 4);
    if (s.y >= WALL_FACE)
        return side >= 0    ? ink_at("edca", s.y % 4)
               : side >= -4 ? ink_at("kdck", side + 4)
                            : wall(s);
    if (inside >= 0)
        return leaf_ink(leaf, within(s, 8, 6, s.width - 16, 18));
    if (side >= 5 && s.y < 6)
        return side == 5 || s.y == 0 || s.y == 5 ? 'k' : s.y == 1 ? 'z' : s.y == 4 ? 'x' : 'y';
    if (inside < -6)
        return wall(s);
    if (s.y == WALL_FACE - 1)
        return 'k';
    bool is_joint = s.y == 11 || s.y == 17;
    return ink_at(is_joint ? "kcbbak" : "keddck", inside + 6);
}

/* The way out, in a south wall, between two rows of columns. */
Ink porch(Spot s) {
    Spot way = within(s, 24, 0, s.width - 48, s.height);
    if (from_side(way) >= 0)
        return s.y < 32 ? carpet(repeating(way, 32, 32)) : ink_at("Wedb", s.y % 4);
    if (from_side(s) >= 8)
        return pillar(within(s, s.x < 24 ? 8 : s.width - 24, s.y / 32 * 32, 16, 32));
    return s.y < 32 ? GROUND : wall_ink(s.x, s.height - 1 - s.y, UPPER_WALL);
}

/* Two columns of a blasted wall's end. */
Ink rubble(Spot s) {
    Spot stone = repeating(within(s, s.y / 8 % 2 * 4, 0, 8, 8), 8, 8);
    return roundness(stone) > 90 ? 'g' : bevel(stone, "143", "123");
}

/* They descend southwards. */
Ink steps(Spot s) {
    if (from_side(s) < 5) {
        Spot post = within(s, s.x < 5 ? 0 : s.width - 5, 0, 5, s.height);
        return from_end(post) == 0   ? 'k'
               : s.y >= s.height - 4 ? ink_at("k332k", post.x)
                                     : ink_at("k554k", post.x);
    }
    const char *tread = 3 * s.y < s.height ? "Weeb" : 3 * s.y < 2 * s.height ? "eddb" : "dcca";
    return from_side(s) == 5 ? ink_at("ccba", s.y % 4) : ink_at(tread, s.y % 4);
}

Ink stairwell(Spot s) {
    if (from_side(s) < 4 || s.y < 4)
        return ink_at("k54k", min_int(from_side(s), s.y));
    return ink_at("kkkkkkkkaakkbaakbbakccbadccaeddb", s.y);
}
