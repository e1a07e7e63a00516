/* Which canvases are kept for the next request. A list's width marks each here. */
#include "api/cache/canvas_pool.h"
#include "tests/support/check.h"

/* Borrows three, returns them with the last one as told, and counts those that come back. */
static int kept_after(bool has_failed, bool is_lost) {
    CanvasPool *pool = canvas_pool_create(&(ApiSettings){.threads = 1});
    PooledCanvas *pooled[3];
    Error error;
    int kept = 0;
    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; i < 3; i++) {
            assert_no_error(pooled[i] = canvas_pool_borrow(pool, BACKEND_REFERENCE, &error));
            kept += pooled[i]->list.width;
            pooled[i]->list.width = 1;
        }
        pooled[2]->canvas->has_failed = has_failed;
        pooled[2]->canvas->is_lost = is_lost;
        for (int i = 0; i < 3; i++)
            canvas_pool_return(pool, pooled[i]);
    }
    canvas_pool_destroy(pool);
    return kept;
}

TEST(only_a_lost_context_closes_the_idle_canvases) {
    assert_int_equal(kept_after(false, false), 3);
    assert_int_equal(kept_after(true, false), 2);
    assert_int_equal(kept_after(true, true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_lost_context_closes_the_idle_canvases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
