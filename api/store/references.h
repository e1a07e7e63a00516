/* References, as the revisions that made them. No revision is ever deleted. */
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
    int64_t fork;    /* main's origin when the branch parted from it */
    const char *who; /* may be NULL */

    /* Of main's. Without a commit that the trunk is known to have, it holds from the start. */
    const char *since;
    bool is_after;      /* it holds only after that commit */
    const char *source; /* the branch that it came from, or NULL */
    bool is_landed;     /* a check of the trunk brought it from there */

    /* Of an approval. */
    bool follows_git, is_withdrawn;
    int64_t parent;     /* the earlier approval that it goes on from, or 0 */
    const char *change; /* a name for its commit that outlasts a rebase; may be NULL */
} Revision;

typedef STORE_LIST(Revision) Revisions;

/* Gives it an id and a time. Returns its origin. */
int64_t store_add_revision(Transaction *t, Revision revision);

void store_withdraw_revision(Transaction *t, int64_t id);
void store_set_since(Transaction *t, int64_t id, const char *commit);

static inline bool revision_is_approval(const Revision *r) {
    return r->action == REVISION_APPROVE || r->action == REVISION_REMOVE;
}

/* A head is a place's latest revision, unless the origin of that is 0. This gives one or NULL. */
const Revision *store_find_head(Transaction *t, Place place);
/* By name. */
Revisions store_list_heads(Transaction *t, const char *project, const char *branch);
/* The same, with those whose origin is 0. */
Revisions store_list_latest_revisions(Transaction *t, const char *project, const char *branch);

/* The place's latest before that id, or NULL. */
const Revision *store_find_revision_before(Transaction *t, Place place, int64_t id);
/* Newest first. A NULL branch stands for all. */
Revisions store_list_revisions(Transaction *t, Place place);

/* Each branch that has a run or a head, with no name; by project, and then by branch. */
typedef STORE_LIST(Place) Branches;
Branches store_list_branches(Transaction *t);
