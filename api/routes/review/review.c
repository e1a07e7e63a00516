#include "api/routes/review/review.h"

#include "api/access.h"
#include "api/routes/repeats.h"
#include "api/store/notices.h"

#include <stdlib.h>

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

json_t *get_names(const Field *fields) {
    Field names = field_at(fields, "names");
    for (size_t i = 0, count = field_length(&names, 0, SIZE_MAX); i < count; i++) {
        Field name = field_item(&names, i);
        get_label(&name, NULL, NULL);
    }
    return names.json;
}

json_t *name_set(Transaction *t, const json_t *names) {
    json_t *set = json_object();
    for (size_t i = 0; i < json_array_size(names); i++)
        transaction_allocated(
            t, json_object_set(set, json_string_value(json_array_get(names, i)), json_true()) == 0);
    return set;
}

RunFilter get_run_filter(const Field *fields, int most, int otherwise) {
    RunFilter filter = {get_label(fields, "project", NULL)};
    filter.branch = get_label(fields, "branch", NULL);
    filter.build = get_label(fields, "build", NULL);
    filter.before = get_whole(fields, "before", 1, 1LL << 53, INT64_MAX);
    filter.limit = get_whole(fields, "limit", 1, most, otherwise);
    return filter;
}

#define SPACES " \t\n\v\f\r"

/* Any decimal spelling of the number will do. 0 if it is none. */
static int64_t run_id_of(const char *text) {
    char *end;
    const double id = strtod(text, &end);
    const bool is_decimal = !text[strspn(text, SPACES "0123456789+-.eE")];
    return is_decimal && !end[strspn(end, SPACES)] && id >= 1 && id <= 0x1p53 &&
                   id == (double)(int64_t)id
               ? (int64_t)id
               : 0;
}

const Run *find_run(Transaction *t, const Call *call) {
    const Run *run = store_find_run(t, run_id_of(call->name));
    if (!run)
        transaction_fail(t, ERROR_NO_RUN, "there is no run %.40s; GET /v1/runs lists them",
                         call->name);
    return run;
}

const Run *find_unfinished_run(Transaction *t, const Call *call) {
    const Run *run = find_run(t, call);
    if (run && run->finished)
        transaction_fail(t, ERROR_RUN_FINISHED, "run %s has finished", call->name);
    return t->failed ? NULL : run;
}

CountedRuns find_runs(Transaction *t, const Call *call, bool is_build) {
    const Run *run = find_run(t, call);
    const CountedRuns runs = !run       ? (CountedRuns){0}
                             : is_build ? store_list_runs_of_build(t, run->lead)
                                        : (CountedRuns){store_find_counted_run(t, run->id), 1};
    return t->failed ? (CountedRuns){0} : runs;
}

const char *who_asks(Transaction *t, const Call *call) {
    const Bytes name = access_name(&call->api->settings, call->request);
    char *text = name.size ? transaction_alloc(t, name.size + 1, 1) : NULL;
    return text ? memcpy(text, name.data, name.size) : NULL;
}

void note_build(Transaction *t, const Call *call, int64_t lead) {
    const CountedRuns runs =
        call->api->webhook ? store_list_runs_of_build(t, lead) : (CountedRuns){0};
    if (!runs.count || t->failed)
        return;
    const Build build = build_join(t, runs);
    const char *status = build_status_names[build.status];
    if (same_text(status, build.whole.run.told))
        return;
    store_set_told(t, lead, status);
    store_add_notice(t, lead, transaction_hold(t, build_json(&build)));
    webhook_wake(call->api->webhook);
}

static int by_shot(const void *name, const void *decision) {
    return strcmp(name, ((const Decision *)decision)->place.name);
}

const Decision *decision_named(Decisions decisions, const char *name) {
    return decisions.count
               ? bsearch(name, decisions.items, decisions.count, sizeof(Decision), by_shot)
               : NULL;
}

bool reply_after(Call *call, Transaction *t, json_t *value) {
    repeat_note(call, t, value);
    if (transaction_end(t))
        return reply_json(call->reply, value);
    json_decref(value);
    return false;
}

void append_to(Transaction *t, json_t *array, json_t *value) {
    transaction_allocated(t, json_array_append_new(array, value) == 0);
}
