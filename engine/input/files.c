#include "engine/input/files.h"

#include "engine/input/disk.h"
#include "engine/limits.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool files_open_folder(Files *files, const char *folder, Error *error) {
    *files = (Files){.folder = realpath(folder, NULL)};
    return files->folder || FAIL(error, ERROR_NOT_FOUND, "its folder: %s", strerror(errno));
}

static int path_order(const void *a, const void *b) {
    return strcmp(((const File *)a)->path, ((const File *)b)->path);
}

static int caseless_order(const void *a, const void *b) {
    return strcasecmp(((const File *)a)->path, ((const File *)b)->path);
}

static bool index_file(Files *files, const File *file, Error *error) {
    return (tsearch(file, &files->by_path, path_order) &&
            tsearch(file, &files->by_any_case, caseless_order)) ||
           error_no_memory(error);
}

const File *files_add(Files *files, const char *path, Buffer *content, Error *error) {
    File *file = malloc(sizeof *file);
    char *copy = strdup(path);
    files->bytes += content->size;
    if (files->bytes > LIMIT_UNPACKED_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "the map's files are over the limit of %zu MiB",
                  LIMIT_UNPACKED_BYTES / MIB);
    } else if (!file || !copy || !buffer_extend(content, 0) || !ARRAY_PUSH(files->held, file)) {
        error_no_memory(error);
    } else {
        *file = (File){copy, *content};
        *content = (Buffer){0};
        return index_file(files, file, error) ? file : NULL;
    }
    free(file);
    free(copy);
    buffer_free(content);
    return NULL;
}

static void leave_held(void *file) {
    (void)file;
}

void files_close(Files *files) {
    tdestroy(files->by_path, leave_held);
    tdestroy(files->by_any_case, leave_held);
    for (size_t i = 0; i < files->held.count; i++) {
        free(files->held.items[i]->path);
        buffer_free(&files->held.items[i]->content);
        free(files->held.items[i]);
    }
    free(files->held.items);
    free(files->folder);
    stamps_free(&files->stamps);
}

/* False if the path leaves the root. */
static bool join(char path[PATH_MAX], const char *from, const char *name) {
    const char *slash = strrchr(from, '/');
    size_t length = slash ? (size_t)(slash - from) : 0;
    if (strspn(name, "/\\") || (name[0] && name[1] == ':') || length + strlen(name) + 2 > PATH_MAX)
        return false;
    memcpy(path, from, length);
    for (size_t part; *name; name += part + strspn(name + part, "/\\")) {
        part = strcspn(name, "/\\");
        if (part == 2 && strncmp(name, "..", 2) == 0) {
            if (length == 0)
                return false;
            while (length > 0 && path[--length] != '/') {
            }
        } else if (part != 1 || name[0] != '.') {
            if (length)
                path[length++] = '/';
            memcpy(path + length, name, part);
            length += part;
        }
    }
    path[length] = 0;
    return true;
}

static const File *find(void *tree, const char *path, int (*order)(const void *, const void *)) {
    const File **found = tfind(&(File){(char *)path}, &tree, order);
    return found ? *found : NULL;
}

/* Respells each part of `full` after `start` that is not on disk as one that is, but for case. */
static void match_case(char *full, size_t start) {
    for (char *part = full + start; part[-1] == '/'; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        char after = part[length];
        struct stat status;
        part[length] = 0;
        if (lstat(full, &status) != 0) {
            struct dirent **entries = NULL;
            part[-1] = 0;
            int count = scandir(full, &entries, NULL, alphasort);
            part[-1] = '/';
            for (int i = 0; i < count; i++) {
                if (strcasecmp(entries[i]->d_name, part) == 0)
                    memcpy(part, entries[i]->d_name, length);
                free(entries[i]);
            }
            free(entries);
        }
        part[length] = after;
    }
}

bool path_is_beneath(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

static Stamp stamp_now(char *path) {
    Stamp stamp = {.path = path};
    if (stat(path, &stamp.status) != 0)
        stamp.status = (struct stat){0};
    return stamp;
}

static const File *read_from_disk(Files *files, const char *path, Error *error) {
    char *full, real[PATH_MAX];
    if (!ARRAY_RESERVE(files->stamps, 1) || asprintf(&full, "%s/%s", files->folder, path) < 0) {
        error_no_memory(error);
        return NULL;
    }
    match_case(full, strlen(files->folder) + 1);
    Stamp stamp = files->stamps.items[files->stamps.count++] = stamp_now(full);
    Buffer content = {0};
    if (!S_ISREG(stamp.status.st_mode) || !realpath(full, real))
        error_set(error, ERROR_INVALID, "no such file in the map's folder");
    else if (!path_is_beneath(real, files->folder))
        error_set(error, ERROR_INVALID, "a link that leads outside the map's folder");
    else if (disk_read(real, &content, error))
        return files_add(files, path, &content, error);
    buffer_free(&content);
    return NULL;
}

static const File *read_path(Files *files, const char *path, Error *error) {
    const File *file = find(files->by_path, path, path_order);
    if (!file && files->folder)
        return read_from_disk(files, path, error);
    if (!file && !(file = find(files->by_any_case, path, caseless_order)))
        error_set(error, ERROR_INVALID, "%s",
                  files->is_archive
                      ? "no such file in the archive"
                      : "no such file; upload the map and its files together, as a zip or tar");
    return file;
}

const File *files_read(Files *files, const char *from, const char *name, Error *error) {
    if (is_data_uri(name)) {
        Buffer content = {0};
        if (data_uri_decode(&content, name, error))
            return files_add(files, "data:", &content, error);
        buffer_free(&content);
        return NULL;
    }
    char path[PATH_MAX];
    const File *file = NULL;
    if (join(path, from, name))
        file = read_path(files, path, error);
    else
        error_set(error, ERROR_INVALID, "outside the map's own folder or archive");
    if (!file)
        error_prefix(error, "%.300s", name);
    return file;
}

bool files_hash(const Files *files, Hash *hash, Error *error) {
    Buffer list = {0};
    for (size_t i = 0; i < files->held.count; i++) {
        *hash = hash_of(buffer_bytes(&files->held.items[i]->content));
        buffer_printf(&list, "%s  %s\n", hash->hex, files->held.items[i]->path);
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
