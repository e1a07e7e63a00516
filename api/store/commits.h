/* The trunk's commits, and which of them any other commit descends from. */
#pragma once

#include "api/store/store.h"

/* A clock is an object of depths by line: the greatest of a commit and its ancestors on each. */
typedef struct {
    int64_t id;
    const char *project, *commit;
    int64_t line, depth;
    json_t *clock;
    int64_t time; /* when it was committed; -1 unless it has been checked */
} Commit;

typedef STORE_LIST(Commit) Commits;

/* Whether the commit is the clock's own, or an ancestor of that. */
bool clock_covers(const json_t *clock, const Commit *commit);

/* Each gives NULL if there is none. */
const Commit *store_find_commit(Transaction *t, const char *project, const char *commit);
/* The latest to have been committed, of those that have been checked. */
const Commit *store_find_tip(Transaction *t, const char *project);

/* Raises the clock to cover those of the commits, an array of ids in hex, that are the trunk's.
 * Returns the one that the store came to know last, or NULL. */
const Commit *store_cover_commits(Transaction *t, const char *project, const json_t *ids,
                                  json_t *clock);

/* Adds a commit that is checked, and those of its first parents that are new. `chain` has their
 * ids, its own first. The clock covers its ancestors, and afterwards itself too. */
void store_add_commits(Transaction *t, const char *project, const json_t *chain, int64_t time,
                       json_t *clock);

/* Some checked commits, among which is one that comes after that one if any does. */
Commits store_list_commits_after(Transaction *t, const Commit *commit);
