#include "api/store/copy.h"
#include "engine/input/importer.h"
#include "render/support/simd.h"
#include "server/allocator.h"
#include "server/http.h"
#include "server/listener.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static void set_up_process(const Settings *settings) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    allocator_start((size_t)settings->api.memory_mib << 20);
}

/* Serves until one of the signals comes. */
static bool serve(const Settings *settings, const sigset_t *stop_signals, Error *error) {
    Listener listener;
    set_up_process(settings);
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

/* A folder takes everything in, and PostgreSQL leaves content to the bucket if there is one. */
static bool copy_store(const Settings *settings, Error *error) {
    const StoreSettings from = api_store_settings(&settings->api);
    if (settings->backup)
        return store_back_up(from.place, settings->backup, error);
    const StoreSettings to = {settings->copy_to,
                              store_place_is_url(settings->copy_to) ? from.blobs : NULL,
                              from.connections};
    Copied copied;
    if (settings->api.data)
        spools_use_folder(settings->api.data);
    return store_copy(&from, &to, &copied, error) &&
           printf("copied and checked %zu images, %zu uploads and %zu other rows\n", copied.images,
                  copied.uploads, copied.rows) > 0;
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
    simd_level = (SimdLevel)settings.simd;
    const bool copies = result == SETTINGS_READ && (settings.backup || settings.copy_to);
    if (copies)
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    if (result == SETTINGS_ANSWERED ||
        (result == SETTINGS_READ &&
         (copies ? copy_store(&settings, &error) : serve(&settings, &stop_signals, &error))))
        return 0;
    fprintf(stderr, "refshotd: %s\n", error.text);
    return result == SETTINGS_WRONG ? 2 : 1;
}
