/* Times several ways of drawing one frame, by turns, so that all meet the same machine noise. */
#pragma once

#include "tests/bench/peer.h"
#include "tests/bench/scenes.h"

/* A canvas, or else the peer. */
typedef struct {
    const char *name;
    Canvas *canvas;
    Peer *peer;
    Pool *pool;     /* for building */
    DrawList *own;  /* if set, a map's list is built into this, and that is timed too */
    double best_ms; /* until the colour is in host memory */
    /* The percentage of pixels equal to the first runner's; for the peer, merely near them. */
    double alike;
} Runner;

/* Fails if a canvas differs from the first runner at all, or the peer's picture is not like it. */
bool race(const Settings *settings, const Scene *scene, Runner *runners, size_t count,
          Error *error);
