#include "api/check/verdict.h"

#include <stdlib.h>

enum { MOST_CAUSES = 200, CLAUSES = 4, NAMES_IN_A_CLAUSE = 2 };

json_t *verdict_plain(const char *status, const char *summary) {
    return json_pack("{ssso}", "status", status, "summary", json_lossy_string(summary));
}

static void append_count(Buffer *out, int64_t count) {
    int64_t unit = 1;
    while (unit * 1000 <= count)
        unit *= 1000;
    buffer_printf(out, "%d", (int)(count / unit));
    while ((unit /= 1000) > 0)
        buffer_printf(out, ",%03d", (int)(count / unit % 1000));
}

static const char *name_of(const Cause *cause) {
    return cause->name ? cause->name : "background";
}

/* Everything of one kind: "crate, barrel and 3 more moved (1,190)", "fog changed on wall (12)". */
static void append_clause(Buffer *out, const Causes *causes, CauseKind kind, bool with_count) {
    int64_t pixels = 0;
    size_t count = 0, named = 0;
    for (size_t i = 0; i < causes->count; i++) {
        count += causes->items[i].kind == kind;
        pixels += causes->items[i].kind == kind ? causes->items[i].pixels : 0;
    }
    bool is_noun = kind == CAUSE_FOG || kind == CAUSE_SHADING || kind == CAUSE_DIFFERS;
    if (is_noun)
        buffer_printf(out, kind == CAUSE_DIFFERS ? "it %s on " : "%s changed on ",
                      cause_names[kind]);
    for (size_t i = 0; i < causes->count && named < NAMES_IN_A_CLAUSE; i++) {
        if (causes->items[i].kind != kind)
            continue;
        named++;
        buffer_printf(out, "%s%s",
                      named == 1       ? ""
                      : named == count ? " and "
                                       : ", ",
                      name_of(&causes->items[i]));
    }
    if (count > named)
        buffer_printf(out, " and %zu more", count - named);
    if (!is_noun)
        buffer_printf(out, " %s", cause_names[kind]);
    if (with_count && kind < CAUSE_UNCOVERED) {
        buffer_printf(out, " (");
        append_count(out, pixels);
        buffer_printf(out, ")");
    }
}

static void append_causes(Buffer *out, const Causes *causes) {
    bool told[CAUSE_KIND_COUNT] = {0};
    for (size_t i = 0, clauses = 0; i < causes->count && clauses < CLAUSES; i++) {
        CauseKind kind = causes->items[i].kind;
        if (told[kind] || kind == CAUSE_COVERED)
            continue;
        told[kind] = true;
        buffer_printf(out, "%s", clauses++ ? ", " : "; ");
        append_clause(out, causes, kind, true);
    }
}

/* The first few, by their `text` or their `cause`. */
static void append_edits(Buffer *out, const json_t *edits, const char *key) {
    const size_t count = json_array_size(edits), told = count > CLAUSES ? CLAUSES - 1 : count;
    for (size_t i = 0; i < told; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", json_text(json_array_get(edits, i), key));
    if (told < count)
        buffer_printf(out, " and %zu more edits", count - told);
}

/* Failures that have one cause have the same words here. */
static void add_cause(json_t *verdict, const json_t *edits, const Causes *causes) {
    Buffer cause = {0};
    json_t *texts = json_array();
    append_edits(&cause, edits, "cause");
    for (size_t i = 0; i < json_array_size(edits); i++)
        json_array_append(texts, json_object_get(json_array_get(edits, i), "text"));
    if (!cause.size && causes->count)
        append_clause(&cause, causes, causes->items->kind, false);
    json_object_update_new(verdict,
                           json_pack("{ss*so}", "cause", (const char *)cause.data, "edits", texts));
    buffer_free(&cause);
}

void verdict_add_conflict(json_t *verdict, json_t *branches) {
    json_t *cause = json_sprintf("conflict: %s and %s have both changed it",
                                 json_string_value(json_array_get(branches, 0)),
                                 json_string_value(json_array_get(branches, 1)));
    json_object_update_new(verdict, json_pack("{sosOso}", "summary",
                                              json_sprintf("%s; %s", json_text(verdict, "summary"),
                                                           cause ? json_string_value(cause) : ""),
                                              "conflict", branches, "cause", cause));
}

static json_t *causes_json(const Causes *causes) {
    json_t *list = json_array();
    for (const Cause *c = causes->items;
         c && c < causes->items + causes->count && c < causes->items + MOST_CAUSES; c++)
        json_array_append_new(list, json_pack("{ss?sssIso}", "object", c->name, "change",
                                              cause_names[c->kind], "pixels", (json_int_t)c->pixels,
                                              "box", json_rect(c->box)));
    return list;
}

static bool members_differ(const json_t *a, const json_t *b, const char *key) {
    json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
    return (first || second) && !json_equal(first, second);
}

/* Which of map, request, revision and importer. What the request calls the map is no part of it. */
static json_t *differences(const json_t *before, const json_t *after) {
    json_t *list = json_array();
    if (!before || !after)
        return list;
    json_t *requests[2] = {json_copy(json_object_get(before, "request")),
                           json_copy(json_object_get(after, "request"))};
    for (int i = 0; i < 2; i++) {
        json_object_del(requests[i], "map");
        /* Revision 1 kept these in the order given. */
        json_object_set_new(requests[i], "hide",
                            json_sorted(json_incref(json_object_get(requests[i], "hide"))));
    }
    if (members_differ(before, after, "map"))
        json_array_append_new(list, json_string("map"));
    if (!json_equal(requests[0], requests[1]))
        json_array_append_new(list, json_string("request"));
    if (members_differ(before, after, "revision"))
        json_array_append_new(list, json_string("revision"));
    if (json_text(before, "importer") && json_text(after, "importer") &&
        members_differ(before, after, "importer"))
        json_array_append_new(list, json_string("importer"));
    json_decref(requests[0]);
    json_decref(requests[1]);
    return list;
}

static void append_differences(Buffer *out, const json_t *list, const json_t *before,
                               const json_t *after) {
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++) {
        const char *what = json_string_value(json_array_get(list, i));
        buffer_printf(out, "%sthe %s%s",
                      i == 0           ? "; "
                      : i + 1 == count ? " and "
                                       : ", ",
                      strcmp(what, "revision") == 0 ? "renderer's " : "", what);
        if (strcmp(what, "importer") == 0)
            buffer_printf(out, " (%.60s, now %s)", json_text(before, what), json_text(after, what));
    }
    if (count)
        buffer_printf(out, " differ%s", count == 1 ? "s" : "");
}

static void append_sizes(Buffer *out, const Findings *f) {
    const Image *was = f->expected->color, *is = f->actual->color;
    buffer_printf(out, "%d x %d, but the reference is %d x %d%s; ", is->width, is->height,
                  was->width, was->height,
                  f->is_screenshot && size_multiple(was, is)
                      ? " (\"scale\": \"auto\" takes a whole multiple)"
                      : "");
}

/* NULL if there is none. */
static json_t *breaches_json(const Findings *f, Buffer *text) {
    json_t *all = NULL;
    for (Guard guard = 0; guard < GUARD_COUNT; guard++) {
        const Breach *b = &f->breaches[guard];
        if (!b->is_lacking && !b->pixels)
            continue;
        if (b->is_lacking) {
            buffer_printf(text, "; the reference has no %s to guard: record it again with --update",
                          guard_names[guard]);
        } else {
            buffer_printf(text, "; %s differs by up to %lld in ", guard_names[guard],
                          (long long)b->most);
            append_count(text, b->pixels);
        }
        json_object_set_new(all = all ? all : json_object(), guard_names[guard],
                            b->is_lacking ? json_null()
                                          : json_pack("{sIsI}", "pixels", (json_int_t)b->pixels,
                                                      "most", (json_int_t)b->most));
    }
    return all;
}

json_t *verdict_of(const Findings *f) {
    const Comparison *c = &f->comparison;
    const Snapshot *expected = f->expected, *actual = f->actual;
    const Image *was = expected->color, *is = actual->color;
    const bool is_explained =
        !f->passes && !c->sizes_differ && expected->tags && (actual->tags || f->is_screenshot);
    Causes causes = {0};
    Buffer text = {.failed =
                       is_explained && !causes_find(&causes, c, &expected->evidence,
                                                    f->is_screenshot ? NULL : &actual->evidence)};
    json_t *differs = differences(expected->about, actual->about),
           *details = json_pack(
               "{sI so* s[ii] s[ii] so so so*}", "different", (json_int_t)c->different, "box",
               c->different ? json_rect(c->box) : NULL, "size", is->width, is->height,
               "reference_size", was->width, was->height, "causes", causes_json(&causes), "differs",
               json_incref(differs), "hidden", c->hidden ? json_integer(c->hidden) : NULL);
    if (c->sizes_differ)
        append_sizes(&text, f);
    append_count(&text, c->different);
    buffer_printf(&text, " pixel%s%s", c->different == 1 ? "" : "s",
                  f->passes && c->different ? ", within the allowance" : "");
    if (is_explained && f->is_screenshot)
        verdict_add_symptoms(f, &text, details);
    if (json_array_size(f->edits))
        buffer_printf(&text, "; ");
    append_edits(&text, f->edits, "text");
    append_causes(&text, &causes);
    if (!f->passes)
        add_cause(details, f->edits, &causes);
    json_t *breaches = breaches_json(f, &text);
    if (breaches)
        json_object_set_new(details, "guarded", breaches);
    if (!f->passes)
        append_differences(&text, differs, expected->about, actual->about);
    json_t *verdict =
        text.failed ? NULL
                    : verdict_plain(f->passes ? "passed" : "changed", (const char *)text.data);
    json_object_update_new(verdict, details);
    json_decref(differs);
    buffer_free(&text);
    free(causes.items);
    return verdict;
}
