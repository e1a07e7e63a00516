/* Runs. One that names a build is joined with the others that do; any other is a build by itself.
 */
#pragma once

#include "api/store/results.h"

typedef struct {
    int64_t id;
    const char *project, *branch;
    const char *commit;             /* may be NULL */
    const char *started, *finished; /* the second is NULL until it has */
    json_t *history;                /* where it stands in git (rules/ancestry.h), or NULL */

    const char *build, *filter; /* each may be NULL */
    int64_t shard, shards;      /* both 0 if it is whole */
    int64_t lead;               /* its build's first run */
    int64_t retry;              /* the later run that has taken its place there, or 0 */
    const char *told;           /* of a lead: the status that the webhook last had, or NULL */
} Run;

/* Of the results that are reviewable, by review. */
typedef struct {
    int64_t shots[REVIEW_COUNT], orphans[REVIEW_COUNT];
} ReviewCounts;

typedef struct {
    Run run;
    int64_t with_status[STATUS_COUNT];
    ReviewCounts reviews;
} CountedRun;

/* The newest `limit` runs with an id below `before`; or with `by_build`, all the runs of so many
 * builds, going by their leads. A NULL project, branch or build stands for all. */
typedef struct {
    const char *project, *branch, *build;
    int64_t before, limit;
    bool by_build;
} RunFilter;

typedef STORE_LIST(Run) Runs;
typedef STORE_LIST(CountedRun) CountedRuns;

static inline Place place_in_run(const Run *run, const char *name) {
    return (Place){run->project, run->branch, name};
}

/* Gives it an id, a start and a lead. It takes the place of an earlier try at the same part of its
 * build. NULL on failure. */
const Run *store_add_run(Transaction *t, Run run);
void store_finish_run(Transaction *t, int64_t id);
void store_set_told(Transaction *t, int64_t lead, const char *status);
/* Each gives NULL if there is none. */
const Run *store_find_run(Transaction *t, int64_t id);
const CountedRun *store_find_counted_run(Transaction *t, int64_t id);
/* Newest first: by lead, if the filter is by build. */
Runs store_list_runs(Transaction *t, RunFilter filter);
CountedRuns store_list_counted_runs(Transaction *t, RunFilter filter);
/* Newest first. */
CountedRuns store_list_runs_of_build(Transaction *t, int64_t lead);
/* Deletes all but each branch's newest `keep` and the rest of their builds, with their results; in
 * every project if that is NULL. It takes up to `most` builds, and returns how many runs. */
size_t store_prune_runs(Transaction *t, const char *project, int64_t keep, int64_t most);
