#include "engine/input/importer.h"

#include "engine/input/disk.h"
#include "engine/input/find.h"
#include "engine/input/json.h"
#include "engine/input/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A kernel that has filters complains of the missing one; any other, of the request. */
bool kernel_has_seccomp(void) {
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL, 0, 0) < 0 && errno == EFAULT;
}

/* It gets the socket and nothing else: no other descriptor, and no variable. */
static bool spawn(int socket, pid_t *process, Error *error) {
    static const char name[] = "refshot-import";
    char path[PATH_MAX];
    disk_path_of_sibling(path, name);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    int status =
        posix_spawn(process, path, &actions, NULL, (char *[]){path, NULL}, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 ||
           FAIL(error, ERROR_UNAVAILABLE, "cannot start %.900s: %s", path, strerror(status));
}

static bool start(Importer *importer, Error *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start the importer: %s", strerror(errno));
    const struct timeval patience = {.tv_sec = LIMIT_IMPORT_SECONDS};
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    pid_t process;
    const bool started = spawn(sockets[1], &process, error);
    close(sockets[1]);
    if (started)
        *importer = (Importer){sockets[0], process};
    else
        close(sockets[0]);
    return started;
}

void importer_stop(Importer *importer) {
    if (!importer->process)
        return;
    close(importer->socket);
    kill(importer->process, SIGKILL);
    waitpid(importer->process, NULL, 0);
    *importer = (Importer){0};
}

static bool has_stopped(Error *error) {
    return FAIL(error, ERROR_INVALID,
                "the importer stopped: the file is damaged, or needs over %d seconds or %zu MiB",
                LIMIT_IMPORT_SECONDS, LIMIT_IMPORT_MEMORY / MIB);
}

/* A file that is not there is for the importer to judge; one past a limit ends the job. */
static bool serve_need(int socket, const ImportJob *job, const Buffer *body, Error *error) {
    const char *from = (const char *)body->data + 1;
    if (!job->files || body->size < 2 || body->data[0] >= SOUGHT_COUNT ||
        strlen(from) + 2 > body->size)
        return has_stopped(error);
    const ModelNeed need = {body->data[0], job->path,
                            *from && files_has(job->files, from) ? from : job->path,
                            from + strlen(from) + 1};
    const File *file = find_for_model(job->files, &need, error);
    if (!file && error->code != ERROR_INVALID)
        return false;
    const bool sent =
        !file ? message_send(socket, MESSAGE_NOT_FOUND, text_bytes(error->text))
              : message_send(socket, MESSAGE_FOUND, text_bytes(file->path)) &&
                    (need.sought == SOUGHT_PICTURE ||
                     message_send(socket, MESSAGE_CONTENT, buffer_bytes(&file->content)));
    return sent || has_stopped(error);
}

static bool converse(int socket, ImportJob *job, Buffer *body, Error *error) {
    if (!message_send(socket, job->type, job->content))
        return has_stopped(error);
    for (;;) {
        const MessageType type = message_receive(socket, body);
        const char *text = (const char *)body->data;
        if (type == MESSAGE_DONE)
            return snprintf(job->library, sizeof job->library, "%s", text) >= 0;
        if (type == MESSAGE_INVALID || type == MESSAGE_TOO_LARGE)
            return FAIL(error, type == MESSAGE_INVALID ? ERROR_INVALID : ERROR_TOO_LARGE, "%s",
                        text);
        if (type != MESSAGE_WARNING && type != MESSAGE_NEED)
            return has_stopped(error);
        if (type == MESSAGE_NEED && !serve_need(socket, job, body, error))
            return false;
        if (type == MESSAGE_WARNING && json_array_size(job->warnings) < LIMIT_WARNINGS)
            json_array_append_new(job->warnings, json_lossy_string(text));
    }
}

bool importer_run(Importer *importer, ImportJob *job, Error *error) {
    Buffer body = {0};
    const bool ok = (importer->process || start(importer, error)) &&
                    converse(importer->socket, job, &body, error);
    buffer_free(&body);
    if (!ok)
        importer_stop(importer);
    return ok;
}

bool importer_next_result(Importer *importer, Buffer *result, Error *error) {
    if (message_receive(importer->socket, result) == MESSAGE_RESULT)
        return true;
    importer_stop(importer);
    return result->failed ? error_no_memory(error) : has_stopped(error);
}
