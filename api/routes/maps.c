/* The routes under /v1/maps. */
#include "api/conditions.h"
#include "api/routes/routes.h"
#include "api/store/prune.h"
#include "engine/map/own_fields.h"

json_t *objects_json(const Map *map) {
    const MapInfo *info = map_info(map);
    json_t *objects = json_array();
    for (size_t i = 0; i < info->objects.count; i++)
        if (info->objects.items[i].id)
            json_array_append_new(objects, json_pack("{siss}", "id", (int)info->objects.items[i].id,
                                                     "name", info->objects.items[i].name));
    return objects;
}

static void describe(Call *call, const Map *map) {
    const MapInfo *info = map_info(map);
    json_t *description =
        json_pack("{sosssss s+ sisisisi sosososo so ss*}", "name", json_lossy_string(call->name),
                  "source", registry_source_of(call->api->maps, call->name), "kind", info->kind,
                  "hash", "sha256:", info->hash.hex, "width", info->width, "height", info->height,
                  "steps", info->steps, "rate", info->rate, "cameras", json_keys(info->cameras),
                  "animations", json_keys(info->animations), "layers", json_deep_copy(info->layers),
                  "objects", objects_json(map), "warnings", json_deep_copy(info->warnings),
                  "importer", map_importer(info));
    json_object_update_new(description, own_description(map));
    json_object_update_new(description, own_summary(map));
    reply_json(call->reply, description);
}

bool list_maps(Call *call) {
    json_t *maps = registry_list(call->api->maps, call->error);
    return maps && reply_json(call->reply, json_pack("{so}", "maps", maps));
}

/* The ETag is the map's hash, for writers. The rest may change with the daemon's version, so no
 * cache is to keep it. */
bool get_map(Call *call) {
    Map *map = registry_get(call->api->maps, call->name, call->error);
    const bool ok = map && conditions_for_reading(call->request, map_info(map)->hash.hex, false,
                                                  call->reply, call->error);
    reply_header(call->reply, "Cache-Control", "no-store");
    if (ok && call->reply->status != 304)
        describe(call, map);
    if (ok && registry_is_upload(call->api->maps, call->name))
        store_touch_upload(call->api->store, map_info(map)->hash.hex);
    map_release(map);
    return ok;
}

static bool conditions_allow(const void *request, const char *hash, Error *error) {
    return conditions_for_changing(request, hash, error);
}

bool put_map(Call *call) {
    bool is_new = false;
    Map *map = registry_put(call->api->maps, call->name, call->request->upload,
                            (UploadGuard){conditions_allow, call->request}, &is_new, call->error);
    if (!map)
        return false;
    call->reply->status = is_new ? 201 : 200;
    reply_header(call->reply, "ETag", "\"%s\"", map_info(map)->hash.hex);
    describe(call, map);
    map_release(map);
    return true;
}

bool delete_map(Call *call) {
    call->reply->status = 204;
    const bool ok = registry_delete(call->api->maps, call->name,
                                    (UploadGuard){conditions_allow, call->request}, call->error);
    /* Its content usually stays until a prune, but then nothing else could be written either. */
    if (ok && store_is_full(call->api->store))
        store_prune(call->api->store, (Pruning){.keep = -1}, &(Pruned){0}, &(Error){0});
    return ok;
}
