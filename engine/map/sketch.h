/* Pictures of how a frame was drawn, in place of its colour. */
#pragma once

#include "engine/map/timeline.h"

typedef struct {
    Show show;
    int highlight; /* a draw's place in the list, or -1 */
} Sketch;

/* For the frame that the playhead has just drawn, at a traced view. It draws on the canvas again,
 * so the frame's planes are lost. NULL on failure. */
Image *sketch_draw(Playhead *head, const View *view, Sketch sketch, Error *error);
