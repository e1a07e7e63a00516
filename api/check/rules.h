/* A check's `compare` field: how unequal two pictures may be. */
#pragma once

#include "api/check/snapshot.h"

typedef enum { GUARD_DEPTH, GUARD_FOG, GUARD_ALPHA, GUARD_COUNT } Guard;

extern const char *const guard_names[GUARD_COUNT];

typedef struct {
    CompareRules color;
    uint32_t guarded; /* a bit for each Guard */
    int64_t allowed[GUARD_COUNT];
    bool scales;
} Rules;

/* Checks the field, which may be left out. With `objects`, masks must name keys of that. */
Rules rules_read(const Field *compare, json_t *objects);

/* Whether a field that has been checked asks for more than the colour's fingerprint can tell. */
bool rules_guard_buffers(json_t *compare);

/* Applies the masks of a field that has been checked. */
void rules_mask(const json_t *compare, const Snapshot *a, const Snapshot *b,
                Comparison *comparison);

/* Where a guarded buffer differs by more than is allowed. */
typedef struct {
    bool is_lacking; /* in `a` */
    int64_t pixels, most;
} Breach;

/* Adds those pixels to a comparison of one size that has been run. */
void rules_guard(const Rules *rules, const Snapshot *a, const Snapshot *b, Comparison *comparison,
                 Breach breaches[GUARD_COUNT]);
