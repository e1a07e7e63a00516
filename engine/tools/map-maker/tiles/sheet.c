#include "engine/tools/map-maker/tiles/sheet.h"

#include "engine/tools/map-maker/prop.h"
#include "render/image/codecs/png.h"

const Cut by_columns[] = {{'C'}, {0}}, by_rows[] = {{'R'}, {0}};

static void paint_tile(const Motif *m, int column, int row, char *tile) {
    const int width = TILE_SIDE * m->width, height = TILE_SIDE * m->height;
    for (int i = 0; i < TILE_PIXELS; i++) {
        int x = TILE_SIDE * column + i % TILE_SIDE, y = TILE_SIDE * row + i / TILE_SIDE;
        x = m->turn & FLIP_X ? width - 1 - x : x;
        y = m->turn & FLIP_Y ? height - 1 - y : y;
        tile[i] = (char)m->painter(m->turn & TRANSPOSE
                                       ? (Spot){y, x, height, width, m->variant, m->sprite}
                                       : (Spot){x, y, width, height, m->variant, m->sprite});
    }
}

static bool matches(const char *kept, const char *tile, int flips) {
    const int mask = (flips & FLIP_X ? 007 : 0) | (flips & FLIP_Y ? 070 : 0);
    int i = 0;
    while (i < TILE_PIXELS && kept[i ^ mask] == tile[i])
        i++;
    return i == TILE_PIXELS;
}

static uint16_t word_for(Sheet *sheet, const char *tile) {
    for (int number = 0; number < MOST_TILES; number++)
        for (int flips = 0; sheet->is_taken[number] && flips <= (FLIP_X | FLIP_Y); flips++)
            if (matches(sheet->tiles[number], tile, flips))
                return (uint16_t)(number | flips * WORD_FLIP_X);
    const bool *unused = memchr(sheet->is_taken, false, MOST_TILES);
    require(unused, "the tile set has too many tiles");
    size_t number = (size_t)(unused - sheet->is_taken);
    memcpy(sheet->tiles[number], tile, TILE_PIXELS);
    sheet->is_taken[number] = true;
    return (uint16_t)number;
}

void sheet_add(Sheet *sheet, Motif motif) {
    size_t next = (size_t)motif.offset / 2;
    for (const Cut *cuts = motif.cuts; cuts->order; cuts++) {
        Cut cut = cuts->width ? *cuts : (Cut){cuts->order, 0, 0, motif.width, motif.height};
        for (int i = 0; i < cut.width * cut.height; i++) {
            char tile[TILE_PIXELS];
            paint_tile(&motif, cut.x + (cut.order == 'C' ? i / cut.height : i % cut.width),
                       cut.y + (cut.order == 'C' ? i % cut.height : i / cut.width), tile);
            require(next < COUNT_OF(sheet->pool), "a piece runs past the pool's end");
            sheet->pool[next++] = word_for(sheet, tile);
        }
    }
}

void sheet_pin(Sheet *sheet, int number, Motif motif, int x, int y) {
    paint_tile(&motif, x, y, sheet->tiles[number]);
    sheet->is_taken[number] = true;
}

void sheet_write_png(const Sheet *sheet, Buffer *out) {
    enum { COLUMNS = 32, SIDE = COLUMNS * TILE_SIDE };
    static uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE, number = y / TILE_SIDE * COLUMNS + x / TILE_SIDE;
        pixels[i] = sheet->is_taken[number]
                        ? ink_color(sheet->tiles[number][y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE])
                        : 0;
    }
    png_encode(out, &(PngHeader){PNG_RGBA, SIDE, SIDE}, pixels);
}
