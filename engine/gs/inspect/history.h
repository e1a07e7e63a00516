/* How a pixel of a followed picture came to be: what drew it, and then whatever carried it on. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/input/limits.h"
#include "render/reference/pixel.h"

/* A fragment of a draw, or a pixel of an upload or a copy. */
typedef struct {
    const MemoryOp *op;
    size_t number;    /* of the draws before it */
    int x, y;         /* in the buffer that it writes */
    PixelTrace trace; /* for a transfer, only `color_after` */
} Moment;

/* What one read circuit gives. */
typedef struct {
    bool is_on; /* at this pixel */
    int x, y;   /* in its buffer */
    uint32_t color;
    ARRAY(Moment) moments;
} CircuitHistory;

typedef struct {
    CircuitHistory front, back;
    uint32_t weight; /* of the front, out of 255 */
} PixelHistory;

/* Draws the frame's list, with every plane, on a canvas of the CPU's. Free the history whatever the
 * result. */
bool history_trace(PixelHistory *history, const MemoryFrame *frame, const DrawList *list,
                   Canvas *canvas, int x, int y, Error *error);
void history_free(PixelHistory *history);

static inline bool fail_too_many_fragments(Error *error) {
    return FAIL(error, ERROR_TOO_LARGE,
                "over %d fragments cover this pixel; narrow it with upto or hide",
                LIMIT_PIXEL_FRAGMENTS);
}
