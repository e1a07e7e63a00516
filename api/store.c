#include "api/store.h"

#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Step n takes a store from version n to n + 1. A released step never changes. */
static const char *const migrations[] = {
    "CREATE TABLE contents (hash TEXT PRIMARY KEY, kind TEXT NOT NULL, bytes BLOB NOT NULL);"
    "CREATE TABLE maps (name TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES contents);"
    "PRAGMA user_version = 1;",
};

struct Store {
    pthread_mutex_t lock; /* there is one connection, and it is held for a whole transaction */
    sqlite3 *db;
};

static bool check(Store *store, int status, Error *error) {
    if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW)
        return true;
    ErrorKind kind =
        status == SQLITE_FULL || status == SQLITE_IOERR ? ERROR_STORAGE : ERROR_UNAVAILABLE;
    return FAIL(error, kind, "the store: %s", sqlite3_errmsg(store->db));
}

static bool execute(Store *store, const char *sql, Error *error) {
    return check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL), error);
}

/* A statement with up to two texts and a blob for ?1, ?2 and ?3, and what to do with each row. */
typedef struct {
    const char *sql, *first, *second;
    Bytes blob;
    void (*take_row)(sqlite3_stmt *row, void *context);
    void *context;
} Query;

/* Returns how many rows it gave, or -1. */
static int run(Store *store, Query query, Error *error) {
    sqlite3_stmt *statement;
    if (!check(store, sqlite3_prepare_v2(store->db, query.sql, -1, &statement, NULL), error))
        return -1;
    sqlite3_bind_text(statement, 1, query.first, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, query.second, -1, SQLITE_STATIC);
    sqlite3_bind_blob64(statement, 3, query.blob.data, query.blob.size, SQLITE_STATIC);
    int rows = 0, status;
    for (; (status = sqlite3_step(statement)) == SQLITE_ROW; rows++)
        if (query.take_row)
            query.take_row(statement, query.context);
    rows = check(store, status, error) ? rows : -1;
    sqlite3_finalize(statement);
    return rows;
}

static int run_locked(Store *store, Query query, Error *error) {
    pthread_mutex_lock(&store->lock);
    int rows = run(store, query, error);
    pthread_mutex_unlock(&store->lock);
    return rows;
}

static bool end_transaction(Store *store, bool ok, Error *error) {
    ok = ok && execute(store, "COMMIT", error);
    if (!ok)
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}

static void take_int(sqlite3_stmt *row, void *out) {
    *(int *)out = sqlite3_column_int(row, 0);
}

static bool migrate(Store *store, Error *error) {
    int version = 0, latest = (int)COUNT_OF(migrations);
    bool ok = execute(store, "BEGIN IMMEDIATE", error) &&
              run(store, (Query){"PRAGMA user_version", .take_row = take_int, &version}, error) > 0;
    if (ok && (version > latest || version < 0))
        ok = FAIL(error, ERROR_INVALID,
                  "the store is version %d, from a newer refshot; this one reads up to %d", version,
                  latest);
    for (; ok && version < latest; version++)
        ok = execute(store, migrations[version], error);
    return end_transaction(store, ok, error);
}

static bool make_folders(char *path, Error *error) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_INVALID, "cannot make the folder: %s", strerror(errno));
    }
    return true;
}

Store *store_open(const char *folder, Error *error) {
    Store *store = malloc(sizeof *store);
    char *path;
    if (!store || asprintf(&path, "%s/refshot.db", folder) < 0) {
        free(store);
        error_no_memory(error);
        return NULL;
    }
    *store = (Store){PTHREAD_MUTEX_INITIALIZER};
    bool ok =
        make_folders(path, error) && check(store, sqlite3_open(path, &store->db), error) &&
        execute(store,
                "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16000000;",
                error) &&
        migrate(store, error);
    free(path);
    if (ok)
        return store;
    error_prefix(error, "%s", folder);
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (store)
        sqlite3_close(store->db);
    free(store);
}

static bool put(Store *store, const char *name, const Hash *hash, const char *kind, Bytes content,
                bool *is_new, Error *error) {
    Query add = {"INSERT OR IGNORE INTO contents VALUES (?1, ?2, ?3)", hash->hex, kind, content};
    if (run(store, add, error) < 0)
        return false;
    *is_new = sqlite3_changes(store->db) > 0;
    if (!name)
        return true;
    int known = run(store, (Query){"SELECT 1 FROM maps WHERE name = ?1", name}, error);
    *is_new = known == 0;
    return known >= 0 &&
           run(store, (Query){"REPLACE INTO maps VALUES (?1, ?2)", name, hash->hex}, error) >= 0;
}

bool store_put(Store *store, const char *name, const Hash *hash, const char *kind, Bytes content,
               bool *is_new, Error *error) {
    pthread_mutex_lock(&store->lock);
    bool ok = execute(store, "BEGIN IMMEDIATE", error) &&
              put(store, name, hash, kind, content, is_new, error);
    ok = end_transaction(store, ok, error);
    pthread_mutex_unlock(&store->lock);
    return ok;
}

static bool run_for_one(Store *store, Query query, Error *error) {
    int rows = run_locked(store, query, error);
    return rows > 0 || (rows == 0 && FAIL(error, ERROR_NOT_FOUND, "no such map"));
}

bool store_delete(Store *store, const char *name, Error *error) {
    return run_for_one(store, (Query){"DELETE FROM maps WHERE name = ?1 RETURNING 1", name}, error);
}

static void take_hash(sqlite3_stmt *row, void *out) {
    Hash *hash = out;
    snprintf(hash->hex, sizeof hash->hex, "%s", sqlite3_column_text(row, 0));
}

bool store_find(Store *store, const char *name, Hash *hash, Error *error) {
    return run_for_one(
        store, (Query){"SELECT hash FROM maps WHERE name = ?1", name, .take_row = take_hash, hash},
        error);
}

static void take_blob(sqlite3_stmt *row, void *out) {
    const void *bytes = sqlite3_column_blob(row, 0);
    buffer_append(out, bytes, (size_t)sqlite3_column_bytes(row, 0));
}

bool store_read(Store *store, const char *hash, Buffer *content, Error *error) {
    Query query = {"SELECT bytes FROM contents WHERE hash = ?1", hash, .take_row = take_blob,
                   content};
    return run_for_one(store, query, error) && (!content->failed || error_no_memory(error));
}

static void take_entry(sqlite3_stmt *row, void *maps) {
    json_array_append_new(maps, json_pack("{ssssssss+}", "name", sqlite3_column_text(row, 0),
                                          "source", "upload", "kind", sqlite3_column_text(row, 1),
                                          "hash", "sha256:", sqlite3_column_text(row, 2)));
}

bool store_list(Store *store, json_t *maps, Error *error) {
    Query query = {"SELECT name, kind, hash FROM maps JOIN contents USING (hash) ORDER BY name",
                   .take_row = take_entry, maps};
    return run_locked(store, query, error) >= 0;
}
