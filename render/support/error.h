/* Errors as values: a function that fails returns false or NULL and fills in an Error. */
#pragma once

#include <stdbool.h>

/* One for each cause that a caller would treat differently. */
typedef enum {
    ERROR_INVALID, /* the input is wrong */
    ERROR_BAD_MAP, /* a map's own content is */
    ERROR_TOO_LARGE,

    ERROR_NO_TOKEN, /* or a wrong one */
    ERROR_READ_ONLY_TOKEN,
    ERROR_FOREIGN_REQUEST, /* from another site's page, or to another host's name */

    ERROR_NO_ROUTE,
    ERROR_WRONG_METHOD,
    ERROR_NO_MAP,
    ERROR_NO_RUN,
    ERROR_NOT_FOUND, /* anything else that the input names */

    ERROR_READ_ONLY_MAP,
    ERROR_WRONG_HASH,
    ERROR_PRECONDITION_FAILED,
    ERROR_RUN_FINISHED,
    ERROR_DUPLICATE_RESULT,
    ERROR_NOTHING_TO_REVIEW,
    ERROR_REFERENCE_CHANGED,
    ERROR_PROMOTION_CONFLICT,
    ERROR_STALE_DECISION,
    ERROR_NEEDS_HISTORY,

    ERROR_BUSY, /* it could be done, if others were not asking too */
    ERROR_STOPPING,
    ERROR_TIME_LIMIT,
    ERROR_CANCELLED,
    ERROR_NO_MEMORY,
    ERROR_NO_GL,
    ERROR_GL_CONTEXT_LOST,
    ERROR_NO_STORE,    /* for now: its database or its bucket does not answer */
    ERROR_COLLIDED,    /* with another transaction */
    ERROR_UNAVAILABLE, /* something else that it needs: the store, the importer, a daemon */
    ERROR_DISK_FULL,
    ERROR_INTERNAL,
    ERROR_CODE_COUNT
} ErrorCode;

/* What problem JSON calls each. Programs rely on these words. */
extern const char *const error_code_names[ERROR_CODE_COUNT];

typedef struct {
    ErrorCode code;
    char text[2048];
} Error;

__attribute__((format(printf, 3, 4))) void error_set(Error *error, ErrorCode code,
                                                     const char *format, ...);

/* Puts "CONTEXT: " before the text, to say which file or field was being read. */
__attribute__((format(printf, 2, 3))) void error_prefix(Error *error, const char *format, ...);

/* Sets the error and is false. A macro, so that the static analyser can see that it is. */
#define FAIL(error, code, ...) (error_set(error, code, __VA_ARGS__), false)

/* Whether it says nothing of what was asked, so that asking again may go well. */
static inline bool error_is_passing(ErrorCode code) {
    return code == ERROR_BUSY || code == ERROR_STOPPING || code == ERROR_CANCELLED ||
           code == ERROR_NO_MEMORY || code == ERROR_GL_CONTEXT_LOST || code == ERROR_UNAVAILABLE ||
           code == ERROR_NO_STORE || code == ERROR_COLLIDED || code == ERROR_DISK_FULL;
}

static inline bool error_no_memory(Error *error) {
    return FAIL(error, ERROR_NO_MEMORY, "out of memory");
}
