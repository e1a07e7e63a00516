#include "api/store/store.h"

#include "api/store/postgres/postgres.h"
#include "api/store/query.h"
#include "api/store/s3/bucket.h"
#include "api/store/sqlite/sqlite.h"
#include "api/store/uploads.h"
#include "render/support/job.h"

#include <stdarg.h>
#include <stdio.h>

bool store_place_is_url(const char *place) {
    return strstr(place, "://") != NULL;
}

static bool open_bucket(Store *store, const char *url, Error *error) {
    static const Column column = {"id", 0, COLUMN_TEXT};
    static const Record record = {NULL, sizeof(const char *), &column, 1};
    Transaction t = transaction_begin(store, STORE_READ, error);
    const char *const *id = query_find(&t, &record, (Statement){"FROM about"});
    const Hash own = id ? hash_of(text_bytes(*id)) : (Hash){0};
    return transaction_end(&t) && (store->bucket = bucket_open(url, own.hex + 52, error));
}

/* In PostgreSQL, what is unfinished is likelier to be another daemon's work than a dead one's. */
Store *store_open(const StoreSettings *settings, Error *error) {
    const bool is_shared = store_place_is_url(settings->place);
    Store *store = is_shared ? postgres_open(settings->place, settings->connections, error)
                             : sqlite_open(settings, error);
    if (store && settings->blobs && !open_bucket(store, settings->blobs, error)) {
        store_close(store);
        return NULL;
    }
    if (store)
        store->upload_quota = settings->upload_quota;
    if (store && !is_shared && !settings->is_throwaway)
        store_abandon_upload(store, NULL);
    return store;
}

void store_close(Store *store) {
    if (!store)
        return;
    bucket_close(store->bucket);
    store->close(store);
}

bool store_is_ready(Store *store, Error *error) {
    return !store->is_away || FAIL(error, ERROR_NO_STORE, "the store's database does not answer");
}

bool store_is_full(Store *store) {
    return store->is_full;
}

size_t store_statements(Store *store) {
    return store->statements;
}

void store_shrink(Store *store) {
    if (store->shrink)
        store->shrink(store);
}

bool store_back_up(const char *folder, const char *to, Error *error) {
    return sqlite_back_up(folder, to, error);
}

Transaction transaction_begin_on(Store *store, StoreAccess access, const char *subject,
                                 Error *error) {
    Connection *connection = store->begin(store, access, subject, error);
    return (Transaction){store, connection, access, error, !connection, .held = json_array()};
}

Transaction transaction_begin(Store *store, StoreAccess access, Error *error) {
    return transaction_begin_on(store, access, NULL, error);
}

/* An object that cannot be deleted now is found by a later sweep. */
bool transaction_end(Transaction *t) {
    const bool settles = t->access == STORE_WRITE || t->access == STORE_FREE;
    t->failed =
        t->failed || (settles ? !job_settle(t->error)
                              : job_is_stopped() && !job_explain(job_binding.job, t->error));
    const bool commits = !t->failed && t->access != STORE_DRY_RUN;
    if (t->connection)
        t->failed |= !t->store->end(t->connection, commits, t->error);
    for (size_t i = 0; commits && !t->failed && t->store->bucket && i < json_array_size(t->unnamed);
         i++)
        if (!bucket_delete(t->store->bucket, json_string_value(json_array_get(t->unnamed, i)),
                           &(Error){0}))
            break;
    arena_free(&t->arena);
    json_decref(t->held);
    json_decref(t->unnamed);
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
