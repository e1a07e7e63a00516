#include "engine/input/disk.h"

#include "engine/input/limits.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_stream(FILE *stream, Buffer *out, Error *error) {
    struct stat status;
    size_t expected = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    for (size_t room = expected + 4096;
         expected <= LIMIT_FILE_BYTES && out->size <= LIMIT_FILE_BYTES; room = out->size) {
        uint8_t *bytes = buffer_extend(out, room);
        if (!bytes)
            return error_no_memory(error);
        out->size -= room - fread(bytes, 1, room, stream);
        out->data[out->size] = 0;
        if (feof(stream) || ferror(stream))
            return !ferror(stream) || FAIL(error, ERROR_INVALID, "%s", strerror(errno));
    }
    return FAIL(error, ERROR_TOO_LARGE, "over the limit of %zu MiB", LIMIT_FILE_BYTES / MIB);
}

bool disk_read(const char *path, Buffer *out, Error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return FAIL(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_INVALID, "%s",
                    strerror(errno));
    bool ok = read_stream(stream, out, error);
    fclose(stream);
    return ok;
}

bool disk_make_folders_for(const char *path, Error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_INVALID, "cannot make the folder %.900s: %s", folder,
                        strerror(errno));
    }
    return true;
}

bool disk_write(const char *path, Bytes content, Error *error) {
    struct stat status;
    bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode); /* a device, or a link */
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%d~", path, (int)gettid());
    if (!disk_make_folders_for(path, error))
        return false;
    FILE *stream = fopen(in_place ? path : draft, "wbe");
    bool ok = stream && (!content.size || fwrite(content.data, content.size, 1, stream) == 1);
    ok &= stream && fclose(stream) == 0;
    if (ok && (in_place || rename(draft, path) == 0))
        return true;
    error_set(error, ERROR_DISK_FULL, "cannot write %.900s: %s", path, strerror(errno));
    if (!in_place)
        unlink(draft);
    return false;
}

void disk_path_of_sibling(char path[PATH_MAX], const char *program) {
    memset(path, 0, PATH_MAX);
    char *slash =
        readlink("/proc/self/exe", path, PATH_MAX - NAME_MAX - 1) > 0 ? strrchr(path, '/') : NULL;
    snprintf(slash ? slash + 1 : path, NAME_MAX, "%s", program);
}
