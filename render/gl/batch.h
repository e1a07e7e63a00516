/* A batch is as much of a pass as the shaders take at once. This cuts a pass into batches and lays
 * each out as shaders/state.glsl expects. It makes no GL call. */
#pragma once

#include "render/gl/heap.h"
#include "render/list/drawlist.h"

typedef struct {
    int32_t width, height;
    int32_t origins[IMAGE_MAX_LEVELS]; /* as in TexelRows, but from the start of the heap or of
                                          scratch */
    int32_t pitch, least_pitch;
    Flag is_indexed;
    uint32_t colors;
} GlPlacement;

/* The part of a draw that is in a batch. */
typedef struct {
    DrawState state;
    GlPlacement textures[2]; /* colour and Z */
    float st_scale[2];       /* from S and T to 1/16 texel */
    Prim prim;
    Flag indexed;
    uint32_t first;
    uint32_t id;
    uint32_t skipped; /* its primitives in earlier batches */
    uint32_t start;   /* the batch's primitives before it */
} GlDraw;

typedef struct {
    _Alignas(16) Layout layout; /* zeroed unless it is in local memory */
    Rows rows;
} GlTarget;

typedef struct {
    GlTarget color, depth, tags;
    Rect area;
    uint32_t draw_count, primitive_count;
    ColorFormat color_format;
    DepthFormat depth_format;
    Flag has_depth, has_tags;
    Flag clear;
    uint32_t clear_color, clear_depth;
} GlBatchHeader;

/* A place among a pass's primitives. */
typedef struct {
    uint32_t draw, primitive;
} GlCursor;

/* A batch ends when it passes either, but holds at least one primitive. */
typedef struct {
    uint64_t work; /* pixels in the primitives' boxes */
    size_t source_bytes;
} GlBatchLimits;

/* Zeroed or used; planning keeps a used one's memory. */
typedef struct {
    GlBatchHeader header; /* all but `has_tags` */
    uint64_t work;
    ARRAY(GlDraw) draws;
    ARRAY(GlSource) sources;   /* all but their buffers and offsets */
    ARRAY(uint32_t) surfaces;  /* by source */
    ARRAY(uint32_t) source_of; /* by surface; true only where `surfaces` points back */
    size_t source_bytes;
} GlBatch;

/* The work of a list's long draws, which one thread finds, last first, while another plans. */
typedef struct {
    const DrawList *list;
    _Atomic uint32_t *works; /* by draw; 0 if it is not known, or is great */
    size_t pass;             /* those from this one on are done, */
    uint32_t draws_done;     /* and so many of the one before */
} GlForecast;

/* Weighs one more draw. False if there was none. */
bool gl_forecast_step(GlForecast *forecast);

/* Plans the batch that starts at the cursor, and moves the cursor on. False if memory ran out. */
bool gl_batch_plan(GlBatch *batch, const GlForecast *forecast, const Pass *pass, GlCursor *cursor,
                   GlBatchLimits limits);

/* Tells the draws where their textures are, once the sources have been placed. */
void gl_batch_link(GlBatch *batch, const DrawList *list);

void gl_batch_free(GlBatch *batch);
