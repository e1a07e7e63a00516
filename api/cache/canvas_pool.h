/* The back ends, and canvases kept ready on them. Any thread may call. */
#pragma once

#include "api/api.h"
#include "engine/input/shot_fields.h"

/* A canvas and a list, whose memory serves one request after another. */
typedef struct PooledCanvas {
    struct PooledCanvas *next;
    Backend backend;
    Canvas *canvas;
    DrawList list;
} PooledCanvas;

typedef struct CanvasPool CanvasPool;

/* NULL if memory ran out. */
CanvasPool *canvas_pool_create(const ApiSettings *settings);
void canvas_pool_destroy(CanvasPool *pool);

/* NULL on failure, as when there is no GL driver. */
PooledCanvas *canvas_pool_borrow(CanvasPool *pool, Backend backend, Error *error);
/* One on which drawing failed is not used again, nor any of a lost context. Accepts NULL. */
void canvas_pool_return(CanvasPool *pool, PooledCanvas *pooled);

/* By back end: whether it is available, and on what. This starts GL. */
json_t *canvas_pool_describe(CanvasPool *pool);

/* The threads that draw, for encoding too. */
Pool *canvas_pool_threads(const CanvasPool *pool);
