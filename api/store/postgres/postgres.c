#include "api/store/postgres/postgres.h"

#include "api/store/lender.h"
#include "api/store/postgres/session.h"
#include "api/store/query.h"
#include "render/support/clock.h"
#include "render/support/embed.h"

#include <stdio.h>
#include <stdlib.h>

EMBED(postgres_schema, "api/store/postgres/schema.sql")

/* A write holds an advisory lock on the whole store, or shares that and holds one on its subject.
 */
#define WHOLE_STORE "1919247987, 0"
#define SUBJECT "1919247988, hashtext($1)"

enum { PATIENCE_MS = 70000, LONG_PATIENCE_MS = 86400000 };
enum { PROBE_PATIENCE_MS = 5000, BETWEEN_PROBES_MS = 250 };

struct Connection {
    Session session;
    struct Postgres *owner;
    bool writes;
};

typedef struct Postgres {
    Store store;
    Lender lender;
    Connection connections[MOST_LENT];
    /* A thread asks the database for its version, over and over. */
    Session probe;
    pthread_t prober;
    pthread_mutex_t lock;
    pthread_cond_t closed;
    bool has_prober;
    atomic_bool is_closing;
} Postgres;

static bool run(Connection *c, Statement statement, RowSink sink, Error *error) {
    return session_run(&c->session, statement, sink, error);
}

/* A daemon that hangs in a transaction must not keep its locks. */
static bool revive(Session *s, Error *error) {
    return session_seems_alive(s) ||
           (session_open(s, error) &&
            session_execute(s,
                            "SET statement_timeout = '60s'; SET lock_timeout = '20s';"
                            "SET idle_in_transaction_session_timeout = '60s'; SET jit = off",
                            error));
}

static bool send_opening(Session *s, bool writes, const char *subject, Error *error) {
    if (!writes)
        return session_send_ahead(s, (Statement){"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"},
                                  error);
    return session_send_ahead(s, (Statement){"BEGIN ISOLATION LEVEL READ COMMITTED"}, error) &&
           session_send_ahead(s,
                              subject
                                  ? SQL("SELECT pg_advisory_xact_lock_shared(" WHOLE_STORE "),"
                                        " pg_advisory_xact_lock(" SUBJECT ")",
                                        sql_text(subject))
                                  : (Statement){"SELECT pg_advisory_xact_lock(" WHOLE_STORE ")"},
                              error);
}

static Connection *begin(Store *store, StoreAccess access, const char *subject, Error *error) {
    Postgres *p = (Postgres *)store;
    if (access == STORE_GLANCE && !FAIL(error, ERROR_BUSY, "it would have to wait"))
        return NULL;
    const int number = store_is_ready(store, error) ? lender_take(&p->lender, error) : -1;
    if (number < 0)
        return NULL;
    Connection *c = &p->connections[number];
    Session *s = &c->session;
    const bool is_patient = store->is_patient || access == STORE_FREE || access == STORE_DRY_RUN;
    c->writes = access != STORE_READ;
    s->patience_ms = is_patient ? LONG_PATIENCE_MS : PATIENCE_MS;
    if (revive(s, error) && send_opening(s, c->writes, subject, error) &&
        (!is_patient ||
         session_send_ahead(s, (Statement){"SET LOCAL statement_timeout = 0"}, error)) &&
        (!store->is_patient ||
         session_send_ahead(s, (Statement){"SET LOCAL idle_in_transaction_session_timeout = 0"},
                            error)))
        return c;
    session_close(s);
    lender_give(&p->lender, number);
    return NULL;
}

static bool end(Connection *c, bool commits, Error *error) {
    const bool ok = !(commits && c->writes) || run(c, (Statement){"COMMIT"}, (RowSink){0}, error);
    if (!(commits && c->writes) && c->session.link)
        session_send_and_go(&c->session, (Statement){"ROLLBACK"});
    lender_give(&c->owner->lender, (int)(c - c->owner->connections));
    return ok;
}

static void close_store(Store *store) {
    Postgres *p = (Postgres *)store;
    pthread_mutex_lock(&p->lock);
    p->is_closing = true;
    pthread_cond_signal(&p->closed);
    pthread_mutex_unlock(&p->lock);
    if (p->has_prober)
        pthread_join(p->prober, NULL);
    for (size_t i = 0; i < MOST_LENT; i++)
        session_close(&p->connections[i].session);
    session_close(&p->probe);
    free(p);
}

static const char *steps_after(int64_t version) {
    return schema_steps_after(postgres_schema(), "UPDATE about SET version = ", version);
}

static bool read_version(Session *s, int64_t *version, Error *error) {
    return session_run(s, (Statement){"SELECT version FROM about"}, (RowSink){take_whole, version},
                       error) &&
           (steps_after(*version) ||
            FAIL(error, ERROR_INVALID, "the store is version %lld, from a newer refshot",
                 (long long)*version));
}

static bool migrate(Session *s, Error *error) {
    int64_t has_tables = 0, version = 0;
    return session_open(s, error) && send_opening(s, true, NULL, error) &&
           session_run(s,
                       (Statement){"SELECT count(*) FROM pg_tables WHERE tablename = 'about' AND"
                                   " schemaname = current_schema()"},
                       (RowSink){take_whole, &has_tables}, error) &&
           (!has_tables || read_version(s, &version, error)) &&
           session_execute(s, steps_after(version), error) && session_execute(s, "COMMIT", error);
}

/* A store that a newer daemon has migrated counts as away. */
static void *probe(void *context) {
    Postgres *p = context;
    pthread_mutex_lock(&p->lock);
    while (!p->is_closing) {
        clock_wait(&p->closed, &p->lock, BETWEEN_PROBES_MS);
        pthread_mutex_unlock(&p->lock);
        Error error;
        const bool is_away =
            !revive(&p->probe, &error) || !read_version(&p->probe, &(int64_t){0}, &error);
        if (!p->is_closing && atomic_exchange(&p->store.is_away, is_away) != is_away)
            fprintf(stderr, "refshotd: %s\n",
                    is_away ? error.text : "the store's database is back");
        pthread_mutex_lock(&p->lock);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

Store *postgres_open(const char *url, int connections, Error *error) {
    Postgres *p = NULL;
    if (!session_check_url(url, error) || (!(p = malloc(sizeof *p)) && !error_no_memory(error)))
        return NULL;
    *p = (Postgres){{begin, run, end, close_store, NULL,
                     "SELECT attname::text FROM pg_attribute WHERE attrelid = $1::text::regclass"
                     " AND attnum > 0 AND NOT attisdropped ORDER BY attname",
                     "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, 'id'))",
                     "SELECT setval(pg_get_serial_sequence($1, 'id'), $2)"},
                    .probe = {url, PATIENCE_MS, &p->is_closing},
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    PTHREAD_COND_INITIALIZER};
    lender_init(&p->lender, connections);
    for (size_t i = 0; i < MOST_LENT; i++)
        p->connections[i] = (Connection){{url, .is_away = &p->store.is_away}, p};
    const bool ok = migrate(&p->probe, error);
    p->probe.patience_ms = PROBE_PATIENCE_MS;
    if (ok && ((p->has_prober = pthread_create(&p->prober, NULL, probe, p) == 0) ||
               error_no_memory(error)))
        return &p->store;
    close_store(&p->store);
    return NULL;
}
