/* The files that one map may read: those beneath a folder, those of an archive, or none.
 *
 * Paths use slashes and are relative to that root. Nothing outside it is ever opened, whether by
 * "..", an absolute path or a symbolic link. One thread uses a Files at a time. */
#pragma once

#include "engine/input/encoding.h"

#include <sys/stat.h>

typedef struct {
    char *path;
    Buffer content;
} File;

/* How a file on disk looked when it was read; zeroed if it was not there. */
typedef struct {
    char *path;
    struct stat status;
} Stamp;

typedef ARRAY(Stamp) Stamps;

/* Zeroed, it has no files. */
typedef struct {
    char *folder; /* a real path, or NULL */
    bool is_archive;
    ARRAY(File *) held;          /* an archive's files, or those read so far */
    void *by_path, *by_any_case; /* search trees over those */
    size_t bytes;
    Stamps stamps;
} Files;

bool files_open_folder(Files *files, const char *folder, Error *error);
/* Takes the content, whatever the result. NULL on failure. */
const File *files_add(Files *files, const char *path, Buffer *content, Error *error);
void files_close(Files *files);

/* The file that the one at path `from` calls `name`, valid until closing; NULL on failure.
 * Backslashes count as slashes, and if no file has that name, one that differs in case will do:
 * maps made on Windows rely on both. A data: URI is its own content. */
const File *files_read(Files *files, const char *from, const char *name, Error *error);

/* A name for all that has been read. For a single file it is that file's SHA-256. */
bool files_hash(const Files *files, Hash *hash, Error *error);

/* Whether no file has changed, appeared or gone. */
bool stamps_are_fresh(const Stamps *stamps);
void stamps_free(Stamps *stamps);

/* Whether the real path `path` lies beneath the real path `folder`. */
bool path_is_beneath(const char *path, const char *folder);
