/* The daemon's settings. Each is a flag and a REFSHOT_* variable; the flag wins. */
#pragma once

#include "api/api.h"

typedef struct {
    const char *host;
    int port;
    int no_auth;
    int workers, queue;
    ApiSettings api;
} Settings;

typedef enum { SETTINGS_READ, SETTINGS_ANSWERED, SETTINGS_WRONG } SettingsResult;

/* SETTINGS_ANSWERED means that it has printed the help or the version. */
SettingsResult settings_read(Settings *settings, int argc, char **argv, Error *error);
