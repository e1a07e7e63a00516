/* Replies, kept for when the same is asked again. Any thread may call. */
#pragma once

#include "api/api.h"
#include "engine/input/encoding.h"

typedef struct ReplyCache ReplyCache;

/* `kind` names it in the metrics. NULL if memory ran out. */
ReplyCache *reply_cache_create(size_t budget, const char *kind);
void reply_cache_destroy(ReplyCache *cache);

/* If it has the key, gives the reply its headers and a share in its body. */
bool reply_cache_get(ReplyCache *cache, const Hash *key, Reply *reply);
/* Keeps a copy of the body and of the headers so far, unless they are large. */
void reply_cache_put(ReplyCache *cache, const Hash *key, Reply *reply);

size_t reply_cache_bytes(ReplyCache *cache);
