/* The files that one map may read: those beneath a folder, those of an archive, or none.
 *
 * Paths use slashes and are relative to that root. Nothing outside it is ever opened, whether by
 * "..", an absolute path or a symbolic link. One thread uses a Files at a time. find.h has the
 * rules by which a name in a map leads to one of them. */
#pragma once

#include "engine/input/spool.h"

#include <jansson.h>
#include <limits.h>
#include <sys/stat.h>

typedef struct {
    char *path;
    Buffer content;
    Hash hash; /* only if the content is too long to hold, and is read from the disk */
} File;

/* How a file or a folder on disk looked when it was read; zeroed if it was not there. */
typedef struct {
    char *path;
    struct stat status;
} Stamp;

typedef ARRAY(Stamp) Stamps;

/* Zeroed, it has no files. */
typedef struct {
    char *folder; /* a real path, or NULL */
    bool is_archive;
    bool has_inner_files; /* the archives among its files have been unpacked too */
    ARRAY(File *) held;   /* an archive's files, or those read so far */
    void *by_path;        /* a search tree over those */
    size_t bytes;
    json_t *listings; /* by folder: see listing.h */
    size_t listed;    /* how many names on disk those hold */
    Stamps stamps;
} Files;

/* Opens a zeroed Files on the folder of the file at `path`, or on `root` if that is not NULL and
 * the file lies beneath it. `within` becomes the file's path there. */
bool files_enter(Files *files, const char *path, const char *root, char within[PATH_MAX],
                 Error *error);
void files_close(Files *files);

/* Takes the content, whatever the result. It replaces that of a file at the same path, but for
 * "data:", which is the path of every data: URI. NULL on failure. */
const File *files_add(Files *files, const char *path, Buffer *content, Error *error);

/* Adds a file that its reader streams. It counts in the hash, but has no content here. */
const File *files_add_streamed(Files *files, const char *path, const Spool *content, Error *error);

/* Whether a file has exactly this path. */
bool files_has(Files *files, const char *path);
/* That file, valid until closing; NULL on failure. */
const File *files_get(Files *files, const char *path, Error *error);

/* Where a path is on the disk, noting how it looks there now; NULL if memory ran out. */
const Stamp *files_stamp(Files *files, const char *path);

/* A name for all that has been read. For a single file it is that file's SHA-256. */
bool files_hash(const Files *files, Hash *hash, Error *error);

/* Whether no file has changed, appeared or gone. */
bool stamps_are_fresh(const Stamps *stamps);
void stamps_free(Stamps *stamps);

/* Whether the real path `path` lies beneath the real path `folder`. */
bool path_is_beneath(const char *path, const char *folder);
