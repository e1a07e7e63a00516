/* A draw list as a one-frame `draw` map that draws the same buffers. */
#pragma once

#include "engine/gs/memory/frame.h"

/* Appends the JSON, a draw to a line. If the list samples the previous frame, it holds that as an
 * image. */
void draw_export(const DrawList *list, Buffer *out);
/* The same for a list that was planned from the frame, and brings its memory. */
void draw_export_in_memory(const DrawList *list, const MemoryFrame *frame, Buffer *out);
