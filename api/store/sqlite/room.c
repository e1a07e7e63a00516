#include "api/store/sqlite/room.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define RESERVE "refshot.reserve"

enum { MOST_HELD_BACK = 16 << 20, PLENTY = 1 << 30, MARGIN = 256 << 10 };

static int64_t free_bytes(int folder) {
    struct statvfs disk;
    return fstatvfs(folder, &disk) == 0 && disk.f_blocks ? (int64_t)(disk.f_bavail * disk.f_frsize)
                                                         : INT64_MAX;
}

static int64_t size_of(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, 0) == 0 ? status.st_size : -1;
}

static bool is_full(Error *error) {
    return FAIL(error, ERROR_DISK_FULL,
                "the store's disk is full, and nothing was changed; prune frees it");
}

/* A disk that cannot hold any back goes without. */
bool room_hold_back(int folder, Error *error) {
    struct statvfs disk;
    if (size_of(folder, RESERVE) >= 0 || fstatvfs(folder, &disk) != 0)
        return true;
    const off_t share = (off_t)(disk.f_blocks / 8 * disk.f_frsize);
    const int file = openat(folder, RESERVE, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const bool lacks_room =
        (file < 0 || fallocate(file, 0, 0, share < MOST_HELD_BACK ? share : MOST_HELD_BACK) != 0) &&
        (errno == ENOSPC || errno == EDQUOT);
    close(file);
    if (lacks_room)
        unlinkat(folder, RESERVE, 0);
    return !lacks_room || is_full(error);
}

void room_release(int folder) {
    if (free_bytes(folder) < PLENTY)
        unlinkat(folder, RESERVE, 0);
}

static int64_t bytes_in(Connection *c, const char *pages) {
    return connection_whole(c, pages) * connection_whole(c, "PRAGMA page_size");
}

bool room_check(Connection *c, int folder, Error *error) {
    if (free_bytes(folder) >= PLENTY)
        return true;
    const int64_t growth = bytes_in(c, "PRAGMA page_count") - size_of(folder, "refshot.db");
    return connection_check(c, sqlite3_db_cacheflush(c->db), error) &&
           (free_bytes(folder) >= growth + MARGIN || is_full(error));
}

/* A backup may be reading, and is not waited for. */
bool room_empty_log(Connection *c) {
    sqlite3_busy_timeout(c->db, 500);
    const int status =
        sqlite3_wal_checkpoint_v2(c->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(c->db, 10000);
    return status == SQLITE_OK;
}

/* The first release's file can only shrink once it has been written out again, which takes room
 * for two copies. */
static void rewrite(Connection *c, int folder, int64_t spare) {
    const int64_t all = bytes_in(c, "PRAGMA page_count");
    if (spare < all / 10 || free_bytes(folder) < 2 * (all - spare) + MOST_HELD_BACK)
        return;
    connection_execute(c, "PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM",
                       &(Error){0});
    connection_execute(c, "PRAGMA temp_store = MEMORY", &(Error){0});
}

bool room_give_back(Connection *c, int folder) {
    const int64_t spare = bytes_in(c, "PRAGMA freelist_count");
    if (spare && !connection_whole(c, "PRAGMA auto_vacuum"))
        rewrite(c, folder, spare);
    else if (spare)
        connection_execute(c,
                           free_bytes(folder) < PLENTY ? "PRAGMA incremental_vacuum(128)"
                                                       : "PRAGMA incremental_vacuum(4096)",
                           &(Error){0});
    return room_empty_log(c) && bytes_in(c, "PRAGMA freelist_count") < spare;
}
