/* One connection to PostgreSQL. Every wait ends with the thread's job, or at a time limit. */
#pragma once

#include "api/store/database.h"

/* Zeroed but for the first group, it is closed. */
typedef struct {
    const char *url;
    double patience_ms;
    const atomic_bool *is_away; /* it gives up once this is set; may be NULL */

    struct pg_conn *link; /* NULL again once it is broken */
    json_t *names;        /* of the statements that are prepared, by their text */
    int unread;           /* how many batches of statements have yet to be answered */
} Session;

/* Before any other. */
bool session_check_url(const char *url, Error *error);

bool session_open(Session *s, Error *error);
void session_close(Session *s);
/* Whether it is open, and the server has not said goodbye. */
bool session_seems_alive(Session *s);

/* Has the statement go out with the next that is run, which then fails if this does. */
bool session_send_ahead(Session *s, Statement statement, Error *error);
bool session_run(Session *s, Statement statement, RowSink sink, Error *error);
/* Sends it now. Whether it worked is learnt with the next. */
void session_send_and_go(Session *s, Statement statement);
/* Any number of statements, with no arguments and no rows. */
bool session_execute(Session *s, const char *statements, Error *error);
