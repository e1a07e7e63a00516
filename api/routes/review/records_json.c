/* The store's records as replies give them. */
#include "api/routes/review/review.h"

/* Takes both. NULL if either is. */
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *id_or_null(int64_t id) {
    return id ? json_integer(id) : json_null();
}

static json_t *baseline_json(const Run *run) {
    const char *fork = json_text(run->history, "fork");
    return !run->history ? json_null()
                         : json_pack("{ss?sb}", "commit",
                                     is_main(run->branch) ? run->commit
                                     : fork               ? fork
                                                          : json_text(run->history, "nearest"),
                                     "known", run_is_placed(run));
}

json_t *run_json(const Run *run) {
    return json_pack("{sI ss ss ss? ss ss? so ss? so so sI so}", "id", (json_int_t)run->id,
                     "project", run->project, "branch", run->branch, "commit", run->commit,
                     "started", run->started, "finished", run->finished, "baseline",
                     baseline_json(run), "build", run->build, "shard", id_or_null(run->shard),
                     "shards", id_or_null(run->shards), "lead", (json_int_t)run->lead, "retry",
                     id_or_null(run->retry));
}

json_t *counted_run_json(const CountedRun *counted) {
    json_t *counts = json_object();
    for (Status s = 0; s < STATUS_COUNT; s++)
        counts =
            joined(counts, json_pack("{sI}", status_names[s], (json_int_t)counted->with_status[s]));
    for (Review r = 0; r < REVIEW_COUNT; r++)
        counts = joined(
            counts, json_pack("{sI}", r == REVIEW_NONE ? "pending" : review_names[r],
                              (json_int_t)counted->reviews.shots[r] + counted->reviews.orphans[r]));
    return joined(run_json(&counted->run), json_pack("{so}", "counts", counts));
}

json_t *build_json(const Build *build) {
    json_t *runs = json_array(),
           *json = joined(counted_run_json(&build->whole),
                          json_pack("{sssOso}", "status", build_status_names[build->status],
                                    "missing", build->missing, "runs", runs));
    for (size_t i = build->runs.count; json && i-- > 0;)
        json_array_append_new(runs, run_json(&build->runs.items[i].run));
    json_object_del(json, "shard");
    json_object_del(json, "retry");
    return json;
}

json_t *state_json(const Result *result, const Decision *last) {
    return json_sprintf("%lld.%lld", (long long)result->run, last ? (long long)last->id : 0);
}

json_t *decision_json(const Decision *d) {
    return json_pack("{sI ss ss sI ss? ss ss? ss?}", "id", (json_int_t)d->id, "branch",
                     d->place.branch, "action", decided_names[d->action], "run", (json_int_t)d->run,
                     "commit", d->commit, "made", d->made, "who", d->who, "comment", d->comment);
}

json_t *result_json(const Result *r, const Decision *last) {
    return joined(json_pack("{ss sI ss? so so sO? sb s{ss? ss? ss? ss? ss?}}", "name", r->name,
                            "run", (json_int_t)r->run, "review", review_names[r->review], "state",
                            state_json(r, last), "decision",
                            last && result_is_reviewable(r) ? decision_json(last) : json_null(),
                            "compare", r->compare, "reviewable", result_is_reviewable(r), "images",
                            "color", r->picture.color, "buffers", r->picture.buffers, "reference",
                            r->reference, "reference_buffers", r->reference_buffers, "difference",
                            r->difference),
                  json_incref(r->detail));
}

json_t *past_result_json(const PastResult *past) {
    const Outcome *o = &past->outcome;
    return json_pack("{sI ss ss? ss ss ss? ss?}", "run", (json_int_t)o->run, "branch", past->branch,
                     "commit", past->commit, "started", past->started, "status",
                     status_names[o->status], "review", review_names[o->review], "summary",
                     past->summary);
}

json_t *revision_json(const Revision *r) {
    return json_pack("{sI ss ss ss so ss? ss ss? ss? ss? sO? sI sI ss? ss? ss? sb sb}", "id",
                     (json_int_t)r->id, "branch", r->place.branch, "name", r->place.name, "action",
                     revision_action_names[r->action], "run", id_or_null(r->run), "commit",
                     r->commit, "made", r->made, "color", r->picture.color, "buffers",
                     r->picture.buffers, "fingerprint", r->picture.fingerprint, "compare",
                     r->compare, "origin", (json_int_t)r->origin, "fork", (json_int_t)r->fork,
                     "who", r->who, "since", r->since, "source", r->source, "landed", r->is_landed,
                     "withdrawn", r->is_withdrawn);
}
