/* How a check ends: what is printed, and its exit code. */
#include "clients/cli/reports/reports.h"
#include "clients/cli/terminal.h"
#include "engine/input/words.h"

void append_shell_word(Buffer *out, const char *text) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.:/,=@+-";
    const bool is_plain = *text && !text[strspn(text, plain)];
    buffer_printf(out, is_plain ? " " : " '");
    for (; *text; text++)
        buffer_printf(out, *text == '\'' ? "'\\'%c" : "%c", *text);
    buffer_printf(out, "%s", is_plain ? "" : "'");
}

void append_flags(Buffer *out, const Invocation *call, const char *names) {
    for (char name[32]; next_word(&names, name, sizeof name);) {
        const json_t *values = json_object_get(call->flags, name);
        for (size_t i = 0; i < json_array_size(values); i++) {
            buffer_printf(out, " --%s", name);
            append_shell_word(out, json_string_value(json_array_get(values, i)));
        }
    }
}

static Ink ink_of(const char *status) {
    return has_word("passed updated approved", status) ? INK_GREEN
           : strcmp(status, "new") == 0                ? INK_YELLOW
                                                       : INK_RED;
}

void print_result(const json_t *result) {
    const json_t *approval = json_object_get(result, "approval");
    const bool is_plain = has_status(result, "passed") && !json_whole(result, "different");
    terminal_line(ink_of(json_text(result, "status")), json_text(result, "status"), "%s%s%s%s%s%s",
                  json_text(result, "name"), is_plain ? "" : ": ",
                  is_plain ? "" : json_text(result, "summary"), approval ? ", as approved on " : "",
                  approval ? json_text(approval, "branch") : "",
                  json_is_true(json_object_get(approval, "landed")) ? "; it is now the reference"
                                                                    : "");
}

static void print_group(const json_t *group) {
    const json_t *first = json_array_get(json_object_get(group, "results"), 0);
    if (json_text(group, "line"))
        terminal_line(ink_of(json_text(first, "status")), json_text(first, "status"), "%s",
                      json_text(group, "line"));
    else
        print_result(first);
}

static void print_text(const char *before, Buffer *text) {
    terminal_line(INK_PLAIN, NULL, "%s%s", before,
                  text->size && !text->failed ? (const char *)text->data : "");
    buffer_free(text);
}

static void print_summary(const Checking *c) {
    json_t *groups = groups_of(c, true);
    for (size_t i = 0; i < json_array_size(groups); i++)
        print_group(json_array_get(groups, i));
    json_decref(groups);
    for (size_t i = 0; i < json_array_size(c->orphans); i++)
        terminal_line(INK_YELLOW, "orphaned", "%s: no shot has this name",
                      json_string_value(json_array_get(c->orphans, i)));
    Buffer text = {0};
    if (c->run) {
        append_standing(c, &text);
        print_text("", &text);
    }
    append_tally(c, &text);
    if (c->run)
        buffer_printf(&text, " in run %lld", json_whole(c->run, "id"));
    print_text("", &text);
    if (c->run && can_approve(c) && server_address(c->server)) {
        buffer_printf(&text, "%s/#/runs/%lld", server_address(c->server), json_whole(c->run, "id"));
        print_text("To review them: ", &text);
    }
    if (has_own_page(c))
        buffer_printf(&text, "See %s/report.html.%s", c->suite.output.text,
                      can_approve(c) ? " " : "");
    if (can_approve(c)) {
        buffer_printf(&text, "To accept them: ");
        c->references->advise(c, false, &text);
    }
    if (text.size)
        print_text("", &text);
    if (json_array_size(c->orphans)) {
        c->references->advise(c, true, &text);
        print_text("To remove the orphans: ", &text);
    }
}

static bool has_unreviewed(const Checking *c) {
    return count_of(c, "changed") || count_of(c, "new") || count_of(c, "rejected") ||
           (json_text(c->run, "status") &&
            !has_word("passed approved", json_text(c->run, "status")));
}

Outcome checking_end(Checking *c, bool ok) {
    ok = ok && write_reports(c);
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        terminal_warn(json_string_value(json_array_get(c->warnings, i)));
    if (ok && flag(c->call, "json"))
        terminal_json(report_json(c));
    else if (ok)
        print_summary(c);
    if (ok)
        c->call->error->text[0] = 0;
    const Outcome outcome = !ok || count_of(c, "error")      ? OUTCOME_FAILED
                            : c->absent || has_unreviewed(c) ? OUTCOME_DIFFERENT
                                                             : OUTCOME_SAME;
    server_close(c->server);
    json_t *const held[] = {c->results, c->orphans, c->warnings, c->absent, c->run};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        json_decref(held[i]);
    suite_free(&c->suite);
    return outcome;
}
