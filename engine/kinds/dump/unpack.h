/* Fills a spool with a dump's unpacked bytes, on another thread, while they are being read. */
#pragma once

#include "engine/input/spool.h"
#include "render/support/task.h"

typedef struct {
    const Spool *from;
    Spool *to;
    Task task;
    size_t size;
    _Atomic enum { UNPACK_KEEPING, UNPACK_CHECKING, UNPACK_NO_MORE } wish;
    bool is_cut_short, failed;
    Error error;
} Unpacking;

/* `from` is plain or compressed. This begins `to`. */
void unpacking_start(Unpacking *u, const Spool *from, Spool *to);

/* Waits for the end. `ok` says how the reading went, and `error` why it failed. Damage to the
 * compression may be the cause of that, so it takes that error's place. */
bool unpacking_finish(Unpacking *u, bool ok, Error *error);
