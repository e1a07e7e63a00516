/* A draw list as a dump that shows the same picture. */
#pragma once

#include "render/list/drawlist.h"

/* The list has no local memory, and brings its previous frame. What the GS cannot draw is refused
 * with the reason. The zeroed `doubt` gets the first reason why the picture may yet differ. */
bool dump_export(const DrawList *list, Buffer *out, Error *doubt, Error *error);
