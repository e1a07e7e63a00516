/* The one set of rules by which a name in a map leads to a file. The daemon loads a map by them,
 * and the client chooses what to send by them. docs/models.md states them for users.
 *
 * Whatever they find among a folder's files, they also find among just the files that they read
 * there. So a map draws the same, with the same warnings, when those are sent as an archive. */
#pragma once

#include "engine/input/files.h"

/* The file that the one at path `from` calls `name`, valid until closing; NULL on failure.
 * Backslashes count as slashes, and if no file has that very name, another spelling will do (see
 * spelling.h). A data: URI is its own content. */
const File *find_file(Files *files, const char *from, const char *name, Error *error);

typedef enum { SOUGHT_BUFFER, SOUGHT_MATERIALS, SOUGHT_PICTURE, SOUGHT_COUNT } Sought;

/* A file that a model needs, as it was called on the machine where the model was exported. */
typedef struct {
    Sought sought;
    const char *model; /* the model's path */
    const char *from;  /* that of the file that has the name: the model, or its material file */
    const char *name;
} ModelNeed;

/* As find_file, and failing that wherever such files get moved to. */
const File *find_for_model(Files *files, const ModelNeed *need, Error *error);

/* The path that `name` has from the file at `from`. False if that leaves the root. */
bool path_join(char *path, size_t size, const char *from, const char *name);
