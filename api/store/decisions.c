#include "api/store/decisions.h"

#include "api/store/query.h"

const char *const decided_names[] = {"approve", "reject", "undo"};

static const Column decision_columns[] = {
    {"id", offsetof(Decision, id), COLUMN_KEY},
    {"project", offsetof(Decision, place.project), COLUMN_TEXT},
    {"branch", offsetof(Decision, place.branch), COLUMN_TEXT},
    {"name", offsetof(Decision, place.name), COLUMN_TEXT},
    {"action", offsetof(Decision, action), WORDS(decided_names)},
    {"run", offsetof(Decision, run), COLUMN_ID},
    {"made", offsetof(Decision, made), COLUMN_TEXT},
    {"commit", offsetof(Decision, commit), COLUMN_TEXT},
    {"who", offsetof(Decision, who), COLUMN_TEXT},
    {"comment", offsetof(Decision, comment), COLUMN_TEXT},
};
static const Record decision_record = RECORD("decisions", Decision, decision_columns, NULL);

int64_t store_add_decision(Transaction *t, Decision decision) {
    decision.made = query_now(t);
    return query_insert(t, &decision_record, &decision);
}

static Decisions list_decisions(Transaction *t, Statement from) {
    Decisions list;
    list.items = query_list(t, &decision_record, from, &list.count);
    return list;
}

const Decision *store_find_last_decision(Transaction *t, Place place) {
    return query_find(t, &decision_record,
                      SQL("FROM decisions " AT_PLACE "ORDER BY id DESC LIMIT 1", PLACE(place)));
}

Decisions store_list_last_decisions(Transaction *t, const char *project, const char *branch) {
    return list_decisions(t, SQL("FROM decisions WHERE id IN (SELECT max(id) FROM decisions"
                                 " WHERE project = $1 AND branch = $2 GROUP BY name) ORDER BY name",
                                 sql_text(project), sql_text(branch)));
}

Decisions store_list_decisions(Transaction *t, Place place, int64_t limit) {
    return list_decisions(t, SQL("FROM decisions WHERE project = $1 AND name = $3"
                                 " AND branch = coalesce($2, branch) ORDER BY id DESC LIMIT $4",
                                 PLACE(place), sql_whole(limit)));
}
