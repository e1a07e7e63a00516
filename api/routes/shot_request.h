/* What the shot, drawlist, pixel and clip routes have in common: a map, a view and a back end. */
#pragma once

#include "api/routes/routes.h"
#include "engine/input/field.h"
#include "render/list/buffers.h"

#define LIMIT_CLIP_PIXELS ((size_t)1 << 29) /* over all frames */

typedef struct {
    Call *call;
    Field fields;         /* for a route to read its own from */
    const char *map_name; /* NULL if the map came inline */
    Map *map;             /* or the part of it that the fields pick out */
    View view;
    Backend backend;
    BufferKind buffer;
    Format format;

    json_t *own_fields; /* the call's, if those are not `fields` */
    Hash key;           /* in the cache of replies */
    bool may_be_kept;

    PooledCanvas *pooled;
    Playhead head;
    double started, load_ms, draw_ms; /* by clock_ms */
} ShotRequest;

/* Reads the fields, finds the map and checks the view. The groups are those that the route takes
 * besides the map and FIELDS_USUAL. Close it whatever the result. */
bool shot_request_open(ShotRequest *shot, Call *call, Field fields, FieldGroup groups);
/* Accepts a zeroed one. */
void shot_request_close(ShotRequest *shot);

/* Opens one from the call's own fields, has it answered, adds the headers and closes it. */
bool shot_request_run(Call *call, FieldGroup groups, bool (*answer)(ShotRequest *shot));

/* The same from other fields, for a route that has some of its own among the call's. */
bool shot_request_run_on(Call *call, Field fields, FieldGroup groups,
                         bool (*answer)(ShotRequest *shot));

/* Sets the ETag, from all the fields and the map. True if there is nothing more to do: the client
 * has that, or the cache has the reply, or If-Match has failed the fields. */
bool shot_request_is_cached(ShotRequest *shot, bool weak);

/* Gives it a canvas and a playhead, once. */
bool shot_request_borrow(ShotRequest *shot);

/* Runs playhead_draw or playhead_build at the view, on the back end asked for. */
bool shot_request_play(ShotRequest *shot, bool (*play)(Playhead *, const View *, Error *));

/* {"request", "map", "revision", and maybe "importer"}: all that the pixels depend on, spelt in one
 * way. */
json_t *shot_request_identity(const ShotRequest *shot);

/* The step that a draw of the list belongs to; NULL unless the map is a dump. */
json_t *shot_step_json(const ShotRequest *shot, const Draw *draw);
/* The map's objects, and the ids that later steps have in the list that was built. */
json_t *shot_objects_json(const ShotRequest *shot);

json_t *camera_json(const Camera *camera);

/* Milliseconds so far, by stage. */
json_t *shot_request_timings(const ShotRequest *shot);

/* For format=gs. */
bool answer_dump(ShotRequest *shot);
