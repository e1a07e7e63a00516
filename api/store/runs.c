#include "api/store/runs.h"

#include "api/store/query.h"

static const Column run_columns[] = {
    {"id", offsetof(Run, id), COLUMN_KEY},
    {"project", offsetof(Run, project), COLUMN_TEXT},
    {"branch", offsetof(Run, branch), COLUMN_TEXT},
    {"commit", offsetof(Run, commit), COLUMN_TEXT},
    {"started", offsetof(Run, started), COLUMN_TEXT},
    {"finished", offsetof(Run, finished), COLUMN_TEXT},
    {"history", offsetof(Run, history), COLUMN_JSON},
    {"build", offsetof(Run, build), COLUMN_TEXT},
    {"filter", offsetof(Run, filter), COLUMN_TEXT},
    {"shard", offsetof(Run, shard), COLUMN_ID},
    {"shards", offsetof(Run, shards), COLUMN_ID},
    {"lead", offsetof(Run, lead), COLUMN_ID},
    {"retry", offsetof(Run, retry), COLUMN_ID},
    {"told", offsetof(Run, told), COLUMN_TEXT},
};
static const Record run_record = RECORD("runs", Run, run_columns, NULL);

/* Those of one status and review. Only one that is reviewable has the last. */
typedef struct {
    Status status;
    Review review;
    int64_t count, reviewable;
} Count;

static const Column tally_columns[] = {
    {"status", offsetof(Count, status), WORDS(status_names)},
    {"review", offsetof(Count, review), WORDS(review_names)},
    {"count(*)", offsetof(Count, count), COLUMN_ID},
    {"count(met)", offsetof(Count, reviewable), COLUMN_ID},
};
static const Record tally_record = RECORD(NULL, Count, tally_columns, NULL);

const Run *store_add_run(Transaction *t, Run run) {
    run.started = query_now(t);
    run.lead =
        query_whole(t, SQL("SELECT min(lead) FROM runs WHERE project = $1 AND build = $2"
                           " AND branch || '' = $3",
                           sql_text(run.project), sql_text(run.build), sql_text(run.branch)));
    const int64_t id = query_insert(t, &run_record, &run);
    if (!run.lead)
        query_run(t, SQL("UPDATE runs SET lead = id WHERE id = $1", sql_whole(id)));
    else
        query_run(t, SQL("UPDATE runs SET retry = $1 WHERE lead = $2 AND id < $1 AND retry IS NULL"
                         " AND coalesce(filter, '') = $3"
                         " AND (coalesce(shard, 0) = $4 OR coalesce(shards, 0) != $5)",
                         sql_whole(id), sql_whole(run.lead), sql_text(run.filter ? run.filter : ""),
                         sql_whole(run.shard), sql_whole(run.shards)));
    return store_find_run(t, id);
}

void store_finish_run(Transaction *t, int64_t id) {
    const char *now = query_now(t);
    query_run(t, SQL("UPDATE runs SET finished = $2 WHERE id = $1", sql_whole(id), sql_text(now)));
}

void store_set_told(Transaction *t, int64_t lead, const char *status) {
    query_run(t, SQL("UPDATE runs SET told = $2 WHERE id = $1", sql_whole(lead), sql_text(status)));
}

static Runs list_runs(Transaction *t, Statement from) {
    Runs list;
    list.items = query_list(t, &run_record, from, &list.count);
    return list;
}

const Run *store_find_run(Transaction *t, int64_t id) {
    return query_find(t, &run_record, SQL("FROM runs WHERE id = $1", sql_whole(id)));
}

static void count_results(Transaction *t, CountedRun *counted) {
    const Value id = sql_whole(counted->run.id);
    counted->with_status[STATUS_PASSED] = query_whole(
        t, SQL("SELECT count(*) FROM results WHERE run = $1 AND status = 'passed'", id));
    size_t count;
    const Count *tallies = query_list(
        t, &tally_record,
        SQL("FROM results WHERE run = $1 AND status != 'passed' GROUP BY status, review", id),
        &count);
    for (size_t i = 0; i < count; i++) {
        const Count *tally = &tallies[i];
        ReviewCounts *reviews = &counted->reviews;
        counted->with_status[tally->status] += tally->count;
        (tally->status == STATUS_ORPHANED ? reviews->orphans : reviews->shots)[tally->review] +=
            tally->reviewable;
    }
}

static CountedRuns with_counts(Transaction *t, Runs runs) {
    CountedRun *counted = transaction_alloc(t, runs.count, sizeof *counted);
    for (size_t i = 0; counted && i < runs.count; i++) {
        counted[i].run = runs.items[i];
        count_results(t, &counted[i]);
    }
    return (CountedRuns){counted, counted ? runs.count : 0};
}

const CountedRun *store_find_counted_run(Transaction *t, int64_t id) {
    const Run *run = store_find_run(t, id);
    return run ? with_counts(t, (Runs){run, 1}).items : NULL;
}

/* A condition that is left out, and not merely true, lets the database choose the right index. */
Runs store_list_runs(Transaction *t, RunFilter f) {
    const char *const labels[] = {f.project, f.branch, f.build};
    static const char *const names[] = {"project", "branch", "build"};
    Value values[2 + COUNT_OF(labels)] = {sql_whole(f.before), sql_whole(f.limit)};
    size_t count = 2;
    Buffer text = {0};
    buffer_printf(&text, "FROM runs WHERE %s IN (SELECT id FROM runs WHERE id < $1%s",
                  f.by_build ? "lead" : "id", f.by_build ? " AND lead = id" : "");
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (labels[i]) {
            values[count++] = sql_text(labels[i]);
            buffer_printf(&text, " AND %s = $%zu", names[i], count);
        }
    }
    buffer_printf(&text, " ORDER BY id DESC LIMIT $2) ORDER BY %sid DESC",
                  f.by_build ? "lead DESC, " : "");
    transaction_allocated(t, !text.failed);
    const Runs runs = list_runs(t, (Statement){(const char *)text.data, values, count});
    buffer_free(&text);
    return runs;
}

CountedRuns store_list_counted_runs(Transaction *t, RunFilter filter) {
    return with_counts(t, store_list_runs(t, filter));
}

CountedRuns store_list_runs_of_build(Transaction *t, int64_t lead) {
    return with_counts(
        t, list_runs(t, SQL("FROM runs WHERE lead = $1 ORDER BY id DESC", sql_whole(lead))));
}

size_t store_prune_runs(Transaction *t, const char *project, int64_t keep, int64_t most) {
    return query_run(
        t, SQL("DELETE FROM runs WHERE lead IN (SELECT lead FROM (SELECT lead, row_number()"
               " OVER (PARTITION BY project, branch ORDER BY id DESC) AS age FROM runs"
               " WHERE project = coalesce($1, project)) AS aged"
               " GROUP BY lead HAVING min(age) > $2 ORDER BY lead LIMIT $3) RETURNING 1",
               sql_text(project), sql_whole(keep), sql_whole(most)));
}
