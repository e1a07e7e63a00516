/* Archives, on a tar that is spelt out here and on what libdeflate packs. */
#include "engine/input/archive.h"
#include "engine/input/compressed.h"
#include "tests/support/check.h"

#include <libdeflate.h>
#include <stdio.h>

enum { BLOCK = 512 };

/* POSIX's ustar header. `link` makes it a symbolic one. */
static void add_member(Buffer *tar, const char *path, const char *text, const char *link) {
    char header[BLOCK] = {0};
    snprintf(header, 100, "%s", path);
    snprintf(header + 100, 8, "0000644");
    snprintf(header + 124, 12, "%011o", (unsigned)strlen(text));
    memset(header + 148, ' ', 8);
    header[156] = link ? '2' : '0';
    snprintf(header + 157, 100, "%s", link ? link : "");
    snprintf(header + 257, 6, "ustar");
    header[263] = header[264] = '0';
    unsigned sum = 0;
    for (int i = 0; i < BLOCK; i++)
        sum += (unsigned char)header[i];
    snprintf(header + 148, 8, "%06o", sum);
    buffer_append(tar, header, BLOCK);
    char content[BLOCK] = {0};
    snprintf(content, BLOCK, "%s", text);
    buffer_append(tar, content, *text ? BLOCK : 0);
}

static Buffer gzipped(Bytes plain) {
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    Buffer packed = {0};
    const size_t room = libdeflate_gzip_compress_bound(packer, plain.size);
    uint8_t *out = buffer_extend(&packed, room);
    packed.size = libdeflate_gzip_compress(packer, plain.data, plain.size, out, room);
    libdeflate_free_compressor(packer);
    return packed;
}

static void check_file(Files *files, const char *path, const char *text) {
    Error error;
    const File *file = files_get(files, path, &error);
    assert_true(file && bytes_equal(buffer_bytes(&file->content), text_bytes(text)));
}

TEST(a_tar_gives_its_files_packed_or_not) {
    Buffer tar = {0};
    add_member(&tar, "./level/a.txt", "first", NULL);
    add_member(&tar, "level/a.txt", "second", NULL);
    add_member(&tar, "b.txt", "", "level/a.txt");
    add_member(&tar, "__MACOSX/level/._a.txt", "fork", NULL);
    Buffer packed = gzipped(buffer_bytes(&tar));
    for (int i = 0; i < 2; i++) {
        Files files = {0};
        Error error;
        assert_no_error(archive_unpack(&files, buffer_bytes(i ? &packed : &tar), &error));
        assert_int_equal(files.held.count, 2);
        check_file(&files, "level/a.txt", "second");
        check_file(&files, "b.txt", "second");
        files_close(&files);
    }
    buffer_free(&tar);
    buffer_free(&packed);
}

TEST(a_tar_that_is_cut_short_is_refused) {
    Buffer tar = {0};
    add_member(&tar, "a.txt", "some text", NULL);
    Files files = {0};
    Error error;
    assert_false(archive_unpack(&files, (Bytes){tar.data, BLOCK + 4}, &error));
    assert_int_equal(error.code, ERROR_INVALID);
    files_close(&files);
    buffer_free(&tar);
}

TEST(a_written_tar_has_its_members_where_the_standard_puts_them) {
    Buffer tar = {0};
    archive_write_tar(&tar, (ArchiveMember[]){{"a", text_bytes("one")}, {"b/c", text_bytes("two")}},
                      2);
    const char *text = (const char *)tar.data;
    assert_true(tar.size >= 6 * BLOCK);
    assert_string_equal(text, "a");
    assert_int_equal(strtol(text + 124, NULL, 8), 3);
    assert_int_equal(strtol(text + 136, NULL, 8), 0);
    assert_string_equal(text + BLOCK, "one");
    assert_string_equal(text + 2 * BLOCK, "b/c");
    assert_string_equal(text + 3 * BLOCK, "two");
    buffer_free(&tar);
}

static bool keep_block(void *out, Bytes block) {
    buffer_append(out, block.data, block.size);
    return true;
}

TEST(a_compressed_file_that_is_cut_short_gives_its_start) {
    Buffer plain = {0};
    for (int i = 0; i < 400000; i++)
        buffer_printf(&plain, "%d ", i);
    Buffer packed = gzipped(buffer_bytes(&plain));
    for (size_t halves = 1; halves <= 2; halves++) {
        Buffer out = {0};
        bool is_cut_short = false;
        Error error;
        Spool file;
        spool_borrow(&file, (Bytes){packed.data, packed.size * halves / 2});
        assert_no_error(
            compressed_unpack(&file, (BlockSink){keep_block, &out}, &is_cut_short, &error));
        assert_int_equal(is_cut_short, halves == 1);
        assert_true(is_cut_short ? out.size > plain.size / 4 : out.size == plain.size);
        assert_memory_equal(out.data, plain.data, out.size);
        buffer_free(&out);
    }
    buffer_free(&plain);
    buffer_free(&packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tar_gives_its_files_packed_or_not),
        cmocka_unit_test(a_tar_that_is_cut_short_is_refused),
        cmocka_unit_test(a_written_tar_has_its_members_where_the_standard_puts_them),
        cmocka_unit_test(a_compressed_file_that_is_cut_short_gives_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
