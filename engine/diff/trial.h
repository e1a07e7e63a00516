/* How many pixels a difference changes is found by trial: one transcript is drawn as it is, and
 * again with that difference alone taken over from the other. */
#pragma once

#include "engine/diff/difference.h"
#include "engine/gs/inspect/placement.h"

typedef ARRAY(Image *) Borrowed;

/* Fills a list with the side's transcript and the difference, which may be NULL. For a map without
 * memory it must be zeroed. `textures` gets images that the list borrows. */
void trial_build(const StepDiff *diff, int side, const Difference *difference, DrawList *list,
                 Borrowed *textures);

/* The side that can be drawn with it. -1 if neither can, and a trial only leaves its shapes out of
 * A. */
int trial_side(const StepDiff *diff, const Difference *difference);

/* weigh.c has the rest. */

/* Where each of a transcript's ops comes to on the picture; free it. NULL without memory, or if
 * that ran out. */
Placement *transcript_placements(Transcript *transcript);

/* Sets each difference's `pixels`, drops those that then do not count, and puts the rest in order.
 */
bool differences_weigh(StepDiff *diff, Error *error);

/* How many pixels of the two pictures differ; -1 if their sizes do. */
bool pictures_compare(StepDiff *diff, int64_t *pixels, Error *error);
