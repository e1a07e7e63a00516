#include "api/store/store.h"

#include "api/store/sqlite/sqlite.h"
#include "api/store/uploads.h"

#include <stdarg.h>
#include <stdio.h>

Store *store_open(const char *folder, Error *error) {
    Store *store = sqlite_open(folder, error);
    if (store)
        store_drop_unfinished_uploads(store);
    return store;
}

void store_close(Store *store) {
    if (store)
        store->close(store);
}

bool store_back_up(const char *folder, const char *to, Error *error) {
    return sqlite_back_up(folder, to, error);
}

Transaction transaction_begin(Store *store, StoreAccess access, Error *error) {
    Connection *connection = store->begin(store, access != STORE_READ, error);
    return (Transaction){store, connection, access, error, !connection, .held = json_array()};
}

bool transaction_end(Transaction *t) {
    if (t->connection)
        t->failed |=
            !t->store->end(t->connection, !t->failed && t->access != STORE_DRY_RUN, t->error);
    arena_free(&t->arena);
    json_decref(t->held);
    return !t->failed;
}

bool transaction_fail(Transaction *t, ErrorCode code, const char *format, ...) {
    if (t->failed)
        return false;
    t->failed = true;
    t->error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->error->text, sizeof t->error->text, format, arguments);
    va_end(arguments);
    return false;
}

json_t *transaction_hold(Transaction *t, json_t *value) {
    return transaction_allocated(t, json_array_append_new(t->held, value) == 0) ? value : NULL;
}

void *transaction_alloc(Transaction *t, size_t count, size_t item_size) {
    void *room = arena_alloc(&t->arena, count, item_size);
    transaction_allocated(t, room != NULL);
    return room;
}
