/* A shot as a GS dump. It is replayed before it is sent, so that none shows another picture. */
#include "engine/kinds/dump/export/export.h"
#include "api/routes/shot_request.h"

static bool replay(ShotRequest *shot, Bytes file) {
    Error *error = shot->call->error;
    View view = {0};
    DrawList list = {0};
    Map *map = map_load_bytes(file, error);
    bool ok = map && map_check_view(map, &view, error) && map_build(map, &view, &list, error) &&
              canvas_draw(shot->head.canvas, &list, &shot->head.options, error);
    drawlist_free(&list);
    map_release(map);
    return ok;
}

static bool check_replay(ShotRequest *shot, const Image *wanted, const Error *doubt) {
    Error *error = shot->call->error;
    const Image *shown = replay(shot, buffer_bytes(&shot->call->reply->body))
                             ? canvas_read(shot->head.canvas, PLANE_COLOR, error)
                             : NULL;
    int differing = 0;
    for (int i = 0; shown && i < wanted->offsets[1]; i++)
        differing += shown->pixels[i] != wanted->pixels[i];
    return shown && (differing == 0 ||
                     FAIL(error, *doubt->text ? ERROR_INVALID : ERROR_INTERNAL,
                          "%s, and %d pixels would change",
                          *doubt->text ? doubt->text : "the dump came out wrong", differing));
}

bool answer_dump(ShotRequest *shot) {
    Error *error = shot->call->error, doubt = {0};
    Buffer *body = &shot->call->reply->body;
    if (map_has_memory(shot->map))
        return FAIL(error, ERROR_INVALID,
                    "format: a map that has local memory cannot be saved as a dump");
    if (shot->buffer != BUFFER_COLOR)
        return FAIL(error, ERROR_INVALID, "buffer: a dump shows the colour");
    if (!shot_request_play(shot, playhead_build) ||
        !dump_export(shot->head.list, body, &doubt, error))
        return false;
    if (body->failed)
        return error_no_memory(error);
    const Image *drawn = canvas_draw(shot->head.canvas, shot->head.list, &shot->head.options, error)
                             ? canvas_read(shot->head.canvas, PLANE_COLOR, error)
                             : NULL;
    Image *wanted = drawn ? image_copy(drawn) : NULL;
    bool ok = drawn && (wanted ? check_replay(shot, wanted, &doubt) : error_no_memory(error));
    image_release(wanted);
    reply_header(shot->call->reply, "Content-Type", "application/octet-stream");
    return ok;
}
