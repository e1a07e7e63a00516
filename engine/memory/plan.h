/* From a frame in local memory to passes over linear surfaces. */
#pragma once

#include "engine/limits.h"
#include "engine/memory/frame.h"

/* Fills a zeroed or used list, which borrows only the frame's start and its draws' names. It fails
 * once it has over LIMIT_MEMORY_PASSES passes. */
void memory_plan(const MemoryFrame *frame, const View *view, DrawList *list);
