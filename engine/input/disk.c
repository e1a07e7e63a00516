#include "engine/input/disk.h"

#include "engine/input/limits.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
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

typedef struct {
    const char *path;
    char text[PATH_MAX + 32]; /* empty if it was written in place: to a device, or through a link */
} Draft;

static bool fail_to_write(const Draft *draft, int reason, Error *error) {
    unlink(draft->text);
    return FAIL(error, ERROR_DISK_FULL, "cannot write %.900s: %s", draft->path, strerror(reason));
}

static bool write_draft(Draft *draft, const char *path, Bytes content, Error *error) {
    struct stat status;
    *draft = (Draft){path};
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        snprintf(draft->text, sizeof draft->text, "%s.%d~", path, (int)gettid());
    if (!disk_make_folders_for(path, error))
        return false;
    FILE *stream = fopen(draft->text[0] ? draft->text : path, "wbe");
    bool ok = stream && (!content.size || fwrite(content.data, content.size, 1, stream) == 1);
    ok &= stream && fclose(stream) == 0;
    return ok || fail_to_write(draft, errno, error);
}

static bool put_in_place(const Draft *draft) {
    return !draft->text[0] || rename(draft->text, draft->path) == 0;
}

bool disk_write(const char *path, Bytes content, Error *error) {
    Draft draft;
    return write_draft(&draft, path, content, error) &&
           (put_in_place(&draft) || fail_to_write(&draft, errno, error));
}

/* A draft with no path names a file to remove. Returns 0, or why it failed. */
static int put_both_in_place(const Draft drafts[2]) {
    for (const Draft *d = drafts; d < drafts + 2; d++)
        if (d->path ? !put_in_place(d) : unlink(d->text) != 0 && errno != ENOENT)
            return errno;
    return 0;
}

bool disk_write_pair(const char *const paths[2], const Bytes contents[2], Error *error) {
    Draft drafts[2] = {{0}};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        if (contents[i].size)
            ok = write_draft(&drafts[i], paths[i], contents[i], error);
        else
            snprintf(drafts[i].text, sizeof drafts[i].text, "%s", paths[i]);
    }
    int status = 0;
    /* No signal to this process, or to its group, reaches the one that renames. */
    const pid_t child = ok ? fork() : -1;
    if (child == 0) {
        setsid();
        _exit(put_both_in_place(drafts));
    }
    const int reason = !ok                                   ? 0
                       : child < 0                           ? put_both_in_place(drafts)
                       : waitpid(child, &status, 0) == child ? WEXITSTATUS(status)
                                                             : errno;
    for (int i = 0; i < 2 && (!ok || reason); i++)
        if (drafts[i].path)
            unlink(drafts[i].text);
    return ok && (!reason || FAIL(error, ERROR_DISK_FULL, "cannot write %.900s: %s", paths[1],
                                  strerror(reason)));
}

void disk_path_of_sibling(char path[PATH_MAX], const char *program) {
    memset(path, 0, PATH_MAX);
    char *slash =
        readlink("/proc/self/exe", path, PATH_MAX - NAME_MAX - 1) > 0 ? strrchr(path, '/') : NULL;
    snprintf(slash ? slash + 1 : path, NAME_MAX, "%s", program);
}
