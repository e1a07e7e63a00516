/* Open connections, and dropping those that send or read too slowly. Any thread may call. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

typedef enum {
    LINK_NEW,     /* it has yet to send a request's headers */
    LINK_RESTING, /* likewise, but it has been answered before */
    LINK_MOVING,  /* a body or a reply is on its way */
    LINK_SERVED,  /* it is waiting for us */
} LinkPhase;

typedef struct Link Link;

/* Zeroed but for its lock and its patience, it is ready. */
typedef struct {
    pthread_mutex_t lock;
    double patience_ms;
    LIST_HEAD(, Link) all;
    atomic_int count;
    double swept; /* by clock_ms */
} Links;

/* NULL if memory ran out, which the others accept. Remove it before its socket is closed. */
Link *links_add(Links *links, int socket);
void links_remove(Links *links, Link *link);
void link_enter(Link *link, LinkPhase phase);

/* One thread calls this often. Patience is short with those that move bytes if those are scarce,
 * and with all if connections are. Returns how many it dropped. */
int links_sweep(Links *links, bool lacks_bytes, bool lacks_connections);
