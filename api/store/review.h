/* The rules of review: which reference holds where, and what each decision does. It knows no SQL.
 *
 * A decision that the rules refuse fails the transaction. */
#pragma once

#include "api/store/runs.h"

/* The branch whose references every other falls back to. */
#define MAIN_BRANCH "main"

static inline Place place_in_run(const Run *run, const char *name) {
    return (Place){run->project, run->branch, name};
}

/* The revision that holds there, be it the branch's own or main's. It may be a removal; where there
 * is none at all, it is zeroed. */
const Revision *review_reference_at(Transaction *t, Place place);

/* Every reference that holds on the branch, by name. */
Revisions review_references_on(Transaction *t, const char *project, const char *branch);

typedef void Decision(Transaction *t, const Run *run, const Result *result);
Decision review_approve, review_reject, review_undo;

/* Moves a branch's head to main. Returns whether main had gone its own way since they parted. */
bool review_promote(Transaction *t, const Revision *head);

/* Changes the rules by which the reference is compared, and nothing else of it. */
void review_set_compare(Transaction *t, Place place, json_t *compare);
