#include "api/metrics.h"

#include "api/routes/routes.h"
#include "engine/input/limits.h"
#include "render/support/budget.h"

#include <pthread.h>
#include <stdlib.h>

static const double bounds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};

typedef struct {
    size_t within[COUNT_OF(bounds)], count;
    double seconds;
} Histogram;

typedef struct {
    const char *method, *route;
    int status;
    size_t count;
} Counts;

struct Metrics {
    pthread_mutex_t lock;
    ARRAY(Counts) requests;
    Histogram whole, stages[STAGE_COUNT];
};

Metrics *metrics_create(void) {
    Metrics *metrics = malloc(sizeof *metrics);
    if (metrics)
        *metrics = (Metrics){PTHREAD_MUTEX_INITIALIZER};
    return metrics;
}

void metrics_destroy(Metrics *metrics) {
    if (metrics)
        free(metrics->requests.items);
    free(metrics);
}

static void observe(Histogram *histogram, double ms) {
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        histogram->within[i] += ms <= 1000 * bounds[i];
    histogram->count++;
    histogram->seconds += ms / 1000;
}

void metrics_count_request(Metrics *metrics, const char *method, const char *route, int status,
                           double ms) {
    pthread_mutex_lock(&metrics->lock);
    size_t i = 0;
    for (const Counts *t = metrics->requests.items; i < metrics->requests.count; i++)
        if (t[i].status == status && t[i].route == route && t[i].method == method)
            break;
    if (i < metrics->requests.count ||
        ARRAY_PUSH(metrics->requests, (Counts){method, route, status}))
        metrics->requests.items[i].count++;
    observe(&metrics->whole, ms);
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_time_stage(Metrics *metrics, Stage stage, double ms) {
    pthread_mutex_lock(&metrics->lock);
    observe(&metrics->stages[stage], ms);
    pthread_mutex_unlock(&metrics->lock);
}

static void write_heading(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP refshot_%s %s\n# TYPE refshot_%s %s\n", name, help, name, type);
}

/* `label` is empty, or one label. */
static void write_histogram(Buffer *out, const char *name, const char *label, const Histogram *h) {
    const char *comma = *label ? "," : "";
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        buffer_printf(out, "refshot_%s_bucket{%s%sle=\"%g\"} %zu\n", name, label, comma, bounds[i],
                      h->within[i]);
    buffer_printf(out, "refshot_%s_bucket{%s%sle=\"+Inf\"} %zu\n", name, label, comma, h->count);
    buffer_printf(out, "refshot_%s_sum{%s} %.6f\nrefshot_%s_count{%s} %zu\n", name, label,
                  h->seconds, name, label, h->count);
}

static void write_requests(Metrics *metrics, Buffer *out) {
    static const char *const labels[] = {"stage=\"queue\"", "stage=\"load\"", "stage=\"build\"",
                                         "stage=\"draw\"", "stage=\"encode\""};
    pthread_mutex_lock(&metrics->lock);
    write_heading(out, "requests_total", "counter", "Requests answered.");
    for (size_t i = 0; i < metrics->requests.count; i++) {
        const Counts *t = &metrics->requests.items[i];
        buffer_printf(out, "refshot_requests_total{method=\"%s\",route=\"%s\",status=\"%d\"} %zu\n",
                      t->method, t->route, t->status, t->count);
    }
    write_heading(out, "request_seconds", "histogram",
                  "From a request's headers until its reply is ready.");
    write_histogram(out, "request_seconds", "", &metrics->whole);
    write_heading(out, "stage_seconds", "histogram",
                  "Waiting for a worker, and each stage of a shot.");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        write_histogram(out, "stage_seconds", labels[stage], &metrics->stages[stage]);
    pthread_mutex_unlock(&metrics->lock);
}

static void write_by(Buffer *out, const char *name, const char *label, const char *value,
                     size_t number) {
    if (value)
        buffer_printf(out, "refshot_%s{%s=\"%s\"} %zu\n", name, label, value, number);
}

static void write_memory(const Load *load, Buffer *out) {
    const BudgetUse use = budget_use();
    const size_t importers = budget_elsewhere, bodies = load->bytes,
                 work = use.of_jobs > importers ? use.of_jobs - importers : 0;
    size_t known = importers + bodies + work;
    write_heading(out, "memory_bytes", "gauge", "What is charged to --memory.");
    for (const Shelf *shelf = use.shelves; shelf; shelf = shelf->next) {
        write_by(out, "memory_bytes", "kind", shelf->kind, shelf->bytes);
        known += shelf->bytes;
    }
    write_by(out, "memory_bytes", "kind", "in_flight", bodies);
    write_by(out, "memory_bytes", "kind", "importers", importers);
    write_by(out, "memory_bytes", "kind", "work", work);
    write_by(out, "memory_bytes", "kind", "other", use.total > known ? use.total - known : 0);
}

static void write_turns(const Load *load, Buffer *out) {
    static const char *const waits[WAIT_COUNT] = {"queue", "memory", "place", "core"};
    static const char *const refusals[REFUSAL_COUNT] = {
        [JOB_PAST_TIME_LIMIT] = "time_limit", [JOB_WAITED_TOO_LONG] = "waited_too_long",
        [JOB_CANCELLED] = "hang_up",          [JOB_SHUT_DOWN] = "stopping",
        [JOB_QUEUE_FULL] = "queue_full",      [JOB_TOO_LARGE] = "never_fits",
        [JOB_NO_MEMORY] = "memory",           [REFUSAL_IN_FLIGHT] = "in_flight",
        [REFUSAL_TOO_SLOW] = "too_slow"};
    write_heading(out, "waits_total", "counter", "Requests that had to wait, by what for.");
    for (size_t i = 0; i < WAIT_COUNT; i++)
        write_by(out, "waits_total", "reason", waits[i], load->waits[i]);
    write_heading(out, "refusals_total", "counter", "Requests that were stopped or turned away.");
    for (size_t i = 0; i < REFUSAL_COUNT; i++)
        write_by(out, "refusals_total", "reason", refusals[i], load->refusals[i]);
}

bool get_metrics(Call *call) {
    Api *api = call->api;
    const struct {
        const char *name, *help;
        size_t value;
    } values[] = {
        {"queue_length", "Requests that wait for a worker.", (size_t)api->load.waiting},
        {"queue_limit", "Requests that may wait.", (size_t)api->settings.queue},
        {"workers_busy", "Requests being served.", (size_t)api->load.running},
        {"memory_limit_bytes", "The budget.", budget_limit()},
        {"memory_used_bytes", "All that is charged to it.", budget_use().total},
        {"workers", "Short requests that may be served at once.", (size_t)api->settings.workers},
        {"in_flight_bytes", "Bodies being received, and replies being sent.", api->load.bytes},
        {"map_cache_bytes", "Loaded maps.", registry_bytes(api->maps)},
        {"map_loads_total", "Maps that were not in the cache.", registry_loads(api->maps)},
        {"checkpoint_bytes", "Frames kept for seeking.", timeline_bytes(api->timeline)},
        {"shot_cache_bytes", "Replies kept for repeated requests.",
         reply_cache_bytes(api->replies)},
        {"shot_cache_hits_total", "Requests answered from those.", api->shot_hits},
        {"shot_cache_misses_total", "Requests that were looked for there in vain.",
         api->shot_misses},
        {"store_statements_total", "Queries of the store.", store_statements(api->store)},
        {"log_lines_dropped_total", "Lines that the log's reader was too slow for.",
         api->load.dropped_lines},
    };
    Buffer *out = &call->reply->body;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        write_heading(out, values[i].name, strstr(values[i].name, "_total") ? "counter" : "gauge",
                      values[i].help);
        buffer_printf(out, "refshot_%s %zu\n", values[i].name, values[i].value);
    }
    write_memory(&api->load, out);
    write_turns(&api->load, out);
    write_requests(api->metrics, out);
    reply_header(call->reply, "Content-Type", "text/plain; version=0.0.4");
    return true;
}
