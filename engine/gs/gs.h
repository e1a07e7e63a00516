/* The GS as a program sees it: registers, a vertex queue, a transfer, and a GIF parser for each
 * path.
 *
 * It holds no pixels. What it is told to do goes into a MemoryFrame. */
#pragma once

#include "engine/gs/memory/frame.h"

/* Registers, by address. Where there are two contexts, this is the first. */
enum {
    PRIM = 0x00,
    RGBAQ = 0x01,
    ST = 0x02,
    UV = 0x03,
    XYZF2 = 0x04,
    XYZ2 = 0x05,
    TEX0 = 0x06,
    CLAMP = 0x08,
    FOG = 0x0a,
    XYZF3 = 0x0c,
    XYZ3 = 0x0d,
    TEX1 = 0x14,
    TEX2 = 0x16,
    XYOFFSET = 0x18,
    PRMODECONT = 0x1a,
    PRMODE = 0x1b,
    TEXCLUT = 0x1c,
    SCANMSK = 0x22,
    MIPTBP1 = 0x34,
    MIPTBP2 = 0x36,
    TEXA = 0x3b,
    FOGCOL = 0x3d,
    TEXFLUSH = 0x3f,
    SCISSOR = 0x40,
    ALPHA = 0x42,
    DIMX = 0x44,
    DTHE = 0x45,
    COLCLAMP = 0x46,
    TEST = 0x47,
    PABE = 0x49,
    FBA = 0x4a,
    FRAME = 0x4c,
    ZBUF = 0x4e,
    BITBLTBUF = 0x50,
    TRXPOS = 0x51,
    TRXREG = 0x52,
    TRXDIR = 0x53,
    HWREG = 0x54,
    REGISTER_COUNT,
};

/* PRIM's types, and its attribute bits. */
enum { GS_POINT, GS_LINE, GS_LINE_STRIP, GS_TRIANGLE, GS_STRIP, GS_FAN, GS_SPRITE, GS_NOTHING };
enum { IIP = 3, TME, FGE, ABE, AA1, FST, CTXT };

enum { GIF_PATHS = 4, QUADWORD = 16 };

/* Bits first..last of a register. */
static inline uint32_t bits_of(uint64_t value, int first, int last) {
    return (uint32_t)(value >> first & (((uint64_t)2 << (last - first)) - 1));
}

static inline int int_of(uint64_t value, int first, int last) {
    return (int)bits_of(value, first, last);
}

static inline bool bit_of(uint64_t value, int place) {
    return value >> place & 1;
}

typedef struct {
    uint64_t tag, descriptors;
    uint32_t loops_left, next; /* the descriptor's index */
} GifPath;

typedef struct {
    uint32_t xy, z, color, uv;
    uint32_t s, t, q; /* floats' bits */
    uint16_t fog;
    /* If it ends a primitive that is drawn: one more than the place of that one's first corner. The
     * others are the last vertices up to this one. */
    uint16_t opener;
} GsVertex;

/* A transfer from the host. */
typedef struct {
    Layout layout;
    Rect area;
    uint32_t done;    /* pixels; it is over when they fill the area */
    uint8_t split[2]; /* the start of a 24-bit pixel whose end is still to come */
    uint8_t split_size;
} Inflow;

/* All that lasts from one vertical sync to the next. */
typedef struct {
    uint64_t registers[REGISTER_COUNT]; /* PRIM has the attributes in force */
    uint32_t q_latch;
    uint32_t palette_bases[2]; /* CBP0 and CBP1 */
    bool palette_is_square;    /* the last load was CSM1 */
    GsVertex queue[2];
    uint32_t queued;
    Inflow inflow;
    GifPath paths[GIF_PATHS];
} GsState;

/* Of a texture, across and down. Its sides may have grown to hold a region. */
typedef struct {
    int sides[2];    /* as TEX0 has them */
    float scales[2]; /* that S and T are multiplied by */
} StatedSize;

/* Which primitives of a draw that samples its own target take a new snapshot. See snapshots.c. */
enum { WATCHED_BOXES = 512 };

typedef struct {
    enum { WATCH_NOTHING, WATCH_FLUSHES, WATCH_PAGES } watches;
    bool is_flushed;
    int last_page[2];
    uint32_t count;                 /* of the primitives since the last snapshot */
    Rect all, boxes[WATCHED_BOXES]; /* what they cover; the second has the latest, as a ring */
} Watch;

enum { STAGED_VERTICES = 256 };

/* Kicked vertices wait here, as they came, to be made the draw's in one go. */
typedef struct {
    GsVertex vertices[STAGED_VERTICES];
    uint32_t count, oldest; /* the vertex queue starts at the second */
    uint32_t corners, step; /* of PRIM's type; how far a primitive moves the oldest on */
    bool draws;             /* it is a type that does */
} Staging;

/* Where each part of a vertex is in a PACKED loop that does nothing but kick one. */
typedef struct {
    uint64_t descriptors;
    uint32_t length; /* in quadwords; 0 if this describes no loop yet */
    bool is_vertex;
    int8_t places[16]; /* by descriptor; -1 if it has none */
} VertexLoop;

/* What a step has done so far. */
typedef struct {
    uint32_t events[OP_READBACK + 1]; /* by kind */
    uint32_t vertices;
    uint64_t upload_bytes;
} GsTotals;

static inline uint32_t gs_event_count(const GsTotals *totals) {
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(totals->events); i++)
        count += totals->events[i];
    return count;
}

/* A state at work on a frame. */
typedef struct {
    GsState state; /* but for its queue */
    MemoryFrame *frame;
    /* For draws 1 to `name_count`; later ones have the last name, and its id. May be NULL. */
    const char *const *names;
    uint32_t name_count;
    /* The frame gets ops only, without vertices or pixels, which is far quicker. */
    bool skims;
    uint32_t first_id; /* is added to those ids */
    int steps_back;
    uint32_t events, most_events; /* the rest add nothing to the frame */
    uint32_t upload_end;          /* one more than the event of the inflow's last pixels, or 0 */
    GsTotals totals;
    size_t bytes; /* about what a frame would hold that kept all so far */

    /* The draw that primitives are joining, if any, is one of the two. */
    MemoryOp ops[2], *draw;
    bool is_drawing; /* it has the registers as they are */
    StatedSize stated;
    uint64_t xy_offset;
    bool is_connected; /* a strip or a fan of triangles */
    Watch watch;
    Staging staging;
    VertexLoop loop;

    uint32_t unsent;     /* pixels of the inflow that are in the stream, and in no op yet */
    size_t unsent_start; /* in the stream */
} Gs;

/* gs.c */
void gs_begin(Gs *gs, const GsState *state, MemoryFrame *frame);
/* Adds what is owed to the frame, and makes `state` whole. */
void gs_end(Gs *gs);
void gs_write(Gs *gs, uint32_t address, uint64_t value);
/* The load that this TEX0 describes. */
Transfer palette_from_registers(const uint64_t *registers, uint64_t tex0);
/* What writing a context's TEX0 does to the palette. */
void gs_load_palette(Gs *gs, int context);
/* Adds an op as a new event, after any that are owed. */
void gs_add(Gs *gs, MemoryOp *op);
/* Gives the number of a new event. */
uint32_t gs_begin_event(Gs *gs, OpKind kind);
/* Labels an op as that event's, and hands it to the frame. */
void gs_emit(Gs *gs, MemoryOp *op, uint32_t event);

/* gif.c. The data is whole quadwords, for the path of that number. */
void gif_feed(Gs *gs, int number, Bytes data);

/* vertices.c */
/* Empties the queue, for primitives of PRIM's type. */
void gs_restart_queue(Gs *gs);
/* Makes the staged primitives the draw's, and leaves only the queue. */
void gs_flush_vertices(Gs *gs);
/* Before a primitive, unless it `is_drawing`. */
void gs_begin_draw(Gs *gs);
void gs_end_draw(Gs *gs);

/* Those that have left the queue. */
static inline void gs_count_vertices(Gs *gs, size_t count) {
    gs->bytes += count * 3 * sizeof(Vertex);
    gs->totals.vertices += (uint32_t)count;
}

/* Queues a vertex, for the caller to fill in all but `opener`. */
static inline GsVertex *gs_kick(Gs *gs, bool draws) {
    Staging *s = &gs->staging;
    const bool completes = s->count + 1 - s->oldest >= s->corners;
    draws &= s->draws;
    if (!gs->is_drawing && completes && draws)
        gs_begin_draw(gs);
    else if (s->count == STAGED_VERTICES)
        gs_flush_vertices(gs);
    GsVertex *v = &s->vertices[s->count++];
    v->opener = (uint16_t)((s->oldest + 1) & -(uint32_t)(completes & draws));
    s->oldest += s->step & -(uint32_t)completes;
    return v;
}

/* snapshots.c */
void watch_begin(Watch *watch, const MemoryDraw *op);
/* Whether the draw's next primitive takes one. */
bool watch_primitive(Watch *watch, const MemoryDraw *op, const Vertex *const corners[3],
                     bool is_connected);

/* transfers.c */
Inflow inflow_of(uint64_t bitbltbuf, uint64_t trxpos, uint64_t trxreg);
void gs_start_transfer(Gs *gs);
void gs_receive(Gs *gs, Bytes data);
/* Adds the uploads that are owed. */
void gs_send_pixels(Gs *gs);

/* drawing.c */
/* Fills a zeroed draw from the registers, with no vertices. */
void draw_from_registers(const GsState *gs, MemoryDraw *out, StatedSize *stated);
/* Where a texture's level is. `c` is the registers, moved along by the context. */
Layout level_from_registers(const uint64_t *c, int k);
/* As in PCSX2, a region clamp keeps within the stated size if all of the draw's coordinates do. */
void draw_fit_regions(MemoryDraw *op, const MemoryFrame *frame, const StatedSize *stated);
