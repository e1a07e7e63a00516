/* Zip and tar files, in memory. */
#pragma once

#include "engine/input/files.h"

/* Adds the files of a zip, or of a tar that is plain or compressed, to a zeroed Files. It leaves
 * out what macOS puts beside them, follows links, and keeps the later of two files of one name. */
bool archive_unpack(Files *files, Bytes bytes, Error *error);

/* Unpacks the archives among an archive's files, once, each as a folder of its own name. It passes
 * over any that is damaged, and stops at the limits. True if that has added any file. */
bool archive_unpack_inner(Files *files);

typedef struct {
    const char *path;
    Bytes content;
} ArchiveMember;

/* Appends a tar with no dates or owners, so that equal members give equal bytes. */
void archive_write_tar(Buffer *out, const ArchiveMember *members, size_t count);
