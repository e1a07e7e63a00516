/* Things that stand on a floor. Most fit whatever size their piece has. */
#include "engine/tools/map-maker/tiles/painters.h"

static Ink topped(Spot s, Ink under) {
    return s.sprite ? sprite_over(s.sprite, s, under) : under;
}

Ink on_ground(Spot s) {
    return topped(s, GROUND);
}

Ink lit_brazier(Spot s) {
    return sprite_over("flame", s, sprite_over("brazier", s, GROUND));
}

/* A top, and a front that is in shade. */
Ink block(Spot s) {
    const Ink face = s.variant;
    Spot top = within(s, 0, 0, s.width, s.height - 3);
    if (from_edge(s) == 0)
        return from_side(s) + from_end(s) == 0 ? 'g' : 'k';
    if (s.y >= top.height - 1)
        return face - (s.y == top.height - 1 ? 1 : 2);
    int ring = from_edge(top);
    return topped(top, ring == 1                ? is_lit(top) ? face + 1 : face
                       : ring == 4 && !s.sprite ? is_lit(top) ? face - 1 : face + 1
                                                : face);
}

Ink floor_plate(Spot s) {
    return topped(s, bevel(s, "fbcb", "jaab"));
}

Ink pillar(Spot s) {
    if (s.y < 9)
        return s.y < 7 ? bevel(within(s, 0, 0, 16, 7), "kWe", "kde")
                       : ink_at(s.y == 7 ? "hkccccccbbbbbakh" : "hhkkkkkkkkkkkkhh", s.x);
    if (s.y < 24)
        return ink_at(s.y < 11 ? "hhkbccbcbbabakhh" : "hhkdeedecdcbbkhh", s.x);
    if (s.y < 26)
        return ink_at(s.y == 24 ? "hkkcddcdbcbaakkh" : "keekkkkkkkkkkdck", s.x);
    return s.y == 31   ? 'g'
           : s.y == 30 ? 'k'
                       : ink_at(s.y < 28 ? "keeeeeeeedddddck" : "kcccccccbbbbbbak", s.x);
}

Ink table(Spot s) {
    Spot top = within(s, 0, 0, s.width, s.height - 5);
    if (s.y >= top.height)
        return from_side(s) > 0 && from_side(s) < 5
                   ? s.y == s.height - 1 ? 'k' : ink_at("kkmlk", from_side(s))
               : s.y < s.height - 1 ? 'f'
                                    : 'g';
    if (s.y >= top.height - 3 && from_edge(top) > 0)
        return 'l';
    return topped(within(top, 0, 0, top.width, top.height - 2), from_edge(top) < 2
                                                                    ? bevel(top, "k4", "km")
                                                                : s.y % 4 == 0 ? 'm'
                                                                               : 'n');
}

Ink bed(Spot s) {
    Spot pillow = within(s, 7, 6, s.width - 14, 8);
    if (from_side(s) < 3 || from_end(s) < 4)
        return bevel(s, "knml", "klmn");
    if (s.y < 16)
        return from_edge(pillow) >= 0 ? bevel(pillow, "cW", "ce") : 'd';
    return s.y < 19 ? ink_at("Wet", s.y - 16) : (s.x / 4 + s.y / 4) % 2 ? 'u' : 'v';
}

Ink shelf(Spot s) {
    const int book = (s.x + s.y / 11 * 6) % 16, y = (s.y + 4) % 11;
    if (from_side(s) < 3 || s.y < 7 || s.y >= s.height - 3)
        return s.y > 1 && s.y < 7 && from_side(s) > 1 ? ink_at("nnnml", s.y - 2)
                                                      : bevel(s, "knm", "klm");
    if (y >= 9)
        return y == 9 ? 'n' : 'l';
    if (y < ink_at("1112233111442222", book) - '0')
        return 'k';
    return y == 6 && book % 5 < 2 ? 'y' : ink_at("srqvtHGzyxspwvuk", book);
}

/* The variant is whether it is open. */
Ink great_chest(Spot s) {
    if (from_edge(s) == 0 || s.y == 12)
        return from_side(s) + from_end(s) == 0 ? 'g' : 'k';
    if (from_side(s) < 3 || from_side(s) == 7 || from_end(s) == 1 || s.y == 11)
        return s.y > 12 || from_side(s) == 2 ? 'x' : s.y == 1 ? 'z' : 'y';
    if (s.variant)
        return ink_at("ppqqqkkkkkkkkqrrrrrrq", s.y);
    return sprite_over("keyhole", s, ink_at("ssssrrrrrqqqqpqrrrrrq", s.y));
}

Ink fountain(Spot s) {
    const int round = roundness(within(s, 0, 0, s.width, s.height - 4));
    if (round > 100)
        return roundness(within(s, 0, 4, s.width, s.height - 4)) > 100  ? GROUND
               : roundness(within(s, 0, 3, s.width, s.height - 4)) > 95 ? 'k'
                                                                        : 'b';
    if (round > 48)
        return round > 88   ? s.y < s.height / 2 ? 'k' : 'c'
               : round > 70 ? 'e'
               : round > 58 ? 'd'
                            : 'a';
    return ink_at("Wwvuuwvuuuut", round / 4);
}

Ink hearth(Spot s) {
    Spot fire = within(s, 8, s.height - 18, s.width - 16, 16);
    if (from_edge(fire) >= 0)
        return sprite_over("flame", within(repeating(fire, 16, 16), 0, 6, 16, 16),
                           fire.y > 13  ? 'l'
                           : fire.y > 9 ? 'p'
                                        : 'k');
    if (from_edge(s) == 0 || s.y < 8)
        return bevel(within(s, 0, 0, s.width, s.y < 8 ? 8 : s.height), "ked", "kbd");
    return wall_ink(s.x, 8 + s.y % 8, LOWER_WALL);
}

Ink pipe_run(Spot s) {
    return ink_at(s.x % 16 < 2 ? "kyzzyyyyxxxxxmmk" : "gkGHzHHHGGGGffkg", s.y * 16 / s.height);
}

/* In the order that the object reads them: a post, the top rail, a bar's head, a foot, and the bar.
 */
Ink cage(Spot s) {
    Spot tile = repeating(s, 8, 8);
    if (s.x < 8 || s.x / 8 == 3)
        return bevel(tile, "kdc", "kac");
    if (s.x < 16)
        return ink_at("kedccbak", s.y);
    return s.x >= 40 && s.y > 4 ? ink_at("dbk", s.y - 5) : ink_at("ggkebkgg", tile.x);
}

/* An eight-sided mass, in the ink of the variant and the two below it. */
Ink boulder(Spot s) {
    const int rim = min_int(from_edge(s), from_side(s) + from_end(s) - 16);
    if (rim < 1)
        return rim < 0 ? GROUND : 'k';
    if (rim < 8)
        return s.variant - (s.y < s.height / 2 ? 0 : 2);
    return s.variant - (taxi_distance(repeating(s, 16, 16)) != 7);
}

/* A stepped stone base with a sprite on it, for the large pieces that appear once in a game. */
Ink monument(Spot s) {
    Ink face = taxi_distance(repeating(s, 8, 8)) == 4 ? 'a' : 'b';
    if (from_edge(s) >= 8)
        return topped(s, face);
    return topped(s, ink_at(s.y >= s.height - 8 ? "kbcdkbce" : "kedckedk", from_edge(s)));
}
