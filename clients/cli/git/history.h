/* A checkout's history, as the daemon takes it. */
#pragma once

#include "clients/cli/git/git.h"

typedef struct {
    const char *folder;
    const char *head;
    bool is_shallow;
    json_t *refs; /* commits, by the names of branches, without any remote's; each is an array */
    const json_t *tips; /* those of the trunk; may be NULL */
} Repository;

/* Its parents, even those that a shallow clone lacks. */
json_t *history_parents(const Repository *r, const char *commit);

/* Where the checkout left the trunk, as a string; NULL if that cannot be told. */
json_t *history_fork(const Repository *r);

/* `ancestors`, `shallow` and `more`; and for the trunk, `first_parents`. NULL on failure. */
json_t *history_of(const Repository *r, bool is_trunk, bool wants_all);

/* Adds a branch's `stack`, and the `change` of one of its commits. */
void history_add_stack(const Repository *r, const char *commit, json_t *history);
