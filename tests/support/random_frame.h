/* Random frames in local memory, whose buffers, textures and palettes lie over one another. */
#pragma once

#include "engine/gs/memory/frame.h"

enum { RANDOM_FRAME_WIDTH = 96, RANDOM_FRAME_HEIGHT = 72 };

/* Fills an empty frame, but for its start. Seeds 2n and 2n + 1 have the same buffers, so the second
 * may go on from the first.
 *
 * No primitive has a pixel's colour in the same bits as a pixel's Z. The result would depend on the
 * order of its fragments, which no source gives, and the planner draws them all at once. */
void random_frame_make(MemoryFrame *frame, uint64_t seed);

/* Memory and a palette full of noise, with some black. */
Image *random_memory(uint64_t seed);
