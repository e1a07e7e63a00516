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
    uint16_t x, y;
    uint32_t z, fog, uv;
    uint64_t rgbaq, st;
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
    GsVertex queue[3];
    int queued;
    Inflow inflow;
    GifPath paths[GIF_PATHS];
} GsState;

/* A state at work on a frame. The rest starts zeroed. */
typedef struct {
    GsState state;
    MemoryFrame *frame;
    uint32_t draws;
    bool is_drawing;     /* the last op is a draw with the registers as they are */
    float st_scale[2];   /* for that draw */
    uint32_t unsent;     /* pixels of the inflow that are in the stream, and in no op yet */
    size_t unsent_start; /* in the stream */
} Gs;

/* gif.c. The data is whole quadwords, for the path of that number. */
void gif_feed(Gs *gs, int number, Bytes data);

/* gs.c */
void gs_write(Gs *gs, uint32_t address, uint64_t value);
/* A write to XYZ2 or XYZ3. */
void gs_kick(Gs *gs, uint64_t xyz, bool draws);
/* What writing a context's TEX0 does to the palette. */
void gs_load_palette(Gs *gs, int context);
/* Adds an op after any that are owed. */
void gs_add(Gs *gs, const MemoryOp *op);

/* transfers.c */
Inflow inflow_of(uint64_t bitbltbuf, uint64_t trxpos, uint64_t trxreg);
void gs_start_transfer(Gs *gs);
void gs_receive(Gs *gs, Bytes data);
/* Adds the uploads that are owed. */
void gs_send_pixels(Gs *gs);

/* drawing.c */
/* The draw that the registers describe, with no vertices; and what its S and T are multiplied by.
 */
void draw_from_registers(const uint64_t *registers, MemoryDraw *out, float st_scale[2]);
