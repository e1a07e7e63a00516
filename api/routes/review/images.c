/* The store's pictures, and what its buffer files hold. */
#include "api/check/snapshot.h"
#include "api/routes/review/review.h"

/* A name is a hash of the content. */
static bool fetch(Call *call, Buffer *file) {
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    if (!store_read_image(&t, call->name, file))
        transaction_fail(&t, ERROR_NOT_FOUND, "there is no such image");
    reply_header(call->reply, "Cache-Control", "private, max-age=31536000, immutable");
    return transaction_end(&t);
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
