#include "tests/bench/daemon.h"

#include "tests/bench/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an error number. The log of requests, on standard error, is dropped. */
static int spawn(Daemon *daemon, int threads, int output) {
    static const char name[] = "refshotd";
    char path[PATH_MAX + sizeof name] = "", count[16];
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, name, sizeof name);
    snprintf(count, sizeof count, "%d", threads);
    char *arguments[] = {path,     "--host",       "127.0.0.1", "--port", "0",
                         "--data", daemon->folder, "--threads", count,    NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int status = posix_spawn(&daemon->pid, path, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

bool daemon_start(Daemon *daemon, int threads, Error *error) {
    *daemon = (Daemon){.folder = "/tmp/refshot-bench-XXXXXX"};
    int ends[2];
    if (!mkdtemp(daemon->folder) || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot prepare for refshotd: %s", strerror(errno));
    daemon->output = fdopen(ends[0], "r");
    double start = now_ms();
    int status = spawn(daemon, threads, ends[1]);
    close(ends[1]);
    if (status != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start refshotd: %s", strerror(status));
    if (!daemon->output || fscanf(daemon->output, "listening on %127s", daemon->url) != 1)
        return FAIL(error, ERROR_INTERNAL, "refshotd did not say where it is listening");
    daemon->start_ms = now_ms() - start;
    return true;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int type,
                        __attribute__((unused)) struct FTW *walk) {
    return remove(path);
}

void daemon_stop(Daemon *daemon) {
    if (daemon->pid > 0) {
        kill(daemon->pid, SIGTERM);
        waitpid(daemon->pid, NULL, 0);
    }
    if (daemon->output)
        fclose(daemon->output);
    nftw(daemon->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

double daemon_memory(const Daemon *daemon, const char *field) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", daemon->pid);
    FILE *file = fopen(line, "r");
    if (!file)
        return NAN;
    double megabytes = NAN;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            megabytes = strtod(line + strlen(field) + 1, NULL) * 1024 / 1e6;
    fclose(file);
    return megabytes;
}
