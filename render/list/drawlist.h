/* The draw list: one frame, as ordered passes of draws over surfaces.
 *
 * It is plain data. One thread builds it; after that it is read-only and any back end, on any
 * thread, may draw it. It borrows the images and names that it is given.
 *
 * A pass never samples the surfaces it draws to. A draw that wants the frame as a texture gets a
 * copy, made by an earlier pass (see capture.h), so a back end may draw tiles in any order.
 *
 * A list may also have the GS's local memory, which only transfers reach (see transfer.h). */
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
    int layer;             /* a label */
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
} SurfaceRole;

typedef struct {
    SurfaceRole role;
    int width, height;
    int x, y;
    /* For SURFACE_PREVIOUS, NULL means the last frame drawn on the same canvas, or else zeros.
     * SURFACE_MEMORY starts as a copy of its image, or without one as the canvas's last list left
     * it. */
    const Image *image;
    int last_level; /* without an image; transfers fill the levels */
} Surface;

typedef struct {
    /* Surfaces of one size. The first pass over them clears, or transfers fill what is drawn on. */
    uint32_t color, depth, tags;
    bool has_depth; /* without it no draw tests or writes Z */
    bool has_tags;  /* it draws what the frame shows */
    ColorFormat color_format;
    DepthFormat depth_format;
    bool clear;
    uint32_t clear_color, clear_depth; /* as they are stored */
    bool internal; /* makes a capture: its draws are not counted, traced or exported */
    uint32_t first_draw, draw_count;
    Transfer transfer; /* if it is one, it is internal and has no draws */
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
    ARRAY(Surface) surfaces;
    ARRAY(Pass) passes;
    ARRAY(Draw) draws;
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(uint8_t) stream; /* for uploads, which may read STREAM_PADDING bytes past their own */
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

/* Adds a pass of its own, unless the area is empty. The surface is ignored if it takes none. */
void drawlist_add_transfer(DrawList *list, uint32_t surface, const Transfer *transfer);

/* Adds a draw whose vertices, and indices if any, are already in the list. */
void drawlist_add_draw(DrawList *list, const Draw *draw);
/* Adds a draw together with its vertices. */
void drawlist_add(DrawList *list, Draw draw, const Vertex *vertices, size_t count);

/* Keeps the first `count` draws, not counting those of internal passes. No draw continues. */
void drawlist_truncate(DrawList *list, size_t count);
size_t drawlist_draw_count(const DrawList *list);
bool drawlist_reads_previous(const DrawList *list);

/* A Gouraud draw over any target with every stage off. */
Draw draw_plain(Prim prim);

/* Where a level of a surface without an image starts, in words; past the last, where it ends. */
static inline size_t surface_level_start(const Surface *surface, int level) {
    size_t start = 0;
    for (int i = 0; i < level; i++)
        start += (size_t)image_level_side(surface->width, i) *
                 (size_t)image_level_side(surface->height, i);
    return start;
}

static inline size_t surface_bytes(const Surface *surface) {
    return surface->image
               ? image_bytes(surface->image)
               : sizeof(uint32_t) * surface_level_start(surface, surface->last_level + 1);
}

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

/* The vertex numbers of a draw's nth primitive. One with fewer than three repeats its last. */
static inline void draw_corners(const DrawList *list, const Draw *draw, uint32_t n,
                                uint32_t corners[3]) {
    uint32_t count = (uint32_t)prim_corner_count(draw->prim);
    uint32_t start = draw->first + (prim_shares_vertices(draw->prim) ? n : n * count);
    corners[0] = draw->prim == PRIM_FAN ? draw->first : start;
    corners[1] = start + (count > 1);
    corners[2] = start + count - 1;
    for (int i = 0; draw->indexed && i < 3; i++)
        corners[i] = list->indices.items[corners[i]];
}
