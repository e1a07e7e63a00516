/* The store's pictures, and what its buffer files hold. */
#include "api/check/snapshot.h"
#include "api/routes/review/review.h"

bool read_image(const Call *call, const char *hash, Buffer *out) {
    Api *api = call->api;
    const Hash key = hash_of(text_bytes(hash));
    Reply kept = {0};
    bool is_kept = api->settings.blobs && reply_cache_get(api->pictures, &key, &kept),
         ok = !is_kept || store_has_image(api->store, hash, &is_kept, call->error);
    if (ok && is_kept)
        buffer_append(out, reply_content(&kept).data, reply_content(&kept).size);
    reply_free(&kept);
    ok = ok && (is_kept ? !out->failed || error_no_memory(call->error)
                        : store_read_image(api->store, hash, out, call->error));
    if (ok && !is_kept && api->settings.blobs)
        reply_cache_put(api->pictures, &key, &(Reply){.body = *out});
    return ok;
}

/* A name is a hash of the content. */
static bool fetch(Call *call, Buffer *file) {
    reply_header(call->reply, "Cache-Control", "private, max-age=31536000, immutable");
    return read_image(call, call->name, file);
}

bool get_image(Call *call) {
    reply_header(call->reply, "Content-Type", "image/png");
    return fetch(call, &call->reply->body);
}

static bool send_buffer(Call *call, Bytes file, BufferKind kind) {
    Image *plane = buffer_file_plane(file, buffer_plane(kind), call->error);
    if (!plane)
        return false;
    reply_header(call->reply, "Content-Type", "application/octet-stream");
    reply_header(call->reply, "Refshot-Size", "%dx%d", plane->width, plane->height);
    shot_buffer_write_raw(&(ShotBuffer){kind, plane}, &call->reply->body);
    image_release(plane);
    return true;
}

bool get_buffers(Call *call) {
    static const char *const names[] = {"depth", "fog", "id", NULL};
    static const BufferKind kinds[] = {BUFFER_DEPTH, BUFFER_FOG, BUFFER_ID};
    const Field *fields = &call->fields;
    field_is_object(fields, "", "buffer");
    BufferKind kind = kinds[get_choice(fields, "buffer", names, 0)];
    Buffer file = {0};
    bool ok = field_ok(fields) && fetch(call, &file);
    json_t *about = ok ? json_parse(png_comment(buffer_bytes(&file)), call->error) : NULL;
    if (ok && !json_object_get(about, "objects"))
        ok = FAIL(call->error, ERROR_NOT_FOUND, "this is a picture, not a buffer file");
    else if (ok && field_has(fields, "buffer"))
        ok = send_buffer(call, buffer_bytes(&file), kind);
    else if (ok)
        reply_json(call->reply, json_incref(about));
    json_decref(about);
    buffer_free(&file);
    return ok;
}
