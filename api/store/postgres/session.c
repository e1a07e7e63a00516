#include "api/store/postgres/session.h"

#include "engine/input/words.h"
#include "render/support/clock.h"
#include "render/support/job.h"
#include "render/support/library.h"

#include <endian.h>
#include <inttypes.h>
#include <poll.h>
#include <postgresql/libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define PQ_FUNCTIONS(X)                                                                            \
    X(conninfoParse) X(conninfoFree) X(connectStartParams) X(connectPoll) X(status) X(finish)      \
    X(socket) X(errorMessage) X(setnonblocking) X(setNoticeProcessor) X(enterPipelineMode)         \
    X(exitPipelineMode) X(pipelineSync) X(sendQuery) X(sendPrepare) X(sendQueryPrepared) X(flush)  \
    X(consumeInput) X(isBusy) X(getResult) X(resultStatus) X(resultErrorField) X(clear) X(ntuples) \
    X(nfields) X(ftype) X(getisnull) X(getvalue) X(getlength)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(PQ##name) *name; /* NOLINT(bugprone-macro-parentheses): a name */
    PQ_FUNCTIONS(DECLARE)
} pq;

/* What is wrong with a URL is not told in libpq's words, which quote it. */
bool session_check_url(const char *url, Error *error) {
#define NAME(name) {"PQ" #name, (void **)&pq.name},
    const Symbol symbols[] = {PQ_FUNCTIONS(NAME){0}};
    if (!library_load("libpq.so.5", symbols, error))
        return false;
    const bool is_url = bytes_start_with(text_bytes(url), "postgresql://") ||
                        bytes_start_with(text_bytes(url), "postgres://");
    const char *rest = is_url ? strstr(url, "://") + 3 : "", *at = strrchr(rest, '@');
    const size_t before = strcspn(rest, "@/"), query = strcspn(rest, "?");
    const bool is_clear =
        !at || rest + before == at ||
        (strcspn(rest, "@") > query && strchr(rest + query, '=') < at && strchr(rest + query, '='));
    PQconninfoOption *options = is_url && is_clear ? pq.conninfoParse(url, NULL) : NULL;
    pq.conninfoFree(options);
    return options || FAIL(error, ERROR_INVALID,
                           "expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any of "
                           "@ / ? %% in the password percent-encoded");
}

void session_close(Session *s) {
    if (s->link)
        pq.finish(s->link);
    json_decref(s->names);
    *s = (Session){s->url, s->patience_ms, s->is_away};
}

static bool break_off(Session *s, const char *why, Error *error) {
    why = why ? why : pq.errorMessage(s->link);
    if (job_is_stopped())
        job_explain(job_binding.job, error);
    else
        error_set(error, ERROR_NO_STORE, "the store's database does not answer: %.*s",
                  (int)strcspn(why, "\n"), why);
    session_close(s);
    return false;
}

static bool await(Session *s, short events, double since, Error *error) {
    enum { BETWEEN_CHECKS_MS = 50 };
    job_begin_waiting();
    bool is_ready = false;
    while (!is_ready && !job_is_stopped() && !(s->is_away && *s->is_away) &&
           clock_ms() < since + s->patience_ms)
        is_ready = poll(&(struct pollfd){pq.socket(s->link), events}, 1, BETWEEN_CHECKS_MS) > 0;
    job_end_waiting();
    return is_ready || break_off(s, "it is too slow", error);
}

static void ignore_notice(void *context, const char *text) {
    (void)context, (void)text;
}

/* The URL comes after the defaults, and so wins; but not over the encoding. */
bool session_open(Session *s, Error *error) {
    static const char *const keys[] = {"application_name", "keepalives_idle", "tcp_user_timeout",
                                       "dbname",           "client_encoding", NULL};
    const char *const values[] = {"refshotd", "30", "30000", s->url, "UTF8", NULL};
    const double start = clock_ms();
    session_close(s);
    if (!(s->link = pq.connectStartParams(keys, values, true)))
        return error_no_memory(error);
    s->names = json_object();
    pq.setNoticeProcessor(s->link, ignore_notice, NULL);
    for (PostgresPollingStatusType step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
         step = pq.connectPoll(s->link)) {
        if (step == PGRES_POLLING_FAILED || pq.status(s->link) == CONNECTION_BAD)
            return break_off(s, NULL, error);
        if (!await(s, step == PGRES_POLLING_READING ? POLLIN : POLLOUT, start, error))
            return false;
    }
    return (pq.setnonblocking(s->link, true) == 0 && pq.enterPipelineMode(s->link)) ||
           break_off(s, NULL, error);
}

bool session_seems_alive(Session *s) {
    return s->link && poll(&(struct pollfd){pq.socket(s->link), POLLRDHUP}, 1, 0) == 0;
}

/* The result may be NULL, which ends one statement's. */
static bool next_result(Session *s, PGresult **result, Error *error) {
    const double start = clock_ms();
    for (int unsent; (unsent = pq.flush(s->link)) || pq.isBusy(s->link);) {
        if (unsent >= 0 && !await(s, unsent ? POLLIN | POLLOUT : POLLIN, start, error))
            return false;
        if (unsent < 0 || !pq.consumeInput(s->link))
            return break_off(s, NULL, error);
    }
    *result = pq.getResult(s->link);
    return true;
}

/* Every error of the server's becomes one of ours here, by its SQLSTATE. */
static bool refuse(const PGresult *result, Error *error) {
    const char *state = pq.resultErrorField(result, PG_DIAG_SQLSTATE),
               *text = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    char class[3];
    snprintf(class, sizeof class, "%.2s", state = state ? state : "08");
    if (strcmp(state, "54000") == 0)
        return FAIL(error, ERROR_TOO_LARGE,
                    "PostgreSQL takes 2,600 bytes for a project, a branch and a name together");
    const ErrorCode code = has_word("40001 40P01 55P03", state) ? ERROR_COLLIDED
                           : has_word("53100", state)           ? ERROR_DISK_FULL
                           : has_word("08 25 53 57 58", class)  ? ERROR_NO_STORE
                                                                : ERROR_UNAVAILABLE;
    return FAIL(error, code, "the store's database: %s", text ? text : "the connection broke");
}

static Value cell_of(const PGresult *result, int row, int column) {
    enum { BYTEA = 17, INT8 = 20, INT4 = 23 };
    const char *data = pq.getvalue(result, row, column);
    const Oid type = pq.ftype(result, column);
    uint64_t bits = 0;
    if (pq.getisnull(result, row, column))
        return (Value){VALUE_NULL};
    if (type == BYTEA)
        return (Value){VALUE_BYTES,
                       .bytes = {(const uint8_t *)data, (size_t)pq.getlength(result, row, column)}};
    if (type != INT8 && type != INT4)
        return (Value){VALUE_TEXT, .text = data};
    memcpy(&bits, data, type == INT8 ? 8 : 4);
    return (Value){VALUE_WHOLE, .whole = (int64_t)be64toh(bits) >> (type == INT8 ? 0 : 32)};
}

static bool hand_over(const PGresult *result, RowSink sink) {
    Value row[MOST_COLUMNS];
    for (int i = 0; sink.take && i < pq.ntuples(result); i++) {
        for (int column = 0; column < pq.nfields(result) && column < MOST_COLUMNS; column++)
            row[column] = cell_of(result, i, column);
        if (!sink.take(sink.context, row))
            return false;
    }
    return true;
}

/* Reads up to the end of all that has been sent. The sink has the rows of the last statement. An
 * error closes the connection, since it leaves in doubt which statements are prepared. */
static bool read_replies(Session *s, RowSink sink, Error *error) {
    PGresult *last = NULL;
    bool ok = true;
    for (PGresult *result;
         s->link && s->unread && (next_result(s, &result, error) || (ok = false));) {
        const ExecStatusType status = result ? pq.resultStatus(result) : PGRES_EMPTY_QUERY;
        s->unread -= status == PGRES_PIPELINE_SYNC;
        if (status == PGRES_FATAL_ERROR && ok)
            ok = refuse(result, error);
        const bool is_answer = status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK;
        pq.clear(is_answer ? last : result);
        last = is_answer ? result : last;
        if (pq.status(s->link) == CONNECTION_BAD)
            ok = break_off(s, NULL, error);
    }
    ok = ok && (hand_over(last, sink) || error_no_memory(error));
    pq.clear(last);
    if (!ok)
        session_close(s);
    return ok;
}

/* Text that is not UTF-8 is an error to PostgreSQL. It can match nothing there, and nor can NULL.
 */
static const char *text_of(Value value, Arena *arena) {
    char digits[24];
    if (value.kind == VALUE_WHOLE && snprintf(digits, sizeof digits, "%" PRId64, value.whole) > 0)
        return arena_string(arena, digits);
    if (value.kind == VALUE_BYTES)
        return (const char *)value.bytes.data;
    if (value.kind == VALUE_JSON) {
        char *dumped = json_dumps(value.json, JSON_COMPACT);
        const char *kept = dumped ? arena_string(arena, dumped) : NULL;
        free(dumped);
        return kept;
    }
    json_t *valid = value.kind == VALUE_TEXT ? json_string(value.text) : NULL;
    const char *text = valid ? value.text : NULL;
    json_decref(valid);
    return text;
}

/* Planning a statement takes longer than running it. Returns its name, or NULL. */
static const char *prepare(Session *s, const char *text) {
    enum { MOST_PREPARED = 200 };
    const size_t count = json_object_size(s->names);
    const char *name = json_text(s->names, text);
    if (name)
        return name;
    if (count < MOST_PREPARED)
        json_object_set_new(s->names, text, json_sprintf("s%zu", count));
    name = json_text(s->names, text) ? json_text(s->names, text) : "";
    return pq.sendPrepare(s->link, name, text, 0, NULL) ? name : NULL;
}

bool session_send_ahead(Session *s, Statement statement, Error *error) {
    if (!s->link)
        return break_off(s, "the connection broke", error);
    Arena arena = {0};
    const char **texts = arena_alloc(&arena, statement.count, sizeof *texts),
               *name = prepare(s, statement.text);
    int *sizes = arena_alloc(&arena, statement.count, sizeof *sizes),
        *are_binary = arena_alloc(&arena, statement.count, sizeof *are_binary);
    bool ok = texts && sizes && are_binary && name;
    for (size_t i = 0; ok && i < statement.count; i++) {
        const Value value = statement.arguments[i];
        are_binary[i] = value.kind == VALUE_BYTES;
        sizes[i] = are_binary[i] ? (int)value.bytes.size : 0;
        ok = (texts[i] = text_of(value, &arena)) || value.kind == VALUE_NULL ||
             value.kind == VALUE_TEXT;
    }
    ok = ok &&
         pq.sendQueryPrepared(s->link, name, (int)statement.count, texts, sizes, are_binary, true);
    arena_free(&arena);
    return ok || break_off(s, NULL, error);
}

static bool send_now(Session *s, Statement statement, Error *error) {
    if (!session_send_ahead(s, statement, error))
        return false;
    s->unread++;
    return pq.pipelineSync(s->link) || break_off(s, NULL, error);
}

bool session_run(Session *s, Statement statement, RowSink sink, Error *error) {
    return send_now(s, statement, error) && read_replies(s, sink, error);
}

void session_send_and_go(Session *s, Statement statement) {
    if (send_now(s, statement, &(Error){0}) && pq.flush(s->link) != 0)
        session_close(s);
}

bool session_execute(Session *s, const char *statements, Error *error) {
    if (!pq.exitPipelineMode(s->link) || !pq.sendQuery(s->link, statements))
        return break_off(s, NULL, error);
    bool ok = true;
    for (PGresult *result; (next_result(s, &result, error) || (ok = false)) && result;
         pq.clear(result))
        ok = ok && (pq.resultStatus(result) != PGRES_FATAL_ERROR || refuse(result, error));
    return ok && (pq.enterPipelineMode(s->link) || break_off(s, NULL, error));
}
