/* The tile set under construction: pieces are painted, cut into tiles, and their words put in the
 * pool. A tile that is another's mirror image is kept once. */
#pragma once

#include "engine/kinds/room/tiles.h"
#include "engine/tools/map-maker/tiles/ink.h"

/* How a piece is turned from the way that its painter has it. */
typedef enum {
    AS_PAINTED = 0,
    FLIP_X = 1,
    FLIP_Y = 2,
    TRANSPOSE = 4,
    IN_SOUTH = FLIP_Y,
    IN_WEST = TRANSPOSE,
    IN_EAST = TRANSPOSE | FLIP_X,
} Turn;

/* A rectangle of a piece's tiles, whose words are in the order 'C' of columns or 'R' of rows. With
 * no width, it is the whole piece. */
typedef struct {
    char order;
    int x, y, width, height;
} Cut;

/* NOLINTNEXTLINE(*.Padding): in the order that its tables read best */
typedef struct {
    int offset;        /* in the pool */
    const Cut *cuts;   /* their words follow one another; ends with a zeroed one */
    int width, height; /* in tiles, once turned */
    Painter *painter;
    int variant;
    const char *sprite;
    int turn;
} Motif;

extern const Cut by_columns[], by_rows[];

typedef struct {
    char tiles[MOST_TILES][TILE_PIXELS];
    bool is_taken[MOST_TILES];
    uint16_t pool[STOCK_POOL_BYTES / 2];
} Sheet;

void sheet_add(Sheet *sheet, Motif motif);
/* Gives one tile of a piece this number, for the objects that look for it. Call it before adding.
 */
void sheet_pin(Sheet *sheet, int number, Motif motif, int x, int y);
void sheet_write_png(const Sheet *sheet, Buffer *out);
