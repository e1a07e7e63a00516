/* The `dump` kind: a PCSX2 GS dump, with a step for each vertical sync. */
#pragma once

#include "engine/gs/memory/pages.h"
#include "engine/kinds/dump/file.h"
#include "engine/map/kind.h"

/* Draws of a step past this many share the last name. */
enum { DUMP_NAMED_DRAWS = 65536 };

typedef struct {
    GsState state;     /* before it */
    size_t start, end; /* of its packets */
    Display display;
    int width, height;
    Pages targets; /* the first page of each frame buffer that it draws to */
    size_t bytes;  /* that its MemoryFrame takes */
} DumpStep;

typedef struct {
    Map map;
    Spool *file; /* unpacked */
    const Image *memory;
    ARRAY(DumpStep) steps;
    ARRAY(const char *) names; /* of its draws */
} DumpMap;

extern const MapFormat dump_file;

bool dump_recognise(Bytes content);
void dump_load(const Source *source, const Field *document);

/* Readies a GS to play a step into the frame. */
void dump_begin_step(Gs *gs, const DumpMap *map, int step, MemoryFrame *frame);
