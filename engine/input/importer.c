#include "engine/input/importer.h"

#include "engine/input/disk.h"
#include "engine/input/find.h"
#include "engine/input/json.h"
#include "engine/input/limits.h"
#include "render/support/budget.h"
#include "render/support/clock.h"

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

enum { BETWEEN_MEASURES_MS = 4 };

/* Its memory is charged ahead, by more than it can touch before it is next measured. */
static bool charge(Importer *importer) {
    enum { AHEAD = 16 << 20 };
    const size_t wanted = process_memory(importer->process) + AHEAD;
    importer->measured = clock_ms();
    if (wanted <= importer->charged)
        return true;
    if (!budget_take(wanted - importer->charged))
        return false;
    budget_elsewhere += wanted - importer->charged;
    importer->charged = wanted;
    return true;
}

static bool goes_on(Wire *wire, bool has_moved) {
    Importer *importer = (Importer *)wire;
    const double now = clock_ms();
    importer->last_heard = has_moved ? now : importer->last_heard;
    return now < importer->last_heard + 1000.0 * LIMIT_IMPORT_SECONDS && !job_is_stopped() &&
           (!budget_limit() || now < importer->measured + BETWEEN_MEASURES_MS || charge(importer));
}

static bool start(Importer *importer, Error *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start the importer: %s", strerror(errno));
    const struct timeval patience = {.tv_usec = 1000L * BETWEEN_MEASURES_MS};
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    pid_t process;
    const bool started = spawn(sockets[1], &process, error);
    close(sockets[1]);
    if (started)
        *importer = (Importer){{sockets[0], goes_on}, process};
    else
        close(sockets[0]);
    return started;
}

void importer_stop(Importer *importer) {
    if (!importer->process)
        return;
    close(importer->wire.socket);
    kill(importer->process, SIGKILL);
    waitpid(importer->process, NULL, 0);
    budget_count(-(ptrdiff_t)importer->charged);
    budget_elsewhere -= importer->charged;
    *importer = (Importer){0};
}

static bool has_stopped(Error *error) {
    return job_check(error) &&
           FAIL(error, ERROR_INVALID,
                "the importer stopped: the file is damaged, or needs over %d seconds or %zu MiB",
                LIMIT_IMPORT_SECONDS, LIMIT_IMPORT_MEMORY / MIB);
}

/* A file that is not there is for the importer to judge; one past a limit ends the job. */
static bool serve_need(Wire *wire, const ImportJob *job, const Buffer *body, Error *error) {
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
    const bool sent = !file
                          ? message_send(wire, MESSAGE_NOT_FOUND, text_bytes(error->text))
                          : message_send(wire, MESSAGE_FOUND, text_bytes(file->path)) &&
                                (need.sought == SOUGHT_PICTURE ||
                                 message_send(wire, MESSAGE_CONTENT, buffer_bytes(&file->content)));
    return sent || has_stopped(error);
}

static bool converse(Wire *wire, ImportJob *job, Buffer *body, Error *error) {
    if (!message_send(wire, job->type, job->content))
        return has_stopped(error);
    for (;;) {
        const MessageType type = message_receive(wire, body);
        const char *text = (const char *)body->data;
        if (type == MESSAGE_DONE)
            return snprintf(job->library, sizeof job->library, "%s", text) >= 0;
        if (type == MESSAGE_INVALID || type == MESSAGE_TOO_LARGE)
            return FAIL(error, type == MESSAGE_INVALID ? ERROR_INVALID : ERROR_TOO_LARGE, "%s",
                        text);
        if (type != MESSAGE_WARNING && type != MESSAGE_NEED)
            return has_stopped(error);
        if (type == MESSAGE_NEED && !serve_need(wire, job, body, error))
            return false;
        if (type == MESSAGE_WARNING && json_array_size(job->warnings) < LIMIT_WARNINGS)
            json_array_append_new(job->warnings, json_lossy_string(text));
    }
}

bool importer_run(Importer *importer, ImportJob *job, Error *error) {
    Buffer body = {0};
    bool ok = job_check(error) && (importer->process || start(importer, error));
    importer->last_heard = clock_ms();
    ok = ok && converse(&importer->wire, job, &body, error);
    buffer_free(&body);
    if (!ok)
        importer_stop(importer);
    return ok;
}

bool importer_next_result(Importer *importer, Buffer *result, Error *error) {
    if (message_receive(&importer->wire, result) == MESSAGE_RESULT)
        return true;
    importer_stop(importer);
    return result->failed ? error_no_memory(error) : has_stopped(error);
}
