#include "api/store/notices.h"

#include "api/store/query.h"

static const Column notice_columns[] = {
    {"id", offsetof(Notice, id), COLUMN_KEY},
    {"lead", offsetof(Notice, lead), COLUMN_WHOLE},
    {"body", offsetof(Notice, body), COLUMN_JSON},
    {"due", offsetof(Notice, due), COLUMN_WHOLE},
    {"tries", offsetof(Notice, tries), COLUMN_WHOLE},
};
static const Record notice_record = RECORD("notices", Notice, notice_columns, NULL);

void store_add_notice(Transaction *t, int64_t lead, json_t *body) {
    query_insert(t, &notice_record, &(Notice){.lead = lead, body});
}

const Notice *store_find_due_notice(Transaction *t, int64_t now) {
    return query_find(t, &notice_record,
                      SQL("FROM notices WHERE due <= $1 AND id IN"
                          " (SELECT min(id) FROM notices GROUP BY lead) ORDER BY id LIMIT 1",
                          sql_whole(now)));
}

void store_put_off_notice(Transaction *t, int64_t id, int64_t due) {
    query_run(t, SQL("UPDATE notices SET due = $2 WHERE id = $1", sql_whole(id), sql_whole(due)));
}

void store_retry_notice(Transaction *t, int64_t id, int64_t due) {
    query_run(t, SQL("UPDATE notices SET due = $2, tries = tries + 1 WHERE id = $1", sql_whole(id),
                     sql_whole(due)));
}

void store_delete_notice(Transaction *t, int64_t id) {
    query_run(t, SQL("DELETE FROM notices WHERE id = $1", sql_whole(id)));
}
