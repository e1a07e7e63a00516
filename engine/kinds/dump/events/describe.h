/* Events as JSON. docs/events.md has the members. */
#pragma once

#include "engine/kinds/dump/events/events.h"

extern const char *const event_kind_names[], *const use_names[];

typedef struct {
    bool is_brief; /* without registers, links or hashes */
    bool has_vertices;
} EventDetail;

json_t *event_json(const StepEvents *all, const Event *event, EventDetail detail);
json_t *link_json(const EventLink *link);

/* "draw", "copy" or "effect", in a followed frame. */
const char *op_role(const MemoryOp *op);
