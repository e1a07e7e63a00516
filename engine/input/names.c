#include "engine/input/names.h"

json_t *split_at_commas(const char *text) {
    json_t *parts = json_array();
    for (size_t length; *(text += strspn(text, " ")); text += length + (text[length] == ',')) {
        size_t kept = length = strcspn(text, ",");
        while (kept > 0 && text[kept - 1] == ' ')
            kept--;
        json_array_append_new(parts, json_stringn(text, kept));
    }
    return parts;
}

json_t *read_names(const Field *list, const json_t *whole) {
    json_t *names = json_object();
    bool is_text = json_is_string(list->json);
    for (size_t i = 0, count = is_text ? 1 : field_length(list, 0, SIZE_MAX); i < count; i++) {
        Field item = is_text ? *list : field_item(list, i);
        const char *text = get_string(&item, NULL, "");
        json_t *parts =
            json_object_get(whole, text) ? json_pack("[s]", text) : split_at_commas(text);
        for (size_t p = 0; p < json_array_size(parts); p++)
            json_object_set(names, json_string_value(json_array_get(parts, p)), json_true());
        json_decref(parts);
    }
    field_allocated(list, names != NULL);
    return names;
}
