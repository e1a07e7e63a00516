/* A draw list as a one-frame `draw` map that draws the same buffers. */
#pragma once

#include "render/drawlist.h"

/* Appends the JSON, a draw to a line. If the list samples the previous frame, it holds that as an
 * image. */
void draw_export(const DrawList *list, Buffer *out);
