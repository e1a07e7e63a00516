/* Which event last wrote each part of local memory. An upload or a copy is known to the block, and
 * a draw to the pages of its bounds. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/gs/memory/pages.h"

typedef struct {
    int step;
    uint32_t event;
    OpKind kind;
} EventLink;

enum { MOST_LINKS = 8, MEMORY_BLOCKS = MEMORY_PAGES * PAGE_BLOCKS };

/* The latest first. */
typedef struct {
    EventLink items[MOST_LINKS];
    int count;
} Links;

/* Zeroed, nothing has been written. A stamp is one more than a place in `events`. */
typedef struct {
    uint32_t of_block[BYTE_PARTS][MEMORY_BLOCKS], of_page[BYTE_PARTS][MEMORY_PAGES];
    ARRAY(EventLink) events;
} Writers;

/* Ops come in order. `box` is a draw's bounds. False if memory ran out. */
bool writers_note(Writers *writers, const MemoryOp *op, int step, Rect box);

/* Adds those that wrote any of the area, as far as there is room. */
void writers_of_area(const Writers *writers, const Layout *layout, Rect area, Links *links);
/* NULL if there is none. */
const EventLink *writer_of_page(const Writers *writers, uint32_t page);

bool area_has_block(const Layout *layout, Rect area, uint32_t block);
/* Slower than pages_add_area, which takes a buffer that starts within a page to reach the next. */
void pages_add_exactly(Pages *pages, const Layout *layout, Rect area);
