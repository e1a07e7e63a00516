/* Seeking in the bundled cutscene, as the daemon does it for a request. */
#pragma once

#include "engine/map/timeline.h"

enum { PLAYBACK_BUDGET = 256 * 1000 * 1000 };

/* The caller sets the canvas and zeroes the rest. */
typedef struct {
    Canvas *canvas;
    Map *map;
    Timeline *timeline;
    DrawList list;
    int last_step; /* the last that depends on the frames before it; those after are blank */
    /* What the latest seek took, read-back included. */
    int frames;
    double ms;
} Playback;

/* Loads the map, and then seeks to its last step with no checkpoint yet saved. */
bool playback_from_cold(Playback *playback, Error *error);
bool playback_seek(Playback *playback, int step, Error *error);
void playback_free(Playback *playback);
