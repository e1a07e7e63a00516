#include "engine/input/field.h"

#include "engine/input/words.h"
#include "render/image/image.h"
#include "render/support/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static json_t *unless_null(json_t *json) {
    return json_is_null(json) ? NULL : json;
}

Field field_at(const Field *parent, const char *key) {
    if (!key)
        return *parent;
    return (Field){unless_null(json_object_get(parent->json, key)), parent->reader, parent, key, 0};
}

Field field_item(const Field *array, size_t index) {
    return (Field){json_array_get(array->json, index), array->reader, array, NULL, index};
}

bool field_has(const Field *parent, const char *key) {
    return field_at(parent, key).json != NULL;
}

bool field_fail_with(const Field *parent, const char *key, const Error *cause) {
    if (!field_ok(parent))
        return false;
    Field field = field_at(parent, key);
    char path[512] = "", longer[sizeof path];
    for (const Field *f = &field; f->parent; f = f->parent) {
        const char *dot = path[0] && path[0] != '[' ? "." : "";
        if (f->key)
            snprintf(longer, sizeof longer, "%.100s%s%.400s", f->key, dot, path);
        else
            snprintf(longer, sizeof longer, "[%zu]%s%.400s", f->index, dot, path);
        memcpy(path, longer, sizeof path);
    }
    parent->reader->failed = true;
    *parent->reader->error = *cause;
    if (path[0])
        error_prefix(parent->reader->error, "%s", path);
    return false;
}

bool field_fail(const Field *parent, const char *key, const char *format, ...) {
    Error error = {.code = ERROR_INVALID};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    return field_fail_with(parent, key, &error);
}

__attribute__((format(printf, 2, 3))) static bool expected(const Field *field, const char *format,
                                                           ...) {
    char wanted[1024], found[64] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wanted, sizeof wanted, format, arguments);
    va_end(arguments);
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12);
    if (json_dumpb(field->json, found, sizeof found - 1, flags) >= sizeof found)
        return field_fail(field, NULL, "expected %s", wanted);
    return field_fail(field, NULL, "expected %s, not %s", wanted, found);
}

static bool is_there(const Field *field) {
    return field->json && field_ok(field);
}

static bool is_object(const Field *field) {
    return is_there(field) && (json_is_object(field->json) || expected(field, "an object"));
}

bool field_is_object(const Field *field, const char *required, const char *optional) {
    if (field_ok(field) && !job_check(field->reader->error))
        field->reader->failed = true;
    if (!is_object(field))
        return false;
    for (Field member = {0}; optional && field_next_member(field, &member);)
        if (!has_word(required, member.key) && !has_word(optional, member.key))
            return field_fail(&member, NULL, "unknown field; the fields here are: %s%s%s", required,
                              *required && *optional ? " " : "", optional);
    for (size_t length; *required; required += length + (required[length] == ' ')) {
        length = strcspn(required, " ");
        if (!unless_null(json_object_getn(field->json, required, length)))
            return field_fail(field, NULL, "the field \"%.*s\" is missing", (int)length, required);
    }
    return true;
}

size_t field_length(const Field *array, size_t least, size_t most) {
    if (!is_there(array))
        return 0;
    size_t length = json_array_size(array->json);
    if (json_is_array(array->json) && length >= least && length <= most)
        return length;
    if (least == most)
        return expected(array, "an array of %zu", least);
    return most == SIZE_MAX ? expected(array, least ? "an array of %zu or more" : "an array", least)
                            : expected(array, "an array of %zu to %zu", least, most);
}

bool field_next_member(const Field *object, Field *member) {
    if (!is_object(object))
        return false;
    void *place = member->key
                      ? json_object_iter_next(object->json, json_object_key_to_iter(member->key))
                      : json_object_iter(object->json);
    if (place)
        *member = (Field){json_object_iter_value(place), object->reader, object,
                          json_object_iter_key(place), 0};
    return place != NULL;
}

double get_number(const Field *parent, const char *key, double low, double high, double otherwise) {
    Field field = field_at(parent, key);
    if (!is_there(&field))
        return otherwise;
    double value = json_number_value(field.json);
    if (json_is_number(field.json) && value >= low && value <= high)
        return value;
    expected(&field, "a number from %.10g to %.10g", low, high);
    return otherwise;
}

float get_float(const Field *parent, const char *key, float otherwise) {
    return (float)get_number(parent, key, -FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, otherwise);
}

int64_t get_whole(const Field *parent, const char *key, int64_t low, int64_t high,
                  int64_t otherwise) {
    Field field = field_at(parent, key);
    if (!is_there(&field))
        return otherwise;
    double value = json_number_value(field.json);
    if (json_is_number(field.json) && value >= (double)low && value <= (double)high &&
        value == (double)(int64_t)value)
        return (int64_t)value;
    expected(&field, "a whole number from %lld to %lld", (long long)low, (long long)high);
    return otherwise;
}

bool get_flag(const Field *parent, const char *key, bool otherwise) {
    Field field = field_at(parent, key);
    if (!is_there(&field))
        return otherwise;
    return json_is_boolean(field.json) ? json_is_true(field.json)
                                       : expected(&field, "true or false");
}

const char *get_string(const Field *parent, const char *key, const char *otherwise) {
    Field field = field_at(parent, key);
    if (is_there(&field) && (json_is_string(field.json) || expected(&field, "a string")))
        return json_string_value(field.json);
    return otherwise;
}

int get_choice(const Field *parent, const char *key, const char *const *names, int otherwise) {
    Field field = field_at(parent, key);
    if (!is_there(&field))
        return otherwise;
    for (int i = 0; names[i] && json_is_string(field.json); i++)
        if (strcmp(names[i], json_string_value(field.json)) == 0)
            return i;
    Buffer list = {0};
    for (int i = 0; names[i]; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", names[i]);
    if (field_allocated(&field, !list.failed))
        expected(&field, "one of %s", (const char *)list.data);
    buffer_free(&list);
    return otherwise;
}

uint32_t get_color(const Field *parent, const char *key, uint32_t otherwise) {
    Field field = field_at(parent, key);
    int channels[4] = {0, 0, 0, 128};
    size_t count = field_length(&field, 3, 4);
    if (!count || !get_ints(&field, NULL, count, 0, 255, channels))
        return otherwise;
    return rgba(channels[0], channels[1], channels[2], channels[3]);
}

bool get_floats(const Field *parent, const char *key, size_t count, float *out) {
    Field field = field_at(parent, key);
    count = field_length(&field, count, count);
    for (size_t i = 0; i < count; i++) {
        Field item = field_item(&field, i);
        out[i] = get_float(&item, NULL, 0);
    }
    return count && field_ok(&field);
}

bool get_ints(const Field *parent, const char *key, size_t count, int low, int high, int *out) {
    Field field = field_at(parent, key);
    count = field_length(&field, count, count);
    for (size_t i = 0; i < count; i++) {
        Field item = field_item(&field, i);
        out[i] = get_int(&item, NULL, low, high, low);
    }
    return count && field_ok(&field);
}

void append_names(Buffer *out, json_t *names) {
    enum { LIST_BYTES = 1700 };
    size_t count = json_object_size(names) + json_array_size(names), shown = 0;
    void *place = json_object_iter(names);
    for (; shown < count && out->size < LIST_BYTES; shown++) {
        buffer_printf(out, "%s%.100s", shown ? ", " : "",
                      place ? json_object_iter_key(place)
                            : json_string_value(json_array_get(names, shown)));
        place = json_object_iter_next(names, place);
    }
    if (shown < count)
        buffer_printf(out, " and %zu more", count - shown);
}

bool fail_unknown(Error *error, const char *what, const char *name, json_t *known) {
    Buffer list = {0};
    append_names(&list, known);
    error_set(error, ERROR_INVALID, "no %s is named \"%.100s\"; there are%s%s", what, name,
              list.data ? ": " : " none", list.data ? (const char *)list.data : "");
    buffer_free(&list);
    return false;
}

bool field_fail_unknown(const Field *parent, const char *key, const char *what, const char *name,
                        json_t *known) {
    Error error;
    fail_unknown(&error, what, name, known);
    return field_fail_with(parent, key, &error);
}
