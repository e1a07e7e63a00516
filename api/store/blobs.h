/* The bytes of images and of uploads' parts: in their rows, or else in the store's bucket. Only
 * api/store includes this. Such a row has the columns `bytes` and `object`. */
#pragma once

#include "api/store/query.h"
#include "api/store/s3/bucket.h"

/* Before the row is added: if there is a bucket, and they have no name yet, puts them there. */
bool blob_put(Store *store, const char *hash, Bytes bytes, ObjectName *name, Error *error);
/* The statement's $1 and $2 are those columns, and up to two arguments of its own follow. It
 * returns a row if it has added one. */
void blob_insert(Transaction *t, const char *hash, Bytes bytes, ObjectName *name, Statement insert);

/* The statement selects those columns. It appends the bytes; no row is an ERROR_NOT_FOUND. */
bool blob_read(Store *store, Statement select, Buffer *out, Error *error);

/* The statement deletes rows, and returns their `object`. Returns how many. */
size_t blobs_delete(Transaction *t, Statement statement);
