/* Runs and builds: starting, finishing, listing and pruning. */
#include "api/check/verdict.h"
#include "api/routes/review/review.h"
#include "api/store/prune.h"
#include "api/store/receipts.h"

static json_t *with_results(Transaction *t, CountedRuns runs, bool is_build) {
    if (!runs.count)
        return NULL;
    const Build build = build_join(t, runs);
    const Entries entries = build_entries(t, runs, is_build);
    const Decisions decisions =
        store_list_last_decisions(t, runs.items->run.project, runs.items->run.branch);
    json_t *json = is_build ? build_json(&build) : counted_run_json(runs.items),
           *list = json_array();
    for (size_t i = 0; i < entries.count; i += 1 + entries.items[i].twins) {
        const Result *result = entries.items[i].result;
        append_to(t, list, result_json(result, decision_named(decisions, result->name)));
    }
    transaction_allocated(t, json_object_set_new(json, "results", list) == 0);
    return json;
}

static const json_t *get_labels(const Field *parent, const char *key, size_t least) {
    enum { MOST_COMMITS = 2000000 };
    const Field list = field_at(parent, key);
    for (size_t i = 0, count = field_length(&list, least, MOST_COMMITS); i < count; i++) {
        const Field item = field_item(&list, i);
        get_label(&item, NULL, NULL);
    }
    return list.json;
}

static Ancestry get_ancestry(const Field *history, const char *commit) {
    field_is_object(history, "ancestors time",
                    "first_parents stack fork change shallow more behind");
    Ancestry a = {get_labels(history, "ancestors", 1)};
    a.first_parents = get_labels(history, "first_parents", 1);
    a.stack = get_labels(history, "stack", 0);
    a.fork = get_label(history, "fork", NULL);
    a.change = get_label(history, "change", NULL);
    a.time = get_whole(history, "time", 0, 1LL << 53, 0);
    a.is_shallow = get_flag(history, "shallow", false);
    a.has_more = get_flag(history, "more", false);
    a.is_behind = get_flag(history, "behind", false);
    if (history->json && !commit)
        field_fail(history, NULL, "it needs a \"commit\"");
    return a;
}

/* So that no prune takes them before their shots are drawn. */
static void keep_maps(Transaction *t, const Run *run, const json_t *maps) {
    for (size_t i = 0; i < json_array_size(maps); i++) {
        const char *name = json_string_value(json_array_get(maps, i));
        if (!bytes_start_with(text_bytes(name), "sha256:") ||
            !store_need_upload(t, run->id, name + strlen("sha256:")))
            transaction_fail(t, ERROR_NO_MAP, "maps: no upload has the hash \"%.200s\"", name);
    }
}

bool start_run(Call *call) {
    enum { RECEIPTS_AT_ONCE = 20000 };
    const Field *fields = &call->fields, history = field_at(fields, "history");
    field_is_object(fields, "project", "branch commit history build filter shard shards maps");
    Run wanted = {.project = get_label(fields, "project", NULL)};
    wanted.branch = get_label(fields, "branch", MAIN_BRANCH);
    wanted.commit = get_label(fields, "commit", NULL);
    wanted.build = get_label(fields, "build", NULL);
    wanted.filter = get_label(fields, "filter", NULL);
    wanted.shards = get_whole(fields, "shards", 1, MOST_SHARDS, 0);
    wanted.shard = get_whole(fields, "shard", 1, wanted.shards ? wanted.shards : MOST_SHARDS, 0);
    if (!wanted.shard != !wanted.shards)
        field_fail(fields, NULL, "\"shard\" and \"shards\" go together");
    const json_t *maps = get_labels(fields, "maps", 0);
    const Ancestry ancestry = get_ancestry(&history, wanted.commit);
    if (history.json && is_main(wanted.branch) &&
        !same_text(json_string_value(json_array_get(ancestry.first_parents, 0)), wanted.commit))
        field_fail(&history, "first_parents", "a run of the trunk needs these, from its commit on");
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    wanted.history = history.json ? ancestry_place(&t, &wanted, &ancestry) : NULL;
    const Run *run = store_add_run(&t, wanted);
    if (run) {
        keep_maps(&t, run, maps);
        note_build(&t, call, run->lead);
    }
    store_expire_receipts(&t, RECEIPTS_AT_ONCE);
    call->reply->status = 201;
    return reply_after(call, &t, run ? run_json(run) : NULL);
}

static bool answer_list(Call *call, bool by_build) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "project branch build before limit");
    RunFilter filter = get_run_filter(fields, 1000, 50);
    filter.by_build = by_build;
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const CountedRuns runs = store_list_counted_runs(&t, filter);
    json_t *list = json_array();
    for (size_t i = 0; i < runs.count && !t.failed;) {
        const Build build =
            build_join(&t, (CountedRuns){runs.items + i, by_build ? runs.count - i : 1});
        append_to(&t, list, by_build ? build_json(&build) : counted_run_json(&runs.items[i]));
        i += build.runs.count;
    }
    return reply_after(call, &t, json_pack("{so}", by_build ? "builds" : "runs", list));
}

bool list_runs(Call *call) {
    return answer_list(call, false);
}

bool list_builds(Call *call) {
    return answer_list(call, true);
}

bool get_run(Call *call) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    return reply_after(call, &t, with_results(&t, find_runs(&t, call, false), false));
}

bool get_build(Call *call) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    return reply_after(call, &t, with_results(&t, find_runs(&t, call, true), true));
}

/* A shot that is gone is no orphan if its removal has been approved. */
static void look_for_orphan(Transaction *t, const Run *run, const char *name, json_t *verdict) {
    Standing s = standing_find(t, run, name);
    if (!s.baseline->picture.color && !s.own->picture.color)
        return;
    standing_widen(t, &s);
    for (size_t i = 0; i < s.approvals.count; i++) {
        if (!s.approvals.items[i].picture.color) {
            if (s.baseline->picture.color)
                review_land(t, &s, &s.approvals.items[i]);
            return;
        }
    }
    if (s.expected->picture.color)
        store_add_result(t, &(Result){.run = run->id,
                                      .name = name,
                                      .status = STATUS_ORPHANED,
                                      .detail = verdict,
                                      .reference = s.expected->picture.color,
                                      .reference_buffers = s.expected->picture.buffers,
                                      .met = s.expected->origin,
                                      .base = run->history ? s.baseline->origin : 0});
}

static void add_orphans(Transaction *t, const Run *run, const json_t *names) {
    json_t *seen = transaction_hold(t, name_set(t, names)),
           *verdict =
               transaction_hold(t, verdict_plain("orphaned", "no shot has this name any more"));
    for (int is_own = 0; is_own < (is_main(run->branch) ? 1 : 2); is_own++) {
        const Revisions known =
            store_list_latest_revisions(t, run->project, is_own ? run->branch : MAIN_BRANCH);
        for (size_t i = 0; i < known.count; i++) {
            const char *name = known.items[i].place.name;
            if (!json_object_get(seen, name) &&
                transaction_allocated(t, json_object_set(seen, name, json_true()) == 0))
                look_for_orphan(t, run, name, verdict);
        }
    }
}

bool finish_run(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "", "names");
    const json_t *names = get_names(fields);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_WRITE, call->error);
    const Run *run = find_unfinished_run(&t, call);
    if (run && names)
        add_orphans(&t, run, names);
    if (run) {
        store_finish_run(&t, run->id);
        note_build(&t, call, run->lead);
    }
    return reply_after(call, &t, with_results(&t, find_runs(&t, call, false), false));
}

bool prune_runs(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "keep", "project dry_run");
    Pruning pruning = {get_label(fields, "project", NULL)};
    pruning.keep = get_whole(fields, "keep", 0, INT32_MAX, 0);
    pruning.is_dry_run = get_flag(fields, "dry_run", false);
    Pruned p;
    return field_ok(fields) && store_prune(call->api->store, pruning, &p, call->error) &&
           reply_json(call->reply, json_pack("{sIsIsIsIsb}", "runs", (json_int_t)p.runs, "images",
                                             (json_int_t)p.images, "uploads", (json_int_t)p.uploads,
                                             "upload_bytes", (json_int_t)p.upload_bytes, "dry_run",
                                             pruning.is_dry_run));
}
