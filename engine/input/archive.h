/* Zip and tar files, in memory. */
#pragma once

#include "engine/input/files.h"

/* Adds the files of a zip, or of a tar that is plain or compressed, to a zeroed Files. It leaves
 * out what macOS puts beside them, follows links, and keeps the later of two files of one name. */
bool archive_unpack(Files *files, Bytes bytes, Error *error);

/* Unpacks the archives among an archive's files, once, each as a folder of its own name. It passes
 * over any that is damaged, and stops at the limits. True if that has added any file. */
bool archive_unpack_inner(Files *files);

/* Fills an empty buffer with what one compressed file holds. A file that is cut short gives all but
 * its last block. */
bool archive_inflate(Bytes bytes, Buffer *out, bool *is_cut_short, Error *error);
/* The same for its first block, if it has one. */
void archive_peek(Bytes bytes, Buffer *out);

typedef struct {
    const char *path;
    Bytes content;
} ArchiveMember;

/* Appends a tar with no dates or owners, so that equal members give equal bytes. */
void archive_write_tar(Buffer *out, const ArchiveMember *members, size_t count);
