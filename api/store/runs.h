/* Runs, and their results. */
#pragma once

#include "api/store/references.h"

typedef struct {
    int64_t id;
    const char *project, *branch;
    const char *commit;             /* may be NULL */
    const char *started, *finished; /* the second is NULL until it has */
} Run;

typedef enum {
    STATUS_PASSED,
    STATUS_CHANGED,
    STATUS_NEW,
    STATUS_ORPHANED,
    STATUS_ERROR,
    STATUS_COUNT
} Status;

typedef enum { REVIEW_NONE, REVIEW_APPROVED, REVIEW_REJECTED, REVIEW_COUNT } Review;

/* REVIEW_NONE's is NULL. */
extern const char *const status_names[STATUS_COUNT], *const review_names[REVIEW_COUNT];

/* For `met`: the check was not of a kind that is held against a reference. */
enum { TAKES_NO_REFERENCE = -1 };

typedef struct {
    int64_t run;
    const char *name;
    Status status;
    json_t *detail;  /* the verdict: its summary, causes and request */
    json_t *compare; /* the rules that the check brought; may be NULL */
    Picture picture; /* if it passed, only the fingerprint; if it was not drawn, "" for that */
    const char *reference, *reference_buffers, *difference; /* images; each may be NULL */
    int64_t met; /* the origin of the reference that it met; 0 if there was none */
    Review review;
    int64_t origin; /* the revision that approving it made, or 0 */
} Result;

/* Whether it can be approved or rejected. */
static inline bool result_is_reviewable(const Result *result) {
    return result->status != STATUS_PASSED && result->met != TAKES_NO_REFERENCE;
}

typedef struct {
    Run run;
    int64_t with_status[STATUS_COUNT];
    int64_t with_review[REVIEW_COUNT]; /* of the results that are reviewable */
} CountedRun;

/* The newest `limit` runs with an id below `before`. A NULL project or branch stands for all. */
typedef struct {
    const char *project, *branch;
    int64_t before, limit;
} RunFilter;

/* A result in brief. */
typedef struct {
    int64_t run;
    const char *branch, *name;
    Status status;
    Review review;
    const char *fingerprint;
} Outcome;

/* One in a shot's history. */
typedef struct {
    Outcome outcome;
    const char *commit, *started, *summary;
} PastResult;

typedef STORE_LIST(Run) Runs;
typedef STORE_LIST(CountedRun) CountedRuns;
typedef STORE_LIST(Result) Results;
typedef STORE_LIST(Outcome) Outcomes;
typedef STORE_LIST(PastResult) PastResults;

/* Gives it an id and a start. NULL on failure. */
const Run *store_add_run(Transaction *t, Run run);
void store_finish_run(Transaction *t, int64_t id);
/* Each gives NULL if there is none. */
const Run *store_find_run(Transaction *t, int64_t id);
const CountedRun *store_find_counted_run(Transaction *t, int64_t id);
/* Newest first. */
Runs store_list_runs(Transaction *t, RunFilter filter);
CountedRuns store_list_counted_runs(Transaction *t, RunFilter filter);
/* Deletes all but each branch's newest `keep`, with their results; in every project if that is
 * NULL. Returns how many. */
size_t store_prune_runs(Transaction *t, const char *project, int64_t keep);

/* Does nothing if the run already has one of that name. */
void store_add_result(Transaction *t, const Result *result);
void store_set_review(Transaction *t, const Result *result, Review review, int64_t origin);
/* NULL if there is none. */
const Result *store_find_result(Transaction *t, int64_t run, const char *name);
/* By name. */
Results store_list_results(Transaction *t, int64_t run);

/* Of those runs, by name and then by branch. Within a branch the orphans come first, then those
 * that were not drawn, and then the rest; each oldest first. */
Outcomes store_list_outcomes(Transaction *t, RunFilter filter);
/* The newest `limit`, newest first. A NULL branch stands for all. */
PastResults store_list_past_results(Transaction *t, Place place, int64_t limit);
