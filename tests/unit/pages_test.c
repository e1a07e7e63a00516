/* Page sets, held to the address of every pixel. */
#include "engine/gs/memory/pages.h"
#include "render/support/memory.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static Layout any_layout(Random *r) {
    static const uint32_t formats[] = {0, 1, 2, 10, 19, 20, 27, 36, 44, 48, 49, 50, 58};
    const uint32_t base = random_word(r) % (MEMORY_PAGES * PAGE_BLOCKS);
    return layout_of(formats[random_word(r) % COUNT_OF(formats)],
                     random_word(r) % 2 ? base : base / PAGE_BLOCKS * PAGE_BLOCKS,
                     random_word(r) % 12);
}

static Rect any_area(Random *r) {
    const int x = (int)(random_word(r) % MEMORY_SIDE), y = (int)(random_word(r) % MEMORY_SIDE);
    return (Rect){x, y, x + 1 + (int)(random_word(r) % 200), y + 1 + (int)(random_word(r) % 150)};
}

static uint32_t bit_address(const Layout *layout, int x, int y) {
    const PixelOffset at = layout_offset(layout, x, y);
    return 32 * (layout_block_start(layout, at.block) + at.word) + at.place;
}

TEST(a_pixels_mask_is_the_bits_that_writing_it_sets) {
    static uint32_t memory[MEMORY_WORDS];
    Random r = {4};
    for (int n = 0; n < 2000; n++) {
        const Layout layout = any_layout(&r);
        const Rect at = any_area(&r);
        uint32_t *word = &memory[layout_word(&layout, at.x0, at.y0)];
        *word = 0;
        memory_write(memory, &layout, at.x0, at.y0, UINT32_MAX, 0);
        assert_int_equal(*word, layout_word_mask(&layout, at.x0, at.y0));
    }
}

TEST(every_pixel_lies_in_a_page_of_its_area) {
    Random r = {1};
    for (int n = 0; n < 400; n++) {
        const Layout layout = any_layout(&r);
        const Rect area = any_area(&r);
        const Pages pages = pages_of(&layout, area);
        int outside = 0;
        for (int y = area.y0; y < area.y1; y++)
            for (int x = area.x0; x < area.x1; x++)
                outside += !pages_have(&pages, bit_address(&layout, x, y) / (8 * 8192));
        assert_int_equal(outside, 0);
    }
}

TEST(an_aligned_buffer_has_only_its_own_pages) {
    const Layout frame = layout_of(PSM_CT32, 70 * PAGE_BLOCKS, 10);
    const Pages pages = pages_of(&frame, (Rect){0, 0, 640, 448}),
                none = pages_of(&frame, (Rect){5, 5, 5, 9});
    for (uint32_t page = 0; page < MEMORY_PAGES; page++)
        assert_int_equal(pages_have(&pages, page), page >= 70 && page < 210);
    assert_false(pages_meet(&pages, &none));
}

TEST(the_parts_of_an_area_cover_it_once_and_have_no_address_twice) {
    static uint16_t last_part[MEMORY_WORDS * 8]; /* by half byte */
    Random r = {2};
    uint16_t number = 0;
    for (int n = 0; n < 300; n++) {
        const Layout layout = any_layout(&r);
        const Rect area = any_area(&r);
        int pixels = 0, repeated = 0;
        for (Rect part = {0}; next_cell_part(&layout, 0, area, &part);) {
            number++;
            for (int y = part.y0; y < part.y1; y++) {
                for (int x = part.x0; x < part.x1; x++, pixels++) {
                    uint16_t *last = &last_part[bit_address(&layout, x, y) / 4];
                    repeated += *last == number;
                    *last = number;
                }
            }
        }
        assert_int_equal(repeated, 0);
        assert_int_equal(pixels, (area.x1 - area.x0) * (area.y1 - area.y0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixels_mask_is_the_bits_that_writing_it_sets),
        cmocka_unit_test(every_pixel_lies_in_a_page_of_its_area),
        cmocka_unit_test(an_aligned_buffer_has_only_its_own_pages),
        cmocka_unit_test(the_parts_of_an_area_cover_it_once_and_have_no_address_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
