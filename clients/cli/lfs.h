/* What a clone holds in place of a file, until Git LFS has fetched that. */
#pragma once

#include "engine/input/file_type.h"

/* Fails if the file is such a pointer. `what` starts the error's sentence. */
static inline bool lfs_check_fetched(Bytes file, const char *what, Error *error) {
    return !is_lfs_pointer(file) ||
           FAIL(error, ERROR_INVALID, "%s is a Git LFS pointer; run `git lfs pull`", what);
}
