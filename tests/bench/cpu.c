/* `soft` against ordinary OpenGL on llvmpipe, at one thread count. */
#include "tests/bench/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double target_ratio = 1.5;

typedef struct {
    const Settings *settings;
    GlContext context;
    Canvas *soft;
    double log_sum;
    int scenes;
} Table;

static bool add_row(Table *table, const Scene *scene, Error *error) {
    Runner runners[] = {{"soft", table->soft},
                        {"llvmpipe", .peer = peer_create(&table->context, &scene->list, error)}};
    bool ok = runners[1].peer && race(table->settings, scene, runners, COUNT_OF(runners), error);
    peer_destroy(runners[1].peer);
    if (!ok)
        return false;
    double ratio = runners[1].best_ms / runners[0].best_ms;
    printf("  %-28.28s %10zu %9.2f %12.2f %7.2f %7.1f%%\n", scene->name,
           scene_primitive_count(scene), runners[0].best_ms, runners[1].best_ms, ratio,
           runners[1].alike);
    table->log_sum += log(ratio);
    table->scenes++;
    return true;
}

static bool print_table(Table *table, Error *error) {
    const Settings *settings = table->settings;
    printf("soft (%s) against ordinary GL on %s\n"
           "Threads: %d each, and llvmpipe also transforms and bins on the calling thread.\n"
           "Both clear, set up, draw and leave the colour in memory. Neither builds the list, and\n"
           "llvmpipe's buffers, textures and shaders are ready beforehand. Best of %d.\n",
           simd_names[settings->simd], table->context.description, settings->threads,
           settings->runs);
    printf("  %-28s %10s %9s %12s %7s %8s\n", "scene", "primitives", "soft ms", "llvmpipe ms",
           "ratio", "alike");
    bool ok = true;
    for (int i = 0; ok && i < scene_count(settings); i++) {
        Scene scene;
        scene_name(settings, i, scene.name);
        if (!is_wanted(settings, scene.name))
            continue;
        ok = scene_make(&scene, settings, i, (View){0}, error) && add_row(table, &scene, error);
        scene_free(&scene);
    }
    if (ok && table->scenes > 0) {
        double mean = exp(table->log_sum / table->scenes);
        printf("  geometric mean %.2f times llvmpipe; target %.1f: %s\n", mean, target_ratio,
               verdict(mean >= target_ratio));
    }
    return ok;
}

bool bench_cpu(const Settings *settings, Error *error) {
    char threads[16];
    snprintf(threads, sizeof threads, "%d", settings->threads);
    setenv("LP_NUM_THREADS", threads, 1);
    Table table = {settings};
    if (!gl_context_open(&table.context, "llvmpipe", error))
        return false;
    Pool *pool = pool_create(settings->threads);
    table.soft = pool ? soft_open(pool, settings->simd) : NULL;
    bool ok = table.soft ? print_table(&table, error) : error_no_memory(error);
    canvas_close(table.soft);
    pool_destroy(pool);
    gl_context_close(&table.context);
    return ok;
}
