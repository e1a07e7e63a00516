/* Pictures and buffer files, by their SHA-256. */
#pragma once

#include "api/store/store.h"

/* What a shot looked like. Each may be NULL. */
typedef struct {
    const char *color, *buffers;    /* images */
    const char *fingerprint, *size; /* the first is of the bytes alone */
} Picture;

/* A size that is not known differs from none. */
bool pictures_are_one(const Picture *a, const Picture *b);

/* Returns its hash, which the transaction owns; NULL if the file is empty. */
const char *store_add_image(Transaction *t, Bytes file);

/* Appends it. False if there is none, or the hash is NULL. */
bool store_read_image(Transaction *t, const char *hash, Buffer *out);

/* Deletes those that no result and no revision names. Returns how many. */
size_t store_prune_images(Transaction *t);
