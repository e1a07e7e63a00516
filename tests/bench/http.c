/* The daemon as a newcomer meets it: starting, a first request, and the memory it then holds. */
#include "tests/bench/daemon.h"

#include <math.h>

enum { STARTS = 5 };

static const double target_start_ms = 50, target_megabytes = 64;

bool bench_http(const Settings *settings, Error *error) {
    double start_ms = INFINITY, megabytes = 0;
    Fetched first = {INFINITY}, fetched;
    bool ok = true;
    for (int start = 0; ok && start < STARTS; start++) {
        Daemon daemon;
        if ((ok = daemon_start(&daemon, settings, ".", error) &&
                  daemon_fetch_shot(&daemon, "field", &fetched, error))) {
            start_ms = fmin(start_ms, daemon.start_ms);
            megabytes = fmax(megabytes, daemon_memory(&daemon, "VmRSS"));
            first = fetched.ms < first.ms ? fetched : first;
        }
        daemon_stop(&daemon);
    }
    if (ok)
        printf("refshotd with a new store. Threads: %d. Best of %d.\n"
               "  ready in %.1f ms; target %.0f: %s\n"
               "  the first field shot takes %.0f ms, of which %.0f are for loading the map\n"
               "  resident after it: %.1f MB; target %.0f: %s\n",
               settings->threads, STARTS, start_ms, target_start_ms,
               verdict(start_ms <= target_start_ms), first.ms, fetched_stage(&first, "load"),
               megabytes, target_megabytes, verdict(megabytes < target_megabytes));
    return ok;
}
