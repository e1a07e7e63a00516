/* Approving, rejecting and undoing the results of a run or of a build: all of them, or none. */
#include "api/routes/review/review.h"

#include <stdlib.h>

typedef struct {
    Call *call;
    Transaction t;
    Ruling ruling;
    const json_t *seen; /* states by name; may be NULL */
    const char *cause;  /* may be NULL */
    bool orphans;
    Decisions before;
    json_t *states; /* of those that are done, by name, in order */
} Session;

static void check_is_as_seen(Session *s, const Result *result) {
    const Decision *last = decision_named(s->before, result->name);
    const json_t *seen = json_object_get(s->seen, result->name);
    if (!s->seen || json_equal(seen, transaction_hold(&s->t, state_json(result, last))))
        return;
    static const char *const verbs[] = {"approved", "rejected", "reopened"};
    if (!seen || !last || strtoll(json_string_value(seen), NULL, 10) != result->run)
        transaction_fail(&s->t, ERROR_STALE_DECISION,
                         "\"%s\" has a result that you have not seen; look again", result->name);
    else
        transaction_fail(&s->t, ERROR_STALE_DECISION, "\"%s\" was %s%s%s since you looked%s%s",
                         result->name, verbs[last->action], last->who ? " by " : "",
                         last->who ? last->who : "", last->comment ? ": " : "",
                         last->comment ? last->comment : "");
}

/* A twin that has the same picture goes with it. */
static void decide(Session *s, const Entry *entry) {
    Transaction *t = &s->t;
    const Result *result = entry->result;
    check_is_as_seen(s, result);
    const Decision made = {review_decide(t, entry->run, result, &s->ruling)};
    const Result *now = entry->twins ? store_find_result(t, result->run, result->name) : NULL;
    for (const Entry *twin = entry + 1; now && twin <= entry + entry->twins; twin++)
        if (result_is_reviewable(twin->result) &&
            pictures_are_one(&twin->result->picture, &result->picture))
            store_set_review(t, twin->result, now->review, now->origin);
    transaction_allocated(
        t, json_object_set_new(s->states, result->name, state_json(result, &made)) == 0);
}

static int by_shot(const void *name, const void *entry) {
    return strcmp(name, ((const Entry *)entry)->result->name);
}

static void decide_named(Session *s, Entries entries, const json_t *names) {
    for (size_t i = 0; i < json_array_size(names) && !s->t.failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const Entry *entry =
            entries.count ? bsearch(name, entries.items, entries.count, sizeof *entry, by_shot)
                          : NULL;
        while (entry && entry > entries.items && entry[-1].twins)
            entry--;
        if (!entry)
            transaction_fail(&s->t, ERROR_NOT_FOUND, "run %s has no result named \"%s\"",
                             s->call->name, name);
        else if (!json_object_get(s->states, name))
            decide(s, entry);
    }
}

/* Every change and new shot that is not yet reviewed, or the orphans; to undo, all that are. */
static bool is_due(const Session *s, const Result *result) {
    const char *cause = json_text(result->detail, "cause");
    if (s->cause && !(cause && strstr(cause, s->cause)))
        return false;
    if (s->ruling.action == DECIDED_UNDO)
        return result->review != REVIEW_NONE;
    return result->review == REVIEW_NONE && result_is_reviewable(result) &&
           (result->status == STATUS_ORPHANED) == s->orphans;
}

static void decide_all(Session *s, Entries entries) {
    for (size_t i = 0; i < entries.count && !s->t.failed; i += 1 + entries.items[i].twins)
        if (is_due(s, entries.items[i].result))
            decide(s, &entries.items[i]);
    if (json_object_size(s->states) == 0)
        transaction_fail(&s->t, ERROR_NOTHING_TO_REVIEW, "run %s has nothing left to %s%s",
                         s->call->name, s->ruling.action == DECIDED_UNDO ? "undo" : "review",
                         s->cause ? " that has that cause" : "");
}

static bool answer(Call *call, Decided action, bool is_build) {
    const Field *fields = &call->fields, seen = field_at(fields, "seen");
    field_is_object(fields, "", "names orphans cause seen comment dry_run");
    field_is_object(&seen, "", NULL);
    for (Field state = {0}; field_next_member(&seen, &state);)
        if (!json_is_string(state.json))
            field_fail(&state, NULL, "expected the \"state\" of a result");
    const json_t *names = get_names(fields);
    Session s = {
        call, .ruling = {action, .comment = get_label(fields, "comment", NULL), seen.json != NULL},
        seen.json};
    s.cause = get_string(fields, "cause", NULL);
    s.orphans = get_flag(fields, "orphans", false);
    const bool is_dry_run = get_flag(fields, "dry_run", false);
    if (s.cause && (names || s.seen))
        field_fail(fields, "cause", "give either this, or the shots");
    if (!field_ok(fields))
        return false;
    s.t =
        transaction_begin(call->api->store, is_dry_run ? STORE_DRY_RUN : STORE_WRITE, call->error);
    s.ruling.who = who_asks(&s.t, call);
    s.states = transaction_hold(&s.t, json_object());
    const CountedRuns runs = find_runs(&s.t, call, is_build);
    if (runs.count) {
        const Entries entries = build_entries(&s.t, runs, is_build);
        s.before = store_list_last_decisions(&s.t, runs.items->run.project, runs.items->run.branch);
        if (names || s.seen)
            decide_named(&s, entries, names ? names : transaction_hold(&s.t, json_keys(seen.json)));
        else
            decide_all(&s, entries);
        note_build(&s.t, call, runs.items->run.lead);
    }
    return reply_after(call, &s.t,
                       json_pack("{sosOsb}", "names", json_keys(s.states), "states", s.states,
                                 "dry_run", is_dry_run));
}

bool approve_results(Call *call) {
    return answer(call, DECIDED_APPROVE, false);
}

bool reject_results(Call *call) {
    return answer(call, DECIDED_REJECT, false);
}

bool undo_reviews(Call *call) {
    return answer(call, DECIDED_UNDO, false);
}

bool approve_build(Call *call) {
    return answer(call, DECIDED_APPROVE, true);
}

bool reject_build(Call *call) {
    return answer(call, DECIDED_REJECT, true);
}

bool undo_build(Call *call) {
    return answer(call, DECIDED_UNDO, true);
}
