/* Who may ask for what: tokens, and keeping other sites' pages out. */
#pragma once

#include "api/api.h"

/* Each of a setting's tokens can be sent in a header and a cookie, and is too long to guess. */
bool access_check_tokens(const char *tokens, Error *error);

/* What the request's token, if any is needed, allows. */
Access access_of(const ApiSettings *settings, const Request *request);

/* The name of the request's token; empty if it has none. */
Bytes access_name(const ApiSettings *settings, const Request *request);

/* False, with the reply filled in, unless the request may have what its route needs. */
bool access_admit(const ApiSettings *settings, const Request *request, Access needed, Reply *reply);
