/* A range of a dump's steps, as a dump of its own. */
#pragma once

#include "engine/kinds/dump/dump.h"

/* `memory` is as it was before the first step. Appends to `out`. */
bool dump_cut(const DumpMap *map, int first, int last, const Image *memory, Buffer *out,
              Error *error);
