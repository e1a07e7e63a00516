#include "api/cache/url_cache.h"

#include "api/conditions.h"

/* False if the target is not all that the reply depends on. */
static bool key_of(const Request *request, size_t changes, Hash *key) {
    if (strcmp(request->method, "GET") != 0 || request->body.size || request->wants_fresh ||
        has_conditions(request) || request->query.count == 0)
        return false;
    Buffer text = {0};
    buffer_append(&text, &changes, sizeof changes);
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

void url_cache_keep(const Call *call, size_t changes) {
    Hash key;
    if (key_of(call->request, changes, &key))
        reply_cache_put(call->api->replies, &key, call->reply);
}

bool api_answer_at_once(Api *api, const Request *request, Reply *reply) {
    Hash key;
    if (!key_of(request, api->name_changes, &key) || !reply_cache_get(api->replies, &key, reply))
        return false;
    api->shot_hits++;
    reply->status = 200;
    reply_header(reply, "Server-Timing",
                 "load;dur=0, build;dur=0, draw;dur=0, encode;dur=0, total;dur=0");
    return true;
}
