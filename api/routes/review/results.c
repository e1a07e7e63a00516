/* One check of a run: holding it against what counts there, and recording how it went. */
#include "api/check/check.h"
#include "api/check/verdict.h"
#include "api/routes/review/review.h"

#include <stdio.h>

/* A reference that the check may meet, as it is kept while no transaction is open. Zeroed, there is
 * none. */
typedef struct {
    Hash color, buffers;
    int64_t origin;
    json_t *compare;
    bool is_exact; /* the fingerprint says that the colour is the same */
} Option;

/* Of the approvals that count, so many of the newest are tried by the rules. */
enum { MOST_OPTIONS = 10 };

typedef struct {
    Call *call;
    const char *name;
    json_t *own_rules; /* the request's, or NULL */
    Check check;
    char size[17];

    Option options[MOST_OPTIONS]; /* the last is what a failure is told against */
    size_t count;
    const Option *met;
    int64_t base;
    json_t *conflict; /* may be NULL */
    bool is_in_doubt;
} Trial;

static Hash hash_from(const char *hex) {
    Hash hash;
    snprintf(hash.hex, sizeof hash.hex, "%s", hex ? hex : "");
    return hash;
}

static Picture picture_of(const Trial *trial) {
    return (Picture){.fingerprint = trial->check.fingerprint.text, trial->size};
}

static Option option_of(const Trial *trial, const Standing *s, const Revision *r) {
    const Picture picture = picture_of(trial);
    return (Option){hash_from(r->picture.color), hash_from(r->picture.buffers), r->origin,
                    trial->own_rules ? trial->own_rules : standing_rules(s, r),
                    pictures_are_one(&r->picture, &picture)};
}

static bool is_settled_by(const Option *option) {
    return option->is_exact && !rules_guard_buffers(option->compare);
}

static void offer(Trial *trial, Option option) {
    json_incref(option.compare);
    trial->options[trial->count++] = option;
}

/* Those that are exact come first. An unequal one is worth trying only where rules may excuse it,
 * or the picture is the user's own file, which may be another encoding of the same. */
static void offer_alternatives(Trial *trial, const Standing *s) {
    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        for (size_t i = 0; i <= s->approvals.count && trial->count < MOST_OPTIONS - 1; i++) {
            const Revision *r = i ? &s->approvals.items[i - 1] : s->baseline;
            const Option option = option_of(trial, s, r);
            if (r->picture.color && option.is_exact == is_exact &&
                (is_exact || (r->id != s->expected->id &&
                              (trial->check.has_image || json_object_size(option.compare)))))
                offer(trial, option);
        }
    }
}

static bool find_options(Trial *trial) {
    Transaction t = transaction_begin(trial->call->api->store, STORE_READ, trial->call->error);
    const Run *run = find_unfinished_run(&t, trial->call);
    if (!run || !check_takes_reference(&trial->check)) {
        offer(trial, (Option){.compare = trial->own_rules});
        return transaction_end(&t);
    }
    Standing s = standing_find(&t, run, trial->name);
    const Option usual = option_of(trial, &s, s.baseline);
    const Picture picture = picture_of(trial);
    const char *branches[2];
    if (run->history && !is_settled_by(&usual)) {
        standing_widen(&t, &s);
        offer_alternatives(trial, &s);
        trial->is_in_doubt = standing_is_in_doubt(&s);
        if (standing_conflict(&s, &picture, branches))
            trial->conflict = json_pack("[ss]", branches[0], branches[1]);
    }
    offer(trial, option_of(trial, &s, s.expected));
    trial->base = run->history ? s.baseline->origin : 0;
    return transaction_end(&t);
}

static const char *or_null(const Hash *hash) {
    return hash->hex[0] ? hash->hex : NULL;
}

static bool try_option(Trial *trial, const Option *option) {
    Check *check = &trial->check;
    trial->met = option;
    check_forget_reference(check);
    if (is_settled_by(option))
        return (check->verdict = check_verdict_by_fingerprint(check)) != NULL ||
               error_no_memory(trial->call->error);
    const Call *call = trial->call;
    return (!or_null(&option->color) ||
            read_image(call, option->color.hex, &check->expected.png)) &&
           (!or_null(&option->buffers) ||
            read_image(call, option->buffers.hex, &check->expected.buffers)) &&
           check_judge(check, option->compare, call->error);
}

static bool judge(Trial *trial) {
    Check *check = &trial->check;
    Error *error = trial->call->error;
    if (!check_begin(check, trial->call, &trial->call->fields, false))
        return false;
    snprintf(trial->size, sizeof trial->size, "%08X%08X", check->width, check->height);
    if (!find_options(trial))
        return false;
    for (size_t i = 0; i < trial->count && !check_has_passed(check); i++)
        if (!try_option(trial, &trial->options[i]))
            return false;
    if (check_has_passed(check))
        return true;
    if (trial->is_in_doubt)
        return FAIL(error, ERROR_INVALID,
                    "it differs from the trunk's newest reference, and the clone is too shallow to "
                    "tell which it should meet: run `git fetch --unshallow`, or check out with "
                    "`fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab");
    if (trial->conflict)
        verdict_add_conflict(check->verdict, trial->conflict);
    return true;
}

static Status status_of(const json_t *verdict) {
    const char *name = json_text(verdict, "status");
    for (Status status = 0; name && status < STATUS_COUNT; status++)
        if (strcmp(name, status_names[status]) == 0)
            return status;
    return STATUS_ERROR;
}

enum { COLOR, BUFFERS, DIFFERENCE, EXPECTED, EXPECTED_BUFFERS, IMAGE_COUNT };

/* A result that passed keeps none. A reference is in the store already, unless it was drawn. */
static bool prepare_images(const Trial *trial, NewImage images[IMAGE_COUNT]) {
    const Check *c = &trial->check;
    const Buffer *files[] = {&c->actual.png, &c->actual.buffers, &c->difference, &c->expected.png,
                             &c->expected.buffers};
    const size_t count = check_has_passed(c)                         ? 0
                         : trial->met && or_null(&trial->met->color) ? EXPECTED
                                                                     : IMAGE_COUNT;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = store_prepare_image(trial->call->api->store, buffer_bytes(files[i]), &images[i],
                                 trial->call->error);
    return ok;
}

static void keep_images(Transaction *t, NewImage images[IMAGE_COUNT], Result *result) {
    result->picture.color = store_add_image(t, &images[COLOR]);
    result->picture.buffers = store_add_image(t, &images[BUFFERS]);
    result->difference = store_add_image(t, &images[DIFFERENCE]);
    if (result->reference)
        return;
    result->reference = store_add_image(t, &images[EXPECTED]);
    result->reference_buffers = store_add_image(t, &images[EXPECTED_BUFFERS]);
}

static const char *upload_drawn(const Trial *trial) {
    const ShotRequest *shot = &trial->check.shot;
    return shot->map && shot->map_name && registry_is_upload(trial->call->api->maps, shot->map_name)
               ? map_info(shot->map)->hash.hex
               : NULL;
}

/* The approval may have been withdrawn, or have landed, while the check was judged. */
static void use_approval(Transaction *t, const Run *run, const Result *result) {
    Standing s = standing_find(t, run, result->name);
    standing_widen(t, &s);
    for (size_t i = 0; i < s.approvals.count; i++) {
        const Revision *approval = &s.approvals.items[i];
        if (approval->origin == result->met)
            transaction_allocated(
                t, json_object_set_new(result->detail, "approval",
                                       json_pack("{sssIsb}", "branch", approval->place.branch,
                                                 "run", (json_int_t)approval->run, "landed",
                                                 review_land(t, &s, approval))) == 0);
    }
}

/* The first on a branch has only its reference to go by, as has an old commit of the trunk. */
static bool note_picture(Transaction *t, const Run *run, const Result *result) {
    const Place place = place_in_run(run, result->name);
    const Picture *latest = store_find_latest_picture(t, place);
    if (latest && pictures_are_one(latest, &result->picture))
        return false;
    const bool is_old = run->history && is_main(run->branch) && ancestry_is_old(t, run);
    if (!is_old)
        store_set_latest_picture(t, place, &result->picture);
    return (latest && !is_old) || result->status != STATUS_PASSED;
}

static bool record(const Trial *trial) {
    Call *call = trial->call;
    const Check *check = &trial->check;
    const Option *met = trial->met ? trial->met : &(Option){0};
    const char *upload = upload_drawn(trial);
    NewImage images[IMAGE_COUNT] = {0};
    if (!prepare_images(trial, images))
        return false;
    Transaction t = transaction_begin_on(call->api->store, STORE_WRITE, trial->name, call->error);
    const Run *run = find_unfinished_run(&t, call);
    if (!run)
        return transaction_end(&t);
    if (store_find_result(&t, run->id, trial->name))
        transaction_fail(&t, ERROR_DUPLICATE_RESULT, "run %s already has a result named \"%s\"",
                         call->name, trial->name);
    Result result = {
        .run = run->id,
        .name = trial->name,
        .status = status_of(check->verdict),
        .detail = check->verdict,
        .compare = json_is_object(trial->own_rules) ? trial->own_rules : NULL,
        .picture = picture_of(trial),
        .reference = or_null(&met->color),
        .reference_buffers = or_null(&met->buffers),
        .met = check_takes_reference(check) ? met->origin : TAKES_NO_REFERENCE,
        .base = trial->base,
    };
    if (upload)
        store_need_upload(&t, run->id, upload);
    result.picture.map = result.status == STATUS_PASSED ? NULL : upload;
    if (result.status != STATUS_PASSED)
        keep_images(&t, images, &result);
    else if (run->history && check_takes_reference(check) && result.met != result.base)
        use_approval(&t, run, &result);
    result.is_change = result.status != STATUS_ERROR && note_picture(&t, run, &result);
    store_add_result(&t, &result);
    call->reply->status = 201;
    return reply_after(
        call, &t,
        result_json(&result, store_find_last_decision(&t, place_in_run(run, trial->name))));
}

/* A shot that cannot be drawn is a result too, so that the run does not seem to have passed. So is
 * one that the client could not even send. */
bool add_result(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "name", CHECK_KEYS " error");
    Trial trial = {call, get_label(fields, "name", NULL), field_at(fields, "compare").json};
    const char *fault = get_string(fields, "error", NULL);
    if (!field_ok(fields))
        return false;
    Check *check = &trial.check;
    bool is_judged = fault ? FAIL(call->error, ERROR_INVALID, "%s", fault) : judge(&trial);
    is_judged &= !job_settle_late(call->error);
    if (!is_judged) {
        check_free(check);
        *check = (Check){.verdict = verdict_plain("error", call->error->text)};
        trial.met = NULL;
    } else if (check->has_shot) {
        json_t *identity = shot_request_identity(&check->shot);
        json_object_set(check->verdict, "request", json_object_get(identity, "request"));
        json_decref(identity);
    }
    const bool ok = (is_judged || !error_is_passing(call->error->code)) && record(&trial);
    check_free(check);
    for (size_t i = 0; i < trial.count; i++)
        json_decref(trial.options[i].compare);
    json_decref(trial.conflict);
    return ok;
}
