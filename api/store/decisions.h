/* Who decided what, and when. None is ever changed or deleted. */
#pragma once

#include "api/store/references.h"

typedef enum { DECIDED_APPROVE, DECIDED_REJECT, DECIDED_UNDO, DECIDED_COUNT } Decided;

extern const char *const decided_names[DECIDED_COUNT];

typedef struct {
    int64_t id;
    Place place;
    Decided action;
    int64_t run; /* it may since have been pruned */
    const char *made;
    const char *commit, *who, *comment; /* each may be NULL */
} Decision;

typedef STORE_LIST(Decision) Decisions;

/* Gives it an id, which it returns, and a time. */
int64_t store_add_decision(Transaction *t, Decision decision);

/* NULL if there is none. */
const Decision *store_find_last_decision(Transaction *t, Place place);
/* The last on each of a branch's shots, by name. */
Decisions store_list_last_decisions(Transaction *t, const char *project, const char *branch);
/* The newest `limit`, newest first. A NULL branch stands for all. */
Decisions store_list_decisions(Transaction *t, Place place, int64_t limit);
