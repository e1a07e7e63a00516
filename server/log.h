/* A line of JSON on standard error for each request. */
#pragma once

#include "api/api.h"

typedef struct {
    const struct sockaddr *client;
    size_t received, sent; /* bytes of the two bodies */
    double ms;
} LogFacts;

/* It never waits for the log's reader: false if the line was dropped instead. */
bool log_request(const Request *request, const Reply *reply, const LogFacts *facts);
