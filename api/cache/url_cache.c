#include "api/cache/url_cache.h"

#include "api/conditions.h"

/* False if the target is not all that the reply depends on. */
static bool key_of(const Request *request, const char *map, Hash *key) {
    if (strcmp(request->method, "GET") != 0 || request->body.size || request->wants_fresh ||
        has_conditions(request) || request->query.count == 0)
        return false;
    Buffer text = {0};
    buffer_append(&text, map, strlen(map) + 1);
    buffer_append(&text, request->path, strlen(request->path) + 1);
    for (const QueryItem *item = request->query.items; item < ARRAY_END(request->query); item++) {
        buffer_append(&text, item->key, strlen(item->key) + 1);
        buffer_append(&text, item->value ? "=" : "&", 1);
        if (item->value)
            buffer_append(&text, item->value, strlen(item->value) + 1);
    }
    *key = hash_of(buffer_bytes(&text));
    const bool ok = !text.failed;
    buffer_free(&text);
    return ok;
}

/* What tells the map that the query names from any other of that name. False if that is not known
 * at once. `map` is that very map, or NULL. */
static bool identify(Api *api, const Request *request, const Map *map, Hash *hash) {
    Buffer name = {0};
    for (const QueryItem *item = request->query.items; item < ARRAY_END(request->query); item++)
        if (item->value && !name.size && strcmp(item->key, "map") == 0)
            percent_decode(&name, item->value);
    const bool is_known =
        name.size && !name.failed && registry_glance(api->maps, (const char *)name.data, map, hash);
    buffer_free(&name);
    return is_known;
}

void url_cache_keep(const Call *call, const Map *map) {
    Hash key, hash;
    if (identify(call->api, call->request, map, &hash) && key_of(call->request, hash.hex, &key))
        reply_cache_put(call->api->replies, &key, call->reply);
}

bool api_answer_at_once(Api *api, const Request *request, Reply *reply) {
    Hash key, hash;
    if (!identify(api, request, NULL, &hash) || !key_of(request, hash.hex, &key) ||
        !reply_cache_get(api->replies, &key, reply))
        return false;
    api->shot_hits++;
    reply->status = 200;
    reply_header(reply, "Server-Timing",
                 "load;dur=0, build;dur=0, draw;dur=0, encode;dur=0, total;dur=0");
    return true;
}
