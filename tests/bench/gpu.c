/* `gl` beside ordinary OpenGL on the same device, and beside `soft` on two threads. */
#include "render/gl/gl.h"
#include "tests/bench/playback.h"
#include "tests/bench/race.h"

#include <stdio.h>

enum { SOFT_THREADS = 2, TEXTURE_BUDGET = 256 << 20 };

static const double target_grid_ratio = 1, target_model_ratio = 5, target_frame_rate = 1000;
static const View model_view = {.width = 2048, .height = 1792};

typedef struct {
    const Settings *settings;
    GlContext context;
    Canvas *soft, *compute;
} Table;

static bool add_row(const Table *table, int number, const Scene *scene, Error *error) {
    Runner runners[] = {{"soft", table->soft},
                        {"gl", table->compute},
                        {"ordinary", .peer = peer_create(&table->context, &scene->list, error)}};
    bool ok = runners[2].peer && race(table->settings, scene, runners, COUNT_OF(runners), error);
    peer_destroy(runners[2].peer);
    if (!ok)
        return false;
    double ms = runners[1].best_ms, ratio = runners[0].best_ms / ms;
    printf("  %-28.28s %4d x %-4d %8.2f %12.2f %8.2f %8.1f", scene->name, scene->list.width,
           scene->list.height, ms, runners[2].best_ms, runners[0].best_ms, ratio);
    if (number == SCENE_38400)
        printf("  target %.0f times ordinary GL: %s", target_grid_ratio,
               verdict(runners[2].best_ms >= target_grid_ratio * ms));
    if (number >= SCENE_BUILT_IN_COUNT)
        printf("  target %.0f times: %s", target_model_ratio, verdict(ratio >= target_model_ratio));
    printf("\n");
    return true;
}

static bool print_table(const Table *table, Error *error) {
    const Settings *settings = table->settings;
    printf("gl on %s\n"
           "Both it and ordinary GL send the vertices for each frame, and read the colour\n"
           "back. soft (%s) has %d threads, and gl is checked to equal it. Best of %d.\n",
           table->context.description, simd_names[simd_level], SOFT_THREADS, settings->runs);
    printf("  %-28s %-11s %8s %12s %8s %8s\n", "scene", "size", "gl ms", "ordinary ms", "soft ms",
           "soft/gl");
    bool ok = true;
    for (int i = 0; ok && i < scene_count(settings); i++) {
        Scene scene;
        scene_name(settings, i, scene.name);
        if (!is_wanted(settings, scene.name))
            continue;
        View view = i < SCENE_BUILT_IN_COUNT ? (View){0} : model_view;
        ok = scene_make(&scene, settings, i, view, error) && add_row(table, i, &scene, error);
        scene_free(&scene);
    }
    return ok;
}

static bool end_alike(Playback *a, Playback *b, Error *error) {
    const Image *first = canvas_read(a->canvas, PLANE_COLOR, error);
    const Image *second = first ? canvas_read(b->canvas, PLANE_COLOR, error) : NULL;
    return second && (memcmp(first->pixels, second->pixels, image_bytes(first)) == 0 ||
                      FAIL(error, ERROR_INTERNAL, "gl and soft end the cutscene differently"));
}

static bool print_cutscene(const Table *table, Error *error) {
    Playback gl = {.canvas = table->compute}, soft = {.canvas = table->soft};
    bool ok = playback_from_cold(&gl, error) && playback_from_cold(&soft, error) &&
              end_alike(&gl, &soft, error);
    if (ok) {
        double rate = 1e3 * gl.frames / gl.ms;
        printf("  cutscene from cold, %d frames, with building each list and saving checkpoints:\n"
               "  gl %.0f frames a second, soft %.0f; target %.0f: %s\n",
               gl.frames, rate, 1e3 * soft.frames / soft.ms, target_frame_rate,
               verdict(rate >= target_frame_rate));
    }
    playback_free(&gl);
    playback_free(&soft);
    return ok;
}

static bool measure(Table *table, Error *error) {
    Pool *pool = pool_create(SOFT_THREADS);
    Gl *gl = gl_create(table->settings->gl_device, TEXTURE_BUDGET);
    table->soft = pool ? soft_open(pool) : NULL;
    bool ok = (gl && table->soft) || error_no_memory(error);
    table->compute = ok ? gl_open(gl, error) : NULL;
    ok = table->compute && print_table(table, error);
    if (ok && is_wanted(table->settings, "cutscene") && !table->context.is_software)
        ok = print_cutscene(table, error);
    canvas_close(table->compute);
    canvas_close(table->soft);
    gl_destroy(gl);
    pool_destroy(pool);
    return ok;
}

bool bench_gpu(const Settings *settings, Error *error) {
    Table table = {settings};
    if (!gl_context_open(&table.context, settings->gl_device, error))
        return false;
    bool is_skipped = table.context.is_software && !settings->gl_device;
    if (is_skipped)
        printf("gl is not measured: there is no GPU. --gl-device llvmpipe measures it anyway.\n");
    bool ok = is_skipped || measure(&table, error);
    gl_context_close(&table.context);
    return ok;
}
