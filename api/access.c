#include "api/access.h"

#include "api/routes/routes.h"
#include "engine/input/encoding.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <stdio.h>
#include <strings.h>

#define COOKIE "refshot_token"
#define SEPARATORS ", \t\r\n"
#define TOKEN_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/="

enum { SHORTEST_TOKEN = 16, LONGEST_TOKEN = 256, LONGEST_NAME = 100 };

static bool next_item(const char **list, Bytes *item) {
    if (!*list)
        return false;
    *list += strspn(*list, SEPARATORS);
    *item = (Bytes){(const uint8_t *)*list, strcspn(*list, SEPARATORS)};
    *list += item->size;
    return item->size > 0;
}

/* Takes "NAME:" off the front of a setting's item. */
static Bytes take_name(Bytes *item) {
    const uint8_t *colon = memchr(item->data, ':', item->size);
    const Bytes name = {item->data, colon ? (size_t)(colon - item->data) : 0};
    if (colon)
        *item = (Bytes){colon + 1, item->size - name.size - 1};
    return name;
}

static bool is_good_name(Bytes name) {
    json_t *text = json_stringn((const char *)name.data, name.size);
    json_decref(text);
    return text && name.size <= LONGEST_NAME;
}

bool access_check_tokens(const char *tokens, Error *error) {
    bool ok = tokens[strspn(tokens, SEPARATORS)];
    for (Bytes token; ok && next_item(&tokens, &token);)
        ok = is_good_name(take_name(&token)) && token.size >= SHORTEST_TOKEN &&
             token.size <= LONGEST_TOKEN &&
             strspn((const char *)token.data, TOKEN_LETTERS) == token.size;
    return ok ||
           FAIL(error, ERROR_INVALID,
                "a token is %d to %d letters, digits and -._~+/=, after a short NAME: if it has "
                "one; `openssl rand -hex 24` makes one",
                SHORTEST_TOKEN, LONGEST_TOKEN);
}

/* Browsers share cookies among a host's ports, so each port has a name of its own. */
typedef struct {
    char text[sizeof COOKIE + 8];
} CookieName;

static CookieName cookie_name(const Request *request) {
    const char *colon = request->host ? strrchr(request->host, ':') : NULL;
    const bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    CookieName name;
    snprintf(name.text, sizeof name.text, COOKIE "%s%.5s", has_port ? "_" : "",
             has_port ? colon + 1 : "");
    return name;
}

/* Other sites on the host leave cookies that break RFC 6265, at which libmicrohttpd 1.0 gives up.
 */
static Bytes cookie_in(const char *header, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = header; at && *(at += strspn(at, "; \t")); at += strcspn(at, ";"))
        if (strncmp(at, name, length) == 0 && at[length] == '=')
            return (Bytes){(const uint8_t *)at + length + 1, strcspn(at + length + 1, "; \t")};
    return (Bytes){0};
}

/* It has no data if there is none. */
static Bytes token_of(const Request *request) {
    static const char scheme[] = "Bearer ";
    const char *given = request->authorization;
    if (given && strncasecmp(given, scheme, strlen(scheme)) == 0)
        return text_bytes(given + strlen(scheme) + strspn(given + strlen(scheme), " "));
    const Bytes own = cookie_in(request->cookie, cookie_name(request).text);
    return own.data ? own : cookie_in(request->cookie, COOKIE);
}

/* Hashes are compared, so that the time taken tells nothing of a token's length or letters. */
static Bytes name_among(Bytes token, const char *tokens) {
    Bytes found = {0};
    for (Bytes each; token.data && next_item(&tokens, &each);) {
        const Bytes name = take_name(&each);
        if (sodium_memcmp(hash_of(each).hex, hash_of(token).hex, sizeof(Hash)) == 0)
            found = name;
    }
    return found;
}

static bool is_listed(Bytes token, const char *tokens) {
    return name_among(token, tokens).data != NULL;
}

Bytes access_name(const ApiSettings *settings, const Request *request) {
    const Bytes name = name_among(token_of(request), settings->write_tokens);
    return name.data ? name : name_among(token_of(request), settings->read_tokens);
}

static bool has_tokens(const ApiSettings *settings) {
    return settings->read_tokens || settings->write_tokens;
}

Access access_of(const ApiSettings *settings, const Request *request) {
    if (!has_tokens(settings) || is_listed(token_of(request), settings->write_tokens))
        return ACCESS_WRITE;
    return is_listed(token_of(request), settings->read_tokens) ? ACCESS_READ : ACCESS_NONE;
}

/* A page can give its own name the daemon's address, but it cannot make an address its name. */
static bool is_own_host(const ApiSettings *settings, const char *host) {
    char name[256];
    const bool is_bracketed = *host == '[';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + is_bracketed, is_bracketed ? "]" : ":"),
             host + is_bracketed);
    const char *allowed = settings->allowed_hosts, *dot = strrchr(name, '.');
    for (Bytes each; next_item(&allowed, &each);)
        if (each.size == strlen(name) && strncasecmp((const char *)each.data, name, each.size) == 0)
            return true;
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0 ||
           inet_pton(is_bracketed ? AF_INET6 : AF_INET, name, &(struct in6_addr){0}) == 1;
}

/* Browsers send Sec-Fetch-Site only to a secure or local address, and Origin not with every GET.
 * A link may be followed, since the page that had it cannot see the reply. */
static bool is_from_elsewhere(const Request *request) {
    const char *site = request->fetch_site,
               *origin = request->origin ? strstr(request->origin, "://") : NULL;
    if (request->fetch_dest && strcmp(request->fetch_dest, "document") == 0 &&
        strcmp(request->method, "GET") == 0)
        return false;
    if (site)
        return strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
    return request->origin &&
           (!origin || !request->host || strcasecmp(origin + 3, request->host) != 0);
}

static bool refuse(Reply *reply, ErrorCode code, const char *detail) {
    reply_problem(reply, code, detail);
    return false;
}

bool access_admit(const ApiSettings *settings, const Request *request, Access needed,
                  Reply *reply) {
    const bool checks_host =
        settings->allowed_hosts || !(has_tokens(settings) || settings->no_auth);
    if (checks_host && request->host && !is_own_host(settings, request->host))
        return refuse(
            reply, ERROR_FOREIGN_REQUEST,
            "the Host header is not localhost or an address; --allow-hosts adds other names");
    if (is_from_elsewhere(request))
        return refuse(reply, ERROR_FOREIGN_REQUEST, "another site's page cannot use this daemon");
    const Access access = needed == ACCESS_NONE ? ACCESS_NONE : access_of(settings, request);
    if (access >= needed)
        return true;
    if (access == ACCESS_READ)
        return refuse(reply, ERROR_READ_ONLY_TOKEN,
                      "this needs a write token, and yours only reads");
    return refuse(reply, ERROR_NO_TOKEN,
                  token_of(request).data
                      ? "the token is not one of this daemon's"
                      : "this needs a token: send \"Authorization: Bearer TOKEN\", "
                        "or set REFSHOT_TOKEN for the client");
}

bool get_session(Call *call) {
    static const char *const names[] = {"none", "read", "write"};
    reply_header(call->reply, "Cache-Control", "no-store");
    return reply_json(call->reply,
                      json_pack("{sbss}", "tokens", has_tokens(&call->api->settings), "access",
                                names[access_of(&call->api->settings, call->request)]));
}

/* The cookie is the token itself, so every daemon behind a proxy knows it. */
static void set_cookie(Call *call, const char *name, Bytes token, int seconds) {
    const char *origin = call->request->origin;
    reply_header(call->reply, "Set-Cookie",
                 "%s=%.*s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", name, (int)token.size,
                 token.data, seconds,
                 origin && strncmp(origin, "https:", 6) == 0 ? "; Secure" : "");
}

bool start_session(Call *call) {
    enum { THIRTY_DAYS = 30 * 24 * 3600 };
    if (has_tokens(&call->api->settings))
        set_cookie(call, cookie_name(call->request).text, token_of(call->request), THIRTY_DAYS);
    return get_session(call);
}

bool end_session(Call *call) {
    set_cookie(call, cookie_name(call->request).text, text_bytes(""), 0);
    if (cookie_in(call->request->cookie, COOKIE).data)
        set_cookie(call, COOKIE, text_bytes(""), 0);
    call->reply->status = 204;
    return true;
}
