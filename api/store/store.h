/* The store, and its transactions. Any thread may use a store; a transaction is one thread's.
 *
 * What it holds is reached through the other headers here; rules/ has the rules by which references
 * hold and change. Lists that are "by name" are in the order of strcmp. */
#pragma once

#include "engine/input/json.h"

typedef struct Store Store;

typedef struct {
    const char *place;   /* a folder, or a PostgreSQL URL */
    const char *blobs;   /* an s3:// URL, for pictures and uploads; may be NULL */
    int connections;     /* to PostgreSQL, at most */
    size_t upload_quota; /* in bytes; 0 if there is none */
    bool is_throwaway;   /* SQLite: it is made when first needed, and never synced */
} StoreSettings;

bool store_place_is_url(const char *place);

/* Makes the folder and the tables if need be. NULL on failure. */
Store *store_open(const StoreSettings *settings, Error *error);
/* Accepts NULL. */
void store_close(Store *store);

/* Whether its database answered when it was last asked. This never waits. */
bool store_is_ready(Store *store, Error *error);
/* Whether a write has been refused for lack of room since a prune last freed an upload or a run. */
bool store_is_full(Store *store);
/* How many it has run, besides those that begin and end transactions. */
size_t store_statements(Store *store);
/* Gives the room of what has been deleted back to the disk, as far as it can. */
void store_shrink(Store *store);

/* Copies one moment of the store into another folder. A daemon may be using it. */
bool store_back_up(const char *folder, const char *to, Error *error);

typedef enum {
    STORE_READ,
    STORE_GLANCE,  /* likewise, but it fails if it would have to wait */
    STORE_WRITE,   /* committing settles the thread's job, and fails if that is stopped */
    STORE_PREPARE, /* likewise, but it can be done twice, so it settles nothing */
    STORE_FREE,    /* it deletes, and so may use the room that a full disk keeps for that */
    STORE_DRY_RUN, /* it writes, and is then rolled back, but counts as done */
} StoreAccess;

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
    json_t *unnamed; /* the bucket's objects to delete once it has committed; may be NULL */
} Transaction;

Transaction transaction_begin(Store *store, StoreAccess access, Error *error);
/* Writes act as if they took turns. One that names its subject, such as a shot, promises to depend
 * on no other's, and may then run beside those that name another. */
Transaction transaction_begin_on(Store *store, StoreAccess access, const char *subject,
                                 Error *error);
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
