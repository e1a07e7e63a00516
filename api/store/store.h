/* The store, and its transactions. Any thread may use a store; a transaction is one thread's.
 *
 * What it holds is reached through the other headers here; rules/ has the rules by which references
 * hold and change. Lists that are "by name" are in the order of strcmp. */
#pragma once

#include "engine/input/json.h"

typedef struct Store Store;

/* Makes the folder and the tables if need be. NULL on failure. */
Store *store_open(const char *folder, Error *error);
/* Accepts NULL. */
void store_close(Store *store);

/* Copies one moment of the store into another folder. A daemon may be using it. */
bool store_back_up(const char *folder, const char *to, Error *error);

/* A dry run writes, and is then rolled back, but counts as done. */
typedef enum { STORE_READ, STORE_WRITE, STORE_DRY_RUN } StoreAccess;

/* It sees one moment of the store, and is on the disk before it ends. Its first error sticks: later
 * calls do nothing and find nothing, and at the end all of it is rolled back.
 *
 * It owns every record that is read through it, with its text and JSON, until it ends. */
typedef struct {
    Store *store;
    struct Connection *connection;
    StoreAccess access;
    Error *error;
    bool failed;
    Arena arena;
    json_t *held;
} Transaction;

Transaction transaction_begin(Store *store, StoreAccess access, Error *error);
bool transaction_end(Transaction *t);

/* Records an error. Always false. */
__attribute__((format(printf, 3, 4))) bool transaction_fail(Transaction *t, ErrorCode code,
                                                            const char *format, ...);
/* Records that memory ran out unless `allocated`, and returns it. */
static inline bool transaction_allocated(Transaction *t, bool allocated) {
    if (!allocated)
        transaction_fail(t, ERROR_NO_MEMORY, "out of memory");
    return allocated;
}

/* Takes the value, and holds it until the end. NULL fails the transaction. */
json_t *transaction_hold(Transaction *t, json_t *value);

/* Room that lasts until the end; NULL on failure. */
void *transaction_alloc(Transaction *t, size_t count, size_t item_size);

/* Either may be NULL. */
static inline bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Records that a transaction owns. */
#define STORE_LIST(Type)                                                                           \
    struct {                                                                                       \
        const Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                        \
        size_t count;                                                                              \
    }
