/* Replies to recent writes, each kept by the transaction that it tells of. So a write whose reply
 * was lost can be sent again: it is answered as it was, and not done twice. */
#pragma once

#include "api/store/store.h"

typedef struct {
    const char *request; /* its hash */
    int64_t status;
    json_t *body;
} Receipt;

/* Fails the transaction if that request has one. */
void store_add_receipt(Transaction *t, Receipt receipt);
/* NULL if there is none. */
const Receipt *store_find_receipt(Transaction *t, const char *request);
/* Deletes some of those that are over an hour old. Returns how many. */
size_t store_expire_receipts(Transaction *t, int64_t most);
