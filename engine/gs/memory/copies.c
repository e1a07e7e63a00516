/* Uploads, and copies within memory. */
#include "engine/gs/memory/plan.h"
#include "engine/gs/memory/planner.h"
#include "render/support/integer.h"

/* In parts whose pixels share no address. */
void planner_write(Planner *p, const Transfer *whole, bool reverse_x, bool reverse_y) {
    const Pages pages = pages_of(&whole->layout, whole->area);
    planner_before_write(p, &pages);
    if (is_in_one_cell(&whole->layout, whole->area)) {
        drawlist_add_transfer(p->list, whole);
        return;
    }
    Transfer part = *whole;
    for (int n = 0; !rect_is_empty(
             part.area = transfer_part(&whole->layout, whole->area, reverse_x, reverse_y, n));
         n++) {
        part.first = (uint32_t)transfer_place(whole, part.area.x0, part.area.y0);
        drawlist_add_transfer(p->list, &part);
    }
}

/* Each moves an area of the copy's source, whose rows lie end to end in scratch from `first`. */
static void read_for_copy(Planner *p, const MemoryCopy *copy, Rect area, uint32_t first) {
    drawlist_add_transfer(p->list, &(Transfer){TRANSFER_READ, copy->from, area, p->list->scratch,
                                               first, (uint32_t)(area.x1 - area.x0)});
}

/* Between formats of different depth, the low bits are copied and the rest stay. */
static void write_for_copy(Planner *p, const MemoryCopy *copy, Rect area, uint32_t first) {
    planner_write(p,
                  &(Transfer){TRANSFER_WRITE, copy->to, copy_destination(copy, area),
                              p->list->scratch, first, (uint32_t)(area.x1 - area.x0),
                              .keep = ~layout_mask(&copy->from)},
                  copy->reverse_x, copy->reverse_y);
}

/* Within one cell, a copy that runs away from where it goes reads nothing that it has written. */
static bool may_read_its_own_work(const MemoryCopy *copy) {
    const Rect a = copy->area, b = copy_destination(copy, a),
               both = {min_int(a.x0, b.x0), min_int(a.y0, b.y0), max_int(a.x1, b.x1),
                       max_int(a.y1, b.y1)};
    Pages from = pages_of(&copy->from, a), to = pages_of(&copy->to, b);
    int dx = b.x0 - a.x0, dy = b.y0 - a.y0;
    bool runs_away = dy ? (dy > 0) == copy->reverse_y : dx == 0 || (dx > 0) == copy->reverse_x;
    return pages_meet(&from, &to) &&
           !(runs_away && memcmp(&copy->from, &copy->to, sizeof copy->to) == 0 &&
             is_in_one_cell(&copy->to, both));
}

/* The source of the copy's pixels from number `first` to `end`, or to the end of that row. */
static Rect row_of_copy(const MemoryCopy *copy, int first, int end) {
    const Rect area = copy->area;
    const int width = area.x1 - area.x0, column = first % width, row = first / width,
              length = min_int(end - first, width - column);
    const int x = copy->reverse_x ? area.x1 - column - length : area.x0 + column,
              y = copy->reverse_y ? area.y1 - 1 - row : area.y0 + row;
    return (Rect){x, y, x + length, y + 1};
}

/* The GS reads 128 pixels, writes them, and repeats. A batch runs on from one row into the next. */
static void copy_in_batches(Planner *p, const MemoryCopy *copy) {
    enum { BATCH = 128 };
    const uint32_t start = scratch_take(&p->scratch, BATCH);
    const int count = (int)rect_size(copy->area);
    for (int first = 0; first < count && !memory_plan_is_past_limit(p->list); first += BATCH) {
        const int end = min_int(first + BATCH, count);
        Rect row;
        for (int n = first; n < end; n += row.x1 - row.x0)
            read_for_copy(p, copy, row = row_of_copy(copy, n, end), start + (uint32_t)(n - first));
        for (int n = first; n < end; n += row.x1 - row.x0)
            write_for_copy(p, copy, row = row_of_copy(copy, n, end), start + (uint32_t)(n - first));
    }
}

void planner_copy(Planner *p, const MemoryCopy *copy) {
    if (rect_is_empty(copy->area))
        return;
    const Pages from = pages_of(&copy->from, copy->area);
    planner_before_read(p, &from);
    const uint32_t start = p->scratch.used;
    if (may_read_its_own_work(copy)) {
        copy_in_batches(p, copy);
    } else {
        read_for_copy(p, copy, copy->area,
                      scratch_take(&p->scratch, (size_t)rect_size(copy->area)));
        write_for_copy(p, copy, copy->area, start);
    }
    p->scratch.used = start;
}
