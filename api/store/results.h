/* What each check of a run came to. */
#pragma once

#include "api/store/references.h"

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
    Picture picture; /* if it passed, it has no files; if it was not drawn, "" for a fingerprint */
    const char *reference, *reference_buffers, *difference; /* images; each may be NULL */
    int64_t met;  /* the origin of the reference that it met; 0 if there was none */
    int64_t base; /* in a repository: that of the trunk's reference at its commit */
    Review review;
    int64_t origin; /* the revision that approving it made, or 0 */
    bool is_change; /* its picture is not the one that the branch last had */
} Result;

/* Whether it can be approved or rejected. */
static inline bool result_is_reviewable(const Result *result) {
    return result->status != STATUS_PASSED && result->met != TAKES_NO_REFERENCE;
}

/* A result in brief. */
typedef struct {
    int64_t run;
    const char *name;
    Status status;
    Review review;
    bool is_change;
} Outcome;

/* One in a shot's history. */
typedef struct {
    Outcome outcome;
    const char *branch, *commit, *started, *summary;
} PastResult;

typedef STORE_LIST(Result) Results;
typedef STORE_LIST(Outcome) Outcomes;
typedef STORE_LIST(PastResult) PastResults;

/* Does nothing if the run already has one of that name. */
void store_add_result(Transaction *t, const Result *result);
void store_set_review(Transaction *t, const Result *result, Review review, int64_t origin);
/* NULL if there is none. */
const Result *store_find_result(Transaction *t, int64_t run, const char *name);
/* By name. */
Results store_list_results(Transaction *t, int64_t run);
Outcomes store_list_outcomes(Transaction *t, int64_t run);
/* The newest `limit`, newest first. A NULL branch stands for all. */
PastResults store_list_past_results(Transaction *t, Place place, int64_t limit);

/* Whether a run that is still kept drew the shot, on that branch and at that commit. */
bool store_has_drawn_at(Transaction *t, Place place, const char *commit);

/* The picture that the shot last had on the branch, without its files; NULL if there is none. */
const Picture *store_find_latest_picture(Transaction *t, Place place);
void store_set_latest_picture(Transaction *t, Place place, const Picture *picture);
