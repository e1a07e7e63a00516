#include "api/store/commits.h"

#include "api/store/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const Column commit_columns[] = {
    {"id", offsetof(Commit, id), COLUMN_KEY},
    {"project", offsetof(Commit, project), COLUMN_TEXT},
    {"commit", offsetof(Commit, commit), COLUMN_TEXT},
    {"line", offsetof(Commit, line), COLUMN_WHOLE},
    {"depth", offsetof(Commit, depth), COLUMN_WHOLE},
    {"clock", offsetof(Commit, clock), COLUMN_JSON},
    {"time", offsetof(Commit, time), COLUMN_WHOLE},
};
static const Record commit_record = RECORD("commits", Commit, commit_columns, NULL);

typedef struct {
    char text[24];
} LineKey;

static LineKey key_of(int64_t line) {
    LineKey key;
    snprintf(key.text, sizeof key.text, "%" PRId64, line);
    return key;
}

bool clock_covers(const json_t *clock, const Commit *commit) {
    return json_whole(clock, key_of(commit->line).text) >= commit->depth;
}

static void raise_clock(Transaction *t, json_t *clock, json_t *other) {
    for (void *at = json_object_iter(other); at; at = json_object_iter_next(other, at))
        if (json_whole(clock, json_object_iter_key(at)) <
            json_integer_value(json_object_iter_value(at)))
            transaction_allocated(t, json_object_set(clock, json_object_iter_key(at),
                                                     json_object_iter_value(at)) == 0);
}

const Commit *store_find_commit(Transaction *t, const char *project, const char *commit) {
    return commit ? query_find(t, &commit_record,
                               SQL("FROM commits WHERE project = $1 AND \"commit\" = $2",
                                   sql_text(project), sql_text(commit)))
                  : NULL;
}

const Commit *store_find_tip(Transaction *t, const char *project) {
    return query_find(t, &commit_record,
                      SQL("FROM commits WHERE project = $1 AND \"time\" IS NOT NULL"
                          " ORDER BY \"time\" DESC, id DESC LIMIT 1",
                          sql_text(project)));
}

enum { AT_ONCE = 200 };

/* Of so many ids from `first` on, the deepest on each line. */
static Commits deepest_among(Transaction *t, const char *project, const json_t *ids, size_t first) {
    const size_t count = AT_ONCE;
    Value *values = transaction_alloc(t, count + 1, sizeof *values);
    Commits list = {0};
    if (!values)
        return list;
    Buffer text = {0};
    buffer_printf(&text, "FROM commits WHERE id IN (SELECT max(id) FROM commits"
                         " WHERE project = $1 AND \"commit\" IN (");
    values[0] = sql_text(project);
    for (size_t i = 0; i < count; i++) {
        values[i + 1] = sql_text(json_string_value(json_array_get(ids, first + i)));
        buffer_printf(&text, "%s$%zu", i ? ", " : "", i + 2);
    }
    buffer_printf(&text, ") GROUP BY line)");
    if (transaction_allocated(t, !text.failed))
        list.items =
            query_list(t, &commit_record, (Statement){(const char *)text.data, values, count + 1},
                       &list.count);
    buffer_free(&text);
    return list;
}

const Commit *store_cover_commits(Transaction *t, const char *project, const json_t *ids,
                                  json_t *clock) {
    const Commit *nearest = NULL;
    for (size_t first = 0, total = json_array_size(ids); first < total; first += AT_ONCE) {
        const Commits found = deepest_among(t, project, ids, first);
        for (size_t i = 0; i < found.count; i++) {
            raise_clock(t, clock, found.items[i].clock);
            nearest = !nearest || found.items[i].id > nearest->id ? &found.items[i] : nearest;
        }
    }
    return nearest;
}

/* One whose last commit the clock covers, or else a new one. */
static int64_t line_to_extend(Transaction *t, const char *project, json_t *clock) {
    for (void *at = json_object_iter(clock); at; at = json_object_iter_next(clock, at)) {
        const int64_t line = strtoll(json_object_iter_key(at), NULL, 10);
        if (!query_run(t, SQL("SELECT 1 FROM commits WHERE project = $1 AND line = $2"
                              " AND depth > $3 LIMIT 1",
                              sql_text(project), sql_whole(line),
                              sql_whole(json_integer_value(json_object_iter_value(at))))))
            return line;
    }
    return 1 + query_whole(
                   t, SQL("SELECT max(line) FROM commits WHERE project = $1", sql_text(project)));
}

static void add_commit(Transaction *t, Commit commit) {
    commit.depth = json_whole(commit.clock, key_of(commit.line).text) + 1;
    transaction_allocated(t, json_object_set_new(commit.clock, key_of(commit.line).text,
                                                 json_integer(commit.depth)) == 0);
    query_insert(t, &commit_record, &commit);
}

/* A first parent's clock has only what its own first parents have, which errs towards too little.
 */
void store_add_commits(Transaction *t, const char *project, const json_t *chain, int64_t time,
                       json_t *clock) {
    const Commit *known = NULL;
    size_t count = 0;
    while (
        count < json_array_size(chain) &&
        !(known = store_find_commit(t, project, json_string_value(json_array_get(chain, count)))))
        count++;
    if (known && count == 0) {
        raise_clock(t, clock, known->clock);
        query_run(t, SQL("UPDATE commits SET clock = $2, \"time\" = $3 WHERE id = $1",
                         sql_whole(known->id), sql_json(clock), sql_whole(time)));
        return;
    }
    json_t *running = known ? known->clock : transaction_hold(t, json_object());
    const int64_t line = count > 1 ? line_to_extend(t, project, running) : 0;
    while (--count > 0)
        add_commit(t, (Commit){0, project, json_string_value(json_array_get(chain, count)), line,
                               .clock = running, -1});
    raise_clock(t, clock, running);
    add_commit(t, (Commit){0, project, json_string_value(json_array_get(chain, 0)),
                           line ? line : line_to_extend(t, project, clock), .clock = clock, time});
}

Commits store_list_commits_after(Transaction *t, const Commit *commit) {
    Commits list;
    list.items = query_list(
        t, &commit_record,
        SQL("FROM commits WHERE id IN (SELECT id FROM (SELECT id FROM commits WHERE project = $1"
            " AND \"time\" >= $2 ORDER BY \"time\" DESC, id DESC LIMIT 20) AS newer UNION SELECT "
            "id FROM"
            " (SELECT id FROM commits WHERE project = $1 AND line = $3 AND depth > $4"
            " AND \"time\" IS NOT NULL LIMIT 1) AS deeper)",
            sql_text(commit->project), sql_whole(commit->time), sql_whole(commit->line),
            sql_whole(commit->depth)),
        &list.count);
    return list;
}
