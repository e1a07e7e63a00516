/* Sorts a pass's primitives into the tiles that they may touch.
 *
 * The primitives are cut into chunks, which threads bin apart; a tile reads its list from each
 * chunk in turn, so order is kept. The bins have a fixed capacity: a pass that overflows them is
 * binned and drawn in several rounds. */
#pragma once

#include "render/list/host_canvas.h"
#include "render/support/pool.h"

enum { BINS_MAX_CHUNKS = 64, BIN_FEW = 64, BIN_MOST_LINES = TARGET_MAX_SIDE / TILE_HEIGHT };

/* Those of a few primitives that may touch one tile. */
typedef struct {
    uint64_t members; /* bit n is the draw's primitive `first` + n */
    uint32_t draw;    /* from the pass's first */
    uint32_t first;
    uint32_t next; /* the tile's next entry in this chunk; 0 ends the list */
} BinEntry;

/* Which of a few primitives have boxes that meet each column of tiles (0), and each row (1). */
typedef struct {
    int first[2], count[2];
    uint64_t members[2][BIN_MOST_LINES];
    uint64_t sprawling; /* over so many tiles that a triangle may well miss some */
} Spread;

/* For up to BIN_FEW of a draw's primitives from `first`, within `clip`. */
typedef void SpreadKernel(const DrawList *list, const Draw *draw, uint32_t first, uint32_t count,
                          Rect clip, Spread *out);

typedef struct {
    uint32_t first, last;
} BinList;

/* A place among a pass's primitives. */
typedef struct {
    uint32_t draw, primitive;
} BinCursor;

typedef struct {
    BinCursor start, end, reached;
    ARRAY(BinEntry) entries; /* entry 0 is unused */
    ARRAY(BinList) lists;    /* by tile */
    bool failed;
} BinChunk;

typedef struct {
    const HostPass *pass;
    SpreadKernel *find_spread;
    int left, top, columns, rows; /* of tiles */
    BinCursor next;
    size_t chunk_count;
    BinChunk chunks[BINS_MAX_CHUNKS];
} Bins;

void bins_begin(Bins *bins, const HostPass *pass, SpreadKernel *find_spread);
/* Bins the next round's primitives. False if memory ran out. */
bool bins_fill(Bins *bins, Pool *pool);
bool bins_tile_is_empty(const Bins *bins, size_t tile);
void bins_free(Bins *bins);

static inline bool bins_are_done(const Bins *bins) {
    return bins->next.draw == bins->pass->pass->draw_count;
}

static inline size_t bins_tile_count(const Bins *bins) {
    return (size_t)bins->columns * (size_t)bins->rows;
}
