#include "engine/input/archive.h"

#include "engine/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <pthread.h>

bool archive_is_file(Bytes bytes) {
    enum { TAR_MARK = 257 };
    static const char *const starts[] = {"PK\3\4",   "PK\5\6",           "\x1f\x8b",
                                         "\3757zXZ", "\x28\xb5\x2f\xfd", "BZh"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (bytes_start_with(bytes, starts[i]))
            return true;
    return bytes.size > TAR_MARK + 5 && memcmp(bytes.data + TAR_MARK, "ustar", 5) == 0;
}

static bool damaged(struct archive *archive, Error *error) {
    const char *reason = archive_error_string(archive);
    return FAIL(error, ERROR_INVALID, "not a readable zip or tar: %s",
                reason ? reason : "cut short");
}

/* Up to this much is unpacked on trust. More is measured first, without being kept, so that what is
 * past a limit takes no memory to refuse. */
#define TRUSTED_BYTES (64 * MIB)

static bool read_content(struct archive *archive, size_t stated, Buffer *content, Error *error) {
    uint8_t block[1 << 16];
    for (la_ssize_t size; (size = archive_read_data(archive, block, sizeof block)) != 0;) {
        if (size < 0)
            return damaged(archive, error);
        buffer_append(content, block, (size_t)size);
        if (content->failed)
            return error_no_memory(error);
        if (content->size > stated)
            return FAIL(error, ERROR_INVALID, "it is longer than the archive says");
    }
    return true;
}

static bool add_member(Files *files, struct archive *archive, struct archive_entry *entry,
                       Error *error) {
    const char *path = archive_entry_pathname(entry);
    if (!path || archive_entry_filetype(entry) != AE_IFREG || strstr(path, "__MACOSX/"))
        return true;
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    Buffer content = {0};
    if (read_content(archive,
                     archive_entry_size_is_set(entry) ? (size_t)archive_entry_size(entry)
                                                      : TRUSTED_BYTES,
                     &content, error))
        return files_add(files, path, &content, error);
    buffer_free(&content);
    error_prefix(error, "%.300s", path);
    return false;
}

static void support_filters(struct archive *archive) {
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
}

/* libarchive has only its words to tell input that ran out from input that is wrong. */
static bool inflate(struct archive *archive, Bytes bytes, size_t most, size_t most_kept,
                    Buffer *out, size_t *total, bool *is_cut_short, Error *error) {
    struct archive_entry *entry;
    support_filters(archive);
    archive_read_support_format_raw(archive);
    int status = archive_read_open_memory(archive, bytes.data, bytes.size);
    status = status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
    for (*total = 0; status == ARCHIVE_OK && *total <= most && !out->failed;) {
        const void *block;
        size_t size;
        if ((status = archive_read_data_block(archive, &block, &size, &(la_int64_t){0})) ==
                ARCHIVE_OK &&
            (*total += size) <= most_kept)
            buffer_append(out, block, size);
    }
    const char *reason = status >= ARCHIVE_OK ? NULL : archive_error_string(archive);
    *is_cut_short = reason && (strcasestr(reason, "truncated") || strstr(reason, "No progress"));
    return status >= ARCHIVE_OK || *is_cut_short ||
           FAIL(error, ERROR_INVALID, "offset %zu, once unpacked: the compression is damaged: %s",
                *total, reason ? reason : "");
}

static bool inflate_once(Bytes bytes, size_t most, size_t most_kept, Buffer *out, size_t *total,
                         bool *is_cut_short, Error *error) {
    struct archive *archive = archive_read_new();
    bool ok = archive ? inflate(archive, bytes, most, most_kept, out, total, is_cut_short, error)
                      : error_no_memory(error);
    archive_read_free(archive);
    return ok;
}

void archive_peek(Bytes bytes, Buffer *out) {
    inflate_once(bytes, 0, SIZE_MAX, out, &(size_t){0}, &(bool){0}, &(Error){0});
}

bool archive_inflate(Bytes bytes, Buffer *out, bool *is_cut_short, Error *error) {
    size_t total;
    if (!inflate_once(bytes, LIMIT_UNPACKED_BYTES, TRUSTED_BYTES, out, &total, is_cut_short, error))
        return false;
    if (total > LIMIT_UNPACKED_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "unpacked, it is over the limit of %zu MiB",
                    LIMIT_UNPACKED_BYTES / MIB);
    if (total <= TRUSTED_BYTES || out->failed)
        return true;
    out->size = 0;
    buffer_extend(out, total);
    out->size = 0;
    return inflate_once(bytes, total, total, out, &total, is_cut_short, error);
}

static bool check_size(struct archive_entry *entry, size_t *total, Error *error) {
    const char *path = archive_entry_pathname(entry);
    const uint64_t size = (uint64_t)archive_entry_size(entry);
    if (size > LIMIT_FILE_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "%.300s: over the limit of %zu MiB",
                    path ? path : "a file", LIMIT_FILE_BYTES / MIB);
    return (*total += size) <= LIMIT_UNPACKED_BYTES ||
           FAIL(error, ERROR_TOO_LARGE, "the map's files are over the limit of %zu MiB",
                LIMIT_UNPACKED_BYTES / MIB);
}

/* Adds the members that end between `from` and `to` bytes into all of them. */
static bool read_members(Files *files, struct archive *archive, Bytes bytes, size_t from,
                         size_t *to, Error *error) {
    support_filters(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    if (archive_read_open_memory(archive, bytes.data, bytes.size) != ARCHIVE_OK)
        return damaged(archive, error);
    size_t total = 0;
    for (int count = 0; count <= LIMIT_ARCHIVE_FILES; count++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF) {
            *to = total;
            return true;
        }
        if (status < ARCHIVE_WARN)
            return damaged(archive, error);
        if (!check_size(entry, &total, error) ||
            (total >= from && total <= *to && !add_member(files, archive, entry, error)))
            return false;
    }
    return FAIL(error, ERROR_TOO_LARGE, "the archive has over %d files", LIMIT_ARCHIVE_FILES);
}

/* `to` becomes the size of all its members. */
static bool unpack_range(Files *files, Bytes bytes, size_t from, size_t *to, Error *error) {
    struct archive *archive = archive_read_new();
    bool ok =
        archive ? read_members(files, archive, bytes, from, to, error) : error_no_memory(error);
    archive_read_free(archive);
    return ok;
}

/* libarchive gives names in the thread's character set. */
static locale_t utf8;

static void load_utf8(void) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

bool archive_unpack(Files *files, Bytes bytes, Error *error) {
    files->is_archive = true;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    locale_t before = uselocale(utf8);
    size_t size = TRUSTED_BYTES;
    bool ok =
        unpack_range(files, bytes, 0, &size, error) &&
        (size <= TRUSTED_BYTES || unpack_range(files, bytes, TRUSTED_BYTES + 1, &size, error));
    uselocale(before);
    return ok;
}

static la_ssize_t append_block(struct archive *archive, void *out, const void *data, size_t size) {
    (void)archive;
    buffer_append(out, data, size);
    return (la_ssize_t)size;
}

void archive_write_tar(Buffer *out, const ArchiveMember *members, size_t count) {
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    bool ok = archive && entry && archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
              archive_write_open(archive, out, NULL, append_block, NULL) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < count; i++) {
        archive_entry_set_pathname(entry, members[i].path);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)members[i].content.size);
        ok = archive_write_header(archive, entry) == ARCHIVE_OK &&
             archive_write_data(archive, members[i].content.data, members[i].content.size) >= 0;
    }
    archive_entry_free(entry);
    out->failed |= archive_write_free(archive) != ARCHIVE_OK || !ok;
}
