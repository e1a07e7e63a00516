/* A store in one SQLite file, refshot.db. Writes take turns on one connection, with those of any
 * other daemon in the folder; reads have connections of their own. */
#pragma once

#include "api/store/database.h"

/* As store_open and store_back_up. */
Store *sqlite_open(const StoreSettings *settings, Error *error);
bool sqlite_back_up(const char *folder, const char *to, Error *error);
