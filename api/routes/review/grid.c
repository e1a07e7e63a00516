/* /v1/grid: how each of a project's shots fared in each of its latest runs, or builds. */
#include "api/routes/review/review.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    Transaction t;
    json_t *shots;               /* by name */
    json_t *words[STATUS_COUNT]; /* shared by all the cells */
} Grid;

/* The runs come oldest first. In a build's column, one that was retried still says that the picture
 * changed there. */
static void add_run(Grid *g, const Run *run, int64_t column, bool is_in_force) {
    char key[24];
    snprintf(key, sizeof key, "%" PRId64, column);
    const Outcomes outcomes = store_list_outcomes(&g->t, run->id);
    for (const Outcome *o = outcomes.items; outcomes.count && o < outcomes.items + outcomes.count;
         o++) {
        json_t *shot = json_object_get(g->shots, o->name);
        if (!shot && !transaction_allocated(
                         &g->t, json_object_set_new(g->shots, o->name,
                                                    shot = json_pack("{sss{}s{}s[]}", "name",
                                                                     o->name, "statuses", "reviews",
                                                                     "changes")) == 0))
            return;
        if (o->is_change)
            transaction_allocated(&g->t, json_array_insert_new(json_object_get(shot, "changes"), 0,
                                                               json_integer(column)) == 0);
        if (is_in_force)
            transaction_allocated(&g->t, json_object_set_nocheck(json_object_get(shot, "statuses"),
                                                                 key, g->words[o->status]) == 0);
        if (is_in_force && o->review)
            json_object_set_new(json_object_get(shot, "reviews"), key,
                                json_string(review_names[o->review]));
    }
}

bool get_grid(Call *call) {
    const Field *fields = &call->fields, builds = field_at(fields, "builds");
    field_is_object(fields, "project", "branch before limit builds");
    RunFilter filter = get_run_filter(fields, 100, 20);
    filter.by_build = get_switch(&builds);
    if (!field_ok(fields))
        return false;
    Grid g = {transaction_begin(call->api->store, STORE_READ, call->error)};
    g.shots = transaction_hold(&g.t, json_object());
    for (Status s = 0; s < STATUS_COUNT; s++)
        g.words[s] = transaction_hold(&g.t, json_string(status_names[s]));
    const Runs chosen = store_list_runs(&g.t, filter);
    json_t *runs = json_array(), *shots = json_array();
    for (size_t i = chosen.count; i-- > 0;) {
        const Run *run = &chosen.items[i];
        const int64_t column = filter.by_build ? run->lead : run->id;
        add_run(&g, run, column, !filter.by_build || !run->retry);
        if (column == run->id)
            transaction_allocated(&g.t, json_array_insert_new(runs, 0, run_json(run)) == 0);
    }
    const json_t *names = transaction_hold(&g.t, json_sorted(json_keys(g.shots)));
    for (size_t i = 0; i < json_array_size(names); i++)
        append_to(
            &g.t, shots,
            json_incref(json_object_get(g.shots, json_string_value(json_array_get(names, i)))));
    return reply_after(call, &g.t, json_pack("{soso}", "runs", runs, "shots", shots));
}
