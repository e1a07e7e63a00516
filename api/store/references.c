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
};
const Record revision_record = RECORD("revisions", Revision, revision_columns, NULL);

static const Column branch_columns[] = {
    {"project", offsetof(Place, project), COLUMN_TEXT},
    {"branch", offsetof(Place, branch), COLUMN_TEXT},
};
static const Record branch_record = RECORD(NULL, Place, branch_columns, NULL);

#define AT_PLACE "WHERE project = $1 AND branch = $2 AND name = $3 "
#define PLACE(place) sql_text((place).project), sql_text((place).branch), sql_text((place).name)

int64_t store_add_revision(Transaction *t, Revision revision) {
    const bool is_origin = revision.origin == ORIGIN_ITSELF;
    revision.made = query_now(t);
    revision.origin = is_origin ? 0 : revision.origin;
    const int64_t id = query_insert(t, &revision_record, &revision);
    if (is_origin)
        query_run(t, SQL("UPDATE revisions SET origin = id WHERE id = $1", sql_whole(id)));
    return is_origin ? id : revision.origin;
}

static Revisions list_revisions(Transaction *t, Statement from) {
    Revisions list;
    list.items = query_list(t, &revision_record, from, &list.count);
    return list;
}

const Revision *store_find_head(Transaction *t, Place place) {
    return query_find(t, &revision_record, SQL("FROM heads AS revisions " AT_PLACE, PLACE(place)));
}

Revisions store_list_heads(Transaction *t, const char *project, const char *branch) {
    return list_revisions(
        t, SQL("FROM heads AS revisions WHERE project = $1 AND branch = $2 ORDER BY name",
               sql_text(project), sql_text(branch)));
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

Branches store_list_branches(Transaction *t) {
    Branches list;
    list.items = query_list(
        t, &branch_record,
        (Statement){"FROM runs UNION SELECT project, branch FROM heads ORDER BY project, branch"},
        &list.count);
    return list;
}
