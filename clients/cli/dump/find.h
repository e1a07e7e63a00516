/* The dumps that a suite names all at once. */
#pragma once

#include <jansson.h>

/* If `pattern` is a folder that has dumps at any depth, or a glob that matches files: an object
 * whose keys are their paths, in order, and whose values are those paths from the folder or from
 * the glob's first wildcard part. Otherwise NULL. All are relative to `base`. */
json_t *dump_files_find(const char *base, const char *pattern);
