/* approve, reject, undo, promote and prune. */
#include "clients/cli/file_references.h"
#include "clients/cli/server.h"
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

/* Takes the body. NULL on failure. */
static json_t *post_to_store(const Invocation *call, const char *path, json_t *body) {
    Server *server = server_open(call, true);
    json_object_set_new(body, "dry_run", json_boolean(flag(call, "dry-run")));
    json_t *reply =
        server ? server_call(server, "POST", path, json_incref(body), call->error) : NULL;
    json_decref(body);
    server_close(server);
    return reply;
}

/* Any words are the names of the shots to act on. */
static Outcome act_on_names(const Invocation *call, const char *path, json_t *body,
                            const char *done) {
    json_t *names = call->word_count ? json_array() : NULL;
    for (size_t i = 0; i < call->word_count; i++)
        json_array_append_new(names, json_lossy_string(call->words[i]));
    if (names)
        json_object_set_new(body, "names", names);
    json_t *reply = post_to_store(call, path, body);
    Outcome outcome =
        reply ? report(call, done, json_incref(json_object_get(reply, "names"))) : OUTCOME_FAILED;
    json_decref(reply);
    return outcome;
}

static Outcome review_run(const Invocation *call, const char *action, const char *done) {
    int run = 0;
    if (!flag_whole(call, "run", 1, INT32_MAX, &run) ||
        (!run && !FAIL(call->error, ERROR_INVALID, "say which run: --run ID")))
        return OUTCOME_FAILED;
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/%d/%s", run, action);
    return act_on_names(call, path, json_pack("{sb}", "orphans", flag(call, "orphans") != NULL),
                        done);
}

Outcome command_reject(const Invocation *call) {
    return review_run(call, "reject", "rejected");
}

Outcome command_undo(const Invocation *call) {
    return review_run(call, "undo", "undone");
}

Outcome command_promote(const Invocation *call) {
    return act_on_names(call, "/v1/promote",
                        json_pack("{ss*ss*sb}", "project", flag(call, "project"), "branch",
                                  flag(call, "branch"), "force", flag(call, "force") != NULL),
                        "promoted");
}

/* Does `act` to each of the names, which it takes. */
static Outcome act_on_files(const Invocation *call, const Suite *suite, json_t *names,
                            bool (*act)(const Suite *, const char *, Error *), const char *done) {
    for (size_t i = 0; !flag(call, "dry-run") && i < json_array_size(names); i++) {
        if (!act(suite, json_string_value(json_array_get(names, i)), call->error)) {
            json_decref(names);
            return OUTCOME_FAILED;
        }
    }
    return report(call, done, names);
}

Outcome command_approve(const Invocation *call) {
    if (flag(call, "run") && !flag(call, "filter"))
        return review_run(call, "approve", flag(call, "orphans") ? "removed" : "approved");
    if (call->word_count != 1 || flag(call, "run") || flag(call, "orphans"))
        return outcome_of(FAIL(
            call->error, ERROR_INVALID,
            "usage: refshot approve SUITE [--filter TEXT], or --run ID [--orphans] [NAME...]"));
    Suite suite;
    json_t *chosen = suite_load(&suite, call) ? suite_select(&suite, call) : NULL,
           *names = chosen ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(chosen); i++)
        if (file_references_has_candidate(&suite, json_string_value(json_array_get(chosen, i))))
            json_array_append(names, json_array_get(chosen, i));
    Outcome outcome = names ? act_on_files(call, &suite, names, file_references_approve, "approved")
                            : OUTCOME_FAILED;
    json_decref(chosen);
    suite_free(&suite);
    return outcome;
}

static Outcome prune_runs(const Invocation *call) {
    int keep = 0;
    json_t *reply =
        flag_whole(call, "keep", 0, INT32_MAX, &keep)
            ? post_to_store(call, "/v1/prune",
                            json_pack("{siss*}", "keep", keep, "project", flag(call, "project")))
            : NULL;
    if (reply && flag(call, "json"))
        terminal_json(json_incref(reply));
    else if (reply)
        terminal_line(INK_PLAIN, NULL, "%s %lld runs and %lld images",
                      flag(call, "dry-run") ? "would delete" : "deleted", json_whole(reply, "runs"),
                      json_whole(reply, "images"));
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
    Outcome outcome = OUTCOME_FAILED;
    if (suite_load(&suite, call)) {
        json_t *names = json_array();
        file_references_find_orphans(&suite, names);
        outcome = act_on_files(call, &suite, names, file_references_remove, "removed");
    }
    suite_free(&suite);
    return outcome;
}
