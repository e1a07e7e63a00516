/* Sorts transfers into waves, within each of which none depends on another. A dispatch costs far
 * more than a small transfer does, so each wave is one. This makes no GL call. */
#pragma once

#include "render/list/drawlist.h"

/* As shaders/transfer.comp takes it. */
typedef struct {
    Transfer transfer;
    uint32_t across, units; /* its invocations: in a row, and in all */
    Flag is_by_word;        /* each has all the pixels of one word of memory, and not one pixel */
} GlTransfer;

typedef struct {
    uint32_t first, count; /* among the sorted transfers */
    uint32_t most_units;
    uint64_t units;
} GlWave;

/* The latest waves that read and wrote something. */
typedef struct {
    uint32_t read, written;
} GlUse;

/* Zeroed or used. */
typedef struct {
    ARRAY(GlTransfer) sorted; /* pass by pass */
    ARRAY(GlWave) waves;
    ARRAY(uint32_t) wave_of; /* by transfer */
    ARRAY(uint32_t) ends;    /* by pass: of its waves */
    GlUse *blocks;
} GlWaves;

/* Those of every pass. False if memory ran out. */
bool gl_waves_sort(GlWaves *waves, const DrawList *list);
void gl_waves_free(GlWaves *waves);
