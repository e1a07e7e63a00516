/* Conditional requests, by RFC 9110 section 13. A tag is given without its quotes. */
#pragma once

#include "api/api.h"

static inline bool has_conditions(const Request *request) {
    return request->if_match || request->if_none_match;
}

/* For a request that only reads. Sets the ETag, and the status 304 if the client has that. False if
 * it wanted another. */
bool conditions_for_reading(const Request *request, const char *tag, bool is_weak, Reply *reply,
                            Error *error);

/* Whether the request may change what has this tag now, which is NULL if nothing is there. */
bool conditions_for_changing(const Request *request, const char *tag, Error *error);
