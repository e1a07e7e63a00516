#include "api/store/s3/bucket.h"

#include "api/outbound/fetch.h"
#include "engine/input/encoding.h"
#include "render/support/job.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum { MOST_TRIES = 5, REQUEST_SECONDS = 50, LARGEST_OBJECT = 1 << 30 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789"

struct Bucket {
    Buffer root;   /* its URL, with no slash after it */
    Buffer prefix; /* empty, or ending in a slash */
    Buffer token;  /* a header; may be empty */
    char folder[16], signing[80];
    const char *key_id, *secret;
};

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static const char *text_of(const Buffer *buffer) {
    return buffer->data ? (const char *)buffer->data : "";
}

/* libcurl signs a URL as it is written, so it must be written as AWS would. */
static void append_encoded(Buffer *out, const char *text, bool keeps_slashes) {
    for (; *text; text++)
        buffer_printf(out,
                      strchr(NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ-._~", *text) ||
                              (keeps_slashes && *text == '/')
                          ? "%c"
                          : "%%%02X",
                      (unsigned char)*text);
}

/* The text of the first such element from `*rest` on, which is moved past it. Empty if there is
 * none. */
static Bytes next_element(const char **rest, const char *name) {
    char tag[32];
    const int length = snprintf(tag, sizeof tag, "<%s>", name);
    const char *start = strstr(*rest, tag);
    start = start ? start + length : "";
    *rest = start + strcspn(start, "<");
    return (Bytes){(const uint8_t *)start, (size_t)(*rest - start)};
}

static bool is_worth_repeating(int status, const Buffer *reply) {
    return status == 0 || status == 408 || status == 429 ||
           (status >= 500 && status != 501 && status != 507) ||
           (status == 400 && bytes_contain(buffer_bytes(reply), "<Code>RequestTimeout<"));
}

/* Only its code is told, as its message may hold the key's id or the session's token. */
static bool refuse(int status, const Buffer *reply, Error *error) {
    const Bytes code = next_element(&(const char *){text_of(reply)}, "Code");
    const bool is_region = status == 301 || bytes_start_with(code, "AuthorizationHeaderMalformed");
    if (!status)
        error_prefix(error, "the store's bucket does not answer");
    else
        error_set(error, ERROR_UNAVAILABLE, "the store's bucket answered %d %.*s%s", status,
                  code.size < 60 ? (int)code.size : 60, (const char *)code.data,
                  is_region ? "; AWS_REGION must be the bucket's" : "");
    error->code = is_worth_repeating(status, reply)     ? ERROR_NO_STORE
                  : bytes_start_with(code, "NoSuchKey") ? ERROR_NOT_FOUND
                  : status == 507                       ? ERROR_DISK_FULL
                                                        : ERROR_UNAVAILABLE;
    return false;
}

/* Takes the URL. Waits between tries are random, and double. */
static bool request(Bucket *b, const char *method, Buffer url, Bytes body, Buffer *reply,
                    Error *error) {
    char digest[96];
    snprintf(digest, sizeof digest, "x-amz-content-sha256: %s",
             hash_of(body.data ? body : text_bytes("")).hex);
    const char *const headers[] = {digest, "Content-Type: application/octet-stream",
                                   b->token.size ? text_of(&b->token) : NULL, NULL};
    const Fetch plan = {method,
                        text_of(&url),
                        headers,
                        body,
                        REQUEST_SECONDS,
                        LARGEST_OBJECT,
                        NULL,
                        b->signing,
                        b->key_id,
                        b->secret,
                        variable("AWS_CA_BUNDLE", NULL)};
    int status = 0;
    for (int tries = 0; !url.failed && tries < MOST_TRIES && !job_is_stopped(); tries++) {
        uint8_t chance = 0;
        (void)!getrandom(&chance, 1, GRND_NONBLOCK);
        poll(NULL, 0, tries ? (chance << tries) / 5 : 0);
        buffer_free(reply);
        if (!is_worth_repeating(status = fetch(&plan, reply, error), reply))
            break;
    }
    const bool ok = (!url.failed || error_no_memory(error)) && job_check(error) &&
                    (status / 100 == 2 || refuse(status, reply, error));
    buffer_free(&url);
    return ok;
}

static Buffer url_of(const Bucket *b, const char *name) {
    Buffer url = {0};
    buffer_printf(&url, "%s/", text_of(&b->root));
    append_encoded(&url, text_of(&b->prefix), true);
    append_encoded(&url, name, true);
    return url;
}

static bool request_without_reply(Bucket *b, const char *method, const char *name, Bytes body,
                                  Error *error) {
    Buffer reply = {0};
    const bool ok = request(b, method, url_of(b, name), body, &reply, error);
    buffer_free(&reply);
    return ok;
}

bool bucket_put(Bucket *b, const char *label, Bytes content, ObjectName *name, Error *error) {
    unsigned long long ending = 0;
    (void)!getrandom(&ending, sizeof ending, 0);
    snprintf(name->text, sizeof name->text, "%s/%.80s-%016llx", b->folder, label, ending);
    return request_without_reply(b, "PUT", name->text, content, error);
}

bool bucket_get(Bucket *b, const char *name, Buffer *out, Error *error) {
    Buffer reply = {0};
    const bool ok = request(b, "GET", url_of(b, name), (Bytes){0}, &reply, error);
    if (ok)
        buffer_append(out, reply.data, reply.size);
    buffer_free(&reply);
    return ok && (!out->failed || error_no_memory(error));
}

bool bucket_delete(Bucket *b, const char *name, Error *error) {
    return request_without_reply(b, "DELETE", name, (Bytes){0}, error) ||
           error->code == ERROR_NOT_FOUND;
}

/* What was not named here is passed over. An element's members may come in any order. */
static bool read_object(const Bucket *b, char *element, ObjectPage *page) {
    const Bytes key = next_element(&(const char *){element}, "Key"),
                time = next_element(&(const char *){element}, "LastModified");
    const char *end = (const char *)key.data + key.size, *name = memrchr(key.data, '/', key.size);
    struct tm made = {0};
    if (!name++ || name + strspn(name, NAME_CHARACTERS "-") != end || end - name > 100 ||
        !strptime((const char *)time.data, "%Y-%m-%dT%H:%M:%S", &made))
        return true;
    snprintf(page->last.text, sizeof page->last.text, "%s/%.*s", b->folder, (int)(end - name),
             name);
    return ARRAY_PUSH(page->objects, (Object){page->last, timegm(&made)});
}

/* The query's keys are in the order that signing needs. */
bool bucket_list(Bucket *b, ObjectPage *page, int most, Error *error) {
    Buffer url = {0}, reply = {0};
    buffer_printf(&url, "%s/?list-type=2&max-keys=%d&prefix=", text_of(&b->root), most);
    append_encoded(&url, text_of(&b->prefix), false);
    buffer_printf(&url, "%s%%2F%s", b->folder, page->last.text[0] ? "&start-after=" : "");
    append_encoded(&url, page->last.text[0] ? text_of(&b->prefix) : "", false);
    append_encoded(&url, page->last.text, false);
    page->objects.count = 0;
    bool ok = request(b, "GET", url, (Bytes){0}, &reply, error);
    const bool has_more = reply.data && bytes_contain(buffer_bytes(&reply), "<IsTruncated>true<");
    for (char *rest = (char *)reply.data, *end;
         ok && rest && (rest = strstr(rest, "<Contents>")) && (end = strstr(rest, "</Contents>"));
         rest = end + 1) {
        *end = 0;
        ok = read_object(b, rest, page) || error_no_memory(error);
    }
    page->is_last = !has_more || !page->objects.count;
    buffer_free(&reply);
    return ok;
}

/* AWS has each bucket at a host of its own, unless a dot in its name would fail TLS there. */
static bool read_url(Bucket *b, const char *url, Error *error) {
    const char *name = bytes_start_with(text_bytes(url), "s3://") ? url + strlen("s3://") : "",
               *region = variable("AWS_REGION", variable("AWS_DEFAULT_REGION", "us-east-1")),
               *endpoint = variable("AWS_ENDPOINT_URL_S3", variable("AWS_ENDPOINT_URL", NULL)),
               *domain = bytes_start_with(text_bytes(region), "cn-") ? "amazonaws.com.cn"
                                                                     : "amazonaws.com";
    const int length = (int)strspn(name, NAME_CHARACTERS ".-");
    if (length < 3 || (name[length] && name[length] != '/'))
        return FAIL(error, ERROR_INVALID, "expected s3://BUCKET/PREFIX");
    if (endpoint)
        buffer_printf(&b->root, "%.*s/%.*s",
                      (int)strlen(endpoint) - (endpoint[strlen(endpoint) - 1] == '/'), endpoint,
                      length, name);
    else if (memchr(name, '.', (size_t)length))
        buffer_printf(&b->root, "https://s3.%s.%s/%.*s", region, domain, length, name);
    else
        buffer_printf(&b->root, "https://%.*s.s3.%s.%s", length, name, region, domain);
    for (const char *part = name + length; *(part += strspn(part, "/")); part += strcspn(part, "/"))
        buffer_printf(&b->prefix, "%.*s/", (int)strcspn(part, "/"), part);
    snprintf(b->signing, sizeof b->signing, "aws:amz:%.60s:s3", region);
    return (!b->root.failed && !b->prefix.failed) || error_no_memory(error);
}

Bucket *bucket_open(const char *url, const char *folder, Error *error) {
    Bucket *b = malloc(sizeof *b);
    if (!b && !error_no_memory(error))
        return NULL;
    *b = (Bucket){.key_id = variable("AWS_ACCESS_KEY_ID", NULL),
                  variable("AWS_SECRET_ACCESS_KEY", NULL)};
    snprintf(b->folder, sizeof b->folder, "%s", folder);
    if (variable("AWS_SESSION_TOKEN", NULL))
        buffer_printf(&b->token, "x-amz-security-token: %s", variable("AWS_SESSION_TOKEN", ""));
    ObjectPage page = {0};
    const bool ok =
        read_url(b, url, error) &&
        ((b->key_id && b->secret) ||
         FAIL(error, ERROR_INVALID, "it needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")) &&
        fetch_prepare(error) && bucket_list(b, &page, 1, error);
    free(page.objects.items);
    if (ok)
        return b;
    error_prefix(error, "--blobs");
    bucket_close(b);
    return NULL;
}

void bucket_close(Bucket *b) {
    if (!b)
        return;
    buffer_free(&b->root);
    buffer_free(&b->prefix);
    buffer_free(&b->token);
    free(b);
}
