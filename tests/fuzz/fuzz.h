/* What the libFuzzer targets share. Each is one file here, with seeds from seeds.js. */
#pragma once

#include "engine/map/kind.h"
#include "render/soft/soft.h"
#include "render/support/clock.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline bool fuzz_is_due(const void *end) {
    return clock_ms() > *(const double *)end;
}

/* Much valid input is slow, and says no more for being drawn to the end. */
static inline Deadline fuzz_deadline(void) {
    static double end;
    end = clock_ms() + 30;
    return (Deadline){fuzz_is_due, &end};
}

static inline void fuzz_draw(const DrawList *list) {
    static Canvas *canvas;
    canvas = canvas ? canvas : soft_open(NULL, simd_best());
    canvas_draw(canvas, list, &(DrawOptions){true, true, fuzz_deadline()}, &(Error){0});
}

/* Builds its last step, may draw that, and releases the map, which may be NULL. */
static inline void fuzz_play(Map *map, bool draws) {
    static DrawList list;
    Error error;
    if (!map)
        return;
    View view = {.step = map_info(map)->steps - 1, .is_traced = true, .deadline = fuzz_deadline()};
    if (map_info(map)->width * map_info(map)->height > 128 * 128)
        view.width = view.height = 96;
    if (map_check_view(map, &view, &error) && map_build(map, &view, &list, &error) && draws)
        fuzz_draw(&list);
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
