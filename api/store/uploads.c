#include "api/store/uploads.h"

#include "api/store/query.h"

#include <stdio.h>

enum { PART_BYTES = 2 << 20 };

static const Column upload_columns[] = {
    {"name", offsetof(Upload, name), COLUMN_TEXT},
    {"hash", offsetof(Upload, hash), COLUMN_TEXT},
    {"kind", offsetof(Upload, kind), COLUMN_TEXT},
};
static const Record upload_record = RECORD(NULL, Upload, upload_columns, NULL);

#define NAMED_UPLOADS "FROM maps JOIN contents USING (hash) "

static int64_t last_part(size_t size) {
    return size ? (int64_t)((size - 1) / PART_BYTES) : 0;
}

static bool is_whole(Transaction *t, const char *hash) {
    return query_run(t, SQL("SELECT 1 FROM contents WHERE hash = $1", sql_text(hash)));
}

static void add_part(Transaction *t, const char *hash, const Spool *content, int64_t number) {
    SpoolReader reader = {content};
    Error error;
    query_run(t, SQL("INSERT INTO parts (hash, number, bytes) VALUES ($1, $2, $3)"
                     " ON CONFLICT DO NOTHING",
                     sql_text(hash), sql_whole(number),
                     sql_bytes(spool_read(&reader, (size_t)number * PART_BYTES, PART_BYTES))));
    if (!spool_reader_close(&reader, &error))
        transaction_fail(t, error.code, "%s", error.text);
}

/* All but the last part. */
bool store_prepare_upload(Store *store, const char *hash, const Spool *content,
                          const atomic_bool *stop, Error *error) {
    bool ok = true, is_there = false;
    for (int64_t number = 0; ok && !is_there && !*stop && number < last_part(content->size);
         number++) {
        Transaction t = transaction_begin(store, STORE_WRITE, error);
        if (!(is_there = is_whole(&t, hash)))
            add_part(&t, hash, content, number);
        ok = transaction_end(&t);
    }
    return ok;
}

/* Makes prepared content whole. True if it is new. */
static bool complete(Transaction *t, const Upload *upload, const Spool *content) {
    const Value hash = sql_text(upload->hash);
    if (is_whole(t, upload->hash))
        return false;
    add_part(t, upload->hash, content, last_part(content->size));
    if (query_whole(t, SQL("SELECT count(*) FROM parts WHERE hash = $1", hash)) !=
        last_part(content->size) + 1)
        transaction_fail(t, ERROR_UNAVAILABLE,
                         "another upload of the same content failed meanwhile; try again");
    query_run(t, SQL("INSERT INTO contents (hash, kind, size) VALUES ($1, $2, $3)", hash,
                     sql_text(upload->kind), sql_whole((int64_t)content->size)));
    return true;
}

/* With NULL, all that was never made whole. */
void store_abandon_upload(Store *store, const char *hash) {
    Transaction t = transaction_begin(store, STORE_WRITE, &(Error){0});
    query_run(&t, SQL("DELETE FROM parts WHERE hash = coalesce($1, hash)"
                      " AND hash NOT IN (SELECT hash FROM contents)",
                      sql_text(hash)));
    transaction_end(&t);
}

static const Upload *upload_named(Transaction *t, const char *name) {
    return query_find(t, &upload_record, SQL(NAMED_UPLOADS "WHERE name = $1", sql_text(name)));
}

static void consult(Transaction *t, UploadGuard guard, const char *hash) {
    Error refusal;
    if (!guard.allows(guard.context, hash, &refusal))
        transaction_fail(t, refusal.code, "%s", refusal.text);
}

/* True if the name is new. */
static bool give_name(Transaction *t, const char *name, const char *hash, UploadGuard guard) {
    const Upload *before = upload_named(t, name);
    consult(t, guard, before ? before->hash : NULL);
    if (!is_whole(t, hash))
        transaction_fail(t, ERROR_NO_MAP, "no content has that hash");
    query_run(t, SQL("INSERT INTO maps (name, hash) VALUES ($1, $2)"
                     " ON CONFLICT (name) DO UPDATE SET hash = $2",
                     sql_text(name), sql_text(hash)));
    return !before;
}

bool store_add_upload(Store *store, const Upload *upload, const Spool *content, UploadGuard guard,
                      bool *is_new, Error *error) {
    Transaction t = transaction_begin(store, STORE_WRITE, error);
    *is_new = complete(&t, upload, content);
    if (upload->name)
        *is_new = give_name(&t, upload->name, upload->hash, guard);
    else
        consult(&t, guard, *is_new ? NULL : upload->hash);
    return transaction_end(&t);
}

bool store_read_upload(Store *store, const char *hash, Spool *out, Error *error) {
    Buffer part = {0};
    bool ok = true;
    for (int64_t size = 1, number = 0; ok && out->size < (size_t)size; number++, part.size = 0) {
        Transaction t = transaction_begin(store, STORE_READ, error);
        size = query_whole(&t, SQL("SELECT size FROM contents WHERE hash = $1", sql_text(hash)));
        if (!size || !query_bytes(&t,
                                  SQL("SELECT bytes FROM parts WHERE hash = $1 AND number = $2",
                                      sql_text(hash), sql_whole(number)),
                                  &part))
            transaction_fail(&t, ERROR_NO_MAP, "no such content");
        ok = transaction_end(&t) && spool_append(out, buffer_bytes(&part), error);
    }
    buffer_free(&part);
    return ok;
}

void store_drop_unfinished_uploads(Store *store) {
    store_abandon_upload(store, NULL);
}

bool store_name_upload(Store *store, const char *name, const char *hash, UploadGuard guard,
                       bool *is_new, Error *error) {
    Transaction t = transaction_begin(store, STORE_WRITE, error);
    *is_new = give_name(&t, name, hash, guard);
    return transaction_end(&t);
}

bool store_find_upload(Store *store, const char *name, Hash *hash, Error *error) {
    Transaction t = transaction_begin(store, STORE_READ, error);
    const Upload *upload = upload_named(&t, name);
    if (upload)
        snprintf(hash->hex, sizeof hash->hex, "%s", upload->hash);
    else
        transaction_fail(&t, ERROR_NO_MAP, "no such name");
    return transaction_end(&t);
}

bool store_delete_upload_name(Store *store, const char *name, UploadGuard guard, Error *error) {
    Transaction t = transaction_begin(store, STORE_WRITE, error);
    const Upload *upload = upload_named(&t, name);
    if (upload)
        consult(&t, guard, upload->hash);
    else
        transaction_fail(&t, ERROR_NO_MAP, "no such name");
    query_run(&t, SQL("DELETE FROM maps WHERE name = $1", sql_text(name)));
    return transaction_end(&t);
}

Uploads store_list_uploads(Transaction *t) {
    Uploads list;
    list.items =
        query_list(t, &upload_record, (Statement){NAMED_UPLOADS "ORDER BY name"}, &list.count);
    return list;
}
