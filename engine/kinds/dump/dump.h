/* The `dump` kind: a PCSX2 GS dump, with a step for each vertical sync. */
#pragma once

#include "engine/gs/memory/pages.h"
#include "engine/kinds/dump/census.h"
#include "engine/kinds/dump/file.h"
#include "engine/map/kind.h"

enum {
    DUMP_NAMED_DRAWS = 65536, /* those of a step past this many share the last name */
    DUMP_IDS_IN_A_STEP = 100000,
    NO_PAGE = UINT16_MAX,
};

/* A run of draws, or a copy, to the buffer that starts at a page. */
typedef struct {
    uint16_t to, from; /* the second is NO_PAGE unless it may copy that buffer */
    bool is_light;     /* what is there already outweighs it */
} Flow;

typedef struct {
    GsState state;     /* before it */
    size_t start, end; /* of its packets */
    size_t privileged; /* the offset of those registers, as they are before it */
    Display display;
    int width, height;
    GsTotals totals;
    size_t bytes;                /* that its MemoryFrame takes */
    size_t first_flow, end_flow; /* among the map's */
    Pages targets;               /* the first page of each frame buffer that it draws to */
    Pages sent[BYTE_PARTS];      /* by uploads and copies */
    Pages drawn[BYTE_PARTS];     /* at most, by the scissors */
} DumpStep;

typedef struct {
    Map map;
    Spool *file; /* unpacked */
    const Image *memory;
    ARRAY(DumpStep) steps;
    ARRAY(const char *) names; /* of its draws */
    ARRAY(Flow) flows;
    Pages buffers;   /* where any of those goes */
    int first_whole; /* the first step whose picture owes nothing to saved memory, or -1 */
    Census census;
    Screenshot screenshot;
    Bytes saved_png; /* a savestate's screenshot */
} DumpMap;

extern const MapFormat dump_file, savestate_file;

/* NULL if the map is of another kind. */
const DumpMap *dump_of(const Map *map);

/* load.c */
bool dump_recognise(Bytes content);
void dump_load(const Source *source, const Field *document);
/* savestate.c */
void savestate_load(const Source *source, const Field *document);

/* dump.c */
/* Readies a GS to play a step into the frame. */
void dump_begin_step(Gs *gs, const DumpMap *map, int step, MemoryFrame *frame);
/* For step 0. A state lacks the palette, so it is loaded as if TEX0 had just been written. */
void dump_restore_palette(Gs *gs);
/* Plays the step to its end. */
void dump_play_step(Gs *gs, const DumpMap *map, int number);

/* reach.c */
/* Notes an op of the last step, while the map is loading. `last` is one of a draw's vertices. */
bool dump_note_flow(DumpMap *map, const MemoryOp *op, const GsVertex *last);
/* The earliest step that has draws of the picture. */
int dump_first_step(const DumpMap *map, const View *view, const Display *display);
int dump_first_whole_step(const DumpMap *map);
