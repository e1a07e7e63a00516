/* What the engine's effects cost on `soft`: the depth shades, and seeking through feedback. */
#include "tests/bench/playback.h"
#include "tests/bench/scenes.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdio.h>

enum { SEEKS = 60 };

static const double target_shade_percent = 25, target_seek_frames = 20;

/* The best times so far. */
typedef struct {
    double build_ms, draw_ms;
} FrameCost;

static bool time_frame(Scene *scene, Canvas *canvas, View view, FrameCost *cost, Error *error) {
    double start = now_ms();
    if (!map_check_view(scene->map, &view, error) ||
        !map_build(scene->map, &view, &scene->list, error))
        return false;
    double built = now_ms();
    if (!canvas_draw(canvas, &scene->list, &(DrawOptions){0}, error))
        return false;
    cost->draw_ms = fmin(cost->draw_ms, now_ms() - built);
    cost->build_ms = fmin(cost->build_ms, built - start);
    return true;
}

static void print_shades(FrameCost with, FrameCost without) {
    double whole = with.build_ms + with.draw_ms, bare = without.build_ms + without.draw_ms;
    double percent = 100 * (whole / bare - 1);
    printf("  field: %.2f ms to build the list and %.2f to draw it; without shades %.2f and %.2f\n"
           "  the shades add %.1f%% to the frame (%.1f%% to drawing alone); target %.0f%%: %s\n",
           with.build_ms, with.draw_ms, without.build_ms, without.draw_ms, percent,
           100 * (with.draw_ms / without.draw_ms - 1), target_shade_percent,
           verdict(percent <= target_shade_percent));
}

static bool measure_shades(const Settings *settings, Canvas *canvas, Error *error) {
    Scene scene;
    FrameCost with = {INFINITY, INFINITY}, without = with;
    bool ok = scene_make(&scene, settings, SCENE_FIELD, (View){0}, error);
    for (int run = 0; ok && run < settings->runs; run++)
        ok = time_frame(&scene, canvas, (View){0}, &with, error) &&
             time_frame(&scene, canvas, (View){.off[OFF_SHADES] = true}, &without, error);
    scene_free(&scene);
    if (ok)
        print_shades(with, without);
    return ok;
}

/* Each seek is timed once, since it leaves checkpoints that would speed up a second try. */
static bool print_seeks(Playback *playback, Error *error) {
    double frame_ms = playback->ms / playback->frames, total_ms = 0, worst_ms = 0;
    printf("  cutscene from cold: %d frames, %.2f ms each\n", playback->frames, frame_ms);
    Random r = {1};
    int most_frames = 0;
    for (int i = 0; i < SEEKS; i++) {
        if (!playback_seek(playback, random_int(&r, 0, playback->last_step), error))
            return false;
        total_ms += playback->ms;
        worst_ms = fmax(worst_ms, playback->ms);
        most_frames = playback->frames > most_frames ? playback->frames : most_frames;
    }
    size_t bytes = timeline_bytes(playback->timeline);
    printf(
        "  %d warm random seeks: %.1f frames' time on average, %.1f at worst, at most %d drawn,\n"
        "  with %.0f MB of checkpoints; target %.0f at worst within %d MB: %s\n",
        SEEKS, total_ms / SEEKS / frame_ms, worst_ms / frame_ms, most_frames, (double)bytes / 1e6,
        target_seek_frames, PLAYBACK_BUDGET / 1000000,
        verdict(worst_ms / frame_ms <= target_seek_frames && bytes <= PLAYBACK_BUDGET));
    return true;
}

static bool measure_seeks(Canvas *canvas, Error *error) {
    Playback playback = {canvas};
    bool ok = playback_from_cold(&playback, error) && print_seeks(&playback, error);
    playback_free(&playback);
    return ok;
}

bool bench_engine(const Settings *settings, Error *error) {
    printf("The engine on soft (%s). Threads: %d.\n", simd_names[simd_level], settings->threads);
    Pool *pool = pool_create(settings->threads);
    Canvas *canvas = pool ? soft_open(pool) : NULL;
    bool ok = (canvas || error_no_memory(error)) &&
              (!is_wanted(settings, "field") || measure_shades(settings, canvas, error)) &&
              (!is_wanted(settings, "cutscene") || measure_seeks(canvas, error));
    canvas_close(canvas);
    pool_destroy(pool);
    return ok;
}
