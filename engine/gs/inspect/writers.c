#include "engine/gs/inspect/writers.h"

/* Steps through the blocks of an area. */
typedef struct {
    const Layout *layout;
    Rect area;
    int x, y;
} BlockWalk;

static BlockWalk walk_blocks(const Layout *layout, Rect area) {
    const Rect whole = rect_is_empty(area)
                           ? (Rect){0}
                           : rect_rounded_out(area, column_width(layout->stored_bits),
                                              4 * column_height(layout->stored_bits));
    return (BlockWalk){layout, whole, whole.x0, whole.y0};
}

static bool next_block(BlockWalk *w, uint32_t *block) {
    if (w->y >= w->area.y1)
        return false;
    *block = layout_block_start(w->layout, layout_block_across(w->layout, w->x) +
                                               layout_block_down(w->layout, w->y)) /
             BLOCK_WORDS;
    if ((w->x += column_width(w->layout->stored_bits)) >= w->area.x1)
        w->x = w->area.x0, w->y += 4 * column_height(w->layout->stored_bits);
    return true;
}

bool area_has_block(const Layout *layout, Rect area, uint32_t block) {
    const Pages pages = pages_of(layout, area);
    BlockWalk walk = walk_blocks(layout, area);
    for (uint32_t each; pages_have(&pages, block / PAGE_BLOCKS) && next_block(&walk, &each);)
        if (each == block)
            return true;
    return false;
}

void pages_add_exactly(Pages *pages, const Layout *layout, Rect area) {
    if (layout->base % PAGE_BLOCKS == 0) {
        pages_add_area(pages, layout, area);
        return;
    }
    BlockWalk walk = walk_blocks(layout, area);
    for (uint32_t block; next_block(&walk, &block);)
        pages_add(pages, block / PAGE_BLOCKS);
}

static void stamp_blocks(Writers *w, const Layout *layout, Rect area) {
    BlockWalk walk = walk_blocks(layout, area);
    for (uint32_t block; next_block(&walk, &block);)
        for (BytePart part = 0; part < BYTE_PARTS; part++)
            if (layout_has_part(layout, part))
                w->of_block[part][block] = (uint32_t)w->events.count;
}

static void stamp_pages(Writers *w, const Layout *layout, Rect area) {
    const Pages pages = pages_of(layout, area);
    for (BytePart part = 0; part < BYTE_PARTS; part++)
        for (uint32_t page = 0; layout_has_part(layout, part) && page < MEMORY_PAGES; page++)
            if (pages_have(&pages, page))
                w->of_page[part][page] = (uint32_t)w->events.count;
}

bool writers_note(Writers *w, const MemoryOp *op, int step, Rect box) {
    const EventLink *last = w->events.count ? &w->events.items[w->events.count - 1] : NULL;
    if ((!last || last->step != step || last->event != op->event) &&
        !ARRAY_PUSH(w->events, (EventLink){step, op->event, op->kind}))
        return false;
    if (op->kind == OP_UPLOAD)
        stamp_blocks(w, &op->transfer.layout, op->transfer.area);
    if (op->kind == OP_COPY)
        stamp_blocks(w, &op->copy.to, copy_destination(&op->copy, op->copy.area));
    if (op->kind != OP_DRAW)
        return true;
    const Layout colors = layout_written(&op->draw);
    if (state_writes_color(&op->draw.draw.state))
        stamp_pages(w, &colors, box);
    if (op->draw.draw.state.depth.write)
        stamp_pages(w, &op->draw.z, box);
    return true;
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static bool is_later(const EventLink *a, const EventLink *b) {
    return a->step != b->step ? a->step > b->step : a->event > b->event;
}

static void add_link(Links *links, const EventLink *link) {
    int place = 0;
    while (place < links->count && is_later(&links->items[place], link))
        place++;
    if (place == MOST_LINKS || (place < links->count && !is_later(link, &links->items[place])))
        return;
    links->count += links->count < MOST_LINKS;
    memmove(links->items + place + 1, links->items + place,
            (size_t)(links->count - 1 - place) * sizeof *link);
    links->items[place] = *link;
}

static uint32_t stamp_of(const Writers *w, BytePart part, uint32_t block) {
    return later(w->of_block[part][block], w->of_page[part][block / PAGE_BLOCKS]);
}

void writers_of_area(const Writers *w, const Layout *layout, Rect area, Links *links) {
    BlockWalk walk = walk_blocks(layout, area);
    for (uint32_t block, last = 0; next_block(&walk, &block);) {
        const uint32_t stamp =
            later(layout_has_part(layout, LOW_BYTES) ? stamp_of(w, LOW_BYTES, block) : 0,
                  layout_has_part(layout, TOP_BYTE) ? stamp_of(w, TOP_BYTE, block) : 0);
        if (stamp && stamp != last)
            add_link(links, &w->events.items[(last = stamp) - 1]);
    }
}

const EventLink *writer_of_page(const Writers *w, uint32_t page) {
    uint32_t stamp = 0;
    for (uint32_t block = page * PAGE_BLOCKS; block < (page + 1) * PAGE_BLOCKS; block++)
        stamp = later(stamp, later(stamp_of(w, LOW_BYTES, block), stamp_of(w, TOP_BYTE, block)));
    return stamp ? &w->events.items[stamp - 1] : NULL;
}
