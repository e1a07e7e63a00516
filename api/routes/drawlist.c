/* /v1/drawlist: a shot as a draw map. */
#include "api/routes/shot_request.h"
#include "engine/kinds/draw/export.h"

static bool answer_drawlist(ShotRequest *shot) {
    if (shot_request_is_cached(shot, false))
        return true;
    if (!shot_request_play(shot, playhead_build))
        return false;
    reply_header(shot->call->reply, "Content-Type", "application/json");
    if (!map_has_memory(shot->map)) {
        draw_export(shot->head.list, &shot->call->reply->body);
        return true;
    }
    MemoryFrame frame = {0};
    shot->view.is_traced = true;
    map_fill_frame(shot->map, &shot->view, &frame);
    draw_export_in_memory(shot->head.list, &frame, &shot->call->reply->body);
    memory_frame_free(&frame);
    return true;
}

bool get_drawlist(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT | FIELDS_OUTPUT, answer_drawlist);
}
