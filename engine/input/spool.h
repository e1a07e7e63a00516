/* Bytes that may be too many for memory. The first are kept there, and the rest in a scratch file
 * that has no name, so that nothing is left behind however the process ends.
 *
 * One thread writes a spool, while any number read it. */
#pragma once

#include "engine/input/encoding.h"

#include <pthread.h>

/* What is only passing through keeps few blocks in memory, and what will be read again the most.
 * Under a small budget both keep fewer. */
enum { SPOOL_BLOCK_BYTES = 8 << 20, SPOOL_FEW_BLOCKS = 16, SPOOL_MOST_BLOCKS = 32 };

typedef struct {
    Bytes borrowed;                         /* all of it, or else none */
    uint8_t *blocks[1 + SPOOL_MOST_BLOCKS]; /* the first has its start apart, for small files */
    size_t kept;                            /* the most that is in blocks; the file starts there */
    int file;                               /* -1 if there is none */
    _Atomic size_t size;
    _Atomic bool is_growing;
    pthread_mutex_t lock;
    pthread_cond_t grown;
} Spool;

/* Where scratch files go, in place of /var/tmp. Call it before any thread starts. */
void spools_use_folder(const char *folder);

/* Each of these three makes a spool in place. */
void spool_begin(Spool *spool, int blocks_in_memory);
void spool_borrow(Spool *spool, Bytes bytes);
/* False, with an empty spool, unless it is a plain file that can be read. */
bool spool_open(Spool *spool, const char *path);
void spool_free(Spool *spool);

bool spool_append(Spool *spool, Bytes bytes, Error *error);
/* Nothing more will be appended. */
void spool_end(Spool *spool);

/* What it has allocated. */
size_t spool_memory(const Spool *spool);

/* Whether it has that many bytes. If it is growing, this waits to see. */
bool spool_reaches(const Spool *spool, size_t size);

/* Zeroed but for its spool, it is ready. */
typedef struct {
    const Spool *spool;
    size_t offset; /* of the window */
    Bytes window;
    Buffer copy; /* its `failed` is set if memory ran out or the disk failed */
} SpoolReader;

/* The bytes from an offset on, until the next call: fewer than `size` only at the end or on
 * failure. */
Bytes spool_read(SpoolReader *reader, size_t offset, size_t size);
/* False if any read has failed. */
bool spool_reader_close(SpoolReader *reader, Error *error);

/* Enough of a file's start to tell what it is, even through compression. */
enum { SPOOL_START_BYTES = 2 << 20 };

bool spool_hash(const Spool *spool, Hash *hash, Error *error);
