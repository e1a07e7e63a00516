#include "api/store/sqlite/sqlite.h"

#include "engine/input/disk.h"
#include "render/support/embed.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

EMBED(schema, "api/store/sqlite/schema.sql")

/* The one connection is the store too. */
struct Connection {
    Store store;
    sqlite3 *db;
    /* Transactions take turns in order, so that a run of them cannot starve the rest. */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    uint64_t tickets, serving;
};

/* Every status of SQLite's becomes an error here. */
static bool check(Connection *c, int status, Error *error) {
    if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW)
        return true;
    if (status == SQLITE_FULL || status == SQLITE_IOERR)
        return FAIL(error, ERROR_DISK_FULL,
                    "the store's disk is full or failing, and nothing was changed: %s",
                    sqlite3_errmsg(c->db));
    return FAIL(error, ERROR_UNAVAILABLE, "the store: %s", sqlite3_errmsg(c->db));
}

static bool execute(Connection *c, const char *statements, Error *error) {
    return check(c, sqlite3_exec(c->db, statements, NULL, NULL, NULL), error);
}

static bool end(Connection *c, bool commits, Error *error) {
    const bool ok = !commits || execute(c, "COMMIT", error);
    if (!sqlite3_get_autocommit(c->db))
        sqlite3_exec(c->db, "ROLLBACK", NULL, NULL, NULL);
    pthread_mutex_lock(&c->lock);
    c->serving++;
    pthread_cond_broadcast(&c->turn_ended);
    pthread_mutex_unlock(&c->lock);
    return ok;
}

static Connection *begin(Store *store, bool writes, Error *error) {
    Connection *c = (Connection *)store;
    pthread_mutex_lock(&c->lock);
    for (uint64_t ticket = c->tickets++; c->serving != ticket;)
        pthread_cond_wait(&c->turn_ended, &c->lock);
    pthread_mutex_unlock(&c->lock);
    if (execute(c, writes ? "BEGIN IMMEDIATE" : "BEGIN", error))
        return c;
    end(c, false, error);
    return NULL;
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

static bool run(Connection *c, Statement statement, RowSink sink, Error *error) {
    sqlite3_stmt *prepared = NULL;
    bool ok = check(c, sqlite3_prepare_v2(c->db, statement.text, -1, &prepared, NULL), error) &&
              check(c, bind_arguments(prepared, statement), error);
    for (int status;
         ok && (ok = check(c, status = sqlite3_step(prepared), error)) && status == SQLITE_ROW;)
        ok = !sink.take || hand_over_row(prepared, sink) || error_no_memory(error);
    sqlite3_finalize(prepared);
    return ok;
}

static void close_store(Store *store) {
    sqlite3_close(((Connection *)store)->db);
    free(store);
}

/* What follows that version's step in the schema; NULL if it has no such step. */
static const char *steps_after(size_t version) {
    char last_line[64];
    const int length = snprintf(last_line, sizeof last_line, "PRAGMA user_version = %zu;", version);
    const char *all = (const char *)schema().data, *found = strstr(all, last_line);
    return version == 0 ? all : found ? found + length : NULL;
}

static bool take_version(void *version, const Value *row) {
    *(size_t *)version = (size_t)row->whole;
    return true;
}

static bool migrate(Connection *c, Error *error) {
    size_t version = 0, latest = 0;
    while (steps_after(latest + 1))
        latest++;
    if (!begin(&c->store, true, error))
        return false;
    bool ok = run(c, (Statement){"PRAGMA user_version"}, (RowSink){take_version, &version}, error);
    if (ok && version > latest)
        ok = FAIL(error, ERROR_INVALID,
                  "the store is version %zu, from a newer refshot; this one reads up to %zu",
                  version, latest);
    ok = ok && execute(c, steps_after(version), error);
    return end(c, ok, error) && ok;
}

static bool connect_to(Connection *c, const char *path, Error *error) {
    return check(c, sqlite3_open(path, &c->db), error) &&
           execute(c,
                   "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL;"
                   "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                   "PRAGMA journal_size_limit = 16000000; PRAGMA temp_store = MEMORY;",
                   error);
}

Store *sqlite_open(const char *folder, Error *error) {
    Connection *c = malloc(sizeof *c);
    char *path;
    if (!c || asprintf(&path, "%s/refshot.db", folder) < 0) {
        free(c);
        error_no_memory(error);
        return NULL;
    }
    *c = (Connection){
        {begin, run, end, close_store}, NULL, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    bool ok = disk_make_folders_for(path, error) && connect_to(c, path, error) && migrate(c, error);
    free(path);
    if (ok)
        return &c->store;
    error_prefix(error, "%s", folder);
    close_store(&c->store);
    return NULL;
}

bool sqlite_back_up(const char *folder, const char *to, Error *error) {
    char from[PATH_MAX], file[PATH_MAX], partial[PATH_MAX];
    snprintf(from, sizeof from, "%s/refshot.db", folder);
    snprintf(file, sizeof file, "%s/refshot.db", to);
    snprintf(partial, sizeof partial, "%s/refshot.db.partial", to);
    if (access(from, R_OK) != 0)
        return FAIL(error, ERROR_INVALID, "%s: %s; --data names the store's folder", from,
                    strerror(errno));
    if (access(file, F_OK) == 0)
        return FAIL(error, ERROR_INVALID, "%s is already there; back up to a new folder", file);
    if (!disk_make_folders_for(file, error))
        return false;
    unlink(partial);
    Connection c = {0};
    const Statement vacuum = {"VACUUM INTO $1", &(Value){VALUE_TEXT, .text = partial}, 1};
    bool ok = check(&c, sqlite3_open(from, &c.db), error) &&
              execute(&c, "PRAGMA busy_timeout = 10000", error) &&
              run(&c, vacuum, (RowSink){0}, error);
    sqlite3_close(c.db);
    int copy = ok ? open(partial, O_RDONLY | O_CLOEXEC) : -1;
    if (ok && (fsync(copy) != 0 || rename(partial, file) != 0))
        ok = FAIL(error, ERROR_DISK_FULL, "%s: %s", file, strerror(errno));
    close(copy);
    unlink(partial);
    return ok;
}
