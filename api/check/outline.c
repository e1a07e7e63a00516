#include "api/check/edits.h"

#include <stdlib.h>

static int by_address(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t) * (const Image *const *)a,
                    second = (uintptr_t) * (const Image *const *)b;
    return (first > second) - (first < second);
}

/* The fingerprint of each that a draw which shows has sampled. */
static json_t *textures_of(const MapInfo *info, const DrawList *list, const json_t *names) {
    ARRAY(const Image *) used = {0};
    json_t *textures = json_object();
    for (const Draw *d = list->draws.items; info->textures.count && d < ARRAY_END(list->draws); d++)
        if (d->state.texture.enabled && json_object_get(names, d->name))
            (void)ARRAY_PUSH(used, list->surfaces.items[d->state.texture.surface].image);
    if (used.count)
        qsort(used.items, used.count, sizeof *used.items, by_address);
    for (const MapTexture *t = info->textures.items; used.count && t < ARRAY_END(info->textures);
         t++)
        if (bsearch(&t->image, used.items, used.count, sizeof *used.items, by_address))
            json_object_set_new(
                textures, t->name,
                json_string(fingerprint_of((Bytes){(const uint8_t *)t->image->pixels,
                                                   sizeof(uint32_t) * (size_t)t->image->offsets[1]})
                                .text));
    free(used.items);
    return textures;
}

json_t *outline_of(const ShotRequest *shot, const json_t *visible) {
    enum { MOST_OBJECTS = 2000 };
    const MapInfo *info = map_info(shot->map);
    json_t *names = json_object(), *objects = json_object(),
           *written = json_object_get(info->outline, "objects");
    for (size_t i = 0; i < json_array_size(visible); i++) {
        const char *name = json_text(json_array_get(visible, i), "name");
        json_object_set(names, name, json_true());
        /* A model's parts are named after the object that holds it. */
        const size_t length = json_object_get(written, name) ? strlen(name) : strcspn(name, "/");
        json_t *object = json_object_getn(written, name, length);
        if (object && json_object_size(objects) < MOST_OBJECTS)
            json_object_setn_new(objects, name, length, json_deep_copy(object));
    }
    Camera camera;
    const bool has_camera = info->find_camera && info->find_camera(shot->map, &shot->view, &camera);
    json_t *outline =
        json_pack("{so*so*soso}", "camera", has_camera ? camera_json(&camera) : NULL, "settings",
                  json_deep_copy(json_object_get(info->outline, "settings")), "objects", objects,
                  "textures", textures_of(info, shot->head.list, names));
    json_decref(names);
    return outline;
}

bool outline_blurs(const Snapshot *s) {
    return json_array_size(json_object_get(
        json_object_get(json_object_get(s->about, "outline"), "settings"), "shades"));
}
