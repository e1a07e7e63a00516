/* The store's records as replies give them. */
#include "api/routes/review/review.h"

/* Takes both. NULL if either is. */
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *run_json(const Run *run) {
    return json_pack("{sI ss ss ss? ss ss?}", "id", (json_int_t)run->id, "project", run->project,
                     "branch", run->branch, "commit", run->commit, "started", run->started,
                     "finished", run->finished);
}

json_t *counted_run_json(const CountedRun *counted) {
    json_t *counts = json_object();
    for (Status s = 0; s < STATUS_COUNT; s++)
        counts =
            joined(counts, json_pack("{sI}", status_names[s], (json_int_t)counted->with_status[s]));
    for (Review r = 0; r < REVIEW_COUNT; r++)
        counts = joined(counts, json_pack("{sI}", r == REVIEW_NONE ? "pending" : review_names[r],
                                          (json_int_t)counted->with_review[r]));
    return joined(run_json(&counted->run), json_pack("{so}", "counts", counts));
}

json_t *result_json(const Result *r) {
    return joined(json_pack("{ss ss? sO? sb s{ss? ss? ss? ss? ss?}}", "name", r->name, "review",
                            review_names[r->review], "compare", r->compare, "reviewable",
                            result_is_reviewable(r), "images", "color", r->picture.color, "buffers",
                            r->picture.buffers, "reference", r->reference, "reference_buffers",
                            r->reference_buffers, "difference", r->difference),
                  json_incref(r->detail));
}

json_t *past_result_json(const PastResult *past) {
    const Outcome *o = &past->outcome;
    return json_pack("{sI ss ss? ss ss ss? ss?}", "run", (json_int_t)o->run, "branch", o->branch,
                     "commit", past->commit, "started", past->started, "status",
                     status_names[o->status], "review", review_names[o->review], "summary",
                     past->summary);
}

json_t *revision_json(const Revision *r) {
    return json_pack(
        "{sI ss ss ss so ss? ss ss? ss? ss? sO? sI sI}", "id", (json_int_t)r->id, "branch",
        r->place.branch, "name", r->place.name, "action", revision_action_names[r->action], "run",
        r->run ? json_integer(r->run) : json_null(), "commit", r->commit, "made", r->made, "color",
        r->picture.color, "buffers", r->picture.buffers, "fingerprint", r->picture.fingerprint,
        "compare", r->compare, "origin", (json_int_t)r->origin, "fork", (json_int_t)r->fork);
}
