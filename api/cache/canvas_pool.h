/* The back ends, and canvases kept ready on them. Any thread may call. */
#pragma once

#include "api/api.h"

#include <jansson.h>

typedef enum { BACKEND_SOFT, BACKEND_GL, BACKEND_REFERENCE, BACKEND_COUNT } Backend;

extern const char *const backend_names[BACKEND_COUNT + 1];

/* A canvas and a list, whose memory serves one request after another. */
typedef struct Studio {
    struct Studio *next;
    Backend backend;
    Canvas *canvas;
    DrawList list;
} Studio;

typedef struct Studios Studios;

/* NULL if memory ran out. */
Studios *studios_create(const ApiSettings *settings);
void studios_destroy(Studios *studios);

/* NULL on failure, as when there is no GL driver. */
Studio *studios_borrow(Studios *studios, Backend backend, Error *error);
/* One on which anything failed is not used again. Accepts NULL. */
void studios_return(Studios *studios, Studio *studio, bool is_sound);

/* By back end: whether it is available, and on what. This starts GL. */
json_t *studios_describe(Studios *studios);

/* The threads that draw, for encoding too. */
Pool *studios_pool(const Studios *studios);
