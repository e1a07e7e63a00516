/* Sends the store's notices to a URL, on a thread of its own: at least once each, and those about
 * one build in order. Any thread may wake it. */
#pragma once

#include "api/store/store.h"

typedef struct Webhook Webhook;

/* The strings outlive it, and the secret may be NULL. NULL on failure. */
Webhook *webhook_start(Store *store, const char *url, const char *secret, Error *error);
/* Accepts NULL. What has not been sent stays in the store. */
void webhook_stop(Webhook *webhook);

/* Says that a notice is being added. */
void webhook_wake(Webhook *webhook);
