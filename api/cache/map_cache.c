#include "api/cache/map_cache.h"

#include "render/support/budget.h"
#include "render/support/clock.h"

#include <stdlib.h>

/* What an entry costs besides its map's own figure, so that tiny maps are bounded in number too. */
enum { ENTRY_BYTES = 256 << 10 };

/* A map that is larger than the whole cache is a guest: a few stay, while they are asked for. */
enum { MOST_GUESTS = 4, GUEST_MS = 60000 };

typedef struct Entry {
    struct Entry *next;
    Map *map;    /* NULL while it loads, and if that failed */
    Job *loader; /* may be NULL */
    bool is_loading;
    Error *fault; /* of the map itself, for those who waited for it; may be NULL */
    int users;    /* the list, and each thread that waits */
    double used;  /* by clock_ms */
    char key[];
} Entry;

struct MapCache {
    Shelf shelf;
    pthread_cond_t loaded;
    Entry *entries; /* the most recently used first */
    size_t budget;
    atomic_size_t guest_bytes, loads;
};

static size_t cost_of(const Map *map) {
    return map ? map_info(map)->bytes + ENTRY_BYTES : 0;
}

static bool is_guest(const MapCache *cache, const Entry *entry) {
    return cost_of(entry->map) > cache->budget;
}

static void let_go(Entry *entry) {
    if (--entry->users)
        return;
    map_release(entry->map);
    free(entry->fault);
    free(entry);
}

static void drop(MapCache *cache, Entry **link) {
    Entry *entry = *link;
    *link = entry->next;
    cache->shelf.bytes -= cost_of(entry->map);
    cache->guest_bytes -= is_guest(cache, entry) ? cost_of(entry->map) : 0;
    let_go(entry);
}

/* Dropping one that is in use would free nothing. */
static bool shed(Shelf *shelf) {
    MapCache *cache = (MapCache *)shelf;
    Entry **oldest = NULL;
    shelf_lock(shelf);
    for (Entry **link = &cache->entries; *link; link = &(*link)->next)
        if ((*link)->map && (*link)->users == 1 && !map_is_shared((*link)->map))
            oldest = link;
    if (oldest)
        drop(cache, oldest);
    shelf_unlock(shelf);
    return oldest != NULL;
}

MapCache *map_cache_create(size_t budget) {
    MapCache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (MapCache){.loaded = PTHREAD_COND_INITIALIZER, .budget = budget};
    shelf_add(&cache->shelf, "maps", shed);
    return cache;
}

void map_cache_destroy(MapCache *cache) {
    if (!cache)
        return;
    while (cache->entries)
        drop(cache, &cache->entries);
    shelf_remove(&cache->shelf);
    free(cache);
}

size_t map_cache_bytes(MapCache *cache) {
    shelf_lock(&cache->shelf);
    const size_t bytes = cache->shelf.bytes - cache->guest_bytes;
    shelf_unlock(&cache->shelf);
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
    size_t kept = 0, guests = 0;
    for (Entry **link = &cache->entries, *entry; (entry = *link);) {
        const size_t cost = is_guest(cache, entry) ? 0 : cost_of(entry->map);
        if (is_guest(cache, entry) ? ++guests > MOST_GUESTS || clock_ms() > entry->used + GUEST_MS
                                   : kept + cost > cache->budget) {
            drop(cache, link);
        } else {
            kept += cost;
            link = &entry->next;
        }
    }
}

/* With the lock held. True if the wait has settled it: with a map, or else with the error. */
static bool await_load(MapCache *cache, Entry *entry, Map **map, Error *error) {
    entry->users++;
    do {
        if (entry->loader)
            entry->loader->is_awaited = true;
    } while (job_wait(&cache->loaded, &cache->shelf.lock) && entry->is_loading);
    *map = entry->map ? map_retain(entry->map) : NULL;
    if (entry->fault)
        *error = *entry->fault;
    const bool is_settled =
        *map || entry->fault || (job_is_stopped() && !job_explain(job_binding.job, error));
    let_go(entry);
    return is_settled;
}

/* With the lock held: an entry for the caller to load. NULL with a map, or else with the error. */
static Entry *claim(MapCache *cache, const char *key, Map **map, Error *error) {
    Entry **link;
    while (*(link = find(cache, key)) && (*link)->is_loading)
        if (await_load(cache, *link, map, error))
            return NULL;
    Entry *entry = *link;
    if (entry && map_is_fresh(entry->map)) {
        *link = entry->next;
        *map = map_retain(entry->map);
    } else {
        if (entry)
            drop(cache, link);
        if (!(entry = malloc(sizeof *entry + strlen(key) + 1)) && !error_no_memory(error))
            return NULL;
        *entry = (Entry){.loader = job_binding.job, .is_loading = true, .users = 1};
        memcpy(entry->key, key, strlen(key) + 1);
    }
    entry->used = clock_ms();
    entry->next = cache->entries;
    cache->entries = entry;
    if (cache->guest_bytes)
        trim(cache);
    return *map ? NULL : entry;
}

static void end_load(MapCache *cache, Entry *entry, Map *map, const Error *error) {
    entry->is_loading = false;
    if (entry->loader)
        entry->loader->is_awaited = false;
    pthread_cond_broadcast(&cache->loaded);
    if (map) {
        entry->map = map_retain(map);
        entry->used = clock_ms();
        cache->shelf.bytes += cost_of(map);
        cache->guest_bytes += is_guest(cache, entry) ? cost_of(map) : 0;
        trim(cache);
        return;
    }
    /* Whoever waits may bring content that the store lacks. */
    if (!job_is_stopped() && !error_is_passing(error->code) && error->code != ERROR_NO_MAP &&
        (entry->fault = malloc(sizeof *error)))
        *entry->fault = *error;
    Entry **link = &cache->entries;
    while (*link != entry)
        link = &(*link)->next;
    drop(cache, link);
}

Map *map_cache_get(MapCache *cache, const char *key, MapLoader *load, void *context, Error *error) {
    Map *map = NULL;
    shelf_lock(&cache->shelf);
    Entry *entry = claim(cache, key, &map, error);
    shelf_unlock(&cache->shelf);
    if (!entry) {
        budget_borrow(map ? map_info(map)->bytes : 0);
        return map;
    }
    cache->loads++;
    map = load(key, context, error);
    if (!job_check(error)) {
        map_release(map);
        map = NULL;
    }
    shelf_lock(&cache->shelf);
    end_load(cache, entry, map, error);
    shelf_unlock(&cache->shelf);
    return map;
}
