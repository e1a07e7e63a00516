/* What a database fills in, so that a store can be kept in it. Only api/store includes this.
 *
 * Statements are written once, in SQL that SQLite and PostgreSQL share. A database brings its
 * schema, its connections, and the meaning of its errors. */
#pragma once

#include "api/store/store.h"

#include <stdatomic.h>

typedef enum { VALUE_NULL, VALUE_WHOLE, VALUE_TEXT, VALUE_BYTES, VALUE_JSON } ValueKind;

/* An argument or a cell, whose content is borrowed. In a row, JSON comes as text. */
typedef struct {
    ValueKind kind;
    union {
        int64_t whole;
        const char *text;
        Bytes bytes;
        const json_t *json;
    };
} Value;

/* The text calls its arguments $1, $2 and so on. */
typedef struct {
    const char *text;
    const Value *arguments;
    size_t count;
} Statement;

enum { MOST_COLUMNS = 64 };

/* Is handed each row, which lasts until it returns; false if memory ran out. May be zeroed. */
typedef struct {
    bool (*take)(void *context, const Value *row);
    void *context;
} RowSink;

/* What follows the step that ends with `ending`, the version and a semicolon; all of it for version
 * 0; NULL if there is no such step. */
const char *schema_steps_after(Bytes schema, const char *ending, int64_t version);
/* For a sink: keeps the row's first cell in an int64_t; 0 for NULL. */
bool take_whole(void *whole, const Value *row);

/* The database's own: one transaction's way to it. */
typedef struct Connection Connection;

/* A database's own struct starts with this, and fills in the first group. */
struct Store {
    /* As transaction_begin_on. NULL on failure. */
    Connection *(*begin)(Store *store, StoreAccess access, const char *subject, Error *error);
    bool (*run)(Connection *connection, Statement statement, RowSink sink, Error *error);
    /* Gives the connection up, whatever happens. Only committing can fail. */
    bool (*end)(Connection *connection, bool commits, Error *error);
    void (*close)(Store *store);
    void (*shrink)(Store *store); /* may be NULL */
    /* Statements about the table $1: a row for each column's name; the last id that it has given
     * out; and making $2 that. */
    const char *list_columns, *get_last_id, *set_last_id;
    atomic_bool is_away, is_full;

    struct Bucket *bucket; /* may be NULL */
    size_t upload_quota;
    atomic_size_t statements;
    bool is_patient; /* a transaction may take any time */
};
