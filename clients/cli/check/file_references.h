/* References as files: refs/NAME.png, and NAME.buffers beside it. A check leaves what it drew for
 * each failure in the output folder's candidates/, from where approving copies it. */
#pragma once

#include "clients/cli/check/check.h"

/* Makes the output folder, if it is not there, and has git ignore it. */
bool output_prepare(const Suite *suite, Error *error);

/* Where one of a failed result's pictures is, if it has that one. */
Path file_references_picture(const Checking *c, const json_t *result, PictureRole role);

bool file_references_has_candidate(const Suite *suite, const char *name);
bool file_references_approve(const Suite *suite, const char *name, Error *error);

/* Appends the names of the references that no shot has. */
void file_references_find_orphans(const Suite *suite, json_t *names);
bool file_references_remove(const Suite *suite, const char *name, Error *error);
