#include "clients/cli/command.h"

#include "engine/input/encoding.h"
#include "engine/input/words.h"

#include <stdlib.h>

const char *flag_or_variable(const Invocation *call, const char *name, const char *variables) {
    json_t *values = json_object_get(call->flags, name);
    if (values)
        return json_string_value(json_array_get(values, json_array_size(values) - 1));
    for (char variable[64]; next_word(&variables, variable, sizeof variable);) {
        const char *value = getenv(variable);
        if (value && *value)
            return value;
    }
    return NULL;
}

bool flag_number(const Invocation *call, const char *name, double low, double high, double *out) {
    const char *text = flag(call, name);
    if (!text)
        return true;
    char *end;
    *out = strtod(text, &end);
    return (end > text && !*end && *out >= low && *out <= high) ||
           FAIL(call->error, ERROR_INVALID,
                "--%s: expected a number from %.10g to %.10g, not \"%s\"", name, low, high, text);
}

bool flag_whole(const Invocation *call, const char *name, int low, int high, int *out) {
    double value = *out;
    if (!flag_number(call, name, low, high, &value))
        return false;
    *out = (int)value;
    return *out == value || FAIL(call->error, ERROR_INVALID, "--%s: expected a whole number", name);
}

void query_add(Buffer *query, const char *name, const char *value) {
    buffer_printf(query, "&%s=", name);
    percent_encode(query, value);
}

FlagName flag_name(const char *name) {
    FlagName spelt;
    snprintf(spelt.text, sizeof spelt.text, "%s", name);
    for (char *line = spelt.text; (line = strchr(line, '_'));)
        *line = '-';
    return spelt;
}

void flags_to_query(const Invocation *call, FieldGroup groups, Buffer *query) {
    FOR_EACH_SHOT_FIELD (field) {
        json_t *values = field->group & groups ? json_object_get(call->flags, field->name) : NULL;
        for (size_t i = 0; i < json_array_size(values); i++)
            query_add(query, field->name, json_string_value(json_array_get(values, i)));
    }
}
