#include "api/store/uploads.h"

#include "api/store/blobs.h"
#include "render/support/job.h"

#include <stdio.h>

static const Column upload_columns[] = {
    {"name", offsetof(Upload, name), COLUMN_TEXT},
    {"hash", offsetof(Upload, hash), COLUMN_TEXT},
    {"kind", offsetof(Upload, kind), COLUMN_TEXT},
};
static const Record upload_record = RECORD(NULL, Upload, upload_columns, NULL);

#define NAMED_UPLOADS "FROM maps JOIN contents USING (hash) "

/* Parts are numbered from 0, and are read until they come to the content's size. Those in a bucket
 * are larger, since each is a request. */
static size_t part_bytes(const Store *store) {
    return store->bucket ? 16 << 20 : 2 << 20;
}

static int64_t part_count(const Store *store, size_t size) {
    return size ? (int64_t)((size - 1) / part_bytes(store)) + 1 : 1;
}

static bool is_whole(Transaction *t, const char *hash) {
    return query_run(t, SQL("SELECT 1 FROM contents WHERE hash = $1", sql_text(hash)));
}

typedef struct {
    const char *hash;
    int64_t number;
    SpoolReader reader;
    ObjectName object;
} Part;

static Bytes bytes_of(const Store *store, Part *part) {
    return spool_read(&part->reader, (size_t)part->number * part_bytes(store), part_bytes(store));
}

/* One that a daemon with the other size of part has left is of no use, and is deleted. */
static bool lacks_part(Transaction *t, const Part *part) {
    if (t->access != STORE_READ)
        blobs_delete(t, SQL("DELETE FROM parts WHERE hash = $1 AND number = $2 AND"
                            " CAST(object IS NULL AS INTEGER) = $3 RETURNING object",
                            sql_text(part->hash), sql_whole(part->number),
                            sql_whole(t->store->bucket != NULL)));
    return !query_run(t, SQL("SELECT 1 FROM parts WHERE hash = $1 AND number = $2",
                             sql_text(part->hash), sql_whole(part->number)));
}

static void add_part(Transaction *t, Part *part) {
    Error error;
    blob_insert(t, part->hash, bytes_of(t->store, part), &part->object,
                SQL("INSERT INTO parts (bytes, object, hash, number) VALUES ($1, $2, $3, $4)"
                    " ON CONFLICT DO NOTHING RETURNING 1",
                    sql_text(part->hash), sql_whole(part->number)));
    if (!spool_reader_close(&part->reader, &error))
        transaction_fail(t, error.code, "%s", error.text);
}

static bool prepare_part(Store *store, Part part, bool *is_there, Error *error) {
    Transaction t = transaction_begin(store, STORE_READ, error);
    const bool is_wanted = !(*is_there = is_whole(&t, part.hash)) && lacks_part(&t, &part);
    bool ok =
        transaction_end(&t) &&
        (!is_wanted || blob_put(store, part.hash, bytes_of(store, &part), &part.object, error));
    if (ok && is_wanted) {
        t = transaction_begin_on(store, STORE_PREPARE, part.hash, error);
        if (!is_whole(&t, part.hash))
            add_part(&t, &part);
        ok = transaction_end(&t);
    }
    buffer_free(&part.reader.copy);
    return ok;
}

static bool is_over_quota(const Store *store, int64_t bytes) {
    return store->upload_quota && (size_t)bytes > store->upload_quota;
}

#define OVER_QUOTA "with this, the uploads that are needed would be over --upload-quota %zu"

/* Without a bucket the last part is left, so that a small upload is one transaction. */
bool store_prepare_upload(Store *store, const char *hash, const Spool *content,
                          const atomic_bool *stop, Error *error) {
    bool ok = !is_over_quota(store, (int64_t)content->size) ||
              FAIL(error, ERROR_DISK_FULL, OVER_QUOTA, store->upload_quota >> 20),
         is_there = false;
    const int64_t count = part_count(store, content->size) - !store->bucket;
    for (int64_t number = 0; ok && !is_there && !*stop && number < count; number++)
        ok = prepare_part(store, (Part){hash, number, {content}}, &is_there, error);
    return ok;
}

static void touch(Transaction *t, const char *hash) {
    query_run(t, SQL("UPDATE contents SET used = $2 WHERE hash = $1", sql_text(hash),
                     sql_whole(query_now_ms())));
}

/* Makes prepared content whole, with any parts that it lacks. True if it is new. */
static bool complete(Transaction *t, const Upload *upload, const Spool *content) {
    const bool is_new = !is_whole(t, upload->hash);
    for (int64_t n = 0; is_new && !t->failed && n < part_count(t->store, content->size); n++) {
        Part part = {upload->hash, n, {content}};
        if (lacks_part(t, &part))
            add_part(t, &part);
    }
    if (is_new)
        query_run(t, SQL("INSERT INTO contents (hash, kind, size) VALUES ($1, $2, $3)",
                         sql_text(upload->hash), sql_text(upload->kind),
                         sql_whole((int64_t)content->size)));
    touch(t, upload->hash);
    return is_new;
}

/* It cleans up after a job that may have been stopped, so it is no part of that. */
void store_abandon_upload(Store *store, const char *hash) {
    static const char unfinished[] = "FROM parts WHERE hash = coalesce($1, hash)"
                                     " AND hash NOT IN (SELECT hash FROM contents)";
    char text[sizeof unfinished + 32];
    const JobBinding job = job_bind((JobBinding){0});
    Transaction t = transaction_begin(store, STORE_READ, &(Error){0});
    snprintf(text, sizeof text, "SELECT 1 %s LIMIT 1", unfinished);
    const bool has_any = query_run(&t, SQL(text, sql_text(hash)));
    if (transaction_end(&t) && has_any) {
        t = transaction_begin(store, STORE_FREE, &(Error){0});
        snprintf(text, sizeof text, "DELETE %s RETURNING object", unfinished);
        blobs_delete(&t, SQL(text, sql_text(hash)));
        if (transaction_end(&t))
            store_shrink(store);
    }
    job_bind(job);
}

typedef struct {
    const char *hash;
    int64_t size;
} Unneeded;

static bool reclaim_other_than(Transaction *t, const char *spared, int64_t *bytes) {
    static const Column columns[] = {{"hash", offsetof(Unneeded, hash), COLUMN_TEXT},
                                     {"size", offsetof(Unneeded, size), COLUMN_WHOLE}};
    static const Record record = RECORD(NULL, Unneeded, columns, NULL);
    const Unneeded *oldest = query_find(
        t, &record,
        SQL("FROM contents WHERE hash != $1 AND NOT EXISTS (SELECT 1 FROM maps WHERE hash = "
            "contents.hash)"
            " AND NOT EXISTS (SELECT 1 FROM needs WHERE hash = contents.hash) AND NOT EXISTS"
            " (SELECT 1 FROM revisions WHERE map = contents.hash AND is_withdrawn IS NULL)"
            " ORDER BY used LIMIT 1",
            sql_text(spared)));
    if (!oldest)
        return false;
    query_run(t, SQL("DELETE FROM contents WHERE hash = $1", sql_text(oldest->hash)));
    blobs_delete(t,
                 SQL("DELETE FROM parts WHERE hash = $1 RETURNING object", sql_text(oldest->hash)));
    *bytes += oldest->size;
    return !t->failed;
}

bool store_reclaim_upload(Transaction *t, int64_t *bytes) {
    return reclaim_other_than(t, "", bytes);
}

static void keep_to_quota(Transaction *t, const char *hash) {
    const int64_t all =
        t->store->upload_quota
            ? query_whole(t, (Statement){"SELECT CAST(sum(size) AS BIGINT) FROM contents"})
            : 0;
    for (int64_t freed = 0; !t->failed && is_over_quota(t->store, all - freed);)
        if (!reclaim_other_than(t, hash, &freed))
            transaction_fail(t, ERROR_DISK_FULL, OVER_QUOTA, t->store->upload_quota >> 20);
}

bool store_need_upload(Transaction *t, int64_t run, const char *hash) {
    return query_run(t, SQL("SELECT 1 FROM needs WHERE run = $1 AND hash = $2", sql_whole(run),
                            sql_text(hash))) ||
           query_run(
               t, SQL("INSERT INTO needs (run, hash) SELECT $1, hash FROM contents WHERE hash = $2"
                      " ON CONFLICT DO NOTHING RETURNING 1",
                      sql_whole(run), sql_text(hash)));
}

void store_touch_upload(Store *store, const char *hash) {
    if (!store->upload_quota)
        return;
    Transaction t = transaction_begin_on(store, STORE_PREPARE, hash, &(Error){0});
    touch(&t, hash);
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
    const bool has_grown = *is_new = complete(&t, upload, content);
    if (upload->name)
        *is_new = give_name(&t, upload->name, upload->hash, guard);
    else
        consult(&t, guard, *is_new ? NULL : upload->hash);
    if (has_grown)
        keep_to_quota(&t, upload->hash);
    return transaction_end(&t);
}

bool store_read_upload(Store *store, const char *hash, Spool *out, Error *error) {
    Transaction t = transaction_begin(store, STORE_READ, error);
    const int64_t size =
        query_whole(&t, SQL("SELECT size FROM contents WHERE hash = $1", sql_text(hash)));
    if (!size)
        transaction_fail(&t, ERROR_NOT_FOUND, "no such content");
    bool ok = transaction_end(&t);
    Buffer part = {0};
    Hasher hasher;
    hasher_begin(&hasher);
    for (int64_t number = 0; ok && out->size < (size_t)size; number++, part.size = 0) {
        ok = job_check(error) &&
             blob_read(store,
                       SQL("SELECT bytes, object FROM parts WHERE hash = $1 AND number = $2",
                           sql_text(hash), sql_whole(number)),
                       &part, error) &&
             spool_append(out, buffer_bytes(&part), error);
        if (ok && store->bucket)
            hasher_add(&hasher, buffer_bytes(&part));
    }
    buffer_free(&part);
    if (!ok && error->code == ERROR_NOT_FOUND)
        error->code = ERROR_NO_MAP;
    return ok && (!store->bucket || strcmp(hasher_end(&hasher).hex, hash) == 0 ||
                  FAIL(error, ERROR_UNAVAILABLE,
                       "the upload %s is damaged: it does not have that hash", hash));
}

bool store_name_upload(Store *store, const char *name, const char *hash, UploadGuard guard,
                       bool *is_new, Error *error) {
    Transaction t = transaction_begin(store, STORE_WRITE, error);
    *is_new = give_name(&t, name, hash, guard);
    return transaction_end(&t);
}

bool store_find_upload(Store *store, StoreAccess access, const char *name, Hash *hash,
                       Error *error) {
    Transaction t = transaction_begin(store, access, error);
    const Upload *upload = name ? upload_named(&t, name) : NULL;
    if (upload)
        snprintf(hash->hex, sizeof hash->hex, "%s", upload->hash);
    else if (name || !is_whole(&t, hash->hex))
        transaction_fail(&t, ERROR_NO_MAP, "no such name");
    return transaction_end(&t);
}

bool store_delete_upload_name(Store *store, const char *name, UploadGuard guard, Error *error) {
    Transaction t = transaction_begin(store, STORE_FREE, error);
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
