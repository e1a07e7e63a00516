#include "api/check/snapshot.h"

#include "api/check/edits.h"

#include <stdlib.h>

enum { BUFFER_FILE_VERSION = 1, NO_FOG = -1 };

bool snapshot_split_alpha(Snapshot *s) {
    s->alpha = image_create(s->color->width, s->color->height, 1);
    for (int i = 0; s->alpha && i < s->color->offsets[1]; i++) {
        s->alpha->pixels[i] = s->color->pixels[i] >> 24;
        s->color->pixels[i] |= 0xff000000;
    }
    return s->alpha != NULL;
}

static int by_id(const void *a, const void *b) {
    return (int)((const Subject *)a)->id - (int)((const Subject *)b)->id;
}

static bool gather_evidence(Snapshot *s) {
    json_t *objects = json_object_get(s->about, "objects");
    s->evidence.depth = s->depth;
    s->evidence.tags = s->tags;
    s->evidence.is_blurred = outline_blurs(s);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i);
        Subject subject = {(uint32_t)json_whole(object, "id") & DRAW_MAX_ID,
                           json_text(object, "name"), (uint32_t)json_whole(object, "fog")};
        if (subject.name && !ARRAY_PUSH(s->evidence.subjects, subject))
            return false;
    }
    if (s->evidence.subjects.count)
        qsort(s->evidence.subjects.items, s->evidence.subjects.count, sizeof(Subject), by_id);
    return true;
}

/* Each id in the tag plane, with the name and fog colour of its first draw. */
static json_t *visible_objects(const DrawList *list, const Image *tags) {
    uint8_t *is_due = calloc(DRAW_MAX_ID + 1, 1);
    json_t *objects = is_due ? json_array() : NULL;
    for (int i = 0; objects && i < tags->offsets[1]; i++)
        is_due[tags->pixels[i] >> 8] = true;
    for (size_t i = 0; objects && i < list->draws.count; i++) {
        const Draw *draw = &list->draws.items[i];
        if (!draw->id || !is_due[draw->id])
            continue;
        is_due[draw->id] = false;
        json_array_append_new(
            objects,
            json_pack("{sisssi}", "id", (int)draw->id, "name", draw->name, "fog",
                      draw->state.fog.mode == FOG_OFF ? NO_FOG : (int)draw->state.fog.color));
    }
    free(is_due);
    return objects;
}

bool snapshot_take(Snapshot *s, ShotRequest *shot, const char *fingerprint) {
    Image **planes[PLANE_COUNT] = {&s->color, &s->depth, &s->tags};
    Error *error = shot->call->error;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        const Image *drawn = canvas_read(shot->head.canvas, plane, error);
        if (!drawn || (!(*planes[plane] = image_copy(drawn)) && !error_no_memory(error)))
            return false;
    }
    s->about = shot_request_identity(shot);
    json_t *visible = visible_objects(shot->head.list, s->tags),
           *outline = outline_of(shot, visible);
    json_t *more = json_pack("{sisbsssoso}", "version", BUFFER_FILE_VERSION, "follows",
                             !shot->view.is_unfollowed, "fingerprint", fingerprint, "objects",
                             visible, "outline", outline);
    return (json_object_update_new(s->about, more) == 0 && gather_evidence(s) &&
            snapshot_split_alpha(s)) ||
           error_no_memory(error);
}

static Fingerprint fingerprint_of_pixels(const Snapshot *s) {
    return fingerprint_of((Bytes){(const uint8_t *)s->color->pixels, image_bytes(s->color)});
}

bool snapshot_encode(Snapshot *s, Error *error) {
    if (s->png.size)
        return true;
    int width = s->color->width, height = s->color->height;
    png_encode(&s->png, &(PngHeader){PNG_RGB, width, height}, s->color->pixels);
    if (!s->depth)
        return !s->png.failed || error_no_memory(error);
    Buffer comment = {0}, words = {0}, alpha = {0};
    png_encode(&alpha, &(PngHeader){PNG_GREY_8, width, height}, s->alpha->pixels);
    json_object_set_new(s->about, "png", json_string(fingerprint_of(buffer_bytes(&s->png)).text));
    json_object_set_new(s->about, "pixels", json_string(fingerprint_of_pixels(s).text));
    json_append_new(&comment, json_incref(s->about), JSON_ENSURE_ASCII);
    buffer_append(&words, s->depth->pixels, image_bytes(s->depth));
    buffer_append(&words, s->tags->pixels, image_bytes(s->tags));
    s->buffers.failed = comment.failed || words.failed || alpha.failed;
    if (!s->buffers.failed)
        png_encode(&s->buffers,
                   &(PngHeader){PNG_RGBA, width, 2 * height, (const char *)comment.data,
                                .attachment = buffer_bytes(&alpha)},
                   (const uint32_t *)words.data);
    buffer_free(&comment);
    buffer_free(&words);
    buffer_free(&alpha);
    return (!s->png.failed && !s->buffers.failed) || error_no_memory(error);
}

static Image *half_of(const Image *both, int which) {
    Image *half = image_create(both->width, both->height / 2, 1);
    if (half)
        memcpy(half->pixels, both->pixels + which * half->offsets[1], image_bytes(half));
    return half;
}

Image *buffer_file_plane(Bytes file, Plane plane, Error *error) {
    Image *both = png_decode(file, error), *half = both ? half_of(both, plane == PLANE_TAG) : NULL;
    if (both && !half)
        error_no_memory(error);
    image_release(both);
    return half;
}

static bool decode_buffers(Snapshot *s, Error *error) {
    s->about = json_parse(png_comment(buffer_bytes(&s->buffers)), error);
    if (!s->about)
        return FAIL(error, ERROR_INVALID, "it is damaged");
    if (json_whole(s->about, "version") > BUFFER_FILE_VERSION)
        return FAIL(error, ERROR_INVALID, "it was written by a newer refshot");
    const char *pixels = json_text(s->about, "pixels");
    if (pixels && strcmp(pixels, fingerprint_of_pixels(s).text) != 0) {
        json_decref(s->about);
        s->about = NULL;
        return true;
    }
    Image *both = png_decode(buffer_bytes(&s->buffers), error);
    if (!both)
        return false;
    /* A PNG that has been recompressed still has its buffers; one of another size cannot. */
    bool fits = both->width == s->color->width && both->height == 2 * s->color->height;
    bool ok = !fits ||
              ((s->depth = half_of(both, 0)) && (s->tags = half_of(both, 1)) && gather_evidence(s));
    image_release(both);
    const Bytes alpha = png_attachment(buffer_bytes(&s->buffers));
    return ok ? !fits || !alpha.size || (s->alpha = png_decode(alpha, error)) != NULL
              : error_no_memory(error);
}

bool snapshot_decode(Snapshot *s, Error *error) {
    s->color = png_decode(buffer_bytes(&s->png), error);
    if (!s->color || !s->buffers.size || decode_buffers(s, error))
        return s->color != NULL;
    error_prefix(error, "its buffer file");
    return false;
}

void snapshot_free(Snapshot *s) {
    image_release(s->color);
    image_release(s->depth);
    image_release(s->tags);
    image_release(s->alpha);
    buffer_free(&s->png);
    buffer_free(&s->buffers);
    json_decref(s->about);
    free(s->evidence.subjects.items);
}
