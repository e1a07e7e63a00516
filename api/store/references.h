/* References, as the revisions that made them. Revisions are only ever added. */
#pragma once

#include "api/store/images.h"

/* Where a reference lives. */
typedef struct {
    const char *project, *branch, *name;
} Place;

typedef enum {
    REVISION_APPROVE,
    REVISION_REMOVE,
    REVISION_UNDO,
    REVISION_PROMOTE,
    REVISION_SETTINGS,
    REVISION_ACTION_COUNT
} RevisionAction;

extern const char *const revision_action_names[REVISION_ACTION_COUNT];

/* As a new revision's origin: its own id. */
enum { ORIGIN_ITSELF = -1 };

/* One change to a reference. */
typedef struct {
    int64_t id;
    Place place;
    RevisionAction action;
    int64_t run;        /* 0 if none; it may since have been pruned */
    const char *commit; /* may be NULL */
    const char *made;
    Picture picture; /* without a colour, the reference is removed */
    json_t *compare; /* may be NULL */
    /* The revision that first brought this picture, or its removal. 0 means that the branch has
     * nothing of its own here. */
    int64_t origin;
    int64_t fork; /* main's origin when the branch parted from it */
} Revision;

typedef STORE_LIST(Revision) Revisions;

/* Gives it an id and a time. Returns its origin. */
int64_t store_add_revision(Transaction *t, Revision revision);

/* A head is a place's latest revision, unless the origin of that is 0. This gives one or NULL. */
const Revision *store_find_head(Transaction *t, Place place);
/* By name. */
Revisions store_list_heads(Transaction *t, const char *project, const char *branch);

/* The place's latest before that id, or NULL. */
const Revision *store_find_revision_before(Transaction *t, Place place, int64_t id);
/* Newest first. A NULL branch stands for all. */
Revisions store_list_revisions(Transaction *t, Place place);

/* Each branch that has a run or a head, with no name; by project, and then by branch. */
typedef STORE_LIST(Place) Branches;
Branches store_list_branches(Transaction *t);
