/* One connection to the file, and statements on it. */
#pragma once

#include "api/store/database.h"

#include <sqlite3.h>

/* Zeroed, it is closed. */
struct Connection {
    sqlite3 *db;
    json_t *numbers; /* of the statements that are kept, by their text */
    ARRAY(sqlite3_stmt *) kept;
    /* These are its store's. */
    struct Sqlite *owner;
    StoreAccess access;
    bool lacks_room; /* in this transaction */
};

bool connection_open(Connection *c, const char *path, Error *error);
void connection_close(Connection *c);

/* Every status of SQLite's becomes an error here. */
bool connection_check(Connection *c, int status, Error *error);
/* Any number of statements, with no arguments and no rows. */
bool connection_execute(Connection *c, const char *statements, Error *error);
bool connection_run(Connection *c, Statement statement, RowSink sink, Error *error);
/* The one number that it gives; 0 on failure. */
int64_t connection_whole(Connection *c, const char *statement);
