/* Objects in S3, or in a service like it, by the AWS_* variables. Any thread may call.
 *
 * An object's name is its store's folder, what it holds, and a random ending. So no name is ever
 * used twice, and deleting one can never take what a racing write has just put. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

#include <time.h>

typedef struct Bucket Bucket;

/* Beneath the URL's prefix. Empty if there is none. */
typedef struct {
    char text[128];
} ObjectName;

/* Sees that it can be listed. NULL on failure. */
Bucket *bucket_open(const char *url, const char *folder, Error *error);
/* Accepts NULL. */
void bucket_close(Bucket *bucket);

/* `label` is letters and digits, at most 80. */
bool bucket_put(Bucket *bucket, const char *label, Bytes content, ObjectName *name, Error *error);
/* Appends it. One that is not there is an ERROR_NOT_FOUND. */
bool bucket_get(Bucket *bucket, const char *name, Buffer *out, Error *error);
bool bucket_delete(Bucket *bucket, const char *name, Error *error);

typedef struct {
    ObjectName name;
    time_t made;
} Object;

/* Zeroed, it is before the first. Free its items when done. */
typedef struct {
    ARRAY(Object) objects;
    ObjectName last;
    bool is_last;
} ObjectPage;

/* Replaces the page by the next of the store's folder, which has up to `most`. */
bool bucket_list(Bucket *bucket, ObjectPage *page, int most, Error *error);
