#include "api/routes/repeats.h"

#include "api/store/receipts.h"

static void add_text(Hasher *hasher, const char *text) {
    hasher_add(hasher, (Bytes){(const uint8_t *)(text ? text : ""), (text ? strlen(text) : 0) + 1});
}

/* The same key with anything else is another request. */
static Hash hash_of_request(const Request *request) {
    Hasher hasher;
    hasher_begin(&hasher);
    add_text(&hasher, request->idempotency_key);
    add_text(&hasher, request->path);
    for (const QueryItem *item = request->query.items; item < ARRAY_END(request->query); item++) {
        add_text(&hasher, item->key);
        add_text(&hasher, item->value);
    }
    add_text(&hasher, fingerprint_of(request->body).text);
    return hasher_end(&hasher);
}

void repeat_note(const Call *call, Transaction *t, json_t *reply) {
    if (call->request->idempotency_key && t->access == STORE_WRITE && reply)
        store_add_receipt(
            t, (Receipt){hash_of_request(call->request).hex, call->reply->status, reply});
}

/* If the store cannot say, neither can the first error. */
bool repeat_answer(Call *call) {
    if (!call->request->idempotency_key || job_is_stopped() || call->error->code == ERROR_NO_STORE)
        return false;
    Transaction t = transaction_begin(call->api->store, STORE_READ, call->error);
    const Receipt *receipt = store_find_receipt(&t, hash_of_request(call->request).hex);
    if (receipt) {
        reply_free(call->reply);
        call->reply->status = (int)receipt->status;
        reply_json(call->reply, json_incref(receipt->body));
    }
    return transaction_end(&t) && receipt;
}
