/* approve, reject, undo, promote and prune. */
#include "clients/cli/check/file_references.h"
#include "clients/cli/check/records.h"
#include "clients/cli/check/store_references.h"
#include "clients/cli/terminal.h"

#include <stdio.h>

/* Takes the names. */
static Outcome report(const Invocation *call, const char *done, json_t *names) {
    bool is_dry_run = flag(call, "dry-run");
    if (flag(call, "json")) {
        terminal_json(json_pack("{sosb}", "names", names, "dry_run", is_dry_run));
        return OUTCOME_SAME;
    }
    for (size_t i = 0; i < json_array_size(names); i++)
        terminal_line(INK_PLAIN, NULL, "%s%s %s", is_dry_run ? "would be " : "", done,
                      json_string_value(json_array_get(names, i)));
    if (json_array_size(names) == 0)
        terminal_line(INK_PLAIN, NULL, "nothing to be %s", done);
    json_decref(names);
    return OUTCOME_SAME;
}

/* Takes the body, and the server, which may be NULL. NULL on failure. */
static json_t *post_to_store(const Invocation *call, Server *server, const char *path,
                             json_t *body) {
    json_object_set_new(body, "dry_run", json_boolean(flag(call, "dry-run")));
    json_t *reply =
        server ? server_call(server, "POST", path, json_incref(body), call->error) : NULL;
    json_decref(body);
    server_close(server);
    return reply;
}

/* Any words are the names of the shots to act on. */
static Outcome act_on_names(const Invocation *call, Server *server, const char *path, json_t *body,
                            const char *done) {
    json_t *names = call->word_count ? json_array() : NULL;
    for (size_t i = 0; i < call->word_count; i++)
        json_array_append_new(names, json_lossy_string(call->words[i]));
    if (names)
        json_object_set_new(body, "names", names);
    json_t *reply = post_to_store(call, server, path, body);
    Outcome outcome =
        reply ? report(call, done, json_incref(json_object_get(reply, "names"))) : OUTCOME_FAILED;
    json_decref(reply);
    return outcome;
}

static bool names_a_build(const Invocation *call) {
    return flag(call, "project") || flag(call, "build");
}

static Outcome review_in_store(const Invocation *call, const char *action, const char *done) {
    int run = 0;
    if (!flag_whole(call, "run", 1, INT32_MAX, &run) ||
        (!run == !names_a_build(call) &&
         !FAIL(call->error, ERROR_INVALID,
               "say which run: --run ID; or else --project NAME --build ID")))
        return OUTCOME_FAILED;
    Server *server = server_open(call, true);
    const json_int_t id = run || !server ? run : find_build(call, server, flag(call, "project"));
    if (!id) {
        server_close(server);
        return OUTCOME_FAILED;
    }
    char path[64];
    snprintf(path, sizeof path, "/v1/%s/%lld/%s", run ? "runs" : "builds", id, action);
    return act_on_names(call, server, path,
                        json_pack("{sbss*ss*}", "orphans", flag(call, "orphans") != NULL, "cause",
                                  flag(call, "cause"), "comment", flag(call, "comment")),
                        done);
}

Outcome command_reject(const Invocation *call) {
    return review_in_store(call, "reject", "rejected");
}

Outcome command_undo(const Invocation *call) {
    return review_in_store(call, "undo", "undone");
}

Outcome command_promote(const Invocation *call) {
    return act_on_names(call, server_open(call, true), "/v1/promote",
                        json_pack("{ss*ss*sb}", "project", flag(call, "project"), "branch",
                                  flag(call, "branch"), "force", flag(call, "force") != NULL),
                        "promoted");
}

/* Of the names, which it takes, those whose results in the records have the cause. NULL on failure.
 */
static json_t *with_cause(const Invocation *call, const Suite *suite, json_t *names) {
    Checking c = {call, .suite = *suite, .results = json_array()};
    json_t *causes = json_object(), *kept = records_gather(&c) ? json_array() : NULL;
    FOR_EACH_RESULT (result, &c)
        json_object_set(causes, json_text(result, "name"), json_object_get(result, "cause"));
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *cause = json_text(causes, json_string_value(json_array_get(names, i)));
        if (cause && strstr(cause, flag(call, "cause")))
            json_array_append(kept, json_array_get(names, i));
    }
    json_t *const held[] = {c.results, c.orphans, c.warnings, c.absent, causes, names};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        json_decref(held[i]);
    return kept;
}

/* Returns those of the chosen that have a candidate in one of the folders; NULL on failure. */
static json_t *approve_candidates(const Invocation *call, Suite *suite, const json_t *chosen) {
    json_t *folders = records_find_folders(suite, call), *names = json_array();
    for (size_t i = 0; names && i < json_array_size(chosen); i++) {
        const char *name = json_string_value(json_array_get(chosen, i));
        for (size_t f = 0; f < json_array_size(folders); f++) {
            suite->output =
                path_in(&(Path){"."}, json_string_value(json_array_get(folders, f)), "");
            if (!file_references_has_candidate(suite, name))
                continue;
            json_array_append(names, json_array_get(chosen, i));
            if (!flag(call, "dry-run") && !file_references_approve(suite, name, call->error))
                json_decref(names), names = NULL;
            break;
        }
    }
    json_decref(folders);
    return names;
}

Outcome command_approve(const Invocation *call) {
    const bool uses_store = flag(call, "run") || names_a_build(call);
    if (uses_store && !flag(call, "filter") && !flag(call, "shard"))
        return review_in_store(call, "approve", flag(call, "orphans") ? "removed" : "approved");
    if (call->word_count != 1 || uses_store || flag(call, "orphans") || flag(call, "comment"))
        return outcome_of(
            FAIL(call->error, ERROR_INVALID,
                 "usage: refshot approve SUITE [--filter TEXT], or --run ID [--orphans] "
                 "[NAME...], or the same with --project NAME --build ID"));
    Suite suite;
    json_t *chosen = suite_load(&suite, call) ? suite_select(&suite, call) : NULL;
    if (chosen && flag(call, "cause"))
        chosen = with_cause(call, &suite, chosen);
    json_t *names = chosen ? approve_candidates(call, &suite, chosen) : NULL;
    json_decref(chosen);
    suite_free(&suite);
    return names ? report(call, "approved", names) : OUTCOME_FAILED;
}

static Outcome prune_runs(const Invocation *call) {
    int keep = 0;
    json_t *reply =
        flag_whole(call, "keep", 0, INT32_MAX, &keep)
            ? post_to_store(call, server_open(call, true), "/v1/prune",
                            json_pack("{siss*}", "keep", keep, "project", flag(call, "project")))
            : NULL;
    if (reply && flag(call, "json"))
        terminal_json(json_incref(reply));
    else if (reply)
        terminal_line(INK_PLAIN, NULL, "%s %lld runs and %lld images; and %lld uploads, of %.1f MB",
                      flag(call, "dry-run") ? "would delete" : "deleted", json_whole(reply, "runs"),
                      json_whole(reply, "images"), json_whole(reply, "uploads"),
                      (double)json_whole(reply, "upload_bytes") / 1e6);
    Outcome outcome = outcome_of(reply != NULL);
    json_decref(reply);
    return outcome;
}

Outcome command_prune(const Invocation *call) {
    if (!call->word_count == !flag(call, "keep"))
        return outcome_of(
            FAIL(call->error, ERROR_INVALID, "usage: refshot prune SUITE, or --keep N"));
    if (flag(call, "keep"))
        return prune_runs(call);
    Suite suite;
    json_t *names = json_array();
    bool ok = suite_load(&suite, call);
    if (ok)
        file_references_find_orphans(&suite, names);
    for (size_t i = 0; ok && !flag(call, "dry-run") && i < json_array_size(names); i++)
        ok = file_references_remove(&suite, json_string_value(json_array_get(names, i)),
                                    call->error);
    suite_free(&suite);
    const Outcome outcome = ok ? report(call, "removed", json_incref(names)) : OUTCOME_FAILED;
    json_decref(names);
    return outcome;
}
