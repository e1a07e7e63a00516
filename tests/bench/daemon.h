/* A private refshotd on loopback, with an empty store. It is the one beside this program. */
#pragma once

#include "render/support/error.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    FILE *output;
    char folder[32];
    char url[128];
    double start_ms; /* from starting the process until it says that it is listening */
} Daemon;

/* Stop it even if this fails. */
bool daemon_start(Daemon *daemon, int threads, Error *error);
void daemon_stop(Daemon *daemon);

/* A line of /proc/PID/status, such as "VmRSS", in MB; NaN if there is none. */
double daemon_memory(const Daemon *daemon, const char *field);
