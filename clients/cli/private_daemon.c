#include "clients/cli/private_daemon.h"

#include "engine/input/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Globals, for the signal handler. */
static volatile pid_t daemon_id;
static char scratch[PATH_MAX];

static int daemon_output;

/* The store survives a kill, so there is no need to wait for a clean stop. Safe in a handler. */
void private_daemon_stop(void) {
    static const char *const store_files[] = {"refshot.db", "refshot.db-wal", "refshot.db-shm",
                                              "refshot.db-journal", "refshot.reserve"};
    if (daemon_id > 0) {
        kill(daemon_id, SIGKILL);
        waitpid(daemon_id, NULL, 0);
        daemon_id = 0;
    }
    int folder = scratch[0] ? open(scratch, O_DIRECTORY) : -1;
    if (folder < 0)
        return;
    for (size_t i = 0; i < COUNT_OF(store_files); i++)
        unlinkat(folder, store_files[i], 0);
    close(folder);
    rmdir(scratch);
}

static void on_signal(int number) {
    private_daemon_stop();
    raise(number);
}

static _Noreturn void become_daemon(const char *program, const char *data, int output,
                                    pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const char *const *name =
             (const char *const[]){"REFSHOT_READ_TOKEN", "REFSHOT_WRITE_TOKEN", "REFSHOT_BACKUP",
                                   "REFSHOT_WEBHOOK", "REFSHOT_DATABASE", "REFSHOT_BLOBS",
                                   "REFSHOT_COPY_TO", NULL};
         *name; name++)
        unsetenv(*name);
    if (getppid() == parent && dup2(output, STDOUT_FILENO) >= 0)
        execl(program, program, "--host", "127.0.0.1", "--port", "0", "--log", "off",
              "--shot-cache", "0", "--data", data, data == scratch ? "--throwaway" : NULL, NULL);
    perror(program);
    _exit(1);
}

static bool read_address(int input, char *url, size_t size) {
    static const char start[] = "listening on ";
    char text[512] = "";
    if (read(input, text, sizeof text - 1) <= 0 || strncmp(text, start, strlen(start)) != 0)
        return false;
    text[strcspn(text, "\n")] = 0;
    return snprintf(url, size, "%s", text + strlen(start)) > 0;
}

bool private_daemon_start(const char *data, Error *error) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESETHAND}, NULL);
    const char *temporary = getenv("TMPDIR");
    if (!data)
        snprintf(scratch, sizeof scratch, "%s/refshot-XXXXXX",
                 temporary && *temporary ? temporary : "/tmp");
    int ends[2];
    if ((!data && !mkdtemp(scratch)) || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot make a folder for the private daemon: %s",
                    strerror(errno));
    char program[PATH_MAX];
    disk_path_of_sibling(program, "refshotd");
    pid_t parent = getpid();
    daemon_id = fork();
    if (daemon_id == 0)
        become_daemon(program, data ? data : scratch, ends[1], parent);
    close(ends[1]);
    daemon_output = ends[0];
    return true;
}

bool private_daemon_await(char *url, size_t size, Error *error) {
    const bool ok = daemon_id > 0 && read_address(daemon_output, url, size);
    close(daemon_output);
    return ok || FAIL(error, ERROR_UNAVAILABLE,
                      "the private daemon did not start; --server names one that is running");
}
