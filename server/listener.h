/* The listening socket. */
#pragma once

#include "server/settings.h"

typedef struct {
    int socket;
    char url[320]; /* http://HOST:PORT, with the port that was chosen */
} Listener;

bool listener_open(Listener *listener, const Settings *settings, Error *error);
