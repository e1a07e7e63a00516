/* A whole request for a PNG, over HTTP, against llvmpipe followed by libdeflate with no HTTP. */
#include "tests/bench/daemon.h"
#include "tests/bench/peer.h"
#include "tests/bench/scenes.h"

#include <libdeflate.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>

static const double target_ratio = 4, target_size = 1.1;

typedef struct {
    const Settings *settings;
    GlContext context;
    Pool *pool;
    Canvas *soft;
    DrawList list;
    struct libdeflate_compressor *compressor;
    Buffer rows, packed;
    double log_sum, largest;
    int scenes;
} Table;

static WIDE(filter_up,
            (const uint32_t *restrict pixels, size_t width, const uint32_t *restrict above,
             uint8_t *restrict out),
            (pixels, width, above, out)) {
    const uint8_t *from = (const uint8_t *)pixels, *less = (const uint8_t *)above;
    for (size_t x = 0; x < width; x++) {
        out[3 * x] = (uint8_t)(from[4 * x] - less[4 * x]);
        out[3 * x + 1] = (uint8_t)(from[4 * x + 1] - less[4 * x + 1]);
        out[3 * x + 2] = (uint8_t)(from[4 * x + 2] - less[4 * x + 2]);
    }
}

/* The size of the frame as an RGB file with the Up filter, at libdeflate's quickest level. */
static size_t encode_with_libdeflate(Table *table, const DrawList *list, const uint32_t *pixels) {
    enum { UP = 2, FRAMING = 57 };
    static const uint32_t none[TARGET_MAX_SIDE];
    const size_t width = (size_t)list->width, row = 1 + 3 * width,
                 bytes = row * (size_t)list->height;
    table->rows.size = table->packed.size = 0;
    uint8_t *rows = buffer_extend(&table->rows, bytes),
            *packed = buffer_extend(&table->packed, 2 * bytes);
    if (!rows || !packed)
        return 0;
    for (size_t y = 0; y < (size_t)list->height; y++) {
        rows[y * row] = UP;
        filter_up(pixels + y * width, width, y ? pixels + (y - 1) * width : none,
                  rows + y * row + 1);
    }
    const size_t size = libdeflate_zlib_compress(table->compressor, rows, bytes, packed, 2 * bytes);
    libdeflate_crc32(0, packed, size);
    return size + FRAMING;
}

static bool add_row(Table *table, const Scene *scene, Daemon *daemon, const char *map, Peer *peer,
                    Error *error) {
    enum { TURN_RUNS = 3 };
    Fetched ours = {INFINITY}, fetched;
    double theirs = INFINITY, their_encoding = INFINITY;
    for (int run = 0; run < table->settings->runs; run += TURN_RUNS) {
        for (int i = 0; i < TURN_RUNS; i++) {
            if (!daemon_fetch_shot(daemon, map, &fetched, error))
                return false;
            ours = fetched.ms < ours.ms ? fetched : ours;
        }
        for (int i = 0; i < TURN_RUNS; i++) {
            const double start = now_ms();
            const uint32_t *pixels = scene_build(scene, table->pool, &table->list, error)
                                         ? peer_draw(peer, error)
                                         : NULL;
            if (!pixels)
                return false;
            const double drawn = now_ms();
            if (!encode_with_libdeflate(table, &scene->list, pixels))
                return error_no_memory(error);
            theirs = fmin(theirs, now_ms() - start);
            their_encoding = fmin(their_encoding, now_ms() - drawn);
        }
    }
    if (!canvas_draw(table->soft, &scene->list, &(DrawOptions){0}, error))
        return false;
    const uint32_t *pixels = canvas_read(table->soft, PLANE_COLOR, error)->pixels;
    const double size =
        (double)ours.bytes / (double)encode_with_libdeflate(table, &scene->list, pixels);
    printf("  %-24.24s %7.2f %6.2f %6.2f %7.2f %8.2f %7.2f %6.2f %6.2f\n", scene->name, ours.ms,
           fetched_stage(&ours, "build"), fetched_stage(&ours, "draw"),
           fetched_stage(&ours, "encode"), theirs, their_encoding, theirs / ours.ms, size);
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
    printf("A request for a PNG, against llvmpipe and then libdeflate at level 1. Threads: %d. "
           "Best of "
           "%d.\n"
           "  %-24s %7s %6s %6s %7s %8s %7s %6s %6s\n",
           settings->threads, settings->runs, "scene", "ms", "build", "draw", "encode", "peer ms",
           "encode", "ratio", "size");
    table.pool = pool_create(settings->threads);
    table.soft = soft_open(NULL);
    table.compressor = libdeflate_alloc_compressor(1);
    bool ok = (table.pool && table.soft && table.compressor) || error_no_memory(error);
    for (int i = SCENE_FIELD; ok && i < scene_count(settings); i++) {
        char name[64];
        scene_name(settings, i, name);
        ok = !is_wanted(settings, name) || measure(&table, i, error);
    }
    const double mean = exp(table.log_sum / table.scenes);
    if (ok && table.scenes)
        printf("  geometric mean %.2f; target %.0f: %s. At most %.2f times the peer's size; "
               "target %.2f: %s\n",
               mean, target_ratio, verdict(mean >= target_ratio), table.largest, target_size,
               verdict(table.largest <= target_size));
    libdeflate_free_compressor(table.compressor);
    buffer_free(&table.rows);
    buffer_free(&table.packed);
    drawlist_free(&table.list);
    canvas_close(table.soft);
    pool_destroy(table.pool);
    gl_context_close(&table.context);
    return ok;
}
