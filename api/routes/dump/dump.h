/* What the routes about a dump's contents share. */
#pragma once

#include "api/routes/shot_request.h"
#include "engine/kinds/dump/events/events.h"

/* The call has the `required` keys, any that are `optional`, and no others. Of those, `map`, `step`
 * and `event` make the shot's view. The answer is asked for only if the map is a dump and no cache
 * has the reply. */
bool dump_route_run(Call *call, const char *required, const char *optional,
                    bool (*answer)(ShotRequest *shot));

/* Finds the events of the shot's step, for as long as the answer takes. */
bool with_events(ShotRequest *shot, bool (*answer)(ShotRequest *shot, StepEvents *all));

/* The draw that the field `draw` names. NULL on failure. */
const Event *draw_asked_for(const ShotRequest *shot, const StepEvents *all);

/* Draws the step as far as that many events. */
bool play_events(ShotRequest *shot, uint32_t count);
