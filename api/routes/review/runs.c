/* Runs: starting one, adding results, finishing, listing and pruning. */
#include "api/check/check.h"
#include "api/check/verdict.h"
#include "api/routes/review/review.h"

#include <stdio.h>

/* NULL if the transaction fails. */
static const Run *unfinished_run(Transaction *t, const Call *call) {
    const Run *run = find_run(t, call);
    if (run && run->finished)
        transaction_fail(t, ERROR_RUN_FINISHED, "run %s has finished", call->name);
    return t->failed ? NULL : run;
}

/* The run may be NULL if the transaction has failed. */
static json_t *run_with_results(Transaction *t, const Run *run) {
    const CountedRun *counted = run ? store_find_counted_run(t, run->id) : NULL;
    if (!counted)
        return NULL;
    const Results results = store_list_results(t, run->id);
    json_t *json = counted_run_json(counted), *list = json_array();
    for (size_t i = 0; i < results.count; i++)
        append_to(t, list, result_json(&results.items[i]));
    transaction_allocated(t, json_object_set_new(json, "results", list) == 0);
    return json;
}

bool start_run(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch commit");
    Run wanted = {.project = get_label(fields, "project", NULL)};
    wanted.branch = get_label(fields, "branch", MAIN_BRANCH);
    wanted.commit = get_label(fields, "commit", NULL);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    const Run *run = store_add_run(&t, wanted);
    call->reply->status = 201;
    return reply_after(call, &t, run ? run_json(run) : NULL);
}

bool list_runs(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "project branch before limit");
    const RunFilter filter = get_run_filter(fields, 1000, 50);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const CountedRuns runs = store_list_counted_runs(&t, filter);
    json_t *list = json_array();
    for (size_t i = 0; i < runs.count; i++)
        append_to(&t, list, counted_run_json(&runs.items[i]));
    return reply_after(call, &t, json_pack("{so}", "runs", list));
}

bool get_run(Call *call) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    return reply_after(call, &t, run_with_results(&t, find_run(&t, call)));
}

/* What a check keeps of its reference, as no transaction is open while it is judged. Zeroed, there
 * is none. */
typedef struct {
    Hash color, buffers;
    int64_t origin;
    json_t *compare;
} Baseline;

static Hash hash_from(const char *hex) {
    Hash hash;
    snprintf(hash.hex, sizeof hash.hex, "%s", hex ? hex : "");
    return hash;
}

/* Finds the reference, and unless the fingerprint says that it is met, loads its files. */
static bool fetch_reference(Call *call, const char *name, Check *check, Baseline *baseline) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const Run *run = unfinished_run(&t, call);
    if (!run || !check_takes_reference(check))
        return transaction_end(&t);
    const Revision *reference = review_reference_at(&t, place_in_run(run, name));
    const Picture *picture = &reference->picture;
    *baseline = (Baseline){hash_from(picture->color), hash_from(picture->buffers),
                           reference->origin, json_incref(reference->compare)};
    json_t *own_rules = field_at(&call->fields, "compare").json;
    if (picture->fingerprint && strcmp(picture->fingerprint, check->fingerprint.text) == 0 &&
        !rules_guard_buffers(own_rules ? own_rules : reference->compare)) {
        check->verdict = verdict_plain("passed", "0 pixels");
    } else {
        store_read_image(&t, picture->color, &check->expected.png);
        store_read_image(&t, picture->buffers, &check->expected.buffers);
    }
    return transaction_end(&t);
}

static Status status_of(const json_t *verdict) {
    const char *name = json_text(verdict, "status");
    for (Status status = 0; name && status < STATUS_COUNT; status++)
        if (strcmp(name, status_names[status]) == 0)
            return status;
    return STATUS_ERROR;
}

static void keep_images(Transaction *t, const Check *check, Result *result) {
    result->picture.color = store_add_image(t, buffer_bytes(&check->actual.png));
    result->picture.buffers = store_add_image(t, buffer_bytes(&check->actual.buffers));
    result->difference = store_add_image(t, buffer_bytes(&check->difference));
    if (result->reference)
        return;
    result->reference = store_add_image(t, buffer_bytes(&check->expected.png));
    result->reference_buffers = store_add_image(t, buffer_bytes(&check->expected.buffers));
}

static bool record(Call *call, const char *name, const Check *check, const Baseline *baseline) {
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    const Run *run = unfinished_run(&t, call);
    if (!run)
        return transaction_end(&t);
    if (store_find_result(&t, run->id, name))
        transaction_fail(&t, ERROR_DUPLICATE_RESULT, "run %s already has a result named \"%s\"",
                         call->name, name);
    Result result = {
        .run = run->id,
        .name = name,
        .status = status_of(check->verdict),
        .detail = check->verdict,
        .compare = field_at(&call->fields, "compare").json,
        .picture.fingerprint = check->fingerprint.text,
        .reference = baseline->color.hex[0] ? baseline->color.hex : NULL,
        .reference_buffers = baseline->buffers.hex[0] ? baseline->buffers.hex : NULL,
        .met = check_takes_reference(check) ? baseline->origin : TAKES_NO_REFERENCE,
    };
    if (result.status != STATUS_PASSED)
        keep_images(&t, check, &result);
    store_add_result(&t, &result);
    call->reply->status = 201;
    return reply_after(call, &t, result_json(&result));
}

/* A shot that cannot be drawn is a result too, so that the run does not seem to have passed. */
bool add_result(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "name", CHECK_KEYS);
    const char *name = get_label(fields, "name", NULL);
    if (!field_ok(fields))
        return false;
    Check check = {0};
    Baseline baseline = {0};
    json_t *compare = field_at(fields, "compare").json;
    bool checked = check_begin(&check, call, fields, false), ok = true;
    if (checked && (ok = fetch_reference(call, name, &check, &baseline)) && !check.verdict)
        checked = check_judge(&check, compare ? compare : baseline.compare, call->error);
    if (!checked) {
        check_free(&check);
        check = (Check){.verdict = verdict_plain("error", call->error->text)};
    } else if (check.has_shot) {
        json_t *identity = shot_request_identity(&check.shot);
        json_object_set(check.verdict, "request", json_object_get(identity, "request"));
        json_decref(identity);
    }
    ok = ok && record(call, name, &check, &baseline);
    check_free(&check);
    json_decref(baseline.compare);
    return ok;
}

static void add_orphans(Transaction *t, const Run *run, const json_t *names) {
    const Revisions references = review_references_on(t, run->project, run->branch);
    json_t *expected = name_set(t, names),
           *verdict = verdict_plain("orphaned", "no shot has this name any more");
    for (size_t i = 0; i < references.count; i++) {
        const Revision *reference = &references.items[i];
        if (!json_object_get(expected, reference->place.name))
            store_add_result(t, &(Result){.run = run->id,
                                          .name = reference->place.name,
                                          .status = STATUS_ORPHANED,
                                          .detail = verdict,
                                          .reference = reference->picture.color,
                                          .reference_buffers = reference->picture.buffers,
                                          .met = reference->origin});
    }
    json_decref(expected);
    json_decref(verdict);
}

bool finish_run(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "names");
    const json_t *names = get_names(fields);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    const Run *run = unfinished_run(&t, call);
    if (run && names)
        add_orphans(&t, run, names);
    if (run)
        store_finish_run(&t, run->id);
    return reply_after(call, &t, run_with_results(&t, run));
}

/* Revisions are never pruned, and nor is any image that one of them names. */
bool prune_runs(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "keep", "project dry_run");
    const char *project = get_label(fields, "project", NULL);
    const int64_t keep = get_whole(fields, "keep", 0, INT32_MAX, 0);
    const bool is_dry_run = get_flag(fields, "dry_run", false);
    if (!field_ok(fields))
        return false;
    Transaction t =
        transaction_begin(call->api->store, is_dry_run ? STORE_DRY_RUN : STORE_WRITE, call->error);
    const size_t runs = store_prune_runs(&t, project, keep), images = store_prune_images(&t);
    return reply_after(call, &t,
                       json_pack("{sIsIsb}", "runs", (json_int_t)runs, "images", (json_int_t)images,
                                 "dry_run", is_dry_run));
}
