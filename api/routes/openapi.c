/* Serves api/openapi.json, with what it leaves to the tables of shot fields and of error codes.
 *
 * A path there, and the schema View, name their groups of fields in `x-shot-fields`. A field needs
 * a schema there only if its form does not say enough. */
#include "api/routes/routes.h"
#include "engine/input/words.h"
#include "render/support/embed.h"

EMBED(openapi_text, "api/openapi.json")

static json_t *reference(const char *section, const char *name) {
    return json_pack("{ss+++}", "$ref", "#/components/", section, "/", name);
}

static json_t *words_json(const char *const *words, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < most && words[i]; i++)
        json_array_append_new(list, json_string(words[i]));
    return list;
}

static json_t *range_schema(const char *type, const ShotField *field) {
    return json_pack("{sssoso}", "type", type, "minimum", json_plain_number(field->low), "maximum",
                     json_plain_number(field->high));
}

static json_t *schema_of(const ShotField *field) {
    json_t *name = json_pack("{ssso*}", "type", "string", "enum",
                             field->choices ? words_json(field->choices, SIZE_MAX) : NULL);
    if (field->form == FORM_NAMES)
        return json_pack("{s[ss]so}", "type", "array", "string", "items", name);
    if (field->form == FORM_CHOICE && field->choices)
        json_object_set_new(name, "default", json_string(field->choices[0]));
    if (field->form == FORM_CHOICE || field->form == FORM_TEXT || field->form == FORM_JSON)
        return name;
    json_decref(name);
    switch (field->form) {
    case FORM_WHOLE:
        return range_schema("integer", field);
    case FORM_NUMBER:
        return range_schema("number", field);
    case FORM_SWITCH:
        return json_pack("{sssb}", "type", "boolean", "default", field->is_usually_on);
    default:
        return reference("schemas", field->form == FORM_HEX     ? "Hex"
                                    : field->form == FORM_RATIO ? "Ratio"
                                                                : "Vector");
    }
}

static void add_components(json_t *components) {
    json_t *schemas = json_object_get(components, "schemas");
    FOR_EACH_SHOT_FIELD (field) {
        json_object_set_new(json_object_get(components, "parameters"), field->name,
                            json_pack("{sssssssosbsb}", "name", field->name, "in", "query",
                                      "description", field->help, "schema", schema_of(field),
                                      "required", field->is_required, "explode", false));
        if (!json_object_get(schemas, field->name))
            json_object_set_new(schemas, field->name, schema_of(field));
    }
    json_object_set_new(json_object_get(schemas, "ErrorCode"), "enum",
                        words_json(error_code_names, ERROR_CODE_COUNT));
}

/* Removes the marker. 0 if there is none. */
static FieldGroup take_groups(json_t *object) {
    const char *words = json_text(object, "x-shot-fields");
    if (!words)
        return 0;
    const FieldGroup groups =
        (has_word(words, "mapless") ? FIELDS_VIEW | FIELDS_PART : FIELDS_MAP | FIELDS_USUAL) |
        (has_word(words, "moment") ? FIELDS_MOMENT : 0) |
        (has_word(words, "output") ? FIELDS_OUTPUT : 0) |
        (has_word(words, "pixel") ? FIELDS_PIXEL : 0) |
        (has_word(words, "range") ? FIELDS_RANGE : 0);
    json_object_del(object, "x-shot-fields");
    return groups;
}

static json_t *object_schema(FieldGroup groups) {
    json_t *required = json_array(), *properties = json_object();
    FOR_EACH_SHOT_FIELD (field) {
        if (field->group & groups)
            json_object_set_new(properties, field->name, reference("schemas", field->name));
        if (field->group & groups && field->is_required)
            json_array_append_new(required, json_string(field->name));
    }
    return json_pack("{sssosbso}", "type", "object", "required", required, "additionalProperties",
                     false, "properties", properties);
}

/* They come after any fields of the route's own. */
static void add_to_path(json_t *path) {
    const FieldGroup groups = take_groups(path);
    if (!groups)
        return;
    json_t *get = json_object_get(path, "get"), *post = json_object_get(path, "post"),
           *body = json_pack("{s{s{so}}}", "content", "application/json", "schema",
                             object_schema(groups));
    if (!json_object_get(get, "parameters"))
        json_object_set_new(get, "parameters", json_array());
    FOR_EACH_SHOT_FIELD (field)
        if (field->group & groups)
            json_array_append_new(json_object_get(get, "parameters"),
                                  reference("parameters", field->name));
    json_object_update_recursive(body, json_object_get(post, "requestBody"));
    json_object_set_new(post, "requestBody", body);
}

bool get_openapi(Call *call) {
    json_t *document = json_parse(openapi_text(), call->error);
    if (!document)
        return false;
    json_t *paths = json_object_get(document, "paths"),
           *components = json_object_get(document, "components");
    add_components(components);
    for (void *at = json_object_iter(paths); at; at = json_object_iter_next(paths, at))
        add_to_path(json_object_iter_value(at));
    json_t *schemas = json_object_get(components, "schemas");
    json_t *view = object_schema(take_groups(json_object_get(schemas, "View")));
    json_object_del(view, "required"); /* a reply leaves out a map that came inline */
    json_object_set_new(schemas, "View", view);
    return reply_json(call->reply, document);
}
