/* Runs: starting one, adding results, finishing, listing and pruning. */
#include "api/review/check.h"
#include "api/review/review.h"
#include "api/review/verdict.h"

enum { LONGEST_LABEL = 1024 };

const char *get_label(const Field *parent, const char *key, const char *otherwise) {
    const char *text = get_string(parent, key, NULL);
    size_t length = 0;
    while (text && (unsigned char)text[length] >= ' ')
        length++;
    if (text && (length == 0 || length > LONGEST_LABEL || text[length]))
        field_fail(parent, key, "expected one line of 1 to %d bytes", LONGEST_LABEL);
    return text ? text : otherwise;
}

bool reply_after(Call *call, Transaction *t, json_t *value) {
    if (transaction_end(t))
        return reply_json(call->reply, value);
    json_decref(value);
    return false;
}

#define RUNS_WITH_COUNTS                                                                           \
    "SELECT *, (SELECT json_object("                                                               \
    "  'passed', count(*) FILTER (WHERE status = 'passed'),"                                       \
    "  'changed', count(*) FILTER (WHERE status = 'changed'),"                                     \
    "  'new', count(*) FILTER (WHERE status = 'new'),"                                             \
    "  'orphaned', count(*) FILTER (WHERE status = 'orphaned'),"                                   \
    "  'error', count(*) FILTER (WHERE status = 'error'),"                                         \
    "  'pending', count(*) FILTER (WHERE review IS NULL AND " IS_REVIEWABLE "),"                   \
    "  'approved', count(*) FILTER (WHERE review = 'approved'),"                                   \
    "  'rejected', count(*) FILTER (WHERE review = 'rejected'))"                                   \
    " FROM results WHERE run = runs.id) AS counts_json FROM runs "

#define RESULTS                                                                                    \
    "SELECT json_patch(json_object('name', name, 'review', review, 'compare', json(compare),"      \
    "  'reviewable', json(iif(" IS_REVIEWABLE ", 'true', 'false')),"                               \
    "  'images', json_object('color', color, 'buffers', buffers, 'reference', reference,"          \
    "    'reference_buffers', reference_buffers, 'difference', difference)),"                      \
    " detail) AS result_json FROM results "

static json_t *run_with(Transaction *t, const Call *call, const char *statement) {
    json_t *run = SQL_ROW(t, statement, "s", call->name);
    if (!run)
        transaction_fail(t, ERROR_NOT_FOUND, "there is no run %.40s; GET /v1/runs lists them",
                         call->name);
    return run;
}

json_t *find_run(Transaction *t, const Call *call) {
    return run_with(t, call, "SELECT * FROM runs WHERE id = ?");
}

static json_t *unfinished_run(Transaction *t, const Call *call) {
    json_t *run = find_run(t, call);
    if (json_text(run, "finished"))
        transaction_fail(t, ERROR_CONFLICT, "run %s has finished", call->name);
    return run;
}

static json_t *run_with_results(Transaction *t, const Call *call) {
    json_t *run = run_with(t, call, RUNS_WITH_COUNTS "WHERE id = ?"), *results = json_array();
    json_t *rows = sql(t, RESULTS "WHERE run = ? ORDER BY name", "s", call->name);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(results, json_object_get(json_array_get(rows, i), "result"));
    json_object_set_new(run, "results", results);
    return json_incref(run);
}

bool start_run(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch commit");
    const char *project = get_label(fields, "project", NULL),
               *branch = get_label(fields, "branch", MAIN_BRANCH);
    const char *commit = get_label(fields, "commit", NULL);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, true, call->error);
    call->reply->status = 201;
    return reply_after(
        call, &t,
        json_incref(SQL_ROW(
            &t, "INSERT INTO runs (project, branch, \"commit\") VALUES (?, ?, ?) RETURNING *",
            "sss", project, branch, commit)));
}

bool list_runs(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "project branch before limit");
    const char *project = get_label(fields, "project", NULL),
               *branch = get_label(fields, "branch", NULL);
    json_int_t before = get_whole(fields, "before", 1, 1LL << 53, INT64_MAX),
               limit = get_whole(fields, "limit", 1, 1000, 50);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, false, call->error);
    json_t *runs =
        sql(&t,
            RUNS_WITH_COUNTS "WHERE project = ifnull(?, project) AND branch = ifnull(?, branch)"
                             " AND id < ? ORDER BY id DESC LIMIT ?",
            "ssii", project, branch, before, limit);
    return reply_after(call, &t, json_pack("{sO}", "runs", runs));
}

bool get_run(Call *call) {
    Transaction t = transaction_begin(call->api->database, false, call->error);
    return reply_after(call, &t, run_with_results(&t, call));
}

/* Finds the reference, and unless the fingerprint says that it is met, loads its files. */
static bool fetch_reference(Call *call, const char *name, Check *check, json_t **reference) {
    Transaction t = transaction_begin(call->api->database, false, call->error);
    json_t *run = unfinished_run(&t, call);
    *reference = json_incref(
        check_takes_reference(check) ? reference_at(&t, place_in_run(run, name)) : NULL);
    const char *fingerprint = json_text(*reference, "fingerprint");
    if (fingerprint && strcmp(fingerprint, check->fingerprint.text) == 0) {
        check->verdict = verdict_plain("passed", "0 pixels");
    } else {
        sql_blob(&t, IMAGE_BYTES, json_text(*reference, "color"), &check->expected.png);
        sql_blob(&t, IMAGE_BYTES, json_text(*reference, "buffers"), &check->expected.buffers);
    }
    return transaction_end(&t);
}

/* Returns its hash, or NULL if it is empty. */
static const char *keep_image(Transaction *t, const Buffer *file, Hash *hash) {
    if (!file->size)
        return NULL;
    *hash = hash_of(buffer_bytes(file));
    sql(t, "INSERT OR IGNORE INTO images VALUES (?, ?)", "sb", hash->hex, buffer_bytes(file));
    return hash->hex;
}

static bool record(Call *call, const Field *fields, const char *name, const Check *check,
                   const json_t *reference) {
    Transaction t = transaction_begin(call->api->database, true, call->error);
    unfinished_run(&t, call);
    if (SQL_ROW(&t, "SELECT 1 FROM results WHERE run = ? AND name = ?", "ss", call->name, name))
        transaction_fail(&t, ERROR_CONFLICT, "run %s already has a result named \"%s\"", call->name,
                         name);
    Hash hashes[5];
    const char *color = NULL, *buffers = NULL, *difference = NULL,
               *against = json_text(reference, "color"),
               *against_buffers = json_text(reference, "buffers");
    if (!check_has_passed(check)) {
        color = keep_image(&t, &check->actual.png, &hashes[0]);
        buffers = keep_image(&t, &check->actual.buffers, &hashes[1]);
        difference = keep_image(&t, &check->difference, &hashes[2]);
    }
    if (!check_has_passed(check) && !against) {
        against = keep_image(&t, &check->expected.png, &hashes[3]);
        against_buffers = keep_image(&t, &check->expected.buffers, &hashes[4]);
    }
    sql(&t,
        "INSERT INTO results (run, name, status, detail, compare, color, buffers, fingerprint, "
        "reference, reference_buffers, difference, met)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1))",
        "sssjjssssssi", call->name, name, json_text(check->verdict, "status"), check->verdict,
        field_at(fields, "compare").json, color, buffers, check->fingerprint.text, against,
        against_buffers, difference,
        check_takes_reference(check) ? json_whole(reference, "origin") : (json_int_t)-1);
    json_t *row = SQL_ROW(&t, RESULTS "WHERE run = ? AND name = ?", "ss", call->name, name);
    call->reply->status = 201;
    return reply_after(call, &t, json_incref(json_object_get(row, "result")));
}

/* A shot that cannot be drawn is a result too, so that the run does not seem to have passed. */
bool add_result(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "name", CHECK_KEYS);
    const char *name = get_label(fields, "name", NULL);
    if (!field_ok(fields))
        return false;
    Check check = {0};
    json_t *reference = NULL, *compare = field_at(fields, "compare").json;
    bool checked = check_begin(&check, call, fields, false), ok = true;
    if (checked && (ok = fetch_reference(call, name, &check, &reference)) && !check.verdict) {
        json_t *kept = json_object_get(reference, "compare");
        checked = check_judge(&check, compare || json_is_null(kept) ? compare : kept, call->error);
    }
    if (!checked) {
        check_free(&check, false);
        check = (Check){.verdict = verdict_plain("error", call->error->text)};
    } else if (check.has_shot) {
        json_t *identity = shot_request_identity(&check.shot);
        json_object_set(check.verdict, "request", json_object_get(identity, "request"));
        json_decref(identity);
    }
    ok = ok && record(call, fields, name, &check, reference);
    check_free(&check, true);
    json_decref(reference);
    return ok;
}

static void add_orphans(Transaction *t, const json_t *run, const json_t *expected) {
    json_t *references = references_on(t, json_text(run, "project"), json_text(run, "branch"));
    json_t *verdict = verdict_plain("orphaned", "no shot has this name any more");
    for (size_t i = 0; i < json_array_size(references); i++) {
        json_t *reference = json_array_get(references, i);
        if (!json_object_get(expected, json_text(reference, "name")))
            sql(t,
                "INSERT OR IGNORE INTO results (run, name, status, detail, reference,"
                " reference_buffers, met) VALUES (?, ?, 'orphaned', ?, ?, ?, ?)",
                "isjssi", json_whole(run, "id"), json_text(reference, "name"), verdict,
                json_text(reference, "color"), json_text(reference, "buffers"),
                json_whole(reference, "origin"));
    }
    json_decref(verdict);
}

bool finish_run(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "names");
    Field names = field_at(fields, "names");
    json_t *expected = json_object();
    for (size_t i = 0, count = field_length(&names, 0, SIZE_MAX); i < count; i++) {
        Field name = field_item(&names, i);
        field_allocated(&names,
                        json_object_set(expected, get_label(&name, NULL, ""), json_true()) == 0);
    }
    bool ok = field_ok(fields);
    if (ok) {
        Transaction t = transaction_begin(call->api->database, true, call->error);
        json_t *run = unfinished_run(&t, call);
        if (names.json)
            add_orphans(&t, run, expected);
        sql(&t, "UPDATE runs SET finished = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?", "s",
            call->name);
        ok = reply_after(call, &t, run_with_results(&t, call));
    }
    json_decref(expected);
    return ok;
}

/* Revisions are never pruned, and nor is any image that one of them names. */
bool prune_runs(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "keep", "project dry_run");
    const char *project = get_label(fields, "project", NULL);
    json_int_t keep = get_whole(fields, "keep", 0, INT32_MAX, 0);
    bool is_dry_run = get_flag(fields, "dry_run", false);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, true, call->error);
    t.is_dry_run = is_dry_run;
    json_t *runs =
        sql(&t,
            "DELETE FROM runs WHERE project = ifnull(?, project) AND id IN (SELECT id FROM"
            " (SELECT id, row_number() OVER (PARTITION BY project, branch ORDER BY id DESC) AS age "
            "FROM runs)"
            " WHERE age > ?) RETURNING id",
            "si", project, keep);
    json_t *images = sql(&t,
                         "DELETE FROM images WHERE hash IN (SELECT hash FROM images"
                         " EXCEPT SELECT color FROM revisions EXCEPT SELECT buffers FROM revisions"
                         " EXCEPT SELECT color FROM results EXCEPT SELECT buffers FROM results"
                         " EXCEPT SELECT reference_buffers FROM results"
                         " EXCEPT SELECT reference FROM results EXCEPT SELECT difference FROM "
                         "results) RETURNING hash",
                         "");
    return reply_after(call, &t,
                       json_pack("{sIsIsb}", "runs", (json_int_t)json_array_size(runs), "images",
                                 (json_int_t)json_array_size(images), "dry_run", is_dry_run));
}
