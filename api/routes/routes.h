/* What the routes share. */
#pragma once

#include "api/api.h"
#include "api/cache/canvas_pool.h"
#include "api/cache/map_registry.h"
#include "api/cache/reply_cache.h"
#include "api/metrics.h"
#include "api/outbound/webhook.h"
#include "engine/input/field.h"
#include "engine/map/timeline.h"

struct Api {
    ApiSettings settings;
    Store *store;
    MapRegistry *maps;
    CanvasPool *canvases;
    Timeline *timeline;
    ReplyCache *replies, *pictures; /* the second is of the store's bucket */
    atomic_size_t shot_hits, shot_misses;
    Metrics *metrics;
    Webhook *webhook; /* may be NULL */
    Load load;
    Files dashboard; /* only read, once the API is open */
};

/* One request on its way through a route. */
typedef struct {
    Api *api;
    const Request *request;
    const char *name; /* the decoded part of the path in braces, for a route that has one */
    Reply *reply;     /* 200 unless the route says otherwise */
    Error *error;
    Field fields; /* from the query and the body, for a route that takes any */
} Call;

/* A route that fails sets the error, and its reply is replaced. */
typedef bool Route(Call *call);

#define ROUTE(method, path, function, needs, manner) Route function;
#include "api/routes/routes.def"
#undef ROUTE

bool dashboard_unpack(Files *files, Error *error);

/* Takes the value. */
bool reply_json(Reply *reply, json_t *value);

/* [{"id": ..., "name": ...}] */
json_t *objects_json(const Map *map);
