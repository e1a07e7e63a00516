/* A comparison in words and in JSON. */
#pragma once

#include "api/check/snapshot.h"

/* {"status", "summary", "different", "box", "size", "reference_size", "causes", "differs"}. NULL if
 * memory ran out. */
json_t *verdict_of(const Comparison *comparison, bool passes, const Snapshot *expected,
                   const Snapshot *actual);

/* The same for a status that needs no comparison. */
json_t *verdict_plain(const char *status, const char *summary);
