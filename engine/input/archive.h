/* Zip and tar files, in memory. */
#pragma once

#include "engine/input/files.h"

/* Whether the bytes start as a zip does, or a tar, plain or compressed. */
bool archive_is_file(Bytes bytes);

/* Adds the archive's regular files to a zeroed Files, leaving out what macOS puts beside them. */
bool archive_unpack(Files *files, Bytes bytes, Error *error);

/* Appends what one compressed file holds, stopping soon after `most` bytes. A file that is cut
 * short gives all but its last block. */
bool archive_inflate(Bytes bytes, size_t most, Buffer *out, bool *is_cut_short, Error *error);

typedef struct {
    const char *path;
    Bytes content;
} ArchiveMember;

/* Appends a tar with no dates or owners, so that equal members give equal bytes. */
void archive_write_tar(Buffer *out, const ArchiveMember *members, size_t count);
