/* /v1/grid: how each of a project's shots fared in each of its latest runs. */
#include "api/routes/review/review.h"

#include <inttypes.h>
#include <stdio.h>

static bool has_picture(const Outcome *outcome) {
    return outcome->fingerprint && outcome->fingerprint[0];
}

/* A result without a picture says nothing of when the picture changed, so it is passed over. The
 * first of a branch's has only its reference to go by. `before` is the shot's outcome before it in
 * the store's order, or NULL. */
static bool is_change(const Outcome *outcome, const Outcome *before) {
    if (!has_picture(outcome))
        return false;
    if (before && has_picture(before) && strcmp(before->branch, outcome->branch) == 0)
        return strcmp(before->fingerprint, outcome->fingerprint) != 0;
    return outcome->status != STATUS_PASSED;
}

static void set_word(Transaction *t, json_t *by_run, int64_t run, const char *word) {
    char key[24];
    snprintf(key, sizeof key, "%" PRId64, run);
    if (word)
        transaction_allocated(t, json_object_set_new(by_run, key, json_string(word)) == 0);
}

static json_t *shot_json(Transaction *t, const Outcome *first, const Outcome *end) {
    json_t *statuses = json_object(), *reviews = json_object(), *changes = json_array();
    for (const Outcome *o = first; o < end; o++) {
        set_word(t, statuses, o->run, status_names[o->status]);
        set_word(t, reviews, o->run, review_names[o->review]);
        if (is_change(o, o == first ? NULL : o - 1))
            append_to(t, changes, json_integer(o->run));
    }
    return json_pack("{sssososo}", "name", first->name, "statuses", statuses, "reviews", reviews,
                     "changes", changes);
}

bool get_grid(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch before limit");
    const RunFilter filter = get_run_filter(fields, 100, 20);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const Runs chosen = store_list_runs(&t, filter);
    const Outcomes all = store_list_outcomes(&t, filter);
    json_t *runs = json_array(), *shots = json_array();
    for (size_t i = 0; i < chosen.count; i++)
        append_to(&t, runs, run_json(&chosen.items[i]));
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && strcmp(all.items[end].name, all.items[first].name) == 0)
            end++;
        append_to(&t, shots, shot_json(&t, all.items + first, all.items + end));
    }
    return reply_after(call, &t, json_pack("{soso}", "runs", runs, "shots", shots));
}
