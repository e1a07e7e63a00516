#include "engine/input/files.h"

#include "engine/input/disk.h"
#include "engine/input/limits.h"

#include <errno.h>
#include <libgen.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

bool path_is_beneath(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

bool files_enter(Files *files, const char *path, const char *root, char within[PATH_MAX],
                 Error *error) {
    char real[PATH_MAX], real_root[PATH_MAX];
    const char *unreachable = !realpath(path, real)                ? path
                              : root && !realpath(root, real_root) ? root
                                                                   : NULL;
    if (unreachable)
        return FAIL(error, ERROR_INVALID, "%.900s: %s", unreachable, strerror(errno));
    const bool has_root = root && path_is_beneath(real, real_root);
    files->folder = strdup(has_root ? real_root : dirname(strcpy(real_root, real)));
    if (!files->folder)
        return error_no_memory(error);
    const char *rest = real + strlen(files->folder);
    snprintf(within, PATH_MAX, "%s", rest + (*rest == '/'));
    return true;
}

static int path_order(const void *a, const void *b) {
    return strcmp(((const File *)a)->path, ((const File *)b)->path);
}

static File *held_at(const Files *files, const char *path) {
    File **found = tfind(&(File){(char *)path}, &files->by_path, path_order);
    return found ? *found : NULL;
}

static File *add_empty(Files *files, const char *path) {
    File *file = calloc(1, sizeof *file);
    if (file && (file->path = strdup(path)) && ARRAY_RESERVE(files->held, 1) &&
        (is_data_uri(path) || tsearch(file, &files->by_path, path_order)))
        return files->held.items[files->held.count++] = file;
    free(file ? file->path : NULL);
    free(file);
    return NULL;
}

const File *files_add(Files *files, const char *path, Buffer *content, Error *error) {
    File *file = held_at(files, path);
    files->bytes += content->size;
    if (files->bytes > LIMIT_UNPACKED_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "the map's files are over the limit of %zu MiB",
                  LIMIT_UNPACKED_BYTES / MIB);
    } else if (!buffer_extend(content, 0) || (!file && !(file = add_empty(files, path)))) {
        error_no_memory(error);
    } else {
        buffer_free(&file->content);
        file->content = *content;
        *content = (Buffer){0};
        return file;
    }
    buffer_free(content);
    return NULL;
}

static void leave_held(void *file) {
    (void)file;
}

void files_close(Files *files) {
    tdestroy(files->by_path, leave_held);
    for (size_t i = 0; i < files->held.count; i++) {
        free(files->held.items[i]->path);
        buffer_free(&files->held.items[i]->content);
        free(files->held.items[i]);
    }
    free(files->held.items);
    free(files->folder);
    json_decref(files->listings);
    stamps_free(&files->stamps);
}

static Stamp stamp_now(char *path) {
    Stamp stamp = {.path = path};
    if (stat(path, &stamp.status) != 0)
        stamp.status = (struct stat){0};
    return stamp;
}

const Stamp *files_stamp(Files *files, const char *path) {
    char *full;
    if (!ARRAY_RESERVE(files->stamps, 1) || asprintf(&full, "%s/%s", files->folder, path) < 0)
        return NULL;
    files->stamps.items[files->stamps.count] = stamp_now(full);
    return &files->stamps.items[files->stamps.count++];
}

bool files_has(Files *files, const char *path) {
    char full[2 * PATH_MAX];
    if (held_at(files, path))
        return true;
    return files->folder && snprintf(full, sizeof full, "%s/%s", files->folder, path) > 0 &&
           S_ISREG(stamp_now(full).status.st_mode);
}

const File *files_get(Files *files, const char *path, Error *error) {
    const File *file = held_at(files, path);
    if (file)
        return file;
    const char *folder = files->folder;
    const Stamp *stamp = folder ? files_stamp(files, path) : NULL;
    char real[PATH_MAX];
    Buffer content = {0};
    if (folder && !stamp)
        error_no_memory(error);
    else if (!stamp || !S_ISREG(stamp->status.st_mode) || !realpath(stamp->path, real))
        error_set(error, ERROR_INVALID, "no such file");
    else if (!path_is_beneath(real, folder))
        error_set(error, ERROR_INVALID,
                  "a link that leads outside the map's folder; --root names a wider one");
    else if (disk_read(real, &content, error))
        return files_add(files, path, &content, error);
    buffer_free(&content);
    return NULL;
}

const File *files_add_streamed(Files *files, const char *path, const Spool *content, Error *error) {
    File *file = (File *)files_add(files, path, &(Buffer){0}, error);
    return file && spool_hash(content, &file->hash, error) ? file : NULL;
}

bool files_hash(const Files *files, Hash *hash, Error *error) {
    Buffer list = {0};
    for (size_t i = 0; i < files->held.count; i++) {
        const File *file = files->held.items[i];
        *hash = file->hash.hex[0] ? file->hash : hash_of(buffer_bytes(&file->content));
        buffer_printf(&list, "%s  %s\n", hash->hex, file->path);
    }
    bool ok = !list.failed || error_no_memory(error);
    if (files->held.count != 1)
        *hash = hash_of(buffer_bytes(&list));
    buffer_free(&list);
    return ok;
}

bool stamps_are_fresh(const Stamps *stamps) {
    for (size_t i = 0; i < stamps->count; i++) {
        struct stat then = stamps->items[i].status, now = stamp_now(stamps->items[i].path).status;
        if (then.st_ino != now.st_ino || then.st_size != now.st_size ||
            then.st_ctim.tv_sec != now.st_ctim.tv_sec ||
            then.st_ctim.tv_nsec != now.st_ctim.tv_nsec)
            return false;
    }
    return true;
}

void stamps_free(Stamps *stamps) {
    for (size_t i = 0; i < stamps->count; i++)
        free(stamps->items[i].path);
    free(stamps->items);
    *stamps = (Stamps){0};
}
