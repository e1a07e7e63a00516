/* Objects that have another name, and are otherwise where they were. */
#pragma once

#include "render/image/compare/causes.h"

typedef struct {
    const char *was, *is;
} Rename;

typedef ARRAY(Rename) Renames;

/* Gives each of them its new name in `before`. Either may lack its planes, or be of another size.
 * The caller frees the items; if memory runs out, some are missed. */
Renames evidence_match_renamed(Evidence *before, const Evidence *after);
