#include "api/store/images.h"

#include "api/store/query.h"
#include "engine/input/encoding.h"

bool pictures_are_one(const Picture *a, const Picture *b) {
    return same_text(a->fingerprint, b->fingerprint) &&
           (!a->size || !b->size || same_text(a->size, b->size));
}

const char *store_add_image(Transaction *t, Bytes file) {
    if (!file.size)
        return NULL;
    const char *hash = arena_string(&t->arena, hash_of(file).hex);
    transaction_allocated(t, hash != NULL);
    query_run(t, SQL("INSERT INTO images (hash, bytes) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                     sql_text(hash), sql_bytes(file)));
    return hash;
}

bool store_read_image(Transaction *t, const char *hash, Buffer *out) {
    return hash &&
           query_bytes(t, SQL("SELECT bytes FROM images WHERE hash = $1", sql_text(hash)), out);
}

static void spare_images_of(Buffer *text, const Record *record) {
    for (const Column *c = record->columns; c < record->columns + record->column_count; c++)
        if (c->type == COLUMN_IMAGE)
            buffer_printf(text, " EXCEPT SELECT \"%s\" FROM %s", c->name, record->table);
}

size_t store_prune_images(Transaction *t) {
    Buffer text = {0};
    buffer_printf(&text, "DELETE FROM images WHERE hash IN (SELECT hash FROM images");
    spare_images_of(&text, &revision_record);
    spare_images_of(&text, &result_record);
    buffer_printf(&text, ") RETURNING 1");
    transaction_allocated(t, !text.failed);
    const size_t count = query_run(t, (Statement){(const char *)text.data});
    buffer_free(&text);
    return count;
}
