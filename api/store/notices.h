/* What the webhook has yet to be told. A notice is added with the change that it tells of. */
#pragma once

#include "api/store/store.h"

typedef struct {
    int64_t id;
    int64_t lead; /* the build that it is about */
    json_t *body;
    int64_t due; /* in seconds since 1970 */
    int64_t tries;
} Notice;

void store_add_notice(Transaction *t, int64_t lead, json_t *body);
/* The first that is due, of those that wait for no earlier one about their build; or NULL. */
const Notice *store_find_due_notice(Transaction *t, int64_t now);
/* Each says when it is next due. The second counts a try. */
void store_put_off_notice(Transaction *t, int64_t id, int64_t due);
void store_retry_notice(Transaction *t, int64_t id, int64_t due);
void store_delete_notice(Transaction *t, int64_t id);
