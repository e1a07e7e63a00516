#include "api/store/uploads.h"

#include <stdio.h>

enum { PART_BYTES = 2 << 20 };

static json_int_t last_part(size_t size) {
    return size ? (json_int_t)((size - 1) / PART_BYTES) : 0;
}

static bool is_whole(Transaction *t, const char *hash) {
    return SQL_ROW(t, "SELECT 1 FROM contents WHERE hash = ?", "s", hash);
}

static void add_part(Transaction *t, const char *hash, Bytes content, json_int_t number) {
    const size_t start = (size_t)number * PART_BYTES, left = content.size - start;
    sql(t, "INSERT OR IGNORE INTO parts VALUES (?, ?, ?)", "sib", hash, number,
        (Bytes){content.data + start, left < PART_BYTES ? left : PART_BYTES});
}

bool contents_prepare(Database *database, const char *hash, Bytes content, Error *error) {
    bool ok = true, is_there = false;
    for (json_int_t number = 0; ok && !is_there && number < last_part(content.size); number++) {
        Transaction t = transaction_begin(database, true, error);
        if (!(is_there = is_whole(&t, hash)))
            add_part(&t, hash, content, number);
        ok = transaction_end(&t);
    }
    return ok;
}

bool contents_complete(Transaction *t, const char *hash, const char *kind, Bytes content) {
    if (is_whole(t, hash))
        return false;
    add_part(t, hash, content, last_part(content.size));
    const json_t *parts =
        SQL_ROW(t, "SELECT count(*) AS count FROM parts WHERE hash = ?", "s", hash);
    if (json_whole(parts, "count") != last_part(content.size) + 1)
        transaction_fail(t, ERROR_UNAVAILABLE,
                         "another upload of the same content failed meanwhile; try again");
    sql(t, "INSERT INTO contents VALUES (?, ?, ?)", "ssi", hash, kind, (json_int_t)content.size);
    return true;
}

void contents_abandon(Database *database, const char *hash) {
    Transaction t = transaction_begin(database, true, &(Error){0});
    sql(&t,
        "DELETE FROM parts WHERE hash = coalesce(?, hash) AND hash NOT IN (SELECT hash FROM "
        "contents)",
        "s", hash);
    transaction_end(&t);
}

bool contents_read(Database *database, const char *hash, Buffer *out, Error *error) {
    bool ok = true;
    for (size_t size = 1, number = 0; ok && out->size < size; number++) {
        char query[96];
        snprintf(query, sizeof query, "SELECT bytes FROM parts WHERE hash = ? AND number = %zu",
                 number);
        Transaction t = transaction_begin(database, false, error);
        size = (size_t)json_whole(
            SQL_ROW(&t, "SELECT size FROM contents WHERE hash = ?", "s", hash), "size");
        if (!size || !sql_blob(&t, query, hash, out))
            transaction_fail(&t, ERROR_NOT_FOUND, "no such content");
        ok = transaction_end(&t);
    }
    return ok;
}
