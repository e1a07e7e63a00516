/* A private refshotd on loopback, with an empty store. It is the one beside this program. */
#pragma once

#include "tests/bench/bench.h"

#include <curl/curl.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    FILE *output;
    CURL *connection;
    char folder[32];
    char url[128];
    double start_ms; /* from starting the process until it says that it is listening */
} Daemon;

/* It serves the folder `maps`, and caches no reply. Stop it even if this fails. */
bool daemon_start(Daemon *daemon, const Settings *settings, const char *maps, Error *error);
void daemon_stop(Daemon *daemon);

/* A line of /proc/PID/status, such as "VmRSS", in MB; NaN if there is none. */
double daemon_memory(const Daemon *daemon, const char *field);

typedef struct {
    double ms;
    size_t bytes;
    char stages[256]; /* the Server-Timing header */
} Fetched;

/* The map's default shot, as a PNG, over a connection that is kept. */
bool daemon_fetch_shot(Daemon *daemon, const char *map, Fetched *out, Error *error);
double fetched_stage(const Fetched *fetched, const char *name);
