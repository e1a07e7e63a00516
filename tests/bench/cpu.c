/* `soft` against ordinary OpenGL on llvmpipe, at one thread count. */
#include "tests/bench/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double target_means[] = {[SIMD_AVX2] = 3, [SIMD_AVX512] = 4.5}, target_least = 2,
                    target_two_threads = 1.8;

typedef struct {
    const Settings *settings;
    GlContext context;
    Canvas *soft, *alone; /* on one thread */
    Pool *pool;
    DrawList list;
    double log_sum, scaling_log_sum, least;
    int scenes;
} Table;

static bool add_row(Table *table, const Scene *scene, Error *error) {
    Runner runners[] = {{"soft", table->soft, .pool = table->pool, .own = &table->list},
                        {"llvmpipe", .peer = peer_create(&table->context, &scene->list, error),
                         .pool = table->pool, .own = &table->list},
                        {"alone", table->alone, .own = &table->list}};
    const size_t count = table->settings->threads > 1 ? 3 : 2;
    bool ok = runners[1].peer && race(table->settings, scene, runners, count, error);
    peer_destroy(runners[1].peer);
    if (!ok)
        return false;
    const double ms = runners[0].best_ms, ratio = runners[1].best_ms / ms,
                 scaling = count == 3 ? runners[2].best_ms / ms : 1;
    printf("  %-28.28s %10zu %9.2f %12.2f %7.2f %7.1f%% %8.2f\n", scene->name,
           scene_primitive_count(scene), ms, runners[1].best_ms, ratio, runners[1].alike, scaling);
    table->log_sum += log(ratio);
    table->scaling_log_sum += log(scaling);
    table->least = fmin(table->least, ratio);
    table->scenes++;
    return true;
}

static void print_verdict(const char *what, double value, double target) {
    printf("  %s %.2f; target %.1f: %s\n", what, value, target, verdict(value >= target));
}

static void print_verdicts(const Table *table) {
    const double mean = exp(table->log_sum / table->scenes);
    if (simd_level == SIMD_PORTABLE) {
        printf("  geometric mean %.2f; least %.2f\n", mean, table->least);
        return;
    }
    print_verdict("geometric mean", mean, target_means[simd_level]);
    print_verdict("least", table->least, target_least);
    if (table->settings->threads == 2)
        print_verdict("two threads over one", exp(table->scaling_log_sum / table->scenes),
                      target_two_threads);
}

static bool print_table(Table *table, Error *error) {
    const Settings *settings = table->settings;
    printf("soft (%s) against ordinary GL on %s\n"
           "Threads: %d each. For a map, both times include building its list. Best of %d.\n",
           simd_names[simd_level], table->context.description, settings->threads, settings->runs);
    printf("  %-28s %10s %9s %12s %7s %8s %8s\n", "scene", "primitives", "soft ms", "llvmpipe ms",
           "ratio", "alike", "scaling");
    bool ok = true;
    for (int i = 0; ok && i < scene_count(settings); i++) {
        Scene scene;
        scene_name(settings, i, scene.name);
        if (!is_wanted(settings, scene.name))
            continue;
        ok = scene_make(&scene, settings, i, (View){0}, error) && add_row(table, &scene, error);
        scene_free(&scene);
    }
    if (ok && table->scenes > 0)
        print_verdicts(table);
    return ok;
}

bool bench_cpu(const Settings *settings, Error *error) {
    Table table = {settings, .least = INFINITY};
    if (!peer_open_llvmpipe(&table.context, settings->threads, error))
        return false;
    Pool *pool = table.pool = pool_create(settings->threads);
    table.soft = pool ? soft_open(pool) : NULL;
    table.alone = soft_open(NULL);
    bool ok = table.soft && table.alone ? print_table(&table, error) : error_no_memory(error);
    canvas_close(table.soft);
    canvas_close(table.alone);
    drawlist_free(&table.list);
    pool_destroy(pool);
    gl_context_close(&table.context);
    return ok;
}
