/* Which pages of local memory a rectangle of a buffer may touch. */
#pragma once

#include "render/gs/local_memory.h"
#include "render/list/state.h"

typedef struct {
    uint64_t bits[MEMORY_PAGES / 64];
} Pages;

static inline void pages_add(Pages *pages, uint32_t page) {
    pages->bits[page % MEMORY_PAGES / 64] |= (uint64_t)1 << page % 64;
}

static inline bool pages_have(const Pages *pages, uint32_t page) {
    return pages->bits[page / 64] >> page % 64 & 1;
}

static inline void pages_join(Pages *pages, const Pages *more) {
    for (int i = 0; i < MEMORY_PAGES / 64; i++)
        pages->bits[i] |= more->bits[i];
}

static inline void pages_remove(Pages *pages, const Pages *fewer) {
    for (int i = 0; i < MEMORY_PAGES / 64; i++)
        pages->bits[i] &= ~fewer->bits[i];
}

static inline bool pages_meet(const Pages *a, const Pages *b) {
    uint64_t both = 0;
    for (int i = 0; i < MEMORY_PAGES / 64; i++)
        both |= a->bits[i] & b->bits[i];
    return both != 0;
}

/* The area's coordinates are not negative. */
void pages_add_area(Pages *pages, const Layout *layout, Rect area);

static inline Pages pages_of(const Layout *layout, Rect area) {
    Pages pages = {0};
    pages_add_area(&pages, layout, area);
    return pages;
}

/* A buffer is cut into cells, within each of which no two pixels share an address: past its width
 * it runs into its next row of pages, and past the end of memory into its first. This gives the
 * cell of a pixel. Pages count as `page_height` high, or as the layout's own if that is 0. */
Rect cell_at(const Layout *layout, int page_height, int x, int y);

/* Steps `part`, which starts zeroed, through the parts of `area` that lie in one cell each. Of two
 * pixels that share an address, the one on the later row comes later. */
bool next_cell_part(const Layout *layout, int page_height, Rect area, Rect *part);

/* Whether the area lies in one cell, so that no two of its pixels share an address. */
bool is_in_one_cell(const Layout *layout, Rect area);

/* The nth part of an area that a transfer writes, row by row in those directions; empty past the
 * last. Pixels that share an address lie in different parts, which come in the order of writing. */
Rect transfer_part(const Layout *layout, Rect area, bool reverse_x, bool reverse_y, int n);
