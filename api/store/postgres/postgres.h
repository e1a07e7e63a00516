/* A store in PostgreSQL, which any number of daemons may share. */
#pragma once

#include "api/store/database.h"

/* As store_open. No error holds the URL, or its password. */
Store *postgres_open(const char *url, int connections, Error *error);
