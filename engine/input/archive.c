#include "engine/input/archive.h"

#include "engine/input/compressed.h"
#include "engine/input/file_type.h"
#include "engine/input/find.h"
#include "engine/input/limits.h"
#include "render/support/budget.h"

#include <archive.h>
#include <archive_entry.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>

static bool damaged(struct archive *archive, Error *error) {
    const char *reason = archive_error_string(archive);
    return FAIL(error, ERROR_INVALID, "not a readable zip or tar: %s",
                reason ? reason : "cut short");
}

/* Up to this much is unpacked on trust. More is measured first, without being kept, so that what is
 * past a limit takes no memory to refuse. */
#define TRUSTED_BYTES (64 * MIB)

/* Keeps it unless `content` is NULL, and stops once `size` is past `most`. */
static bool read_content(struct archive *archive, size_t most, Buffer *content, size_t *size,
                         Error *error) {
    uint8_t block[1 << 16];
    *size = 0;
    for (la_ssize_t got; *size <= most && (got = archive_read_data(archive, block, sizeof block));
         *size += (size_t)got) {
        if (got < 0)
            return damaged(archive, error);
        if (content)
            buffer_append(content, block, (size_t)got);
        if (!job_check(error) || (content && content->failed && !error_no_memory(error)))
            return false;
    }
    return true;
}

/* An archive that is being added to a Files. */
typedef struct {
    Files *files;
    Bytes bytes;
    const char *folder; /* that its members go into: empty, or ending in a slash */
    json_t *links;      /* by path: the path that each leads to */
} Unpacking;

/* A hard link names its file from the archive's top, and a symbolic one from where it lies. */
static void note_link(Unpacking *u, struct archive_entry *entry, const char *path) {
    const char *hard = archive_entry_hardlink(entry);
    char target[PATH_MAX];
    if (path_join(target, sizeof target, hard ? u->folder : path,
                  hard ? hard : archive_entry_symlink(entry)))
        json_object_set_new_nocheck(u->links, path, json_string_nocheck(target));
}

static bool add_links(Unpacking *u, Error *error) {
    for (void *at = json_object_iter(u->links); at; at = json_object_iter_next(u->links, at)) {
        const char *target = json_string_value(json_object_iter_value(at));
        const File *file = files_get(u->files, target, error);
        Buffer copy = {0};
        if (file)
            buffer_append(&copy, file->content.data, file->content.size);
        if (file && !files_add(u->files, json_object_iter_key(at), &copy, error))
            return false;
    }
    return true;
}

/* False for what is no part of a map: a folder, a link, or what macOS adds. */
static bool find_path(Unpacking *u, struct archive_entry *entry, char path[PATH_MAX]) {
    const char *name = archive_entry_pathname(entry);
    if (!name || strstr(name, "__MACOSX/"))
        return false;
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    snprintf(path, PATH_MAX, "%s%s", u->folder, name);
    if (archive_entry_hardlink(entry) || archive_entry_symlink(entry)) {
        note_link(u, entry, path);
        return false;
    }
    if (archive_entry_filetype(entry) != AE_IFREG)
        return false;
    json_object_del(u->links, path);
    return true;
}

static bool check_size(struct archive_entry *entry, size_t size, size_t before, Error *error) {
    const char *path = archive_entry_pathname(entry);
    if (size > LIMIT_FILE_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "%.300s: over the limit of %zu MiB",
                    path ? path : "a file", LIMIT_FILE_BYTES / MIB);
    return before + size <= LIMIT_UNPACKED_BYTES ||
           FAIL(error, ERROR_TOO_LARGE, "the map's files are over the limit of %zu MiB",
                LIMIT_UNPACKED_BYTES / MIB);
}

/* Adds it if it ends between `from` and `to` bytes into all the members, of which `total` came
 * before. One whose size follows its data can only be measured by unpacking it, which is given up
 * at twice what deflate can reach. */
static bool read_member(Unpacking *u, struct archive *archive, struct archive_entry *entry,
                        size_t from, size_t to, size_t *total, Error *error) {
    enum { MOST_GROWTH = 2000 };
    const bool is_stated = archive_entry_size_is_set(entry);
    size_t size = (size_t)archive_entry_size(entry), rest = 0;
    char path[PATH_MAX] = "";
    if (!check_size(entry, size, *total, error))
        return false;
    const bool may_keep =
        find_path(u, entry, path) && *total + size <= to && (!is_stated || *total + size >= from);
    const size_t most = is_stated ? size : to - *total,
                 grown = TRUSTED_BYTES + MOST_GROWTH * u->bytes.size,
                 room = grown < *total                      ? 0
                        : grown - *total < LIMIT_FILE_BYTES ? grown - *total
                                                            : LIMIT_FILE_BYTES;
    Buffer content = {0};
    bool ok = !may_keep || read_content(archive, most, &content, &size, error);
    if (ok && may_keep && is_stated && size > most)
        ok = FAIL(error, ERROR_INVALID, "it is longer than the archive says");
    if (ok && !is_stated && (!may_keep || size > most))
        ok = read_content(archive, room, NULL, &rest, error) &&
             (rest <= room || room == LIMIT_FILE_BYTES ||
              FAIL(error, ERROR_TOO_LARGE,
                   "it has no stated size, and the archive is over the limit of %d times its own",
                   MOST_GROWTH));
    if (!ok)
        error_prefix(error, "%.300s", path);
    ok = ok && check_size(entry, size + rest, *total, error);
    *total += size + rest;
    if (ok && may_keep && *total >= from && *total <= to)
        ok = files_add(u->files, path, &content, error);
    buffer_free(&content);
    return ok;
}

static bool read_members(Unpacking *u, struct archive *archive, size_t from, size_t *to,
                         Error *error) {
    support_compressions(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    if (archive_read_open_memory(archive, u->bytes.data, u->bytes.size) != ARCHIVE_OK)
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
        if (!job_check(error) || !read_member(u, archive, entry, from, *to, &total, error))
            return false;
    }
    return FAIL(error, ERROR_TOO_LARGE, "the archive has over %d files", LIMIT_ARCHIVE_FILES);
}

/* `to` becomes the size of all its members. */
static bool unpack_range(Unpacking *u, size_t from, size_t *to, Error *error) {
    struct archive *archive = archive_read_new();
    bool ok = archive ? read_members(u, archive, from, to, error) : error_no_memory(error);
    archive_read_free(archive);
    return ok;
}

/* libarchive gives names in the thread's character set. */
static locale_t utf8;

static void load_utf8(void) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static bool unpack_into(Files *files, const char *folder, Bytes bytes, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    locale_t before = uselocale(utf8);
    Unpacking u = {files, bytes, folder, json_object()};
    size_t size = TRUSTED_BYTES;
    bool ok = unpack_range(&u, 0, &size, error) &&
              (size <= TRUSTED_BYTES ||
               (budget_expect(size, error) && unpack_range(&u, TRUSTED_BYTES + 1, &size, error))) &&
              add_links(&u, error);
    json_decref(u.links);
    uselocale(before);
    return ok;
}

bool archive_unpack(Files *files, Bytes bytes, Error *error) {
    files->is_archive = true;
    return unpack_into(files, "", bytes, error);
}

bool archive_unpack_inner(Files *files) {
    if (!files->is_archive || files->has_inner_files)
        return false;
    files->has_inner_files = true;
    const size_t count = files->held.count;
    for (size_t i = 0; i < count && files->held.count <= LIMIT_ARCHIVE_FILES; i++) {
        const File *file = files->held.items[i];
        char folder[PATH_MAX];
        Error error = {0};
        if (file_type_is_archive(file_type_of(buffer_bytes(&file->content))) &&
            snprintf(folder, sizeof folder, "%s/", file->path) < PATH_MAX &&
            !unpack_into(files, folder, buffer_bytes(&file->content), &error) &&
            error.code != ERROR_INVALID)
            break;
    }
    json_decref(files->listings);
    files->listings = NULL;
    return files->held.count > count;
}

void archive_write_tar(Buffer *out, const ArchiveMember *members, size_t count) {
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    bool ok = archive && entry && archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
              write_to_buffer(archive, out);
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
