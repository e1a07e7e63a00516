/* Errors as values: a function that fails returns false or NULL and fills in an Error. */
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_INVALID,     /* the input is wrong */
    ERROR_NOT_FOUND,   /* the input names something that does not exist */
    ERROR_CONFLICT,    /* the thing named cannot be changed */
    ERROR_TOO_LARGE,   /* the input is past a stated limit */
    ERROR_UNAVAILABLE, /* the machine cannot do it now: no memory, no driver, no time left */
    ERROR_BUSY,        /* it could, if others were not asking too */
    ERROR_STORAGE,     /* the disk is full */
    ERROR_INTERNAL,
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char text[2048];
} Error;

__attribute__((format(printf, 3, 4))) void error_set(Error *error, ErrorKind kind,
                                                     const char *format, ...);

/* Puts "CONTEXT: " before the text, to say which file or field was being read. */
__attribute__((format(printf, 2, 3))) void error_prefix(Error *error, const char *format, ...);

/* Sets the error and is false. A macro, so that the static analyser can see that it is. */
#define FAIL(error, kind, ...) (error_set(error, kind, __VA_ARGS__), false)

static inline bool error_no_memory(Error *error) {
    return FAIL(error, ERROR_UNAVAILABLE, "out of memory");
}
