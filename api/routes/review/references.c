/* Stored references: reading them, promoting them and setting their rules. */
#include "api/check/rules.h"
#include "api/routes/review/review.h"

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
    json_t *wanted = name_set(&t, names), *done = json_array(), *clashes = json_array();
    const char *who = who_asks(&t, call);
    Buffer conflicts = {0};
    for (size_t i = 0; i < heads.count; i++) {
        const char *name = heads.items[i].place.name;
        if (names && !json_object_get(wanted, name))
            continue;
        if (review_promote(&t, &heads.items[i], who)) {
            append_to(&t, clashes, json_string(name));
            buffer_printf(&conflicts, "%s\"%s\"", conflicts.size ? ", " : "", name);
        }
        append_to(&t, done, json_string(name));
    }
    if (json_array_size(clashes) && !force)
        transaction_fail(&t, ERROR_PROMOTION_CONFLICT,
                         "conflict: " MAIN_BRANCH
                         " has also changed %.1800s; promote the others by name, or use force",
                         conflicts.size ? (const char *)conflicts.data : "some");
    buffer_free(&conflicts);
    json_decref(wanted);
    return reply_after(
        call, &t,
        json_pack("{sososb}", "names", done, "conflicts", clashes, "dry_run", is_dry_run));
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
    review_set_compare(&t, place, compare.json, who_asks(&t, call));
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
    json_t *references = revisions_json(&t, references_on(&t, place.project, place.branch)),
           *removed = json_array();
    const Revisions own =
        is_main(place.branch) ? (Revisions){0} : store_list_heads(&t, place.project, place.branch);
    for (size_t i = 0; i < own.count; i++)
        if (!own.items[i].picture.color)
            append_to(&t, removed, json_string(own.items[i].place.name));
    return reply_after(call, &t, json_pack("{soso}", "references", references, "removed", removed));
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
           *results = json_array(), *decisions = json_array();
    const Decisions made = store_list_decisions(&t, place, MOST_RESULTS);
    for (size_t i = 0; i < made.count; i++)
        append_to(&t, decisions, decision_json(&made.items[i]));
    const PastResults past = store_list_past_results(&t, place, MOST_RESULTS);
    for (size_t i = 0; i < past.count; i++)
        append_to(&t, results, past_result_json(&past.items[i]));
    return reply_after(
        call, &t,
        json_pack("{sososo}", "revisions", revisions, "results", results, "decisions", decisions));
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
