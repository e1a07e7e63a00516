#include "api/store/sqlite/connection.h"

#include <assert.h>
#include <stdlib.h>

bool connection_check(Connection *c, int status, Error *error) {
    if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW)
        return true;
    if (status == SQLITE_NOMEM)
        return error_no_memory(error);
    if (status == SQLITE_FULL || status == SQLITE_IOERR)
        return FAIL(error, ERROR_DISK_FULL,
                    "the store's disk is full or failing, and nothing was changed: %s",
                    sqlite3_errmsg(c->db));
    return FAIL(error, status == SQLITE_BUSY ? ERROR_BUSY : ERROR_UNAVAILABLE, "the store: %s",
                sqlite3_errmsg(c->db));
}

bool connection_execute(Connection *c, const char *statements, Error *error) {
    return connection_check(c, sqlite3_exec(c->db, statements, NULL, NULL, NULL), error);
}

/* Debian's SQLite overwrites what is deleted, for which a full disk has no room. */
bool connection_open(Connection *c, const char *path, Error *error) {
    c->numbers = json_object();
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (connection_check(c, sqlite3_open_v2(path, &c->db, flags, NULL), error) &&
        connection_execute(c,
                           "PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL;"
                           "PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF;"
                           "PRAGMA journal_size_limit = 16000000; PRAGMA temp_store = MEMORY;",
                           error))
        return true;
    connection_close(c);
    return false;
}

void connection_close(Connection *c) {
    for (size_t i = 0; i < c->kept.count; i++)
        sqlite3_finalize(c->kept.items[i]);
    sqlite3_close(c->db);
    json_decref(c->numbers);
    free(c->kept.items);
    *c = (Connection){0};
}

static int bind_value(sqlite3_stmt *prepared, int place, Value value) {
    if (value.kind == VALUE_NULL)
        return SQLITE_OK;
    if (value.kind == VALUE_WHOLE)
        return sqlite3_bind_int64(prepared, place, value.whole);
    if (value.kind == VALUE_TEXT)
        return sqlite3_bind_text(prepared, place, value.text, -1, SQLITE_STATIC);
    if (value.kind == VALUE_BYTES)
        return sqlite3_bind_blob64(prepared, place, value.bytes.data, value.bytes.size,
                                   SQLITE_STATIC);
    char *text = json_dumps(value.json, JSON_COMPACT);
    return text ? sqlite3_bind_text(prepared, place, text, -1, free) : SQLITE_NOMEM;
}

/* To SQLite "$2" is only a name, whose place depends on where it first comes. */
static int bind_arguments(sqlite3_stmt *prepared, Statement statement) {
    int status = SQLITE_OK;
    for (int place = sqlite3_bind_parameter_count(prepared); place && !status; place--) {
        const size_t number = strtoul(sqlite3_bind_parameter_name(prepared, place) + 1, NULL, 10);
        assert(number >= 1 && number <= statement.count);
        status = bind_value(prepared, place, statement.arguments[number - 1]);
    }
    return status;
}

/* False if memory ran out. */
static bool hand_over_row(sqlite3_stmt *prepared, RowSink sink) {
    Value row[MOST_COLUMNS];
    assert(sqlite3_column_count(prepared) <= MOST_COLUMNS);
    for (int i = 0; i < sqlite3_column_count(prepared); i++) {
        const int type = sqlite3_column_type(prepared, i);
        if (type == SQLITE_NULL) {
            row[i] = (Value){VALUE_NULL};
        } else if (type == SQLITE_INTEGER) {
            row[i] = (Value){VALUE_WHOLE, .whole = sqlite3_column_int64(prepared, i)};
        } else if (type == SQLITE_BLOB) {
            row[i] = (Value){VALUE_BYTES, .bytes = {sqlite3_column_blob(prepared, i)}};
            row[i].bytes.size = (size_t)sqlite3_column_bytes(prepared, i);
        } else {
            row[i] = (Value){VALUE_TEXT, .text = (const char *)sqlite3_column_text(prepared, i)};
            if (!row[i].text)
                return false;
        }
    }
    return sink.take(sink.context, row);
}

/* Preparing a statement takes longer than running it. */
bool connection_run(Connection *c, Statement statement, RowSink sink, Error *error) {
    enum { MOST_KEPT = 200 };
    const json_t *number = json_object_get(c->numbers, statement.text);
    sqlite3_stmt *prepared = number ? c->kept.items[json_integer_value(number)] : NULL;
    if (!prepared &&
        !connection_check(c, sqlite3_prepare_v2(c->db, statement.text, -1, &prepared, NULL), error))
        return false;
    const bool is_kept = number || (c->kept.count < MOST_KEPT && ARRAY_PUSH(c->kept, prepared));
    if (is_kept && !number)
        json_object_set_new(c->numbers, statement.text,
                            json_integer((json_int_t)c->kept.count - 1));
    bool ok = connection_check(c, bind_arguments(prepared, statement), error);
    for (int status; ok && (ok = connection_check(c, status = sqlite3_step(prepared), error)) &&
                     status == SQLITE_ROW;)
        ok = !sink.take || hand_over_row(prepared, sink) || error_no_memory(error);
    sqlite3_reset(prepared);
    sqlite3_clear_bindings(prepared);
    if (!is_kept)
        sqlite3_finalize(prepared);
    return ok;
}

int64_t connection_whole(Connection *c, const char *statement) {
    int64_t whole = 0;
    connection_run(c, (Statement){statement}, (RowSink){take_whole, &whole}, &(Error){0});
    return whole;
}
