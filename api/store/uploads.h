/* Uploaded maps: their bytes by SHA-256, and names for those.
 *
 * Bytes go in and out in parts, each a transaction of its own, so that a large upload holds nobody
 * up and is never copied whole. What is not there is an ERROR_NO_MAP. */
#pragma once

#include "api/store/store.h"
#include "engine/input/spool.h"

#include <stdatomic.h>

typedef struct {
    const char *name, *hash;
    const char *kind; /* of map */
} Upload;

typedef STORE_LIST(Upload) Uploads;

/* Asked within the transaction that would change a name, with the hash that the name has, or NULL.
 * False, with the error set, refuses the change. */
typedef struct {
    bool (*allows)(const void *context, const char *hash, Error *error);
    const void *context;
} UploadGuard;

/* Stores the bulk of the content, unseen, unless it is there already or `stop` is set meanwhile. */
bool store_prepare_upload(Store *store, const char *hash, const Spool *content,
                          const atomic_bool *stop, Error *error);
/* Keeps prepared content, and its name unless that is NULL. What is new is the name, or else the
 * content. */
bool store_add_upload(Store *store, const Upload *upload, const Spool *content, UploadGuard guard,
                      bool *is_new, Error *error);
/* Deletes content that was prepared, and never added; with NULL, all such. That does no harm to an
 * upload in hand, which stores it again. */
void store_abandon_upload(Store *store, const char *hash);
bool store_read_upload(Store *store, const char *hash, Spool *out, Error *error);

/* Points the name at content that is already there. */
bool store_name_upload(Store *store, const char *name, const char *hash, UploadGuard guard,
                       bool *is_new, Error *error);
/* By its name, or if that is NULL by its hash. The access is one that reads. */
bool store_find_upload(Store *store, StoreAccess access, const char *name, Hash *hash,
                       Error *error);
/* Under a quota, what was used longest ago goes first. */
void store_touch_upload(Store *store, const char *hash);
/* The content stays. */
bool store_delete_upload_name(Store *store, const char *name, UploadGuard guard, Error *error);

/* Those that have a name, by name. */
Uploads store_list_uploads(Transaction *t);

/* Keeps the content for as long as the run. False if there is none. */
bool store_need_upload(Transaction *t, int64_t run, const char *hash);
/* Deletes one that no name, revision or run has, and adds its size. False if there is none. */
bool store_reclaim_upload(Transaction *t, int64_t *bytes);
