#include "engine/input/compressed.h"

#include "render/support/job.h"

#include <archive.h>
#include <archive_entry.h>

void support_compressions(struct archive *archive) {
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
}

typedef struct {
    SpoolReader reader;
    size_t at;
} Input;

static la_ssize_t read_input(struct archive *archive, void *context, const void **data) {
    (void)archive;
    Input *input = context;
    const Bytes part = spool_read(&input->reader, input->at, 1 << 20);
    input->at += part.size;
    *data = part.data;
    return (la_ssize_t)part.size;
}

/* libarchive has only its words to tell input that ran out from input that is wrong. */
static bool unpack(struct archive *archive, Input *input, BlockSink sink, bool *is_cut_short,
                   Error *error) {
    struct archive_entry *entry;
    support_compressions(archive);
    archive_read_support_format_raw(archive);
    int status = archive_read_open(archive, input, NULL, read_input, NULL);
    status = status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
    size_t total = 0;
    for (bool goes_on = true; goes_on && status == ARCHIVE_OK;) {
        if (!job_check(error))
            return false;
        const void *block;
        size_t size;
        status = archive_read_data_block(archive, &block, &size, &(la_int64_t){0});
        if (status == ARCHIVE_OK) {
            total += size;
            goes_on = sink.take(sink.context, (Bytes){block, size});
        }
    }
    const char *reason = status >= ARCHIVE_OK ? NULL : archive_error_string(archive);
    *is_cut_short = reason && (strcasestr(reason, "truncated") || strstr(reason, "No progress"));
    return status >= ARCHIVE_OK || *is_cut_short ||
           FAIL(error, ERROR_INVALID, "offset %zu, once unpacked: the compression is damaged: %s",
                total, reason ? reason : "");
}

bool compressed_unpack(const Spool *file, BlockSink sink, bool *is_cut_short, Error *error) {
    Input input = {{file}};
    struct archive *archive = archive_read_new();
    bool ok = archive ? unpack(archive, &input, sink, is_cut_short, error) : error_no_memory(error);
    archive_read_free(archive);
    return spool_reader_close(&input.reader, error) && ok;
}

static bool keep_and_stop(void *out, Bytes block) {
    buffer_append(out, block.data, block.size);
    return false;
}

void compressed_peek(Bytes start, Buffer *out) {
    Spool file;
    spool_borrow(&file, start);
    compressed_unpack(&file, (BlockSink){keep_and_stop, out}, &(bool){0}, &(Error){0});
}

static la_ssize_t append_block(struct archive *archive, void *out, const void *data, size_t size) {
    (void)archive;
    buffer_append(out, data, size);
    return job_check(&(Error){0}) ? (la_ssize_t)size : -1;
}

bool write_to_buffer(struct archive *archive, Buffer *out) {
    return archive_write_open(archive, out, NULL, append_block, NULL) == ARCHIVE_OK;
}

/* With no padding after it, which the tools would take for damage. */
void compressed_write(Buffer *out, Bytes bytes, const char *filter) {
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    if (entry)
        archive_entry_set_filetype(entry, AE_IFREG);
    const bool ok =
        archive && entry && archive_write_add_filter_by_name(archive, filter) == ARCHIVE_OK &&
        archive_write_set_format_raw(archive) == ARCHIVE_OK &&
        archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
        write_to_buffer(archive, out) && archive_write_header(archive, entry) == ARCHIVE_OK &&
        archive_write_data(archive, bytes.data, bytes.size) >= 0;
    archive_entry_free(entry);
    out->failed |= archive_write_free(archive) != ARCHIVE_OK || !ok;
}
