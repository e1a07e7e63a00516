/* What the libFuzzer targets share. Each is one file here, with seeds from seeds.js. */
#pragma once

#include "engine/map/kind.h"
#include "render/soft/soft.h"
#include "render/support/clock.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    Job job;
    double end;
} FuzzJob;

static inline void fuzz_look_at_clock(Job *job) {
    if (clock_ms() > ((FuzzJob *)job)->end)
        job_stop(job, JOB_PAST_TIME_LIMIT);
}

/* Much valid input is slow, and says no more for being drawn to the end. */
static inline void fuzz_begin_job(void) {
    static FuzzJob timed;
    timed = (FuzzJob){{.yields = true, .pause = fuzz_look_at_clock}, clock_ms() + 30};
    job_bind((JobBinding){&timed.job, JOB_OWNER});
}

static inline void fuzz_end_job(void) {
    job_bind((JobBinding){0});
}

static inline void fuzz_draw(const DrawList *list) {
    static Canvas *canvas;
    canvas = canvas ? canvas : soft_open(NULL);
    fuzz_begin_job();
    canvas_draw(canvas, list, &(DrawOptions){true, true}, &(Error){0});
    fuzz_end_job();
}

/* Builds its last step, may draw that, and releases the map, which may be NULL. */
static inline void fuzz_play(Map *map, bool draws) {
    static DrawList list;
    Error error;
    if (!map)
        return;
    View view = {.step = map_info(map)->steps - 1, .is_traced = true};
    fuzz_begin_job();
    if (map_info(map)->width * map_info(map)->height > 128 * 128)
        view.width = view.height = 96;
    if (map_check_view(map, &view, &error) && map_build(map, &view, &list, &error) && draws)
        fuzz_draw(&list);
    fuzz_end_job();
    map_release(map);
}

/* Moves up to `size` bytes of the input to `out`. If more follow, it adds that many zeros. */
static inline void fuzz_take(Buffer *out, Bytes *input, size_t size, size_t zeros) {
    size = size < input->size ? size : input->size;
    buffer_append(out, input->data, size);
    *input = (Bytes){input->data + size, input->size - size};
    if (input->size && zeros)
        memset(buffer_extend(out, zeros), 0, zeros);
}
