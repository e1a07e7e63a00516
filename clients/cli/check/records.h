/* What checks with files for references have left in output folders: their own, or those of a CI's
 * jobs that have been downloaded. Beside its pictures, each has left a record of its results. */
#pragma once

#include "clients/cli/check/check.h"

Path record_path(const Suite *suite);

/* The output folders at or near beneath each --output, or the suite's own, as an array. */
json_t *records_find_folders(const Suite *suite, const Invocation *call);

/* Fills in the results, each with the `folder` that it was left in, and all else that the records
 * have. */
bool records_gather(Checking *c);
