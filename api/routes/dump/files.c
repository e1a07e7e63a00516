/* /v1/geometry, /v1/screenshot and /v1/cut: files made from a dump. */
#include "api/routes/dump/dump.h"
#include "engine/gs/inspect/geometry.h"
#include "engine/kinds/dump/cut.h"

static bool send_geometry(ShotRequest *shot, StepEvents *all) {
    Call *call = shot->call;
    const bool is_gltf =
        get_choice(&call->fields, "format", (const char *const[]){"obj", "gltf", NULL}, 0);
    const Event *event = draw_asked_for(shot, all);
    if (!event)
        return false;
    reply_header(call->reply, "Content-Type", is_gltf ? "model/gltf+json" : "model/obj");
    (is_gltf ? geometry_write_gltf : geometry_write_obj)(&all->frame, &event->op->draw,
                                                         &call->reply->body);
    return true;
}

static bool answer_geometry(ShotRequest *shot) {
    return with_events(shot, send_geometry);
}

bool get_geometry(Call *call) {
    return dump_route_run(call, "map draw", "step format", answer_geometry);
}

/* NULL on failure. */
static Image *screenshot_of(const DumpMap *map, Error *error) {
    const Screenshot at = map->screenshot;
    if (map->saved_png.size) {
        Image *image = png_decode(map->saved_png, error);
        if (!image)
            error_prefix(error, "Screenshot.png");
        return image;
    }
    Image *image = at.width ? image_create_checked(at.width, at.height, 1, error) : NULL;
    if (!at.width)
        error_set(error, ERROR_NOT_FOUND, "this dump has no screenshot");
    SpoolReader file = {map->file};
    const Bytes pixels = spool_read(&file, at.offset, image ? image_bytes(image) : 0);
    if (image)
        memcpy(image->pixels, pixels.data, pixels.size);
    if (spool_reader_close(&file, error))
        return image;
    image_release(image);
    return NULL;
}

static bool answer_screenshot(ShotRequest *shot) {
    static const char mark[] = "{\"reference\":false,\"note\":\"the emulator's own screenshot: "
                               "scaled, and earlier than the frames\"}";
    Reply *reply = shot->call->reply;
    Image *image = screenshot_of(dump_of(shot->map), shot->call->error);
    if (!image)
        return false;
    reply_header(reply, "Content-Type", "image/png");
    reply_header(reply, "Refshot-Reference", "no");
    shot->view.width = image->width, shot->view.height = image->height; /* for Refshot-Size */
    png_encode(&reply->body, &(PngHeader){PNG_RGB, image->width, image->height, mark},
               image->pixels);
    image_release(image);
    return true;
}

bool get_screenshot(Call *call) {
    return dump_route_run(call, "map", "", answer_screenshot);
}

static bool answer_cut(ShotRequest *shot) {
    Call *call = shot->call;
    const DumpMap *map = dump_of(shot->map);
    const int end = (int)map->steps.count - 1, first = get_int(&call->fields, "from", 0, end, 0),
              last = get_int(&call->fields, "to", first, end, end);
    if (!field_ok(&call->fields))
        return false;
    shot->view.step = first ? first - 1 : 0;
    const Image *memory = !first ? map->memory
                          : shot_request_play(shot, playhead_draw)
                              ? canvas_read(shot->head.canvas, PLANE_MEMORY, call->error)
                              : NULL;
    reply_header(call->reply, "Content-Type", "application/octet-stream");
    return memory && dump_cut(map, first, last, memory, &call->reply->body, call->error);
}

bool get_cut(Call *call) {
    return dump_route_run(call, "map", "from to", answer_cut);
}
