/* What a database fills in, so that a store can be kept in it. Only api/store includes this.
 *
 * Statements are written once, in SQL that SQLite and PostgreSQL share. A database brings its
 * schema, its connections, and the meaning of its errors. */
#pragma once

#include "api/store/store.h"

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

/* The database's own: one transaction's way to it. */
typedef struct Connection Connection;

/* A database's own struct starts with this. */
struct Store {
    /* NULL on failure. Transactions act as if they took turns. */
    Connection *(*begin)(Store *store, bool writes, Error *error);
    bool (*run)(Connection *connection, Statement statement, RowSink sink, Error *error);
    /* Gives the connection up, whatever happens. Only committing can fail. */
    bool (*end)(Connection *connection, bool commits, Error *error);
    void (*close)(Store *store);
};
