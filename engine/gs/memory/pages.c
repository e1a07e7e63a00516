#include "engine/gs/memory/pages.h"

#include "render/support/integer.h"

static void add_run(Pages *pages, uint32_t first, uint32_t count) {
    for (count = count < MEMORY_PAGES ? count : MEMORY_PAGES; count;) {
        const uint32_t here = count < 64 - first % 64 ? count : 64 - first % 64;
        pages->bits[first % MEMORY_PAGES / 64] |= UINT64_MAX >> (64 - here) % 64 << first % 64;
        first += here;
        count -= here;
    }
}

void pages_add_area(Pages *pages, const Layout *layout, Rect area) {
    if (rect_is_empty(area))
        return;
    const int wide = layout_page_width_log(layout), high = layout_page_height_log(layout);
    const int across = layout_pages_across(layout), spill = layout->base % PAGE_BLOCKS != 0;
    const bool wraps = (area.x1 - 1) / MEMORY_SIDE != area.x0 / MEMORY_SIDE;
    const int left = wraps ? 0 : area.x0 % MEMORY_SIDE >> wide,
              right = (wraps ? MEMORY_SIDE - 1 : (area.x1 - 1) % MEMORY_SIDE) >> wide;
    for (int row = area.y0 >> high; row <= (area.y1 - 1) >> high; row++)
        add_run(pages,
                layout->base / PAGE_BLOCKS +
                    (uint32_t)((row & ((MEMORY_SIDE >> high) - 1)) * across + left),
                (uint32_t)(right - left + 1 + spill));
}

static int cell_start(int at, int size) {
    return at - at % MEMORY_SIDE % size;
}

static int cell_end(int at, int size) {
    return min_int(cell_start(at, size) + size, (at | (MEMORY_SIDE - 1)) + 1);
}

Rect cell_at(const Layout *layout, int page_height, int x, int y) {
    int across = layout_pages_across(layout);
    int width = across ? across * layout_page_width(layout) : MEMORY_SIDE;
    int height = (page_height ? page_height : layout_page_height(layout)) *
                 (across ? MEMORY_PAGES / across : 1);
    return (Rect){cell_start(x, width), cell_start(y, height), cell_end(x, width),
                  cell_end(y, height)};
}

bool next_cell_part(const Layout *layout, int page_height, Rect area, Rect *part) {
    bool is_first = rect_is_empty(*part), ends_row = is_first || part->x0 == area.x0;
    int y = is_first ? area.y0 : ends_row ? part->y1 : part->y0;
    if (rect_is_empty(area) || y == area.y1)
        return false;
    *part =
        rect_intersect(area, cell_at(layout, page_height, (ends_row ? area.x1 : part->x0) - 1, y));
    return true;
}

bool is_in_one_cell(const Layout *layout, Rect area) {
    const Rect cell = cell_at(layout, 0, area.x0, area.y0);
    return area.x1 <= cell.x1 && area.y1 <= cell.y1;
}

/* Within a row of pages, pixels share an address only where x has wrapped. */
Rect transfer_part(const Layout *layout, Rect area, bool reverse_x, bool reverse_y, int n) {
    if (rect_is_empty(area))
        return area;
    const int height = is_in_one_cell(layout, area) ? MEMORY_SIDE : layout_page_height(layout);
    const int left = area.x0 / MEMORY_SIDE, right = (area.x1 - 1) / MEMORY_SIDE,
              top = area.y0 / height, bottom = (area.y1 - 1) / height;
    const int column = n % (right - left + 1), row = n / (right - left + 1);
    const int x = MEMORY_SIDE * (reverse_x ? right - column : left + column),
              y = height * (reverse_y ? bottom - row : top + row);
    return rect_intersect(area, (Rect){x, y, x + MEMORY_SIDE, y + height});
}
