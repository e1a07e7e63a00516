/* /v1/texture and /v1/textures: what draws sample, as they met it. */
#include "api/routes/dump/dump.h"
#include "engine/gs/inspect/texture.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/input/archive.h"
#include "engine/input/limits.h"
#include "render/image/codecs/npy.h"
#include "render/list/host_canvas.h"

#include <stdio.h>
#include <stdlib.h>

static Bytes bytes_of(const Image *image) {
    return (Bytes){(const uint8_t *)image->pixels, image_bytes(image)};
}

/* For looking: an alpha of 128 is opaque, as is any that the draw ignores, and indices fill the
 * range of greys. It changes the image. */
static void write_png(Image *image, const MemoryDraw *op, TexturePart part, Pool *pool,
                      Buffer *out) {
    const bool has_alpha = op->draw.state.texture.use_alpha;
    for (uint32_t *word = image->pixels; word < image->pixels + image->offsets[1]; word++)
        *word = part == TEXTURE_INDICES
                    ? *word * (255 / layout_mask(&op->texels.levels[0]))
                    : (*word & 0xffffff) |
                          rgba(0, 0, 0, has_alpha ? min_int(255, 2 * channel_of(*word, 3)) : 255);
    png_encode(out,
               &(PngHeader){part == TEXTURE_INDICES ? PNG_GREY_8 : PNG_RGBA, image->width,
                            image->height, .pool = pool},
               image->pixels);
}

static void write_raw(const Image *image, TexturePart part, bool as_npy, Buffer *out) {
    if (as_npy)
        npy_begin(out, "|u1", image->width, image->height, part == TEXTURE_INDICES ? 1 : 4);
    uint8_t *bytes = part == TEXTURE_INDICES ? buffer_extend(out, (size_t)image->offsets[1]) : NULL;
    for (int i = 0; bytes && i < image->offsets[1]; i++)
        bytes[i] = (uint8_t)image->pixels[i];
    if (part != TEXTURE_INDICES)
        buffer_append(out, image->pixels, image_bytes(image));
}

static bool send_texture(ShotRequest *shot, StepEvents *all) {
    Call *call = shot->call;
    const Event *event = draw_asked_for(shot, all);
    if (!event)
        return false;
    const MemoryDraw *op = &event->op->draw;
    if (!op->draw.state.texture.enabled)
        return FAIL(call->error, ERROR_INVALID, "draw: %u of step %d has no texture", event->draw,
                    all->step);
    Texels texels;
    const int level =
        get_int(&call->fields, "level", 0, texture_levels(&all->frame, op, &texels), 0);
    const TexturePart part = get_choice(
        &call->fields, "as", (const char *const[]){"colors", "indices", "palette", NULL}, 0);
    const Format format =
        get_choice(&call->fields, "format", (const char *const[]){"png", "raw", "npy", NULL}, 0);
    if (part != TEXTURE_COLORS && !layout_is_indexed(&texels.levels[0]))
        field_fail(&call->fields, "as", "this texture is %s, which has no indices and no palette",
                   psm_name(texels.levels[0].psm));
    const Image *memory = field_ok(&call->fields) && play_events(shot, event->op->event)
                              ? canvas_read(shot->head.canvas, PLANE_MEMORY, call->error)
                              : NULL;
    Image *image = memory ? texture_read(memory->pixels, &texels, level, part) : NULL;
    if (!image)
        return memory && error_no_memory(call->error);
    reply_header(call->reply, "Content-Type",
                 format == FORMAT_PNG ? "image/png" : "application/octet-stream");
    shot->view.width = image->width, shot->view.height = image->height; /* for Refshot-Size */
    if (format == FORMAT_PNG)
        write_png(image, op, part, shot->view.pool, &call->reply->body);
    else
        write_raw(image, part, format == FORMAT_NPY, &call->reply->body);
    image_release(image);
    return true;
}

static bool answer_texture(ShotRequest *shot) {
    return with_events(shot, send_texture);
}

bool get_texture(Call *call) {
    return dump_route_run(call, "map draw", "step level as format", answer_texture);
}

/* A step's textures, gathered as it is drawn. */
typedef struct {
    const StepEvents *all;
    Pool *pool;
    bool keeps_pictures;
    json_t *by_key, *by_name; /* the same entries */
    ARRAY(Buffer) pictures;   /* in the second's order */
    size_t bytes;             /* that have been read */
    bool failed;
} Collection;

static json_t *entry_for(Collection *c, const MemoryDraw *op, const uint32_t *memory) {
    Image *image = texture_read(memory, &op->texels, 0, TEXTURE_COLORS);
    if (!image)
        return NULL;
    char name[64];
    snprintf(name, sizeof name, "%s-%dx%d.png",
             strchr(fingerprint_of(bytes_of(image)).text, ':') + 1, image->width, image->height);
    c->bytes += image_bytes(image);
    if (!json_object_get(c->by_name, name) && ARRAY_PUSH(c->pictures, (Buffer){0})) {
        Buffer *png = &c->pictures.items[c->pictures.count - 1];
        if (c->keeps_pictures)
            write_png(image, op, TEXTURE_COLORS, c->pool, png);
        json_t *entry = json_pack("{sssisis[]}", "name", name, "width", image->width, "height",
                                  image->height, "draws");
        json_object_update_new(entry, layout_named_json(&op->texels.levels[0]));
        c->failed |= json_object_set_new(c->by_name, name, entry) != 0 || png->failed;
    }
    image_release(image);
    return json_object_get(c->by_name, name);
}

static void collect(void *context, const HostPass *pass) {
    Collection *c = context;
    const Event *event = pass->pass->mark ? &c->all->events.items[pass->pass->mark - 1] : NULL;
    if (!event || !event->op->draw.draw.state.texture.enabled || c->bytes > LIMIT_TEXTURE_BYTES)
        return;
    char key[24];
    snprintf(key, sizeof key, "%llx",
             (unsigned long long)texture_key(pass->memory, &event->op->draw.texels));
    if (!json_object_get(c->by_key, key))
        json_object_set(c->by_key, key, entry_for(c, &event->op->draw, pass->memory));
    c->failed |= json_array_append_new(json_object_get(json_object_get(c->by_key, key), "draws"),
                                       json_integer(event->draw)) != 0;
}

static json_t *index_of(const Collection *c) {
    json_t *textures = json_array();
    for (void *at = json_object_iter(c->by_name); at; at = json_object_iter_next(c->by_name, at))
        json_array_append(textures, json_object_iter_value(at));
    return json_pack("{so}", "textures", textures);
}

static void write_archive(const Collection *c, Reply *reply) {
    Buffer index = {0};
    json_append_new(&index, index_of(c), JSON_INDENT(1));
    ArchiveMember *members = calloc(c->pictures.count + 1, sizeof *members), *next = members;
    if (!(reply->body.failed |= !members || index.failed)) {
        for (void *at = json_object_iter(c->by_name); at;
             at = json_object_iter_next(c->by_name, at), next++)
            *next = (ArchiveMember){json_object_iter_key(at),
                                    buffer_bytes(&c->pictures.items[next - members])};
        *next = (ArchiveMember){"textures.json", buffer_bytes(&index)};
        reply_header(reply, "Content-Type", "application/x-tar");
        archive_write_tar(&reply->body, members, c->pictures.count + 1);
    }
    free(members);
    buffer_free(&index);
}

static bool send_textures(ShotRequest *shot, StepEvents *all) {
    Call *call = shot->call;
    Collection c = {
        all, shot->view.pool,
        get_choice(&call->fields, "format", (const char *const[]){"tar", "json", NULL}, 0) == 0,
        json_object(), json_object()};
    shot->view.marks_draws = true;
    shot->head.options = (DrawOptions){.watch = collect, &c};
    const bool ok =
        field_ok(&call->fields) && play_events(shot, (uint32_t)all->events.count) &&
        (!c.failed || error_no_memory(call->error)) &&
        (c.bytes <= LIMIT_TEXTURE_BYTES ||
         FAIL(call->error, ERROR_TOO_LARGE, "this step's textures are over the limit of %zu MiB",
              LIMIT_TEXTURE_BYTES / MIB));
    if (ok && c.keeps_pictures)
        write_archive(&c, call->reply);
    else if (ok)
        reply_json(call->reply, index_of(&c));
    for (size_t i = 0; i < c.pictures.count; i++)
        buffer_free(&c.pictures.items[i]);
    free(c.pictures.items);
    json_decref(c.by_key);
    json_decref(c.by_name);
    return ok;
}

static bool answer_textures(ShotRequest *shot) {
    return with_events(shot, send_textures);
}

bool get_textures(Call *call) {
    return dump_route_run(call, "map", "step format", answer_textures);
}
