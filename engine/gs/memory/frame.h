/* A frame that is drawn in the GS's local memory: what is done to memory, in order, and what is
 * then shown. It is plain data. Dumps and draw maps make one, and plan.h turns it into passes. */
#pragma once

#include "engine/map/view.h"
#include "render/list/drawlist.h"

/* A texture in memory. */
typedef struct {
    Layout levels[IMAGE_MAX_LEVELS]; /* up to the draw's max_level */
    int32_t width, height;           /* at most MEMORY_SIDE */
    AlphaExpansion alpha;
    PaletteUse palette;
} Texels;

typedef struct {
    /* Of points, lines, triangles or sprites, not indexed. Its texture's surface is not yet set. */
    Draw draw;
    Layout frame, z; /* of one width, with 16 bits or more */
    Texels texels;
} MemoryDraw;

typedef struct {
    Layout from, to;
    Rect area;    /* in `from` */
    int32_t x, y; /* where its corner goes */
    bool reverse_x, reverse_y;
} MemoryCopy;

typedef enum { OP_DRAW, OP_UPLOAD, OP_COPY, OP_PALETTE } OpKind;

typedef struct {
    OpKind kind;
    union {
        MemoryDraw draw;
        MemoryCopy copy;
        Transfer transfer; /* an upload, whose pixels may share addresses; or a palette's load */
    };
} MemoryOp;

/* One of the display's read circuits. It is off if its area is empty. */
typedef struct {
    Layout layout;
    Rect area;
    int32_t x, y; /* where its corner is in the picture */
} Circuit;

typedef struct {
    Circuit front, back;
    uint32_t background;
    uint32_t weight; /* of the front: up to 255, or MERGE_BY_PIXEL */
    bool alpha_from_back;
} Display;

/* Zeroed is empty. */
typedef struct {
    const Image *start; /* memory beforehand; NULL for whatever the canvas has */
    ARRAY(MemoryOp) ops;
    ARRAY(Vertex) vertices;
    ARRAY(uint8_t) stream;
    Display display;
    bool failed; /* memory ran out */
} MemoryFrame;

void memory_frame_add(MemoryFrame *frame, const MemoryOp *op);
/* Into an empty frame. */
void memory_frame_copy(MemoryFrame *frame, const MemoryFrame *from);
/* Of what it holds. */
size_t memory_frame_bytes(const MemoryFrame *frame);
void memory_frame_free(MemoryFrame *frame);

/* Leaves out what the view's hide, upto and off say. */
void memory_frame_narrow(MemoryFrame *frame, const View *view);

/* The circuit whose buffer the ids, depth and pixel histories are of. */
static inline const Circuit *display_main(const Display *display) {
    return rect_is_empty(display->front.area) ? &display->back : &display->front;
}

/* Whether draws to `frame` are seen, pixel for pixel, through the circuit. */
static inline bool circuit_shows(const Circuit *circuit, const Layout *frame) {
    const Layout *shown = &circuit->layout;
    return shown->base == frame->base && shown->width == frame->width &&
           (shown->psm & ~1U) == (frame->psm & ~1U);
}

/* Loading `size` entries, as a square or else as a row from (x, y). */
Transfer palette_load(Layout from, PaletteUse use, uint32_t size, bool is_row, int x, int y);
