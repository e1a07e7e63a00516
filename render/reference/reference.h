/* The reference back end: scalar, one fragment at a time, and the definition of the right answer.
 */
#pragma once

#include "render/reference/pixel.h"

/* Told of every fragment that covers one pixel of the frame, in order. */
typedef struct {
    int x, y;
    /* `number` counts the list's draws from 0, leaving out those of internal passes. */
    void (*report)(void *context, size_t number, const Draw *draw, const PixelTrace *trace);
    void *context;
} PixelProbe;

/* With a probe, the canvas is for one frame and only the probed pixel of it is sure to be drawn.
 * NULL if memory ran out. */
Canvas *reference_open(const PixelProbe *probe);

/* Reports the fragments that a pass is about to draw at a pixel of its own, and changes nothing. */
void reference_try_pixel(const HostPass *pass, size_t draws_before, const PixelProbe *probe);
