/* The daemon's SQLite database. Any thread may use it; transactions take turns.
 *
 * A transaction is on the disk before it ends. Its first error sticks: later statements do nothing
 * and give no rows, and at the end all of it is rolled back. */
#pragma once

#include "engine/input/json.h"

typedef struct Database Database;

/* Makes the folder and the tables if need be. NULL on failure. */
Database *database_open(const char *folder, Error *error);
void database_close(Database *database);

/* Copies one moment of the store into another folder. A daemon may be using it. */
bool database_back_up(const char *folder, const char *to, Error *error);

typedef struct {
    Database *database;
    Error *error;
    bool failed;
    bool is_dry_run; /* it is rolled back, but counts as done */
    json_t *held;
} Transaction;

Transaction transaction_begin(Database *database, bool writes, Error *error);
bool transaction_end(Transaction *t);

/* Records an error. Always false. */
__attribute__((format(printf, 3, 4))) bool transaction_fail(Transaction *t, ErrorKind kind,
                                                            const char *format, ...);

/* Runs one statement. Each letter of `types` stands for an argument: s a string or NULL, i a
 * json_int_t, b Bytes, j a JSON value or NULL.
 *
 * Gives an array of objects, which lasts until the transaction ends. A column named NAME_json is
 * parsed, and becomes the member NAME. */
json_t *sql(Transaction *t, const char *text, const char *types, ...);

/* The first row, or NULL. */
#define SQL_ROW(...) json_array_get(sql(__VA_ARGS__), 0)

/* Appends the one blob that the statement gives for `key`. False if there is none. */
bool sql_blob(Transaction *t, const char *text, const char *key, Buffer *out);
