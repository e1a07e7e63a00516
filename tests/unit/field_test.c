/* Checked values out of JSON, and the table of shot fields. */
#include "engine/input/shot_fields.h"
#include "engine/input/words.h"
#include "tests/support/check.h"

static json_t *parsed(const char *text) {
    return json_parse(text_bytes(text), &(Error){0});
}

TEST(the_first_error_sticks_and_has_its_whole_path) {
    json_t *document =
        parsed("{\"objects\": [{}, {\"size\": [1, \"x\"]}], \"rate\": 2.0, \"none\": null}");
    Error error;
    const Field root = field_root(document, &(Reader){&error}),
                objects = field_at(&root, "objects"), second = field_item(&objects, 1);
    assert_int_equal(get_int(&root, "rate", 1, 9, 5), 2);
    assert_int_equal(get_int(&root, "none", 1, 9, 5), 5);
    assert_true(field_ok(&root));
    assert_false(get_ints(&second, "size", 2, 0, 9, (int[2]){0}));
    assert_int_equal(get_int(&root, "rate", 3, 9, 5), 5);
    assert_int_equal(field_length(&objects, 0, 9), 0);
    assert_int_equal(error.code, ERROR_INVALID);
    assert_string_equal(error.text,
                        "objects[1].size[1]: expected a whole number from 0 to 9, not \"x\"");
    json_decref(document);
}

/* The canonical values, or the error. */
static void check_spelling(const char *given, const char *expected) {
    json_t *document = parsed(given), *values = json_object();
    Error error;
    const Field root = field_root(document, &(Reader){&error});
    shot_fields_read(&root, ~0U, values);
    Buffer text = {0};
    json_append_new(&text, values, 0);
    assert_string_equal(field_ok(&root) ? (const char *)text.data : error.text, expected);
    buffer_free(&text);
    json_decref(document);
}

TEST(each_form_is_spelt_in_one_way_and_in_the_tables_order) {
    check_spelling("{\"room\": \"$1a\", \"step\": 3.0}", "{\"step\":3,\"room\":\"0x01A\"}");
    check_spelling("{\"room\": 26, \"layer_mode\": \"0x3\"}",
                   "{\"room\":\"0x01A\",\"layer_mode\":3}");
    check_spelling("{\"flags\": 0, \"dark_world\": false, \"backend\": \"soft\", \"upto\": null}",
                   "{}");
    check_spelling("{\"dark_world\": \"TRUE\", \"attic_bombed\": 1}",
                   "{\"dark_world\":true,\"attic_bombed\":true}");
    check_spelling("{\"aspect\": \"3:2\", \"buffer\": \"fog\"}",
                   "{\"aspect\":1.5,\"buffer\":\"fog\"}");
    check_spelling("{\"width\": 0}", "width: expected a whole number from 1 to 4096, not 0");
    check_spelling("{\"backend\": \"x\"}",
                   "backend: expected one of soft, gl, reference, not \"x\"");
}

static void check_text(const char *name, const char *text, const char *expected) {
    json_t *value = json_pack("[o]", shot_field_from_text(shot_field_named(name, ~0U), text)),
           *wanted = parsed(expected);
    assert_true(json_equal(value, wanted));
    json_decref(value);
    json_decref(wanted);
}

TEST(a_querys_text_becomes_what_a_body_would_have) {
    check_text("step", "1e2", "[100]");
    check_text("room", "1e2", "[\"1e2\"]");
    check_text("room", "012", "[\"012\"]");
    check_text("room", "12", "[12]");
    check_text("camera", "12", "[\"12\"]");
    check_text("eye", "1, 2.5,x", "[[1, 2.5, \"x\"]]");
}

TEST(every_row_is_whole) {
    FOR_EACH_SHOT_FIELD (field) {
        assert_ptr_equal(shot_field_named(field->name, ~0U), field);
        assert_true(has_word(shot_field_names(~0U, field->is_required).text, field->name));
        assert_true(field->kind || !(field->group & FIELDS_OF_KINDS));
        assert_int_equal(!*field->argument, field->form == FORM_SWITCH && !field->is_usually_on);
        assert_true(field->form > FORM_HEX || field->low < field->high);
        assert_true(field->form != FORM_CHOICE || field->choices);
        const char *rivals = field->rivals ? field->rivals : "";
        for (char rival[32]; next_word(&rivals, rival, sizeof rival);)
            assert_non_null(shot_field_named(rival, ~0U));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_error_sticks_and_has_its_whole_path),
        cmocka_unit_test(each_form_is_spelt_in_one_way_and_in_the_tables_order),
        cmocka_unit_test(a_querys_text_becomes_what_a_body_would_have),
        cmocka_unit_test(every_row_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
