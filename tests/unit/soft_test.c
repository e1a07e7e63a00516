/* The software GS equals the reference in every byte. SEED and LISTS choose other random lists. */
#include "render/reference/reference.h"
#include "render/soft/soft.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/random_list.h"

#include <stdlib.h>

static void check_level(SimdLevel level) {
    if (level > simd_best())
        skip();
    simd_level = level;
    static const int thread_counts[] = {1, 2, 5};
    uint64_t count = setting("LISTS", 80), seed = setting("SEED", 0) + 3 * count * level;
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++, seed += count) {
        Pool *pool = pool_create(thread_counts[i]);
        Canvas *reference = reference_open(NULL), *soft = soft_open(pool);
        Error error;
        assert_no_error(canvases_agree_at_random(reference, soft, seed, count, &error));
        canvas_close(reference);
        canvas_close(soft);
        pool_destroy(pool);
    }
    simd_level = simd_best();
}

TEST(random_lists_portable) {
    check_level(SIMD_PORTABLE);
}

TEST(random_lists_avx2) {
    check_level(SIMD_AVX2);
}

TEST(random_lists_avx512) {
    check_level(SIMD_AVX512);
}

/* Triangles within `reach` sixteenths of random points, opaque or blended by turns. */
static void check_crowd(int width, int height, int draws, int triangles, int reach_x, int reach_y) {
    Random r = {1};
    DrawList list = {0};
    drawlist_begin(&list, &(FrameSetup){.width = width, .height = height});
    Vertex *vertices = calloc(3 * (size_t)triangles, sizeof *vertices);
    for (int n = 0; n < draws; n++) {
        Draw draw = draw_plain(PRIM_TRIANGLES);
        draw.state.depth = (DepthState){TEST_GEQUAL, true};
        draw.state.blend = n % 2 ? blend_mix() : (BlendState){0};
        for (int i = 0, x = 0, y = 0; i < 3 * triangles; i++) {
            x = i % 3 ? x : random_int(&r, 0, 16 * width);
            y = i % 3 ? y : random_int(&r, 0, 16 * height);
            vertices[i] = (Vertex){x + random_int(&r, -reach_x, reach_x),
                                   y + random_int(&r, -reach_y, reach_y),
                                   ((uint32_t)n << 28) + random_word(&r) / 4, random_word(&r)};
        }
        drawlist_add(&list, draw, vertices, 3 * (size_t)triangles);
    }
    Pool *pool = pool_create(3);
    Canvas *reference = reference_open(NULL), *soft = soft_open(pool);
    Error error;
    assert_no_error(canvases_agree(reference, soft, &list, &(DrawOptions){0}, &error));
    canvas_close(reference);
    canvas_close(soft);
    pool_destroy(pool);
    drawlist_free(&list);
    free(vertices);
}

TEST(more_primitives_than_one_round_holds) {
    check_crowd(100, 50, 3, 50000, 24, 24);
}

TEST(more_entries_than_a_chunk_holds) {
    check_crowd(4096, 3, 2, 1500, 30000, 20);
}

TEST(deep_overdraw_in_one_tile) {
    check_crowd(64, 32, 1, 1500, 900, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_lists_portable),
        cmocka_unit_test(random_lists_avx2),
        cmocka_unit_test(random_lists_avx512),
        cmocka_unit_test(more_primitives_than_one_round_holds),
        cmocka_unit_test(more_entries_than_a_chunk_holds),
        cmocka_unit_test(deep_overdraw_in_one_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
