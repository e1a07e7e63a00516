/* JSON text in and out. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"
#include "render/support/rect.h"

#include <jansson.h>

Bytes without_bom(Bytes text);

/* Whether the text starts as a JSON object does. */
bool json_looks_like_object(Bytes text);

/* NULL on failure, with the line and column in the error. Repeated keys are refused. */
json_t *json_parse(Bytes text, Error *error);

/* Where a piece of text stood in its file: from that line of the piece on, so many lines lower; and
 * that line itself, so many columns further right. Zeroed, the piece is the file. */
typedef struct {
    int from_line, lines, columns;
} JsonPlace;

/* The same for a piece of a file, which may be any value. */
json_t *json_parse_piece(Bytes text, JsonPlace place, Error *error);

/* The same for a glTF, whose `extras` are other programs' own and may hold anything: each becomes
 * 0. Every number is a real. */
json_t *json_parse_gltf(Bytes text, Error *error);

/* Appends compact JSON, and releases the value. A NULL value fails the buffer. */
void json_append_new(Buffer *out, json_t *value, size_t flags);

/* A string of any bytes: if they are not UTF-8, those above 127 become question marks. */
json_t *json_lossy_string(const char *text);

/* An object's keys, as an array. */
json_t *json_keys(json_t *object);

/* Takes an array of strings, and gives it in the order of their bytes. */
json_t *json_sorted(json_t *names);

/* NULL if there are no bytes. */
json_t *json_base64(Bytes bytes);

/* The string member of an object, or NULL; and the whole-number one, or 0. */
static inline const char *json_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static inline json_int_t json_whole(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* An integer if the value is whole. */
json_t *json_plain_number(double value);

/* [r, g, b] or [r, g, b, a]. */
json_t *json_color(uint32_t color, int channels);

/* [x, y, width, height], or null if it is empty. */
json_t *json_rect(Rect rect);
