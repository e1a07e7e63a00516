/* /v1/shot and /v1/clip: pictures and buffers. */
#include "api/routes/shot_request.h"
#include "engine/input/archive.h"
#include "engine/map/own_fields.h"
#include "engine/map/sketch.h"
#include "render/support/integer.h"

#include <stdio.h>

static bool read_buffer(ShotRequest *shot, BufferKind kind, ShotBuffer *out) {
    *out = (ShotBuffer){kind, canvas_read(shot->head.canvas, buffer_plane(kind), shot->call->error),
                        shot->head.list, canvas_pool_threads(shot->call->api->canvases)};
    return out->plane != NULL;
}

static Sketch sketch_of(const ShotRequest *shot) {
    return (Sketch){shot_field_choice(shot->view.fields, "show"),
                    shot_field_number(shot->view.fields, "highlight", -1)};
}

static bool is_sketch(const ShotRequest *shot) {
    return sketch_of(shot).show != SHOW_PICTURE || sketch_of(shot).highlight >= 0;
}

static bool has_range(BufferKind kind) {
    return buffer_plane(kind) == PLANE_DEPTH;
}

/* The back end is no part of it, so that files are the same from all of them. */
static Buffer comment_of(const ShotRequest *shot) {
    Buffer comment = {0};
    json_append_new(&comment, shot_request_identity(shot), JSON_ENSURE_ASCII);
    return comment;
}

static GreyRange write_png(const ShotRequest *shot, const ShotBuffer *buffer, Buffer *out) {
    GreyRange range = {0};
    Buffer comment =
        buffer->kind == BUFFER_COLOR && !is_sketch(shot) ? comment_of(shot) : (Buffer){0};
    shot_buffer_write_png(buffer, (const char *)comment.data, out, &range);
    out->failed |= comment.failed;
    buffer_free(&comment);
    return range;
}

static json_t *last_draw_json(const DrawList *list) {
    for (size_t i = list->passes.count; i-- > 0;) {
        const Pass *pass = &list->passes.items[i];
        if (pass->internal || pass->draw_count == 0)
            continue;
        const Draw *draw = &list->draws.items[pass->first_draw + pass->draw_count - 1];
        return json_pack("{ss?sisi}", "name", draw->name, "id", (int)draw->id, "layer",
                         draw->layer);
    }
    return json_null();
}

static bool answer_hash(ShotRequest *shot, const ShotBuffer *buffer) {
    Buffer raw = {0};
    shot_buffer_write_raw(buffer, &raw);
    shot->call->reply->body.failed = raw.failed;
    reply_json(shot->call->reply,
               json_pack("{sssIso}", "hash", fingerprint_of(buffer_bytes(&raw)).text, "draws",
                         (json_int_t)drawlist_draw_count(buffer->list), "last_draw",
                         last_draw_json(buffer->list)));
    buffer_free(&raw);
    return true;
}

static bool send_buffer(ShotRequest *shot, const ShotBuffer *buffer) {
    Reply *reply = shot->call->reply;
    if (shot->format == FORMAT_HASH)
        return answer_hash(shot, buffer);
    reply_header(reply, "Content-Type",
                 shot->format == FORMAT_PNG ? "image/png" : "application/octet-stream");
    if (shot->format == FORMAT_RAW) {
        shot_buffer_write_raw(buffer, &reply->body);
    } else if (shot->format == FORMAT_NPY) {
        shot_buffer_write_npy(buffer, &reply->body);
    } else {
        GreyRange range = write_png(shot, buffer, &reply->body);
        if (has_range(buffer->kind))
            reply_header(reply, "Refshot-Range", "black=%.10g, white=%.10g", range.black,
                         range.white);
    }
    return true;
}

static bool answer_one(ShotRequest *shot) {
    ShotBuffer buffer;
    Image *sketch = NULL;
    const bool ok =
        read_buffer(shot, shot->buffer, &buffer) &&
        (!is_sketch(shot) || (buffer.plane = sketch = sketch_draw(
                                  &shot->head, &shot->view, sketch_of(shot), shot->call->error))) &&
        send_buffer(shot, &buffer);
    image_release(sketch);
    return ok;
}

/* Every buffer as a PNG and an npy file, and a description of them. */
typedef struct {
    Buffer png[BUFFER_COUNT], npy[BUFFER_COUNT];
    json_t *description;
} Bundle;

static json_t *add_to_bundle(const ShotRequest *shot, const ShotBuffer *buffer, Bundle *bundle) {
    Buffer *png = &bundle->png[buffer->kind], raw = {0};
    GreyRange range = write_png(shot, buffer, png);
    shot_buffer_write_raw(buffer, &raw);
    json_t *json = json_pack("{ssso*}", "hash", fingerprint_of(buffer_bytes(&raw)).text, "range",
                             has_range(buffer->kind)
                                 ? json_pack("{sfsf}", "black", range.black, "white", range.white)
                                 : NULL);
    png->failed |= raw.failed;
    buffer_free(&raw);
    if (shot->format == FORMAT_TAR) {
        shot_buffer_write_npy(buffer, &bundle->npy[buffer->kind]);
        return json;
    }
    png->failed |= json_object_set_new(json, "png", json_base64(buffer_bytes(png))) != 0;
    return json;
}

static bool fill_bundle(ShotRequest *shot, Bundle *bundle) {
    bundle->description = shot_request_identity(shot);
    json_object_update_new(bundle->description,
                           json_pack("{sisisososo}", "width", shot->view.width, "height",
                                     shot->view.height, "objects", shot_objects_json(shot),
                                     "warnings", map_warnings(shot->map, &shot->view), "buffers",
                                     json_object()));
    json_t *details = own_description(shot->map);
    if (json_object_size(details))
        json_object_set(bundle->description, "details", details);
    json_decref(details);
    for (BufferKind kind = 0; kind < BUFFER_COUNT; kind++) {
        ShotBuffer buffer;
        if (!read_buffer(shot, kind, &buffer))
            return false;
        if (json_object_set_new(json_object_get(bundle->description, "buffers"), buffer_names[kind],
                                add_to_bundle(shot, &buffer, bundle)) != 0 ||
            bundle->png[kind].failed || bundle->npy[kind].failed)
            return error_no_memory(shot->call->error);
    }
    return true;
}

static void write_tar(const Bundle *bundle, Reply *reply) {
    char names[2 * BUFFER_COUNT][16];
    Buffer description = {0};
    json_append_new(&description, json_incref(bundle->description), JSON_INDENT(1));
    ArchiveMember members[1 + COUNT_OF(names)] = {{"shot.json", buffer_bytes(&description)}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        snprintf(names[i], sizeof names[i], "%s.%s", buffer_names[i / 2], i % 2 ? "npy" : "png");
        members[1 + i] =
            (ArchiveMember){names[i], buffer_bytes(&(i % 2 ? bundle->npy : bundle->png)[i / 2])};
    }
    reply_header(reply, "Content-Type", "application/x-tar");
    archive_write_tar(&reply->body, members, COUNT_OF(members));
    reply->body.failed |= description.failed;
    buffer_free(&description);
}

static bool answer_all(ShotRequest *shot) {
    Bundle bundle = {0};
    bool ok = fill_bundle(shot, &bundle);
    if (ok && shot->format == FORMAT_TAR) {
        write_tar(&bundle, shot->call->reply);
    } else if (ok) {
        json_object_update_new(bundle.description,
                               json_pack("{ssso}", "backend", backend_names[shot->backend],
                                         "timings", shot_request_timings(shot)));
        reply_json(shot->call->reply, json_incref(bundle.description));
    }
    json_decref(bundle.description);
    for (BufferKind kind = 0; kind < BUFFER_COUNT; kind++) {
        buffer_free(&bundle.png[kind]);
        buffer_free(&bundle.npy[kind]);
    }
    return ok;
}

static bool answer_shot(ShotRequest *shot) {
    if (is_sketch(shot) && (shot->buffer != BUFFER_COLOR ||
                            (shot->format > FORMAT_NPY && shot->format != FORMAT_HASH)))
        return FAIL(
            shot->call->error, ERROR_INVALID,
            "show, highlight: these take the place of the colour buffer, as png, raw, npy or hash");
    if (shot_request_is_cached(shot, shot->format == FORMAT_JSON))
        return true;
    if (shot->format == FORMAT_GS)
        return answer_dump(shot);
    bool wants_all = shot->format == FORMAT_JSON || shot->format == FORMAT_TAR;
    shot->view.is_traced =
        shot->format == FORMAT_HASH || is_sketch(shot); /* both number the draws */
    shot->head.options.depth = wants_all || buffer_plane(shot->buffer) == PLANE_DEPTH;
    shot->head.options.tags = wants_all || buffer_plane(shot->buffer) == PLANE_TAG;
    return shot_request_play(shot, playhead_draw) &&
           (wants_all ? answer_all(shot) : answer_one(shot));
}

bool get_shot(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT | FIELDS_OUTPUT, answer_shot);
}

static bool write_clip(ShotRequest *shot, const PngHeader *header) {
    Buffer *out = &shot->call->reply->body;
    png_begin(out, header);
    for (int n = 0; n < header->frames && !out->failed; n++) {
        ShotBuffer buffer;
        shot->view.step += n > 0;
        if (!shot_request_play(shot, playhead_draw) || !read_buffer(shot, BUFFER_COLOR, &buffer))
            return false;
        png_add_frame(out, header, n, buffer.plane->pixels);
    }
    png_end(out);
    return true;
}

static bool answer_clip(ShotRequest *shot) {
    enum { USUAL_FRAMES = 300 };
    const MapInfo *info = map_info(shot->map);
    View *view = &shot->view;
    view->step = get_int(&shot->fields, "from", 0, info->steps - 1, 0);
    int last = get_int(&shot->fields, "to", view->step, info->steps - 1,
                       min_int(view->step + USUAL_FRAMES, info->steps) - 1);
    size_t most = LIMIT_CLIP_PIXELS / ((size_t)view->width * (size_t)view->height);
    if (!field_ok(&shot->fields))
        return false;
    if ((size_t)(last - view->step) >= most)
        return FAIL(shot->call->error, ERROR_TOO_LARGE,
                    "to: a clip of this size holds at most %zu steps", most);
    if (shot_request_is_cached(shot, false)) {
        view->step = last; /* as drawing leaves it, for the warnings */
        return true;
    }
    reply_header(shot->call->reply, "Content-Type", "image/png");
    Buffer comment = comment_of(shot);
    shot->head.last_step = last;
    bool ok =
        write_clip(shot, &(PngHeader){PNG_RGB, view->width, view->height,
                                      (const char *)comment.data, last - view->step + 1, info->rate,
                                      canvas_pool_threads(shot->call->api->canvases)});
    buffer_free(&comment);
    return ok;
}

bool get_clip(Call *call) {
    return shot_request_run(call, FIELDS_RANGE, answer_clip);
}
