/* Single files that are compressed with gzip, bzip2, xz or zstd. */
#pragma once

#include "engine/input/spool.h"

/* Given each block in turn. False stops the unpacking. */
typedef struct {
    bool (*take)(void *context, Bytes block);
    void *context;
} BlockSink;

/* False if the compression is damaged. A file that is cut short gives all but its last block. */
bool compressed_unpack(const Spool *file, BlockSink sink, bool *is_cut_short, Error *error);

/* Appends the first block, if there is one. */
void compressed_peek(Bytes start, Buffer *out);

/* Appends the bytes, packed by libarchive's filter of that name. */
void compressed_write(Buffer *out, Bytes bytes, const char *filter);

/* For those who use libarchive themselves. */
struct archive;
/* Has it write to a buffer. */
bool write_to_buffer(struct archive *archive, Buffer *out);
void support_compressions(struct archive *archive);
