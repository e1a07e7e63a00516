/* GIF packets, spelt out bit by bit as the GS's manual has them. */
#include "engine/gs/gs.h"
#include "tests/support/check.h"

enum { PACKED, REGLIST, IMAGE, A_D = 0xe, NOP = 0xf, PATH = 2 };

#define TAG(loops, form, registers)                                                                \
    ((loops) | 1 << 15 | (uint64_t)(form) << 58 | (uint64_t)(registers) << 60)
#define WITH_PRIM(prim) ((uint64_t)1 << 46 | (uint64_t)(prim) << 47)
#define PAIR(low, high) ((uint64_t)(low) | (uint64_t)(high) << 32)

/* Feeds the words in helpings of that many quadwords. */
static GsState play(MemoryFrame *frame, const uint64_t *words, size_t count, size_t helping) {
    Gs gs;
    gs_begin(&gs, &(GsState){.registers[PRMODECONT] = 1}, frame);
    for (size_t at = 0; at < count; at += 2 * helping)
        gif_feed(&gs, PATH,
                 (Bytes){(const uint8_t *)(words + at),
                         8 * (count - at < 2 * helping ? count - at : 2 * helping)});
    gs_end(&gs);
    assert_false(frame->failed);
    return gs.state;
}

TEST(packed_and_listed_vertices_are_the_same_however_the_data_is_cut) {
    /* clang-format off */
    const uint64_t packed[] = {
        TAG(2, PACKED, 3) | WITH_PRIM(GS_SPRITE | 1 << FST | 1 << TME), RGBAQ | UV << 4 | XYZF2 << 8,
        PAIR(1, 2), PAIR(3, 4), PAIR(16, 32), 0, PAIR(160, 320), PAIR(7 << 4, 9 << 4),
        PAIR(5, 6), PAIR(7, 8), PAIR(48, 64), 0, PAIR(480, 640), PAIR(0xffffff << 4, 200 << 4)};
    const uint64_t listed[] = {
        TAG(1, REGLIST, 7), PRIM | RGBAQ << 4 | UV << 8 | XYZF2 << 12 | RGBAQ << 16 | UV << 20 | XYZF2 << 24,
        GS_SPRITE | 1 << FST | 1 << TME,
        0x04030201, 16 | 32 << 16, PAIR(160 | 320 << 16, 7 | 9 << 24),
        0x08070605, 48 | 64 << 16, PAIR(480 | 640 << 16, 0xffffff | 200U << 24), UINT64_MAX};
    /* clang-format on */
    const Vertex expected[] = {{160, 320, 7, 0x04030201, 16, 32, 1, 9},
                               {480, 640, 0xffffff, 0x08070605, 48, 64, 1, 200}};
    for (size_t n = 0; n < 14; n++) {
        MemoryFrame frame = {0};
        play(&frame, n % 2 ? listed : packed, n % 2 ? COUNT_OF(listed) : COUNT_OF(packed),
             1 + n / 2);
        assert_int_equal(frame.ops.count, 1);
        assert_int_equal(frame.ops.items[0].draw.draw.prim, PRIM_SPRITE);
        assert_int_equal(frame.vertices.count, 2);
        assert_memory_equal(frame.vertices.items, expected, sizeof expected);
        memory_frame_free(&frame);
    }
}

TEST(a_vertex_with_its_skip_bit_joins_a_strip_and_draws_nothing) {
    const uint64_t skip = (uint64_t)1 << 47;
    const uint64_t strip[] = {
        TAG(5, PACKED, 1) | WITH_PRIM(GS_STRIP), XYZ2, 1, 0, 2, 0, 3, 0, 4, skip, 5, 0};
    MemoryFrame frame = {0};
    play(&frame, strip, COUNT_OF(strip), 6);
    assert_int_equal(frame.indices.count, 6);
    for (size_t i = 0; i < frame.indices.count; i++)
        assert_int_equal(frame.vertices.items[frame.indices.items[i]].x,
                         ((int[]){1, 2, 3, 3, 4, 5})[i]);
    memory_frame_free(&frame);
}

TEST(no_registers_means_sixteen_and_no_loops_means_nothing) {
    uint64_t words[2 + 2 + 32] = {TAG(0, PACKED, 1) | WITH_PRIM(GS_FAN), A_D, TAG(1, PACKED, 0),
                                  UINT64_MAX >> 4 | (uint64_t)A_D << 60};
    words[34] = 0x123456;
    words[35] = FOGCOL;
    MemoryFrame frame = {0};
    const GsState after = play(&frame, words, COUNT_OF(words), 18);
    assert_int_equal(after.registers[FOGCOL], 0x123456);
    assert_int_equal(after.registers[PRIM], 0);
    assert_int_equal(after.paths[PATH].loops_left, 0);
    memory_frame_free(&frame);
}

TEST(an_image_of_24_bit_pixels_runs_across_quadwords_and_stops_at_its_size) {
    uint64_t words[10 + 6] = {TAG(3, PACKED, 1),
                              A_D,
                              PAIR(0, 64 | 1 << 16 | PSM_CT24 << 24),
                              BITBLTBUF,
                              PAIR(4, 3),
                              TRXREG,
                              0,
                              TRXDIR,
                              TAG(3, IMAGE, 0),
                              0};
    for (int i = 0; i < 48; i++)
        ((uint8_t *)(words + 10))[i] = (uint8_t)i;
    for (size_t helping = 1; helping <= 8; helping++) {
        MemoryFrame frame = {0};
        play(&frame, words, COUNT_OF(words), helping);
        assert_int_equal(frame.ops.count, 1);
        assert_int_equal(frame.ops.items[0].transfer.layout.base, 64);
        assert_memory_equal(&frame.ops.items[0].transfer.area, (&(Rect){0, 0, 4, 3}), sizeof(Rect));
        assert_int_equal(frame.stream.count, 36);
        assert_memory_equal(frame.stream.items, words + 10, 36);
        memory_frame_free(&frame);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_and_listed_vertices_are_the_same_however_the_data_is_cut),
        cmocka_unit_test(a_vertex_with_its_skip_bit_joins_a_strip_and_draws_nothing),
        cmocka_unit_test(no_registers_means_sixteen_and_no_loops_means_nothing),
        cmocka_unit_test(an_image_of_24_bit_pixels_runs_across_quadwords_and_stops_at_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
