#include "api/store/images.h"

#include "api/store/blobs.h"

bool pictures_are_one(const Picture *a, const Picture *b) {
    return same_text(a->fingerprint, b->fingerprint) &&
           (!a->size || !b->size || same_text(a->size, b->size));
}

static bool has_image(Transaction *t, const char *hash) {
    return query_run(t, SQL("SELECT 1 FROM images WHERE hash = $1", sql_text(hash)));
}

bool store_has_image(Store *store, const char *hash, bool *has, Error *error) {
    Transaction t = transaction_begin(store, STORE_READ, error);
    *has = has_image(&t, hash);
    return transaction_end(&t);
}

bool store_prepare_image(Store *store, Bytes file, NewImage *image, Error *error) {
    *image = (NewImage){file, file.size ? hash_of(file) : (Hash){""}};
    bool is_there = false;
    return !file.size || !store->bucket ||
           (store_has_image(store, image->hash.hex, &is_there, error) &&
            (is_there || blob_put(store, image->hash.hex, file, &image->object, error)));
}

const char *store_add_image(Transaction *t, NewImage *image) {
    const char *hash = image->hash.hex;
    if (image->file.size && (image->object.text[0] || !has_image(t, hash)))
        blob_insert(t, hash, image->file, &image->object,
                    SQL("INSERT INTO images (bytes, object, hash) VALUES ($1, $2, $3)"
                        " ON CONFLICT DO NOTHING RETURNING 1",
                        sql_text(hash)));
    return image->file.size ? hash : NULL;
}

bool store_read_image(Store *store, const char *hash, Buffer *out, Error *error) {
    if (!blob_read(store, SQL("SELECT bytes, object FROM images WHERE hash = $1", sql_text(hash)),
                   out, error))
        return error->code == ERROR_NOT_FOUND &&
               FAIL(error, ERROR_NOT_FOUND, "there is no such image");
    return !store->bucket || strcmp(hash_of(buffer_bytes(out)).hex, hash) == 0 ||
           FAIL(error, ERROR_UNAVAILABLE, "the image %s is damaged: it does not have that hash",
                hash);
}

static void spare_images_of(Buffer *text, const Record *record) {
    for (const Column *c = record->columns; c < record->columns + record->column_count; c++)
        if (c->type == COLUMN_IMAGE)
            buffer_printf(text, " EXCEPT SELECT \"%s\" FROM %s", c->name, record->table);
}

size_t store_prune_images(Transaction *t, int64_t most) {
    Buffer text = {0};
    buffer_printf(&text, "DELETE FROM images WHERE hash IN (SELECT hash FROM images");
    spare_images_of(&text, &revision_record);
    spare_images_of(&text, &result_record);
    buffer_printf(&text, " LIMIT $1) RETURNING object");
    transaction_allocated(t, !text.failed);
    const size_t count = blobs_delete(t, SQL((const char *)text.data, sql_whole(most)));
    buffer_free(&text);
    return count;
}
