#include "api/store/query.h"

#include <assert.h>
#include <time.h>

bool query_each(Transaction *t, Statement statement, RowSink sink) {
    t->store->statements += !t->failed;
    t->failed = t->failed || !t->store->run(t->connection, statement, sink, t->error);
    return !t->failed;
}

static bool count_row(void *count, const Value *row) {
    (void)row;
    ++*(size_t *)count;
    return true;
}

size_t query_run(Transaction *t, Statement statement) {
    size_t count = 0;
    return query_each(t, statement, (RowSink){count_row, &count}) ? count : 0;
}

int64_t query_whole(Transaction *t, Statement statement) {
    int64_t whole = 0;
    return query_each(t, statement, (RowSink){take_whole, &whole}) ? whole : 0;
}

static int word_number(const Column *column, const char *text) {
    for (size_t i = 0; text && i < column->word_count; i++)
        if (column->words[i] && strcmp(column->words[i], text) == 0)
            return (int)i;
    return 0;
}

/* Into a zeroed member. False if memory ran out. */
static bool read_cell(Transaction *t, const Column *column, Value cell, void *member) {
    const char *text = cell.kind == VALUE_TEXT ? cell.text : NULL;
    const bool is_whole = cell.kind == VALUE_WHOLE;
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_IMAGE:
        return !text || (*(const char **)member = arena_string(&t->arena, text)) != NULL;
    case COLUMN_JSON:
        return !text ||
               json_array_append_new(t->held, *(json_t **)member = json_loads(text, 0, NULL)) == 0;
    case COLUMN_WHOLE:
    case COLUMN_ID:
    case COLUMN_KEY:
        *(int64_t *)member = is_whole ? cell.whole : column->type == COLUMN_WHOLE ? -1 : 0;
        break;
    case COLUMN_FLAG:
        *(bool *)member = is_whole && cell.whole;
        break;
    case COLUMN_WORD:
        *(int *)member = word_number(column, text);
    }
    return true;
}

static Value cell_of(const Column *column, const void *member) {
    const Value null = {VALUE_NULL};
    switch (column->type) {
    case COLUMN_TEXT:
    case COLUMN_IMAGE:
        return sql_text(*(const char *const *)member);
    case COLUMN_JSON:
        return sql_json(*(json_t *const *)member);
    case COLUMN_WHOLE:
    case COLUMN_ID:
    case COLUMN_KEY:
        return *(const int64_t *)member == (column->type == COLUMN_WHOLE ? -1 : 0)
                   ? null
                   : sql_whole(*(const int64_t *)member);
    case COLUMN_FLAG:
        return *(const bool *)member ? sql_whole(1) : null;
    case COLUMN_WORD:
        return sql_text(column->words[*(const int *)member]);
    }
    return null;
}

/* Its own, and then those of the records that it starts with. */
static void append_columns(Buffer *text, const Record *record) {
    const char *comma = "";
    for (const Record *r = record; r; r = r->first) {
        for (const Column *c = r->columns; c < r->columns + r->column_count; c++, comma = ", ") {
            if (r->table)
                buffer_printf(text, "%s%s.\"%s\"", comma, r->table, c->name);
            else
                buffer_printf(text, "%s%s", comma, c->name);
        }
    }
}

typedef struct {
    Transaction *t;
    const Record *record;
    Buffer items;
} RecordSink;

static bool take_record(void *context, const Value *row) {
    RecordSink *sink = context;
    uint8_t *item = buffer_extend(&sink->items, sink->record->size);
    if (!item)
        return false;
    memset(item, 0, sink->record->size);
    for (const Record *r = sink->record; r; r = r->first)
        for (const Column *c = r->columns; c < r->columns + r->column_count; c++)
            if (!read_cell(sink->t, c, *row++, item + c->offset))
                return false;
    return true;
}

const void *query_list(Transaction *t, const Record *record, Statement from, size_t *count) {
    Buffer text = {0};
    buffer_printf(&text, "SELECT ");
    append_columns(&text, record);
    buffer_printf(&text, " %s", from.text);
    from.text = (const char *)text.data;
    RecordSink sink = {t, record};
    void *items = NULL;
    if (transaction_allocated(t, !text.failed) &&
        query_each(t, from, (RowSink){take_record, &sink}) && sink.items.size &&
        transaction_allocated(t, (items = arena_alloc(&t->arena, sink.items.size, 1)) != NULL))
        memcpy(items, sink.items.data, sink.items.size);
    *count = items ? sink.items.size / record->size : 0;
    buffer_free(&sink.items);
    buffer_free(&text);
    return items;
}

const void *query_find(Transaction *t, const Record *record, Statement from) {
    return query_list(t, record, from, &(size_t){0});
}

int64_t query_insert(Transaction *t, const Record *record, const void *item) {
    assert(record->table && !record->first && record->column_count <= MOST_COLUMNS);
    Value cells[MOST_COLUMNS];
    size_t count = 0;
    const Column *key = NULL;
    Buffer text = {0};
    buffer_printf(&text, "INSERT INTO %s (", record->table);
    for (const Column *c = record->columns; c < record->columns + record->column_count; c++) {
        if (c->type == COLUMN_KEY) {
            key = c;
            continue;
        }
        buffer_printf(&text, "%s\"%s\"", count ? ", " : "", c->name);
        cells[count++] = cell_of(c, (const uint8_t *)item + c->offset);
    }
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s$%zu", i ? ", " : ") VALUES (", i + 1);
    buffer_printf(&text, ") ON CONFLICT DO NOTHING");
    if (key)
        buffer_printf(&text, " RETURNING \"%s\"", key->name);
    transaction_allocated(t, !text.failed);
    const int64_t id = query_whole(t, (Statement){(const char *)text.data, cells, count});
    buffer_free(&text);
    return id;
}

const char *query_now(Transaction *t) {
    char text[32];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now.tv_sec, &(struct tm){0}));
    const char *kept = arena_string(&t->arena, text);
    transaction_allocated(t, kept != NULL);
    return kept;
}

int64_t query_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
