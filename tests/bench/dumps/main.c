/* Times each step of a dump, from its packets to its colour in host memory.
 *
 * It takes the arguments, and prints the JSON, that dumps.bench.js expects of a peer's runner. */
#include "api/cache/canvas_pool.h"
#include "engine/input/disk.h"
#include "engine/map/timeline.h"
#include "render/gl/context.h"
#include "render/support/clock.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static bool play(Playhead *head, Pool *pool, const char *memory_path, Error *error) {
    json_t *times = json_array();
    bool ok = true;
    head->last_step = map_info(head->map)->steps - 1;
    for (int step = 0; ok && step <= head->last_step; step++) {
        const double start = clock_ms();
        View view = {step, .pool = pool};
        ok = map_check_view(head->map, &view, error) && playhead_draw(head, &view, error) &&
             canvas_read(head->canvas, PLANE_COLOR, error);
        json_array_append_new(times, json_real(clock_ms() - start));
    }
    json_t *result = json_pack("{sosf}", "milliseconds", times, "building", head->build_ms);
    json_dumpf(result, stdout, JSON_REAL_PRECISION(6));
    json_decref(result);
    const Image *memory = ok && memory_path ? canvas_read(head->canvas, PLANE_MEMORY, error) : NULL;
    return ok && (!memory_path || (memory && disk_write(memory_path,
                                                        (Bytes){(const uint8_t *)memory->pixels,
                                                                MEMORY_WORDS * sizeof(uint32_t)},
                                                        error)));
}

static int place_of(const char *name, const char *const *names) {
    int place = 0;
    while (names[place] && strcmp(names[place], name) != 0)
        place++;
    return names[place] ? place : -1;
}

static bool has_gpu(void) {
    GlContext context = {0};
    const bool has_one = gl_context_open(&context, NULL, &(Error){0}) && !context.is_software;
    gl_context_close(&context);
    return has_one;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--has-gpu") == 0)
        return !has_gpu();
    static const struct option options[] = {{"threads", required_argument, NULL, 't'},
                                            {"backend", required_argument, NULL, 'b'},
                                            {"simd", required_argument, NULL, 's'},
                                            {"memory", required_argument, NULL, 'm'},
                                            {0}};
    ApiSettings settings = {.threads = 1, .gl_texture_mib = 256};
    int backend = BACKEND_SOFT, simd = (int)simd_best();
    const char *memory_path = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        settings.threads = option == 't'   ? (int)strtol(optarg, NULL, 10)
                           : option == '?' ? 0
                                           : settings.threads;
        simd = option == 's' ? place_of(optarg, simd_names) : simd;
        backend = option == 'b' ? place_of(optarg, backend_names) : backend;
        memory_path = option == 'm' ? optarg : memory_path;
    }
    if (optind != argc - 1 || settings.threads < 1 || backend < 0 || simd < 0 ||
        simd > (int)simd_best()) {
        fputs("usage: bench-dump [--threads N] [--backend NAME] [--simd LEVEL] [--memory FILE] "
              "DUMP\n",
              stderr);
        return 2;
    }
    simd_level = (SimdLevel)simd;
    Error error = {ERROR_NO_MEMORY, "out of memory"};
    Map *map = map_load_file(argv[optind], NULL, &error);
    CanvasPool *canvases = canvas_pool_create(&settings);
    Timeline *timeline = timeline_create((size_t)256 << 20);
    PooledCanvas *pooled =
        map && canvases && timeline ? canvas_pool_borrow(canvases, (Backend)backend, &error) : NULL;
    Playhead head = {timeline, map, pooled ? pooled->canvas : NULL, "bench",
                     pooled ? &pooled->list : NULL};
    const bool ok = pooled && play(&head, canvas_pool_threads(canvases), memory_path, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    playhead_finish(&head);
    canvas_pool_return(canvases, pooled);
    canvas_pool_destroy(canvases);
    timeline_destroy(timeline);
    map_release(map);
    return !ok;
}
