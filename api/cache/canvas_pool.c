#include "api/cache/canvas_pool.h"

#include "engine/input/json.h"
#include "engine/input/limits.h"
#include "render/gl/gl.h"
#include "render/reference/reference.h"

#include <pthread.h>
#include <stdlib.h>

const char *const backend_names[] = {"soft", "gl", "reference", NULL};

/* What idle studios may hold between them. */
#define IDLE_BYTES (128 * MIB)

struct Studios {
    pthread_mutex_t lock;
    Studio *idle; /* the last returned is first */
    Pool *pool;
    SimdLevel simd;
    Gl *gl;
};

Studios *studios_create(const ApiSettings *settings) {
    Studios *studios = malloc(sizeof *studios);
    if (!studios)
        return NULL;
    *studios =
        (Studios){PTHREAD_MUTEX_INITIALIZER, NULL, pool_create(settings->threads), settings->simd,
                  gl_create(settings->gl_device, (size_t)settings->gl_texture_mib * MIB)};
    if (studios->pool && studios->gl)
        return studios;
    studios_destroy(studios);
    return NULL;
}

static void close_studios(Studio *studio) {
    for (Studio *next; studio; studio = next) {
        next = studio->next;
        canvas_close(studio->canvas);
        drawlist_free(&studio->list);
        free(studio);
    }
}

void studios_destroy(Studios *studios) {
    if (!studios)
        return;
    close_studios(studios->idle);
    gl_destroy(studios->gl);
    pool_destroy(studios->pool);
    free(studios);
}

static Studio *open_studio(Studios *studios, Backend backend, Error *error) {
    Studio *studio = calloc(1, sizeof *studio);
    error_no_memory(error);
    if (!studio)
        return NULL;
    studio->backend = backend;
    studio->canvas = backend == BACKEND_GL     ? gl_open(studios->gl, error)
                     : backend == BACKEND_SOFT ? soft_open(studios->pool, studios->simd)
                                               : reference_open(NULL);
    if (studio->canvas)
        return studio;
    free(studio);
    return NULL;
}

Studio *studios_borrow(Studios *studios, Backend backend, Error *error) {
    pthread_mutex_lock(&studios->lock);
    Studio **link = &studios->idle;
    while (*link && (*link)->backend != backend)
        link = &(*link)->next;
    Studio *studio = *link;
    if (studio) {
        *link = studio->next;
        studio->next = NULL;
    }
    pthread_mutex_unlock(&studios->lock);
    return studio ? studio : open_studio(studios, backend, error);
}

static size_t bytes_of(const DrawList *list) {
    bool has_spares = list->surfaces.count > 64 || list->stream.capacity;
    return MIB + (has_spares ? HOST_SPARE_BYTES : 0) + list->stream.capacity +
           16 * (size_t)list->width * (size_t)list->height + list->draws.capacity * sizeof(Draw) +
           list->vertices.capacity * sizeof(Vertex) + list->indices.capacity * sizeof(uint32_t);
}

/* Unlinks the idle studios that are over the budget, and all of a back end that has failed: a lost
 * GL context takes every canvas with it. */
static Studio *take_surplus(Studios *studios, Backend failed) {
    Studio *surplus = NULL;
    size_t bytes = 0;
    for (Studio **link = &studios->idle, *studio; (studio = *link);) {
        if (studio->backend != failed && bytes + bytes_of(&studio->list) <= IDLE_BYTES) {
            bytes += bytes_of(&studio->list);
            link = &studio->next;
            continue;
        }
        *link = studio->next;
        studio->next = surplus;
        surplus = studio;
    }
    return surplus;
}

void studios_return(Studios *studios, Studio *studio, bool is_sound) {
    if (!studio)
        return;
    pthread_mutex_lock(&studios->lock);
    studio->next = studios->idle;
    studios->idle = studio;
    Studio *surplus = take_surplus(studios, is_sound ? BACKEND_COUNT : studio->backend);
    pthread_mutex_unlock(&studios->lock);
    close_studios(surplus);
}

json_t *studios_describe(Studios *studios) {
    char device[512];
    Error error;
    bool has_gl = gl_describe(studios->gl, device, sizeof device, &error);
    return json_pack("{s{sbsssi}s{sbso}s{sb}}", "soft", "available", true, "simd",
                     simd_names[studios->simd], "threads", pool_threads(studios->pool), "gl",
                     "available", has_gl, has_gl ? "device" : "reason",
                     json_lossy_string(has_gl ? device : error.text), "reference", "available",
                     true);
}

Pool *studios_pool(const Studios *studios) {
    return studios->pool;
}
