/* Freeing the store of what nothing needs. Revisions stay, and so does all that they name. */
#pragma once

#include "api/store/store.h"

typedef struct {
    const char *project; /* whose runs go; NULL for all */
    int64_t keep;        /* of each branch's runs; -1 keeps all */
    bool is_dry_run;
} Pruning;

typedef struct {
    int64_t runs, images, uploads, upload_bytes;
} Pruned;

/* It goes in steps, each a transaction, that are small enough for a full disk. */
bool store_prune(Store *store, Pruning pruning, Pruned *pruned, Error *error);
