#include "api/store/rules/builds.h"

#include <stdlib.h>

const char *const build_status_names[] = {"incomplete", "failed",   "rejected",
                                          "pending",    "approved", "passed"};

/* Every shard finds the same orphans. NULL if none has finished. */
static const CountedRun *finder_of_orphans(CountedRuns runs) {
    for (size_t i = 0; i < runs.count; i++)
        if (!runs.items[i].run.retry && runs.items[i].run.finished)
            return &runs.items[i];
    return NULL;
}

static void add_counts(CountedRun *whole, const CountedRun *part, bool with_orphans) {
    for (Status s = 0; s < STATUS_COUNT; s++)
        whole->with_status[s] += s != STATUS_ORPHANED || with_orphans ? part->with_status[s] : 0;
    for (Review r = 0; r < REVIEW_COUNT; r++) {
        whole->reviews.shots[r] += part->reviews.shots[r];
        whole->reviews.orphans[r] += with_orphans ? part->reviews.orphans[r] : 0;
    }
}

/* Each filter has a set of shards of its own. */
static json_t *missing_shards(Transaction *t, CountedRuns runs) {
    json_t *missing = transaction_hold(t, json_array()), *done = transaction_hold(t, json_object());
    int64_t shards = 0;
    for (const CountedRun *c = runs.items; c < runs.items + runs.count; c++) {
        const char *filter = c->run.filter ? c->run.filter : "";
        if (c->run.retry || !c->run.shards)
            continue;
        if (!json_object_get(done, filter))
            json_object_set_new(done, filter, json_array());
        json_t *states = json_object_get(done, filter);
        for (int64_t n = (int64_t)json_array_size(states); n < c->run.shards; n++)
            transaction_allocated(t, json_array_append(states, json_false()) == 0);
        json_array_set(states, (size_t)c->run.shard - 1, json_boolean(c->run.finished));
        shards = c->run.shards > shards ? c->run.shards : shards;
    }
    for (int64_t n = 0; n < shards; n++) {
        bool is_missing = false;
        for (void *at = json_object_iter(done); at; at = json_object_iter_next(done, at))
            is_missing |= json_is_false(json_array_get(json_object_iter_value(at), (size_t)n));
        if (is_missing)
            transaction_allocated(t, json_array_append_new(missing, json_integer(n + 1)) == 0);
    }
    return missing;
}

static BuildStatus status_of(const CountedRun *c) {
    const int64_t *shots = c->reviews.shots, *orphans = c->reviews.orphans;
    const int64_t failures =
        c->with_status[STATUS_CHANGED] + c->with_status[STATUS_NEW] + c->with_status[STATUS_ERROR];
    return !c->run.finished ? BUILD_INCOMPLETE
           : failures > shots[REVIEW_NONE] + shots[REVIEW_APPROVED] + shots[REVIEW_REJECTED]
               ? BUILD_FAILED
           : shots[REVIEW_REJECTED] || orphans[REVIEW_REJECTED] ? BUILD_REJECTED
           : shots[REVIEW_NONE]                                 ? BUILD_PENDING
           : shots[REVIEW_APPROVED] || orphans[REVIEW_APPROVED] ? BUILD_APPROVED
                                                                : BUILD_PASSED;
}

Build build_join(Transaction *t, CountedRuns runs) {
    size_t count = 1;
    while (count < runs.count && runs.items[count].run.lead == runs.items[0].run.lead)
        count++;
    runs.count = count;
    Build build = {runs, {runs.items[count - 1].run}, .missing = missing_shards(t, runs)};
    Run *whole = &build.whole.run;
    const CountedRun *finder = finder_of_orphans(runs);
    whole->commit = runs.items[0].run.commit;
    whole->shards = runs.items[0].run.shards;
    whole->finished = whole->build && json_array_size(build.missing) ? NULL : "";
    for (const CountedRun *c = runs.items; c < runs.items + count; c++) {
        if (c->run.retry)
            continue;
        add_counts(&build.whole, c, c == finder);
        if (whole->finished && (!c->run.finished || strcmp(c->run.finished, whole->finished) > 0))
            whole->finished = c->run.finished;
    }
    if (!whole->build)
        json_array_clear(build.missing);
    build.status = status_of(&build.whole);
    return build;
}

static int urgency_of(const Result *r) {
    return r->status == STATUS_PASSED ? 0 : r->review == REVIEW_APPROVED ? 1 : r->review ? 2 : 3;
}

static int by_name(const void *first, const void *second) {
    const Result *a = ((const Entry *)first)->result, *b = ((const Entry *)second)->result;
    const int order = strcmp(a->name, b->name);
    return order                            ? order
           : urgency_of(a) != urgency_of(b) ? urgency_of(b) - urgency_of(a)
                                            : (a->run < b->run) - (a->run > b->run);
}

Entries build_entries(Transaction *t, CountedRuns runs, bool is_build) {
    const CountedRun *finder = finder_of_orphans(runs);
    size_t most = 0, count = 0;
    for (size_t i = 0; i < runs.count; i++)
        for (Status s = 0; s < STATUS_COUNT; s++)
            most += (size_t)runs.items[i].with_status[s];
    Entry *entries = transaction_alloc(t, most, sizeof *entries);
    for (const CountedRun *c = runs.items; entries && c < runs.items + runs.count; c++) {
        const Results results =
            is_build && c->run.retry ? (Results){0} : store_list_results(t, c->run.id);
        for (size_t i = 0; i < results.count && count < most; i++)
            if (!is_build || c == finder || results.items[i].status != STATUS_ORPHANED)
                entries[count++] = (Entry){&c->run, &results.items[i]};
    }
    if (count)
        qsort(entries, count, sizeof *entries, by_name);
    for (size_t i = count; i-- > 1;)
        if (strcmp(entries[i - 1].result->name, entries[i].result->name) == 0)
            entries[i - 1].twins = entries[i].twins + 1;
    return (Entries){entries, count};
}
