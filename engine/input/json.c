#include "engine/input/json.h"

#include "engine/input/encoding.h"
#include "engine/limits.h"
#include "render/image.h"

#include <math.h>
#include <stdlib.h>

/* Jansson can take 80 bytes for each byte of text, so a parse has an allowance. */
static _Thread_local size_t allowance = SIZE_MAX;

static void *allocate(size_t size) {
    enum { MALLOC_OVERHEAD = 16 };
    if (allowance != SIZE_MAX)
        allowance = allowance > size + MALLOC_OVERHEAD ? allowance - size - MALLOC_OVERHEAD : 0;
    return allowance ? malloc(size) : NULL;
}

__attribute__((constructor)) static void install_allocator(void) {
    json_set_alloc_funcs(allocate, free);
}

Bytes without_bom(Bytes text) {
    return bytes_start_with(text, "\xef\xbb\xbf") ? (Bytes){text.data + 3, text.size - 3} : text;
}

bool json_looks_like_object(Bytes text) {
    text = without_bom(text);
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(" \t\r\n", text.data[i]))
            return text.data[i] == '{';
    return false;
}

json_t *json_parse(Bytes text, Error *error) {
    if (text.size > LIMIT_JSON_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "the JSON is over the limit of %zu MiB",
                  LIMIT_JSON_BYTES / MIB);
        return NULL;
    }
    text = without_bom(text);
    json_error_t problem;
    allowance = LIMIT_JSON_MEMORY;
    json_t *value = json_loadb(text.size ? (const char *)text.data : "", text.size,
                               JSON_REJECT_DUPLICATES, &problem);
    if (!value && !allowance)
        error_set(error, ERROR_TOO_LARGE, "the JSON needs over %zu MiB to parse",
                  LIMIT_JSON_MEMORY / MIB);
    else if (!value)
        error_set(error, ERROR_INVALID, "JSON error at line %d, column %d: %s", problem.line,
                  problem.column, problem.text);
    allowance = SIZE_MAX;
    return value;
}

static int append_text(const char *text, size_t size, void *out) {
    buffer_append(out, text, size);
    return 0;
}

void json_append_new(Buffer *out, json_t *value, size_t flags) {
    flags |= JSON_ENCODE_ANY | (flags & JSON_MAX_INDENT ? 0 : JSON_COMPACT);
    out->failed |= json_dump_callback(value, append_text, out, flags) != 0;
    json_decref(value);
}

json_t *json_lossy_string(const char *text) {
    json_t *value = json_string(text);
    char *ascii = value ? NULL : strdup(text);
    if (!ascii)
        return value;
    for (char *c = ascii; *c; c++)
        if (*c & 128)
            *c = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *json_keys(json_t *object) {
    json_t *keys = json_array();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_array_append_new(keys, json_string(json_object_iter_key(at)));
    return keys;
}

json_t *json_base64(Bytes bytes) {
    Buffer text = {0};
    if (bytes.size)
        base64_encode(&text, bytes);
    json_t *value = json_stringn_nocheck((const char *)text.data, text.size);
    buffer_free(&text);
    return value;
}

json_t *json_plain_number(double value) {
    return fabs(value) < 0x1p53 && value == trunc(value) ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

json_t *json_color(uint32_t color, int channels) {
    json_t *array = json_array();
    for (int c = 0; c < channels; c++)
        json_array_append_new(array, json_integer(channel_of(color, c)));
    return array;
}
