#include "api/store/references.h"

#include "api/store/query.h"

const char *const revision_action_names[] = {"approve", "remove", "undo", "promote", "settings"};

static const Column revision_columns[] = {
    {"id", offsetof(Revision, id), COLUMN_KEY},
    {"project", offsetof(Revision, place.project), COLUMN_TEXT},
    {"branch", offsetof(Revision, place.branch), COLUMN_TEXT},
    {"name", offsetof(Revision, place.name), COLUMN_TEXT},
    {"action", offsetof(Revision, action), WORDS(revision_action_names)},
    {"run", offsetof(Revision, run), COLUMN_ID},
    {"commit", offsetof(Revision, commit), COLUMN_TEXT},
    {"made", offsetof(Revision, made), COLUMN_TEXT},
    {"color", offsetof(Revision, picture.color), COLUMN_IMAGE},
    {"buffers", offsetof(Revision, picture.buffers), COLUMN_IMAGE},
    {"fingerprint", offsetof(Revision, picture.fingerprint), COLUMN_TEXT},
    {"compare", offsetof(Revision, compare), COLUMN_JSON},
    {"origin", offsetof(Revision, origin), COLUMN_WHOLE},
    {"fork", offsetof(Revision, fork), COLUMN_WHOLE},
    {"size", offsetof(Revision, picture.size), COLUMN_TEXT},
    {"map", offsetof(Revision, picture.map), COLUMN_TEXT},
    {"who", offsetof(Revision, who), COLUMN_TEXT},
    {"since", offsetof(Revision, since), COLUMN_TEXT},
    {"is_after", offsetof(Revision, is_after), COLUMN_FLAG},
    {"source", offsetof(Revision, source), COLUMN_TEXT},
    {"is_landed", offsetof(Revision, is_landed), COLUMN_FLAG},
    {"follows_git", offsetof(Revision, follows_git), COLUMN_FLAG},
    {"is_withdrawn", offsetof(Revision, is_withdrawn), COLUMN_FLAG},
    {"parent", offsetof(Revision, parent), COLUMN_ID},
    {"change", offsetof(Revision, change), COLUMN_TEXT},
};
const Record revision_record = RECORD("revisions", Revision, revision_columns, NULL);

static const Column branch_columns[] = {
    {"project", offsetof(Place, project), COLUMN_TEXT},
    {"branch", offsetof(Place, branch), COLUMN_TEXT},
};
static const Record branch_record = RECORD(NULL, Place, branch_columns, NULL);

int64_t store_add_revision(Transaction *t, Revision revision) {
    const bool is_origin = revision.origin == ORIGIN_ITSELF;
    revision.made = query_now(t);
    revision.origin = is_origin ? 0 : revision.origin;
    const int64_t id = query_insert(t, &revision_record, &revision);
    if (is_origin)
        query_run(t, SQL("UPDATE revisions SET origin = id WHERE id = $1", sql_whole(id)));
    return is_origin ? id : revision.origin;
}

void store_withdraw_revision(Transaction *t, int64_t id) {
    query_run(t, SQL("UPDATE revisions SET is_withdrawn = 1 WHERE id = $1", sql_whole(id)));
}

void store_set_since(Transaction *t, int64_t id, const char *commit) {
    query_run(t, SQL("UPDATE revisions SET since = $2, is_after = NULL WHERE id = $1",
                     sql_whole(id), sql_text(commit)));
}

static Revisions list_revisions(Transaction *t, Statement from) {
    Revisions list;
    list.items = query_list(t, &revision_record, from, &list.count);
    return list;
}

const Revision *store_find_head(Transaction *t, Place place) {
    const Revision *latest = store_find_revision_before(t, place, INT64_MAX);
    return latest && latest->origin ? latest : NULL;
}

Revisions store_list_latest_revisions(Transaction *t, const char *project, const char *branch) {
    return list_revisions(t, SQL("FROM revisions WHERE id IN (SELECT max(id) FROM revisions"
                                 " WHERE project = $1 AND branch = $2 GROUP BY name) ORDER BY name",
                                 sql_text(project), sql_text(branch)));
}

Revisions store_list_heads(Transaction *t, const char *project, const char *branch) {
    const Revisions latest = store_list_latest_revisions(t, project, branch);
    Revision *heads = (Revision *)latest.items;
    size_t count = 0;
    for (size_t i = 0; i < latest.count; i++)
        if (heads[i].origin)
            heads[count++] = heads[i];
    return (Revisions){heads, count};
}

const Revision *store_find_revision_before(Transaction *t, Place place, int64_t id) {
    return query_find(t, &revision_record,
                      SQL("FROM revisions " AT_PLACE "AND id < $4 ORDER BY id DESC LIMIT 1",
                          PLACE(place), sql_whole(id)));
}

Revisions store_list_revisions(Transaction *t, Place place) {
    return list_revisions(t, SQL("FROM revisions WHERE project = $1 AND name = $3"
                                 " AND branch = coalesce($2, branch) ORDER BY id DESC",
                                 PLACE(place)));
}

/* The table's projects and branches, by leaping from each to the next in an index. */
#define BRANCHES_OF(table)                                                                         \
    table "_firsts (id) AS (SELECT (SELECT id FROM " table                                         \
          " ORDER BY project, branch LIMIT 1) UNION ALL"                                           \
          " SELECT coalesce((SELECT id FROM " table                                                \
          " WHERE project = one.project AND branch > one.branch"                                   \
          " ORDER BY branch LIMIT 1), (SELECT id FROM " table                                      \
          " WHERE project > one.project ORDER BY project,"                                         \
          " branch LIMIT 1)) FROM " table "_firsts JOIN " table " AS one USING (id))"

Branches store_list_branches(Transaction *t) {
    Branches list;
    list.items = query_list(
        t, &branch_record,
        (Statement){"FROM (WITH RECURSIVE " BRANCHES_OF("runs") ", " BRANCHES_OF(
            "revisions") " SELECT project, branch FROM runs_firsts JOIN runs USING (id) UNION "
                         "SELECT project, branch"
                         " FROM revisions_firsts JOIN revisions AS revised USING (id) WHERE EXISTS"
                         " (SELECT 1 FROM heads WHERE project = revised.project AND branch = "
                         "revised.branch))"
                         " AS branches ORDER BY project, branch"},
        &list.count);
    return list;
}
