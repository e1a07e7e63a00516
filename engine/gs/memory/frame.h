/* A frame that is drawn in the GS's local memory: what is done to memory, in order, and what is
 * then shown. It is plain data. Dumps and draw maps make one, and plan.h turns it into passes. */
#pragma once

#include "engine/map/view.h"
#include "render/list/geometry.h"

/* A texture in memory. */
typedef struct {
    Layout levels[IMAGE_MAX_LEVELS]; /* up to the draw's max_level */
    int32_t width, height;           /* at most MEMORY_SIDE */
    AlphaExpansion alpha;
    PaletteUse palette;
} Texels;

typedef struct {
    /* Of points, lines, triangles or sprites. Its texture's surface is not yet set. */
    Draw draw;
    Layout frame, z; /* of one width, with 16 bits or more */
    Texels texels;
    const Image *image; /* if set, it is sampled in place of memory; `texels` has its size */
    /* A primitive samples memory as it was at the last snapshot, and one is taken before the first.
     * Without `shares_snapshots`, one is taken before every other too. With it, only before those
     * whose rising numbers are this part of the frame's `snapshots`. */
    Flag shares_snapshots;
    uint32_t first_snapshot, snapshot_count;
    uint32_t first_vertex,
        vertex_count;        /* all that its indices name; or none, if that is not known */
    uint32_t first_register; /* of the GS's, if the frame has details */
} MemoryDraw;

typedef struct {
    Layout from, to;
    Rect area;    /* in `from` */
    int32_t x, y; /* where its corner goes */
    bool reverse_x, reverse_y;
} MemoryCopy;

/* Where an area of the copy's source goes. */
static inline Rect copy_destination(const MemoryCopy *copy, Rect area) {
    int dx = copy->x - copy->area.x0, dy = copy->y - copy->area.y0;
    return (Rect){area.x0 + dx, area.y0 + dy, area.x1 + dx, area.y1 + dy};
}

/* The frame, or as much of each pixel as the draw's mask leaves open: its low bytes or its top one.
 */
static inline Layout layout_written(const MemoryDraw *op) {
    const uint32_t kept = op->draw.state.output.keep_bits;
    Layout layout = op->frame;
    if (layout.bits == 32 && kept >> 24 == 255)
        layout.bits = 24;
    else if (layout.bits == 32 && (kept & 0xffffff) == 0xffffff)
        layout.bits = 8, layout.shift = 24;
    return layout;
}

/* A read-back changes nothing, so only a frame that has details holds any. */
typedef enum { OP_DRAW, OP_UPLOAD, OP_COPY, OP_PALETTE, OP_READBACK } OpKind;

/* Where the ids, fog and depth of what it reads go along with the colours. */
typedef enum { CARRIES_NOTHING, CARRIES_ALL, CARRIES_BY_ALPHA } Carrying;

typedef struct {
    OpKind kind;
    union {
        MemoryDraw draw;
        MemoryCopy copy;
        Transfer transfer; /* an upload, whose pixels may share addresses; a palette's load; or a
                              read-back */
    };
    Carrying carries;
    bool delivers;  /* it carries a picture towards the screen, and so is done even past `upto` */
    int steps_back; /* from the view's */
    uint32_t event; /* in its step of a dump. The parts of an upload share one */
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
    bool follows; /* ids, fog and depth are traced back through the ops that carry pixels */
} Display;

typedef struct MemoryFrame MemoryFrame;
typedef struct Roles Roles;

/* Zeroed is empty. */
struct MemoryFrame {
    const Image *start; /* memory beforehand; NULL for whatever the canvas has */
    ARRAY(MemoryOp) ops;
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices, snapshots;
    ARRAY(uint8_t) stream;
    Display display; /* set before any op is added */
    bool failed;     /* memory ran out */

    /* If this is set, it also has the registers of each draw of a dump, and its read-backs. */
    bool has_details;
    ARRAY(uint64_t) registers;

    Roles *roles; /* if set, each op is given its role as it is added */
    /* If set, what its hide, upto and off say is left out. */
    const View *view;
    size_t draws_offered;
    /* If set, each op goes to this in place of `ops`, while it is still in the CPU's cache. The
     * frame is then the first member of something larger. */
    void (*take)(MemoryFrame *frame, const MemoryOp *op);
};

/* What the op refers to is in the frame already. */
void memory_frame_add(MemoryFrame *frame, const MemoryOp *op);
/* Into an empty frame. */
void memory_frame_copy(MemoryFrame *frame, const MemoryFrame *from);
/* Of what it holds. */
size_t memory_frame_bytes(const MemoryFrame *frame);
void memory_frame_free(MemoryFrame *frame);

static inline const Vertex *memory_vertex(const MemoryFrame *frame, const Draw *draw, uint32_t n) {
    return &frame->vertices
                .items[draw->indexed ? frame->indices.items[draw->first + n] : draw->first + n];
}

/* U or V at a vertex of the draw, in sixteenths. */
static inline int vertex_texel(const MemoryDraw *op, const Vertex *v, int axis) {
    const float along = axis ? v->t : v->s,
                size = (float)(16 * (axis ? op->texels.height : op->texels.width));
    return (int)(op->draw.state.stq ? affine_coordinate(along * size, v->q) : along);
}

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

enum { PALETTE_GROUPS = PALETTE_SLOTS / 16 };

/* A bit for each 16 slots that a load writes, or that a texture may look up. */
uint32_t palette_groups_loaded(const Transfer *load);
uint32_t palette_groups_read(const Texels *texels);

/* Reads as much of the circuit as a picture of that size shows, to its place in SURFACE_COLOR. */
Transfer circuit_read(const Circuit *circuit, int width, int height);
/* The same, as the colours that the display makes of it. */
Transfer circuit_colors(const Circuit *circuit, int width, int height);
