/* Uploaded bytes in the store, by their SHA-256. They go in and out in parts, each a transaction of
 * its own, so that a large one holds nobody up and is never copied whole. */
#pragma once

#include "api/store/store.h"

/* Stores all but the last part, unless the content is there. */
bool contents_prepare(Database *database, const char *hash, Bytes content, Error *error);
/* Makes prepared content whole. True if it is new. */
bool contents_complete(Transaction *t, const char *hash, const char *kind, Bytes content);
/* Deletes the parts of content that was never made whole: that of the hash, or with NULL all. */
void contents_abandon(Database *database, const char *hash);

/* The error is ERROR_NOT_FOUND if there is none. */
bool contents_read(Database *database, const char *hash, Buffer *out, Error *error);
