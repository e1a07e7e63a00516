/* What the routes share. */
#pragma once

#include "api/api.h"
#include "api/cache/canvas_pool.h"
#include "api/cache/map_registry.h"
#include "api/cache/reply_cache.h"
#include "api/metrics.h"
#include "engine/input/field.h"
#include "engine/map/timeline.h"

struct Api {
    ApiSettings settings;
    Store *store;
    MapRegistry *maps;
    CanvasPool *canvases;
    Timeline *timeline;
    ReplyCache *replies;
    atomic_size_t shot_hits, shot_misses;
    atomic_size_t name_changes; /* rises once a name may have come to mean another map */
    Metrics *metrics;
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

Route get_shot, get_drawlist, get_pixel, get_clip, get_view, get_draws;
Route list_maps, get_map, put_map, delete_map;
Route post_compare, start_run, list_runs, get_run, add_result, finish_run, prune_runs;
Route approve_results, reject_results, undo_reviews, promote_branch;
Route list_projects, list_references, set_reference_rules, get_history, get_grid;
Route get_image, get_buffers;
Route get_session, start_session, end_session;
Route get_health, get_readiness, get_metrics, get_info, get_openapi, get_dashboard,
    get_dashboard_file;

bool dashboard_unpack(Files *files, Error *error);

/* Takes the value. */
bool reply_json(Reply *reply, json_t *value);

/* [{"id": ..., "name": ...}] */
json_t *objects_json(const Map *map);
