#include "tests/bench/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Runs in a row at each turn, so that the best is one with warm caches and awake threads. */
    TURN_RUNS = 3,
    NEAR = 24,        /* in each of red, green and blue */
    LEAST_ALIKE = 90, /* percent */
};

static const uint32_t *draw(const Runner *runner, const Scene *scene, Error *error) {
    const bool builds = runner->own && scene->map;
    const DrawList *list = builds ? runner->own : &scene->list;
    if (builds && !scene_build(scene, runner->pool, runner->own, error))
        return NULL;
    if (runner->peer)
        return peer_draw(runner->peer, error);
    if (!canvas_draw(runner->canvas, list, &(DrawOptions){0}, error))
        return NULL;
    const Image *frame = canvas_read(runner->canvas, PLANE_COLOR, error);
    return frame ? frame->pixels : NULL;
}

static bool is_near(uint32_t a, uint32_t b) {
    for (int c = 0; c < 3; c++)
        if (abs(channel_of(a, c) - channel_of(b, c)) > NEAR)
            return false;
    return true;
}

static double percent_alike(const uint32_t *a, const uint32_t *b, int count, bool exactly) {
    int alike = 0;
    for (int i = 0; i < count; i++)
        alike += exactly ? a[i] == b[i] : is_near(a[i], b[i]);
    return 100.0 * alike / count;
}

static bool write_picture(const char *folder, const Scene *scene, const Runner *runner,
                          const uint32_t *pixels, Error *error) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%s.ppm", folder, scene->name, runner->name);
    for (char *c = path + strnlen(folder, sizeof path - 2) + 1; *c; c++)
        if (*c == '/')
            *c = '-';
    FILE *file = fopen(path, "wb");
    if (file) {
        fprintf(file, "P6 %d %d 255\n", scene->list.width, scene->list.height);
        for (int i = 0; i < scene->list.width * scene->list.height; i++)
            fwrite(&pixels[i], 3, 1, file);
    }
    return (file && fclose(file) == 0) || FAIL(error, ERROR_DISK_FULL, "cannot write %s", path);
}

/* This first frame also compiles shaders and sends textures. */
static bool compare(const Settings *settings, const Scene *scene, Runner *runners, size_t count,
                    Error *error) {
    const uint32_t *first = NULL;
    for (Runner *runner = runners; runner < runners + count; runner++) {
        const uint32_t *pixels = draw(runner, scene, error);
        if (!pixels || (settings->pictures &&
                        !write_picture(settings->pictures, scene, runner, pixels, error)))
            return false;
        first = first ? first : pixels;
        runner->best_ms = INFINITY;
        runner->alike =
            percent_alike(first, pixels, scene->list.width * scene->list.height, !runner->peer);
        if (runner->alike < (runner->peer ? LEAST_ALIKE : 100))
            return FAIL(error, ERROR_INTERNAL, "%s: only %.4f%% of %s's pixels are like %s's",
                        scene->name, runner->alike, runner->name, runners->name);
    }
    return true;
}

bool race(const Settings *settings, const Scene *scene, Runner *runners, size_t count,
          Error *error) {
    if (!compare(settings, scene, runners, count, error))
        return false;
    for (int done = 0; done < settings->runs; done += TURN_RUNS) {
        for (Runner *runner = runners; runner < runners + count; runner++) {
            for (int run = done; run < done + TURN_RUNS && run < settings->runs; run++) {
                double start = now_ms();
                if (!draw(runner, scene, error))
                    return false;
                runner->best_ms = fmin(runner->best_ms, now_ms() - start);
            }
        }
    }
    return true;
}
