/* Room on the store's disk. Deleting takes some too, so a file holds a little back for that, and a
 * write is refused unless its log can afterwards be moved into the database.
 *
 * Each takes the writing connection and the folder's descriptor, with the folder locked. */
#pragma once

#include "api/store/sqlite/connection.h"

/* Before a write. False if what is held back has been used, and cannot be had again. */
bool room_hold_back(int folder, Error *error);
/* Before deleting. Does nothing if there is plenty. */
void room_release(int folder);

/* Before committing a write. */
bool room_check(Connection *c, int folder, Error *error);
/* Outside a transaction: moves the log into the database. False if it could not. */
bool room_empty_log(Connection *c);
/* Likewise: gives back some of the pages that are free. False once it can give no more. */
bool room_give_back(Connection *c, int folder);
