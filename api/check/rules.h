/* A check's `compare` field: how unequal two pictures may be. */
#pragma once

#include "api/check/snapshot.h"

/* Checks the field, which may be left out. With `objects`, masks must name keys of that. */
CompareRules rules_read(const Field *compare, json_t *objects);

/* Applies the masks of a field that has been checked. */
void rules_mask(const json_t *compare, const Snapshot *a, const Snapshot *b,
                Comparison *comparison);
