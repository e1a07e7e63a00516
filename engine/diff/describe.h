/* Differences as JSON, and in words. docs/porting.md has the members. */
#pragma once

#include "engine/diff/difference.h"

json_t *differences_json(StepDiff *diff);

/* rows.c: the two lists of draws, side by side. Each row is a run of shapes of one draw on each
 * side. */
json_t *rows_json(const StepDiff *diff);
