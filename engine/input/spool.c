#include "engine/input/spool.h"

#include "render/support/budget.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not /tmp, which is often memory. */
static const char *scratch_folder = "/var/tmp";

void spools_use_folder(const char *folder) {
    scratch_folder = folder;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

typedef struct {
    size_t number, start, end;
} Block;

static Block block_at(size_t offset) {
    enum { START_BYTES = 128 << 10 };
    const size_t whole = offset / SPOOL_BLOCK_BYTES;
    return offset < START_BYTES
               ? (Block){0, 0, START_BYTES}
               : (Block){whole + 1, whole ? whole * SPOOL_BLOCK_BYTES : START_BYTES,
                         (whole + 1) * SPOOL_BLOCK_BYTES};
}

size_t spool_memory(const Spool *spool) {
    return spool->size ? least(block_at(spool->size - 1).end, spool->kept) : 0;
}

static void make_empty(Spool *spool) {
    *spool = (Spool){.file = -1, .lock = PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void spool_begin(Spool *spool, int blocks_in_memory) {
    make_empty(spool);
    const size_t wanted = (size_t)blocks_in_memory,
                 ample = 4UL * SPOOL_MOST_BLOCKS * SPOOL_BLOCK_BYTES,
                 afforded = budget_limit() ? wanted * budget_limit() / ample : wanted;
    spool->kept = least(wanted, afforded ? afforded : 1) * SPOOL_BLOCK_BYTES;
    spool->is_growing = true;
}

void spool_borrow(Spool *spool, Bytes bytes) {
    make_empty(spool);
    spool->borrowed = bytes;
    spool->size = bytes.size;
}

bool spool_open(Spool *spool, const char *path) {
    struct stat status;
    make_empty(spool);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (spool->file = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return false;
    spool->size = (size_t)status.st_size;
    return true;
}

void spool_free(Spool *spool) {
    for (size_t i = 0; i < COUNT_OF(spool->blocks); i++)
        free(spool->blocks[i]);
    if (spool->file >= 0)
        close(spool->file);
    make_empty(spool);
}

static bool make_file(Spool *spool) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/refshot-scratch-XXXXXX", scratch_folder);
    return (spool->file = mkostemp(path, O_CLOEXEC)) >= 0 && unlink(path) == 0;
}

/* How many of the bytes it took; 0 on failure. */
static size_t write_some(Spool *spool, size_t offset, Bytes bytes, Error *error) {
    if (offset >= spool->kept) {
        const ssize_t size =
            spool->file >= 0 || make_file(spool) ? write(spool->file, bytes.data, bytes.size) : -1;
        if (size > 0)
            return (size_t)size;
        error_set(error, ERROR_DISK_FULL, "cannot write a scratch file: %s", strerror(errno));
        return 0;
    }
    const Block at = block_at(offset);
    uint8_t **block = &spool->blocks[at.number];
    const size_t size = least(bytes.size, at.end - offset);
    if (!*block && !(*block = allocate_large(at.end - at.start)))
        return error_no_memory(error);
    memcpy(*block + (offset - at.start), bytes.data, size);
    return size;
}

static void publish(Spool *spool, size_t size, bool is_growing) {
    enum { WORTH_WAKING_FOR = 1 << 20 };
    pthread_mutex_lock(&spool->lock);
    if (!is_growing || size / WORTH_WAKING_FOR != spool->size / WORTH_WAKING_FOR)
        pthread_cond_broadcast(&spool->grown);
    spool->size = size;
    spool->is_growing = is_growing;
    pthread_mutex_unlock(&spool->lock);
}

bool spool_append(Spool *spool, Bytes bytes, Error *error) {
    for (size_t done = 0, size; done < bytes.size; done += size)
        if (!(size = write_some(spool, spool->size + done,
                                (Bytes){bytes.data + done, bytes.size - done}, error)))
            return false;
    publish(spool, spool->size + bytes.size, true);
    return true;
}

void spool_end(Spool *spool) {
    publish(spool, spool->size, false);
}

bool spool_reaches(const Spool *spool, size_t size) {
    if (spool->size < size && spool->is_growing) {
        Spool *shared = (Spool *)spool;
        pthread_mutex_lock(&shared->lock);
        while (spool->size < size && spool->is_growing)
            pthread_cond_wait(&shared->grown, &shared->lock);
        pthread_mutex_unlock(&shared->lock);
    }
    return spool->size >= size;
}

/* As much as lies together in memory from there on. */
static Bytes in_memory(const Spool *spool, size_t offset, size_t end) {
    if (spool->borrowed.size)
        return (Bytes){spool->borrowed.data + offset, end - offset};
    if (offset >= spool->kept)
        return (Bytes){0};
    const Block at = block_at(offset);
    return (Bytes){spool->blocks[at.number] + (offset - at.start), least(end, at.end) - offset};
}

static bool copy_out(const Spool *spool, size_t offset, size_t end, uint8_t *out) {
    for (ssize_t size; offset < end; offset += (size_t)size, out += size) {
        const Bytes part = in_memory(spool, offset, end);
        if (part.size)
            memcpy(out, part.data, part.size);
        size = part.size ? (ssize_t)part.size
                         : pread(spool->file, out, end - offset, (off_t)(offset - spool->kept));
        if (size <= 0)
            return false;
    }
    return true;
}

static void move_window(SpoolReader *reader, size_t offset, size_t size) {
    enum { READ_AHEAD = 256 << 10 };
    const Spool *spool = reader->spool;
    spool_reaches(spool, offset + size);
    const size_t end = spool->size;
    reader->offset = offset;
    reader->copy.failed |= !job_check(&(Error){0});
    reader->window =
        offset < end && !reader->copy.failed ? in_memory(spool, offset, end) : (Bytes){0};
    if (offset >= end || reader->window.size >= least(size, end - offset))
        return;
    size = least(offset >= spool->kept && size < READ_AHEAD ? READ_AHEAD : size, end - offset);
    reader->copy.size = 0;
    uint8_t *room = buffer_extend(&reader->copy, size);
    reader->copy.failed = !room || !copy_out(spool, offset, offset + size, room);
    reader->window = reader->copy.failed ? (Bytes){0} : buffer_bytes(&reader->copy);
}

Bytes spool_read(SpoolReader *reader, size_t offset, size_t size) {
    if (offset < reader->offset || offset + size > reader->offset + reader->window.size)
        move_window(reader, offset, size);
    const size_t skipped = offset - reader->offset;
    if (skipped == reader->window.size)
        return text_bytes("");
    return (Bytes){reader->window.data + skipped, least(size, reader->window.size - skipped)};
}

bool spool_reader_close(SpoolReader *reader, Error *error) {
    const bool ok = !reader->copy.failed;
    buffer_free(&reader->copy);
    return ok || FAIL(error, ERROR_UNAVAILABLE,
                      "reading failed: the file has changed, the disk is faulty or memory ran out");
}

bool spool_hash(const Spool *spool, Hash *hash, Error *error) {
    enum { HELPING = 256 << 10 };
    SpoolReader reader = {spool};
    Hasher hasher;
    hasher_begin(&hasher);
    for (size_t at = 0; spool_reaches(spool, at + 1) && !reader.copy.failed; at += HELPING)
        hasher_add(&hasher, spool_read(&reader, at, HELPING));
    *hash = hasher_end(&hasher);
    return spool_reader_close(&reader, error);
}
