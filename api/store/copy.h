/* Copying a store whole, between any two databases. */
#pragma once

#include "api/store/store.h"

typedef struct {
    size_t images, uploads, rows;
} Copied;

/* Content goes first, and a copy that failed goes on from there. All else is one transaction, which
 * is compared with its source before it commits. The target must be empty, or equal already. */
bool store_copy(const StoreSettings *from, const StoreSettings *to, Copied *copied, Error *error);
