#include "server/scheduler.h"

#include "render/support/budget.h"
#include "render/support/clock.h"
#include "render/support/integer.h"
#include "server/crew.h"

#include <poll.h>
#include <stdlib.h>

/* Level 0 lasts for so much time on a core, and each of the next for eight times as long. */
enum { SHORT_MS = 50, LEVELS = 5 };
enum { TICK_MS = 10, IDLE_TICK_MS = 250, TICKS_BETWEEN_LOOKS = 8 };

typedef TAILQ_HEAD(Errands, Errand) Errands;

typedef struct Client {
    struct Client *next;
    uint64_t key, last_served;
    int in_hand, started[LEVELS];
    int chosen; /* of its long ones, while the cores are dealt out */
    Errands waiting[LEVELS];
} Client;

struct Scheduler {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    const ApiSettings *settings;
    Load *load;
    Crew crew;
    Client *clients;
    Errands running, line; /* the second wait for memory, in order */
    Errands ended;         /* to be finished once the lock is let go */
    int in_hand, started[LEVELS];
    uint64_t servings, ticks;
    const Errand *favoured; /* it runs whatever else does, so that none starves; may be NULL */
    double ticked, closing; /* by clock_ms; the second is 0 while it is open */
    bool is_dozing;
};

/* All but the public functions need the lock. */

static void move(Errand *e, Errands *to, bool goes_first) {
    if (e->list)
        TAILQ_REMOVE(e->list, e, link);
    if ((e->list = to) && goes_first)
        TAILQ_INSERT_HEAD(to, e, link);
    else if (to)
        TAILQ_INSERT_TAIL(to, e, link);
}

static Client *client_for(Scheduler *s, uint64_t key) {
    Client *client = s->clients;
    while (client && client->key != key)
        client = client->next;
    if (client || !(client = malloc(sizeof *client)))
        return client;
    *client = (Client){s->clients, key};
    for (int level = 0; level < LEVELS; level++)
        TAILQ_INIT(&client->waiting[level]);
    return s->clients = client;
}

static void forget_idle_clients(Scheduler *s) {
    for (Client **link = &s->clients, *client; (client = *link);) {
        if (client->in_hand) {
            link = &client->next;
        } else {
            *link = client->next;
            free(client);
        }
    }
}

/* For one that is not running. */
static void end(Scheduler *s, Errand *e, JobState why) {
    job_stop(&e->job, why);
    budget_leave(&e->job);
    e->client->in_hand--;
    s->in_hand--;
    move(e, &s->ended, false);
}

static void count_started(Scheduler *s, Errand *e, int change) {
    s->started[e->job.level] += change;
    e->client->started[e->job.level] += change;
}

/* Level 1 fills from level 0, so counting them together means that it never has to send any back.
 */
static bool has_place(const Scheduler *s, int level) {
    const int workers = s->settings->workers;
    return level > 1 ? s->started[level] < 4 * workers
                     : s->started[0] + s->started[1] < 3 * workers && s->started[0] < workers;
}

static Errand *next_waiting(const Scheduler *s, int level) {
    const Client *best = NULL;
    for (const Client *c = s->clients; c; c = c->next)
        if (!TAILQ_EMPTY(&c->waiting[level]) &&
            (!best || c->started[level] < best->started[level] ||
             (c->started[level] == best->started[level] && c->last_served < best->last_served)))
            best = c;
    return best ? TAILQ_FIRST(&best->waiting[level]) : NULL;
}

static double cpu_ms(const Errand *e) {
    struct timespec time = {0};
    clock_gettime(e->cpu_clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void start(Scheduler *s, Errand *e) {
    if (!crew_assign(&s->crew, e, &e->cpu_clock)) {
        end(s, e, JOB_NO_MEMORY);
        return;
    }
    if (!e->job.reserved)
        budget_enter(&e->job);
    move(e, &s->running, false);
    count_started(s, e, 1);
    e->client->last_served = ++s->servings;
    e->last_ran = clock_ms();
    e->started = e->started ? e->started : e->last_ran;
    e->cpu_at_start = -1;
    e->ran_ms = 0;
}

static bool goes_before(const Errand *a, const Errand *b) {
    return a->client->chosen != b->client->chosen ? a->client->chosen < b->client->chosen
           : a->job.level != b->job.level         ? a->job.level < b->job.level
                                                  : a->arrived < b->arrived;
}

/* Short ones always run. Long ones have the cores that those leave. */
static void deal_cores(Scheduler *s) {
    int cores = s->settings->cores;
    Errand *e;
    TAILQ_FOREACH(e, &s->running, link) {
        cores -= e->job.level == 0 && !e->job.waits ? 2 : 0;
        e->client->chosen = 0;
        e->is_chosen = e->job.level == 0 || e->job.waits || e->job.is_awaited || e == s->favoured ||
                       e->job.state != JOB_RUNNING;
    }
    for (cores = min_int(cores, s->settings->workers); cores > 0; cores--) {
        Errand *best = NULL;
        TAILQ_FOREACH(e, &s->running, link)
        best = !e->is_chosen && (!best || goes_before(e, best)) ? e : best;
        if (!best)
            break;
        best->is_chosen = true;
        best->client->chosen++;
    }
    TAILQ_FOREACH(e, &s->running, link)
    if (atomic_exchange(&e->job.yields, !e->is_chosen) && e->is_chosen)
        pthread_cond_signal(&e->resumed);
}

/* After any change. It lets go of the lock meanwhile. */
static void carry_on(Scheduler *s) {
    Errand *e;
    while ((e = TAILQ_FIRST(&s->line)) && budget_enter(&e->job))
        move(e, &e->client->waiting[e->job.level], true);
    budget_set_has_line(!TAILQ_EMPTY(&s->line));
    int running = 0;
    for (int level = LEVELS; level-- > 0; running += s->started[level])
        while (has_place(s, level) && (e = next_waiting(s, level)))
            start(s, e);
    deal_cores(s);
    forget_idle_clients(s);
    s->load->running = running;
    s->load->waiting = s->in_hand - running;
    while ((e = TAILQ_FIRST(&s->ended))) {
        move(e, NULL, false);
        pthread_mutex_unlock(&s->lock);
        s->load->refusals[e->job.state]++;
        e->finish(e);
        pthread_mutex_lock(&s->lock);
    }
}

static void pause_errand(Job *job) {
    Errand *e = (Errand *)job;
    Scheduler *s = e->scheduler;
    pthread_mutex_lock(&s->lock);
    s->load->waits[WAIT_FOR_CORE] += !e->has_yielded;
    e->has_yielded = true;
    while (job->yields)
        pthread_cond_wait(&e->resumed, &s->lock);
    pthread_mutex_unlock(&s->lock);
}

/* It knows only that it needs more than it had, so it asks for twice that. */
static void send_to_line(Scheduler *s, Errand *e) {
    const size_t most = budget_most(),
                 known = e->job.needs > e->job.reserved ? e->job.needs : e->job.reserved;
    const bool had_its_turn = e->job.reserved > 0;
    e->job.reserved = known > most / 2 ? most : known > most / 16 ? 2 * known : most / 8;
    s->load->waits[WAIT_FOR_MEMORY]++;
    move(e, &s->line, had_its_turn);
}

static void work(void *item) {
    Errand *e = item;
    Scheduler *s = e->scheduler;
    pthread_mutex_unlock(&s->lock);
    job_bind((JobBinding){&e->job, JOB_OWNER});
    e->run(e);
    budget_flush();
    job_bind((JobBinding){0});
    pthread_mutex_lock(&s->lock);
    count_started(s, e, -1);
    const JobState state = e->job.state;
    if (state != JOB_SHORT_OF_MEMORY && state != JOB_SENT_BACK) {
        end(s, e, JOB_SETTLED);
    } else {
        budget_leave(&e->job);
        e->job.state = JOB_RUNNING;
        e->job.yields = false;
        if (state == JOB_SHORT_OF_MEMORY || e->job.reserved)
            send_to_line(s, e);
        else
            move(e, &e->client->waiting[e->job.level], false);
    }
    carry_on(s);
}

Scheduler *scheduler_create(const ApiSettings *settings, Load *load) {
    Scheduler *s = malloc(sizeof *s);
    if (s)
        *s = (Scheduler){PTHREAD_MUTEX_INITIALIZER,
                         PTHREAD_COND_INITIALIZER,
                         settings,
                         load,
                         {&s->lock, work},
                         NULL,
                         TAILQ_HEAD_INITIALIZER(s->running),
                         TAILQ_HEAD_INITIALIZER(s->line),
                         TAILQ_HEAD_INITIALIZER(s->ended)};
    return s;
}

/* In a full queue, the client with the most gives up its latest for one that has fewer. */
static bool make_place_for(Scheduler *s, const Client *newcomer) {
    if (s->in_hand <= s->settings->workers + s->settings->queue)
        return true;
    Errand *latest = NULL;
    for (Client *c = s->clients; c; c = c->next)
        for (int level = 0; level < LEVELS; level++)
            if (!TAILQ_EMPTY(&c->waiting[level]) &&
                c->in_hand > (latest ? latest->client : newcomer)->in_hand)
                latest = TAILQ_LAST(&c->waiting[level], Errands);
    if (latest)
        end(s, latest, JOB_QUEUE_FULL);
    return latest != NULL;
}

void scheduler_submit(Scheduler *s, Errand *e) {
    e->scheduler = s;
    e->arrived = clock_ms();
    e->job.pause = pause_errand;
    e->resumed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&s->lock);
    if (!(e->client = client_for(s, e->client_key))) {
        job_stop(&e->job, JOB_NO_MEMORY);
        move(e, &s->ended, false);
    } else {
        e->client->in_hand++;
        s->in_hand++;
        s->load->waits[WAIT_IN_QUEUE] += !has_place(s, 0);
        if (s->closing || !make_place_for(s, e->client))
            end(s, e, s->closing ? JOB_SHUT_DOWN : JOB_QUEUE_FULL);
        else
            move(e, &e->client->waiting[0], false);
    }
    if (s->is_dozing)
        pthread_cond_signal(&s->has_work);
    carry_on(s);
    pthread_mutex_unlock(&s->lock);
}

/* A hang-up does not count at once: a client such as nc closes its side, and waits for the reply.
 */
static JobState reason_to_stop(const Scheduler *s, const Errand *e, double now) {
    enum { FOR_HALF_CLOSED_MS = 800 };
    const double limit = 1000.0 * s->settings->time_limit;
    if (s->closing && now > s->closing)
        return JOB_SHUT_DOWN;
    if (now > e->arrived + limit)
        return e->ran_ms > limit / 2 ? JOB_PAST_TIME_LIMIT : JOB_WAITED_TOO_LONG;
    return s->ticks % TICKS_BETWEEN_LOOKS == 0 && now > e->arrived + FOR_HALF_CLOSED_MS &&
                   poll(&(struct pollfd){e->socket, POLLRDHUP}, 1, 0) > 0
               ? JOB_CANCELLED
               : JOB_RUNNING;
}

static void watch_waiting(Scheduler *s, Errands *waiting, double now) {
    for (Errand *e = TAILQ_FIRST(waiting), *next; e; e = next) {
        const JobState why = reason_to_stop(s, e, now);
        next = TAILQ_NEXT(e, link);
        if (why != JOB_RUNNING)
            end(s, e, why);
    }
}

/* Time that goes to a GPU, an importer or a wait counts for a fifth. */
static void watch_running(Scheduler *s, Errand *e, double now) {
    if (!e->job.yields) {
        e->ran_ms += now - (e->last_ran > s->ticked ? e->last_ran : s->ticked);
        e->last_ran = now;
    }
    e->cpu_at_start = e->cpu_at_start < 0 ? cpu_ms(e) : e->cpu_at_start;
    job_stop(&e->job, reason_to_stop(s, e, now));
    const int level = e->job.level;
    const double allowed = SHORT_MS << 3 * level;
    if (level == LEVELS - 1 || (cpu_ms(e) - e->cpu_at_start < allowed && e->ran_ms / 5 < allowed))
        return;
    if (level > 0 && !has_place(s, level + 1)) {
        s->load->waits[WAIT_FOR_PLACE] += e->job.state == JOB_RUNNING;
        job_stop(&e->job, JOB_SENT_BACK);
    }
    count_started(s, e, -1);
    e->job.level++;
    count_started(s, e, 1);
}

bool scheduler_tick(Scheduler *s) {
    enum { TICKS_BETWEEN_FAVOURS = 4 };
    pthread_mutex_lock(&s->lock);
    s->is_dozing = !s->in_hand && !s->closing && s->ticks % TICKS_BETWEEN_LOOKS == 0;
    clock_wait(&s->has_work, &s->lock, s->is_dozing ? IDLE_TICK_MS : TICK_MS);
    s->ticks += !s->is_dozing || s->in_hand;
    s->is_dozing = false;
    const double now = clock_ms();
    s->favoured = NULL;
    Errand *e;
    TAILQ_FOREACH(e, &s->running, link) {
        watch_running(s, e, now);
        if (s->ticks % TICKS_BETWEEN_FAVOURS == 0 && e->job.yields &&
            (!s->favoured || e->last_ran < s->favoured->last_ran))
            s->favoured = e;
    }
    if (s->ticks % TICKS_BETWEEN_LOOKS == 0) {
        watch_waiting(s, &s->line, now);
        for (Client *c = s->clients; c; c = c->next)
            for (int level = 0; level < LEVELS; level++)
                watch_waiting(s, &c->waiting[level], now);
    }
    s->ticked = now;
    carry_on(s);
    const bool has_any = s->in_hand > 0;
    pthread_mutex_unlock(&s->lock);
    return has_any;
}

void scheduler_close(Scheduler *s, double grace_ms) {
    pthread_mutex_lock(&s->lock);
    s->closing = clock_ms() + grace_ms;
    pthread_cond_signal(&s->has_work);
    pthread_mutex_unlock(&s->lock);
}

void scheduler_destroy(Scheduler *s) {
    crew_dismiss(&s->crew);
    free(s);
}
