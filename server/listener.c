#include "server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static bool listen_at(Listener *listener, const struct addrinfo *found, const Settings *settings,
                      Error *error) {
    const ApiSettings *api = &settings->api;
    if (!is_loopback(found->ai_addr) && !api->no_auth && !api->read_tokens && !api->write_tokens)
        return FAIL(error, ERROR_INVALID,
                    "anyone who can reach this address could upload and delete maps; set "
                    "REFSHOT_WRITE_TOKEN, or add --no-auth to allow that");
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV] = "";
    listener->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener->socket < 0 ||
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener->socket, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener->socket, SOMAXCONN) != 0 ||
        getsockname(listener->socket, (struct sockaddr *)&bound, &size) != 0) {
        error_set(error, ERROR_UNAVAILABLE, "%s%s", strerror(errno),
                  errno == EADDRINUSE ? "; choose another --port" : "");
        close(listener->socket);
        return false;
    }
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    bool has_colons = strchr(settings->host, ':');
    snprintf(listener->url, sizeof listener->url, "http://%s%.256s%s:%s", has_colons ? "[" : "",
             settings->host, has_colons ? "]" : "", port);
    return true;
}

bool listener_open(Listener *listener, const Settings *settings, Error *error) {
    char port[8];
    snprintf(port, sizeof port, "%d", settings->port);
    struct addrinfo *found;
    int status =
        getaddrinfo(settings->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    bool ok = status == 0 ? listen_at(listener, found, settings, error)
                          : FAIL(error, ERROR_INVALID, "%s", gai_strerror(status));
    if (status == 0)
        freeaddrinfo(found);
    if (!ok)
        error_prefix(error, "cannot listen on %s port %d", settings->host, settings->port);
    return ok;
}
