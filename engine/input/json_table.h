/* The long tables of a scene's inline meshes, which are most of its text.
 *
 * Jansson takes ten times as long over their numbers as reading them does, and as much more memory.
 * So a table that is regular is lifted out of the text first, and stands in the document as a
 * string of doubles after a NUL, which no other string can hold. */
#pragma once

#include "engine/input/field.h"

/* As json_parse_piece, for a map of any kind. */
json_t *json_parse_map(Bytes text, JsonPlace place, Error *error);

typedef struct {
    size_t rows, width;
    const char *numbers;
} JsonTable;

/* It has no rows unless the value is a table that was lifted. */
JsonTable json_table(const json_t *json);

static inline double table_number(const JsonTable *table, size_t row, size_t column) {
    double number;
    memcpy(&number, table->numbers + (row * table->width + column) * sizeof number, sizeof number);
    return number;
}

/* Rows of numbers, whether they were lifted or not. */
typedef struct {
    Field field;
    size_t count;
    JsonTable lifted;
    json_t *row; /* holds each of that one's in turn */
} TableReader;

#define ANY_LENGTH SIZE_MAX

/* It must have that many rows. Close it even if it fails. */
TableReader table_open(Field field, size_t count);
/* Valid until the next. A table that was left out has rows that are left out. */
Field table_row(TableReader *table, size_t index);
void table_close(TableReader *table);
