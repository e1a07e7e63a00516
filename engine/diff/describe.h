/* Differences as JSON, and in words. docs/porting.md has the members. */
#pragma once

#include "engine/diff/difference.h"
#include "engine/gs/inspect/placement.h"

/* The details are each side's outline and texture. */
json_t *differences_json(StepDiff *diff, bool with_details);

/* details.c has the rest. */

/* Adds a shape's corners on the picture, as [x, y, x, y...], unless the list is long already. */
void outline_add(json_t *outline, const Transcript *transcript, size_t shape,
                 const Placement *place);
/* A PNG in base64; NULL if the stroke samples nothing that was sent, or /v1/texture can give it. */
json_t *sampled_json(const Transcript *transcript, const Stroke *stroke);

/* The two lists of draws, side by side. Each row is a run of shapes of one draw on each side. */
json_t *rows_json(const StepDiff *diff);
