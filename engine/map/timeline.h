/* Drawing a step that depends on the frames before it.
 *
 * A run is the frames of one map under one view and back end. The timeline keeps some frames of
 * each run as checkpoints, within a budget, and draws forward from the nearest. A checkpoint is
 * exactly the frame that drawing would give (for a map with local memory, that memory), so what is
 * cached changes nothing but the time taken. Any number of threads may share a timeline; those on
 * the same run share its work. */
#pragma once

#include "engine/map/map.h"
#include "render/list/canvas.h"

typedef struct Timeline Timeline;

/* `budget` is in bytes. NULL if memory ran out. */
Timeline *timeline_create(size_t budget);
void timeline_destroy(Timeline *timeline);
size_t timeline_bytes(Timeline *timeline);

/* One thread's way through a run. The caller sets the first group of fields, zeroes the rest, and
 * draws nothing else on the canvas meanwhile. */
typedef struct {
    Timeline *timeline;
    const Map *map;
    Canvas *canvas;
    const char
        *backend;   /* checkpoints are not shared between back ends, so each does its own work */
    DrawList *list; /* zeroed or used; it ends up as the step's */
    DrawOptions options;
    /* If the caller will go on to draw each step up to this one, under the same view. */
    int last_step;

    int frames_drawn;
    double build_ms;     /* spent building lists */
    int steps_on_canvas; /* one more than the step that the canvas holds whole, or 0 */
    Image *previous;
    /* The next step's list, built on another thread while this one was drawn. */
    DrawList ahead;
    bool is_ahead;
    int ahead_step;
} Playhead;

/* Builds the step's list and draws it on the canvas. The view has been checked. */
bool playhead_draw(Playhead *head, const View *view, Error *error);

/* Only makes `previous` the frame or the memory that the view goes on from, if it needs any. */
bool playhead_prepare(Playhead *head, const View *view, Error *error);

/* Only builds the list, with the previous frame in it as an image if it samples that. */
bool playhead_build(Playhead *head, const View *view, Error *error);

/* Lets go of what the list borrowed from the playhead. */
void playhead_finish(Playhead *head);
