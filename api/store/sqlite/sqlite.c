#include "api/store/store.h"

#include "engine/input/disk.h"
#include "render/support/embed.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

EMBED(version_1, "api/store/sqlite/schema.sql")

/* Step n takes a store from version n to n + 1. */
static Bytes (*const migrations[])(void) = {version_1};

struct Database {
    sqlite3 *db;
    /* Transactions take turns in order, so that a run of them cannot starve the rest. */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    uint64_t tickets, serving;
};

bool transaction_fail(Transaction *t, ErrorKind kind, const char *format, ...) {
    if (t->failed)
        return false;
    t->failed = true;
    t->error->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->error->text, sizeof t->error->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool check(Transaction *t, int status) {
    if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW)
        return true;
    if (status == SQLITE_FULL || status == SQLITE_IOERR)
        return transaction_fail(t, ERROR_STORAGE,
                                "the store's disk is full or failing, and nothing was changed: %s",
                                sqlite3_errmsg(t->database->db));
    return transaction_fail(t, ERROR_UNAVAILABLE, "the store: %s", sqlite3_errmsg(t->database->db));
}

static void execute(Transaction *t, const char *statements) {
    if (!t->failed)
        check(t, sqlite3_exec(t->database->db, statements, NULL, NULL, NULL));
}

Transaction transaction_begin(Database *database, bool writes, Error *error) {
    Transaction t = {database, error, .held = json_array()};
    pthread_mutex_lock(&database->lock);
    for (uint64_t ticket = database->tickets++; database->serving != ticket;)
        pthread_cond_wait(&database->turn_ended, &database->lock);
    pthread_mutex_unlock(&database->lock);
    execute(&t, writes ? "BEGIN IMMEDIATE" : "BEGIN");
    return t;
}

bool transaction_end(Transaction *t) {
    if (!t->is_dry_run)
        execute(t, "COMMIT");
    if (!sqlite3_get_autocommit(t->database->db))
        sqlite3_exec(t->database->db, "ROLLBACK", NULL, NULL, NULL);
    pthread_mutex_lock(&t->database->lock);
    t->database->serving++;
    pthread_cond_broadcast(&t->database->turn_ended);
    pthread_mutex_unlock(&t->database->lock);
    json_decref(t->held);
    return !t->failed;
}

static sqlite3_stmt *prepare(Transaction *t, const char *text) {
    sqlite3_stmt *statement = NULL;
    if (!t->failed)
        check(t, sqlite3_prepare_v2(t->database->db, text, -1, &statement, NULL));
    return statement;
}

static int bind_json(sqlite3_stmt *statement, int place, const json_t *value) {
    if (!value || json_is_null(value))
        return SQLITE_OK;
    char *text = json_dumps(value, JSON_COMPACT);
    return text ? sqlite3_bind_text(statement, place, text, -1, free) : SQLITE_NOMEM;
}

static int bind_next(sqlite3_stmt *statement, int place, char type, va_list *arguments) {
    if (type == 's')
        return sqlite3_bind_text(statement, place, va_arg(*arguments, const char *), -1,
                                 SQLITE_STATIC);
    if (type == 'i')
        return sqlite3_bind_int64(statement, place, va_arg(*arguments, json_int_t));
    if (type == 'j')
        return bind_json(statement, place, va_arg(*arguments, const json_t *));
    Bytes blob = va_arg(*arguments, Bytes);
    return sqlite3_bind_blob64(statement, place, blob.data, blob.size, SQLITE_STATIC);
}

static json_t *row_of(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int i = 0; row && i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i), *suffix = strstr(name, "_json");
        int type = sqlite3_column_type(statement, i);
        json_t *value = type == SQLITE_NULL      ? json_null()
                        : type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                        : suffix
                            ? json_loads((const char *)sqlite3_column_text(statement, i), 0, NULL)
                            : json_string((const char *)sqlite3_column_text(statement, i));
        if (json_object_setn_new(row, name, suffix ? (size_t)(suffix - name) : strlen(name),
                                 value) != 0) {
            json_decref(row);
            row = NULL;
        }
    }
    return row;
}

json_t *sql(Transaction *t, const char *text, const char *types, ...) {
    sqlite3_stmt *statement = prepare(t, text);
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; !t->failed && types[i]; i++)
        check(t, bind_next(statement, i + 1, types[i], &arguments));
    va_end(arguments);
    json_t *rows = json_array();
    bool has_memory = json_array_append_new(t->held, rows) == 0;
    for (int status; has_memory && !t->failed && check(t, status = sqlite3_step(statement)) &&
                     status == SQLITE_ROW;)
        has_memory = json_array_append_new(rows, row_of(statement)) == 0;
    sqlite3_finalize(statement);
    if (!has_memory)
        transaction_fail(t, ERROR_UNAVAILABLE, "out of memory");
    return t->failed ? NULL : rows;
}

bool sql_blob(Transaction *t, const char *text, const char *key, Buffer *out) {
    sqlite3_stmt *statement = prepare(t, text);
    int status = SQLITE_DONE;
    if (statement && check(t, sqlite3_bind_text(statement, 1, key, -1, SQLITE_STATIC)))
        check(t, status = sqlite3_step(statement));
    if (status == SQLITE_ROW) {
        const void *bytes = sqlite3_column_blob(statement, 0);
        buffer_append(out, bytes, (size_t)sqlite3_column_bytes(statement, 0));
    }
    sqlite3_finalize(statement);
    return out->failed ? transaction_fail(t, ERROR_UNAVAILABLE, "out of memory")
                       : status == SQLITE_ROW;
}

static bool migrate(Database *database, Error *error) {
    Transaction t = transaction_begin(database, true, error);
    size_t version = (size_t)json_whole(SQL_ROW(&t, "PRAGMA user_version", ""), "user_version");
    if (version > COUNT_OF(migrations))
        transaction_fail(&t, ERROR_INVALID,
                         "the store is version %zu, from a newer refshot; this one reads up to %zu",
                         version, COUNT_OF(migrations));
    for (; version < COUNT_OF(migrations); version++)
        execute(&t, (const char *)migrations[version]().data);
    return transaction_end(&t);
}

static bool connect_to(Database *database, const char *path, Error *error) {
    Transaction outside = {database, error};
    check(&outside, sqlite3_open(path, &database->db));
    execute(&outside,
            "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16000000;");
    return !outside.failed;
}

Database *database_open(const char *folder, Error *error) {
    Database *database = malloc(sizeof *database);
    char *path;
    if (!database || asprintf(&path, "%s/refshot.db", folder) < 0) {
        free(database);
        error_no_memory(error);
        return NULL;
    }
    *database = (Database){NULL, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    bool ok = disk_make_folders_for(path, error) && connect_to(database, path, error) &&
              migrate(database, error);
    free(path);
    if (ok)
        return database;
    error_prefix(error, "%s", folder);
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (database)
        sqlite3_close(database->db);
    free(database);
}

bool database_back_up(const char *folder, const char *to, Error *error) {
    char from[PATH_MAX], file[PATH_MAX], partial[PATH_MAX];
    snprintf(from, sizeof from, "%s/refshot.db", folder);
    snprintf(file, sizeof file, "%s/refshot.db", to);
    snprintf(partial, sizeof partial, "%s/refshot.db.partial", to);
    if (access(from, R_OK) != 0)
        return FAIL(error, ERROR_INVALID, "%s: %s; --data names the store's folder", from,
                    strerror(errno));
    if (access(file, F_OK) == 0)
        return FAIL(error, ERROR_INVALID, "%s is already there; back up to a new folder", file);
    Database database = {0};
    Transaction t = {&database, error, !disk_make_folders_for(file, error), .held = json_array()};
    unlink(partial);
    check(&t, sqlite3_open(from, &database.db));
    execute(&t, "PRAGMA busy_timeout = 10000");
    sql(&t, "VACUUM INTO ?", "s", partial);
    sqlite3_close(database.db);
    json_decref(t.held);
    int copy = t.failed ? -1 : open(partial, O_RDONLY | O_CLOEXEC);
    if (!t.failed && (fsync(copy) != 0 || rename(partial, file) != 0))
        transaction_fail(&t, ERROR_STORAGE, "%s: %s", file, strerror(errno));
    close(copy);
    unlink(partial);
    return !t.failed;
}
