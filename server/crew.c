#include "server/crew.h"

#include <stdlib.h>

/* The last to fall idle is the first woken, since its caches are the warmest. */
typedef struct Hand {
    struct Hand *next, *next_idle;
    Crew *crew;
    void *item;
    bool is_dismissed;
    pthread_cond_t woken;
    pthread_t thread;
} Hand;

static void *serve(void *context) {
    Hand *hand = context;
    Crew *crew = hand->crew;
    pthread_mutex_lock(crew->lock);
    while (hand->item || !hand->is_dismissed) {
        if (!hand->item) {
            pthread_cond_wait(&hand->woken, crew->lock);
            continue;
        }
        crew->work(hand->item);
        hand->item = NULL;
        hand->next_idle = crew->idle;
        crew->idle = hand;
    }
    pthread_mutex_unlock(crew->lock);
    return NULL;
}

static Hand *hire(Crew *crew) {
    enum { STACK_BYTES = 4 << 20 };
    Hand *hand = malloc(sizeof *hand);
    if (!hand)
        return NULL;
    *hand = (Hand){crew->all, .crew = crew, .woken = PTHREAD_COND_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int fault = pthread_create(&hand->thread, &attributes, serve, hand);
    pthread_attr_destroy(&attributes);
    if (!fault)
        return crew->all = hand;
    free(hand);
    return NULL;
}

bool crew_assign(Crew *crew, void *item, clockid_t *cpu_clock) {
    Hand *hand = crew->idle ? crew->idle : hire(crew);
    if (!hand)
        return false;
    crew->idle = hand->next_idle;
    hand->item = item;
    pthread_getcpuclockid(hand->thread, cpu_clock);
    pthread_cond_signal(&hand->woken);
    return true;
}

void crew_dismiss(Crew *crew) {
    for (Hand *hand; (hand = crew->all); free(hand)) {
        pthread_mutex_lock(crew->lock);
        crew->all = hand->next;
        hand->is_dismissed = true;
        pthread_cond_signal(&hand->woken);
        pthread_mutex_unlock(crew->lock);
        pthread_join(hand->thread, NULL);
    }
}
