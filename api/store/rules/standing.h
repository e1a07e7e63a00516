/* What a shot is held against in a run: the trunk's reference, and the approvals that count. */
#pragma once

#include "api/store/rules/ancestry.h"

/* No revision here is NULL. Where there is none, it is zeroed. */
typedef struct {
    const Run *run;
    Place place;
    const Revision *baseline; /* the trunk's at its commit; outside a repository, whatever holds */
    const Revision *own;      /* the branch's head */

    /* The rest is filled in by standing_widen. */
    Revisions all;       /* of the shot, on every branch, newest first */
    Revisions approvals; /* those that count, newest first */
    /* What a picture that is none of these has changed from: the latest approval of its stack, or
     * else the baseline. */
    const Revision *expected;
} Standing;

extern const Revision no_revision;

static inline const Revision *or_none(const Revision *revision) {
    return revision ? revision : &no_revision;
}

/* The revision that holds there whatever the commit, be it the branch's own or main's. It may be a
 * removal. */
const Revision *reference_at(Transaction *t, Place place);
/* Every reference that holds so on the branch, by name. */
Revisions references_on(Transaction *t, const char *project, const char *branch);

/* Finds only the baseline, which is all that an unchanged shot needs. */
Standing standing_find(Transaction *t, const Run *run, const char *name);
void standing_widen(Transaction *t, Standing *s);

/* The rules that go with one of its revisions; may be NULL. */
json_t *standing_rules(const Standing *s, const Revision *revision);

/* The revision of that id among them all, or a zeroed one. */
const Revision *revision_among(Revisions all, int64_t id);
/* Whether an approval goes on from that revision of the trunk, by itself or through others. */
bool approval_descends_from(Revisions all, const Revision *approval, const Revision *baseline);
bool approval_has_landed(Revisions all, const Revision *approval);
/* The rules that it brings to a trunk that has `baseline`: its own only if its branch changed them.
 */
json_t *approval_rules(Revisions all, const Revision *approval, const Revision *baseline);

/* For a picture that meets none of the references: the two branches that have both changed the
 * shot, the one that came first being first. False if there is no such conflict. */
bool standing_conflict(const Standing *s, const Picture *picture, const char *branches[2]);

/* Whether a shallow clone leaves it in doubt which reference is the shot's. */
bool standing_is_in_doubt(const Standing *s);
