/* Zip and tar files, in memory. */
#pragma once

#include "engine/input/files.h"

/* Whether the bytes start as a zip does, or a tar, plain or compressed. */
bool archive_is_file(Bytes bytes);

/* Adds the archive's regular files to a zeroed Files, leaving out what macOS puts beside them. */
bool archive_unpack(Files *files, Bytes bytes, Error *error);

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
