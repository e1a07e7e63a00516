#include "clients/cli/routing.h"

#include "clients/cli/bundle.h"

#include <pthread.h>
#include <stdlib.h>

/* Threads take turns, and all but the first find it there. */
static bool send_again(Server *server, const char *map, const char *file, const char *route,
                       Error *error) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    json_t *sent = bundle_upload(server, file, route, error);
    pthread_mutex_unlock(&turn);
    bool ok = sent && (strcmp(json_text(sent, "name"), map) == 0 ||
                       FAIL(error, ERROR_INVALID,
                            "%s has changed since it was sent, and a daemon needs it again", file));
    json_decref(sent);
    return ok;
}

bool routed_request_for_all(Server *server, const char *const *maps, const char *method,
                            const char *path, Bytes body, Buffer *reply, Error *error) {
    enum { MOST_SENDINGS = 3 };
    for (int sendings = 0;
         !server_request_via(server, *maps ? *maps : "inline", method, path, body, reply, error);
         sendings++) {
        if (error->code != ERROR_NO_MAP || sendings == MOST_SENDINGS)
            return false;
        buffer_free(reply);
        bool has_sent = false;
        for (const char *const *map = maps; *map; map++) {
            const char *file = json_text(server_sources(server), *map);
            if (file && !(has_sent = send_again(server, *map, file, *maps, error)))
                return false;
        }
        if (!has_sent) /* then only the daemon that keeps the store may have it */
            return server_request(server, method, path, body, reply, error);
    }
    return true;
}

bool routed_request(Server *server, const char *map, const char *method, const char *path,
                    Bytes body, Buffer *reply, Error *error) {
    return routed_request_for_all(server, (const char *[]){map, NULL}, method, path, body, reply,
                                  error);
}

static json_t *call_for(Server *server, const char *const *maps, const char *method,
                        const char *path, json_t *body, Error *error) {
    Buffer text = {0}, reply = {0};
    bool ok =
        server_encode(body, &text, error) && (maps || error_no_memory(error)) &&
        routed_request_for_all(server, maps, method, path, buffer_bytes(&text), &reply, error);
    json_t *value = ok ? json_parse(buffer_bytes(&reply), error) : NULL;
    buffer_free(&text);
    buffer_free(&reply);
    return value;
}

json_t *routed_call(Server *server, const char *map, const char *method, const char *path,
                    json_t *body, Error *error) {
    return call_for(server, (const char *[]){map, NULL}, method, path, body, error);
}

json_t *routed_call_for_all(Server *server, const json_t *maps, const char *method,
                            const char *path, json_t *body, Error *error) {
    const char **names = calloc(json_array_size(maps) + 1, sizeof *names);
    for (size_t i = 0; names && i < json_array_size(maps); i++)
        names[i] = json_string_value(json_array_get(maps, i));
    json_t *value = call_for(server, names, method, path, body, error);
    free(names);
    return value;
}
