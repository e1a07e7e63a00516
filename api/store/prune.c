#include "api/store/prune.h"

#include "api/store/blobs.h"
#include "api/store/receipts.h"
#include "api/store/runs.h"
#include "api/store/uploads.h"

#include <stdlib.h>

enum { LARGEST_STEP = 128, ROWS_FOR_A_BUILD = 128 };

/* What goes first may free more of what comes after. False if nothing was left. */
static bool take_step(Transaction *t, Pruning pruning, int64_t size, Pruned *pruned) {
    const Pruned before = *pruned;
    if (pruning.keep >= 0)
        pruned->runs += (int64_t)store_prune_runs(t, pruning.project, pruning.keep, size);
    if (pruned->runs > before.runs)
        return true;
    pruned->images += (int64_t)store_prune_images(t, size * ROWS_FOR_A_BUILD);
    if (pruned->images > before.images)
        return true;
    while (pruned->uploads < before.uploads + size &&
           store_reclaim_upload(t, &pruned->upload_bytes))
        pruned->uploads++;
    return pruned->uploads > before.uploads || store_expire_receipts(t, size * ROWS_FOR_A_BUILD);
}

static bool is_named(Transaction *t, const Object *object) {
    return query_run(t, SQL("SELECT 1 FROM images WHERE object = $1 UNION ALL"
                            " SELECT 1 FROM parts WHERE object = $1",
                            sql_text(object->name.text)));
}

/* Deletes objects whose rows were never added. One may wait for its row as long as the longest time
 * limit, which is a day. */
static bool sweep_bucket(Store *store, Error *error) {
    enum { LARGEST_PAGE = 1000, SURELY_LOST_SECONDS = 2 * 86400 };
    ObjectPage page = {0};
    bool ok = true;
    while (ok && !page.is_last && (ok = bucket_list(store->bucket, &page, LARGEST_PAGE, error))) {
        Transaction t = transaction_begin(store, STORE_READ, error);
        t.unnamed = json_array();
        for (const Object *o = page.objects.items; o < ARRAY_END(page.objects); o++)
            if (o->made < time(NULL) - SURELY_LOST_SECONDS && !is_named(&t, o))
                json_array_append_new(t.unnamed, json_string(o->name.text));
        ok = transaction_end(&t);
    }
    free(page.objects.items);
    return ok;
}

bool store_prune(Store *store, Pruning pruning, Pruned *pruned, Error *error) {
    *pruned = (Pruned){0};
    if (pruning.is_dry_run) {
        Transaction t = transaction_begin(store, STORE_DRY_RUN, error);
        while (take_step(&t, pruning, INT32_MAX, pruned))
            continue;
        return transaction_end(&t);
    }
    store_abandon_upload(store, NULL);
    for (int64_t size = LARGEST_STEP, goes_on = true; goes_on;) {
        Pruned after = *pruned;
        Transaction t = transaction_begin(store, STORE_FREE, error);
        const bool has_deleted = take_step(&t, pruning, size, &after);
        if (transaction_end(&t)) {
            *pruned = after;
            goes_on = has_deleted;
        } else if (error->code != ERROR_DISK_FULL || (size /= 2) == 0) {
            return false;
        }
    }
    store_shrink(store);
    if (pruned->runs || pruned->uploads)
        store->is_full = false;
    return !store->bucket || sweep_bucket(store, error);
}
