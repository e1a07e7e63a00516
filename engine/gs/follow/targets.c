#include "engine/gs/follow/targets.h"

#include "render/support/integer.h"

/* CT32 and CT24 lay their pixels out alike. */
static bool is_alike(const Layout *a, const Layout *b) {
    return (a->psm & ~1U) == (b->psm & ~1U) && a->width == b->width;
}

void targets_begin(Targets *targets, const Display *display) {
    targets->count = 0;
    for (int i = 0; i < 2; i++) {
        const Circuit *c = i ? &display->back : &display->front;
        if (rect_is_empty(c->area))
            continue;
        Rect *extent = &targets->items[targets_exact(targets, &c->layout).index].extent;
        *extent =
            rect_joined(*extent, rect_intersect(c->area, (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE}));
    }
}

TargetPlace targets_exact(Targets *targets, const Layout *layout) {
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i].layout.base == layout->base &&
            is_alike(&targets->items[i].layout, layout))
            return (TargetPlace){i};
    if (targets->count == MOST_TARGETS)
        return (TargetPlace){NO_TARGET};
    targets->items[targets->count] = (Target){*layout};
    return (TargetPlace){targets->count++};
}

/* A view that starts in the middle of a row of pages runs on into the next. */
static bool place_in(const Target *target, const Layout *layout, Rect area, TargetPlace *place) {
    const int blocks = (int)layout->base - (int)target->layout.base, across = (int)layout->width;
    if (!is_alike(&target->layout, layout) || layout_is_indexed(layout) || blocks % PAGE_BLOCKS ||
        !across)
        return false;
    place->dx = 64 * floor_mod(blocks / PAGE_BLOCKS, across);
    place->dy = layout_page_height(layout) * (int)floor_div(blocks / PAGE_BLOCKS, across);
    if (place->dx && area.x0 + place->dx >= 64 * across) {
        place->dx -= 64 * across;
        place->dy += layout_page_height(layout);
    }
    return blocks == 0 ||
           !rect_is_empty(rect_intersect(rect_moved(area, place->dx, place->dy), target->extent));
}

TargetPlace targets_find(const Targets *targets, const Layout *layout, Rect area) {
    TargetPlace best = {NO_TARGET};
    uint64_t best_rank = 0;
    for (int i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        TargetPlace place = {i};
        const uint64_t rank =
            1 + ((uint64_t)(target->time > 0) << 62 |
                 (uint64_t)(target->layout.base == layout->base) << 61 | target->time);
        if (rank > best_rank && place_in(target, layout, area, &place))
            best = place, best_rank = rank;
    }
    return best;
}

TargetPlace targets_for_writing(Targets *targets, const Layout *layout, Rect area) {
    const TargetPlace place = targets_find(targets, layout, area);
    return place.index != NO_TARGET && rect_holds((Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE},
                                                  rect_moved(area, place.dx, place.dy))
               ? place
               : targets_exact(targets, layout);
}

void targets_note_write(Targets *targets, TargetPlace place, Rect area) {
    Target *target = &targets->items[place.index];
    target->extent = rect_joined(target->extent, rect_moved(area, place.dx, place.dy));
    target->time = ++targets->time;
}
