#include "engine/input/spool.h"
#include "render/support/task.h"
#include "tests/support/check.h"

#include <stdlib.h>

enum { SIZE = 2 * SPOOL_BLOCK_BYTES + (1 << 20) + 3 };

static uint8_t content[SIZE];

static int make_content(void **state) {
    (void)state;
    for (size_t i = 0; i < SIZE; i++)
        content[i] = (uint8_t)(i * 2654435761U >> 13);
    spools_use_folder(BUILD_FOLDER);
    return 0;
}

static void fill(void *spool) {
    enum { HELPING = 700001 };
    for (size_t at = 0; at < SIZE; at += HELPING)
        spool_append(spool, (Bytes){content + at, SIZE - at < HELPING ? SIZE - at : HELPING},
                     &(Error){0});
    spool_end(spool);
}

static void assert_reads(SpoolReader *reader, size_t offset, size_t size) {
    const Bytes got = spool_read(reader, offset, size);
    const size_t left = offset < SIZE ? SIZE - offset : 0;
    assert_true(bytes_equal(got, (Bytes){content + SIZE - left, size < left ? size : left}));
}

TEST(reads_give_what_was_written_wherever_it_lies) {
    for (int blocks = 0; blocks <= 3; blocks++) {
        Spool spool;
        spool_begin(&spool, blocks);
        fill(&spool);
        assert_int_equal(spool_memory(&spool), blocks * SPOOL_BLOCK_BYTES);
        SpoolReader reader = {&spool};
        const size_t edges[] = {3, SPOOL_BLOCK_BYTES, (size_t)2 * SPOOL_BLOCK_BYTES, SIZE};
        for (size_t i = 0; i < COUNT_OF(edges); i++)
            for (size_t offset = edges[i] - 3; offset <= edges[i] + 3; offset++)
                for (size_t size = 0; size < 2000000; size = 5 * size + 1)
                    assert_reads(&reader, offset, size);
        assert_reads(&reader, 0, SIZE + 1);
        assert_true(spool_reader_close(&reader, &(Error){0}));
        spool_free(&spool);
    }
}

TEST(a_reader_waits_for_the_writer) {
    Spool spool;
    Task task;
    Hash hash;
    spool_begin(&spool, 1);
    task_start(&task, fill, &spool);
    assert_true(spool_hash(&spool, &hash, &(Error){0}));
    assert_string_equal(hash.hex, hash_of((Bytes){content, SIZE}).hex);
    assert_false(spool_reaches(&spool, SIZE + 1));
    task_wait(&task);
    spool_free(&spool);
}

TEST(a_scratch_file_that_cannot_be_made_is_an_error) {
    Spool spool;
    Error error;
    spools_use_folder(BUILD_FOLDER "/no such folder");
    spool_begin(&spool, 0);
    assert_false(spool_append(&spool, text_bytes("a"), &error));
    assert_int_equal(error.code, ERROR_DISK_FULL);
    assert_int_equal(spool.size, 0);
    spool_free(&spool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_give_what_was_written_wherever_it_lies),
        cmocka_unit_test(a_reader_waits_for_the_writer),
        cmocka_unit_test(a_scratch_file_that_cannot_be_made_is_an_error),
    };
    return cmocka_run_group_tests(tests, make_content, NULL);
}
