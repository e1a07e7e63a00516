#include "api/store/sqlite/sqlite.h"

#include "api/store/lender.h"
#include "api/store/sqlite/room.h"
#include "engine/input/disk.h"
#include "render/support/embed.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

EMBED(schema, "api/store/sqlite/schema.sql")

enum { READERS = 4 };

typedef struct Sqlite {
    Store store;
    char path[PATH_MAX];
    int folder;
    Lender writing, reading;
    Connection writer, readers[READERS];
    Connection glancer;
    atomic_bool is_glancing, is_connected;
    bool is_throwaway;
} Sqlite;

/* Before 3.51.3, a write beside another connection's checkpoint can damage the file. So whichever
 * daemon does either has the folder locked. */
static bool take_writer(Sqlite *s, Error *error) {
    if (lender_take(&s->writing, error) < 0)
        return false;
    while (flock(s->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (job_is_stopped()) {
            lender_give(&s->writing, 0);
            return job_explain(job_binding.job, error);
        }
        usleep(200);
    }
    return true;
}

static void give_writer(Sqlite *s) {
    flock(s->folder, LOCK_UN);
    lender_give(&s->writing, 0);
}

static bool open_connection(const Sqlite *s, Connection *c, Error *error) {
    return connection_open(c, s->path, error) &&
           (!s->is_throwaway || connection_execute(c, "PRAGMA synchronous = OFF", error));
}

static const char *steps_after(size_t version) {
    return schema_steps_after(schema(), "PRAGMA user_version = ", (int64_t)version);
}

static bool migrate(Connection *c, Error *error) {
    const size_t version = (size_t)connection_whole(c, "PRAGMA user_version");
    size_t latest = 0;
    while (steps_after(latest + 1))
        latest++;
    if (version > latest)
        return FAIL(error, ERROR_INVALID,
                    "the store is version %zu, from a newer refshot; this one reads up to %zu",
                    version, latest);
    return (version || connection_execute(c, "PRAGMA auto_vacuum = INCREMENTAL", error)) &&
           connection_execute(c, "PRAGMA journal_mode = WAL", error) &&
           (version == latest || (connection_execute(c, "BEGIN IMMEDIATE", error) &&
                                  connection_execute(c, steps_after(version), error) &&
                                  connection_execute(c, "COMMIT", error)));
}

static bool connect_to(Sqlite *s, Error *error) {
    flock(s->folder, LOCK_EX);
    bool ok = false;
    for (int tries = 0; !ok && tries < 2; tries++) {
        if (tries)
            room_release(s->folder);
        connection_close(&s->writer);
        ok = open_connection(s, &s->writer, error) && migrate(&s->writer, error);
    }
    flock(s->folder, LOCK_UN);
    s->is_connected = ok;
    return ok;
}

static bool connect_at_last(Sqlite *s, Error *error) {
    if (lender_take(&s->writing, error) < 0)
        return false;
    const bool ok = s->is_connected || connect_to(s, error);
    lender_give(&s->writing, 0);
    return ok;
}

static Connection *borrow(Sqlite *s, StoreAccess access, Error *error) {
    if (access == STORE_GLANCE)
        return !atomic_exchange(&s->is_glancing, true) || FAIL(error, ERROR_BUSY, "it is in use")
                   ? &s->glancer
                   : NULL;
    if (access != STORE_READ)
        return take_writer(s, error) ? &s->writer : NULL;
    const int number = lender_take(&s->reading, error);
    return number < 0 ? NULL : &s->readers[number];
}

static void give_back(Sqlite *s, const Connection *c) {
    if (c == &s->writer)
        give_writer(s);
    else if (c == &s->glancer)
        s->is_glancing = false;
    else
        lender_give(&s->reading, (int)(c - s->readers));
}

static bool adds(StoreAccess access) {
    return access == STORE_WRITE || access == STORE_PREPARE;
}

static bool run(Connection *c, Statement statement, RowSink sink, Error *error) {
    const bool ok = connection_run(c, statement, sink, error);
    c->lacks_room |= !ok && error->code == ERROR_DISK_FULL;
    return ok;
}

/* A write that failed for lack of room has left its pages in the log, which gives them up here; and
 * the next step of a prune needs the room that this one's log took. */
static bool end(Connection *c, bool commits, Error *error) {
    Sqlite *s = c->owner;
    const bool ok = !commits || ((!adds(c->access) || room_check(c, s->folder, error)) &&
                                 run(c, (Statement){"COMMIT"}, (RowSink){0}, error));
    if (!sqlite3_get_autocommit(c->db))
        connection_execute(c, "ROLLBACK", &(Error){0});
    c->lacks_room |= !ok && error->code == ERROR_DISK_FULL;
    if (c == &s->writer && c->lacks_room)
        s->store.is_full = true;
    if (c == &s->writer && (c->lacks_room || c->access == STORE_FREE))
        room_empty_log(c);
    give_back(s, c);
    return ok;
}

static Connection *begin(Store *store, StoreAccess access, const char *subject, Error *error) {
    (void)subject;
    Sqlite *s = (Sqlite *)store;
    Connection *c = s->is_connected || connect_at_last(s, error) ? borrow(s, access, error) : NULL;
    if (!c)
        return NULL;
    const bool writes = c == &s->writer,
               has_room = !adds(access) || room_hold_back(s->folder, error);
    if (writes && !adds(access))
        room_release(s->folder);
    if (!has_room)
        store->is_full = true;
    if (has_room && (c->db || open_connection(s, c, error))) {
        c->owner = s;
        c->access = access;
        c->lacks_room = false;
        if (access == STORE_GLANCE)
            sqlite3_busy_timeout(c->db, 0);
        if (run(c, (Statement){writes ? "BEGIN IMMEDIATE" : "BEGIN"}, (RowSink){0}, error))
            return c;
    }
    give_back(s, c);
    return NULL;
}

/* Other writes have their turns between its steps. */
static void shrink(Store *store) {
    Sqlite *s = (Sqlite *)store;
    for (bool goes_on = true; goes_on && take_writer(s, &(Error){0}); give_writer(s)) {
        room_release(s->folder);
        if (!(goes_on = room_give_back(&s->writer, s->folder)))
            room_hold_back(s->folder, &(Error){0});
    }
}

static void close_store(Store *store) {
    Sqlite *s = (Sqlite *)store;
    flock(s->folder, LOCK_EX);
    for (size_t i = 0; i < READERS; i++)
        connection_close(&s->readers[i]);
    connection_close(&s->glancer);
    connection_close(&s->writer);
    close(s->folder);
    free(s);
}

Store *sqlite_open(const StoreSettings *settings, Error *error) {
    const char *folder = settings->place;
    Sqlite *s = malloc(sizeof *s);
    if (!s) {
        error_no_memory(error);
        return NULL;
    }
    *s = (Sqlite){{begin, run, end, close_store, shrink,
                   "SELECT name FROM pragma_table_info($1) ORDER BY name",
                   "SELECT max(seq) FROM sqlite_sequence WHERE name = $1",
                   "REPLACE INTO sqlite_sequence (rowid, name, seq) VALUES"
                   " ((SELECT rowid FROM sqlite_sequence WHERE name = $1), $1, $2)"},
                  .folder = -1,
                  .is_throwaway = settings->is_throwaway};
    lender_init(&s->writing, 1);
    lender_init(&s->reading, READERS);
    snprintf(s->path, sizeof s->path, "%s/refshot.db", folder);
    /* The root may be read-only, and /tmp may be memory. */
    if (!sqlite3_temp_directory)
        sqlite3_temp_directory = sqlite3_mprintf("%s", folder);
    if (disk_make_folders_for(s->path, error) &&
        ((s->folder = open(folder, O_DIRECTORY | O_CLOEXEC)) >= 0 ||
         FAIL(error, ERROR_INVALID, "%s", strerror(errno))) &&
        (s->is_throwaway || connect_to(s, error)))
        return &s->store;
    error_prefix(error, "%s", folder);
    close_store(&s->store);
    return NULL;
}

bool sqlite_back_up(const char *folder, const char *to, Error *error) {
    char from[PATH_MAX], file[PATH_MAX], partial[PATH_MAX];
    snprintf(from, sizeof from, "%s/refshot.db", folder);
    snprintf(file, sizeof file, "%s/refshot.db", to);
    snprintf(partial, sizeof partial, "%s/refshot.db.partial", to);
    if (access(from, R_OK) != 0)
        return FAIL(error, ERROR_INVALID, "%s: %s; --data names the store's folder", from,
                    strerror(errno));
    if (access(file, F_OK) == 0)
        return FAIL(error, ERROR_INVALID, "%s is already there; back up to a new folder", file);
    if (!disk_make_folders_for(file, error))
        return false;
    unlink(partial);
    Connection c = {0};
    const Statement vacuum = {"VACUUM INTO $1", &(Value){VALUE_TEXT, .text = partial}, 1};
    bool ok = connection_open(&c, from, error) && connection_run(&c, vacuum, (RowSink){0}, error);
    connection_close(&c);
    int copy = ok ? open(partial, O_RDONLY | O_CLOEXEC) : -1;
    if (ok && (fsync(copy) != 0 || rename(partial, file) != 0))
        ok = FAIL(error, ERROR_DISK_FULL, "%s: %s", file, strerror(errno));
    close(copy);
    unlink(partial);
    return ok;
}
