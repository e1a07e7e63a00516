/* A build: the shards and retries of one job of CI, as one thing. */
#pragma once

#include "api/store/runs.h"

/* The first that is so. Orphans that await a review hold nothing up. */
typedef enum {
    BUILD_INCOMPLETE, /* a shard has not finished, or never began */
    BUILD_FAILED,     /* it has a failure that no review can mend */
    BUILD_REJECTED,
    BUILD_PENDING,
    BUILD_APPROVED,
    BUILD_PASSED,
    BUILD_STATUS_COUNT
} BuildStatus;

extern const char *const build_status_names[BUILD_STATUS_COUNT];

enum { MOST_SHARDS = 10000 };

typedef struct {
    CountedRuns runs; /* newest first, with those that were retried */
    CountedRun whole; /* its lead, with the counts of all and when the last finished */
    BuildStatus status;
    json_t *missing; /* the numbers of the shards that are not finished */
} Build;

/* Joins the runs at the start of the list that have one lead. The list is not empty. */
Build build_join(Transaction *t, CountedRuns runs);

/* A result, in the run that has it. `twins` follow it: those of its name in the build's other runs.
 */
typedef struct {
    const Run *run;
    const Result *result;
    size_t twins;
} Entry;

typedef STORE_LIST(Entry) Entries;

/* The results of those runs, by name. Of twins, the most pressing comes first. With `is_build`,
 * runs that were retried are left out, and only the last to finish has its orphans. */
Entries build_entries(Transaction *t, CountedRuns runs, bool is_build);
