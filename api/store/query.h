/* Statements in a transaction, and rows as structs. Only api/store includes this. */
#pragma once

#include "api/store/database.h"

#define SQL(text, ...)                                                                             \
    (Statement) {                                                                                  \
        text, (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value)               \
    }

static inline Value sql_text(const char *text) {
    return (Value){text ? VALUE_TEXT : VALUE_NULL, .text = text};
}

static inline Value sql_whole(int64_t whole) {
    return (Value){VALUE_WHOLE, .whole = whole};
}

static inline Value sql_bytes(Bytes bytes) {
    return (Value){VALUE_BYTES, .bytes = bytes};
}

static inline Value sql_json(const json_t *json) {
    return (Value){json ? VALUE_JSON : VALUE_NULL, .json = json};
}

/* Returns how many rows it gave. */
size_t query_run(Transaction *t, Statement statement);
/* The one number that it gives; 0 if there is none. */
int64_t query_whole(Transaction *t, Statement statement);
/* Hands each row to the sink. */
bool query_each(Transaction *t, Statement statement, RowSink sink);

/* A member's type, and what stands for NULL in it. */
typedef enum {
    COLUMN_TEXT,  /* const char *; NULL */
    COLUMN_IMAGE, /* likewise, a hash in `images`, which pruning then spares */
    COLUMN_JSON,  /* json_t *; NULL */
    COLUMN_WHOLE, /* int64_t; -1 */
    COLUMN_ID,    /* int64_t; 0 */
    COLUMN_FLAG,  /* bool; false */
    COLUMN_KEY,   /* int64_t, which the database chooses */
    COLUMN_WORD,  /* an enum, kept as one of `words`; the value whose word is NULL */
} ColumnType;

typedef struct {
    const char *name;
    size_t offset;
    ColumnType type;
    const char *const *words;
    size_t word_count;
} Column;

#define WORDS(words) COLUMN_WORD, words, COUNT_OF(words)

/* How a struct is read from a row, and written as one. */
typedef struct Record {
    const char *table; /* NULL if its columns are expressions, and it is only read */
    size_t size;
    const Column *columns;
    size_t column_count;
    const struct Record *first; /* that of its first member, if that is a record too */
} Record;

#define RECORD(table, Type, columns, first)                                                        \
    { table, sizeof(Type), columns, COUNT_OF(columns), first }

/* Each selects the record's columns, and the statement goes on from its FROM. The first gives an
 * array, and the second one record or NULL. */
const void *query_list(Transaction *t, const Record *record, Statement from, size_t *count);
const void *query_find(Transaction *t, const Record *record, Statement from);

/* Does nothing if the table has such a row. Returns its COLUMN_KEY, or 0 if it has none. */
int64_t query_insert(Transaction *t, const Record *record, const void *item);

/* The time in UTC, as the store keeps it: "2026-01-31T12:00:00Z". */
const char *query_now(Transaction *t);
/* In milliseconds since 1970. */
int64_t query_now_ms(void);

#define AT_PLACE "WHERE project = $1 AND branch = $2 AND name = $3 "
#define PLACE(place) sql_text((place).project), sql_text((place).branch), sql_text((place).name)

/* The tables that name images. */
extern const Record result_record, revision_record;
