/* What was edited between two shots, in its author's words. */
#pragma once

#include "api/check/snapshot.h"

/* What a snapshot keeps of its map and view for that: the `camera`, the map's `settings`, and the
 * `objects` and `textures` that show. `visible` has their ids and names. NULL if memory ran out. */
json_t *outline_of(const ShotRequest *shot, const json_t *visible);

/* An array of {"text", "cause"}. Shots that one edit has changed share the second, which has no
 * amount that could differ among them. It is empty if either has no outline. Objects that were
 * renamed get their new names in the evidence of `before`, with an outline or without. */
json_t *edits_find(Snapshot *before, const Snapshot *after, const ShotRequest *shot);

/* Whether a change in its frame spreads to the pixels round it. */
bool outline_blurs(const Snapshot *snapshot);
