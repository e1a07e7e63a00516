/* Stored references: reading them, and every way in which they change. */
#include "api/review/review.h"
#include "api/review/rules.h"

#define REVISION                                                                                   \
    "id, branch, name, action, run, \"commit\", made, color, buffers, fingerprint,"                \
    " compare AS compare_json, origin, fork"

static json_t *own_head(Transaction *t, Place place) {
    return SQL_ROW(t,
                   "SELECT " REVISION " FROM heads WHERE project = ? AND branch = ? AND name = ?",
                   "sss", place.project, place.branch, place.name);
}

static Place on_main(Place place) {
    return (Place){place.project, MAIN_BRANCH, place.name};
}

json_t *reference_at(Transaction *t, Place place) {
    json_t *own = own_head(t, place);
    return own ? own : own_head(t, on_main(place));
}

json_t *references_on(Transaction *t, const char *project, const char *branch) {
    return sql(t,
               "SELECT " REVISION
               " FROM heads AS h WHERE project = ?1 AND color IS NOT NULL AND (branch = ?2 OR"
               " (branch = '" MAIN_BRANCH "' AND NOT EXISTS"
               "  (SELECT 1 FROM heads WHERE project = ?1 AND branch = ?2 AND name = h.name))) "
               "ORDER BY name",
               "ss", project, branch);
}

enum { NEW_ORIGIN = -1 };

typedef struct {
    const char *action;
    const json_t *run;     /* may be NULL */
    const json_t *picture; /* a row with color, buffers and fingerprint; may be NULL */
    const json_t *compare;
    json_int_t origin, fork;
} Revision;

/* Returns its origin. */
static json_int_t revise(Transaction *t, Place place, Revision r) {
    json_t *row = SQL_ROW(
        t,
        "INSERT INTO revisions (project, branch, name, action, run, \"commit\", color, buffers,"
        " fingerprint, compare, origin, fork) VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, "
        "?) RETURNING id",
        "ssssissssjii", place.project, place.branch, place.name, r.action, json_whole(r.run, "id"),
        json_text(r.run, "commit"), json_text(r.picture, "color"), json_text(r.picture, "buffers"),
        json_text(r.picture, "fingerprint"), r.compare, r.origin, r.fork);
    if (r.origin != NEW_ORIGIN)
        return r.origin;
    sql(t, "UPDATE revisions SET origin = id WHERE id = ?", "i", json_whole(row, "id"));
    return json_whole(row, "id");
}

/* What a new revision there has for its fork. */
static json_int_t fork_at(Transaction *t, Place place) {
    json_t *own = own_head(t, place);
    return own ? json_whole(own, "fork") : json_whole(own_head(t, on_main(place)), "origin");
}

static bool is_text(const json_t *row, const char *key, const char *text) {
    return json_text(row, key) && text && strcmp(json_text(row, key), text) == 0;
}

static const json_t *rules_of(const json_t *newer, const json_t *older) {
    json_t *rules = json_object_get(newer, "compare");
    return json_is_object(rules) ? rules : json_object_get(older, "compare");
}

static void set_review(Transaction *t, const json_t *run, const char *name, const char *review,
                       json_int_t origin) {
    sql(t, "UPDATE results SET review = ?, origin = ? WHERE run = ? AND name = ?", "siis", review,
        origin, json_whole(run, "id"), name);
}

static bool is_open(Transaction *t, const json_t *result) {
    const char *name = json_text(result, "name");
    if (is_text(result, "review", "approved"))
        return transaction_fail(t, ERROR_CONFLICT, "\"%s\" has already been approved", name);
    return json_whole(result, "is_reviewable") ||
           transaction_fail(t, ERROR_CONFLICT, "\"%s\" has nothing to review", name);
}

static void approve(Transaction *t, const json_t *run, const json_t *result) {
    Place place = place_in_run(run, json_text(result, "name"));
    json_t *current = reference_at(t, place);
    if (is_open(t, result) && json_whole(current, "origin") != json_whole(result, "met"))
        transaction_fail(t, ERROR_CONFLICT,
                         "the reference for \"%s\" has changed since this run; check again",
                         place.name);
    Revision revision = {json_text(result, "color") ? "approve" : "remove",
                         run,
                         result,
                         rules_of(result, current),
                         NEW_ORIGIN,
                         fork_at(t, place)};
    set_review(t, run, place.name, "approved", revise(t, place, revision));
}

static void reject(Transaction *t, const json_t *run, const json_t *result) {
    if (is_open(t, result))
        set_review(t, run, json_text(result, "name"), "rejected", 0);
}

/* Brings back what the branch had just before the approval. */
static void undo(Transaction *t, const json_t *run, const json_t *result) {
    Place place = place_in_run(run, json_text(result, "name"));
    if (!json_text(result, "review"))
        transaction_fail(t, ERROR_CONFLICT, "\"%s\" has not been reviewed", place.name);
    if (is_text(result, "review", "approved")) {
        if (json_whole(own_head(t, place), "origin") != json_whole(result, "origin"))
            transaction_fail(t, ERROR_CONFLICT, "\"%s\" has since been promoted or approved again",
                             place.name);
        json_t *before = SQL_ROW(
            t,
            "SELECT " REVISION " FROM revisions WHERE project = ? AND branch = ? AND name = ?"
            " AND id < ? ORDER BY id DESC LIMIT 1",
            "sssi", place.project, place.branch, place.name, json_whole(result, "origin"));
        revise(t, place,
               (Revision){"undo", run, before, rules_of(before, NULL), json_whole(before, "origin"),
                          json_whole(before, "fork")});
    }
    set_review(t, run, place.name, NULL, 0);
}

typedef void Review(Transaction *t, const json_t *run, const json_t *result);

#define RESULT                                                                                     \
    "SELECT name, color, buffers, fingerprint, compare AS compare_json, met, review, "             \
    "origin, " IS_REVIEWABLE " AS is_reviewable FROM results WHERE run = ?1 "

/* Checks a list of names, which may be left out. */
static json_t *read_names(const Field *fields) {
    Field names = field_at(fields, "names");
    for (size_t i = 0, count = field_length(&names, 0, SIZE_MAX); i < count; i++) {
        Field name = field_item(&names, i);
        get_label(&name, NULL, NULL);
    }
    return names.json;
}

/* Without names: every change and new shot that is not yet reviewed, or the orphans; to undo, all
 * that are reviewed. It is all done, or none of it. */
static bool answer_review(Call *call, Review *review) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "names orphans dry_run");
    json_t *names = read_names(fields), *done = json_array();
    bool orphans = get_flag(fields, "orphans", false),
         is_dry_run = get_flag(fields, "dry_run", false);
    if (!field_ok(fields)) {
        json_decref(done);
        return false;
    }
    Transaction t = transaction_begin(call->api->database, true, call->error);
    t.is_dry_run = is_dry_run;
    json_t *run = find_run(&t, call), *all = NULL;
    if (!names && review == undo)
        all = sql(&t, RESULT "AND review IS NOT NULL", "s", call->name);
    else if (!names)
        all = sql(&t, RESULT "AND is_reviewable AND review IS NULL AND (status = 'orphaned') = ?2",
                  "si", call->name, (json_int_t)orphans);
    if (!names && json_array_size(all) == 0)
        transaction_fail(&t, ERROR_CONFLICT, "run %s has nothing left to %s", call->name,
                         review == undo ? "undo" : "review");
    for (size_t i = 0; i < json_array_size(names ? names : all) && !t.failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        json_t *result = name ? SQL_ROW(&t, RESULT "AND name = ?2", "ss", call->name, name)
                              : json_array_get(all, i);
        if (result)
            review(&t, run, result);
        else
            transaction_fail(&t, ERROR_NOT_FOUND, "run %s has no result named \"%s\"", call->name,
                             name);
        json_array_append(done, json_object_get(result, "name"));
    }
    return reply_after(call, &t, json_pack("{sosb}", "names", done, "dry_run", is_dry_run));
}

bool approve_results(Call *call) {
    return answer_review(call, approve);
}

bool reject_results(Call *call) {
    return answer_review(call, reject);
}

bool undo_reviews(Call *call) {
    return answer_review(call, undo);
}

/* Returns whether main has gone its own way since the branch parted from it. */
static bool promote(Transaction *t, Place place, const json_t *own) {
    json_t *main = own_head(t, on_main(place));
    json_t *run = json_pack("{sOsO}", "id", json_object_get(own, "run"), "commit",
                            json_object_get(own, "commit"));
    revise(t, on_main(place),
           (Revision){"promote", run, own, rules_of(own, main), json_whole(own, "origin")});
    revise(t, place, (Revision){"promote"});
    json_decref(run);
    return json_whole(main, "origin") != json_whole(own, "fork") &&
           !json_equal(json_object_get(main, "color"), json_object_get(own, "color"));
}

bool promote_branch(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project branch", "names force dry_run");
    Place place = {get_label(fields, "project", NULL), get_label(fields, "branch", "")};
    json_t *names = read_names(fields);
    bool force = get_flag(fields, "force", false), is_dry_run = get_flag(fields, "dry_run", false);
    if (strcmp(place.branch, MAIN_BRANCH) == 0)
        field_fail(fields, "branch",
                   "references are promoted to " MAIN_BRANCH " from another branch");
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, true, call->error);
    t.is_dry_run = is_dry_run;
    json_t *heads =
        sql(&t,
            "SELECT " REVISION " FROM heads WHERE project = ?1 AND branch = ?2"
            " AND (?3 IS NULL OR name IN (SELECT value FROM json_each(?3))) ORDER BY name",
            "ssj", place.project, place.branch, names);
    json_t *done = json_array();
    Buffer conflicts = {0};
    for (size_t i = 0; i < json_array_size(heads); i++) {
        place.name = json_text(json_array_get(heads, i), "name");
        if (promote(&t, place, json_array_get(heads, i)) && !force)
            buffer_printf(&conflicts, "%s\"%s\"", conflicts.size ? ", " : "", place.name);
        json_array_append_new(done, json_string(place.name));
    }
    if (conflicts.size || conflicts.failed)
        transaction_fail(&t, ERROR_CONFLICT,
                         "conflict: " MAIN_BRANCH
                         " has also changed %.1800s; promote the others by name, or use force",
                         conflicts.size ? (const char *)conflicts.data : "some");
    buffer_free(&conflicts);
    return reply_after(call, &t, json_pack("{sosb}", "names", done, "dry_run", is_dry_run));
}

static Place read_place(const Field *fields, const char *default_branch) {
    Place place = {get_label(fields, "project", NULL)};
    place.branch = get_label(fields, "branch", default_branch);
    place.name = get_label(fields, "name", NULL);
    return place;
}

bool set_reference_rules(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project name compare", "branch");
    Place place = read_place(fields, MAIN_BRANCH);
    Field compare = field_at(fields, "compare");
    rules_read(&compare, NULL);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, true, call->error);
    json_t *current = reference_at(&t, place);
    if (!json_text(current, "color"))
        transaction_fail(&t, ERROR_NOT_FOUND, "there is no reference named \"%s\"", place.name);
    revise(&t, place,
           (Revision){"settings", NULL, current, compare.json, json_whole(current, "origin"),
                      fork_at(&t, place)});
    return reply_after(call, &t, json_incref(own_head(&t, place)));
}

bool list_references(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch");
    Place place = read_place(fields, MAIN_BRANCH);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, false, call->error);
    return reply_after(
        call, &t, json_pack("{sO}", "references", references_on(&t, place.project, place.branch)));
}

bool get_history(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project name", "branch");
    Place place = read_place(fields, NULL);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, false, call->error);
    json_t *revisions =
        sql(&t,
            "SELECT " REVISION " FROM revisions WHERE project = ? AND branch = ifnull(?, branch)"
            " AND name = ? ORDER BY id DESC",
            "sss", place.project, place.branch, place.name);
    json_t *results = sql(
        &t,
        "SELECT run, branch, \"commit\", started, status, review, detail ->> 'summary' AS summary"
        " FROM runs JOIN results ON run = id WHERE project = ? AND branch = ifnull(?, branch)"
        " AND name = ? ORDER BY run DESC LIMIT 1000",
        "sss", place.project, place.branch, place.name);
    return reply_after(call, &t, json_pack("{sOsO}", "revisions", revisions, "results", results));
}

bool list_projects(Call *call) {
    Transaction t = transaction_begin(call->api->database, false, call->error);
    json_t *projects = sql(&t,
                           "SELECT project AS name, json_group_array(branch) AS branches_json FROM"
                           " (SELECT project, branch FROM runs UNION SELECT project, branch FROM "
                           "heads) GROUP BY project",
                           "");
    return reply_after(call, &t, json_pack("{sO}", "projects", projects));
}
