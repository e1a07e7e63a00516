#include "server/links.h"

#include "render/support/clock.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { BETWEEN_SWEEPS_MS = 500, RESTING_MS = 120000, SHORT_PATIENCE_MS = 2000 };
/* The least that keeps a connection from falling behind, in bytes a millisecond. */
enum { SLOWEST = 4, SLOWEST_WHEN_SCARCE = 128 };

struct Link {
    LIST_ENTRY(Link) others;
    int socket;
    _Atomic LinkPhase phase;
    atomic_bool has_changed;
    /* These are the sweeper's. */
    uint64_t moved;
    double behind_ms;
    bool is_dropped;
};

Link *links_add(Links *links, int socket) {
    Link *link = malloc(sizeof *link);
    if (!link)
        return NULL;
    *link = (Link){.socket = socket, .has_changed = true};
    pthread_mutex_lock(&links->lock);
    LIST_INSERT_HEAD(&links->all, link, others);
    links->count++;
    pthread_mutex_unlock(&links->lock);
    return link;
}

void links_remove(Links *links, Link *link) {
    if (!link)
        return;
    pthread_mutex_lock(&links->lock);
    LIST_REMOVE(link, others);
    links->count--;
    pthread_mutex_unlock(&links->lock);
    free(link);
}

void link_enter(Link *link, LinkPhase phase) {
    if (link) {
        link->has_changed = true;
        link->phase = phase;
    }
}

/* A kernel that does not count them leaves every connection looking quick. */
static double bytes_since_last(Link *link) {
    struct tcp_info info = {0};
    getsockopt(link->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    const uint64_t before = link->moved;
    link->moved = info.tcpi_bytes_acked + info.tcpi_bytes_received;
    return link->moved ? (double)(link->moved - before) : 1e12;
}

/* Headers earn no time by trickling in, and a quick start earns a body none for later. */
static bool is_too_slow(Link *link, double elapsed, double patience, bool lacks_bytes,
                        bool lacks_connections) {
    const LinkPhase phase = link->phase;
    const bool is_scarce = lacks_connections || (lacks_bytes && phase == LINK_MOVING);
    if (phase == LINK_MOVING)
        elapsed -= bytes_since_last(link) / (is_scarce ? SLOWEST_WHEN_SCARCE : SLOWEST);
    link->behind_ms += elapsed;
    if (atomic_exchange(&link->has_changed, false) || phase == LINK_SERVED || link->behind_ms < 0)
        link->behind_ms = 0;
    patience = phase == LINK_RESTING ? RESTING_MS : patience;
    return link->behind_ms >
           (is_scarce && patience > SHORT_PATIENCE_MS ? SHORT_PATIENCE_MS : patience);
}

int links_sweep(Links *links, bool lacks_bytes, bool lacks_connections) {
    const double elapsed = clock_ms() - links->swept;
    if (elapsed < BETWEEN_SWEEPS_MS)
        return 0;
    links->swept += elapsed;
    int dropped = 0;
    pthread_mutex_lock(&links->lock);
    for (Link *link = LIST_FIRST(&links->all); link; link = LIST_NEXT(link, others)) {
        /* If the daemon itself was held up, that is no fault of theirs. */
        if (link->is_dropped ||
            !is_too_slow(link, elapsed < 2 * BETWEEN_SWEEPS_MS ? elapsed : 2 * BETWEEN_SWEEPS_MS,
                         links->patience_ms, lacks_bytes, lacks_connections))
            continue;
        link->is_dropped = true;
        dropped += link->phase != LINK_RESTING;
        shutdown(link->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&links->lock);
    return dropped;
}
