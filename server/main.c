#include "api/store/store.h"
#include "engine/input/importer.h"
#include "server/http.h"
#include "server/listener.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static void set_up_process(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    /* A heap for each thread would reserve most of a gigabyte, and each would keep its own peak. */
    mallopt(M_ARENA_MAX, 1);
    /* A request's buffers stay in the heap for the next: fresh pages cost as much as encoding. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

/* Serves until one of the signals comes. */
static bool serve(const Settings *settings, const sigset_t *stop_signals, Error *error) {
    Listener listener;
    set_up_process();
    if (!listener_open(&listener, settings, error))
        return false;
    Api *api = api_open(&settings->api, error);
    Http *http = api ? http_start(listener.socket, api, settings, error) : NULL;
    if (http && !kernel_has_seccomp())
        fputs("refshotd: warning: this kernel has no seccomp, so a faulty importer could change or "
              "delete files\n",
              stderr);
    if (http) {
        printf("listening on %s\ntry: curl -o field.png '%s/v1/shot?map=field'\n", listener.url,
               listener.url);
        fflush(stdout);
        sigwait(stop_signals, &(int){0});
        http_stop(http);
    }
    if (api)
        api_close(api);
    close(listener.socket);
    return http != NULL;
}

int main(int argc, char **argv) {
    /* Blocked before any thread starts, so that only sigwait sees them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    Settings settings;
    Error error;
    SettingsResult result = settings_read(&settings, argc, argv, &error);
    if (result == SETTINGS_READ && settings.backup)
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    if (result == SETTINGS_ANSWERED ||
        (result == SETTINGS_READ &&
         (settings.backup ? store_back_up(settings.api.data, settings.backup, &error)
                          : serve(&settings, &stop_signals, &error))))
        return 0;
    fprintf(stderr, "refshotd: %s\n", error.text);
    return result == SETTINGS_WRONG ? 2 : 1;
}
