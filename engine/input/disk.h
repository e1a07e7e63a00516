/* Whole files on the disk, and programs that lie beside this one. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

#include <limits.h>

/* Appends the file. The error is ERROR_NOT_FOUND if there is none, and does not name the path. */
bool disk_read(const char *path, Buffer *out, Error *error);

/* Makes any folders that the path needs. */
bool disk_make_folders_for(const char *path, Error *error);

/* Replaces the file all at once, so that a failure leaves the earlier one whole. */
bool disk_write(const char *path, Bytes content, Error *error);
/* Likewise two files, of which both change or neither, even if the process is killed. One that has
 * no content is removed. */
bool disk_write_pair(const char *const paths[2], const Bytes contents[2], Error *error);

void disk_path_of_sibling(char path[PATH_MAX], const char *program);
