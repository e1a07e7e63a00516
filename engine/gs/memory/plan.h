/* From a frame in local memory to a draw list. */
#pragma once

#include "engine/gs/memory/frame.h"

/* Sets the frame's display and adds its ops. */
typedef void FrameFiller(const void *context, MemoryFrame *frame);

/* Fills a zeroed or used list, which borrows the frame's start and its draws' names. It fails once
 * it is past the limit. */
void memory_plan(FrameFiller *fill, const void *context, const View *view, DrawList *list);

/* Of passes and transfers. */
bool memory_plan_is_past_limit(const DrawList *list);
