/* How much a dump uses each of the GS's features. */
#pragma once

#include "engine/gs/gs.h"

enum { CENSUS_FORMATS = 64, CENSUS_FEATURES = 32 };

/* Counts of draws, or for `uploads` of those. Zeroed is empty. */
typedef struct {
    uint64_t prims[PRIM_SPRITE + 1];
    uint64_t frames[CENSUS_FORMATS], depths[CENSUS_FORMATS], textures[CENSUS_FORMATS],
        uploads[CENSUS_FORMATS];
    uint64_t blends[3][3][3][3];
    uint64_t features[CENSUS_FEATURES];
} Census;

/* Once for each event. */
void census_note(Census *census, const MemoryOp *op);
json_t *census_json(const Census *census);
json_t *totals_json(const GsTotals *totals);
