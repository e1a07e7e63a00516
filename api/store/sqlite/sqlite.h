/* A store in one SQLite file, refshot.db. It has one connection, and transactions take turns. */
#pragma once

#include "api/store/database.h"

/* As store_open and store_back_up. */
Store *sqlite_open(const char *folder, Error *error);
bool sqlite_back_up(const char *folder, const char *to, Error *error);
