#include "api/cache/map_cache.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

/* What an entry costs besides its map's own figure, so that tiny maps are bounded in number too. */
enum { ENTRY_BYTES = 256 << 10 };

typedef struct Entry {
    struct Entry *next;
    Map *map; /* NULL while it loads */
    char key[];
} Entry;

struct MapCache {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    Entry *entries; /* the most recently used first */
    size_t budget, bytes;
    atomic_size_t loads;
};

MapCache *map_cache_create(size_t budget) {
    MapCache *cache = malloc(sizeof *cache);
    if (cache)
        *cache = (MapCache){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .budget = budget};
    return cache;
}

static size_t cost_of(const Map *map) {
    return map ? map_info(map)->bytes + ENTRY_BYTES : 0;
}

static void drop(MapCache *cache, Entry **link) {
    Entry *entry = *link;
    assert(entry);
    *link = entry->next;
    cache->bytes -= cost_of(entry->map);
    map_release(entry->map);
    free(entry);
}

void map_cache_destroy(MapCache *cache) {
    while (cache && cache->entries)
        drop(cache, &cache->entries);
    free(cache);
}

size_t map_cache_bytes(MapCache *cache) {
    pthread_mutex_lock(&cache->lock);
    size_t bytes = cache->bytes;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}

size_t map_cache_loads(MapCache *cache) {
    return cache->loads;
}

static Entry **find(MapCache *cache, const char *key) {
    Entry **link = &cache->entries;
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    return link;
}

static void trim(MapCache *cache) {
    size_t kept = 0;
    for (Entry **link = &cache->entries; *link;) {
        if (kept + cost_of((*link)->map) > cache->budget) {
            drop(cache, link);
        } else {
            kept += cost_of((*link)->map);
            link = &(*link)->next;
        }
    }
}

/* With the lock held: the key's entry, moved to the front. If it has no map, the caller is to load
 * one. NULL if memory ran out. */
static Entry *claim(MapCache *cache, const char *key) {
    Entry **link;
    while (*(link = find(cache, key)) && !(*link)->map)
        pthread_cond_wait(&cache->loaded, &cache->lock);
    Entry *entry = *link;
    if (entry && map_is_fresh(entry->map)) {
        *link = entry->next;
    } else {
        if (entry)
            drop(cache, link);
        entry = calloc(1, sizeof *entry + strlen(key) + 1);
        if (!entry)
            return NULL;
        memcpy(entry->key, key, strlen(key) + 1);
    }
    entry->next = cache->entries;
    return cache->entries = entry;
}

Map *map_cache_get(MapCache *cache, const char *key, MapLoader *load, void *context, Error *error) {
    pthread_mutex_lock(&cache->lock);
    Entry *entry = claim(cache, key);
    Map *map = entry && entry->map ? map_retain(entry->map) : NULL;
    pthread_mutex_unlock(&cache->lock);
    if (map || (!entry && !error_no_memory(error)))
        return map;

    cache->loads++;
    map = load(key, context, error);
    pthread_mutex_lock(&cache->lock);
    if (map) {
        entry->map = map_retain(map);
        cache->bytes += cost_of(map);
        trim(cache);
    } else {
        drop(cache, find(cache, key));
    }
    pthread_cond_broadcast(&cache->loaded);
    pthread_mutex_unlock(&cache->lock);
    return map;
}
