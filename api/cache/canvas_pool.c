#include "api/cache/canvas_pool.h"

#include "engine/input/json.h"
#include "engine/input/limits.h"
#include "render/gl/gl.h"
#include "render/reference/reference.h"
#include "render/support/budget.h"

#include <stdlib.h>

/* What idle canvases may hold between them. */
#define IDLE_BYTES (128 * MIB)

struct CanvasPool {
    Shelf shelf;
    PooledCanvas *idle; /* the last returned is first */
    Pool *threads;
    Gl *gl;
};

static void close_all(PooledCanvas *pooled) {
    for (PooledCanvas *next; pooled; pooled = next) {
        next = pooled->next;
        canvas_close(pooled->canvas);
        drawlist_free(&pooled->list);
        free(pooled);
    }
}

void canvas_pool_destroy(CanvasPool *pool) {
    if (!pool)
        return;
    shelf_remove(&pool->shelf);
    close_all(pool->idle);
    gl_destroy(pool->gl);
    pool_destroy(pool->threads);
    free(pool);
}

static PooledCanvas *open_canvas(CanvasPool *pool, Backend backend, Error *error) {
    PooledCanvas *pooled = calloc(1, sizeof *pooled);
    error_no_memory(error);
    if (!pooled)
        return NULL;
    pooled->backend = backend;
    pooled->canvas = backend == BACKEND_GL     ? gl_open(pool->gl, error)
                     : backend == BACKEND_SOFT ? soft_open(pool->threads)
                                               : reference_open(NULL);
    if (pooled->canvas)
        return pooled;
    free(pooled);
    return NULL;
}

static size_t bytes_of(const DrawList *list) {
    bool has_spares = list->surfaces.count > 64 || list->stream.capacity;
    return MIB + (has_spares ? HOST_SPARE_BYTES : 0) + list->stream.capacity +
           16 * (size_t)list->width * (size_t)list->height + list->draws.capacity * sizeof(Draw) +
           list->vertices.capacity * sizeof(Vertex) + list->indices.capacity * sizeof(uint32_t);
}

/* The last to be returned of those that are wanted; NULL if there is none. */
static PooledCanvas *take_idle(CanvasPool *pool, unsigned backends) {
    shelf_lock(&pool->shelf);
    PooledCanvas **link = &pool->idle;
    while (*link && !(backends >> (*link)->backend & 1))
        link = &(*link)->next;
    PooledCanvas *pooled = *link;
    if (pooled) {
        *link = pooled->next;
        pooled->next = NULL;
        pool->shelf.bytes -= bytes_of(&pooled->list);
    }
    shelf_unlock(&pool->shelf);
    return pooled;
}

PooledCanvas *canvas_pool_borrow(CanvasPool *pool, Backend backend, Error *error) {
    PooledCanvas *pooled = take_idle(pool, 1U << backend);
    return pooled ? pooled : open_canvas(pool, backend, error);
}

/* Closing one of GL's would wait for its thread. */
static bool shed(Shelf *shelf) {
    PooledCanvas *pooled = take_idle((CanvasPool *)shelf, ~(1U << BACKEND_GL));
    const bool has_any = pooled != NULL;
    close_all(pooled);
    return has_any;
}

CanvasPool *canvas_pool_create(const ApiSettings *settings) {
    CanvasPool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (CanvasPool){.threads = pool_create(settings->threads),
                         gl_create(settings->gl_device, (size_t)settings->gl_texture_mib * MIB)};
    shelf_add(&pool->shelf, "canvases", shed);
    if (pool->threads && pool->gl)
        return pool;
    canvas_pool_destroy(pool);
    return NULL;
}

/* Unlinks the idle canvases that have failed or are over the budget, and all of a lost back end. */
static PooledCanvas *take_surplus(CanvasPool *pool, Backend lost) {
    /* Whoever borrows one is not charged for it, so they must fit in the share that is kept. */
    const size_t share = budget_limit() / 16,
                 most = share && share < IDLE_BYTES ? share : IDLE_BYTES;
    PooledCanvas *surplus = NULL;
    size_t bytes = 0;
    for (PooledCanvas **link = &pool->idle, *pooled; (pooled = *link);) {
        if (pooled->backend != lost && !pooled->canvas->has_failed &&
            bytes + bytes_of(&pooled->list) <= most) {
            bytes += bytes_of(&pooled->list);
            link = &pooled->next;
            continue;
        }
        *link = pooled->next;
        pooled->next = surplus;
        surplus = pooled;
    }
    pool->shelf.bytes = bytes;
    return surplus;
}

void canvas_pool_return(CanvasPool *pool, PooledCanvas *pooled) {
    if (!pooled)
        return;
    pooled->canvas->has_failed |= job_is_stopped();
    shelf_lock(&pool->shelf);
    pooled->next = pool->idle;
    pool->idle = pooled;
    PooledCanvas *surplus =
        take_surplus(pool, pooled->canvas->is_lost ? pooled->backend : BACKEND_COUNT);
    shelf_unlock(&pool->shelf);
    close_all(surplus);
}

json_t *canvas_pool_describe(CanvasPool *pool) {
    char device[512];
    Error error;
    bool has_gl = gl_describe(pool->gl, device, sizeof device, &error);
    return json_pack("{s{sbsssi}s{sbso}s{sb}}", "soft", "available", true, "simd",
                     simd_names[simd_level], "threads", pool_threads(pool->threads), "gl",
                     "available", has_gl, has_gl ? "device" : "reason",
                     json_lossy_string(has_gl ? device : error.text), "reference", "available",
                     true);
}

Pool *canvas_pool_threads(const CanvasPool *pool) {
    return pool->threads;
}
