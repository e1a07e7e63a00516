/* One draw as the GS's registers and vertices. */
#pragma once

#include "engine/kinds/dump/export/writer.h"

/* Each is NULL, or a reason. */
typedef struct {
    const char *fault; /* the GS cannot draw it */
    const char *doubt; /* the GS draws it otherwise, though perhaps not where that shows */
} Objections;

/* Sends a draw of the list's vertices, whose texels have their true size. */
void export_draw(DumpWriter *w, const DrawList *list, const MemoryDraw *op, Objections *objections);
