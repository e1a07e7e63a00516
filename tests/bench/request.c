/* A whole request for a PNG, over HTTP, against llvmpipe followed by libpng with no HTTP. */
#include "tests/bench/daemon.h"
#include "tests/bench/peer.h"
#include "tests/bench/scenes.h"

#include <libgen.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

static const double target_ratio = 4, target_size = 1.15;

static void count_bytes(png_structp png, __attribute__((unused)) png_bytep data, size_t size) {
    *(size_t *)png_get_io_ptr(png) += size;
}

/* The size of the frame as an RGB file: at level 1 with the Up filter, or by libpng's defaults. */
static size_t encode_with_libpng(const DrawList *list, const uint32_t *pixels, bool is_quick) {
    size_t size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &size, count_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)list->width, (png_uint_32)list->height, 8,
                 PNG_COLOR_TYPE_RGB, 0, 0, 0);
    if (is_quick) {
        png_set_compression_level(png, 1);
        png_set_filter(png, 0, PNG_FILTER_UP);
    }
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < list->height; y++)
        png_write_row(png, (png_const_bytep)(pixels + (ptrdiff_t)y * list->width));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return size;
}

typedef struct {
    const Settings *settings;
    GlContext context;
    Canvas *soft;
    double log_sum, largest;
    int scenes;
} Table;

static bool add_row(Table *table, const Scene *scene, Daemon *daemon, const char *map, Peer *peer,
                    Error *error) {
    enum { TURN_RUNS = 3 };
    Fetched ours = {INFINITY}, fetched;
    double theirs = INFINITY;
    for (int run = 0; run < table->settings->runs; run += TURN_RUNS) {
        for (int i = 0; i < TURN_RUNS; i++) {
            if (!daemon_fetch_shot(daemon, map, &fetched, error))
                return false;
            ours = fetched.ms < ours.ms ? fetched : ours;
        }
        for (int i = 0; i < TURN_RUNS; i++) {
            double start = now_ms();
            const uint32_t *pixels = peer_draw(peer, error);
            if (!pixels)
                return false;
            encode_with_libpng(&scene->list, pixels, true);
            theirs = fmin(theirs, now_ms() - start);
        }
    }
    if (!canvas_draw(table->soft, &scene->list, &(DrawOptions){0}, error))
        return false;
    const uint32_t *pixels = canvas_read(table->soft, PLANE_COLOR, error)->pixels;
    const double size =
        (double)ours.bytes / (double)encode_with_libpng(&scene->list, pixels, false);
    printf("  %-24.24s %7.2f %6.2f %6.2f %7.2f %8.2f %6.2f %6.2f\n", scene->name, ours.ms,
           fetched_stage(&ours, "build"), fetched_stage(&ours, "draw"),
           fetched_stage(&ours, "encode"), theirs, theirs / ours.ms, size);
    table->log_sum += log(theirs / ours.ms);
    table->largest = fmax(table->largest, size);
    table->scenes++;
    return true;
}

static bool measure(Table *table, int number, Error *error) {
    const Settings *settings = table->settings;
    const char *path =
        number == SCENE_FIELD ? "field" : settings->models[number - SCENE_BUILT_IN_COUNT];
    char folder[4096];
    snprintf(folder, sizeof folder, "%s", path);
    Scene scene;
    Daemon daemon = {0};
    Peer *peer = scene_make(&scene, settings, number, (View){0}, error)
                     ? peer_create(&table->context, &scene.list, error)
                     : NULL;
    bool ok = peer && daemon_start(&daemon, settings, dirname(folder), error) &&
              add_row(table, &scene, &daemon, strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
                      peer, error);
    daemon_stop(&daemon);
    peer_destroy(peer);
    scene_free(&scene);
    return ok;
}

bool bench_request(const Settings *settings, Error *error) {
    Table table = {settings};
    if (!peer_open_llvmpipe(&table.context, settings->threads, error))
        return false;
    printf("A request for a PNG, against llvmpipe and then libpng at level 1. Threads: %d. Best of "
           "%d.\n"
           "  %-24s %7s %6s %6s %7s %8s %6s %6s\n",
           settings->threads, settings->runs, "scene", "ms", "build", "draw", "encode", "peer ms",
           "ratio", "size");
    bool ok = (table.soft = soft_open(NULL, settings->simd)) || error_no_memory(error);
    for (int i = SCENE_FIELD; ok && i < scene_count(settings); i++) {
        char name[64];
        scene_name(settings, i, name);
        ok = !is_wanted(settings, name) || measure(&table, i, error);
    }
    const double mean = exp(table.log_sum / table.scenes);
    if (ok && table.scenes)
        printf("  geometric mean %.2f; target %.0f: %s. At most %.2f times libpng's default size; "
               "target %.2f: %s\n",
               mean, target_ratio, verdict(mean >= target_ratio), table.largest, target_size,
               verdict(table.largest <= target_size));
    canvas_close(table.soft);
    gl_context_close(&table.context);
    return ok;
}
