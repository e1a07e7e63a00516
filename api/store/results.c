#include "api/store/results.h"

#include "api/store/query.h"

const char *const status_names[] = {"passed", "changed", "new", "orphaned", "error"};
const char *const review_names[] = {NULL, "approved", "rejected"};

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
    {"size", offsetof(Result, picture.size), COLUMN_TEXT},
    {"map", offsetof(Result, picture.map), COLUMN_TEXT},
    {"base", offsetof(Result, base), COLUMN_ID},
    {"is_change", offsetof(Result, is_change), COLUMN_FLAG},
};
const Record result_record = RECORD("results", Result, result_columns, NULL);

static const Column outcome_columns[] = {
    {"results.run", offsetof(Outcome, run), COLUMN_ID},
    {"results.name", offsetof(Outcome, name), COLUMN_TEXT},
    {"results.status", offsetof(Outcome, status), WORDS(status_names)},
    {"results.review", offsetof(Outcome, review), WORDS(review_names)},
    {"results.is_change", offsetof(Outcome, is_change), COLUMN_FLAG},
};
static const Record outcome_record = RECORD(NULL, Outcome, outcome_columns, NULL);

static const Column past_columns[] = {
    {"runs.branch", offsetof(PastResult, branch), COLUMN_TEXT},
    {"runs.\"commit\"", offsetof(PastResult, commit), COLUMN_TEXT},
    {"runs.started", offsetof(PastResult, started), COLUMN_TEXT},
    {"results.detail ->> 'summary'", offsetof(PastResult, summary), COLUMN_TEXT},
};
static const Record past_record = RECORD(NULL, PastResult, past_columns, &outcome_record);

static const Column latest_columns[] = {
    {"fingerprint", offsetof(Picture, fingerprint), COLUMN_TEXT},
    {"size", offsetof(Picture, size), COLUMN_TEXT},
};
static const Record latest_record = RECORD(NULL, Picture, latest_columns, NULL);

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

Outcomes store_list_outcomes(Transaction *t, int64_t run) {
    Outcomes list;
    list.items =
        query_list(t, &outcome_record,
                   SQL("FROM results WHERE run = $1 ORDER BY name", sql_whole(run)), &list.count);
    return list;
}

PastResults store_list_past_results(Transaction *t, Place place, int64_t limit) {
    PastResults list;
    list.items = query_list(t, &past_record,
                            SQL("FROM results CROSS JOIN runs WHERE run = id AND project = $1"
                                " AND branch = coalesce($2, branch) AND name = $3"
                                " ORDER BY run DESC LIMIT $4",
                                PLACE(place), sql_whole(limit)),
                            &list.count);
    return list;
}

bool store_has_drawn_at(Transaction *t, Place place, const char *commit) {
    return query_run(t, SQL("SELECT 1 FROM runs JOIN results ON run = id WHERE project = $1"
                            " AND \"commit\" = $4 AND branch || '' = $2 AND name = $3"
                            " AND fingerprint != '' LIMIT 1",
                            PLACE(place), sql_text(commit)));
}

const Picture *store_find_latest_picture(Transaction *t, Place place) {
    return query_find(t, &latest_record, SQL("FROM latest " AT_PLACE, PLACE(place)));
}

void store_set_latest_picture(Transaction *t, Place place, const Picture *picture) {
    query_run(t, SQL("INSERT INTO latest (project, branch, name, fingerprint, size)"
                     " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (project, branch, name)"
                     " DO UPDATE SET fingerprint = $4, size = $5",
                     PLACE(place), sql_text(picture->fingerprint), sql_text(picture->size)));
}
