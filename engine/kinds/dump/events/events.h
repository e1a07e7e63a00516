/* What a step of a dump does, event by event, and where what each reads came from. */
#pragma once

#include "engine/gs/inspect/placement.h"
#include "engine/gs/inspect/writers.h"
#include "engine/gs/memory/bounds.h"
#include "engine/kinds/dump/dump.h"

typedef struct {
    const MemoryOp *op; /* its first; only an upload has more */
    size_t op_count;
    uint32_t draw;   /* the step's draws before it */
    uint32_t listed; /* the same in the step's followed list, which may start earlier */
    Rect area;       /* that a draw may write; or a transfer's, in its source if it has one */
    Rect texels;
    Placement placement;
    Links source_writers;  /* of a draw's texture, or of what a transfer reads */
    const MemoryOp *load;  /* of a draw's palette; NULL if that is of an earlier step */
    Links palette_writers; /* of what that read */
} Event;

typedef struct {
    const DumpMap *map;
    int step;
    MemoryFrame frame; /* with details, and any earlier steps that the picture has */
    ARRAY(Event) events;
    Writers *writers; /* after the last */
    int first_step;
} StepEvents;

/* The view has been checked; only its step, size and event count. Free them whatever the result. */
bool events_find(StepEvents *all, const DumpMap *map, const View *view, Error *error);
void events_free(StepEvents *all);

/* NULL, with an error that gives the range, if the step has no such draw. */
const Event *events_draw(const StepEvents *all, uint32_t number, Error *error);

/* Looks through earlier steps for the writers that these events lack. */
bool events_look_back(StepEvents *all, Event **events, size_t count);
/* Likewise for pages. Each of `links` has a step of -1 if no writer is known. */
bool events_page_writers(StepEvents *all, EventLink links[MEMORY_PAGES]);

/* A part of memory that an event uses. */
typedef enum {
    USE_FRAME,
    USE_Z,
    USE_TEXTURE,
    USE_PALETTE,
    USE_SOURCE,
    USE_DESTINATION,
    USE_COUNT
} Use;

typedef struct {
    Use use;
    Layout layout;
    Rect area;
} Touch;

enum { MOST_TOUCHES = 3 + IMAGE_MAX_LEVELS };

/* Returns how many. */
int event_touches(const StepEvents *all, const Event *event, Touch out[MOST_TOUCHES]);

/* On the picture, or where that is not known in its own buffer. Empty for one that writes nothing.
 */
Rect event_box(const Event *event);
