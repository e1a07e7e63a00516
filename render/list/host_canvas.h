/* What the CPU back ends share: surfaces in ordinary memory, and the walk over a list's passes. */
#pragma once

#include "render/list/canvas.h"

/* One pass, with its surfaces found. */
typedef struct {
    const DrawList *list;
    const Pass *pass;
    const Image *const *surfaces; /* by number; those that the pass samples are set */
    Image *color, *depth, *tags;  /* the last two may be NULL */
    Image *memory;                /* for a transfer */
    bool keep_depth;              /* someone will read the depth surface after this pass */
    Deadline deadline;
} HostPass;

enum { HOST_SPARE_BYTES = 24 << 20 };

typedef struct HostCanvas HostCanvas;

/* A back end's own canvas starts with this. */
struct HostCanvas {
    Canvas canvas;
    bool (*run_pass)(HostCanvas *canvas, const HostPass *pass, Error *error);
    ARRAY(Image *) targets; /* by surface number; the fixed ones last from frame to frame */
    ARRAY(Image *) spares;  /* to be used again, as fresh memory is slow to touch */
    size_t spare_bytes;
    ARRAY(const Image *) surfaces;
};

/* Fills in `draw` and `read`. The back end sets `close` and `run_pass`. */
void host_canvas_init(HostCanvas *canvas);
void host_canvas_release(HostCanvas *canvas);
