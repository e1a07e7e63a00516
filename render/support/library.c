#include "render/support/library.h"

#include <dlfcn.h>
#include <stddef.h>

bool library_load(const char *file, const Symbol *symbols, Error *error) {
    void *library = dlopen(file, RTLD_LAZY);
    for (; library && symbols->name; symbols++)
        if (!*symbols->function && !(*symbols->function = dlsym(library, symbols->name)))
            library = NULL;
    return library || FAIL(error, ERROR_UNAVAILABLE, "%s cannot be used: %s", file, dlerror());
}
