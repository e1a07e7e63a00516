/* How references change: by decisions, by landing and by promotion. It knows no SQL.
 *
 * What the rules refuse fails the transaction. */
#pragma once

#include "api/store/decisions.h"
#include "api/store/rules/standing.h"

typedef struct {
    Decided action;
    const char *who, *comment; /* each may be NULL */
    bool has_seen;             /* the maker has named the state that they saw */
} Ruling;

/* Returns the decision's id. */
int64_t review_decide(Transaction *t, const Run *run, const Result *result, const Ruling *ruling);

/* For a shot that has met one of the approvals that count. If the run is of the trunk, that becomes
 * its reference. Returns whether it did. */
bool review_land(Transaction *t, const Standing *standing, const Revision *approval);

/* Moves a branch's head to main. Returns whether main had gone its own way since they parted. */
bool review_promote(Transaction *t, const Revision *head, const char *who);

/* Changes the rules by which the reference is compared, and nothing else of it. */
void review_set_compare(Transaction *t, Place place, json_t *compare, const char *who);
