/* References as files: refs/NAME.png, and NAME.buffers beside it. A check leaves what it drew for
 * each failure in the output folder's candidates/, from where approving copies it. */
#pragma once

#include "clients/cli/suite.h"

bool file_references_has_candidate(const Suite *suite, const char *name);
bool file_references_approve(const Suite *suite, const char *name, Error *error);

/* Appends the names of the references that no shot has. */
void file_references_find_orphans(const Suite *suite, json_t *names);
bool file_references_remove(const Suite *suite, const char *name, Error *error);
