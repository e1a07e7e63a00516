#include "api/outbound/webhook.h"

#include "api/outbound/fetch.h"
#include "api/store/notices.h"

#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Waits double from a second, up to an hour, so that it gives up after about half a day. */
enum { SEND_SECONDS = 20, MOST_TRIES = 24, LONGEST_WAIT = 3600, LONGEST_REPLY = 1 << 20 };

struct Webhook {
    Store *store;
    const char *url, *secret;
    pthread_t thread;
    sem_t work;
    atomic_bool is_stopping;
};

static void sign(const char *secret, Bytes body, char hex[2 * SHA256_DIGEST_SIZE]) {
    struct hmac_sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&context, strlen(secret), (const uint8_t *)secret);
    hmac_sha256_update(&context, body.size, body.data);
    hmac_sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
}

static bool deliver(Webhook *w, const Notice *notice, Bytes body, Error *error) {
    char delivery[48], signature[96] = "Refshot-Signature: sha256=";
    snprintf(delivery, sizeof delivery, "Refshot-Delivery: %lld", (long long)notice->id);
    if (w->secret)
        sign(w->secret, body, signature + strlen(signature));
    const char *const headers[] = {
        "Content-Type: application/json", "Expect:", "User-Agent: refshotd", delivery,
        w->secret ? signature : NULL,     NULL};
    Buffer reply = {0};
    const int status =
        fetch(&(Fetch){"POST", w->url, headers, body, SEND_SECONDS, LONGEST_REPLY, &w->is_stopping},
              &reply, error);
    buffer_free(&reply);
    return status / 100 == 2 ||
           (status && FAIL(error, ERROR_UNAVAILABLE, "it answered %d", status));
}

/* Putting it off keeps other daemons from sending it meanwhile. */
static bool claim(Webhook *w, StoreAccess access, Notice *notice, Buffer *body) {
    Transaction t = transaction_begin(w->store, access, &(Error){0});
    const Notice *due = store_find_due_notice(&t, time(NULL));
    if (due && access == STORE_WRITE) {
        *notice = *due;
        json_append_new(body, json_incref(due->body), 0);
        store_put_off_notice(&t, due->id, time(NULL) + 2L * SEND_SECONDS);
    }
    return transaction_end(&t) && due && !body->failed;
}

static bool send_one(Webhook *w, bool was_woken) {
    Notice notice = {0};
    Buffer body = {0};
    Error error;
    const bool is_claimed = (was_woken || claim(w, STORE_READ, &notice, &body)) &&
                            claim(w, STORE_WRITE, &notice, &body);
    const bool is_sent = is_claimed && deliver(w, &notice, buffer_bytes(&body), &error),
               is_last = notice.tries + 1 >= MOST_TRIES;
    buffer_free(&body);
    if (!is_claimed)
        return false;
    if (!is_sent && !w->is_stopping)
        fprintf(stderr, "refshotd: the webhook was not told of run %lld: %s; %s\n",
                (long long)notice.lead, error.text,
                is_last ? "giving up" : "it will be tried again");
    Transaction t = transaction_begin(w->store, STORE_WRITE, &error);
    if (is_sent || is_last)
        store_delete_notice(&t, notice.id);
    else
        store_retry_notice(&t, notice.id,
                           time(NULL) + (notice.tries < 12 ? 1 << notice.tries : LONGEST_WAIT));
    return transaction_end(&t);
}

static void *work(void *context) {
    Webhook *w = context;
    while (!w->is_stopping) {
        const bool was_woken = sem_timedwait(&w->work, &(struct timespec){time(NULL) + 2}) == 0;
        while (!w->is_stopping && send_one(w, was_woken))
            continue;
    }
    return NULL;
}

Webhook *webhook_start(Store *store, const char *url, const char *secret, Error *error) {
    if (!bytes_start_with(text_bytes(url), "http://") &&
        !bytes_start_with(text_bytes(url), "https://")) {
        error_set(error, ERROR_INVALID,
                  "--webhook: expected a URL that starts with http:// or https://");
        return NULL;
    }
    if (!fetch_prepare(error))
        return NULL;
    Webhook *w = malloc(sizeof *w);
    if (w) {
        *w = (Webhook){store, url, secret};
        if (sem_init(&w->work, 0, 1) == 0 && pthread_create(&w->thread, NULL, work, w) == 0)
            return w;
    }
    free(w);
    error_no_memory(error);
    return NULL;
}

void webhook_stop(Webhook *w) {
    if (!w)
        return;
    w->is_stopping = true;
    sem_post(&w->work);
    pthread_join(w->thread, NULL);
    free(w);
}

void webhook_wake(Webhook *w) {
    sem_post(&w->work);
}
