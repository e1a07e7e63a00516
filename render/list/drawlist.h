/* The draw list: one frame, as ordered passes of draws over surfaces.
 *
 * It is plain data. One thread builds it; after that it is read-only and any back end, on any
 * thread, may draw it. It borrows the images and names that it is given.
 *
 * A pass never samples the surfaces it draws to. A draw that wants the frame as a texture gets a
 * copy, made by an earlier pass (see capture.h), so a back end may draw tiles in any order.
 *
 * A list may also have the GS's local memory. Passes draw straight in that, but sample only what
 * transfers have copied from it into the list's scratch surface. */
#pragma once

#include "render/gs/transfer.h"
#include "render/image/image.h"
#include "render/list/state.h"
#include "render/support/memory.h"

/* Rises whenever a correction changes any pixel of any map. */
enum { RENDER_REVISION = 2 };

enum {
    TARGET_MAX_SIDE = 4096,
    COORDINATE_LIMIT = 1 << 24, /* of |x|, |y|, |u| and |v|, in sixteenths */
    DRAW_MAX_ID = (1 << 24) - 1,
    STREAM_PADDING = 16,
    SCRATCH_PADDING = 256, /* words that may be read, at either end of those in use */
    TILE_WIDTH = 64,       /* a page of 32-bit pixels */
    TILE_HEIGHT = 32,
};

typedef struct {
    int32_t x, y; /* 1/16 pixel */
    uint32_t z;
    uint32_t color;
    float s, t, q; /* tame values; or, without `stq`, U and V in whole sixteenths and 1 */
    uint32_t fog;  /* 0..255 */
} Vertex;

/* The nearest value that is 0 or has a magnitude in 2^-30..2^30. Among such values the pipeline
 * meets no infinity and no denormal, which GPUs and CPUs treat differently. */
static inline float tame(float value) {
    float size = value < 0 ? -value : value;
    if (size > 0x1p30F)
        return value < 0 ? -0x1p30F : 0x1p30F;
    return size >= 0x1p-30F ? value : 0;
}

typedef enum {
    PRIM_POINTS,
    PRIM_LINES,
    PRIM_LINE_STRIP,
    PRIM_TRIANGLES,
    PRIM_STRIP,
    PRIM_FAN,
    PRIM_SPRITE,
} Prim;

typedef struct {
    DrawState state;
    Prim prim;
    bool indexed;          /* `first` and `count` are in the list's indices, else its vertices */
    uint32_t first, count; /* vertices left over after the last whole primitive are ignored */
    uint32_t id;           /* what the id buffer records */
    bool continues;        /* it is more of the draw before, and has that one's number */
    const char *name;      /* a label; may be NULL */
    int layer, steps_back; /* labels */
    /* If it is known: how far the alpha of every vertex stays from 0, and from 255. */
    uint8_t alpha_margins[2];
} Draw;

/* Every list has these surfaces first. */
enum {
    SURFACE_COLOR,
    SURFACE_DEPTH,
    SURFACE_TAGS,
    SURFACE_MEMORY,
    SURFACE_PREVIOUS,
    SURFACE_FIXED_COUNT
};

typedef enum {
    SURFACE_IS_TARGET,  /* drawn to by the list's own passes */
    SURFACE_IS_TEXTURE, /* `image` */
    SURFACE_IS_COPY,    /* a capture of the frame: the rectangle at (x, y) */
    SURFACE_IS_SCALED,  /* a capture of the frame: all of it, scaled */
    SURFACE_IN_MEMORY,  /* a buffer of local memory, which can only be drawn to */
    SURFACE_IN_SCRATCH, /* a copy of part of such a buffer */
} SurfaceRole;

typedef struct {
    SurfaceRole role;
    int width, height;
    int x, y;
    /* For SURFACE_PREVIOUS, NULL means the last frame drawn on the same canvas, or else zeros.
     * SURFACE_MEMORY starts as a copy of its image, or without one as the canvas's last list left
     * it. */
    const Image *image;

    Layout layout; /* of the buffer, for the last two roles; the rest is for the last */
    int last_level;
    Rect area; /* whole columns: all that is read of level 0, or all of it if it has others */
    uint32_t
        start; /* in the scratch surface, in words. An index takes a byte, and a colour a word */
    uint32_t colors; /* likewise: where the indices' colours are */
} Surface;

typedef struct {
    /* Targets of one size, which the first pass over them clears; or see `area`. */
    uint32_t color, depth, tags;
    bool has_depth; /* without it no draw tests or writes Z */
    bool has_tags;  /* it draws what the frame shows */
    ColorFormat color_format;
    DepthFormat depth_format;
    bool clear;
    uint32_t clear_color, clear_depth; /* as they are stored */
    bool internal; /* makes a capture: its draws are not counted, traced or exported */
    uint32_t first_draw, draw_count;
    /* For a pass in local memory: whole tiles round all that it draws. Over those, no two pixels of
     * its colour and depth share an address. Its tags are a target that reaches as far. */
    Rect area;
    /* A pass that has these, which are done in order, is internal and has nothing else. Besides
     * scratch and the frame's colour, they may fill one target: its `depth`. */
    uint32_t first_transfer, transfer_count;
    uint32_t mark; /* for a watcher: one more than the event that comes next, or 0 */
} Pass;

/* How Z maps back to view depth: Z = 16 * (cz * w + az) / w. All zero if it does not. */
typedef struct {
    float az, cz;
} Projection;

typedef struct {
    int width, height;
    double aspect; /* the shown picture's width over its height */
    Projection projection;
    int shown_x, shown_y; /* where the frame's corner is in the passes that have tags */
    uint32_t scratch;     /* that surface, if the list has local memory */
    ARRAY(Surface) surfaces;
    ARRAY(Pass) passes;
    ARRAY(Draw) draws;
    ARRAY(Transfer) transfers;
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(uint8_t) stream; /* for uploads, which may read STREAM_PADDING bytes past their own */
    bool is_partial; /* it leaves out what the frame does not show, so memory is not as it should be
                      */
    /* Set once memory has run out. Building may go on harmlessly, but no back end draws it. */
    bool failed;
} DrawList;

typedef struct {
    int width, height;
    ColorFormat color_format;
    DepthFormat depth_format;
    uint32_t clear_color, clear_depth; /* before conversion to the formats */
} FrameSetup;

/* Starts a frame in a zeroed or used list, keeping a used one's memory. */
void drawlist_begin(DrawList *list, const FrameSetup *setup);
void drawlist_free(DrawList *list);

/* Each returns a surface's number. */
uint32_t drawlist_add_surface(DrawList *list, Surface surface);
uint32_t drawlist_texture(DrawList *list, const Image *image);

/* Sends later draws to the pass's surfaces. Its range of draws is filled in here. */
void drawlist_add_pass(DrawList *list, Pass pass);
/* Sends later draws to the surfaces of an earlier pass, as they are. Pass 0 is the frame's. */
void drawlist_resume(DrawList *list, size_t pass);

/* Unless its area is empty. It joins the last pass if that is one of transfers. */
void drawlist_add_transfer(DrawList *list, const Transfer *transfer);

/* Adds a draw whose vertices, and indices if any, are already in the list. */
void drawlist_add_draw(DrawList *list, const Draw *draw);
/* Adds a draw together with its vertices. */
void drawlist_add(DrawList *list, Draw draw, const Vertex *vertices, size_t count);
/* Likewise, with as many indices into those as the draw's count. */
void drawlist_add_indexed(DrawList *list, Draw draw, const Vertex *vertices, size_t count,
                          const uint32_t *indices);

/* Keeps the first `count` draws, not counting those of internal passes. No draw continues. */
void drawlist_truncate(DrawList *list, size_t count);
size_t drawlist_draw_count(const DrawList *list);
bool drawlist_reads_previous(const DrawList *list);

/* A Gouraud draw over any target with every stage off. */
Draw draw_plain(Prim prim);

static inline size_t surface_bytes(const Surface *surface) {
    return surface->image ? image_bytes(surface->image)
                          : sizeof(uint32_t) * (size_t)surface->width * (size_t)surface->height;
}

/* For a surface in scratch: the part of a level that it holds. */
static inline Rect scratch_area(const Surface *surface, int level) {
    const uint32_t stored = surface->layout.stored_bits;
    return level == 0 ? surface->area
                      : rect_rounded_out((Rect){0, 0, image_level_side(surface->width, level),
                                                image_level_side(surface->height, level)},
                                         column_width(stored), column_height(stored));
}

/* Where that starts, in texels from the surface's start; past the last level, where it ends. */
static inline uint32_t scratch_level_start(const Surface *surface, int level) {
    int64_t start = 0;
    for (int i = 0; i < level; i++)
        start += rect_size(scratch_area(surface, i));
    return (uint32_t)start;
}

/* The surface that has another's words. */
static inline uint32_t drawlist_holder(const DrawList *list, uint32_t surface) {
    const SurfaceRole role = list->surfaces.items[surface].role;
    return role == SURFACE_IN_MEMORY    ? SURFACE_MEMORY
           : role == SURFACE_IN_SCRATCH ? list->scratch
                                        : surface;
}

/* The surface that a transfer fills, unless that is scratch or the frame's colour; otherwise 0. */
static inline uint32_t transfer_target(const DrawList *list, const Transfer *t) {
    return transfer_has_surface(t) && t->surface != list->scratch ? t->surface : 0;
}

static inline Rect pass_area(const DrawList *list, const Pass *pass) {
    const Surface *target = &list->surfaces.items[pass->color];
    return rect_is_empty(pass->area) ? (Rect){0, 0, target->width, target->height} : pass->area;
}

/* Pixel (x, y) of a linear surface is word `origin + y * pitch + x` of its holder. */
typedef struct {
    int32_t origin, pitch;
} Rows;

static inline Rows surface_rows(const Surface *surface) {
    const Rect area = surface->area;
    const int pitch = area.x1 - area.x0;
    return surface->role == SURFACE_IN_SCRATCH
               ? (Rows){(int32_t)surface->start - area.y0 * pitch - area.x0, pitch}
               : (Rows){0, surface->width};
}

/* Texel (i, j) of a level is number `origins[level] + j * P + i` from the texture's start, where P
 * is the larger of `pitch >> level` and `least_pitch`. */
typedef struct {
    int32_t origins[IMAGE_MAX_LEVELS + 1];
    int32_t pitch, least_pitch;
    int32_t end; /* past the last texel */
} TexelRows;

TexelRows surface_texel_rows(const Surface *surface);

/* The surface whose size S and T are measured in. The draw has a texture of either kind. */
static inline uint32_t state_sized_surface(const DrawState *state) {
    return state->texture.enabled ? state->texture.surface : state->z_texture.surface;
}

static inline bool state_is_textured(const DrawState *state) {
    return state->texture.enabled || state->z_texture.op != ZTEX_DISABLE;
}

static inline int prim_corner_count(Prim prim) {
    if (prim == PRIM_POINTS)
        return 1;
    return prim == PRIM_TRIANGLES || prim == PRIM_STRIP || prim == PRIM_FAN ? 3 : 2;
}

static inline bool prim_shares_vertices(Prim prim) {
    return prim == PRIM_LINE_STRIP || prim == PRIM_STRIP || prim == PRIM_FAN;
}

static inline uint32_t draw_primitive_count(const Draw *draw) {
    uint32_t corners = (uint32_t)prim_corner_count(draw->prim);
    if (!prim_shares_vertices(draw->prim))
        return draw->count / corners;
    return draw->count < corners ? 0 : draw->count - corners + 1;
}

/* What it takes to find the corners of any of a draw's primitives. */
typedef struct {
    const uint32_t *indices; /* NULL if it has none */
    uint32_t first, step, hub_step, count;
} CornerFinder;

static inline CornerFinder corner_finder(const DrawList *list, const Draw *draw) {
    const uint32_t count = (uint32_t)prim_corner_count(draw->prim),
                   step = prim_shares_vertices(draw->prim) ? 1 : count;
    return (CornerFinder){draw->indexed ? list->indices.items : NULL, draw->first, step,
                          draw->prim == PRIM_FAN ? 0 : step, count};
}

static inline void corners_by(const CornerFinder *finder, uint32_t n, uint32_t corners[3]) {
    const uint32_t start = finder->first + n * finder->step;
    const uint32_t a = finder->first + n * finder->hub_step, b = start + (finder->count > 1),
                   c = start + finder->count - 1, *indices = finder->indices;
    corners[0] = indices ? indices[a] : a;
    corners[1] = indices ? indices[b] : b;
    corners[2] = indices ? indices[c] : c;
}

/* The vertex numbers of a draw's nth primitive. One with fewer than three repeats its last. */
static inline void draw_corners(const DrawList *list, const Draw *draw, uint32_t n,
                                uint32_t corners[3]) {
    const CornerFinder finder = corner_finder(list, draw);
    corners_by(&finder, n, corners);
}
