#include "api/cache/uploaded_maps.h"

#include "render/support/task.h"

#include <stdio.h>

static Map *load_content(const char *hex, void *content, Error *error) {
    Hash hash;
    snprintf(hash.hex, sizeof hash.hex, "%s", hex);
    return map_load_spool(content, &hash, error);
}

static Map *load_upload(const char *hex, void *store, Error *error) {
    Spool content;
    spool_begin(&content, SPOOL_FEW_BLOCKS);
    const bool is_read = store_read_upload(store, hex, &content, error);
    spool_end(&content);
    Map *map = is_read ? load_content(hex, &content, error) : NULL;
    spool_free(&content);
    return map;
}

Map *uploaded_map_get(Store *store, MapCache *cache, const char *hash, Error *error) {
    return map_cache_get(cache, hash, load_upload, store, error);
}

typedef struct {
    Store *store;
    const char *hash;
    const Spool *content;
    atomic_bool stop;
    bool ok;
    Error error;
} Preparing;

static void prepare(void *context) {
    Preparing *p = context;
    p->ok = store_prepare_upload(p->store, p->hash, p->content, &p->stop, &p->error);
}

/* Storing waits for the disk and loading for the CPU, so they are done at once. */
static Map *load_and_prepare(Store *store, MapCache *cache, const char *hash, const Spool *content,
                             Error *error) {
    Preparing preparing = {store, hash, content};
    Task task;
    task_start(&task, prepare, &preparing);
    Map *map = map_cache_get(cache, hash, load_content, (void *)content, error);
    preparing.stop = !map;
    task_wait(&task);
    /* A prune may have taken its parts while it loaded. */
    if (map && preparing.ok)
        prepare(&preparing);
    if (!map || preparing.ok)
        return map;
    *error = preparing.error;
    map_release(map);
    return NULL;
}

Map *uploaded_map_add(Store *store, MapCache *cache, Upload upload, const Spool *content,
                      UploadGuard guard, bool *is_new, Error *error) {
    Map *map = load_and_prepare(store, cache, upload.hash, content, error);
    upload.kind = map ? map_info(map)->kind : NULL;
    if (map && store_add_upload(store, &upload, content, guard, is_new, error))
        return map;
    store_abandon_upload(store, upload.hash);
    map_release(map);
    return NULL;
}
