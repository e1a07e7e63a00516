#include "api/store/blobs.h"

#include <stdio.h>

bool blob_put(Store *store, const char *hash, Bytes bytes, ObjectName *name, Error *error) {
    return !store->bucket || name->text[0] || bucket_put(store->bucket, hash, bytes, name, error);
}

static bool note_unnamed(Transaction *t, const char *object) {
    t->unnamed = t->unnamed ? t->unnamed : json_array();
    return json_array_append_new(t->unnamed, json_string(object)) == 0;
}

/* They are put here only if a prune has taken a row that was counted on. */
void blob_insert(Transaction *t, const char *hash, Bytes bytes, ObjectName *name,
                 Statement insert) {
    t->failed = t->failed || !blob_put(t->store, hash, bytes, name, t->error);
    Value arguments[4] = {sql_bytes(name->text[0] ? text_bytes("") : bytes),
                          sql_text(name->text[0] ? name->text : NULL)};
    memcpy(arguments + 2, insert.arguments, insert.count * sizeof(Value));
    if (!query_run(t, (Statement){insert.text, arguments, 2 + insert.count}) && name->text[0])
        note_unnamed(t, name->text);
}

typedef struct {
    Buffer *out;
    ObjectName name;
    bool is_found;
} Reading;

static bool take_blob(void *context, const Value *row) {
    Reading *r = context;
    r->is_found = true;
    if (row[1].kind == VALUE_TEXT)
        snprintf(r->name.text, sizeof r->name.text, "%s", row[1].text);
    else
        buffer_append(r->out, row->bytes.data, row->bytes.size);
    return !r->out->failed;
}

bool blob_read(Store *store, Statement select, Buffer *out, Error *error) {
    Reading r = {out};
    Transaction t = transaction_begin(store, STORE_READ, error);
    if (query_each(&t, select, (RowSink){take_blob, &r}) && !r.is_found)
        transaction_fail(&t, ERROR_NOT_FOUND, "there is no such content");
    if (r.name.text[0] && !store->bucket)
        transaction_fail(&t, ERROR_UNAVAILABLE,
                         "that content is in a bucket, which --blobs must name");
    return transaction_end(&t) &&
           (!r.name.text[0] || bucket_get(store->bucket, r.name.text, out, error));
}

typedef struct {
    Transaction *t;
    size_t count;
} Deleting;

static bool take_object(void *context, const Value *row) {
    Deleting *d = context;
    d->count++;
    return row->kind != VALUE_TEXT || note_unnamed(d->t, row->text);
}

size_t blobs_delete(Transaction *t, Statement statement) {
    Deleting d = {t};
    return query_each(t, statement, (RowSink){take_object, &d}) ? d.count : 0;
}
