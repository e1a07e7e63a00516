/* Stored references: reading them, and every way in which they change. */
#include "api/check/rules.h"
#include "api/routes/review/review.h"

static void decide_named(Transaction *t, const Call *call, const Run *run, Decision *decide,
                         const json_t *names, json_t *done) {
    for (size_t i = 0; i < json_array_size(names) && !t->failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const Result *result = store_find_result(t, run->id, name);
        if (result)
            decide(t, run, result);
        else
            transaction_fail(t, ERROR_NOT_FOUND, "run %s has no result named \"%s\"", call->name,
                             name);
        append_to(t, done, json_string(name));
    }
}

/* Every change and new shot that is not yet reviewed, or the orphans; to undo, all that are. */
static bool is_due(const Result *result, Decision *decide, bool orphans) {
    if (decide == review_undo)
        return result->review != REVIEW_NONE;
    return result->review == REVIEW_NONE && result_is_reviewable(result) &&
           (result->status == STATUS_ORPHANED) == orphans;
}

static void decide_all(Transaction *t, const Call *call, const Run *run, Decision *decide,
                       bool orphans, json_t *done) {
    const Results results = store_list_results(t, run->id);
    for (size_t i = 0; i < results.count && !t->failed; i++) {
        if (!is_due(&results.items[i], decide, orphans))
            continue;
        decide(t, run, &results.items[i]);
        append_to(t, done, json_string(results.items[i].name));
    }
    if (json_array_size(done) == 0)
        transaction_fail(t, ERROR_NOTHING_TO_REVIEW, "run %s has nothing left to %s", call->name,
                         decide == review_undo ? "undo" : "review");
}

/* It is all done, or none of it. */
static bool answer_review(Call *call, Decision *decide) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "names orphans dry_run");
    const json_t *names = get_names(fields);
    bool orphans = get_flag(fields, "orphans", false),
         is_dry_run = get_flag(fields, "dry_run", false);
    if (!field_ok(fields))
        return false;
    Transaction t =
        transaction_begin(call->api->store, is_dry_run ? STORE_DRY_RUN : STORE_WRITE, call->error);
    const Run *run = find_run(&t, call);
    json_t *done = json_array();
    if (run && names)
        decide_named(&t, call, run, decide, names, done);
    else if (run)
        decide_all(&t, call, run, decide, orphans, done);
    return reply_after(call, &t, json_pack("{sosb}", "names", done, "dry_run", is_dry_run));
}

bool approve_results(Call *call) {
    return answer_review(call, review_approve);
}

bool reject_results(Call *call) {
    return answer_review(call, review_reject);
}

bool undo_reviews(Call *call) {
    return answer_review(call, review_undo);
}

bool promote_branch(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project branch", "names force dry_run");
    const char *project = get_label(fields, "project", NULL),
               *branch = get_label(fields, "branch", "");
    const json_t *names = get_names(fields);
    bool force = get_flag(fields, "force", false), is_dry_run = get_flag(fields, "dry_run", false);
    if (strcmp(branch, MAIN_BRANCH) == 0)
        field_fail(fields, "branch",
                   "references are promoted to " MAIN_BRANCH " from another branch");
    if (!field_ok(fields))
        return false;
    Transaction t =
        transaction_begin(call->api->store, is_dry_run ? STORE_DRY_RUN : STORE_WRITE, call->error);
    const Revisions heads = store_list_heads(&t, project, branch);
    json_t *wanted = name_set(&t, names), *done = json_array();
    Buffer conflicts = {0};
    for (size_t i = 0; i < heads.count; i++) {
        const char *name = heads.items[i].place.name;
        if (names && !json_object_get(wanted, name))
            continue;
        if (review_promote(&t, &heads.items[i]) && !force)
            buffer_printf(&conflicts, "%s\"%s\"", conflicts.size ? ", " : "", name);
        append_to(&t, done, json_string(name));
    }
    if (conflicts.size || conflicts.failed)
        transaction_fail(&t, ERROR_PROMOTION_CONFLICT,
                         "conflict: " MAIN_BRANCH
                         " has also changed %.1800s; promote the others by name, or use force",
                         conflicts.size ? (const char *)conflicts.data : "some");
    buffer_free(&conflicts);
    json_decref(wanted);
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
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    review_set_compare(&t, place, compare.json);
    const Revision *head = store_find_head(&t, place);
    return reply_after(call, &t, head ? revision_json(head) : NULL);
}

static json_t *revisions_json(Transaction *t, Revisions revisions) {
    json_t *list = json_array();
    for (size_t i = 0; i < revisions.count; i++)
        append_to(t, list, revision_json(&revisions.items[i]));
    return list;
}

bool list_references(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch");
    Place place = read_place(fields, MAIN_BRANCH);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    json_t *references = revisions_json(&t, review_references_on(&t, place.project, place.branch));
    return reply_after(call, &t, json_pack("{so}", "references", references));
}

bool get_history(Call *call) {
    enum { MOST_RESULTS = 1000 };
    const Field *fields = &call->fields;
    field_is_object(fields, "project name", "branch");
    Place place = read_place(fields, NULL);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    json_t *revisions = revisions_json(&t, store_list_revisions(&t, place)),
           *results = json_array();
    const PastResults past = store_list_past_results(&t, place, MOST_RESULTS);
    for (size_t i = 0; i < past.count; i++)
        append_to(&t, results, past_result_json(&past.items[i]));
    return reply_after(call, &t, json_pack("{soso}", "revisions", revisions, "results", results));
}

bool list_projects(Call *call) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const Branches all = store_list_branches(&t);
    json_t *projects = json_array();
    for (size_t i = 0; i < all.count;) {
        const char *project = all.items[i].project;
        json_t *branches = json_array();
        for (; i < all.count && strcmp(all.items[i].project, project) == 0; i++)
            append_to(&t, branches, json_string(all.items[i].branch));
        append_to(&t, projects, json_pack("{ssso}", "name", project, "branches", branches));
    }
    return reply_after(call, &t, json_pack("{so}", "projects", projects));
}
