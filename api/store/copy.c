#include "api/store/copy.h"

#include "api/store/images.h"
#include "api/store/query.h"
#include "api/store/uploads.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* In the order that their keys need. `key` is unique, and in the order of an index. */
static const struct {
    const char *name, *key[3];
} tables[] = {
    {"maps", {"name"}},
    {"runs", {"id"}},
    {"results", {"run", "name"}},
    {"needs", {"run", "hash"}},
    {"latest", {"project", "branch", "name"}},
    {"revisions", {"id"}},
    {"commits", {"id"}},
    {"decisions", {"id"}},
    {"notices", {"id"}},
};

enum { PAGE_ROWS = 500 };

/* Rows are arrays of whole numbers, strings and nulls. */
typedef struct {
    size_t width;
    json_t *rows;
} Page;

static bool take_row(void *context, const Value *cells) {
    Page *page = context;
    json_t *row = json_array();
    for (const Value *cell = cells; cell < cells + page->width; cell++)
        json_array_append_new(row, cell->kind == VALUE_WHOLE  ? json_integer(cell->whole)
                                   : cell->kind == VALUE_TEXT ? json_string_nocheck(cell->text)
                                                              : json_null());
    const bool is_whole = json_array_size(row) == page->width;
    return json_array_append_new(page->rows, row) == 0 && is_whole;
}

/* The caller releases them. */
static json_t *select_rows(Transaction *t, Statement statement, size_t width) {
    Page page = {width, json_array()};
    query_each(t, statement, (RowSink){take_row, &page});
    return page.rows;
}

static const char *text_at(const json_t *rows, size_t row, size_t column) {
    return json_string_value(json_array_get(json_array_get(rows, row), column));
}

static void set_values(Value *values, const json_t *row, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *cell = json_array_get(row, first + i);
        values[i] = json_is_integer(cell) ? sql_whole(json_integer_value(cell))
                                          : sql_text(json_string_value(cell));
    }
}

/* One table's statements. A row that is selected has its key after its columns. */
typedef struct {
    Buffer first, next, insert;
    size_t width, key_width;
} Table;

static Table describe(Transaction *source, size_t number) {
    const char *name = tables[number].name;
    json_t *names = select_rows(source, SQL(source->store->list_columns, sql_text(name)), 1);
    Table table = {.width = json_array_size(names)};
    Buffer columns = {0}, places = {0}, key = {0}, after = {0};
    for (size_t i = 0; i < table.width; i++) {
        buffer_printf(&columns, "%s\"%s\"", i ? ", " : "", text_at(names, i, 0));
        buffer_printf(&places, "%s$%zu", i ? ", " : "", i + 1);
    }
    for (size_t i = 0; i < 3 && tables[number].key[i]; table.key_width = ++i) {
        buffer_printf(&key, "%s%s", i ? ", " : "", tables[number].key[i]);
        buffer_printf(&after, "%s$%zu", i ? ", " : "", i + 1);
    }
    if (transaction_allocated(source, columns.data && places.data && key.data && after.data)) {
        buffer_printf(&table.first, "SELECT %s, %s FROM %s ORDER BY %s LIMIT %d", columns.data,
                      key.data, name, key.data, PAGE_ROWS);
        buffer_printf(&table.next, "SELECT %s, %s FROM %s WHERE (%s) > (%s) ORDER BY %s LIMIT %d",
                      columns.data, key.data, name, key.data, after.data, key.data, PAGE_ROWS);
        buffer_printf(&table.insert, "INSERT INTO %s (%s) VALUES (%s)", name, columns.data,
                      places.data);
    }
    for (Buffer **b = (Buffer *[]){&columns, &places, &key, &after, NULL}; *b; b++)
        buffer_free(*b);
    json_decref(names);
    return table;
}

/* `last` is the row that it follows, or NULL. */
static json_t *page_after(Transaction *t, const Table *table, const json_t *last) {
    Value key[3];
    set_values(key, last, table->width, table->key_width);
    return select_rows(t,
                       (Statement){(const char *)(last ? table->next : table->first).data, key,
                                   last ? table->key_width : 0},
                       table->width + table->key_width);
}

/* Each page is read back. With `is_there` it is only compared. */
static size_t copy_table(Transaction *source, Transaction *target, size_t number, bool is_there) {
    Table table = describe(source, number);
    json_t *last = NULL;
    size_t total = 0;
    for (size_t count = PAGE_ROWS; count == PAGE_ROWS && !source->failed && !target->failed;
         total += count) {
        json_t *rows = page_after(source, &table, last);
        count = json_array_size(rows);
        for (size_t i = 0; !is_there && i < count; i++) {
            Value values[MOST_COLUMNS];
            set_values(values, json_array_get(rows, i), 0, table.width);
            query_run(target, (Statement){(const char *)table.insert.data, values, table.width});
        }
        json_t *written = page_after(target, &table, last);
        if (!source->failed && !json_equal(rows, written))
            transaction_fail(
                target, ERROR_INVALID,
                is_there ? "the target holds another store: its %s differ; copy to an empty one"
                         : "the %s that were written differ from the source's",
                tables[number].name);
        json_decref(last);
        last = json_incref(json_array_get(rows, count - 1));
        json_decref(rows);
        json_decref(written);
    }
    json_decref(last);
    buffer_free(&table.first);
    buffer_free(&table.next);
    buffer_free(&table.insert);
    return total;
}

static bool holds_anything(Transaction *t) {
    return query_run(t, (Statement){"SELECT 1 FROM maps UNION ALL SELECT 1 FROM runs UNION ALL"
                                    " SELECT 1 FROM revisions LIMIT 1"});
}

/* An id that a pruned run had is never given out again. */
static bool copy_rows(Transaction *source, Store *to, StoreAccess access, size_t *rows) {
    Transaction target = transaction_begin(to, access, source->error);
    const bool is_there = holds_anything(&target);
    for (size_t i = 0; (is_there || access == STORE_WRITE) && i < COUNT_OF(tables); i++) {
        const Value name = sql_text(tables[i].name);
        *rows += copy_table(source, &target, i, is_there);
        const int64_t last = !is_there && strcmp(tables[i].key[0], "id") == 0
                                 ? query_whole(source, SQL(source->store->get_last_id, name))
                                 : 0;
        if (last)
            query_run(&target, SQL(to->set_last_id, name, sql_whole(last)));
    }
    target.failed |= source->failed;
    return transaction_end(&target);
}

static bool has_hash(const char *hash, Hash found, Error *error) {
    return strcmp(hash, found.hex) == 0 ||
           FAIL(error, ERROR_INVALID, "the content %s does not have that hash", hash);
}

static bool read_image(Store *store, const char *hash, Buffer *file, Error *error) {
    buffer_free(file);
    return store_read_image(store, hash, file, error) &&
           has_hash(hash, hash_of(buffer_bytes(file)), error);
}

static bool copy_image(Store *from, Store *to, const json_t *row, Error *error) {
    const char *hash = json_string_value(json_array_get(row, 0));
    Buffer file = {0};
    NewImage image;
    bool is_there = false, ok = store_has_image(to, hash, &is_there, error);
    if (ok && !is_there &&
        (ok = read_image(from, hash, &file, error) &&
              store_prepare_image(to, buffer_bytes(&file), &image, error))) {
        Transaction t = transaction_begin(to, STORE_WRITE, error);
        store_add_image(&t, &image);
        ok = transaction_end(&t);
    }
    ok = ok && read_image(to, hash, &file, error);
    buffer_free(&file);
    return ok;
}

/* Begins the spool, whatever happens. */
static bool read_upload(Store *store, const char *hash, Spool *content, Error *error) {
    Hash found;
    spool_begin(content, SPOOL_FEW_BLOCKS);
    const bool ok = store_read_upload(store, hash, content, error);
    spool_end(content);
    return ok && spool_hash(content, &found, error) && has_hash(hash, found, error);
}

static bool allows_all(const void *context, const char *hash, Error *error) {
    (void)context, (void)hash, (void)error;
    return true;
}

static bool copy_upload(Store *from, Store *to, const json_t *row, Error *error) {
    const Upload upload = {NULL, json_string_value(json_array_get(row, 0)),
                           json_string_value(json_array_get(row, 1))};
    Spool content;
    bool ok = read_upload(to, upload.hash, &content, error);
    spool_free(&content);
    if (ok || error->code != ERROR_NO_MAP)
        return ok;
    atomic_bool never = false;
    ok = read_upload(from, upload.hash, &content, error) &&
         store_prepare_upload(to, upload.hash, &content, &never, error) &&
         store_add_upload(to, &upload, &content, (UploadGuard){allows_all}, &(bool){false}, error);
    spool_free(&content);
    if (ok) {
        ok = read_upload(to, upload.hash, &content, error);
        spool_free(&content);
    }
    return ok;
}

/* The statement gives a page of hashes after $1, each with one more column. Returns how many. */
static size_t copy_content(Transaction *source, Store *to, const char *statement,
                           bool (*copy)(Store *, Store *, const json_t *, Error *)) {
    Hash last = {""};
    size_t total = 0;
    for (size_t count = 1; count && !source->failed; total += count) {
        json_t *rows = select_rows(source, SQL(statement, sql_text(last.hex)), 2);
        count = json_array_size(rows);
        for (size_t i = 0; i < count && !source->failed; i++) {
            snprintf(last.hex, sizeof last.hex, "%s", text_at(rows, i, 0));
            source->failed = !copy(source->store, to, json_array_get(rows, i), source->error);
        }
        json_decref(rows);
    }
    return total;
}

/* A target that is refused has had nothing added. */
static bool copy_all(Store *from, Store *to, Copied *copied, Error *error) {
    from->is_patient = to->is_patient = true;
    Transaction source = transaction_begin(from, STORE_READ, error);
    source.failed = source.failed || !copy_rows(&source, to, STORE_READ, &(size_t){0});
    copied->images = copy_content(
        &source, to, "SELECT hash, 0 FROM images WHERE hash > $1 ORDER BY hash LIMIT 500",
        copy_image);
    copied->uploads = copy_content(
        &source, to, "SELECT hash, kind FROM contents WHERE hash > $1 ORDER BY hash LIMIT 500",
        copy_upload);
    source.failed = source.failed || !copy_rows(&source, to, STORE_WRITE, &copied->rows);
    return transaction_end(&source);
}

bool store_copy(const StoreSettings *from, const StoreSettings *to, Copied *copied, Error *error) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s/refshot.db", from->place);
    if (!store_place_is_url(from->place) && access(file, R_OK) != 0)
        return FAIL(error, ERROR_INVALID,
                    "%s has no store; --data or --database names the one to copy", from->place);
    *copied = (Copied){0};
    Store *source = store_open(from, error), *target = source ? store_open(to, error) : NULL;
    const bool ok = target && copy_all(source, target, copied, error);
    store_close(target);
    store_close(source);
    return ok;
}
