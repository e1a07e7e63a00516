#include "tests/bench/playback.h"

#include "tests/bench/bench.h"
#include "tests/support/bundled_map.h"

bool playback_from_cold(Playback *playback, Error *error) {
    playback->map = bundled_load("cutscene", error);
    View view = {0};
    if (!playback->map || !map_check_view(playback->map, &view, error))
        return false;
    playback->timeline = timeline_create(PLAYBACK_BUDGET);
    if (!playback->timeline)
        return error_no_memory(error);
    view.step = map_info(playback->map)->steps - 1;
    while (view.step > 0 && !map_needs_previous(playback->map, &view))
        view.step--;
    playback->last_step = view.step;
    return playback_seek(playback, view.step, error);
}

bool playback_seek(Playback *playback, int step, Error *error) {
    double start = now_ms();
    View view = {.step = step};
    Playhead head = {playback->timeline, playback->map, playback->canvas, "bench", &playback->list};
    bool ok = map_check_view(playback->map, &view, error) && playhead_draw(&head, &view, error) &&
              canvas_read(playback->canvas, PLANE_COLOR, error);
    playhead_finish(&head);
    playback->frames = head.frames_drawn;
    playback->ms = now_ms() - start;
    return ok;
}

void playback_free(Playback *playback) {
    drawlist_free(&playback->list);
    timeline_destroy(playback->timeline);
    map_release(playback->map);
}
