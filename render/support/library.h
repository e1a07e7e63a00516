/* Libraries that are loaded when they are first wanted. They and all that they need take longer to
 * load than the rest of a program, which may have no use for them, or other work meanwhile. */
#pragma once

#include "render/support/error.h"

typedef struct {
    const char *name;
    void **function;
} Symbol;

/* The symbols end with a zeroed one. Before any thread uses them. */
bool library_load(const char *file, const Symbol *symbols, Error *error);
