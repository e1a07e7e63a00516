#include "api/store/receipts.h"

#include "api/store/query.h"

static const Column receipt_columns[] = {
    {"status", offsetof(Receipt, status), COLUMN_WHOLE},
    {"body", offsetof(Receipt, body), COLUMN_JSON},
};
static const Record receipt_record = RECORD("receipts", Receipt, receipt_columns, NULL);

void store_add_receipt(Transaction *t, Receipt r) {
    if (!query_run(t,
                   SQL("INSERT INTO receipts (request, status, body, made) VALUES ($1, $2, $3, $4)"
                       " ON CONFLICT DO NOTHING RETURNING 1",
                       sql_text(r.request), sql_whole(r.status), sql_json(r.body),
                       sql_whole(query_now_ms()))))
        transaction_fail(t, ERROR_COLLIDED, "that request has been answered already");
}

const Receipt *store_find_receipt(Transaction *t, const char *request) {
    return query_find(t, &receipt_record,
                      SQL("FROM receipts WHERE request = $1", sql_text(request)));
}

size_t store_expire_receipts(Transaction *t, int64_t most) {
    enum { KEPT_MS = 3600000 };
    return query_run(t, SQL("DELETE FROM receipts WHERE request IN (SELECT request FROM receipts"
                            " WHERE made < $1 LIMIT $2) RETURNING 1",
                            sql_whole(query_now_ms() - KEPT_MS), sql_whole(most)));
}
