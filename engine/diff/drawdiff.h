/* Comparing what two maps draw. docs/porting.md says what counts as a difference. */
#pragma once

#include "engine/diff/difference.h"

/* Fills one that has only its tolerances; free it whatever the result. The views have been checked,
 * and see transcript_read for the playheads. */
bool step_diff_find(StepDiff *diff, Playhead *const heads[2], const View views[2], Error *error);
void step_diff_free(StepDiff *diff);

/* offset.c: B's step n + `offset` is most like A's step n. */
bool offset_find(const Map *const maps[2], const View views[2], int *offset, Error *error);
