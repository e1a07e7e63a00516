#include "api/store/runs.h"

#include "api/store/query.h"

const char *const status_names[] = {"passed", "changed", "new", "orphaned", "error"};
const char *const review_names[] = {NULL, "approved", "rejected"};

static const Column run_columns[] = {
    {"id", offsetof(Run, id), COLUMN_KEY},
    {"project", offsetof(Run, project), COLUMN_TEXT},
    {"branch", offsetof(Run, branch), COLUMN_TEXT},
    {"commit", offsetof(Run, commit), COLUMN_TEXT},
    {"started", offsetof(Run, started), COLUMN_TEXT},
    {"finished", offsetof(Run, finished), COLUMN_TEXT},
};
static const Record run_record = RECORD("runs", Run, run_columns, NULL);

static const Column result_columns[] = {
    {"run", offsetof(Result, run), COLUMN_ID},
    {"name", offsetof(Result, name), COLUMN_TEXT},
    {"status", offsetof(Result, status), WORDS(status_names)},
    {"detail", offsetof(Result, detail), COLUMN_JSON},
    {"compare", offsetof(Result, compare), COLUMN_JSON},
    {"color", offsetof(Result, picture.color), COLUMN_IMAGE},
    {"buffers", offsetof(Result, picture.buffers), COLUMN_IMAGE},
    {"fingerprint", offsetof(Result, picture.fingerprint), COLUMN_TEXT},
    {"reference", offsetof(Result, reference), COLUMN_IMAGE},
    {"reference_buffers", offsetof(Result, reference_buffers), COLUMN_IMAGE},
    {"difference", offsetof(Result, difference), COLUMN_IMAGE},
    {"met", offsetof(Result, met), COLUMN_WHOLE},
    {"review", offsetof(Result, review), WORDS(review_names)},
    {"origin", offsetof(Result, origin), COLUMN_ID},
};
const Record result_record = RECORD("results", Result, result_columns, NULL);

/* As result_is_reviewable. */
#define IS_REVIEWABLE "status != 'passed' AND met IS NOT NULL"
#define COUNT(condition, member)                                                                   \
    { "count(*) FILTER (WHERE " condition ")", offsetof(CountedRun, member), COLUMN_WHOLE }

static const Column count_columns[] = {
    COUNT("status = 'passed'", with_status[STATUS_PASSED]),
    COUNT("status = 'changed'", with_status[STATUS_CHANGED]),
    COUNT("status = 'new'", with_status[STATUS_NEW]),
    COUNT("status = 'orphaned'", with_status[STATUS_ORPHANED]),
    COUNT("status = 'error'", with_status[STATUS_ERROR]),
    COUNT("review IS NULL AND " IS_REVIEWABLE, with_review[REVIEW_NONE]),
    COUNT("review = 'approved'", with_review[REVIEW_APPROVED]),
    COUNT("review = 'rejected'", with_review[REVIEW_REJECTED]),
};
static const Record counted_run_record = RECORD(NULL, CountedRun, count_columns, &run_record);

static const Column outcome_columns[] = {
    {"results.run", offsetof(Outcome, run), COLUMN_ID},
    {"runs.branch", offsetof(Outcome, branch), COLUMN_TEXT},
    {"results.name", offsetof(Outcome, name), COLUMN_TEXT},
    {"results.status", offsetof(Outcome, status), WORDS(status_names)},
    {"results.review", offsetof(Outcome, review), WORDS(review_names)},
    {"results.fingerprint", offsetof(Outcome, fingerprint), COLUMN_TEXT},
};
static const Record outcome_record = RECORD(NULL, Outcome, outcome_columns, NULL);

static const Column past_columns[] = {
    {"runs.\"commit\"", offsetof(PastResult, commit), COLUMN_TEXT},
    {"runs.started", offsetof(PastResult, started), COLUMN_TEXT},
    {"results.detail ->> 'summary'", offsetof(PastResult, summary), COLUMN_TEXT},
};
static const Record past_record = RECORD(NULL, PastResult, past_columns, &outcome_record);

#define CHOSEN_RUNS                                                                                \
    "FROM runs WHERE project = coalesce($1, project) AND branch = coalesce($2, branch)"            \
    " AND id < $3 ORDER BY id DESC LIMIT $4"
#define FILTER(f)                                                                                  \
    sql_text((f).project), sql_text((f).branch), sql_whole((f).before), sql_whole((f).limit)

const Run *store_add_run(Transaction *t, Run run) {
    run.started = query_now(t);
    return store_find_run(t, query_insert(t, &run_record, &run));
}

void store_finish_run(Transaction *t, int64_t id) {
    const char *now = query_now(t);
    query_run(t, SQL("UPDATE runs SET finished = $2 WHERE id = $1", sql_whole(id), sql_text(now)));
}

const Run *store_find_run(Transaction *t, int64_t id) {
    return query_find(t, &run_record, SQL("FROM runs WHERE id = $1", sql_whole(id)));
}

const CountedRun *store_find_counted_run(Transaction *t, int64_t id) {
    return query_find(
        t, &counted_run_record,
        SQL("FROM runs LEFT JOIN results ON run = id WHERE id = $1 GROUP BY id", sql_whole(id)));
}

Runs store_list_runs(Transaction *t, RunFilter filter) {
    Runs list;
    list.items = query_list(t, &run_record, SQL(CHOSEN_RUNS, FILTER(filter)), &list.count);
    return list;
}

CountedRuns store_list_counted_runs(Transaction *t, RunFilter filter) {
    CountedRuns list;
    list.items = query_list(t, &counted_run_record,
                            SQL("FROM runs LEFT JOIN results ON run = id"
                                " WHERE id IN (SELECT id " CHOSEN_RUNS ")"
                                " GROUP BY id ORDER BY id DESC",
                                FILTER(filter)),
                            &list.count);
    return list;
}

size_t store_prune_runs(Transaction *t, const char *project, int64_t keep) {
    return query_run(
        t, SQL("DELETE FROM runs WHERE project = coalesce($1, project) AND id IN (SELECT id FROM"
               " (SELECT id, row_number() OVER (PARTITION BY project, branch ORDER BY id DESC)"
               "  AS age FROM runs) AS aged WHERE age > $2) RETURNING 1",
               sql_text(project), sql_whole(keep)));
}

void store_add_result(Transaction *t, const Result *result) {
    query_insert(t, &result_record, result);
}

void store_set_review(Transaction *t, const Result *result, Review review, int64_t origin) {
    query_run(t, SQL("UPDATE results SET review = $3, origin = $4 WHERE run = $1 AND name = $2",
                     sql_whole(result->run), sql_text(result->name), sql_text(review_names[review]),
                     sql_whole(origin)));
}

const Result *store_find_result(Transaction *t, int64_t run, const char *name) {
    return query_find(
        t, &result_record,
        SQL("FROM results WHERE run = $1 AND name = $2", sql_whole(run), sql_text(name)));
}

Results store_list_results(Transaction *t, int64_t run) {
    Results list;
    list.items =
        query_list(t, &result_record,
                   SQL("FROM results WHERE run = $1 ORDER BY name", sql_whole(run)), &list.count);
    return list;
}

Outcomes store_list_outcomes(Transaction *t, RunFilter filter) {
    Outcomes list;
    list.items = query_list(t, &outcome_record,
                            SQL("FROM runs JOIN results ON run = id"
                                " WHERE id IN (SELECT id " CHOSEN_RUNS ")"
                                " ORDER BY name, branch, fingerprint != '' NULLS FIRST, run",
                                FILTER(filter)),
                            &list.count);
    return list;
}

PastResults store_list_past_results(Transaction *t, Place place, int64_t limit) {
    PastResults list;
    list.items = query_list(t, &past_record,
                            SQL("FROM runs JOIN results ON run = id WHERE project = $1"
                                " AND branch = coalesce($2, branch) AND name = $3"
                                " ORDER BY run DESC LIMIT $4",
                                sql_text(place.project), sql_text(place.branch),
                                sql_text(place.name), sql_whole(limit)),
                            &list.count);
    return list;
}
