/* From a frame in local memory to passes over linear surfaces. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/input/limits.h"

/* An empty frame that has the room of a zeroed or used list, since fresh pages cost as much as
 * filling them. */
MemoryFrame memory_plan_begin(DrawList *list);

/* Fills that list, which takes back the frame's vertices and stream, and borrows its start and its
 * draws' names. It fails once it has over LIMIT_MEMORY_PASSES passes. */
void memory_plan(MemoryFrame *frame, const View *view, DrawList *list);
