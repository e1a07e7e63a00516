/* Pictures and buffer files, by their SHA-256. */
#pragma once

#include "api/store/s3/bucket.h"
#include "api/store/store.h"
#include "engine/input/encoding.h"

/* What a shot looked like. Each may be NULL. */
typedef struct {
    const char *color, *buffers;    /* images */
    const char *fingerprint, *size; /* the first is of the bytes alone */
    const char *map;                /* the hash of the upload that it was drawn from */
} Picture;

/* A size that is not known differs from none. */
bool pictures_are_one(const Picture *a, const Picture *b);

/* An image on its way into the store. */
typedef struct {
    Bytes file; /* may be empty */
    Hash hash;
    ObjectName object;
} NewImage;

/* Before the transaction, so that no other waits while it goes to a bucket. */
bool store_prepare_image(Store *store, Bytes file, NewImage *image, Error *error);
/* Returns its hash, which lasts as long as the image; NULL if the file is empty. */
const char *store_add_image(Transaction *t, NewImage *image);

bool store_has_image(Store *store, const char *hash, bool *has, Error *error);
/* Into an empty buffer. One that is not there is an ERROR_NOT_FOUND. */
bool store_read_image(Store *store, const char *hash, Buffer *out, Error *error);

/* Deletes up to `most` of those that no result and no revision names. Returns how many. */
size_t store_prune_images(Transaction *t, int64_t most);
