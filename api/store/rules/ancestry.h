/* Where a run stands in its repository's history, and so which of the trunk's revisions it has.
 *
 * A run's `history` is JSON:
 *   clock   of its commit; left out if a shallow clone could not be placed, which then has them all
 *   nearest the nearest commit of the trunk that the store knows; may be left out
 *   fork    the commit at which its branch left the trunk, if that is known
 *   change  a name for its commit that outlasts a rebase; may be left out
 *   stack   an object whose keys are its branch's own commits and changes, and the branches beneath
 * it behind  whether the client saw later commits of the trunk */
#pragma once

#include "api/store/commits.h"
#include "api/store/runs.h"

/* The store's name for the trunk, whatever git calls it. */
#define MAIN_BRANCH "main"

static inline bool is_main(const char *branch) {
    return strcmp(branch, MAIN_BRANCH) == 0;
}

static inline Place on_main(Place place) {
    return (Place){place.project, MAIN_BRANCH, place.name};
}

/* What the client has read from git. Each list of commits starts at the checkout's. */
typedef struct {
    const json_t *ancestors, *first_parents, *stack; /* arrays */
    const char *fork, *change;                       /* each may be NULL */
    int64_t time;
    bool is_shallow, has_more, is_behind;
} Ancestry;

/* The history of a run that is about to be added, which the transaction owns. */
json_t *ancestry_place(Transaction *t, const Run *run, const Ancestry *ancestry);

static inline bool run_is_placed(const Run *run) {
    return json_object_get(run->history, "clock") != NULL;
}

/* The rest are for a run that has a history. */

/* The trunk's revision at its commit, or NULL. */
const Revision *ancestry_baseline(Transaction *t, const Run *run, const char *name);
/* The same, given the trunk's latest, which may be NULL. */
const Revision *ancestry_baseline_from(Transaction *t, const Run *run, const Revision *latest);

/* For a run of the trunk: whether a later commit has been checked. */
bool ancestry_is_old(Transaction *t, const Run *run);
/* Likewise: the first of a shot's revisions, which are newest first, that holds only from a later
 * commit; or NULL. */
const Revision *ancestry_next_revision(Transaction *t, const Run *run, Revisions revisions);

/* Whether the approval was made on the run's branch, or on one beneath it. */
bool ancestry_stacks_on(const Run *run, const Revision *approval);
/* Whether it has commits of the trunk at which nobody drew the shot, and which may therefore have
 * brought any branch's change. */
bool ancestry_has_unchecked(Transaction *t, const Run *run, const char *name);
