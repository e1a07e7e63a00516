#include "engine/input/json.h"

#include "engine/input/encoding.h"
#include "engine/input/json_text.h"
#include "engine/input/limits.h"
#include "render/image/image.h"
#include "render/support/budget.h"

#include <ctype.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>

/* Jansson can take 80 bytes for each byte of text, so a parse is measured as it goes. */
static _Thread_local struct {
    bool is_parsing, has_run_out;
    size_t used;
} parse;

static bool may_go_on(Error *error) {
    if (parse.used > LIMIT_JSON_MEMORY)
        return FAIL(error, ERROR_TOO_LARGE, "the JSON is over the limit of %zu MiB once parsed",
                    LIMIT_JSON_MEMORY / MIB);
    return job_check(error) && (!parse.has_run_out || error_no_memory(error));
}

static size_t cost_of(void *block) {
    return block ? malloc_usable_size(block) + sizeof(size_t) : 0;
}

static void *allocate(size_t size) {
    void *block = parse.is_parsing && parse.has_run_out ? NULL : malloc(size);
    if (parse.is_parsing) {
        parse.used += cost_of(block);
        parse.has_run_out |= !block;
    }
    return block;
}

static void release(void *block) {
    if (parse.is_parsing && !shelf_is_locked())
        parse.used -= cost_of(block);
    free(block);
}

__attribute__((constructor)) static void install_allocator(void) {
    json_set_alloc_funcs(allocate, release);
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

typedef struct {
    Bytes rest;
    Error *error;
    bool is_refused;
} Feed;

/* A parse is stopped by ending its text: Jansson does not survive every failed allocation. */
static size_t feed_text(void *out, size_t size, void *context) {
    Feed *feed = context;
    size = size < feed->rest.size ? size : feed->rest.size;
    if ((feed->is_refused = !may_go_on(feed->error)) || size == 0)
        return 0;
    memcpy(out, feed->rest.data, size);
    feed->rest = (Bytes){feed->rest.data + size, feed->rest.size - size};
    return size;
}

/* Jansson stops just after the character that it did not expect. */
static const char *cause_of(Bytes text, const json_error_t *problem) {
    const size_t at = (size_t)problem->position - 1;
    const Bytes rest = at < text.size ? (Bytes){text.data + at, text.size - at} : (Bytes){0};
    size_t before = rest.size ? at : 0;
    while (before > 0 && isspace(text.data[before - 1]))
        before--;
    if (bytes_start_with(rest, "//") || bytes_start_with(rest, "/*") || bytes_start_with(rest, "#"))
        return "a comment, which JSON does not allow";
    if (before > 0 && text.data[before - 1] == ',' && (*rest.data == '}' || *rest.data == ']'))
        return "a comma after the last item, which JSON does not allow";
    if (json_error_code(problem) == json_error_null_character)
        return "text may not hold \\u0000";
    return text.size ? problem->text : "it is empty";
}

static json_t *parse_with(Bytes text, size_t flags, JsonPlace place, Error *error) {
    if (text.size > LIMIT_JSON_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "the JSON is over the limit of %zu MiB",
                  LIMIT_JSON_BYTES / MIB);
        return NULL;
    }
    Feed feed = {without_bom(text), error};
    json_error_t problem;
    parse = (__typeof__(parse)){.is_parsing = true};
    json_t *value = json_load_callback(feed_text, &feed, JSON_REJECT_DUPLICATES | flags, &problem);
    parse.is_parsing = false;
    if (feed.is_refused || (parse.has_run_out && !error_no_memory(error))) {
        json_decref(value);
        return NULL;
    }
    if (!value && json_error_code(&problem) == json_error_stack_overflow)
        error_set(error, ERROR_TOO_LARGE, "the JSON is nested past the limit of %d",
                  JSON_PARSER_MAX_DEPTH);
    else if (!value)
        error_set(error, ERROR_INVALID, "JSON error at line %d, column %d: %s",
                  problem.line + (problem.line >= place.from_line ? place.lines : 0),
                  problem.column + (problem.line == place.from_line ? place.columns : 0),
                  cause_of(without_bom(text), &problem));
    return value;
}

json_t *json_parse(Bytes text, Error *error) {
    return parse_with(text, 0, (JsonPlace){0}, error);
}

json_t *json_parse_piece(Bytes text, JsonPlace place, Error *error) {
    return parse_with(text, JSON_DECODE_ANY, place, error);
}

json_t *json_parse_gltf(Bytes text, Error *error) {
    Buffer copy = {0};
    buffer_append(&copy, text.data, text.size);
    json_t *value = NULL;
    if (!copy.failed || error_no_memory(error)) {
        json_text_blank(copy.data, copy.size, "extras");
        value = parse_with(buffer_bytes(&copy), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL,
                           (JsonPlace){0}, error);
    }
    buffer_free(&copy);
    return value;
}

static int append_text(const char *text, size_t size, void *out) {
    buffer_append(out, text, size);
    return job_is_stopped() ? -1 : 0;
}

void json_append_new(Buffer *out, json_t *value, size_t flags) {
    /* Left to itself, Jansson prints 17 digits up to 2.14, and since then as few as will do. This
     * text is in PNGs and ETags. */
    flags |= JSON_ENCODE_ANY | (flags & JSON_MAX_INDENT ? 0 : JSON_COMPACT) |
             (flags & JSON_REAL_PRECISION(31) ? 0 : JSON_REAL_PRECISION(17));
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

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

json_t *json_sorted(json_t *names) {
    const size_t count = json_array_size(names);
    const char **texts = names ? calloc(count + 1, sizeof *texts) : NULL;
    json_t *sorted = texts ? json_array() : NULL;
    for (size_t i = 0; sorted && i < count; i++)
        texts[i] = json_is_string(json_array_get(names, i))
                       ? json_string_value(json_array_get(names, i))
                       : "";
    if (sorted)
        qsort(texts, count, sizeof *texts, by_text);
    for (size_t i = 0; sorted && i < count; i++)
        json_array_append_new(sorted, json_string(texts[i]));
    free(texts);
    json_decref(names);
    return sorted;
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

json_t *json_rect(Rect r) {
    return rect_is_empty(r) ? json_null()
                            : json_pack("[iiii]", r.x0, r.y0, r.x1 - r.x0, r.y1 - r.y0);
}
