#include "api/cache/reply_cache.h"

#include "render/support/budget.h"

#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

struct SharedBody {
    Hash key; /* first, so that a key can stand for an entry in a search */
    atomic_int references;
    TAILQ_ENTRY(SharedBody) by_use;
    size_t header_size, size;
    uint8_t bytes[]; /* the headers, and then the body */
};

struct ReplyCache {
    Shelf shelf;
    void *by_key;
    TAILQ_HEAD(, SharedBody) by_use; /* the least recently used first */
    size_t budget;
};

Bytes reply_content(const Reply *reply) {
    const SharedBody *body = reply->shared;
    return body ? (Bytes){body->bytes + body->header_size, body->size} : buffer_bytes(&reply->body);
}

void shared_body_release(void *shared) {
    SharedBody *body = shared;
    if (body && --body->references == 0)
        free(body);
}

static int key_order(const void *a, const void *b) {
    return strcmp(a, b);
}

static size_t cost_of(const SharedBody *body) {
    return sizeof *body + body->header_size + body->size;
}

bool reply_cache_get(ReplyCache *cache, const Hash *key, Reply *reply) {
    shelf_lock(&cache->shelf);
    SharedBody **found = tfind(key, &cache->by_key, key_order), *body = found ? *found : NULL;
    if (body) {
        body->references++;
        TAILQ_REMOVE(&cache->by_use, body, by_use);
        TAILQ_INSERT_TAIL(&cache->by_use, body, by_use);
    }
    shelf_unlock(&cache->shelf);
    if (!body)
        return false;
    reply->headers.size = 0;
    buffer_append(&reply->headers, body->bytes, body->header_size);
    reply->shared = body;
    return true;
}

/* With the lock held. False if there is none. */
static bool drop_oldest(ReplyCache *cache) {
    SharedBody *oldest = TAILQ_FIRST(&cache->by_use);
    if (!oldest)
        return false;
    TAILQ_REMOVE(&cache->by_use, oldest, by_use);
    tdelete(oldest, &cache->by_key, key_order);
    cache->shelf.bytes -= cost_of(oldest);
    shared_body_release(oldest);
    return true;
}

static bool shed(Shelf *shelf) {
    shelf_lock(shelf);
    const bool has_any = drop_oldest((ReplyCache *)shelf);
    shelf_unlock(shelf);
    return has_any;
}

ReplyCache *reply_cache_create(size_t budget, const char *kind) {
    ReplyCache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (ReplyCache){.by_use = TAILQ_HEAD_INITIALIZER(cache->by_use), budget};
    shelf_add(&cache->shelf, kind, shed);
    return cache;
}

void reply_cache_destroy(ReplyCache *cache) {
    if (!cache)
        return;
    shelf_remove(&cache->shelf);
    tdestroy(cache->by_key, shared_body_release);
    free(cache);
}

void reply_cache_put(ReplyCache *cache, const Hash *key, Reply *reply) {
    const Bytes content = reply_content(reply);
    const size_t size = reply->headers.size + content.size;
    if (size > cache->budget / 8 || !content.size || reply->body.failed || reply->headers.failed ||
        job_is_stopped())
        return;
    SharedBody *body = malloc(sizeof *body + size);
    if (!body)
        return;
    *body = (SharedBody){*key, 1, .header_size = reply->headers.size, .size = content.size};
    if (reply->headers.size)
        memcpy(body->bytes, reply->headers.data, reply->headers.size);
    memcpy(body->bytes + reply->headers.size, content.data, content.size);
    shelf_lock(&cache->shelf);
    SharedBody **kept = tsearch(body, &cache->by_key, key_order);
    if (kept && *kept == body) {
        TAILQ_INSERT_TAIL(&cache->by_use, body, by_use);
        cache->shelf.bytes += cost_of(body);
        while (cache->shelf.bytes > cache->budget && drop_oldest(cache))
            continue;
    } else {
        free(body);
    }
    shelf_unlock(&cache->shelf);
}

size_t reply_cache_bytes(ReplyCache *cache) {
    return cache->shelf.bytes;
}
