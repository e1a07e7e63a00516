/* /v1/grid: how each of a project's shots fared in each of its latest runs. */
#include "api/review/review.h"

#define CHOSEN_RUNS                                                                                \
    "WITH chosen AS (SELECT * FROM runs WHERE project = ?1 AND branch = ifnull(?2, branch)"        \
    " AND id < ?3 ORDER BY id DESC LIMIT ?4) "

/* A result without a picture says nothing of when the picture changed, so it is passed over. The
 * first of a branch's has only its reference to go by. */
#define CELLS                                                                                      \
    ", cells AS (SELECT name, run, status, review, fingerprint != '' AND ifnull("                  \
    "  fingerprint != lag(fingerprint) OVER (PARTITION BY name, branch, fingerprint != ''"         \
    "                                        ORDER BY run),"                                       \
    "  status != 'passed') AS is_change FROM chosen JOIN results ON run = id) "

bool get_grid(Call *call) {
    const Field *fields = &call->fields;
    field_is_object(fields, "project", "branch before limit");
    const char *project = get_label(fields, "project", NULL),
               *branch = get_label(fields, "branch", NULL);
    json_int_t before = get_whole(fields, "before", 1, 1LL << 53, INT64_MAX),
               limit = get_whole(fields, "limit", 1, 100, 20);
    if (!field_ok(fields))
        return false;
    Transaction t = transaction_begin(call->api->database, false, call->error);
    json_t *runs = sql(&t, CHOSEN_RUNS "SELECT * FROM chosen ORDER BY id DESC", "ssii", project,
                       branch, before, limit);
    json_t *shots =
        sql(&t,
            CHOSEN_RUNS CELLS
            "SELECT name, json_group_object(CAST(run AS TEXT), status) AS statuses_json,"
            " json_group_object(CAST(run AS TEXT), review) FILTER (WHERE review IS NOT NULL)"
            "  AS reviews_json,"
            " json_group_array(run) FILTER (WHERE is_change) AS changes_json"
            " FROM cells GROUP BY name ORDER BY name",
            "ssii", project, branch, before, limit);
    return reply_after(call, &t, json_pack("{sOsO}", "runs", runs, "shots", shots));
}
