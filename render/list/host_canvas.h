/* What the CPU back ends share: surfaces in ordinary memory, and the walk over a list's passes. */
#pragma once

#include "render/list/canvas.h"

/* What a pass draws to: a buffer of local memory if it has a layout, or else rows. */
typedef struct {
    uint32_t *words; /* NULL if there is none */
    const Layout *layout;
    Rows rows;
} HostPlane;

/* One pass, with its surfaces found. */
struct HostPass {
    const DrawList *list;
    const Pass *pass;
    const Image *const *surfaces; /* by number; those that hold what the pass uses are set */
    HostPlane color, depth, tags;
    Rect area;
    bool keep_depth; /* someone will read the depth surface after this pass */
    Tally tally;
    const uint32_t *memory; /* if the list has local memory */
};

static inline bool pass_tallies(const HostPass *pass, const Draw *draw) {
    return !pass->pass->internal && draw->id - pass->tally.first_id < pass->tally.id_count;
}

/* What a draw samples. */
typedef struct {
    const uint32_t *words; /* NULL if there is none */
    int width, height;
    TexelRows rows;
    uint32_t index_bits; /* 4 or 8 if each texel is a byte that indexes `colors`; or else 0 */
    const uint32_t *colors;
    bool has_margins; /* SCRATCH_PADDING words on either side may be read */
} HostTexture;

HostTexture host_texture(const HostPass *pass, uint32_t number);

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
