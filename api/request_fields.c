#include "api/request_fields.h"

#include "engine/input/encoding.h"
#include "engine/input/file_type.h"
#include "engine/input/names.h"
#include "engine/input/words.h"
#include "engine/map/own_fields.h"

#include <math.h>
#include <stdlib.h>

static bool is_one_of(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys != NULL;
}

/* Text that is no number stays text, for the reader of the field to refuse. */
static json_t *number_or_text(const char *text) {
    char *end;
    double value = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] && isfinite(value) ? json_plain_number(value)
                                                                   : json_string(text);
}

/* Not 012 or 1E0, which a field that takes hexadecimal must be able to tell from 12 and 1. */
static bool is_plain_decimal(const char *text) {
    return !text[strspn(text, "0123456789.")] && (text[0] != '0' || !text[1] || text[1] == '.');
}

static json_t *value_of(const char *key, const char *text) {
    static const char *const numbers[] = {"limit",  "before", "keep", "step", "width",
                                          "height", "aspect", "upto", "fov",  "x",
                                          "y",      "from",   "to",   NULL};
    static const char *const vectors[] = {"eye", "target", "up", NULL};
    if (is_one_of(key, numbers) ||
        (is_plain_decimal(text) && has_word(own_field_names().text, key)))
        return number_or_text(text);
    if (!is_one_of(key, vectors))
        return json_string(text);
    json_t *parts = split_at_commas(text);
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_array_set_new(parts, i, number_or_text(json_string_value(json_array_get(parts, i))));
    return parts;
}

static bool is_text(const Buffer *bytes) {
    json_t *text = json_string((const char *)bytes->data);
    bool whole = text && json_string_length(text) == bytes->size;
    json_decref(text);
    return whole;
}

static bool add_item(json_t *fields, const Buffer *name, const Buffer *text, Error *error) {
    static const char *const lists[] = {"off", "hide", "animation", NULL};
    const char *key = (const char *)name->data;
    if (name->failed || text->failed)
        return error_no_memory(error);
    if (!is_text(name) || !is_text(text))
        return FAIL(error, ERROR_INVALID, "%.100s: expected UTF-8 text with no zero byte", key);
    json_t *known = json_object_get(fields, key), *value = value_of(key, (const char *)text->data);
    if (is_one_of(key, lists) && json_is_array(known))
        return json_array_append_new(known, value) == 0 || error_no_memory(error);
    if (json_object_set_new(fields, key, is_one_of(key, lists) ? json_pack("[o]", value) : value) !=
        0)
        return error_no_memory(error);
    return !known || FAIL(error, ERROR_INVALID, "%.100s: given more than once", key);
}

static json_t *body_fields(Bytes body, Error *error) {
    json_t *fields = body.size ? json_parse(body, error) : json_object();
    if (!fields && error->code == ERROR_INVALID && file_type_of(body) == FILE_GLTF)
        fields = json_parse_gltf(body, error);
    if (json_object_get(fields, "kind") || json_object_get(fields, "asset"))
        fields = json_pack("{so}", "map", fields);
    if (!fields || json_is_object(fields))
        return fields;
    json_decref(fields);
    error_set(error, ERROR_INVALID, "the body must be a JSON object");
    return NULL;
}

json_t *request_fields(const Request *request, Error *error) {
    error_no_memory(error);
    json_t *fields = body_fields(request->body, error);
    for (size_t i = 0; fields && i < request->query.count; i++) {
        const QueryItem *item = &request->query.items[i];
        Buffer key = {0}, value = {0};
        percent_decode(&key, item->key);
        percent_decode(&value, item->value ? item->value : "");
        if ((key.size || value.size) && !add_item(fields, &key, &value, error)) {
            json_decref(fields);
            fields = NULL;
        }
        buffer_free(&key);
        buffer_free(&value);
    }
    return fields;
}
