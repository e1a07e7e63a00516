#include "clients/cli/reports/reports.h"

#include "engine/input/words.h"

/* Each of the characters becomes a numeric reference, which all three formats understand. */
static void append_escaped(Buffer *out, const char *text, const char *special) {
    for (; text && *text; text++) {
        /* XML cannot hold control characters, nor U+FFFE and U+FFFF, even as references. */
        bool is_banned =
            strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0;
        if ((unsigned char)*text < ' ' || is_banned)
            buffer_append(out, "?", 1);
        else if (strchr(special, *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_append(out, text, 1);
        text += is_banned ? 2 : 0;
    }
}

void append_markup(Buffer *out, const char *before, const char *text, const char *after) {
    buffer_printf(out, "%s", before);
    append_escaped(out, text, "<>&\"'");
    buffer_printf(out, "%s", after);
}

void append_markdown(Buffer *out, const char *before, const char *text, const char *after) {
    buffer_printf(out, "%s", before);
    append_escaped(out, text, "<>&|\\`*_[]~#@$");
    buffer_printf(out, "%s", after);
}

void append_sentence(const Checking *c, void (*write)(const Checking *, Buffer *),
                     __typeof__(append_markup) *escape, Buffer *out) {
    Buffer text = {0};
    write(c, &text);
    out->failed |= text.failed;
    escape(out, "", (const char *)text.data, "");
    buffer_free(&text);
}

const char *title_of(const Checking *c) {
    return c->suite.name ? c->suite.name : c->run ? json_text(c->run, "project") : "refshot";
}

bool has_failed(const json_t *result) {
    return !has_word("passed updated approved", json_text(result, "status"));
}

size_t count_of(const Checking *c, const char *status) {
    size_t count = 0;
    FOR_EACH_RESULT (result, c)
        count += has_status(result, status);
    return count;
}

bool can_approve(const Checking *c) {
    FOR_EACH_RESULT (result, c)
        if ((has_status(result, "changed") || has_status(result, "new")) &&
            json_is_true(json_object_get(result, "reviewable")))
            return true;
    return false;
}

enum { LEAST_IN_A_GROUP = 3, NAMES_IN_A_LINE = 3 };

/* The edits have their amounts, so they are told if all have the same. */
static json_t *group_of(json_t *results) {
    const json_t *first = json_array_get(results, 0), *edits = json_object_get(first, "edits");
    const size_t count = json_array_size(results);
    bool are_alike = json_array_size(edits) == 1;
    for (size_t i = 0; i < count; i++)
        are_alike &= json_equal(edits, json_object_get(json_array_get(results, i), "edits"));
    const char *cause = are_alike && !json_object_get(first, "conflict")
                            ? json_string_value(json_array_get(edits, 0))
                            : json_text(first, "cause");
    Buffer line = {0};
    buffer_printf(&line, "%zu shots: %s (", count, cause ? cause : "");
    for (size_t i = 0; i < NAMES_IN_A_LINE; i++)
        buffer_printf(&line, "%s%s", i ? ", " : "", json_text(json_array_get(results, i), "name"));
    buffer_printf(&line, count > NAMES_IN_A_LINE ? " and %zu more)" : ")", count - NAMES_IN_A_LINE);
    json_t *group = json_pack("{sOss*ss*}", "results", results, "cause", cause, "line",
                              (const char *)line.data);
    buffer_free(&line);
    return group;
}

static json_t *key_of(const json_t *result) {
    return json_text(result, "cause")
               ? json_sprintf("%s %s", json_text(result, "status"), json_text(result, "cause"))
               : NULL;
}

json_t *groups_of(const Checking *c, bool with_updated) {
    json_t *by_cause = json_object(), *groups = json_array();
    for (int is_gathered = 0; is_gathered < 2; is_gathered++) {
        FOR_EACH_RESULT (result, c) {
            if (!has_failed(result) && !(with_updated && has_status(result, "updated")))
                continue;
            json_t *key = key_of(result),
                   *alike = json_object_get(by_cause, json_string_value(key));
            if (!is_gathered && alike)
                json_array_append(alike, result);
            else if (!is_gathered && key)
                json_object_set_new(by_cause, json_string_value(key), json_pack("[O]", result));
            else if (is_gathered && json_array_size(alike) < LEAST_IN_A_GROUP)
                json_array_append_new(groups, json_pack("{s[O]}", "results", result));
            else if (is_gathered && json_array_get(alike, 0) == result)
                json_array_append_new(groups, group_of(alike));
            json_decref(key);
        }
    }
    json_decref(by_cause);
    return groups;
}

void append_tally(const Checking *c, Buffer *out) {
    static const char *const statuses[] = {"passed",  "changed",  "new",     "error",
                                           "updated", "approved", "rejected"};
    const size_t lacking = json_array_size(c->absent);
    if (c->absent)
        buffer_printf(out, "incomplete, %s",
                      lacking > 1 ? "without shards "
                      : lacking   ? "without shard "
                                  : "as a check has not finished");
    for (size_t i = 0; i < lacking; i++)
        buffer_printf(out, "%s%lld", i ? ", " : "",
                      json_integer_value(json_array_get(c->absent, i)));
    buffer_printf(out, "%s", c->absent ? ": " : "");
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (i == 0 || count_of(c, statuses[i]))
            buffer_printf(out, "%s%zu %s", i ? ", " : "", count_of(c, statuses[i]), statuses[i]);
    if (json_array_size(c->orphans))
        buffer_printf(out, ", %zu orphaned", json_array_size(c->orphans));
}

void append_standing(const Checking *c, Buffer *out) {
    const json_t *baseline = json_object_get(c->run, "baseline");
    const char *branch = json_text(c->run, "branch"), *commit = json_text(c->run, "commit"),
               *since = json_text(baseline, "commit");
    const bool is_trunk = strcmp(branch, "main") == 0;
    buffer_printf(out, "On %s%s%.10s, against ", branch, commit ? " at " : "",
                  commit ? commit : "");
    if (json_is_true(json_object_get(baseline, "known")) && since)
        buffer_printf(out, "main's references as of %.10s", since);
    else
        buffer_printf(out, "main's %s references",
                      json_is_true(json_object_get(baseline, "known")) ? "first" : "newest");
    buffer_printf(out, "%s", is_trunk ? "" : ", and what is approved for this branch");
}
