/* Why pixels changed, on frames that are laid out by rectangles. */
#include "render/image/compare/causes.h"
#include "tests/support/check.h"

enum { SIDE = 32, WALL = 1, CRATE = 2, CLEAR = 255, GREY = 0x808080, RED = 0x0000ff };

typedef struct {
    Rect area;
    uint32_t id, color, depth, fog;
} Patch;

typedef struct {
    Image *color, *depth, *tags;
    Evidence evidence;
} Frame;

static const Patch wall = {{0, 0, SIDE, SIDE}, WALL, GREY, 100, CLEAR},
                   crate = {{4, 4, 12, 10}, CRATE, RED, 900, CLEAR};

static Frame frame_of(Patch back, Patch front) {
    Frame f = {image_create(SIDE, SIDE, 1), image_create(SIDE, SIDE, 1),
               image_create(SIDE, SIDE, 1)};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const Rect pixel = {i % SIDE, i / SIDE, i % SIDE + 1, i / SIDE + 1};
        const Patch *patch = rect_is_empty(rect_intersect(pixel, front.area)) ? &back : &front;
        f.color->pixels[i] = patch->color | 0xff000000;
        f.depth->pixels[i] = patch->depth;
        f.tags->pixels[i] = patch->id << 8 | patch->fog;
    }
    f.evidence = (Evidence){f.depth, f.tags};
    const Subject subjects[2] = {{back.id, "wall"}, {front.id, "crate"}};
    for (int i = 0; i < (front.id ? 2 : 1); i++)
        assert_true(ARRAY_PUSH(f.evidence.subjects, subjects[i]));
    return f;
}

/* Takes the frames. */
static void check_first_cause(Frame before, Frame after, Cause expected) {
    Comparison c = {0};
    Causes causes = {0};
    assert_true(comparison_begin(&c, before.color, after.color));
    comparison_run(&c, before.color, after.color, NULL, &(CompareRules){0});
    assert_true(causes_find(&causes, &c, &before.evidence, &after.evidence));
    assert_true(causes.count > 0);
    assert_string_equal(causes.items[0].name, expected.name);
    assert_int_equal(causes.items[0].kind, expected.kind);
    assert_int_equal(causes.items[0].pixels, expected.pixels);
    assert_memory_equal(&causes.items[0].box, &expected.box, sizeof(Rect));
    for (int i = 0; i < 2; i++) {
        const Frame *f = i ? &before : &after;
        image_release(f->color);
        image_release(f->depth);
        image_release(f->tags);
        free(f->evidence.subjects.items);
    }
    free(causes.items);
    comparison_free(&c);
}

TEST(a_move_is_charged_with_what_it_left_and_what_it_took) {
    const Patch moved = {{7, 4, 15, 10}, CRATE, RED, 900, CLEAR};
    check_first_cause(frame_of(wall, crate), frame_of(wall, moved),
                      (Cause){"crate", CAUSE_MOVED, 36, {4, 4, 15, 10}});
}

TEST(objects_appear_and_vanish) {
    check_first_cause(frame_of(wall, (Patch){0}), frame_of(wall, crate),
                      (Cause){"crate", CAUSE_APPEARED, 48, crate.area});
    check_first_cause(frame_of(wall, crate), frame_of(wall, (Patch){0}),
                      (Cause){"crate", CAUSE_VANISHED, 48, crate.area});
}

TEST(a_new_colour_is_fog_if_that_changed_and_else_shading) {
    const Patch dark = {crate.area, CRATE, 0x40, 900, CLEAR},
                hazy = {crate.area, CRATE, 0x40, 900, 100};
    check_first_cause(frame_of(wall, crate), frame_of(wall, dark),
                      (Cause){"crate", CAUSE_SHADING, 48, crate.area});
    check_first_cause(frame_of(wall, crate), frame_of(wall, hazy),
                      (Cause){"crate", CAUSE_FOG, 48, crate.area});
}

TEST(objects_are_matched_by_name_and_not_by_id) {
    const Patch other_wall = {wall.area, CRATE, GREY, 100, CLEAR},
                dark = {crate.area, 7, 0x40, 900, CLEAR};
    check_first_cause(frame_of(wall, crate), frame_of(other_wall, dark),
                      (Cause){"crate", CAUSE_SHADING, 48, crate.area});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_is_charged_with_what_it_left_and_what_it_took),
        cmocka_unit_test(objects_appear_and_vanish),
        cmocka_unit_test(a_new_colour_is_fog_if_that_changed_and_else_shading),
        cmocka_unit_test(objects_are_matched_by_name_and_not_by_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
