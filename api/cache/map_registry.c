#include "api/cache/map_registry.h"

#include "api/cache/uploaded_maps.h"
#include "engine/bundled/bundled.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define HASH_PREFIX "sha256:"

enum { LONGEST_NAME = 512, HASH_NAME_SIZE = sizeof HASH_PREFIX - 1 + sizeof(Hash) };

/* In the cache, a bundled map's key is its name, a file's its real path, an upload's its hash. */
struct MapRegistry {
    Store *store;
    MapCache *cache;
    char *folder; /* a real path */
    const char *root;
};

static bool open_folder(MapRegistry *registry, const char *folder, Error *error) {
    struct stat status;
    registry->folder = realpath(folder, NULL);
    if (!registry->folder || stat(registry->folder, &status) != 0)
        return FAIL(error, ERROR_INVALID, "%s: %s", folder, strerror(errno));
    return S_ISDIR(status.st_mode) || FAIL(error, ERROR_INVALID, "%s: not a folder", folder);
}

MapRegistry *registry_open(Store *store, const char *folder, const char *root, size_t cache_budget,
                           Error *error) {
    MapRegistry *registry = calloc(1, sizeof *registry);
    bool ok =
        (registry && (registry->cache = map_cache_create(cache_budget))) || error_no_memory(error);
    if (ok && (!folder || open_folder(registry, folder, error))) {
        registry->store = store;
        registry->root = root;
        return registry;
    }
    registry_close(registry);
    return NULL;
}

void registry_close(MapRegistry *registry) {
    if (!registry)
        return;
    map_cache_destroy(registry->cache);
    free(registry->folder);
    free(registry);
}

size_t registry_bytes(MapRegistry *registry) {
    return map_cache_bytes(registry->cache);
}

size_t registry_loads(MapRegistry *registry) {
    return map_cache_loads(registry->cache);
}

static bool is_hash_name(const char *name) {
    return bytes_start_with(text_bytes(name), HASH_PREFIX);
}

/* What a name must not be, or NULL. */
static const char *fault_in_name(const char *name) {
    json_t *text = json_string(name);
    bool is_utf8 = text != NULL;
    json_decref(text);
    if (!is_utf8 || strlen(name) > LONGEST_NAME)
        return "UTF-8 text of at most 512 bytes";
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 127)
            return "free of control characters";
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") >= length)
            return "parts between slashes, none of them empty, \".\" or \"..\"";
        if (!part[length])
            return NULL;
    }
}

static bool find_file(const MapRegistry *registry, const char *name, char real[PATH_MAX]) {
    char path[PATH_MAX];
    struct stat status;
    return registry->folder && !fault_in_name(name) &&
           snprintf(path, sizeof path, "%s/%s", registry->folder, name) < PATH_MAX &&
           realpath(path, real) && path_is_beneath(real, registry->folder) &&
           stat(real, &status) == 0 && S_ISREG(status.st_mode);
}

const char *registry_source_of(const MapRegistry *registry, const char *name) {
    char path[PATH_MAX];
    return bundled_find(name)                                       ? "bundled"
           : !is_hash_name(name) && find_file(registry, name, path) ? "folder"
                                                                    : "upload";
}

bool registry_is_upload(const MapRegistry *registry, const char *name) {
    return strcmp(registry_source_of(registry, name), "upload") == 0;
}

/* Another daemon may have changed a name, so the store is asked. */
bool registry_glance(MapRegistry *registry, const char *name, const Map *map, Hash *hash) {
    const bool is_fixed = bundled_find(name) != NULL;
    *hash = map && !is_fixed ? map_info(map)->hash : (Hash){""};
    if (is_fixed || (registry->folder && !is_hash_name(name)))
        return is_fixed;
    if (!map && is_hash_name(name))
        snprintf(hash->hex, sizeof hash->hex, "%s", name + strlen(HASH_PREFIX));
    return map || store_find_upload(registry->store, STORE_GLANCE, is_hash_name(name) ? NULL : name,
                                    hash, &(Error){0});
}

static Map *load_bundled(const char *name, void *context, Error *error) {
    (void)context;
    return map_load_bytes(bundled_find(name)->archive(), error);
}

static Map *load_file(const char *path, void *registry, Error *error) {
    return map_load_file(path, ((const MapRegistry *)registry)->root, error);
}

static Map *get_upload(MapRegistry *registry, const char *name, Error *error) {
    Hash hash = {""};
    const char *hex = is_hash_name(name) ? name + strlen(HASH_PREFIX) : NULL;
    if (hex && strlen(hex) == sizeof hash.hex - 1 &&
        strspn(hex, "0123456789abcdefABCDEF") == strlen(hex))
        for (size_t i = 0; hex[i]; i++)
            hash.hex[i] = (char)(hex[i] | ' '); /* lower case */
    if (!store_find_upload(registry->store, STORE_READ, hash.hex[0] ? NULL : name, &hash, error))
        return NULL;
    return uploaded_map_get(registry->store, registry->cache, hash.hex, error);
}

static void explain(const char *name, Error *error) {
    if (error->code == ERROR_NO_MAP)
        error_set(error, ERROR_NO_MAP, "no map is named \"%.200s\"; GET /v1/maps lists them", name);
    else
        error_prefix(error, "%.200s", name);
}

Map *registry_get(MapRegistry *registry, const char *name, Error *error) {
    char path[PATH_MAX];
    Map *map;
    if (bundled_find(name))
        map = map_cache_get(registry->cache, name, load_bundled, NULL, error);
    else if (!is_hash_name(name) && find_file(registry, name, path))
        map = map_cache_get(registry->cache, path, load_file, registry, error);
    else
        map = get_upload(registry, name, error);
    if (!map)
        explain(name, error);
    return map;
}

static bool is_writable(const MapRegistry *registry, const char *name, Error *error) {
    const char *source = registry_source_of(registry, name), *fault = fault_in_name(name);
    if (fault)
        return FAIL(error, ERROR_INVALID, "name: a map's name is %s", fault);
    return strcmp(source, "upload") == 0 ||
           FAIL(error, ERROR_READ_ONLY_MAP,
                "\"%.200s\" is a %s map, and is read-only; choose another name", name, source);
}

/* A body that is just a hash name gives another name to content that is already here. */
static bool read_hash_body(const Spool *content, char name[HASH_NAME_SIZE]) {
    SpoolReader reader = {content};
    const Bytes body = spool_read(&reader, 0, HASH_NAME_SIZE);
    const bool is_name = body.size == HASH_NAME_SIZE - 1 && bytes_start_with(body, HASH_PREFIX);
    if (is_name)
        snprintf(name, HASH_NAME_SIZE, "%.*s", (int)body.size, (const char *)body.data);
    return spool_reader_close(&reader, &(Error){0}) && is_name;
}

static Map *rename_content(MapRegistry *registry, const char *name, const char *hash_name,
                           UploadGuard guard, bool *is_new, Error *error) {
    Map *map = registry_get(registry, hash_name, error);
    if (map &&
        store_name_upload(registry->store, name, map_info(map)->hash.hex, guard, is_new, error))
        return map;
    map_release(map);
    return NULL;
}

Map *registry_put(MapRegistry *registry, const char *name, const Spool *content, UploadGuard guard,
                  bool *is_new, Error *error) {
    char hash_name[HASH_NAME_SIZE];
    Hash hash;
    if (!is_writable(registry, name, error))
        return NULL;
    if (!is_hash_name(name) && read_hash_body(content, hash_name))
        return rename_content(registry, name, hash_name, guard, is_new, error);
    if (!spool_hash(content, &hash, error))
        return NULL;
    if (is_hash_name(name) && strcmp(name + strlen(HASH_PREFIX), hash.hex) != 0) {
        error_set(error, ERROR_WRONG_HASH,
                  "that name is for other content; this is " HASH_PREFIX "%s", hash.hex);
        return NULL;
    }
    return uploaded_map_add(registry->store, registry->cache,
                            (Upload){is_hash_name(name) ? NULL : name, hash.hex}, content, guard,
                            is_new, error);
}

bool registry_delete(MapRegistry *registry, const char *name, UploadGuard guard, Error *error) {
    if (is_hash_name(name))
        return FAIL(error, ERROR_READ_ONLY_MAP,
                    "only names are deleted; prune takes the content that nothing needs");
    if (!is_writable(registry, name, error))
        return false;
    bool ok = store_delete_upload_name(registry->store, name, guard, error);
    if (!ok)
        explain(name, error);
    return ok;
}

static bool looks_like_map(const char *path) {
    uint8_t start[1 << 16];
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    return map_is_likely(path, (Bytes){start, size});
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void list_folder(const MapRegistry *registry, json_t *maps) {
    FTS *walk = fts_open((char *[]){registry->folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(registry->folder);
        char path[PATH_MAX];
        name += *name == '/';
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (find_file(registry, name, path) && looks_like_map(path))
            json_array_append_new(maps, json_pack("{ssss}", "name", name, "source", "folder"));
    }
    if (walk)
        fts_close(walk);
}

json_t *registry_list(MapRegistry *registry, Error *error) {
    json_t *maps = json_array();
    for (const BundledMap *map = bundled_maps; map->name; map++)
        json_array_append_new(maps, json_pack("{ssss}", "name", map->name, "source", "bundled"));
    if (registry->folder)
        list_folder(registry, maps);
    Transaction t = transaction_begin(registry->store, STORE_READ, error);
    const Uploads uploads = store_list_uploads(&t);
    for (size_t i = 0; i < uploads.count; i++) {
        const Upload *upload = &uploads.items[i];
        json_t *entry = json_pack("{ssssssss+}", "name", upload->name, "source", "upload", "kind",
                                  upload->kind, "hash", HASH_PREFIX, upload->hash);
        transaction_allocated(&t, json_array_append_new(maps, entry) == 0);
    }
    if (transaction_end(&t))
        return maps;
    json_decref(maps);
    return NULL;
}
