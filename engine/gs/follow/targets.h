/* The buffers that a frame draws to, and where another view of memory falls in one of them. */
#pragma once

#include "engine/gs/memory/frame.h"

typedef struct {
    Layout layout;
    Rect extent;
    uint64_t time; /* of its last write; 0 if it has had none */
} Target;

enum { MOST_TARGETS = 256, NO_TARGET = -1 };

/* Zeroed, it has none. */
typedef struct {
    Target items[MOST_TARGETS];
    int count;
    uint64_t time;
} Targets;

/* A view's pixel (x, y) is the target's (x + dx, y + dy). */
typedef struct {
    int index;
    int dx, dy;
} TargetPlace;

static inline Rect rect_moved(Rect rect, int dx, int dy) {
    return (Rect){rect.x0 + dx, rect.y0 + dy, rect.x1 + dx, rect.y1 + dy};
}

/* Either may be empty. */
static inline Rect rect_joined(Rect a, Rect b) {
    return rect_is_empty(a) ? b : rect_is_empty(b) ? a : rect_union(a, b);
}

/* Adds the buffers that the display shows, unwritten. */
void targets_begin(Targets *targets, const Display *display);

/* The one that starts where the layout does, which is added if need be. NO_TARGET past the limit.
 */
TargetPlace targets_exact(Targets *targets, const Layout *layout);

/* One that holds some of the area: of the same width and kind, and a whole number of pages away.
 * One that has been written comes first, then an exact one, then the latest. */
TargetPlace targets_find(const Targets *targets, const Layout *layout, Rect area);

/* Where a write to the area falls: in one that is there, or else in a new one. */
TargetPlace targets_for_writing(Targets *targets, const Layout *layout, Rect area);

void targets_note_write(Targets *targets, TargetPlace place, Rect area);
