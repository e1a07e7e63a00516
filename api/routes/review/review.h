/* What the routes for runs and stored references share. */
#pragma once

#include "api/routes/routes.h"
#include "api/store/rules/builds.h"
#include "api/store/rules/review.h"

/* The name of a project, branch or shot, or a commit: a line of text. */
const char *get_label(const Field *parent, const char *key, const char *otherwise);

/* Checks the list `names`, which may be left out, and gives it or NULL. */
json_t *get_names(const Field *fields);
/* Such a list as the keys of an object, which the caller releases. */
json_t *name_set(Transaction *t, const json_t *names);

/* `project`, `branch`, `build`, `before` and `limit`. */
RunFilter get_run_filter(const Field *fields, int most, int otherwise);

/* The run that the path names. If there is none, it fails the transaction and gives NULL. */
const Run *find_run(Transaction *t, const Call *call);

/* The same, if it has not finished. */
const Run *find_unfinished_run(Transaction *t, const Call *call);
/* That run alone, or all those of its build. Empty if the transaction fails. */
CountedRuns find_runs(Transaction *t, const Call *call, bool is_build);

/* The name of the request's token, or NULL. The transaction owns it. */
const char *who_asks(Transaction *t, const Call *call);

/* If there is a webhook, and the build's status is not what that was last told, adds a notice. */
void note_build(Transaction *t, const Call *call, int64_t lead);

/* What a decision may say that its maker saw: the result, and the last decision on its shot, which
 * may be NULL. */
json_t *state_json(const Result *result, const Decision *last);
/* Of those that are by name; NULL if there is none. */
const Decision *decision_named(Decisions decisions, const char *name);

/* One of the store's, into an empty buffer. Those in a bucket are cached. */
bool read_image(const Call *call, const char *hash, Buffer *out);

/* Ends the transaction, and replies with the value, which it takes. */
bool reply_after(Call *call, Transaction *t, json_t *value);

/* Takes the value, and fails the transaction if memory ran out. */
void append_to(Transaction *t, json_t *array, json_t *value);

/* Records as replies give them. Each is NULL if memory ran out. */
json_t *run_json(const Run *run);
json_t *counted_run_json(const CountedRun *counted);
json_t *build_json(const Build *build);
json_t *result_json(const Result *result, const Decision *last);
json_t *decision_json(const Decision *decision);
json_t *past_result_json(const PastResult *past);
json_t *revision_json(const Revision *revision);
