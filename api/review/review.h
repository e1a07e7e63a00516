/* What the routes for runs and stored references share. api/store/sqlite/schema.sql explains the
 * tables. */
#pragma once

#include "api/routes.h"

/* The branch whose references every other falls back to. */
#define MAIN_BRANCH "main"

#define IMAGE_BYTES "SELECT bytes FROM images WHERE hash = ?"

/* Whether a row of `results` can be approved or rejected. */
#define IS_REVIEWABLE "(status != 'passed' AND met IS NOT NULL)"

/* The name of a project, branch or shot, or a commit: a line of text. */
const char *get_label(const Field *parent, const char *key, const char *otherwise);

/* The run that the path names; fails the transaction if there is none. */
json_t *find_run(Transaction *t, const Call *call);

/* Ends the transaction, and replies with the value, which it takes. */
bool reply_after(Call *call, Transaction *t, json_t *value);

typedef struct {
    const char *project, *branch, *name;
} Place;

static inline Place place_in_run(const json_t *run, const char *name) {
    return (Place){json_text(run, "project"), json_text(run, "branch"), name};
}

/* The revision that holds there, be it the branch's own or main's; or NULL. It may be a removal. */
json_t *reference_at(Transaction *t, Place place);

/* Every reference that holds on the branch, by name. */
json_t *references_on(Transaction *t, const char *project, const char *branch);
