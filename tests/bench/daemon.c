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
static int spawn(Daemon *daemon, const Settings *settings, const char *maps, int output) {
    static const char name[] = "refshotd";
    char path[PATH_MAX + sizeof name] = "", count[16];
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, name, sizeof name);
    snprintf(count, sizeof count, "%d", settings->threads);
    char *arguments[] = {path,
                         "--host",
                         "127.0.0.1",
                         "--port",
                         "0",
                         "--data",
                         daemon->folder,
                         "--threads",
                         count,
                         "--maps",
                         (char *)maps,
                         "--simd",
                         (char *)simd_names[simd_level],
                         "--shot-cache",
                         "0",
                         NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int status = posix_spawn(&daemon->pid, path, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

bool daemon_start(Daemon *daemon, const Settings *settings, const char *maps, Error *error) {
    *daemon = (Daemon){.folder = "/tmp/refshot-bench-XXXXXX"};
    int ends[2];
    if (!mkdtemp(daemon->folder) || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot prepare for refshotd: %s", strerror(errno));
    daemon->output = fdopen(ends[0], "r");
    double start = now_ms();
    int status = spawn(daemon, settings, maps, ends[1]);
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
    curl_easy_cleanup(daemon->connection);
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

static size_t count_bytes(__attribute__((unused)) char *data, size_t size, size_t count,
                          void *fetched) {
    ((Fetched *)fetched)->bytes += size * count;
    return size * count;
}

bool daemon_fetch_shot(Daemon *daemon, const char *map, Fetched *out, Error *error) {
    CURL *curl = daemon->connection = daemon->connection ? daemon->connection : curl_easy_init();
    char url[1024], *name = curl_easy_escape(curl, map, 0);
    snprintf(url, sizeof url, "%s/v1/shot?map=%s", daemon->url, name);
    curl_free(name);
    *out = (Fetched){0};
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 19);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, count_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, out);
    double start = now_ms();
    CURLcode code = curl_easy_perform(curl);
    out->ms = now_ms() - start;
    struct curl_header *header;
    if (code != CURLE_OK ||
        curl_easy_header(curl, "Server-Timing", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return FAIL(error, ERROR_INTERNAL, "the shot of %s failed: %s", map,
                    curl_easy_strerror(code));
    snprintf(out->stages, sizeof out->stages, "%s", header->value);
    return true;
}

double fetched_stage(const Fetched *fetched, const char *name) {
    const char *stage = strstr(fetched->stages, name);
    return stage ? strtod(stage + strlen(name) + strlen(";dur="), NULL) : NAN;
}
