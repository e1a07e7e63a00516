#include "engine/tools/map-maker/tiles/ink.h"

#include "engine/tools/map-maker/prop.h"
#include "render/support/embed.h"

#include <stdio.h>

EMBED(sprite_text, "engine/tools/map-maker/tiles/sprites.txt")

uint32_t ink_color(Ink ink) {
    static const uint32_t colors[128] = {
        ['k'] = 0x181020, ['W'] = 0xf8f8f0, ['C'] = 0x282038, ['D'] = 0x302840, ['1'] = 0x402830,
        ['2'] = 0x684040, ['3'] = 0x906050, ['4'] = 0xb88860, ['5'] = 0xe0c088, ['a'] = 0x303048,
        ['b'] = 0x505070, ['c'] = 0x787898, ['d'] = 0xa8a8b8, ['e'] = 0xd8d8d8, ['f'] = 0x203040,
        ['g'] = 0x304858, ['h'] = 0x406068, ['i'] = 0x507878, ['j'] = 0x709888, ['l'] = 0x502818,
        ['m'] = 0x805028, ['n'] = 0xb07838, ['o'] = 0xf07020, ['p'] = 0x501028, ['q'] = 0x801830,
        ['r'] = 0xa82838, ['s'] = 0xd85850, ['t'] = 0x182868, ['u'] = 0x2850a8, ['v'] = 0x4880d0,
        ['w'] = 0xa8d8f8, ['x'] = 0xa06818, ['y'] = 0xe0a830, ['z'] = 0xf8e888, ['G'] = 0x386838,
        ['H'] = 0x68a040,
    };
    if (ink == CLEAR)
        return 0;
    require(ink > 0 && ink < 128 && colors[ink], "there is no such ink");
    return __builtin_bswap32(colors[ink] << 8 | 0xff);
}

Ink ink_at(const char *inks, int index) {
    return (unsigned char)inks[clamp_int(index, 0, (int)strlen(inks) - 1)];
}

/* A sprite is its name after a colon, and then rows of one length up to an empty line. */
Ink sprite_over(const char *name, Spot s, Ink under) {
    char heading[40];
    snprintf(heading, sizeof heading, ":%s\n", name);
    const char *rows = strstr((const char *)sprite_text().data, heading);
    require(rows, "there is no such sprite");
    rows += strlen(heading);
    int width = (int)strcspn(rows, "\n"), height = 0;
    for (const char *row = rows; *row && *row != '\n'; row += width + 1, height++)
        require((int)strcspn(row, "\n") == width, "a sprite's rows differ in length");
    s = within(s, (s.width - width) / 2, (s.height - height) / 2, width, height);
    Ink ink = from_edge(s) < 0 ? '.' : (unsigned char)rows[s.y * (width + 1) + s.x];
    return ink == '.' ? under : ink;
}
