/* The daemon's settings. Each is a flag and a REFSHOT_* variable; the flag wins. */
#pragma once

#include "api/api.h"

typedef enum { LOG_ALL, LOG_ERRORS, LOG_OFF } LogLevel;

typedef struct {
    const char *host;
    int port;
    int log;                      /* a LogLevel */
    int simd;                     /* a SimdLevel */
    const char *backup, *copy_to; /* each may be NULL */
    ApiSettings api;
} Settings;

typedef enum { SETTINGS_READ, SETTINGS_ANSWERED, SETTINGS_WRONG } SettingsResult;

/* SETTINGS_ANSWERED means that it has printed the help or the version. */
SettingsResult settings_read(Settings *settings, int argc, char **argv, Error *error);
