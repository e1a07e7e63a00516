#include "api/store/rules/ancestry.h"

static json_t *stack_of(Transaction *t, const json_t *marks) {
    json_t *stack = json_object();
    for (size_t i = 0; i < json_array_size(marks); i++)
        transaction_allocated(t, json_object_set(stack, json_string_value(json_array_get(marks, i)),
                                                 json_true()) == 0);
    return stack;
}

json_t *ancestry_place(Transaction *t, const Run *run, const Ancestry *a) {
    json_t *clock = transaction_hold(t, json_object());
    const Commit *nearest = store_cover_commits(t, run->project, a->ancestors, clock),
                 *tip = nearest ? NULL : store_find_tip(t, run->project);
    if (tip && a->has_more)
        transaction_fail(t, ERROR_NEEDS_HISTORY,
                         "none of those ancestors is known on the trunk; send them all");
    /* A clone of the trunk that is newer than all that is known has it all. */
    const bool is_newest = tip && a->is_shallow && is_main(run->branch) && a->time > tip->time;
    if (is_newest)
        nearest = store_cover_commits(t, run->project,
                                      transaction_hold(t, json_pack("[s]", tip->commit)), clock);
    const bool is_placed = !tip || !a->is_shallow || is_newest;
    if (is_placed && is_main(run->branch) && !t->failed)
        store_add_commits(t, run->project, a->first_parents, a->time, clock);
    return transaction_hold(t, json_pack("{sO*ss*ss*ss*sosb}", "clock", is_placed ? clock : NULL,
                                         "nearest", nearest ? nearest->commit : NULL, "fork",
                                         a->fork, "change", a->change, "stack",
                                         stack_of(t, a->stack), "behind", a->is_behind));
}

static const json_t *clock_of(const Run *run) {
    return json_object_get(run->history, "clock");
}

static bool has_passed(json_t *clock, const Commit *commit) {
    for (void *at = json_object_iter(clock); at; at = json_object_iter_next(clock, at))
        if (json_integer_value(json_object_iter_value(at)) >
            json_whole(commit->clock, json_object_iter_key(at)))
            return true;
    return false;
}

/* A promotion says nothing of when the merge came, only that it was after the commit last checked.
 */
static bool has_revision(Transaction *t, const Run *run, const Revision *r) {
    const Commit *since = run_is_placed(run) ? store_find_commit(t, run->project, r->since) : NULL;
    return !since || (clock_covers(clock_of(run), since) &&
                      (!r->is_after || is_main(run->branch) ||
                       has_passed(json_object_get(run->history, "clock"), since)));
}

const Revision *ancestry_baseline_from(Transaction *t, const Run *run, const Revision *latest) {
    const Revision *r = latest;
    while (r && !has_revision(t, run, r))
        r = store_find_revision_before(t, r->place, r->id);
    return r;
}

const Revision *ancestry_baseline(Transaction *t, const Run *run, const char *name) {
    return ancestry_baseline_from(
        t, run, store_find_revision_before(t, on_main(place_in_run(run, name)), INT64_MAX));
}

/* Of two that have parted, as after a forced push, the one that was committed last is the later. */
static bool is_later(const Commit *other, const Commit *own) {
    return !clock_covers(own->clock, other) &&
           (clock_covers(other->clock, own) || other->time > own->time);
}

static const Commit *commit_of(Transaction *t, const Run *run) {
    return run_is_placed(run) ? store_find_commit(t, run->project, run->commit) : NULL;
}

bool ancestry_is_old(Transaction *t, const Run *run) {
    const Commit *own = commit_of(t, run);
    if (!own || json_is_true(json_object_get(run->history, "behind")))
        return true;
    const Commits others = store_list_commits_after(t, own);
    for (size_t i = 0; i < others.count; i++)
        if (is_later(&others.items[i], own))
            return true;
    return false;
}

const Revision *ancestry_next_revision(Transaction *t, const Run *run, Revisions revisions) {
    const Commit *own = commit_of(t, run);
    const Revision *next = NULL;
    for (size_t i = 0; own && i < revisions.count; i++) {
        const Revision *r = &revisions.items[i];
        if (!is_main(r->place.branch))
            continue;
        if (has_revision(t, run, r))
            break;
        const Commit *since = store_find_commit(t, run->project, r->since);
        next = since && is_later(since, own) ? r : next;
    }
    return next;
}

bool ancestry_stacks_on(const Run *run, const Revision *approval) {
    const json_t *stack = json_object_get(run->history, "stack");
    return !is_main(approval->place.branch) &&
           (strcmp(approval->place.branch, run->branch) == 0 ||
            json_object_get(stack, approval->place.branch) ||
            json_object_get(stack, approval->commit) || json_object_get(stack, approval->change));
}

bool ancestry_has_unchecked(Transaction *t, const Run *run, const char *name) {
    const char *fork = json_text(run->history, "fork");
    return !fork || !store_has_drawn_at(t, on_main(place_in_run(run, name)), fork);
}
