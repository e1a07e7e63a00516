/* The daemon as a client meets it: starting, a whole request for a PNG, and the memory it holds. */
#include "tests/bench/bench.h"
#include "tests/bench/daemon.h"

#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>

enum { STARTS = 5 };

static const double target_start_ms = 50, target_megabytes = 64;

typedef struct {
    double ms;
    size_t bytes;
    char stages[256]; /* the Server-Timing header */
} Reply;

static size_t count_bytes(__attribute__((unused)) char *data, size_t size, size_t count,
                          void *context) {
    Reply *reply = context;
    reply->bytes += size * count;
    return size * count;
}

static bool fetch(CURL *curl, Reply *reply, Error *error) {
    *reply = (Reply){0};
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    double start = now_ms();
    CURLcode code = curl_easy_perform(curl);
    reply->ms = now_ms() - start;
    if (code != CURLE_OK)
        return FAIL(error, ERROR_INTERNAL, "the shot failed: %s", curl_easy_strerror(code));
    struct curl_header *header;
    if (curl_easy_header(curl, "Server-Timing", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return FAIL(error, ERROR_INTERNAL, "the shot has no Server-Timing header");
    snprintf(reply->stages, sizeof reply->stages, "%s", header->value);
    return true;
}

/* Each stage is NAME;dur=MS. */
static void print_reply(const char *label, Reply reply) {
    printf("  %-14s %6.2f ms, %zu bytes:", label, reply.ms, reply.bytes);
    char *rest = reply.stages;
    for (const char *stage; (stage = strsep(&rest, ", "));) {
        const char *duration = strstr(stage, ";dur=");
        if (duration)
            printf(" %.*s %.2f", (int)strcspn(stage, ";"), stage, strtod(duration + 5, NULL));
    }
    printf("\n");
}

static bool print_requests(const Settings *settings, const Daemon *daemon, CURL *curl,
                           Error *error) {
    Reply reply, best = {.ms = INFINITY};
    if (!fetch(curl, &reply, error))
        return false;
    double megabytes = daemon_memory(daemon, "VmRSS");
    printf("  resident after a field shot: %.1f MB; target %.0f: %s\n", megabytes, target_megabytes,
           verdict(megabytes < target_megabytes));
    print_reply("first request", reply);
    for (int run = 0; run < settings->runs; run++) {
        if (!fetch(curl, &reply, error))
            return false;
        best = reply.ms < best.ms ? reply : best;
    }
    print_reply("best after it", best);
    return true;
}

static bool measure_requests(const Settings *settings, const Daemon *daemon, Error *error) {
    char url[256];
    snprintf(url, sizeof url, "%s/v1/shot?map=field", daemon->url);
    CURL *curl = curl_easy_init();
    struct curl_slist *headers = curl_slist_append(NULL, "Cache-Control: no-cache");
    bool ok = (curl && headers) || error_no_memory(error);
    if (ok) {
        curl_easy_setopt(curl, CURLOPT_URL, url);
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
        curl_easy_setopt(curl, CURLOPT_TIMEOUT, 60L);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, count_bytes);
        ok = print_requests(settings, daemon, curl, error);
    }
    curl_slist_free_all(headers);
    curl_easy_cleanup(curl);
    return ok;
}

bool bench_http(const Settings *settings, Error *error) {
    printf("refshotd over loopback, drawing field afresh as a PNG. Threads: %d.\n",
           settings->threads);
    double best_ms = INFINITY;
    bool ok = true;
    for (int start = 1; ok && start <= STARTS; start++) {
        Daemon daemon;
        ok = daemon_start(&daemon, settings->threads, error);
        best_ms = fmin(best_ms, daemon.start_ms);
        if (ok && start == STARTS) {
            printf("  ready in %.1f ms with a new store, best of %d; target %.0f: %s\n", best_ms,
                   STARTS, target_start_ms, verdict(best_ms <= target_start_ms));
            ok = measure_requests(settings, &daemon, error);
        }
        daemon_stop(&daemon);
    }
    return ok;
}
