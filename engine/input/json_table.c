#include "engine/input/json_table.h"

#include "engine/input/json_text.h"
#include "engine/input/limits.h"
#include "render/support/job.h"

#include <stdlib.h>

/* A packed table is a NUL, its width in a byte, and then the doubles. */
enum { HEADER_BYTES = 2, LEAST_ROWS = 32, MOST_WIDTH = 4 };

/* Stands for a table while the text is parsed. */
#define MARK "\\u0001"

typedef struct {
    const uint8_t *at, *end;
} Cursor;

static bool is_digit_next(const Cursor *c) {
    return c->at < c->end && *c->at >= '0' && *c->at <= '9';
}

static bool takes(Cursor *c, uint8_t wanted) {
    while (c->at < c->end && (*c->at == ' ' || *c->at == '\n' || *c->at == '\r' || *c->at == '\t'))
        c->at++;
    const bool is_there = c->at < c->end && *c->at == wanted;
    c->at += is_there;
    return is_there;
}

/* A decimal of up to 15 digits is the quotient of two exact doubles, so it rounds as in strtod. */
static bool take_short_number(Cursor *c, double *out) {
    const int sign = takes(c, '-') ? -1 : 1;
    const uint8_t *start = c->at, *point = NULL;
    int64_t digits = 0, scale = 1;
    for (; c->at - start < 15 && is_digit_next(c); c->at++) {
        digits = 10 * digits + (*c->at - '0');
        scale *= point ? 10 : 1;
        if (!point && c->at + 1 < c->end && c->at[1] == '.')
            point = ++c->at;
    }
    const ptrdiff_t whole = (point ? point : c->at) - start;
    *out = digits ? (double)(sign * digits) / (double)scale : point ? sign * 0.0 : 0;
    return whole > 0 && (whole == 1 || *start != '0') && (!point || scale > 1) &&
           !is_digit_next(c) && (c->at == c->end || (*c->at | 32) != 'e');
}

/* Any other is left to Jansson. */
static bool take_number(Cursor *c, double *out) {
    const uint8_t *start = c->at;
    if (take_short_number(c, out))
        return true;
    for (c->at = start; c->at < c->end && *c->at != ',' && *c->at != ']' && c->at - start < 200;)
        c->at++;
    json_t *json = json_loadb((const char *)start, (size_t)(c->at - start), JSON_DECODE_ANY, NULL);
    const bool is_number = json_is_number(json);
    *out = json_number_value(json);
    json_decref(json);
    return is_number;
}

/* False unless what follows is a long array of rows that are all as wide. */
static bool take_table(Cursor *c, Buffer *packed) {
    size_t rows = 0, width = 0;
    buffer_append(packed, "\0", HEADER_BYTES);
    if (!takes(c, '['))
        return false;
    do {
        double row[MOST_WIDTH];
        size_t count = 0;
        if (!takes(c, '[') || job_is_stopped())
            return false;
        do {
            if (count == MOST_WIDTH || !take_number(c, &row[count++]))
                return false;
        } while (takes(c, ','));
        width = rows++ ? width : count;
        if (!takes(c, ']') || count != width)
            return false;
        buffer_append(packed, row, count * sizeof *row);
    } while (takes(c, ','));
    if (packed->failed)
        return false;
    packed->data[1] = (uint8_t)width;
    return takes(c, ']') && rows >= LEAST_ROWS;
}

/* Copies the text, with the mark and a number among `tables` in place of each. */
static void lift_tables(Bytes text, Buffer *rest, json_t *tables) {
    Buffer packed = {0};
    size_t copied = 0;
    for (size_t at = 0;
         (at = json_text_next_value(text, at, "positions colors normals uvs triangles"));) {
        Cursor c = {text.data + at, text.data + text.size};
        packed.size = 0;
        if (!take_table(&c, &packed))
            continue;
        buffer_append(rest, text.data + copied, at - copied);
        buffer_printf(rest, "\"" MARK "%zu\"", json_array_size(tables));
        rest->failed |= json_array_append_new(
                            tables, json_stringn_nocheck((char *)packed.data, packed.size)) != 0;
        copied = at = (size_t)(c.at - text.data);
    }
    buffer_append(rest, text.data + copied, text.size - copied);
    buffer_free(&packed);
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static void put_tables_back(json_t *json, json_t *tables) {
    for (size_t i = 0; i < json_array_size(json); i++)
        put_tables_back(json_array_get(json, i), tables);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        const char *text = json_string_value(json_object_iter_value(at));
        if (text && *text == 1)
            json_object_iter_set(json, at, json_array_get(tables, strtoul(text + 1, NULL, 10)));
        else
            put_tables_back(json_object_iter_value(at), tables);
    }
}

/* Damage is told by parsing the text as it is, so that its line and column are right. */
json_t *json_parse_map(Bytes text, JsonPlace place, Error *error) {
    json_t *document = NULL;
    if (text.size <= LIMIT_JSON_BYTES &&
        bytes_start_with(json_text_member(text, "kind"), "\"scene\"") &&
        !bytes_contain(text, MARK)) {
        json_t *tables = json_array();
        Buffer rest = {0};
        lift_tables(text, &rest, tables);
        document = rest.failed ? NULL : json_parse(buffer_bytes(&rest), error);
        put_tables_back(document, tables);
        json_decref(tables);
        buffer_free(&rest);
    }
    return document ? document : json_parse_piece(text, place, error);
}

JsonTable json_table(const json_t *json) {
    const char *packed = json_string_value(json);
    if (json_string_length(json) == 0 || *packed)
        return (JsonTable){0};
    const size_t width = (size_t)packed[1];
    return (JsonTable){json_string_length(json) / (width * sizeof(double)), width,
                       packed + HEADER_BYTES};
}

TableReader table_open(Field field, size_t count) {
    const JsonTable lifted = json_table(field.json);
    if (!lifted.rows)
        return (TableReader){field, field_length(&field, count == ANY_LENGTH ? 0 : count, count)};
    const TableReader table = {field, lifted.rows, lifted, json_array()};
    for (size_t i = 0; i < lifted.width; i++)
        field_allocated(&field, json_array_append_new(table.row, json_real(0)) == 0);
    if (count != ANY_LENGTH && table.count != count)
        field_fail(&field, NULL, "expected an array of %zu", count);
    return table;
}

Field table_row(TableReader *table, size_t index) {
    Field row = field_item(&table->field, index);
    if (index >= table->lifted.rows)
        return row;
    row.json = table->row;
    for (size_t i = 0; i < table->lifted.width; i++)
        json_real_set(json_array_get(row.json, i), table_number(&table->lifted, index, i));
    return row;
}

void table_close(TableReader *table) {
    json_decref(table->row);
}
