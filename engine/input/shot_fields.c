#include "engine/input/shot_fields.h"

#include "engine/input/hex.h"
#include "engine/input/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const ShotField *shot_field_named(const char *name, FieldGroup groups) {
    FOR_EACH_SHOT_FIELD (field)
        if (field->group & groups && strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

FieldNames shot_field_names(FieldGroup groups, bool required) {
    /* The usual ones come first, then the route's, and then those of kinds. */
    const FieldGroup common = FIELDS_VIEW | FIELDS_BACKEND;
    const FieldGroup turns[] = {common, ~(common | FIELDS_OF_KINDS), FIELDS_OF_KINDS};
    FieldNames names = {""};
    for (size_t turn = 0, length = 0; turn < COUNT_OF(turns); turn++)
        FOR_EACH_SHOT_FIELD (field)
            if (field->group & groups & turns[turn] && field->is_required == required &&
                length < sizeof names.text)
                length += (size_t)snprintf(names.text + length, sizeof names.text - length, "%s%s",
                                           length ? " " : "", field->name);
    return names;
}

json_t *number_or_text(const char *text) {
    char *end;
    double value = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] && isfinite(value) ? json_plain_number(value)
                                                                   : json_string(text);
}

/* Not 012 or 1E0, which a field that takes hexadecimal must be able to tell from 12 and 1. */
static bool is_plain_decimal(const char *text) {
    return !text[strspn(text, "0123456789.")] && (text[0] != '0' || !text[1] || text[1] == '.');
}

json_t *vector_from_text(const char *text) {
    json_t *parts = split_at_commas(text);
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_array_set_new(parts, i, number_or_text(json_string_value(json_array_get(parts, i))));
    return parts;
}

json_t *shot_field_from_text(const ShotField *field, const char *text) {
    switch (field->form) {
    case FORM_WHOLE:
    case FORM_NUMBER:
    case FORM_RATIO:
        return number_or_text(text);
    case FORM_HEX:
    case FORM_SWITCH:
    case FORM_JSON:
        return is_plain_decimal(text) ? number_or_text(text) : json_string(text);
    case FORM_VECTOR:
        return vector_from_text(text);
    default:
        return json_string(text);
    }
}

static double get_ratio(const Field *value, double low, double high) {
    const char *text = json_string_value(value->json);
    char *end = NULL;
    double across = text ? strtod(text, &end) : 0;
    double down = end && (*end == ':' || *end == '/') ? strtod(end + 1, &end) : 0;
    if (end && down > 0 && !*end && across / down >= low && across / down <= high)
        return across / down;
    return get_number(value, NULL, low, high, 0);
}

bool get_switch(const Field *value) {
    const char *text = json_string_value(value->json);
    if (text && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0))
        return strcasecmp(text, "true") == 0;
    return json_is_number(value->json) ? get_int(value, NULL, 0, 1, 0)
                                       : get_flag(value, NULL, false);
}

/* Null if it is spelt by leaving it out, or is not read here. */
static json_t *canonical(const ShotField *field, const Field *value) {
    int number;
    switch (field->form) {
    case FORM_WHOLE:
    case FORM_HEX:
        number = (field->form == FORM_HEX ? get_hex : get_int)(value, NULL, (int)field->low,
                                                               (int)field->high, 0);
        return number == 0 && field->zero_is_usual ? json_null()
               : field->hex_digits ? json_sprintf("0x%0*X", field->hex_digits, number)
                                   : json_integer(number);
    case FORM_NUMBER:
        return json_plain_number(get_number(value, NULL, field->low, field->high, 0));
    case FORM_RATIO:
        return json_real(get_ratio(value, field->low, field->high));
    case FORM_SWITCH:
        return get_switch(value) == field->is_usually_on ? json_null()
                                                         : json_boolean(!field->is_usually_on);
    case FORM_CHOICE:
        number = get_choice(value, NULL, field->choices, 0);
        return number ? json_string(field->choices[number]) : json_null();
    default:
        return json_null();
    }
}

void shot_fields_read(const Field *fields, FieldGroup groups, json_t *values) {
    FOR_EACH_SHOT_FIELD (field) {
        const Field value = field_at(fields, field->name);
        json_t *spelt =
            value.json && field->group & groups ? canonical(field, &value) : json_null();
        if (!json_is_null(spelt))
            field_allocated(fields, json_object_set_new(values, field->name, spelt) == 0);
    }
}

int shot_field_number(const json_t *values, const char *name, int otherwise) {
    const Field root = field_root((json_t *)values, &(Reader){&(Error){0}});
    return get_hex(&root, name, 0, INT32_MAX, otherwise);
}

int shot_field_choice(const json_t *values, const char *name) {
    const Field root = field_root((json_t *)values, &(Reader){&(Error){0}});
    return get_choice(&root, name, shot_field_named(name, ~0U)->choices, 0);
}

json_t *shot_fields_pick(const json_t *values, FieldGroup groups) {
    json_t *picked = json_object();
    FOR_EACH_SHOT_FIELD (field)
        if (field->group & groups && json_object_get(values, field->name))
            json_object_set(picked, field->name, json_object_get(values, field->name));
    return picked;
}
