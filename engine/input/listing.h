/* What each folder of a Files holds. A folder on disk is read once, when it is first asked for. */
#pragma once

#include "engine/input/files.h"

/* {"names": {KEY: [NAME, ...]}, "folders": {NAME: true}}, with each file and folder under all of
 * its spelling_keys. `folders` leaves out links and hidden ones. The root's path is empty. NULL if
 * there is no such folder; the Files owns it. */
const json_t *listing_of(Files *files, const char *folder);

/* The path of `name` in `folder`, as a new string of any bytes. */
json_t *listing_path(const char *folder, const char *name);
