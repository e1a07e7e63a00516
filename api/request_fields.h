/* A request's fields as one JSON object, whether they came in the query, the body or both. */
#pragma once

#include "api/api.h"

#include <jansson.h>

/* A body that is itself a map counts as the field `map`. NULL on failure. */
json_t *request_fields(const Request *request, Error *error);
