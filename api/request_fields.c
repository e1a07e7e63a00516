#include "api/request_fields.h"

#include "engine/input/encoding.h"
#include "engine/input/file_type.h"
#include "engine/input/shot_fields.h"
#include "engine/input/words.h"

static json_t *value_of(const ShotField *field, const char *key, const char *text) {
    return field ? shot_field_from_text(field, text)
           : has_word("limit before keep offset draw level address", key) ||
                   strstr(key, "_tolerance")
               ? number_or_text(text)
               : json_string(text);
}

static bool is_text(const Buffer *bytes) {
    json_t *text = json_string((const char *)bytes->data);
    bool whole = text && json_string_length(text) == bytes->size;
    json_decref(text);
    return whole;
}

static bool add_item(json_t *fields, const Buffer *name, const Buffer *text, Error *error) {
    const char *key = (const char *)name->data;
    if (name->failed || text->failed)
        return error_no_memory(error);
    if (!is_text(name) || !is_text(text))
        return FAIL(error, ERROR_INVALID, "%.100s: expected UTF-8 text with no zero byte", key);
    const ShotField *field = shot_field_named(key, ~0U);
    const bool is_list = field && field->form == FORM_NAMES;
    json_t *known = json_object_get(fields, key),
           *value = value_of(field, key, (const char *)text->data);
    if (is_list && json_is_array(known))
        return json_array_append_new(known, value) == 0 || error_no_memory(error);
    if (json_object_set_new(fields, key, is_list ? json_pack("[o]", value) : value) != 0)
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
